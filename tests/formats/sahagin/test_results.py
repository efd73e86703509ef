"""The rules on one result, and on a result against its tree."""

import pytest

from formats.sahagin.examples import RESULT, result, tree
from support import check, places, position, write

TEST = "CartTest.pays-void"


def frame(key=TEST, index=0, line=12):
    return f"{{methodKey: {key}, codeBodyIndex: {index}, line: {line}}}"


def failure(*frames):
    return f"runFailures:\n- message: m\n  stackLines: [{', '.join(frames)}]\n"


def capture(path="/a.png", time=1, stack=None):
    stack = stack or f"[{frame()}]"
    return f"lineScreenCaptures:\n- path: {path}\n  executionTime: {time}\n  stackLines: {stack}\n"


@pytest.fixture
def found(here):
    """Check a result beside a tree, and expect each rule at the first use of a piece of text."""

    def run(fragment, *expected, beside=""):
        write("srcTree", tree(beside))
        text = result(fragment)
        findings = [each for each in check(write(RESULT, text)) if each.path == RESULT]
        assert places(findings) == [(f"sahagin/{rule}", *position(text, needle)) for rule, needle in expected]
        return findings

    return run


@pytest.mark.parametrize(
    "fragment",
    [
        "runFailures: null\nlineScreenCaptures: []",
        "executionTime: 0",
        "executionTime: 2147483647",
        "executionTime: !!int 5",
        failure(frame("CartPage.pay-void", 0, 30), frame(index=1, line=13)),
        failure(frame(), frame()),
        *(
            failure(frame()).replace(": m", f": {text}")
            for text in ("=", "0o17", "12", "''", "'null'", "!!binary Gw==")
        ),
        *(capture(time=time) for time in (-1, 0, 1000)),
        *(capture(path) for path in (r"C:\a.png", "c:/a.png", r"\\host\a.png", "//host/a.png")),
        capture("${inputCaptureRootDirForSahaginInternalTest}/1.png"),
        capture() + capture(time=999).partition("\n")[2] * 2,
        f"runFailures: [{{message: m, stackLines: &s [{frame()}]}}]\n{capture(stack='*s')}",
    ],
)
def test_sound(found, fragment):
    found(fragment)


@pytest.mark.parametrize("path", ["a.png", "./a.png", "C:a.png", r"\a.png", "~/a.png", "${HOME}/a", "''", "file:///a"])
def test_relative_path(found, path):
    [finding] = found(capture(path), ("relative-capture-path", path))
    assert finding.message.endswith("; expected an absolute path")
    assert finding.hint


def test_further_failures_are_one_finding_and_are_checked_too(found):
    second = f"- message: second\n  stackLines: [{frame(index=7)}]\n"
    third = f"- message: third\n  stackLines: [{frame()}]\n"
    findings = found(
        failure(frame()) + second + third, ("multiple-run-failures", "message: second"), ("statement-out-of-range", "7")
    )
    assert findings[0].message == "runFailures has 3 items; expected at most 1"
    assert findings[0].related[0].line == 2


@pytest.mark.parametrize(
    "value", ["2147483648", "-2147483649", "1.0", "1e3", "1.5", ".inf", "true", "'0x1F'", "0o17", "[1]"]
)
def test_no_integer(found, value):
    found(f"executionTime: {value}", ("schema", value))


@pytest.mark.parametrize(
    ("text", "number"), [("'12'", 12), ("0x1F", 31), ("010", 8), ("'010'", 10), ("1_000", 1000), ("+5", 5), ("0b11", 3)]
)
def test_unusual_integer(found, text, number):
    [finding] = found(f"executionTime: {text}", ("unusual-integer", text))
    assert finding.message.endswith(f"the number {number}")


def test_unusual_integer_that_is_too_large_is_one_finding(found):
    found("executionTime: 0xFFFFFFFF", ("schema", "0xF"))


