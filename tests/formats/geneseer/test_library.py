import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import speclint
from formats.geneseer.wire import NEW, array_list, result, stream
from speclint.formats import geneseer
from speclint.formats.geneseer import Command, CommandWord
from speclint.formats.geneseer import TestResult as Result
from support import write

PASSED = Result(test_class="shop.CartTest", test_method="adds")

texts = st.text() | st.sampled_from(["", "yes", "010", "\r\n", "\x1b", "\u2028", "😀", "\0", "\ud800", "é" * 40_000])
optional = st.none() | texts
results = st.one_of(
    st.builds(Result, test_class=optional, test_method=optional, failure_stacktrace=optional, **own)
    for own in ({"failure_message": optional}, {"implementing_class": texts})
)
commands = st.one_of(
    st.builds(Command, word=st.just(CommandWord.HEARTBEAT)),
    st.builds(Command, word=st.just(CommandWord.CLASS), test_class=texts),
    st.builds(Command, word=st.just(CommandWord.METHOD), test_class=texts, test_method=texts),
)


def dumped(values):
    file = io.BytesIO()
    geneseer.dump(values, file)
    return file.getvalue()


def loaded(data, **options):
    return list(geneseer.load(io.BytesIO(data), **options))


def test_commands_are_grouped_with_their_arguments():
    assert loaded(stream("HEARTBEAT", "METHOD", "A", "f")) == [
        Command(word=CommandWord.HEARTBEAT),
        Command(word=CommandWord.METHOD, test_class="A", test_method="f"),
    ]


def test_replies_are_plain_values():
    data = stream("alive", None, {}, "TEST_FINISHED", "A", None, "DONE", [{}])
    expected = ["alive", None, PASSED, "TEST_FINISHED", "A", None, "DONE", [PASSED]]
    assert loaded(data) == list(speclint.load(io.BytesIO(data))) == expected


@given(st.lists(commands) | st.lists(st.one_of(st.just("alive"), st.none(), results, st.lists(results)), max_size=4))
def test_round_trip(values):
    assert loaded(dumped(values)) == values


def test_the_layout_survives_when_only_a_null_shows_it():
    assert b"implementingClass" in dumped(loaded(stream(result(NEW))))
    assert b"implementingClass" not in dumped(loaded(stream(result())))


@pytest.mark.parametrize("fault", ["dead", b"\x74\x00"])
@pytest.mark.parametrize("check", [True, False])
def test_a_fault_of_shape_raises_when_it_is_reached(fault, check):
    values = geneseer.load(io.BytesIO(stream("alive", fault)), check=check)
    assert next(values) == "alive"
    with pytest.raises(speclint.ValidationError) as caught:
        next(values)
    assert [each.offset for each in caught.value.findings] == [12]


def test_noise_before_the_header_raises_at_once():
    with pytest.raises(speclint.ValidationError, match="before the stream header"):
        next(geneseer.load(io.BytesIO(b"log\n" + stream("alive"))))


def test_other_errors_raise_at_the_end():
    data = stream(array_list([{}], size=2), "alive")
    values = geneseer.load(io.BytesIO(data))
    assert [next(values), next(values)] == loaded(data, check=False) == [[PASSED], "alive"]
    with pytest.raises(speclint.ValidationError, match="wrong-list-size"):
        next(values)


def test_the_companion_counts_unless_checks_are_off(here):
    write("commands.ser", stream("CLASS", "A"))
    write("replies.ser", stream("alive"))
    with pytest.raises(speclint.ValidationError, match="mismatched-reply"):
        list(geneseer.load("replies.ser"))
    assert list(geneseer.load("replies.ser", check=False)) == ["alive"]


def test_a_missing_file_raises_at_the_call(here):
    with pytest.raises(FileNotFoundError):
        geneseer.load("replies.ser")


def test_another_list_loads_unless_a_result_in_it_is_malformed():
    assert loaded(stream(array_list([{}], class_name="java.util.LinkedList"))) == loaded(stream([{}]))
    for malformed in ({"testClass": []}, {"layout": (1, ["testClass"])}):
        with pytest.raises(speclint.SpeclintError, match="LinkedList"):
            loaded(stream(array_list([malformed], class_name="java.util.LinkedList")))


@pytest.mark.parametrize(
    "values",
    [
        ["dead"],
        [geneseer.Command(word=None)],
        [5],
        [["alive"]],
        [[[PASSED]]],
        [Command(word=CommandWord.CLASS)],
        [Command(word=CommandWord.HEARTBEAT, test_class="A")],
        [Command(word=CommandWord.HEARTBEAT), PASSED],
        [Result(test_class=1, test_method="f")],
        [Result(test_class="A", test_method="f", failure_message="m", implementing_class="B")],
        [Result(test_class="A", test_method="f", extra={"time": "1"})],
    ],
)
def test_dump_refuses_and_leaves_the_old_file(here, values):
    old = write("stream", b"old")
    with pytest.raises(speclint.ValidationError):
        geneseer.dump(values, old)
    assert old.read_bytes() == b"old"
