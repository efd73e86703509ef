"""Choices that are settled by one property, which a definition names with `x-tag`."""

from collections.abc import Mapping
from typing import Any

Schema = Mapping[str, Any]

_NULL = {"type": "null"}


def branches_by_tag(root: Schema, choice: Schema) -> dict[str, str]:
    """Map each value of a tagged `oneOf`'s tag to the name of its definition."""
    names = [branch["$ref"].rpartition("/")[2] for branch in choice["oneOf"]]
    return {root["definitions"][name]["properties"][choice["x-tag"]]["const"]: name for name in names}


def dispatching(root: Schema) -> Schema:
    """Return an equivalent schema that reads each tag first, and then only that tag's branch.

    A validator tries every branch of a `oneOf` in full. Where several recurse, that doubles the time at each level.
    """

    def rewritten(choice: Schema) -> Schema:
        tag, branches = choice["x-tag"], branches_by_tag(root, choice)
        cases = [
            {
                "if": {"type": "object", "required": [tag], "properties": {tag: {"const": value}}},
                "then": {"$ref": f"#/definitions/{name}"},
            }
            for value, name in branches.items()
        ]
        return {"type": "object", "required": [tag], "properties": {tag: {"enum": list(branches)}}, "allOf": cases}

    definitions = root["definitions"].items()
    changed = {name: rewritten(each) if "x-tag" in each else _null_first(each) for name, each in definitions}
    return {**_null_first(root), "definitions": changed}


def _null_first(schema: Schema) -> Schema:
    """Rewrite each property that is something or null. The errors of a `oneOf` nest, as deeply as the data does."""
    properties = dict(schema.get("properties", {}))
    for key, member in properties.items():
        if member.get("oneOf", [])[1:] == [_NULL]:
            properties[key] = {"if": _NULL, "else": member["oneOf"][0]}
    return {**schema, "properties": properties}
