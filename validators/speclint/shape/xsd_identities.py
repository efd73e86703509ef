"""Wording faults of keys, references and ids. xmlschema gives their values only inside its messages."""

import re
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from speclint.core.wording import printable, quote
from speclint.shape.xsd_layout import TEXT, Component, builtin_names, item_type, members
from speclint.shape.xsd_wording import Fault
from speclint.syntax.xml_document import SPACE, tag_of

_REPEAT = re.compile(r"duplicated value \((.*)\) for \w+\(name='([^']*)'", re.DOTALL)
_NO_KEY = re.compile(r"value \((.*)\) not found for \w+\(name='([^']*)'", re.DOTALL)
_NO_ID = re.compile(r"IDREF '(.*)' not found")
_NO_FIELD = re.compile(r"missing key field '(.*?)' for")
_LITERAL = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(-?\b[0-9][0-9.]*|True|False)""")


def identity_faults(element: Element, reason: str, declarations: Mapping[Element, Component]) -> Iterator[Fault]:
    """Yield nothing if the reason is about something else."""
    owner = tag_of(element.tag)
    if found := _REPEAT.match(reason):
        yield Fault(f"{owner} repeats {_quoted(_values(found[1]))}, which must be unique by {quote(found[2])}", element)
    elif reason.startswith("duplicated xs:ID"):
        yield Fault(f"{owner} is {quote((element.text or '').strip(SPACE))}, an id that is already in use", element)
    elif found := _NO_FIELD.match(reason):
        yield Fault(f"{owner} lacks {printable(found[1])}, which is part of its key", element)
    # A reference to nothing is reported on the element that encloses the keys, so the reference has to be looked for.
    elif found := _NO_KEY.match(reason):
        values = _values(found[1])
        for each in [
            each for each in element.iter() if _refers_to_key(each, declarations.get(each), found[2], values)
        ] or [element]:
            yield Fault(
                f"{tag_of(each.tag)} refers to {_quoted(values)}, which is no key in {quote(found[2])}",
                each,
                name=values[0] if values else None,
            )
    elif found := _NO_ID.match(reason):
        for each in [
            each for each, declaration in declarations.items() if _refers_to_id(each, declaration, found[1])
        ] or [element]:
            yield Fault(
                f"{tag_of(each.tag)} refers to {quote(found[1])}, which is no element's id", each, name=found[1]
            )


def _values(written: str) -> list[str]:
    return ["".join(groups) for groups in _LITERAL.findall(written)]


def _quoted(values: list[str]) -> str:
    return " with ".join(map(quote, values))


def _refers_to_key(element: Element, declaration: Component, key: str, values: list[str]) -> bool:
    selectors = () if declaration is None else (declaration.ref or declaration).selected_by | declaration.selected_by
    if not any(getattr(getattr(each, "refer", None), "prefixed_name", None) == key for each in selectors):
        return False
    return {text.strip(SPACE) for each in element.iter() for text in (each.text or "", *each.attrib.values())} >= {
        *values
    }


def _refers_to_id(element: Element, declaration: Component, id: str) -> bool:
    texts = {TEXT: element.text or ""} | {f"@{name}": text for name, text in element.attrib.items()}
    for key, text in texts.items():
        if id in text.split() and (member := members(declaration.type).get(key)):
            simple_type = member.component if key == TEXT else member.component.type
            if "IDREF" in builtin_names(item_type(simple_type) or simple_type):
                return True
    return False
