"""A JSON trace, as Kind 2 writes from 3.0 on: a list of steps, each an object with a value for every input."""

import json
import re
from collections import Counter
from fractions import Fraction
from typing import Any

from speclint.formats.testeas.subjects import Summary, Value
from speclint.syntax.text import TextIndex

_DECIMAL = r"[-+]?(?:[0-9]{1,4000}(?:\.[0-9]{0,300})?|\.[0-9]{1,300})(?:[eE][-+]?[0-9]{1,3})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL}))?")


class JsonTrace:
    def __init__(self, data: bytes) -> None:
        from speclint.syntax.json.document import JsonDocument  # slow to import, and most classes hold only CSV

        index = TextIndex(data)
        self.document = JsonDocument.of(index)
        self.data: Any = self.document.parse(self.document.root)
        self._text = memoryview(data)[index.start :]
        items = self.data if isinstance(self.data, list) else []
        self.steps: dict[int, dict[str, Any]] = {
            number: step for number, step in enumerate(items) if isinstance(step, dict)
        }
        # What most steps have, so that one odd step is one fault even if it is the first.
        usual = Counter(tuple(sorted(step)) for step in self.steps.values()).most_common(1)
        self.inputs: tuple[str, ...] = usual[0][0] if usual else ()

    def summary(self) -> Summary | None:
        return Summary(tuple((name, "") for name in self.inputs), len(self.data)) if self.steps else None

    def content(self) -> str:
        """Return a text that is the same for equal traces, however their files are laid out."""
        return json.dumps(self.data, sort_keys=True)

    def values(self) -> list[dict[str, Value]]:
        """Return the steps of a trace without errors."""
        from speclint.syntax.json.document import parse_exactly

        return [{name: _typed(value) for name, value in step.items()} for step in parse_exactly(self._text)]


def is_fraction(value: object) -> bool:
    """Say whether a value is a real. A record may have fields of these names too, but hardly only them."""
    return isinstance(value, dict) and value.keys() == {"num", "den"}


def number_in(value: object) -> int | Fraction | None:
    """Return the exact number that a value stands for. Kind 2 also reads them from strings: "42", "1.0/2.0"."""
    if isinstance(value, dict) and is_fraction(value):
        above, below = number_in(value["num"]), number_in(value["den"])
        return Fraction(above, below) if isinstance(above, int) and isinstance(below, int) and below else None
    if isinstance(value, str) and (found := _NUMBER.fullmatch(value)):
        if found[2] is None:
            return int(value) if value.lstrip("+-").isdigit() else Fraction(value)
        return Fraction(found[1]) / Fraction(found[2]) if Fraction(found[2]) else None
    return value if type(value) is int else None


def _typed(value: Any) -> Value:
    if (number := number_in(value)) is not None:
        return number
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    assert isinstance(value, bool | float | str)
    return value
