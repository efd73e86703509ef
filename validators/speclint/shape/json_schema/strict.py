"""What the generated strictyaml validators are built from, where strictyaml has no validator of its own."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import strictyaml
from strictyaml.ruamel.comments import CommentedMap, CommentedSeq

from speclint.syntax.yaml.scalars import NULLS

# strictyaml has no type hints, so to a type checker its classes are `Any`.
# mypy: allow-subclassing-any


class Object(strictyaml.MapCombined):
    """A mapping that may have other keys too."""

    def __init__(self, required: Mapping[str, object], optional: Mapping[str, object]) -> None:
        members = {**required, **{strictyaml.Optional(key): member for key, member in optional.items()}}
        super().__init__(members, strictyaml.Str(), strictyaml.Any())

    def to_yaml(self, data: object) -> Any:
        return CommentedMap() if data == {} else super().to_yaml(data)  # strictyaml refuses to write an empty one


class List(strictyaml.Seq):
    def __init__(self, item: object, max_items: int | None = None) -> None:
        super().__init__(item)
        self._max_items = max_items

    def validate(self, chunk: Any) -> None:
        found = len(chunk.expect_sequence())
        if self._max_items is not None and found > self._max_items:
            chunk.expecting_but_found(f"when expecting a sequence of at most {self._max_items}", f"found {found} items")
        super().validate(chunk)

    def to_yaml(self, data: object) -> Any:
        return CommentedSeq() if data == [] else super().to_yaml(data)


class Integer(strictyaml.Int):
    def __init__(self, minimum: float = -math.inf, maximum: float = math.inf) -> None:
        self._minimum, self._maximum = minimum, maximum

    def validate_scalar(self, chunk: Any) -> int:
        number: int = super().validate_scalar(chunk)
        if not self._minimum <= number <= self._maximum:
            expecting = f"when expecting an integer from {self._minimum} to {self._maximum}"
            chunk.expecting_but_found(expecting, f"found {number}")
        return number


class Matching(strictyaml.Str):
    """Text in which a pattern is found. strictyaml's `Regex` would have it match the whole."""

    def __init__(self, pattern: str, expected: str) -> None:
        self._pattern, self._expected = re.compile(pattern), expected

    def validate_scalar(self, chunk: Any) -> Any:
        if not self._pattern.search(chunk.contents):
            chunk.expecting_but_found(f"when expecting {self._expected}")
        return chunk.contents


class _Null(strictyaml.NullNone):
    def validate_scalar(self, chunk: Any) -> None:
        return None


class Nullable(strictyaml.Validator):
    """Null, or another validator's value. strictyaml drops quotes, so `'null'` is null too, and blank text is `''`."""

    def __init__(self, other: Any) -> None:
        self._other = other
        self._nulls = NULLS - {""} if isinstance(other, strictyaml.Str) else NULLS

    def __call__(self, chunk: Any) -> Any:
        return (_Null() if chunk.is_scalar() and chunk.contents in self._nulls else self._other)(chunk)

    def to_yaml(self, data: object) -> Any:
        return (_Null() if data is None else self._other).to_yaml(data)


class Tagged(strictyaml.Validator):
    """One of several mappings, told apart by a key. `branches` is a function, so that they can refer back to it."""

    def __init__(self, tag: str, branches: Callable[[], Mapping[str, Any]]) -> None:
        self._tag, self._branches = tag, branches

    def __call__(self, chunk: Any) -> Any:
        return self._branch(chunk.contents)(chunk)

    def to_yaml(self, data: object) -> Any:
        return self._branch(data).to_yaml(data)

    def _branch(self, value: object) -> Any:
        branches = self._branches()
        tag = value.get(self._tag) if isinstance(value, dict) else None
        if isinstance(tag, str) and tag in branches:
            return branches[tag]
        return Object({self._tag: strictyaml.Enum(list(branches))}, {})  # which words the refusal
