"""What the rules look at. A value that is missing is `None`: the schema has reported it."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, TypeAlias, TypeVar
from xml.etree.ElementTree import Element

from speclint.core.problems import Span
from speclint.formats.testeas.kinds import Kind
from speclint.formats.testeas.paths import Target
from speclint.syntax.xml.document import XmlDocument

T = TypeVar("T")
Value: TypeAlias = bool | int | float | Fraction | str | list["Value"] | dict[str, "Value"]


class Summary(NamedTuple):
    """What a class needs to know of a trace."""

    inputs: tuple[tuple[str, str], ...]  # names and types; JSON states no types
    steps: int
    digest: bytes | None = None  # of its values, if a rule asks


@dataclass(slots=True)
class Reference:
    """An element that names another file. `target` is `None` where files are not followed, as from standard input."""

    element: Element
    attribute: str | None  # `None` if the path is the element's text
    written: str
    target: Target | None
    summary: Summary | None = None
    kind: Kind | None = None


@dataclass(slots=True)
class XmlFile:
    path: str
    folder: str | None
    document: XmlDocument
    kind: Kind
    references: list[Reference]  # a context's classes, or the traces of a class or a deadlock list

    @property
    def root(self) -> Element:
        return self.document.root

    @property
    def cases(self) -> list[Element]:
        return self.root.findall("deadlock" if self.kind is Kind.DEADLOCKS else "testcase")

    def at(self, element: Element) -> Span:
        return self.document.span(element)

    def from_afar(self, element: Element) -> Span:
        """Return a place for a finding in another file to point at."""
        return replace(self.at(element), file=self.path)


def repeats(items: Iterable[T], key: Callable[[T], Hashable]) -> Iterator[tuple[T, T]]:
    """Yield each item whose key an earlier one has, with the first such. An empty key is never a repeat."""
    firsts: dict[Hashable, T] = {}
    for item in items:
        if (value := key(item)) and (first := firsts.setdefault(value, item)) is not item:
            yield item, first
