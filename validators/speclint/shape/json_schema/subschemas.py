"""Where a JSON Schema holds other schemas."""

from collections.abc import Callable
from typing import Any

_ONE = {"additionalItems", "additionalProperties", "contains", "else", "if", "items", "not", "propertyNames", "then"}
_ONE |= {"unevaluatedItems", "unevaluatedProperties"}
_LIST = {"allOf", "anyOf", "items", "oneOf", "prefixItems"}
_BY_NAME = {"$defs", "definitions", "dependentSchemas", "patternProperties", "properties"}


def map_subschemas(schema: dict[str, Any], change: Callable[[Any], Any]) -> dict[str, Any]:
    """Return a copy in which `change` has been applied to each direct subschema."""
    result: dict[str, Any] = {}
    for keyword, value in schema.items():
        if keyword in _BY_NAME:
            result[keyword] = {name: change(each) for name, each in value.items()}
        elif keyword in _LIST and isinstance(value, list):
            result[keyword] = [change(each) for each in value]
        else:
            result[keyword] = change(value) if keyword in _ONE else value
    return result