@pytest.mark.parametrize(("line", "severity"), [(0, "error"), (-2, "error"), (-1, "warning")])
def test_line_below_one(found, line, severity):
    [finding] = found(failure(frame(line=line)), ("line-below-one", f"{line}}}"))
    assert finding.severity == severity


@pytest.mark.parametrize("line", ["2147483648", "x", "true", "12.0"])
def test_other_faults_of_a_line_are_the_schemas(found, line):
    found(failure(frame(line=line)), ("schema", f"{line}}}"))


def test_times(found):
    found("executionTime: -1\n" + capture(), ("negative-execution-time", "-1"))
    found(capture(time=-2), ("negative-execution-time", "-2"))
    found(capture(time=1001), ("capture-outlasts-test", "1001"))
    found("executionTime: 0\n" + capture(time=7), ("capture-outlasts-test", "7"))
    found("executionTime: null\n" + capture(time="~"), *[("missing-execution-time", each) for each in ("null", "~")])


@pytest.mark.parametrize(
    ("version", "rules"),
    [
        ("0.4", ["unsupported-version"]),
        ("0.8.1", ["unsupported-version"]),
        ("0.9", ["missing-execution-time", "unsupported-version"]),
        ("0.9.2", ["missing-execution-time"]),
        ("0.10", ["missing-execution-time", "unsupported-version"]),
        ("'*'", ["missing-execution-time", "wildcard-version"]),
        ("null", ["schema"]),
    ],
)
def test_versions(version, rules):
    findings = check(f"formatVersion: {version}\nrootMethodKey: a\n")
    assert [each.rule for each in findings] == [f"sahagin/{rule}" for rule in rules]
    assert version.strip("'") in findings[-1].message or version == "0.9.2"


def test_old_and_unheard_of_versions_are_told_apart():
    assert "current Sahagin refuses" in check(result("formatVersion: 0.9"))[0].message
    assert "no release" in check(result("formatVersion: 0.10.1"))[0].message


def test_version_mismatch(found):
    [finding] = found("", ("version-mismatch", "0.9.2"), beside="formatVersion: 0.9")
    assert (finding.related[0].path, finding.related[0].line) == ("srcTree", 1)
    found("", beside="formatVersion: '*'")
    found("", beside="formatVersion: []")
    found("formatVersion: '*'", ("wildcard-version", "'*'"))


def test_obsolete_grammar_is_one_finding():
    text = "sahaginVersion: 0.2.3\nrootFunctionKey: a\nlineScreenCaptures: [{path: a}]\n"
    assert places(check(text)) == [("sahagin/obsolete-grammar", 2, 1)]
    assert places(check(result("rootFunctionKey: a"))) == [("sahagin/unknown-key", 1, 1)]


def test_what_crashes_the_report(found):
    found("runFailures: [{}]", ("failure-without-message", "{}"), ("empty-stack", "{}"))
    found(failure(), ("empty-stack", "[]"))
    found(capture(stack="[]"), ("empty-stack", "[]"))


def test_faults_of_shape_do_not_cascade(found):
    found(capture(stack="null"), ("schema", "null"))
    found("lineScreenCaptures: [{path: /a, executionTime: 1}]", ("schema", "{path"))
    found("runFailures: [oops]\nlineScreenCaptures: [7]", ("schema", "oops"), ("schema", "7"))
    found("runFailures: [{message: [], stackLines: 7}]", ("schema", "[]"), ("schema", "7"))
    found(failure("7"), ("schema", "7"))
    found("rootMethodKey: []\n" + failure(frame()), ("schema", "[]"))


def test_a_misspelt_key_is_one_finding(found):
    [optional] = found(failure(frame()).replace("message", "mesage"), ("unknown-key", "mesage"))
    assert optional.message.endswith('did you mean "message"?')
    [required] = found(failure(frame().replace("methodKey", "methodkey")), ("schema", "{methodkey"))
    assert "methodkey" in required.hint


def test_unknown_test_is_reported_once(found):
    wrong = "CartTest.pay-void"
    [finding] = found(f"rootMethodKey: {wrong}\n{failure(frame(wrong))}{capture()}", ("unknown-root-method", wrong))
    assert finding.hint == f'did you mean "{TEST}"?'


