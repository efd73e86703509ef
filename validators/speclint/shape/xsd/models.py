"""XML to generated dataclasses and back, with nothing lost but comments, prefixes and indentation.

What has no field goes to a model's `extra`: an attribute under `@name`, elements as a list of XML texts under their
name, and an optional element that is nil as `None`. Where the content is not in the order of the fields, `ORDER` lists
it: a name for each child, and a length for each piece of text.
"""

import enum
import math
import re
import types
import typing
from collections import deque
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element, QName

from speclint.core.errors import SpeclintError
from speclint.core.limits import MAX_NESTING
from speclint.core.problems import Malformed
from speclint.shape.models import Model, Names
from speclint.shape.xsd.layout import (
    TEXT,
    TRUTHS,
    XSI,
    Component,
    declared_type,
    item_type,
    members,
    possible_types,
    python_type,
    union_members,
)
from speclint.syntax.xml.document import SPACE, XmlDocument, own_text, tag_of
from speclint.syntax.xml.writing import fragment

ORDER = "#order"
_NIL, _TYPE = f"{XSI}nil", f"{XSI}type"
_INDENT = "  "


class XmlReader:
    """Builds the models of one document, which must be valid but for content that the schema does not know."""

    def __init__(self, document: XmlDocument, names: Names) -> None:
        self._document = document
        self._names = names

    def type_of(self, element: Element, declaration: Component) -> Component:
        if _TYPE in element.attrib:
            return declaration.maps.types[self._document.resolve(element.attrib[_TYPE], element)]
        return declared_type(element, declaration)

    def model(self, element: Element, xsd_type: Component, model: type[Model], default: str = "") -> Model:
        layout, classes = members(xsd_type), _field_classes(typing.cast(type, model))
        fields = {key: name for name, key in self._names[model].items()}
        values: dict[str, Any] = {name: [] if layout[key].repeated else None for key, name in fields.items()}
        extra: dict[str, Any] = {}
        for name, text in element.attrib.items():
            if (key := f"@{name}") in fields:
                values[fields[key]] = _parse(text, layout[key].component.type, classes[fields[key]])
            elif name != _TYPE:
                extra[key] = text
        text = own_text(element)
        if TEXT in fields and (text or layout[TEXT].required) and not _is_nil(element):
            values[fields[TEXT]] = _parse(text or default, layout[TEXT].component, classes[fields[TEXT]])
        elif text.strip(SPACE):
            extra[TEXT] = text
        for child in element:
            if child.tag not in fields:
                extra.setdefault(child.tag, []).append(fragment(child))
                continue
            member, name = layout[child.tag], fields[child.tag]
            value = self._child(child, member.component, classes[name])
            if member.repeated:
                values[name].append(value)
            elif value is None and not member.required:
                extra[child.tag] = None
            else:
                values[name] = value
        if len(element) and (order := _unusual_order(element, [*fields, *extra], TEXT in fields or TEXT in extra)):
            extra[ORDER] = order
        return model(**values, extra=extra)

    def _child(self, element: Element, declaration: Component, classes: tuple[type, ...]) -> object:
        if _is_nil(element) and element.attrib.keys() <= {_NIL}:
            return None
        xsd_type = self.type_of(element, declaration)
        default = declaration.fixed or declaration.default or ""
        if model := _models_by_type(declaration, classes).get(xsd_type):
            return self.model(element, xsd_type, model, default)
        if xsd_type.is_complex():
            raise SpeclintError(
                f"{tag_of(element.tag)} has an xsi:type that adds to a simple type, which no model holds"
            )
        simple_type = xsd_type if xsd_type in possible_types(declaration) else declaration.type
        return None if _is_nil(element) else _parse(element.text or default, simple_type, classes)


class XmlWriter:
    """Builds the elements of a model. Raises `TypeError` or `ValueError` for a value that XML cannot hold."""

    def __init__(self, names: Names) -> None:
        self._names = names

    def element(self, tag: str, model: Model, xsd_type: Component, depth: int = 0) -> Element:
        if depth >= MAX_NESTING:
            raise ValueError(f"models are nested deeper than the limit of {MAX_NESTING}")
        model_class = typing.cast(type, type(model))
        layout, hints, classes = members(xsd_type), _field_hints(model_class), _field_classes(model_class)
        if not isinstance(model.extra, dict) or not all(isinstance(key, str) for key in model.extra):
            raise TypeError("`extra` must be a dict whose keys are strings")
        element, text = Element(tag), None
        children: dict[str, deque[Element]] = {}
        for name, key in self._names[type(model)].items():
            value, member = getattr(model, name), layout[key]
            _require_type(value, hints[name], f"{type(model).__name__}.{name}")
            if key == TEXT:
                text = "" if value is None else _format(value)
            elif key.startswith("@"):
                if value is not None:
                    element.set(key[1:], _format(value))
            elif (
                value is not None
                or key in model.extra
                or (member.required and member.component.nillable and f"@{_NIL}" not in model.extra)
            ):
                children[key] = deque()
                for item in value if member.repeated else [value]:
                    children[key].append(self._child(key, item, member.component, classes[name], depth + 1))
        for key, value in model.extra.items():
            if key == TEXT:
                text = text or _format(value)
            elif key.startswith("@"):
                element.attrib.setdefault(key[1:], _format(value))
            elif key != ORDER and key not in layout:
                children[key] = deque(_foreign_elements(value))
        _fill(element, text, children, typing.cast(list[str | int], model.extra.get(ORDER, [])), depth)
        return element

    def _child(self, tag: str, value: object, declaration: Component, classes: tuple[type, ...], depth: int) -> Element:
        if value is None:
            return Element(tag, {_NIL: "true"})
        for xsd_type, model in _models_by_type(declaration, classes).items():
            if type(value) is model:
                return name_type(self.element(tag, value, xsd_type, depth), xsd_type, declaration)
        element = Element(tag)
        element.text = _format(value)
        return element


