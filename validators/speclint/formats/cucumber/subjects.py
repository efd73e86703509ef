"""What the rules look at. In a message, a value that is missing or has a fault of shape is `None`."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from speclint.core.problems import At, Path, Problem, Span

Place: TypeAlias = int  # of a message: its line, or in a binary stream its offset


def earlier(place: Place) -> Path:
    """Point at a message that has gone by. Its text is not kept, so this is where it begins."""
    return (place,)


@dataclass(slots=True)
class Faults:
    """All that was amiss in the way that one envelope is written."""

    errors: list[Problem] = field(default_factory=list)
    repeated_keys: list[Problem] = field(default_factory=list)
    unknown: list[Problem] = field(default_factory=list)
    newer: list[Problem] = field(default_factory=list)  # fields of a later version than the stream declares
    nulls: list[Path] = field(default_factory=list)
    floats: list[tuple[Path, int, bytes]] = field(default_factory=list)  # with the number, and its text
    byte_order_mark: Span | None = None
    messages: list[str] = field(default_factory=list)  # the keys of the envelope that name a message
    strangers: list[tuple[str, At]] | None = None  # its other keys, where there is no message and should be one


class Kind(StrEnum):
    """What an id or a uri names."""

    SOURCE = "source"
    DOCUMENT = "Gherkin document"
    RULE = "rule"
    BACKGROUND = "background"
    SCENARIO = "scenario"
    STEP = "Gherkin step"
    EXAMPLES = "table of examples"
    EXAMPLES_ROW = "row of examples"
    ROW = "table row"
    TAG = "tag"
    PICKLE = "pickle"
    PICKLE_STEP = "pickle step"
    STEP_DEFINITION = "step definition"
    HOOK = "hook"
    PARAMETER_TYPE = "parameter type"
    SUGGESTION = "suggestion"
    TEST_CASE = "test case"
    TEST_STEP = "test step"
    RUN = "testRunStarted"
    RUN_HOOK = "testRunHookStarted"
    ATTEMPT = "testCaseStarted"


BY_URI = frozenset({Kind.SOURCE, Kind.DOCUMENT})
GHERKIN = BY_URI | {Kind.RULE, Kind.BACKGROUND, Kind.SCENARIO, Kind.STEP, Kind.EXAMPLES, Kind.EXAMPLES_ROW}
GHERKIN |= {Kind.ROW, Kind.TAG}


# These are structs that the garbage collector does not track, since a large run holds millions of them.


class Definition(Struct, gc=False):
    kind: Kind
    place: Place
    fingerprint: int | None = None  # of a whole message


class Case(Struct, gc=False):
    place: Place
    order: list[str]  # the ids of its steps
    matches: dict[str, int | None]  # for each step, how many definitions match, where that is known
    hooks: set[str]  # the steps that are not the pickle's


class Start(Struct, gc=False):
    place: Place
    time: int | None  # in nanoseconds


class Attempt(Struct, gc=False):
    id: str
    case_id: str | None
    case: Case | None
    number: int | None
    start: Start
    started: set[str] = set()
    running: dict[str, Start] = {}
    setbacks: dict[str, Place] = {}  # each status but PASSED, and where it first came
    halt: tuple[str, Place] | None = None  # the status after which no step of the pickle should run
    end: Place | None = None
    will_be_retried: bool | None = None
    retry_flag: Span | None = None  # where it was set
    retry: Place | None = None  # where the next attempt starts
    disorder: Problem | None = None  # held back until the end, since a missing event would explain it
    early_attachments: list[Span] | None = None  # held back likewise
    damaged: bool = False  # a fault has been reported, and what follows from it should not be
    incomplete: bool = False  # the result of a step may be unknown


class Reference(NamedTuple):
    """A use of an id that nothing had defined."""

    kind: Kind
    id: str
    path: Path
    span: Span


class Unresolved(NamedTuple):
    reference: Reference
    target: Definition | None  # if it came later
    namesake: Definition | None  # something else with that id
