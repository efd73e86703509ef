import sys

import pytest

from formats.testeas.oracles import answering, context, python
from processes import has_ended
from support import cli, write

MODES = '<output global="false">idle</output><output global="true">safe</output><output global="0">busy</output>'
CONTRACT = '<output count="1" file="" row="1" col="1"/><output mode="idle" count="1" file="" row="2" col="1"/>'
FIVE = "true false true false true\n"

pytestmark = pytest.mark.usefixtures("here")


def probe(outputs, command, *options, steps=1):
    write("tests.xml", context(outputs))
    return cli("probe", "oracle", "tests.xml", *["--input", "-3 true"] * steps, *options, "--", *command)


def findings(outputs, command, *options, steps=1):
    return probe(outputs, command, "--output-format", "json", *options, steps=steps).json["findings"]


@pytest.mark.parametrize(
    ("outputs", "answers", "expected"),
    [
        (MODES, [FIVE, " 1 0\tT  f True \r\n"], []),
        (MODES, ["t t t t t t\n"] * 2, [("extra-answer-values", 1, 1)]),
        (MODES, ["t t t\n", FIVE, "t t t t t t t\n"], [("wrong-answer-length", 1, 1), ("wrong-answer-length", 3, 1)]),
        (MODES, ["t no t TRUE t\n", FIVE], [("answer-not-boolean", 1, 3), ("answer-not-boolean", 1, 8)]),
        (
            MODES,
            ["t, t, x, t\n"],
            [("wrong-answer-length", 1, 1), ("wrong-separator", 1, 2), ("answer-not-boolean", 1, 7)],
        ),
        (MODES, ["oracle 1 starting\n" + FIVE, FIVE], [("answer-not-boolean", 1, 1)]),
        (MODES, [FIVE + "\n", FIVE], [("answer-not-boolean", 2, 1)]),
        (MODES, [FIVE * 2] * 2, [("surplus-answer", 3, 1)]),
        (MODES, [FIVE, FIVE.strip()], [("unresponsive-oracle", 2, 1)]),
        ('<output global="false">idle</output>', ["t f\n"], []),
        (CONTRACT, ["true, false\n", "true,false\n", "t , f,\n"], []),
        (MODES, ["," + FIVE], [("wrong-separator", 1, 1)]),
        (CONTRACT, ["true false\n"], [("wrong-separator", 1, 5)]),
        (CONTRACT, ["true,, false\n"], [("wrong-separator", 1, 6)]),
        (CONTRACT, ["true\n"], [("wrong-answer-length", 1, 1)]),
        (CONTRACT, ["t, t, t\n"], [("extra-answer-values", 1, 7)]),
        (CONTRACT, ["(Error: expected 3 inputs, got 1)\n"], [("answer-not-boolean", 1, 1)]),
    ],
)
def test_answers(outputs, answers, expected):
    found = findings(outputs, answering(*answers), steps=len(answers))
    assert [(each["rule"].removeprefix("testeas/"), each["line"], each["column"]) for each in found] == expected


@pytest.mark.parametrize(
    ("outputs", "answer", "words", "has_hint"),
    [
        (MODES, "\n", "found an empty line; expected 5 booleans", True),
        (MODES, "t t t\n", "one per global mode and two per other mode", True),
        (MODES, "t t\n", "found 2 values; expected 5", False),
        (CONTRACT, "t\n", "expected 2, one per output", False),
        (CONTRACT, "t t\n", "found only a space", False),
        (CONTRACT, "t,,t\n", "found a comma with no value", False),
        (CONTRACT, "t, t, t\n", "found 3 values for 2 outputs", True),
    ],
)
def test_a_message_names_the_cause(outputs, answer, words, has_hint):
    [finding] = findings(outputs, answering(answer))
    assert words in finding["message"]
    assert bool(finding.get("hint")) == has_hint


