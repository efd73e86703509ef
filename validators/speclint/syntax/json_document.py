"""JSON text that is split only as far as someone asks, and knows the position of every part."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import msgspec

from speclint.core.problems import Key, Malformed, Path, Problem, Span, pointer
from speclint.core.wording import quote
from speclint.syntax import json_faults
from speclint.syntax.json_tokens import SPACE, STRING, end_of_value
from speclint.syntax.text import TextIndex

_RAW = msgspec.json.Decoder(msgspec.Raw)
_RAW_OBJECT = msgspec.json.Decoder(dict[str, msgspec.Raw])
_RAW_ARRAY = msgspec.json.Decoder(list[msgspec.Raw])
_SPACE = re.compile(SPACE)
_NEXT_KEY = re.compile(rb"%b[{,]%b(%b)%b:%b" % (SPACE, SPACE, STRING, SPACE, SPACE))
_NEXT_ITEM = re.compile(rb"%b[\[,]%b" % (SPACE, SPACE))
_VALUE_END = re.compile(rb"%b[,}]" % SPACE)
_ESCAPES = re.compile(rb"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u[dD]([89a-fA-F])|\\\\")


class Spans(Protocol):
    def span(self, start: int, end: int, pointer: str | None = None) -> Span: ...


class Node(NamedTuple):
    """A value's bytes, and its key's."""

    path: Path
    start: int
    end: int
    key_start: int = 0
    key_end: int = 0


class JsonDocument:
    """Raises `Malformed` unless `data` from `start` on is one JSON value. `data` must be UTF-8."""

    def __init__(self, data: bytes, spans: Spans, start: int = 0) -> None:
        self.data = data
        self._spans = spans
        self._children: dict[int, dict[str | int, Node]] = {}
        self._repeats: dict[int, list[tuple[Node, Node]]] = {}
        space = _SPACE.match(data, start)
        end = len(data)
        while end > start and data[end - 1] in b" \t\r\n":
            end -= 1
        self.root = Node((), min(end, space.end() if space else start), end)
        if not self._parses():
            self.data = _ESCAPES.sub(_mask_lone_surrogate, data)
            if self.data == data or not self._parses():
                fault = json_faults.nesting_fault(data, start, end) or json_faults.syntax_fault(data, start, len(data))
                raise self._malformed(fault)

    @classmethod
    def of(cls, index: TextIndex) -> "JsonDocument":
        index.require_utf8()
        return cls(index.data, index, index.start)

    def view(self, node: Node) -> memoryview:
        return memoryview(self.data)[node.start : node.end]

    def is_object(self, node: Node) -> bool:
        return self.data.startswith(b"{", node.start)

    def children(self, node: Node) -> dict[str | int, Node]:
        """Return the members of an object or the items of a list. Of a repeated key, the last counts."""
        if node.start not in self._children:
            found: dict[str | int, Node] = {}
            for child in self._split(node):
                if (first := found.get(child.path[-1])) is not None:
                    self._repeats.setdefault(node.start, []).append((first, child))
                found[child.path[-1]] = child
            self._children[node.start] = found
        return self._children[node.start]

    def find(self, path: Path) -> Node:
        """Return the node at a path, or the nearest one above it that exists."""
        node = self.root
        for step in path:
            child = self.children(node).get(step)
            if child is None:
                break
            node = child
        return node

    def locate(self, at: Path | Key) -> Span:
        node = self.find(at.path if isinstance(at, Key) else at)
        if isinstance(at, Key) and node.key_end:
            return self._key_span(node)
        return self._spans.span(node.start, node.end, pointer(node.path))

    def parse(self, node: Node) -> Any:
        """Return a node as plain data, within the limits on nesting and numbers."""
        self.require_shallow(node)
        try:
            return msgspec.json.decode(self.view(node))
        except msgspec.ValidationError:
            if fault := json_faults.number_fault(self.data, node.start, node.end):
                raise self._malformed(fault) from None
            return json.loads(bytes(self.view(node)))

    def require_shallow(self, node: Node) -> None:
        if fault := json_faults.nesting_fault(self.data, node.start, node.end, len(node.path)):
            raise self._malformed(fault)

    def holds_no_more_than(self, node: Node, decoded: object) -> bool:
        return holds_no_more_than(self.data, node.start, node.end, decoded)

    def repeated_keys(self, node: Node) -> Iterator[Problem]:
        """Yield a problem for each repeat of a key in this object itself."""
        self.children(node)
        for first, repeat in self._repeats.get(node.start, ()):
            yield Problem(
                f"the key {quote(str(repeat.path[-1]))} appears twice in one object",
                self._key_span(repeat),
                "readers keep only the last value",
                (("first written here", self._key_span(first)),),
            )

    def all_repeated_keys(self, node: Node, parsed: Any) -> Iterator[Problem]:
        """Yield the repeated keys at any depth, given what `parse` made of the node."""
        if isinstance(parsed, dict | list) and not self.holds_no_more_than(node, parsed):
            yield from self.repeated_keys(node)
            values: Any = parsed
            for step, child in self.children(node).items():
                yield from self.all_repeated_keys(child, values[step])

    def _parses(self) -> bool:
        try:
            if not self.children(self.root):
                _RAW.decode(self.view(self.root))
        except (msgspec.DecodeError, RecursionError):
            return False
        return True

    def _split(self, node: Node) -> Iterator[Node]:
        """msgspec gives the length of each part at C speed; the offsets follow from the separators between them."""
        data, at = self.data, node.start
        if self.is_object(node):
            values = _RAW_OBJECT.decode(self.view(node))
            while member := _NEXT_KEY.match(data, at, node.end):
                key = json.loads(member[1]) if b"\\" in member[1] else member[1][1:-1].decode()
                value, start = memoryview(values[key]), member.end()
                at = start + len(value)
                if not (data.startswith(value, start) and _VALUE_END.match(data, at)):
                    at = end_of_value(data, start)  # the key is repeated, and `value` belongs to its last use
                yield Node((*node.path, key), start, at, *member.span(1))
        elif data.startswith(b"[", at):
            for index, item in enumerate(_RAW_ARRAY.decode(self.view(node))):
                separator = _NEXT_ITEM.match(data, at)
                assert separator is not None
                at = separator.end() + len(item)
                yield Node((*node.path, index), separator.end(), at)

    def _key_span(self, node: Node) -> Span:
        return self._spans.span(node.key_start, node.key_end, pointer(node.path))

    def _malformed(self, fault: json_faults.Fault) -> Malformed:
        return Malformed(fault.message, self._spans.span(fault.start, fault.end), fault.hint)


def holds_no_more_than(data: bytes, start: int, end: int, decoded: object) -> bool:
    """Say whether every key in the text is in `decoded`: each has a colon, so a lost key changes their count."""
    colons = data.count(b":", start, end)
    if data.find(b"\\u003", start, end) >= 0:
        colons += data.count(b"\\u003a", start, end) + data.count(b"\\u003A", start, end)
    return colons == msgspec.json.encode(decoded).count(b":")


def _mask_lone_surrogate(escape: re.Match[bytes]) -> bytes:
    """JavaScript writes half an emoji as `\\ud83d`, which msgspec refuses. `\\ue83d` stands in, at equal length."""
    return b"\\ue" + escape[1] if escape[1] else escape[0]


def parse_exactly(data: bytes | memoryview) -> Any:
    """Parse text that has been checked, keeping lone surrogates."""
    try:
        return msgspec.json.decode(data)
    except msgspec.DecodeError:
        return json.loads(bytes(data))


def encode(data: object, *, indent: int | None = None) -> bytes:
    """Write JSON as UTF-8. Raises `TypeError` or `ValueError` for a value that JSON cannot hold."""
    separators = (",", ": " if indent else ":")
    text = json.dumps(data, ensure_ascii=False, allow_nan=False, indent=indent, separators=separators)
    return text.encode("utf-8", "backslashreplace")  # which spells a lone surrogate as JSON does
