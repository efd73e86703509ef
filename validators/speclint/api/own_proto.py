"""A user's `.proto` file, and the message in it that data is held to."""

from pathlib import Path
from typing import TYPE_CHECKING

from speclint.codegen.package import Package
from speclint.codegen.tools import require
from speclint.core.errors import SpeclintError
from speclint.core.wording import either
from speclint.custom.protobuf.format import ProtobufFormat
from speclint.shape.protobuf import Schema

if TYPE_CHECKING:
    from speclint.codegen.protobuf.protoc import Compiled


def proto_format(path: str, message: str | None, *, delimited: bool) -> ProtobufFormat:
    compiled = _compile(path)
    chosen, *others = _candidates(path, compiled, message)
    if others:
        raise SpeclintError(f"{path}: say with --message whether the data is {either([chosen, *others])}")
    return ProtobufFormat(compiled.table, chosen, delimited=delimited)


def proto_package(path: str, message: str | None, *, delimited: bool) -> Package:
    """The models are of use whichever message is meant, so a doubt is only noted."""
    require("betterproto2_compiler")
    compiled = _compile(path)
    from speclint.codegen.protobuf import package as proto_package

    chosen, *others = _candidates(path, compiled, message)
    package = proto_package.proto_package(compiled, chosen, delimited=delimited)
    note = f"load, dump and validate are for {chosen}; choose {either(others)} with --message"
    return package._replace(notes=[note] if others else [])


def _compile(path: str) -> "Compiled":
    require("grpc_tools")
    from speclint.codegen.protobuf.protoc import compile_proto

    return compile_proto(Path(path))


def _candidates(path: str, compiled: "Compiled", message: str | None) -> list[str]:
    """Return the message that was named, or else those of the file that are no part of another."""
    messages = compiled.table["messages"]
    own = [name for name in compiled.outermost if name in messages]
    if message is not None:
        # The file's own message wins over an imported one of the same name.
        named = [name for name in own if name.rpartition(".")[2] == message]
        try:
            return named or [Schema(compiled.table).find(message).name]
        except SpeclintError as error:
            raise SpeclintError(f"{path}: {error}") from None
    if not own:
        raise SpeclintError(f"{path}: the file defines no message; name an imported one with --message")
    parts = {
        target
        for name, fields in messages.items()
        for entry in fields.values()
        if (target := entry.get("of")) and not f"{name}.".startswith(f"{target}.")
    }
    return [name for name in own if name not in parts] or own
