"""Typed protobuf messages, written by betterproto2's compiler."""

import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Sequence
from typing import TYPE_CHECKING

from speclint.codegen.output import HEADER
from speclint.codegen.tools import require
from speclint.core.errors import SpeclintError

if TYPE_CHECKING:
    from google.protobuf.descriptor_pb2 import FileDescriptorProto

_PLUGIN = "from betterproto2_compiler.plugin.main import main; main()"
_THEIR_HEADER = re.compile(r"\A(#.*\n)+")


def message_modules(files: "Sequence[FileDescriptorProto]") -> dict[str, str]:
    """Return the modules of a package that has a sub-package for each protobuf package."""
    modules = {name: text for name, text in _run_plugin(files).items() if name.endswith(".py")}
    modules["message_pool.py"] = modules["message_pool.py"].replace("()", "()  # type: ignore[no-untyped-call]")
    return {name: HEADER + _THEIR_HEADER.sub("", text) for name, text in sorted(modules.items())}


def _run_plugin(files: "Sequence[FileDescriptorProto]") -> dict[str, str]:
    require("betterproto2_compiler")
    from google.protobuf.compiler.plugin_pb2 import CodeGeneratorRequest, CodeGeneratorResponse

    request = CodeGeneratorRequest(proto_file=files).SerializeToString()
    # The plugin runs ruff from the PATH, under the configuration that it finds from the working directory.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])
    with tempfile.TemporaryDirectory() as scratch:
        with open(os.path.join(scratch, "ruff.toml"), "w", encoding="utf-8") as configuration:
            configuration.write('line-length = 120\ntarget-version = "py311"\nformat.line-ending = "lf"\n')
        command = [sys.executable, "-P", "-X", "utf8", "-c", _PLUGIN]
        done = subprocess.run(command, input=request, cwd=scratch, env=os.environ | {"PATH": path}, capture_output=True)
    if done.returncode:
        reason = (done.stderr.decode(errors="replace").strip() or "no reason given").splitlines()[-1]
        raise SpeclintError(f"betterproto2 failed: {reason}")
    return {file.name.replace(os.sep, "/"): file.content for file in CodeGeneratorResponse.FromString(done.stdout).file}
