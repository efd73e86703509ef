"""The canonical JSON Schema of protocol 16 and later, at each major version."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import speclint_schemas
from speclint.shape.versions import patched

Schema: TypeAlias = dict[str, Any]

FILE = "cucumber/messages.schema.json"
SINCE = "x-since"
OPTIONAL_FROM = "x-optional-from"


@cache
def history() -> dict[str, Any]:
    return dict(json.loads(speclint_schemas.read("cucumber/versions.json")))


@cache
def envelope_schema(major: int | None) -> Schema:
    """Return what a major version demands, or with `None` what a stream that declares none is held to.

    Properties that came later are still in it, marked with `SINCE`: using one early is no error.
    """
    schema: Schema = json.loads(speclint_schemas.read(FILE))
    for change in history()["changes"]:
        if change.get("only_if_declared") if major is None else major < change["version"]:
            schema = patched(schema, {"$defs": change["before"]})
    return schema


def exact_schema(major: int) -> Schema:
    """Return a major version's schema in which the properties that came later are `false`."""

    def close(definition: Schema) -> Schema:
        properties = definition["properties"].items()
        return definition | {"properties": {key: each.get(SINCE, 0) <= major and each for key, each in properties}}

    return _map_objects(envelope_schema(major), close)


def model_schema() -> Schema:
    """Return the shape of the models. The oldest version, with all later properties, admits every other's data."""
    return envelope_schema(history()["oldest"]) | {"$defs": _with_loosest_required()}


def lenient_schema() -> Schema:
    """Return the shape in which rules see a message of any version, however much of it is missing."""

    def loosen(definition: Schema) -> Schema:
        properties = {key: patched(each, {"minItems": None}) for key, each in definition["properties"].items()}
        return definition | {"required": [], "properties": properties}

    return _map_objects(model_schema(), loosen)


def definition_of(schema: Schema, member: Schema) -> Schema | None:
    """Return the definition of the object that a property holds, alone or in a list."""
    reference = member.get("items", member).get("$ref")
    return None if reference is None else schema["$defs"][reference.rpartition("/")[2]]


def _with_loosest_required() -> dict[str, Schema]:
    oldest, newest = (envelope_schema(history()[end])["$defs"] for end in ("oldest", "newest"))
    return {
        name: each | {"required": [key for key in each.get("required", ()) if key in newest[name].get("required", ())]}
        for name, each in oldest.items()
    }


def _map_objects(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    return change(schema) | {"$defs": {name: change(each) for name, each in schema["$defs"].items()}}
