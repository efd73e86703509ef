"""Typed models for an XSD.

The types are restated as JSON Schema from the layout that the XML reader and writer follow. So the three agree on every
field, and the generator never opens the XSD or anything that it names.
"""

import enum
import json
import keyword
import re
import tempfile
import unicodedata
from collections.abc import Container, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from speclint.codegen.models import generate_models
from speclint.codegen.output import HEADER
from speclint.core.wording import printable
from speclint.shape.xsd.layout import (
    TEXT,
    XSD,
    Component,
    Member,
    item_type,
    members,
    possible_types,
    python_type,
    simple_base,
    union_members,
)
from speclint.syntax.xml.document import local_name

_SCALARS: dict[type, dict[str, str]] = {
    bool: {"type": "boolean"},
    int: {"type": "integer"},
    float: {"type": "number"},
    str: {"type": "string"},
    Decimal: {"type": "string", "format": "decimal"},
}
# Names that the generated modules need for something else.
_TAKEN_CLASSES = {"Any", "Decimal", "Enum", "False", "Model", "None", "StrEnum", "True", "TypeAlias"}
_TAKEN_FIELDS = {"bool", "extra", "field", "float", "int", "list", "object", "self", "str", *keyword.kwlist}


class XsdModels:
    """Collects the types that `add` reaches. `renames` gives fields other names, by `Class.key`."""

    def __init__(self, renames: Mapping[str, str] | None = None) -> None:
        self.classes: dict[Component, str] = {}
        self._renames = renames or {}
        self._enums: dict[Component, str] = {}
        self._definitions: dict[str, dict[str, Any]] = {}
        self._keys: dict[str, dict[str, str]] = {}
        self._pending: list[Component] = []

    def add(self, xsd_type: Component, name: str) -> str:
        """Give a type a model, and all types below it too. Return its class name; `name` serves an anonymous type."""
        title = self._class(xsd_type, name)
        while self._pending:
            self._define(self._pending.pop(0))
        return title

    def files(self) -> dict[str, str]:
        """Return `models.py`, and `names.py` with each field's name in XML."""
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "schema.json")
            path.write_text(json.dumps({"$defs": self._definitions}), encoding="utf-8")
            models = generate_models(path, "--input-file-type", "jsonschema", "--skip-root-model", "--strict-nullable")
        lines = [HEADER, "from speclint.runtime import Names", "", "from . import models", "", "NAMES: Names = {"]
        fields = {model["class_name"]: model["fields"] for model in models.metadata}
        for title, keys in self._keys.items():
            names = {field["original_name"] or field["name"]: field["name"] for field in fields[title]}
            lines += [
                f"    models.{title}: {{",
                *(f"        {names[name]!a}: {key!a}," for name, key in keys.items()),
                "    },",
            ]
        return {"models.py": models.source, "names.py": "\n".join([*lines, "}", ""])}

    def _class(self, xsd_type: Component, name: str) -> str:
        if xsd_type not in self.classes:
            self.classes[xsd_type] = self._reserve(name if xsd_type.is_simple() else xsd_type.name or name)
            self._pending.append(xsd_type)
        return self.classes[xsd_type]

    def _reserve(self, name: str) -> str:
        title = "".join(word[0].upper() + word[1:] for word in _words(name))
        title = _unused(title if title[:1].isupper() else f"Type{title}", self._definitions.keys() | _TAKEN_CLASSES)
        self._definitions[title] = {}
        return title

    def _define(self, xsd_type: Component) -> None:
        title = self.classes[xsd_type]
        keys = self._keys[title] = {}
        properties, required = {}, []
        for member in members(xsd_type).values():
            name = _unused(self._renames.get(f"{title}.{member.key}") or _field_name(member), keys)
            keys[name] = member.key
            properties[name] = self._property(member, title)
            if member.required:
                required.append(name)
        documented = _described(xsd_type) or (_described(xsd_type.parent) if xsd_type.name is None else {})
        self._definitions[title] = {
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": False,
            **documented,
        }

    def _property(self, member: Member, owner: str) -> dict[str, Any]:
        component = member.component
        if member.key == TEXT:
            return self._simple(component, f"{owner}Value")
        if member.key.startswith("@"):
            return self._simple(component.type, member.key) | _described(component)
        options = [self._element_type(each, member.key) for each in possible_types(component)]
        schema = _union([*options, {"type": "null"}] if component.nillable else options)
        if member.repeated:
            schema = {"type": "array", "items": schema} | ({} if member.required else {"default": []})
        return schema | _described(component)

    def _element_type(self, xsd_type: Component, name: str) -> dict[str, Any]:
        if xsd_type.name == f"{XSD}anyType":
            return {}
        return (
            self._simple(xsd_type, name) if xsd_type.is_simple() else {"$ref": f"#/$defs/{self._class(xsd_type, name)}"}
        )

    def _simple(self, simple_type: Component, name: str) -> dict[str, Any]:
        if (options := union_members(simple_type)) != [simple_type]:
            return _union([self._simple(option, name) for option in options])
        if (items := item_type(simple_type)) is not None:
            return {"type": "array", "items": self._simple(items, name)}
        if (kind := python_type(simple_type)) is not enum.Enum:
            return dict(_SCALARS[kind])
        while f"{XSD}enumeration" not in simple_type.facets:
            simple_type = simple_base(simple_type)
        if simple_type not in self._enums:
            title = self._enums[simple_type] = self._reserve(simple_type.name or name)
            values = list(dict.fromkeys(simple_type.enumeration))
            self._definitions[title] = {"type": "string", "enum": values, **_described(simple_type)}
        return {"$ref": f"#/$defs/{self._enums[simple_type]}"}


def _union(options: list[dict[str, Any]]) -> dict[str, Any]:
    distinct = [option for index, option in enumerate(options) if option not in options[:index]]
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}


def _words(name: str) -> list[str]:
    """Return the letters and digits of a name. Nothing else of it can reach an identifier."""
    letters = "".join(
        each for each in unicodedata.normalize("NFKC", local_name(name)) if f"_{each}".isidentifier() or each in "-."
    )
    return re.findall(r"[^\W_]+", letters)


def _field_name(member: Member) -> str:
    if member.key == TEXT:
        return "value" if member.required else "text"
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", "_".join(_words(member.key))).lower()
    if not name[:1].isalpha():
        return f"field_{name}"
    return f"{name}_" if name in _TAKEN_FIELDS else name


def _unused(name: str, taken: Container[str]) -> str:
    number, candidate = 1, name
    while candidate in taken:
        number += 1
        candidate = f"{name}{number}"
    return candidate


def _described(component: Component) -> dict[str, str]:
    annotation = None if component is None or (component.name or "").startswith(XSD) else component.annotation
    words = " ".join("".join(each.itertext()) for each in annotation.documentation).split() if annotation else []
    return {"description": printable(" ".join(words))} if words else {}
