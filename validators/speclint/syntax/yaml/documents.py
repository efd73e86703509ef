"""YAML documents as plain data, with the position of every part."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from speclint.core.problems import Key, Malformed, Path, Problem, Span, pointer
from speclint.syntax.text import TextIndex
from speclint.syntax.yaml.nodes import Node, trees
from speclint.syntax.yaml.scalars import BadScalar, core_value
from speclint.syntax.yaml.text import YamlText


@dataclass(slots=True)
class YamlDocument:
    """`data` has only JSON's types, and shares no list or dict. Of a repeated key, the last counts."""

    data: Any
    repeated_keys: list[Problem]
    text: YamlText
    root: Callable[[], Node]  # called only to locate something

    def locate(self, at: Path | Key) -> Span:
        """Return the place of a path, or of the nearest value above it that exists."""
        node, found = self.root(), list[str | int]()
        for step in at.path if isinstance(at, Key) else at:
            content: Any = node.content
            if step not in (content if isinstance(content, dict) else range(len(content))) or isinstance(content, str):
                break
            node = content[step]
            found.append(step)
        # A key with nothing after it has no value to mark.
        on_key = isinstance(at, Key) or node.start == node.end
        start, end = node.key if on_key and node.key else (node.start, node.end)
        return self.text.span(start, end, pointer(tuple(found)))


def read_documents(index: TextIndex) -> Iterator[YamlDocument]:
    """Yield each document, typed by the YAML 1.2 core schema. Text with only blanks and comments has none.

    Keys are strings, by their text. `.inf` and `.nan` are floats. Raises `Malformed` on reaching a fault.
    """
    text = YamlText(index)
    for root, repeated_keys in trees(text):
        yield YamlDocument(_data(root, text), repeated_keys, text, _constant(root))


def _constant(root: Node) -> Callable[[], Node]:
    return lambda: root


def _data(node: Node, text: YamlText) -> Any:
    content = node.content
    if isinstance(content, dict):
        return {key: _data(member, text) for key, member in content.items()}
    if isinstance(content, list):
        return [_data(item, text) for item in content]
    try:
        return core_value(content, node.plain, node.tag)
    except BadScalar as error:
        raise Malformed(str(error), text.span(node.start, node.end)) from None
