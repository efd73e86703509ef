"""An element tree as text."""

import copy
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, QName

from speclint.syntax.xml_document import local_name, namespace_of


def fragment(element: Element) -> str:
    """Return one element as XML, without the text that follows it."""
    alone = copy.copy(element)
    alone.tail = None
    # ElementTree leaves a carriage return in text as it is, and a parser would read that as a line feed.
    return ElementTree.tostring(alone, encoding="unicode").replace("\r", "&#13;")


def encode(root: Element) -> bytes:
    """Return a whole file in UTF-8. The tree is used up."""
    _prefer_default_namespace(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{fragment(root)}\n'.encode()


def _prefer_default_namespace(root: Element) -> None:
    """Spare the root's namespace a prefix. ElementTree's own option for this refuses plain attributes."""
    namespace = namespace_of(root.tag)
    values: list[object] = [value for element in root.iter() for value in element.attrib.values()]
    names = [element.tag for element in root.iter()] + [value.text for value in values if isinstance(value, QName)]
    if all(map(namespace_of, names)):
        for element in root.iter():
            if namespace_of(element.tag) == namespace:
                element.tag = local_name(element.tag)
        root.attrib = {"xmlns": namespace, **root.attrib}
