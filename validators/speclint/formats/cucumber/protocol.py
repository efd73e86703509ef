"""Which version of the protocol a run is judged by."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from speclint.core.errors import SpeclintError
from speclint.core.wording import quote
from speclint.formats.cucumber.schema import SINCE, Schema, definition_of, envelope_schema
from speclint_generated.cucumber.fast import NEWEST, OLDEST

FIRST_SUPPORTED = 12
LAST_PROTOBUF = OLDEST - 1

_RELEASE = re.compile(r"v?(\d{1,6}(?:\.\d{1,6}){0,2})(?:[-+.]\S*)?", re.ASCII)


class Basis(Enum):
    DECLARED = auto()
    FORCED = auto()
    GUESSED = auto()


class Protocol(NamedTuple):
    release: tuple[int, ...]
    basis: Basis

    @property
    def major(self) -> int:
        return self.release[0]

    @property
    def is_protobuf(self) -> bool:
        return self.major <= LAST_PROTOBUF

    @property
    def is_future(self) -> bool:
        return self.major > NEWEST

    @property
    def schema_version(self) -> int | None:
        """The major version whose JSON Schema applies, or `None` for that of a stream which declares none."""
        return None if self.basis is Basis.GUESSED and self.major == NEWEST else min(self.major, NEWEST)

    def __str__(self) -> str:
        if self.basis is Basis.GUESSED and self.is_protobuf:
            return f"protocol {FIRST_SUPPORTED} to {LAST_PROTOBUF}"
        return f"protocol {'.'.join(map(str, self.release))}"

    @classmethod
    def forced(cls, version: str) -> "Protocol":
        release = parse_release(version)
        if release is None or not FIRST_SUPPORTED <= release[0] <= NEWEST:
            choice = f"choose one from {FIRST_SUPPORTED} to {NEWEST}, such as 27 or 12.2.0"
            raise SpeclintError(f"cucumber has no version {quote(version)}; {choice}")
        return cls(release, Basis.FORCED)


def parse_release(version: object) -> tuple[int, ...] | None:
    match = _RELEASE.fullmatch(version) if isinstance(version, str) else None
    return tuple(map(int, match[1].split("."))) if match else None


def choose(envelopes: Iterable[dict[str, Any]], *, binary: bool) -> Protocol:
    """Go by the first `meta` of a run or, without one, by how its envelopes are written. They are not checked yet."""
    seen, has_meta = [], False
    for envelope in envelopes:
        if "meta" in envelope:
            if has_meta:
                break
            meta, has_meta = _object(envelope["meta"]), True
            release = parse_release(meta.get("protocolVersion", meta.get("protocol_version")))
            if release and not (binary and release[0] > LAST_PROTOBUF):
                return Protocol(release[:1], Basis.DECLARED)  # producers' minor versions lag behind what they write
        seen.append(envelope)
        if "testRunFinished" in envelope:
            break
    # By majority, so that one fault in a stream does not change the version that it is judged by.
    signs = Counter(sign for envelope in seen for sign in _signs(envelope))
    if binary or signs["quoted"] > signs["unquoted"] or signs["omitted"] > signs["spelt out"]:
        return Protocol((LAST_PROTOBUF,), Basis.GUESSED)
    return Protocol((OLDEST if signs["step retried"] > signs["case retried"] else NEWEST,), Basis.GUESSED)


def _signs(envelope: dict[str, Any]) -> Iterator[str]:
    """Protobuf's JSON quotes 64-bit numbers and omits what is empty. Protocol 17 moved `willBeRetried`."""
    for key, value in envelope.items():
        message = _object(value)
        if (seconds := _object(message.get("timestamp")).get("seconds")) is not None:
            yield "quoted" if isinstance(seconds, str) else "unquoted"
        if "willBeRetried" in message:
            yield "case retried"
        if "willBeRetried" in _object(message.get("testStepResult")):
            yield "step retried"
        if key in ("gherkinDocument", "pickle"):
            yield from _omissions(message, envelope_schema(None)["properties"][key])


def _omissions(value: Any, member: Schema) -> Iterator[str]:
    definition = definition_of(envelope_schema(None), member)
    if definition is None:
        return
    for node in value if isinstance(value, list) else [value]:
        for key, inner in definition["properties"].items() if isinstance(node, dict) else ():
            if key not in node:
                yield from ["omitted"] if key in definition.get("required", ()) else []
            elif not node[key] or SINCE in inner:
                yield "spelt out"
            else:
                yield from _omissions(node[key], inner)


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
