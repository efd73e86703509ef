"""An element tree as text.

ElementTree's own writer will not do: it drops carriage returns, and takes its prefixes from a table that any library in
the process may change.
"""

from xml.etree.ElementTree import Element, QName

from speclint.syntax.xml.document import local_name, namespace_of

_XML = "http://www.w3.org/XML/1998/namespace"
_USUAL_PREFIXES = {_XML: "xml", "http://www.w3.org/2001/XMLSchema-instance": "xsi"}
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_IN_ATTRIBUTE = _IN_TEXT | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})


def encode(root: Element) -> bytes:
    """Return a whole file, in UTF-8."""
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{fragment(root)}\n'.encode()


def fragment(root: Element) -> str:
    """Return one element as XML, without the text that follows it. An attribute's value may be a `QName`."""
    return "".join(_Writer(root).parts)


class _Writer:
    def __init__(self, root: Element) -> None:
        values: list[object] = [value for element in root.iter() for value in element.attrib.values()]
        names = [element.tag for element in root.iter()] + [value.text for value in values if isinstance(value, QName)]
        # A default namespace would capture every name that is meant to have none.
        self._default = namespace_of(root.tag) if all(map(namespace_of, names)) else ""
        self._prefixes: dict[str, str] = {}
        self.parts: list[str] = []
        self._write(root)
        declared = {"xmlns": self._default} if self._default else {}
        declared |= {f"xmlns:{prefix}": namespace for namespace, prefix in self._prefixes.items() if namespace != _XML}
        self.parts[1:1] = [_attribute(name, namespace) for name, namespace in declared.items()]

    def _write(self, element: Element) -> None:
        tag = self._name(element.tag, self._default)
        self.parts.append(f"<{tag}")
        attributes: dict[str, str | QName] = {**element.attrib}
        for name, value in attributes.items():
            text = self._name(value.text, self._default) if isinstance(value, QName) else value
            self.parts.append(_attribute(self._name(name, ""), text))
        if not element.text and not len(element):
            self.parts.append("/>")
            return
        self.parts.append(f">{(element.text or '').translate(_IN_TEXT)}")
        for child in element:
            self._write(child)
            self.parts.append((child.tail or "").translate(_IN_TEXT))
        self.parts.append(f"</{tag}>")

    def _name(self, name: str, default: str) -> str:
        namespace = namespace_of(name)
        if namespace == default:
            return local_name(name)
        prefix = self._prefixes.setdefault(namespace, _USUAL_PREFIXES.get(namespace, f"ns{len(self._prefixes) + 1}"))
        return f"{prefix}:{local_name(name)}"


def _attribute(name: str, value: str) -> str:
    return f' {name}="{value.translate(_IN_ATTRIBUTE)}"'