def test_sub_method_is_no_test(found):
    [finding] = found("rootMethodKey: CartPage.pay-void", ("unknown-root-method", "CartPage"))
    assert finding.related[0].pointer == "/subMethodTable/methods/0/key"


def test_frames(found):
    found(failure(frame("''")), ("unknown-stack-method", "''"))
    found(failure(frame(), frame("CartPage.pay-void", 0, 30)), ("stack-without-root", "CartPage"))
    found(failure(frame(index=-1)), ("statement-out-of-range", "-1"))
    found(failure(frame(index=2)), ("statement-out-of-range", "2,"))
    assert places(check(result(failure(frame("Other"))))) == [("sahagin/stack-without-root", 3, 28)]


@pytest.mark.parametrize(
    ("start", "end", "line", "outside"),
    [(30, 32, 29, True), (30, 32, 30, False), (30, 32, 32, False), (30, 32, 33, True)]
    + [(start, end, 40, False) for start, end in [(-1, -1), (30, -1), (-1, 30), (32, 30), ("x", 30), (30, "x")]],
)
def test_line_against_statement(found, start, end, line, outside):
    body = f"codeBody: [{{startLine: {start}, endLine: {end}, code: {{type: unknown, original: x}}}}]"
    expected = [("line-outside-statement", f"{line}}}")] if outside else []
    found(failure(frame("CartPage.pay-void", 0, line), frame()), *expected, beside=body)


@pytest.mark.parametrize(
    "beside",
    [
        "subMethodTable: 7",
        "subMethodTable: {methods: 7}",
        "subMethodTable: {methods: [{name: pay, classKey: CartPage}]}",
        "subMethodTable: {methods: [&m {key: CartPage.pay-void, name: pay, classKey: CartPage}, *m]}",
        "codeBody: 7",
        "subMethodTable: [",
    ],
)
def test_faults_of_the_tree_are_not_blamed_on_the_result(found, beside):
    found(failure(frame("CartPage.pay-void", 0, 30), frame()), beside=beside)


FAULTY = f"""\
rootMethodKey: {TEST}
runFailures:
- message: "日本語 😀\u2028"
  stackLines: [{frame(line=0)}]
  remark: é
lineScreenCaptures:
- {{path: é.png, executionTime: soon, stackLines: [{frame()}]}}
executionTime: 1
executionTime: 2
formatVersion: 0.9.2
"""


@pytest.mark.parametrize(
    "text",
    [
        FAULTY,
        FAULTY.replace("\n", "\r\n"),
        FAULTY.rstrip(),
        "\n# a note\n---\n" + FAULTY.replace("\n", "\n\n"),
        "  " + FAULTY.replace("\n", "\n  "),
    ],
)
@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_five_faults_are_five_findings(text, bom):
    assert places(check(bom + text)) == [
        ("sahagin/line-below-one", *position(text, "0}")),
        ("sahagin/unknown-key", *position(text, "remark")),
        ("sahagin/relative-capture-path", *position(text, "é.png")),
        ("sahagin/schema", *position(text, "soon")),
        ("sahagin/duplicate-key", *position(text, "executionTime: 2")),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        (result() + "---\na: 1\n", "a second document"),
        (result("runFailures: [{message: !!binary '*'}]"), "base64"),
        (result("runFailures: [{message: !!binary /w==}]"), "UTF-8"),
        (result("executionTime: " + "1" * 5000), "limit of 4,300"),
        (result("runFailures: " + "[" * 300), "limit of 256"),
        (result().encode("utf-16"), "UTF-16"),
    ],
)
def test_unreadable(text, message):
    [finding] = check(text, format="sahagin")
    assert finding.rule == "sahagin/syntax"
    assert message in finding.message


def test_document_that_is_no_mapping():
    assert places(check("- rootMethodKey: a", format="sahagin")) == [("sahagin/schema", 1, 1)]
