"""The canonical schemas."""

import json
import re
from functools import cache, lru_cache
from typing import NamedTuple

import speclint_schemas
from speclint.shape.xsd_layout import Component

XSD_FILE = "testeas/testeas.xsd"
TYPES_FILE = "testeas/csv-types.json"


class InputType(NamedTuple):
    """A type that a CSV row can have. Without `values`, what Kind 2 writes for it is not established."""

    name: re.Pattern[str]
    values: re.Pattern[str] | None
    expected: str
    read_as: str


@cache
def xml_schema() -> Component:
    import xmlschema

    return xmlschema.XMLSchema11(speclint_schemas.read(XSD_FILE), allow="local")


@lru_cache(maxsize=256)
def input_type(name: str) -> InputType | None:
    return next((each for each in _input_types() if each.name.fullmatch(name)), None)


def plain_type_names() -> list[str]:
    return [each.name.pattern for each in _input_types() if each.name.pattern.isalpha()]


@cache
def _input_types() -> list[InputType]:
    return [
        InputType(
            re.compile(each["name"]),
            re.compile(each["values"]) if "values" in each else None,
            each.get("expected", ""),
            each["readAs"],
        )
        for each in json.loads(speclint_schemas.read(TYPES_FILE))["types"]
    ]
