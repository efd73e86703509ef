"""Compiling a `.proto` file with protoc, and making a table of the result."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from speclint.codegen.tools import require
from speclint.core.errors import SpeclintError
from speclint.shape.protobuf.table import FieldEntry, Label, Table

if TYPE_CHECKING:
    from google.protobuf.descriptor_pb2 import FileDescriptorProto

_COMPLAINT = re.compile(r"(?P<file>.+?):(?P<line>\d+):(?P<column>\d+): (?!warning:)(?P<reason>.+)")


def compile_proto(schema: Path) -> "list[FileDescriptorProto]":
    """Return the descriptors of a file and of all that it imports, with comments. The file's own comes last."""
    require("grpc_tools")
    from google.protobuf.descriptor_pb2 import FileDescriptorSet

    root = schema.absolute().parent
    with tempfile.TemporaryDirectory() as scratch:
        output = os.path.join(scratch, "descriptors")
        options = ["-I.", "--include_imports", "--include_source_info", f"--descriptor_set_out={output}"]
        command = [sys.executable, "-P", "-m", "grpc_tools.protoc", *options, f"./{schema.name}"]
        done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode:
            raise SpeclintError(done.stderr.strip())
        return list(FileDescriptorSet.FromString(Path(output).read_bytes()).file)


def wire_table(files: "Iterable[FileDescriptorProto]") -> Table:
    """Google's descriptor pool settles what each syntax and edition means for a field."""
    from google.protobuf.descriptor_pool import DescriptorPool

    pool: Any = DescriptorPool()
    linked = [pool.AddSerializedFile(file.SerializeToString()) for file in files]
    messages = [message for file in linked for message in _with_nested(file.message_types_by_name.values())]
    enums = [enum for scope in (*linked, *messages) for enum in scope.enum_types_by_name.values()]
    table = Table(messages={}, enums={})
    for message in sorted(messages, key=lambda each: each.full_name):
        extensions = sorted(pool.FindAllExtensions(message), key=lambda each: each.number)
        table["messages"][message.full_name] = {
            **{field.name: _entry(field, field.json_name) for field in message.fields},
            **{f"[{field.full_name}]": _entry(field, f"[{field.full_name}]") for field in extensions},
        }
    for enum in sorted(enums, key=lambda each: each.full_name):
        table["enums"][enum.full_name] = {value.name: value.number for value in enum.values}
    return table


def table_source(table: Table) -> str:
    """Return a table as a Python literal with one line for each field."""
    lines = ["{"]
    for section, types in (("messages", table["messages"]), ("enums", table["enums"])):
        lines.append(f"    {section!a}: {{")
        for name, members in types.items():
            lines.append(f"        {name!a}: {{")
            lines += (f"            {member!a}: {entry!a}," for member, entry in members.items())
            lines.append("        },")
        lines.append("    },")
    return "\n".join([*lines, "}"])


def _with_nested(messages: Iterable[Any]) -> Iterator[Any]:
    for message in messages:
        yield message
        yield from _with_nested(message.nested_types)


def _entry(field: Any, json_name: str) -> FieldEntry:
    from google.protobuf.descriptor_pb2 import FieldDescriptorProto

    kind = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
    entry = FieldEntry(number=field.number, json=json_name, label=_label(field), type=kind)
    if target := field.message_type or field.enum_type:
        entry["of"] = target.full_name
    if field.containing_oneof:
        entry["oneof"] = field.containing_oneof.name
    return entry


def _label(field: Any) -> Label:
    if field.is_repeated:
        return "map" if field.message_type and field.message_type.GetOptions().map_entry else "repeated"
    return "required" if field.is_required else "optional" if field.has_presence else "implicit"
