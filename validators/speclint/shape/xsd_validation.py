"""Validating XML with xmlschema, and turning what it finds into one located problem for each fault."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

from xmlschema import XMLResource, XMLSchemaBase, XMLSchemaChildrenValidationError
from xmlschema.validators import XsdAssert, XsdAttributeGroup, XsdGroup, XsdSimpleType

from speclint.shape import xsd_wording
from speclint.shape.xsd_children import child_faults
from speclint.shape.xsd_layout import TEXT, XSD, XSI, Component, declared_type, members, python_type
from speclint.shape.xsd_wording import Fault, Violation
from speclint.syntax.xml_document import SPACE, XmlDocument, local_name

_IN_ATTRIBUTE = re.compile(r"attribute ([^\s=']+)=|attribute '([^']+)' has a fixed")
# xmlschema leaves numbers to Python, which also takes `1_000` and the digits of other scripts.
_NUMERALS = {int: re.compile(r"[-+]?[0-9]+"), Decimal: re.compile(r"[-+]?[0-9.]+")}


def violations(document: XmlDocument, validator: Component) -> Iterator[Violation]:
    """Check a document against a whole schema, or its root against one type."""
    seen = set()
    for fault in _Validation(document, validator).faults():
        if (key := (fault.element, fault.message)) not in seen:
            seen.add(key)
            yield fault.located(document)


class _Resource(XMLResource):
    """Tells xmlschema the namespace prefixes, which an element tree does not keep."""

    def __init__(self, document: XmlDocument) -> None:
        super().__init__(document.root)
        self._declarations = document.declarations

    def get_xmlns(self, elem: Element) -> list[tuple[str, str]] | None:
        return list(self._declarations[elem].items()) if elem in self._declarations else None


class _Validation:
    def __init__(self, document: XmlDocument, validator: Component) -> None:
        self._document = document
        self._declarations: dict[Element, Component] = {}
        source = _Resource(document) if isinstance(validator, XMLSchemaBase) else document.root
        self._errors = list(validator.iter_errors(source, validation_hook=self._declarations.__setitem__))

    def faults(self) -> Iterator[Fault]:
        values: dict[tuple[Element, str | None], list[Any]] = {}
        structural: dict[tuple[Element, type], None] = {}
        others = []
        for error in self._errors:
            element = self._document.root if error.elem is None else error.elem
            reason = error.reason or ""
            if element not in self._declarations:
                others.append((element, error))
            elif isinstance(error, XMLSchemaChildrenValidationError) or "can't have child elements" in reason:
                structural[element, XsdGroup] = None
            elif isinstance(error.validator, XsdAttributeGroup):
                structural[element, XsdAttributeGroup] = None
            elif (attribute := _attribute_in(reason, element)) or xsd_wording.is_about_value(error):
                values.setdefault((element, attribute), []).append(error)
            else:
                others.append((element, error))
        for place in self._loose_numerals():
            values.setdefault(place, [])

        for element, part in structural:
            find = child_faults if part is XsdGroup else xsd_wording.attribute_faults
            yield from find(element, self._type_of(element))
        for (element, attribute), errors in values.items():
            yield xsd_wording.value_fault(element, attribute, self._value_type(element, attribute), errors)
        # An assertion cannot be worked out on a value of the wrong type, which is reported already.
        unsound = {each for element, _ in values for each in self._document.ancestry(element)}
        for element, error in others:
            if not (
                isinstance(error.validator, XsdAssert) and element in unsound and "test is false" not in error.reason
            ):
                yield from xsd_wording.other_faults(element, error)

    def _type_of(self, element: Element) -> Component:
        declaration = self._declarations[element]
        if named := element.get(f"{XSI}type"):
            name = self._document.resolve(named, element)
            if name in declaration.maps.types:
                return declaration.maps.types[name]
        return declared_type(element, declaration)

    def _value_type(self, element: Element, attribute: str | None) -> Component:
        xsd_type = self._type_of(element)
        if attribute is None:
            found = xsd_type if xsd_type.is_simple() else xsd_type.content
        else:
            member = members(xsd_type).get(f"@{attribute}")
            found = getattr(member.component if member else xsd_type.maps.attributes.get(attribute), "type", None)
        return found if isinstance(found, XsdSimpleType) else xsd_type.maps.types[f"{XSD}string"]

    def _loose_numerals(self) -> Iterator[tuple[Element, str | None]]:
        for element in self._declarations:
            for attribute, numeral in _numeric_members(self._type_of(element)):
                text = element.text if attribute is None else element.get(attribute)
                if text and not numeral.fullmatch(text.strip(SPACE)):
                    yield element, attribute


@cache
def _numeric_members(xsd_type: Component) -> list[tuple[str | None, re.Pattern[str]]]:
    found: list[tuple[str | None, re.Pattern[str]]] = []
    for key, component, *_ in members(xsd_type).values():
        if key == TEXT or key.startswith("@"):
            kind = python_type(component if key == TEXT else component.type)
            if kind in _NUMERALS:
                found.append((None if key == TEXT else key[1:], _NUMERALS[kind]))
    return found


def _attribute_in(reason: str, element: Element) -> str | None:
    """xmlschema says which attribute it means only in its message, and with a prefix."""
    if not (found := _IN_ATTRIBUTE.match(reason)):
        return None
    written = found[1] or found[2]
    if written in element.attrib:
        return written
    return next((name for name in element.attrib if local_name(name) == written.rpartition(":")[2]), None)
