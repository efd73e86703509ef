"""A user's schema, by its kind: as a format to validate with, and as a package to generate."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from speclint.core.errors import SpeclintError
from speclint.core.formats import Format
from speclint.core.source import Source

if TYPE_CHECKING:
    from speclint.codegen.package import Package


class OwnSchema(NamedTuple):
    path: str
    message: str | None = None  # for a proto
    delimited: bool = False

    def format(self) -> Format:
        """Raises `SpeclintError` if the schema is broken."""
        if self._kind() == "json":
            from speclint.custom.json_schema.files import read_json_schema

            return read_json_schema(self.path)
        if self._kind() == "proto":
            from speclint.api.own_proto import proto_format

            return proto_format(self.path, self.message, delimited=self.delimited)
        from speclint.custom.xsd.files import read_xsd

        return read_xsd(self.path)

    def package(self) -> "Package":
        if self._kind() == "json":
            from speclint.codegen.json_schema.package import json_package
            from speclint.custom.json_schema.files import read_json_schema

            return json_package(read_json_schema(self.path))
        if self._kind() == "proto":
            from speclint.api.own_proto import proto_package

            return proto_package(self.path, self.message, delimited=self.delimited)
        from speclint.codegen.xsd.package import xsd_package
        from speclint.custom.xsd.files import read_xsd

        return xsd_package(read_xsd(self.path))

    def _kind(self) -> Literal["json", "proto", "xsd"]:
        name, head = self.path.lower(), Source(self.path).text_head.lstrip()
        if name.endswith(".proto"):
            return "proto"
        if self.message is not None or self.delimited:
            raise SpeclintError(f"{self.path}: only a .proto schema takes a message or is delimited")
        return "xsd" if name.endswith(".xsd") or head.startswith(b"<") else "json"
