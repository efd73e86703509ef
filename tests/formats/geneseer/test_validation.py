import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import speclint
from formats.geneseer.wire import (
    NEW,
    OLD,
    RESET,
    RESULT_CLASS,
    after,
    array_list,
    descriptor,
    reference,
    result,
    stream,
)
from speclint.formats.geneseer import streams
from support import check, cli, write

FINISHED = ("TEST_FINISHED", "shop.CartTest", "adds")
DONE = ("DONE", [{}])
FIELDS = len(result()) - len(b"\x70\x70\x74..shop.CartTest\x74..adds")  # where the values of a result start
ITEMS = len(array_list([])) - 1  # where the elements of a list start


@pytest.fixture
def found(here):
    """Check a recording, and return each finding as its rule, its stream's initial and its offset."""

    def run(commands=None, replies=None):
        for name, values in (("commands.ser", commands), ("replies.ser", replies)):
            if values is not None:
                write(name, values if isinstance(values, bytes) else stream(*values))
        return [(each.rule.removeprefix("geneseer/"), each.path[0], each.offset) for each in check(Path())]

    return run


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ([], []),
        (["HEARTBEAT", RESET, "CLASS", RESET, "HEARTBEAT", "METHOD", "A", "f[0: g()]"], []),
        (["CLASS", "f()", "METHOD", "f()", "g"], []),
        (["METHOD", "A", "f()"], [("method-with-parentheses", after("METHOD", "A"))]),
        (["CLAS", "a.B", "c", "HEARTBEAT"], [("schema", 4)]),
        (["PING", "PONG", "heartbeat", None], [("schema", 4), ("schema", 11), ("schema", 18), ("schema", 30)]),
        (["HEARTBEAT", "a.B"], [("schema", 16)]),
        ([[]], [("schema", 4)]),
        (["CLASS"], [("schema", 4)]),
        (["METHOD", None, None, "HEARTBEAT"], [("schema", 13), ("schema", 14)]),
        (["METHODS", "A", "METHOD", "A", "f", "METHOD", "A", "g", "METHODS", "A"], [("mixed-versions", 18)]),
        (["CONTINUE", "CONTINUE"], [("stray-continue", 4)]),
        (["METHDOS", "a.B", "CONTINUE"], [("schema", 4)]),
        (["CLASS", "\udc00", "CLASS", reference(1)], [("unpaired-surrogate", 12)]),
        (["CLASS", b"\x74\x00\x09a"], [("syntax", 12)]),
    ],
)
def test_commands_alone(found, commands, expected):
    assert found(commands) == [(rule, "c", offset) for rule, offset in expected]


@pytest.mark.parametrize(
    ("replies", "expected"),
    [
        (["alive", {}, [{}, {"testMethod": "b"}, {"testClass": "B"}], [{}], *FINISHED, *DONE], []),
        (["TEST_FINISHED", "a scenario", None, result(NEW), result((OLD[0], OLD[1][::-1]))], []),
        ([{"failureStacktrace": "x"}, {"failureMessage": "😀", "failureStacktrace": ""}], []),
        ([{"testMethod": "warning", "failureStacktrace": "x"}, {"testMethod": "initializationError"}], []),
        ([array_list([{}]).replace(b"\x77\x04\0\0\0\x01", b"\x77\x04\0\0\0\x0a")], []),  # old JVMs give a capacity
        ([None, []], [("null-reply", 4), ("empty-list", 5)]),
        (["DONE", []], [("empty-list", 11)]),
        (["Alive", b"\x73" + descriptor("a.B"), descriptor("a.C")], [("schema", 4), ("schema", 12), ("schema", 32)]),
        (["TEST_FINISHED", "A"], [("schema", 4)]),
        (["TEST_FINISHED", None, "f", "DONE", {}], [("schema", 20), ("schema", 32)]),
        ([[None, "a", []]], [("schema", 4 + ITEMS), ("schema", 5 + ITEMS), ("schema", 9 + ITEMS)]),
        ([[reference(1)]], [("schema", 4 + ITEMS)]),
        ([[None], reference(1)], [("schema", 4 + ITEMS)]),
        ([array_list([{}], size=2)], [("wrong-list-size", ITEMS - 6)]),
        ([array_list([{}], size=0)], [("wrong-list-size", ITEMS - 6)]),
        ([array_list([], size=-1)], [("wrong-list-size", ITEMS - 6)]),
        ([array_list([], uid=1)], [("schema", 5)]),
        ([array_list([]).replace(b"\x77\x04\0\0\0\0", b"")], [("schema", 4)]),
        ([array_list([None], class_name="java.util.LinkedList")], [("unsupported-list", 4)]),
        ([{"testClass": None}], [("null-test-class", 4 + FIELDS + 2)]),
        ([{"testMethod": None}, reference(5)], [("null-test-method", 4 + FIELDS + 18)]),
        ([{"failureMessage": ""}], [("message-without-trace", 4 + FIELDS + 3)]),
        ([{"testClass": [], "testMethod": reference(0)}], [("schema", 6 + FIELDS), ("schema", 7 + FIELDS + ITEMS)]),
        ([[{}, {}]], [("duplicate-result", 4 + ITEMS + len(result()))]),
        ([[{}, reference(7)]], [("duplicate-result", 4 + ITEMS + len(result()))]),
        ([{"testMethod": "initializationError", "failureStacktrace": ""}], [("invalid-test-class", FIELDS + 24)]),
        (
            [{"testClass": "junit.framework.TestSuite$1", "testMethod": "warning", "failureStacktrace": ""}],
            [("invalid-test-class", FIELDS + 38)],
        ),
        (b"[gc] log\n" + stream(None), [("syntax", 0), ("null-reply", 13)]),
        (b"", [("syntax", 0)]),
    ],
)
def test_replies_alone(found, replies, expected):
    assert found(replies=replies) == [(rule, "r", offset) for rule, offset in expected]


