"""Wording faults of keys, references and ids. xmlschema gives their values only inside its messages."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from xml.etree.ElementTree import Element

from speclint.core.wording import printable, quote
from speclint.shape.xsd.layout import TEXT, Component, builtin_names, item_type, members
from speclint.shape.xsd.wording import Fault
from speclint.syntax.xml.document import SPACE, XmlDocument, tag_of

_REPEAT = re.compile(r"duplicated value \((.*)\) for \w+\(name='([^']*)'", re.DOTALL)
_NO_KEY = re.compile(r"value \((.*)\) not found for \w+\(name='([^']*)'", re.DOTALL)
_NO_ID = re.compile(r"IDREF '(.*)' not found")
_NO_FIELD = re.compile(r"missing key field '(.*?)' for")
_LITERAL = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(-?\b[0-9][0-9.]*|True|False)""")


class Identities:
    def __init__(self, document: XmlDocument, declarations: Mapping[Element, Component]) -> None:
        self._document = document
        self._declarations = declarations

    def faults(self, element: Element, reason: str) -> Iterator[Fault]:
        """Yield nothing if the reason is about something else."""
        owner = tag_of(element.tag)
        if found := _REPEAT.match(reason):
            values = _values(found[1])
            yield Fault(f"{owner} repeats {_quoted(values)}, which must be unique by {quote(found[2])}", element)
        elif reason.startswith("duplicated xs:ID"):
            yield Fault(f"{owner} is {quote((element.text or '').strip(SPACE))}, an id that is already in use", element)
        elif found := _NO_FIELD.match(reason):
            yield Fault(f"{owner} lacks {printable(found[1])}, which is part of its key", element)
        # A reference to nothing is reported on the element that encloses the keys, so it has to be looked for.
        elif found := _NO_KEY.match(reason):
            values = _values(found[1]) or [""]
            for each in self._referring_to_key(element, found[2], values) or [element]:
                message = f"{tag_of(each.tag)} refers to {_quoted(values)}, which is no key in {quote(found[2])}"
                yield Fault(message, each, name=values[0])
        elif found := _NO_ID.match(reason):
            for each in self._referring_to_id(found[1]) or [element]:
                message = f"{tag_of(each.tag)} refers to {quote(found[1])}, which is no element's id"
                yield Fault(message, each, name=found[1])

    @cached_property
    def _holders(self) -> dict[str, list[tuple[Element, str]]]:
        """For each value and each word in one, the elements that hold it, and under which key."""
        holders: dict[str, list[tuple[Element, str]]] = {}
        for element in self._declarations:
            for key, text in [(TEXT, element.text or ""), *((f"@{name}", text) for name, text in element.items())]:
                for word in {text.strip(SPACE), *text.split()}:
                    holders.setdefault(word, []).append((element, key))
        return holders

    def _referring_to_key(self, scope: Element, key: str, values: list[str]) -> list[Element]:
        def referrers(value: str) -> list[Element]:
            lines = (list(self._document.ancestry(holder)) for holder, _ in self._holders.get(value, ()))
            return [each for line in lines if scope in line for each in line if self._is_reference(each, key)]

        first, *others = map(referrers, values)
        common = set(first).intersection(*others)
        return [each for each in dict.fromkeys(first) if each in common]

    def _is_reference(self, element: Element, key: str) -> bool:
        declaration = self._declarations.get(element)
        selectors = (
            () if declaration is None else (declaration.ref or declaration).selected_by | declaration.selected_by
        )
        return any(getattr(getattr(each, "refer", None), "prefixed_name", None) == key for each in selectors)

    def _referring_to_id(self, id: str) -> list[Element]:
        found = []
        for element, key in self._holders.get(id, ()):
            if member := members(self._declarations[element].type).get(key):
                simple_type = member.component if key == TEXT else member.component.type
                if "IDREF" in builtin_names(item_type(simple_type) or simple_type):
                    found.append(element)
        return found


def _values(written: str) -> list[str]:
    return ["".join(groups) for groups in _LITERAL.findall(written)]


def _quoted(values: list[str]) -> str:
    return " with ".join(map(quote, values))
