"""What reading a message finds amiss."""

from dataclasses import dataclass, field
from enum import Enum, auto

from speclint.core.limits import MAX_ERRORS_PER_FILE
from speclint.core.problems import At, Path, Problem
from speclint.shape.json_schema.violations import name_of
from speclint.shape.protobuf.table import Field, MessageType


class Kind(Enum):
    SYNTAX = auto()  # bytes that are no protobuf under any schema, such as a field that is cut off; or too deep
    VALUE = auto()  # a wrong wire type or JSON type, bad UTF-8, a number out of range, an unknown enum name
    ONEOF = auto()  # a second member of a oneof
    MISSING = auto()  # a field that proto2 calls required
    UNKNOWN_FIELD = auto()
    UNKNOWN_ENUM_NUMBER = auto()


@dataclass(slots=True)
class Flaw(Problem):
    """A problem that is ready to be yielded by a rule.

    In binary input `at` is a `Span` with the offset of the field's tag and its pointer, so it needs no locator. In
    JSON it is a path or a key. `path` is the field's path in both; for an unknown binary field it ends in
    the number, as text.
    """

    kind: Kind = Kind.VALUE
    path: Path = ()


class Overwhelmed(Exception):
    """One message has more errors than are reported for a whole file."""


@dataclass(slots=True)
class Flaws:
    errors: list[Flaw] = field(default_factory=list)
    unknown: list[Flaw] = field(default_factory=list)  # fields and enum numbers, which a newer schema may have
    floats: dict[Path, int] = field(default_factory=dict)  # whole numbers that JSON writes like 5.0
    surrogates: list[Flaw] = field(default_factory=list)  # half a character in JSON, which JavaScript may write

    def __bool__(self) -> bool:
        return bool(self.errors or self.unknown or self.floats or self.surrogates)

    def add(self, flaw: Flaw) -> None:
        if flaw.kind in (Kind.UNKNOWN_FIELD, Kind.UNKNOWN_ENUM_NUMBER):
            if len(self.unknown) <= MAX_ERRORS_PER_FILE:
                self.unknown.append(flaw)
            return
        self.errors.append(flaw)
        if len(self.errors) > MAX_ERRORS_PER_FILE:
            raise Overwhelmed


def second_member(owner: MessageType, member: Field, rival: str, path: Path, at: At, rival_at: At) -> Flaw:
    message = f"{owner.short_name} has both {rival} and {member.key}; expected only one of them"
    related = ((f"{rival} is set here", rival_at),)
    return Flaw(message, at, "readers keep one and drop the other, or fail", related, kind=Kind.ONEOF, path=path)


def missing(owner: MessageType, key: str, path: Path, at: At) -> Flaw:
    return Flaw(f'"{key}" is missing from {owner.short_name}', at, kind=Kind.MISSING, path=path)


def unknown_number(of: Field, number: int, path: Path, at: At) -> Flaw:
    message = f"{name_of(path)} is {number}, which is no value of {of.type_name}"
    return Flaw(message, at, kind=Kind.UNKNOWN_ENUM_NUMBER, path=path)