@pytest.mark.parametrize(
    ("layout", "messages"),
    [
        ({"uid": NEW[0]}, [f"TestResult has the serialVersionUID {NEW[0]}; expected {OLD[0]}"]),
        ({"fields": OLD[1][1:]}, ['TestResult lacks the field "failureMessage"']),
        ({"fields": [*OLD[1], "testClass"]}, ['TestResult has the field "testClass" twice']),
        ({"fields": [*OLD[1], "x"]}, [f'TestResult has the field "x"; expected only {", ".join(OLD[1])}']),
        (
            {"fields": [*OLD[1][:3], ("testMethod", "La;")]},
            ['TestResult.testMethod has the type "La;"; expected "Ljava/lang/String;"'],
        ),
        ({"flags": 0}, ["TestResult is written in another way: its flags are 0; expected 2"]),
        ({"parent": descriptor("Base")}, ['TestResult has the superclass "Base"; expected none']),
    ],
)
def test_a_wrong_layout_is_reported_once(layout, messages):
    layout = {"uid": OLD[0], "fields": OLD[1], **layout}
    nulls = b"\x70" * len(layout["fields"])
    data = stream(b"\x73" + descriptor(RESULT_CLASS, **layout) + nulls, b"\x73" + reference(0) + nulls)
    assert [(each.offset, each.message) for each in check(data)] == [(5, message) for message in messages]


@pytest.mark.parametrize(
    ("commands", "replies", "expected"),
    [
        ([], [], []),
        (["METHODS", "A", "CONTINUE", "CONTINUE", "HEARTBEAT"], [*FINISHED, *FINISHED, *DONE, "alive"], []),
        (["METHODS", "A", "CLASS", "A"], [*DONE, [{}]], []),
        (["METHOD", "A", "f"] * 2, [{}, None], [("null-reply", "r", after({}))]),
        (["CLASS", "A"], [None], [("null-reply", "r", 4), ("mismatched-reply", "r", 4)]),
        (["METHOD", "A", "f"], [[{}]], [("mismatched-reply", "r", 4)]),
        (["METHODS", "A"], [[{}]], [("mismatched-reply", "r", 4)]),
        (["CLASS", "A"], [*FINISHED, *DONE], [("mismatched-reply", "r", 4)]),
        (["HEARTBEAT", "CLASS", "A", "HEARTBEAT"], [[{}], "alive"], [("mismatched-reply", "r", 4)]),
        (
            ["CLASS", "A", "HEARTBEAT", "CLASS", "A"],
            ["alive"] * 3,
            [("mismatched-reply", "r", 4), ("mismatched-reply", "r", 20)],
        ),
        (["HEARTBEAT"], ["alive"] * 3, [("surplus-reply", "r", 12)]),
        (["HEARTBEAT", "CLASS", "A", "HEARTBEAT"], ["alive"], [("unanswered-command", "c", 16)]),
        (["METHODS", "A", "CONTINUE"], FINISHED, [("unanswered-command", "c", 18)]),
        (["METHODS", "A"], FINISHED, [("unanswered-command", "c", 4)]),
        (["METHODS", "A"], [*FINISHED, *DONE], [("out-of-sequence", "c", 4)]),
        (["METHODS", "A", "HEARTBEAT", "HEARTBEAT"], [*FINISHED, *DONE], [("out-of-sequence", "c", 18)]),
        (["METHODS", "A", "CONTINUE", "HEARTBEAT"], [*DONE, "alive"], [("out-of-sequence", "c", 18)]),
        (["METHODS", "A", "CONTINUE"], DONE, [("out-of-sequence", "c", 18)]),
        (["HEARTBEAT", "CONTINUE", "HEARTBEAT"], ["alive"] * 2, [("stray-continue", "c", 16)]),
        (["PING", "HEARTBEAT"], [], [("schema", "c", 4)]),
        (["HEARTBEAT", "HEARTBEAT"], ["dead", "alive"], [("schema", "r", 4)]),
        (["HEARTBEAT"], ["alive", "dead"], [("schema", "r", 12)]),
        (["HEARTBEAT", "HEARTBEAT"], ["alive", b"\x74"], [("syntax", "r", 12)]),
        (["HEARTBEAT", b"\x74"], ["alive", "alive"], [("syntax", "c", 16)]),
    ],
)
def test_pairs(found, commands, replies, expected):
    assert found(commands, replies) == expected