@pytest.mark.parametrize("answer", [FIVE, "true false false true false true\n"])
def test_each_value_is_shown_with_its_mode_and_a_false_one_is_no_fault(answer):
    result = probe(MODES, answering(answer))
    assert result.code == 0
    assert result.out.splitlines()[:4] == [
        "step 0: -3 true",
        "  idle  require true   ensure false",
        "  safe  global         ensure true",
        "  busy  require false  ensure true",
    ]


@pytest.mark.parametrize(("outputs", "sent"), [(MODES, "-3 true"), (CONTRACT, "-3, true")])
def test_a_step_is_sent_with_the_separator_of_the_dialect(here, outputs, sent):
    probe(outputs, python("with open('got', 'w') as file: file.write(sys.stdin.readline())"))
    assert (here / "got").read_text() == f"{sent}\n"


def test_what_follows_the_end_of_input_does_not_count():
    assert findings(MODES, python(f"for line in sys.stdin: print({FIVE.strip()!r})\nprint('Done.')")) == []


@pytest.mark.parametrize(
    ("code", "ending"),
    [
        ("sys.exit('no \\x1b luck')", "exited with status 1 before it replied; its stderr ends: no \\u001b luck"),
        ("os.write(2, b'stuck'); time.sleep(60)", "gave no complete reply within 2 s; its stderr ends: stuck"),
        ("while True: os.write(1, b'true ' * 999)", "wrote more than the limit of 1 MiB for one reply"),
        ("print('hello'); os.write(2, b'oops')", 'found "hello"; expected 5 booleans; its stderr ends: oops'),
    ],
)
def test_a_misbehaving_oracle_is_one_error(code, ending):
    (finding,) = findings(MODES, python(code), "--timeout", "2", steps=2)
    assert (finding["severity"], finding["message"][-len(ending) :]) == ("error", ending)


def test_the_oracle_of_the_context_runs_beside_it_without_setup_and_is_ended(here):
    write("pump/tests.xml", context(MODES, f'path="my oracle" setup="touch {here}/built"'))
    code = "import os, time\nwith open('pid', 'w') as file: file.write(str(os.getpid()))\n"
    code += f"os.write(1, {FIVE.encode()})\ntime.sleep(60)"
    write("pump/my oracle", f"#!{sys.executable}\n{code}").chmod(0o755)
    assert cli("probe", "oracle", "--input", "1", "pump/tests.xml").code == 0
    assert has_ended(int((here / "pump/pid").read_text()))
    assert not (here / "built").exists()


@pytest.mark.parametrize(("outputs", "rule"), [(MODES + CONTRACT, "mixed-dialects"), ("<output", "syntax")])
def test_nothing_is_started_for_a_faulty_context(here, outputs, rule):
    assert {each["rule"] for each in findings(outputs, python("open('started', 'w')"))} == {f"testeas/{rule}"}
    assert not (here / "started").exists()


@pytest.mark.parametrize(
    ("content", "step", "words"),
    [
        (context(MODES, 'path="true" setup="make"'), "1", 'its setup, "make", is never run'),
        (context(MODES, 'path="tests.xml"'), "1", "permission denied"),
        (context(MODES), "1\n2", "one line"),
        ('<data system="pump" name="unit"/>', "1", "not a test context"),
        ('<data name="pump"><oracle name="a" cmd="b"/></data>', "1", "flat dialect"),
    ],
)
def test_what_cannot_be_done_is_exit_2(content, step, words):
    result = cli("probe", "oracle", write("tests.xml", content), "--input", step)
    assert (result.code, result.out) == (2, "")
    assert words in result.err


@pytest.mark.parametrize(
    ("script", "hint"),
    [
        ("printf 'true true'", "an answer must end with a line break"),
        ("printf starting", None),
        ("exit", None),
        ("sleep 60", "an oracle must flush its output after each line; if it is merely slow, raise --timeout"),
    ],
)
def test_the_hint_fits_the_way_an_oracle_falls_silent(script, hint):
    [finding] = findings(MODES, ["sh", "-c", script], "--timeout", "0.2" if "sleep" in script else "60")
    assert (finding["rule"], finding.get("hint")) == ("testeas/unresponsive-oracle", hint)
