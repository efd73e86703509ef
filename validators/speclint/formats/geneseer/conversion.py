"""Checked messages to models, and models to the values of a stream."""

from collections.abc import Iterator
from typing import cast

from speclint.core.errors import SpeclintError
from speclint.core.wording import quote
from speclint.formats.geneseer import protocol
from speclint.formats.geneseer.layouts import layout_problems
from speclint.formats.geneseer.subjects import Message, is_array_list, items_of
from speclint.shape.models import Converter
from speclint.syntax.java.grammar import Descriptor, JavaObject, Value
from speclint_generated.geneseer.models import Command, Reply, TestResult
from speclint_generated.geneseer.names import NAMES

_CONVERTER = Converter(NAMES)
_USUAL_FIELDS = {field.name for field in protocol.RESULT_LAYOUTS[0].fields}


def command_model(message: Message) -> Command:
    data = dict(zip(("word", *protocol.ARGUMENTS[str(message.kind)]), message.values, strict=True))
    return cast(Command, _CONVERTER.builder(Command)(data))


class ReplyModels:
    """Builds the replies of one stream. As in Java, a back-reference gives the same object again."""

    def __init__(self) -> None:
        self._built: dict[JavaObject, Reply] = {}
        self._result = _CONVERTER.builder(TestResult)

    def of(self, value: Value) -> Reply:
        if not isinstance(value, JavaObject):
            return cast(str | None, value)
        if value not in self._built:
            self._built[value] = self._build(value)
        return self._built[value]

    def _build(self, value: JavaObject) -> Reply:
        if is_array_list(value):
            return [cast(TestResult, self.of(item)) for _, item in items_of(value)]
        if value.descriptor.name != protocol.RESULT_CLASS:
            return [cast(TestResult, self.of(item)) for item in _results_within(value)]
        fields = zip(value.descriptor.fields, value.values, strict=True)
        # A null is kept, in `extra`, only where it is all that shows which layout the result had.
        data = {name: item for (name, _), item in fields if item is not None or name not in _USUAL_FIELDS}
        return cast(TestResult, self._result(data))


def _results_within(other_list: JavaObject) -> Iterator[JavaObject]:
    """Java's other lists write their elements in order too: directly, in an array, or in a list that they wrap."""
    pending, seen = [other_list], set()
    while pending:
        item = pending.pop()
        if item.descriptor.name == protocol.RESULT_CLASS:
            has_other_values = not all(isinstance(field, str | None) for field in item.values)
            if has_other_values or any(layout_problems(item.descriptor, protocol.RESULT_LAYOUTS)):
                raise SpeclintError(f"a list of class {quote(other_list.descriptor.name)} holds a malformed result")
            yield item
        elif item not in seen:
            seen.add(item)
            pending += (each for each in reversed(item.values) if isinstance(each, JavaObject))


def wire_values(model: Command | Reply) -> Iterator[Value]:
    """Yield what to write for a model. Raises `TypeError` or `ValueError` for what a stream has no place for."""
    if isinstance(model, Command):
        data = _CONVERTER.to_data(model)
        if not isinstance(model.word, str) or model.word not in protocol.ARGUMENTS:
            raise ValueError(f"{model.word!r} is not a command")
        names = ["word", *protocol.ARGUMENTS[model.word]]
        if unsent := [key for key in data if key not in names]:
            raise ValueError(f"{quote(str(data['word']))} has no argument {unsent[0]}")
        yield from (data.get(name) for name in names)
    else:
        yield _wire_reply(model)


def _wire_reply(reply: Reply) -> Value:
    if isinstance(reply, list):
        return JavaObject(protocol.LIST_LAYOUT, [len(reply), len(reply).to_bytes(4), *map(_wire_item, reply)], [])
    return _wire_item(reply)


def _wire_item(item: object) -> Value:
    if item is None or isinstance(item, str):
        return item
    if not isinstance(item, TestResult):
        raise TypeError(f"expected a command or a reply, not {type(item).__name__}")
    data = _CONVERTER.to_data(item)
    layout = _layout_for(list(data))
    return JavaObject(layout, [data.get(field.name) for field in layout.fields], [])


def _layout_for(keys: list[str]) -> Descriptor:
    for layout in protocol.RESULT_LAYOUTS:
        if {field.name for field in layout.fields}.issuperset(keys):
            return layout
    raise ValueError(f"no version of TestResult has all of the fields {', '.join(keys)}")