def test_messages_name_the_command_and_point_at_it(here):
    write("commands.ser", stream("HEARTBEAT", "HEARTBEAT", "CLASS", "a.B", "HEARTBEAT"))
    write("replies.ser", stream({}, "alive"))
    unanswered, mismatched = check(here / "replies.ser")
    assert unanswered.message == 'there is no reply to "CLASS" "a.B" and 1 later command'
    assert mismatched.message == '"HEARTBEAT" is answered with a result; expected "alive"'
    assert [(each.path, each.offset) for each in mismatched.related] == [(str(here / "commands.ser"), 4)]


@pytest.mark.parametrize(
    "names", [("commands.ser", "replies.ser"), ("COMMANDS.SER", "REPLIES.SER"), ("7.commands", "7.replies")]
)
def test_either_stream_finds_the_other(here, names):
    write(names[0], stream("HEARTBEAT"))
    write(names[1], stream())
    report = speclint.validate(names[0])
    assert [file.path for file in report.files] == list(names)
    assert [each.rule for each in report.findings] == ["geneseer/unanswered-command"]
    write(names[1], stream("alive"))
    assert speclint.validate(names[1]).files == report.files


def test_a_pair_is_read_once(here, monkeypatch):
    readers, original = [], streams.JavaReader
    monkeypatch.setattr(streams, "JavaReader", lambda more: readers.append(more) or original(more))
    write("commands.ser", stream("HEARTBEAT"))
    write("replies.ser", stream("alive"))
    assert cli("validate", "replies.ser", "./commands.ser", ".").code == 0
    assert len(readers) == 2


def test_a_pipe_is_no_companion(here):
    write("commands.ser", stream("HEARTBEAT"))
    os.mkfifo("replies.ser")
    assert [file.path for file in speclint.validate("commands.ser").files] == ["commands.ser"]


@pytest.mark.parametrize(
    ("content", "is_ours"),
    [
        (stream("HEARTBEAT"), True),
        (stream(RESET, "CLASS"), True),
        (stream("alive"), True),
        (stream([], [{}])[:-5], True),
        (b"[gc] log\n" + stream("alive"), True),
        (stream(), False),
        (stream("CLASSIC"), False),
        (stream("DONE", ["alive"]), False),
        (b"archive\0" + stream("alive"), False),
        (RESULT_CLASS.encode(), False),
    ],
)
def test_recognition_under_another_name(here, content, is_ours):
    write("some.bin", content)
    files = cli("validate", "--skip-unknown", "--output-format", "json", "some.bin").json["files"]
    assert bool(files) == is_ours


def test_a_forced_format_guesses_the_direction():
    assert [each.message[:23] for each in check(stream("PING", "HEARTBEAT"), format="geneseer")] == [
        '"PING" is not a command'
    ]
    assert [each.rule for each in check(stream(None), format="geneseer")] == ["geneseer/null-reply"]


def test_a_stream_saved_as_text_says_so(here):
    (finding,) = check(write("replies.ser", stream("alive").decode("latin-1").encode("utf-16")))
    assert "saved as text" in finding.hint


@given(st.lists(st.tuples(st.integers(0, 700), st.binary(max_size=2)), max_size=3), st.integers(0, 800))
def test_any_damage_ends_in_findings(edits, length):
    data = bytearray(stream("alive", *FINISHED, "DONE", [{}, result(NEW)], None))
    for index, replacement in edits:
        data[index : index + 1] = replacement
    assert all(each.offset <= len(data) for each in check(bytes(data[:length]), format="geneseer"))


def test_streams_that_both_stop_during_a_class_say_so(here):
    write("commands.ser", stream("METHODS", "a.B"))
    write("replies.ser", stream(*FINISHED))
    [finding] = check(here)
    assert finding.message == 'both streams end in the middle of "METHODS", before its list of results'
