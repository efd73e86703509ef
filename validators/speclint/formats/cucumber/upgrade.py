"""Messages of protocol 12 to 15 in the shape of the models."""

from functools import cached_property
from typing import Any

from speclint.formats.cucumber.schema import Schema, definition_of, model_schema

_ZEROS = {"string": str, "integer": int, "boolean": bool, "array": list}


class Upgrade:
    """Completes one stream's envelopes, in their order and in place."""

    def __init__(self) -> None:
        self._retried: set[str] = set()

    def __call__(self, envelope: dict[str, Any]) -> dict[str, Any]:
        self._fill(envelope, self._schema)
        match envelope:
            case {"testStepFinished": {"testCaseStartedId": attempt, "testStepResult": {"willBeRetried": True}}}:
                self._retried.add(attempt)
            case {"testCaseFinished": finish}:
                finish["willBeRetried"] = finish["testCaseStartedId"] in self._retried
                self._retried.discard(finish["testCaseStartedId"])
        return envelope

    @cached_property
    def _schema(self) -> Schema:
        return model_schema()

    def _fill(self, data: dict[str, Any], definition: Schema) -> None:
        """Give what the models require and protobuf may leave out, such as a timestamp, its zero value."""
        for key, member in definition["properties"].items():
            if key not in data and key in definition.get("required", ()):
                data[key] = member["enum"][0] if "enum" in member else _ZEROS.get(member.get("type"), dict)()
            if key in data and (inner := definition_of(self._schema, member)) is not None:
                for item in data[key] if "items" in member else [data[key]]:
                    self._fill(item, inner)
