"""All of speclint that a generated package may import. Users commit those packages, so each name is a promise.

The built-in models import this module too, so each binding imports its machinery only when it is made.
"""

from collections.abc import Iterable, Mapping, Sequence
from types import ModuleType
from typing import Any

from speclint.core.errors import ValidationError
from speclint.core.findings import Report
from speclint.core.formats import Format
from speclint.core.loading import check_source
from speclint.core.selection import Selection
from speclint.core.source import PathOrFile, Source
from speclint.shape.models import Converter, Model, Names

__all__ = ["JsonBinding", "Model", "Names", "PathOrFile", "ProtobufBinding", "Report", "ValidationError", "XsdBinding"]


class _Binding:
    """Joins a generated package's schema to its models. `load` and `dump` are each kind's own."""

    _format: Format

    def validate(self, file: PathOrFile) -> Report:
        return check_source(self._format, Source.of(file), Selection())


class JsonBinding(_Binding):
    """`schemas` is a JSON object of every schema document by URI, the root first. `root` names its type in `models`."""

    def __init__(self, *, schemas: str, models: ModuleType, names: Names, root: str) -> None:
        import json

        from speclint.custom.json_schema.format import JsonSchemaFormat
        from speclint.custom.json_schema.models import JsonModels
        from speclint.shape.models import resolved

        self._format = format = JsonSchemaFormat(json.loads(schemas))
        self._models = JsonModels(format, Converter(names), resolved(models, root))

    def load(self, file: PathOrFile, *, check: bool) -> Any:
        return self._models.load(file, check=check)

    def load_all(self, file: PathOrFile, *, check: bool) -> Any:
        return self._models.load_all(file, check=check)

    def dump(self, model: object, file: PathOrFile) -> None:
        self._models.dump_all([model], file, as_lines=False)

    def dump_all(self, models: Iterable[object], file: PathOrFile) -> None:
        self._models.dump_all(list(models), file)


class ProtobufBinding(_Binding):
    """`table` describes every message, `classes` has their models, and `message` is what a file holds."""

    def __init__(self, *, table: Any, classes: Mapping[str, type], message: str, delimited: bool) -> None:
        from speclint.custom.protobuf.format import ProtobufFormat
        from speclint.custom.protobuf.models import ProtobufModels

        self._format = format = ProtobufFormat(table, message, delimited=delimited, keep_unknown=True)
        self._models = ProtobufModels(format, classes)

    def load(self, file: PathOrFile, *, check: bool) -> Any:
        return self._models.load(file, check=check)

    def dump(self, model: object, file: PathOrFile) -> None:
        self._models.dump(model, file)


class XsdBinding(_Binding):
    """`schemas` holds the text of every schema document by name, the root first. Without `roots`, it only validates."""

    def __init__(
        self,
        *,
        schemas: Mapping[str, str],
        names: Names | None = None,
        roots: Mapping[str, Sequence[type[Model]]] | None = None,
    ) -> None:
        from speclint.custom.xsd.format import XsdFormat
        from speclint.custom.xsd.models import XsdModels

        self._format = format = XsdFormat(schemas)
        self._models = XsdModels(format, names or {}, roots or {})

    def load(self, file: PathOrFile, *, check: bool) -> Any:
        return self._models.load(file, check=check)

    def dump(self, model: Model, file: PathOrFile) -> None:
        self._models.dump(model, file)