def name_type(element: Element, xsd_type: Component, declaration: Component) -> Element:
    """Add `xsi:type` where a reader would otherwise take the element for another type."""
    chosen_by_attributes = any(each.type is xsd_type for each in declaration.alternatives)
    if xsd_type is not declaration.type and not chosen_by_attributes:
        element.set(_TYPE, typing.cast(str, QName(xsd_type.name)))
    return element


def _require_type(value: object, hint: Any, field: str) -> None:
    """All is text in XML, so the schema cannot tell 5 from "5". What `None` leaves out, it does report."""
    if value is not None and not _is_a(value, hint):
        expected = hint.__name__ if isinstance(hint, type) else re.sub(r"\w+\.", "", str(hint))
        raise TypeError(f"{field} is not of the type {expected}")


def _is_a(value: object, hint: Any) -> bool:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is list:
        return isinstance(value, list | tuple) and all(_is_a(item, arguments[0]) for item in value)
    if origin is not None:
        return any(_is_a(value, option) for option in arguments)
    if hint in (int, float, Decimal):
        return isinstance(value, hint | int) and not isinstance(value, bool)
    return isinstance(value, str if issubclass(hint, enum.Enum) else hint)  # the schema judges an enum's text


@cache
def _field_hints(model: type) -> dict[str, Any]:
    return typing.get_type_hints(model)


@cache
def _field_classes(model: type) -> dict[str, tuple[type, ...]]:
    """Return the classes that each field's type hint names, in order."""

    def leaves(hint: Any) -> Iterator[type]:
        if typing.get_origin(hint) in (list, typing.Union, types.UnionType):
            for argument in typing.get_args(hint):
                yield from leaves(argument)
        elif isinstance(hint, type):
            yield hint

    return {name: tuple(leaves(hint)) for name, hint in _field_hints(model).items()}


@cache
def _models_by_type(declaration: Component, classes: tuple[type, ...]) -> dict[Component, type[Model]]:
    complex_types = [each for each in possible_types(declaration) if each.is_complex()]
    return dict(zip(complex_types, [each for each in classes if issubclass(each, Model)], strict=True))


def _is_nil(element: Element) -> bool:
    return element.get(_NIL, "").strip(SPACE) in ("true", "1")


def _parse(text: str, simple_type: Component, classes: tuple[type, ...]) -> object:
    options = union_members(simple_type)
    chosen = next((each for each in options[:-1] if each.is_valid(text)), options[-1])
    if (items := item_type(chosen)) is not None:
        return [_parse(word, items, classes) for word in text.split()]
    text, kind = chosen.normalize(text), python_type(chosen)
    if kind is enum.Enum:
        enums = (each for each in classes if issubclass(each, enum.Enum))
        return next(member for each in enums for member in each if member.value == text)
    return TRUTHS[text.lower()] if kind is bool else kind(text)


def _format(value: object) -> str:
    match value:
        case enum.Enum():
            return _format(value.value)
        case bool():
            return str(value).lower()
        case float() if not math.isfinite(value):
            return "NaN" if math.isnan(value) else "INF" if value > 0 else "-INF"
        case Decimal():
            return f"{value:f}"
        case str() | int() | float():
            return str(value)
        case list() | tuple():
            words = [_format(item) for item in value]
            if any(word.split() != [word] for word in words):
                raise ValueError("an item of a space-separated list is empty or holds a space")
            return " ".join(words)
    raise TypeError(f"{type(value).__name__} does not belong there")


def _foreign_elements(texts: object) -> list[Element]:
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise TypeError("elements in `extra` must be a list of XML texts")
    try:
        return [XmlDocument(text.encode()).root for text in texts]
    except Malformed as error:
        raise ValueError(f"in `extra`, {error}") from None


def _unusual_order(element: Element, keys: list[str], has_text: bool) -> list[str | int] | None:
    """Return the order of the content, unless it is the usual one: text first, then the children by field."""
    ranks = {key: rank for rank, key in enumerate(dict.fromkeys(keys))}
    ranked = [ranks[child.tag] for child in element]
    if ranked == sorted(ranked) and not (has_text and any(child.tail for child in element)):
        return None
    order: list[str | int] = [len(element.text)] if has_text and element.text else []
    for child in element:
        order += [child.tag, len(child.tail)] if has_text and child.tail else [child.tag]
    return order


def _fill(
    element: Element, text: str | None, children: dict[str, deque[Element]], order: list[str | int], depth: int
) -> None:
    """Put in the content. An edit may have outdated `order`: what it does not account for goes in the usual place."""
    rest = text or ""
    if sum(step for step in order if isinstance(step, int)) != len(rest):
        element.text, rest = rest, ""
    for step in order:
        if isinstance(step, int):
            piece, rest = rest[:step], rest[step:]
            if len(element):
                element[-1].tail = (element[-1].tail or "") + piece
            else:
                element.text = (element.text or "") + piece
        elif children.get(step):
            element.append(children[step].popleft())
    keys = list(children)
    for rank, key in enumerate(keys):
        if children[key]:
            earlier = set(keys[: rank + 1])
            at = max((index + 1 for index, child in enumerate(element) if child.tag in earlier), default=0)
            element[at:at] = list(children[key])
    if text is None and len(element):
        element.text = "\n" + _INDENT * (depth + 1)
        for child in element:
            child.tail = element.text
        element[-1].tail = "\n" + _INDENT * depth
