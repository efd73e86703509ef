"""What type a JSON Schema expects at each place in a document, in a form that is quick to follow."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

Schema = Mapping[str, Any]

_SCALAR_TYPES = ("string", "integer", "boolean")


class Guide:
    """The type of a scalar at one place, and the guides of a mapping's or list's values there."""

    __slots__ = ("item", "members", "scalar")

    def __init__(self) -> None:
        self.scalar: str | None = None
        self.members: dict[str, Guide] = {}
        self.item: Guide = self


UNGUIDED = Guide()


def guide_for(root: Schema) -> Guide:
    """Follow a self-contained schema. Where it offers a choice, the guide is that of all the branches together."""
    guides: dict[frozenset[int], Guide] = {frozenset(): UNGUIDED}

    def branches(schema: Schema) -> Iterator[Schema]:
        if "$ref" in schema:
            _, section, name = schema["$ref"].split("/")
            yield from branches(root[section][name])
        elif choice := schema.get("oneOf") or schema.get("anyOf"):
            yield from (branch for each in choice for branch in branches(each))
        else:
            yield schema

    def build(given: Iterable[Schema]) -> Guide:
        schemas = [branch for schema in given for branch in branches(schema)]
        identity = frozenset(map(id, schemas))
        if identity not in guides:
            guide = guides[identity] = Guide()
            types = {name for schema in schemas for name in _types(schema)}
            guide.scalar = next((name for name in _SCALAR_TYPES if name in types), None)
            guide.item = build(schema["items"] for schema in schemas if "items" in schema)
            tables = [schema.get("properties", {}) for schema in schemas]
            for key in {key for table in tables for key in table}:
                guide.members[key] = build(table[key] for table in tables if key in table)
        return guides[identity]

    return build([root])


def _types(schema: Schema) -> list[str]:
    types = schema.get("type", [])
    return [types] if isinstance(types, str) else types
