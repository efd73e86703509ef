"""The rules on a source tree."""

import io

import pytest

from formats.sahagin.examples import tree
from speclint.formats import sahagin
from support import check, places, position

UNKNOWN = "{type: unknown, original: x}"


def found(fragment, *expected):
    text = tree(fragment)
    findings = check(text)
    assert places(findings) == [(f"sahagin/{rule}", *position(text, needle)) for rule, needle in expected]
    return findings


def code(kind, keys=""):
    return f"{{type: {kind}, original: x, {keys}}}"


def body(code):
    return f"codeBody: [{{startLine: 1, endLine: 1, code: {code}}}]\n"


def call(*arguments, keys=""):
    return code("method", f"methodKey: CartPage.pay-void, args: [{', '.join(arguments)}], {keys}")


def lines(*ranges):
    return "codeBody:\n" + "".join(f"- {{startLine: {a}, endLine: {b}, code: {UNKNOWN}}}\n" for a, b in ranges)


@pytest.mark.parametrize(
    "fragment",
    [
        "subClassTable: null\nsubMethodTable: {}\nfieldTable: {fields: null}",
        "fieldTable: {fields: [{key: f, classKey: CartPage, name: f, value: null}]}\n",
        "capture: stepInOnly\ntestDoc: null",
        "varLengthArgIndex: 3\nargVariables: []\n" + body(call(UNKNOWN)),
        "testDoc: '{0} {this} {card}{if:1} and {1}{end} {} {'\nargVariables: [card]",
        "testDoc: '{end}'\nargVariables: [end]",
        *(body(code("string", f"value: {value}")) for value in ("null", "=", "5", "yes", "''")),
        *(body(call(keys=f"childInvoke: {value}")) for value in ("true", "no", "'False'", "null")),
        body(code("classInstance", "classKey: CartTest")),
        body(code("stepLabel")),
        lines((5, 7), (5, 5), (-1, -1), (6, -1), (9, 9)),
    ],
)
def test_sound(fragment):
    found(fragment)


def test_faults_in_code_are_reported_where_they_are():
    [finding] = found(body(call(code("strin"))), ("schema", "strin"))
    assert finding.message == 'type is "strin"; did you mean "string"?'
    found(body(call("{original: y}")), ("schema", "{original: y"))
    found(body(call(keys="thisInstance: 7")), ("schema", "7"))
    found(body(call(keys="childInvoke: maybe")), ("schema", "maybe"))
    found(body(code("varAssign", f"var: {UNKNOWN}, value: null")), ("schema", "null"))
    found(
        body(call(code("localVar"), code("unknown", "name: n"))),
        ("schema", "{type: localV"),
        ("unknown-key", "name: n"),
    )
    found("capture: stepin", ("schema", "stepin"))


def test_every_kind_of_reference():
    found(
        "subClassTable: {classes: [{key: C, qname: C, delegateToClassKey: A1, methodKeys: [A2], fieldKeys: [A3]}]}\n"
        f"fieldTable: {{fields: [{{key: f, classKey: A4, name: f, value: {code('classInstance', 'classKey: A5')}}}]}}\n"
        "subMethodTable: {methods: [{key: m, classKey: A6, name: m, "
        + body(code("method", f"methodKey: A7, thisInstance: {code('field', 'fieldKey: A8')}")).strip()
        + "}]}",
        *[("dangling-reference", f"A{number}") for number in range(1, 9)],
    )


def test_keys_of_different_kinds_are_apart():
    found(body(code("field", "fieldKey: CartTest")), ("dangling-reference", "CartTest"))
    found("fieldTable: {fields: [{key: CartTest, classKey: CartTest, name: f, value: null}]}")


def test_unreadable_definition_leaves_no_reference_dangling():
    found("subClassTable: {classes: [{qname: CartPage}]}", ("schema", "{qname"))
    found("subClassTable: {classes: 7}", ("schema", "7"))


def test_definition_repeated_in_the_other_table():
    [finding] = found(
        "subClassTable: {classes: [{key: CartPage, qname: a}, {key: CartTest, qname: b}]}",
        ("duplicate-definition", "CartTest"),
    )
    assert finding.related[0].pointer == "/rootClassTable/classes/0/key"


def test_method_whose_class_is_unknown_is_reported_once():
    found(
        "subClassTable: {classes: [{key: C, qname: C, methodKeys: [m]}]}\n"
        "subMethodTable: {methods: [{key: m, classKey: Gone, name: m}]}",
        ("dangling-reference", "Gone"),
    )


def test_order_of_lines():
    found(lines((50, 49), (41, 41)), ("unordered-lines", "49"))
    found(lines((50, 50), (-1, -1), (49, 51), (49, 49)), ("unordered-lines", "49"))
    step = code("step", f"body: [{{startLine: 50, endLine: 49, code: {UNKNOWN}}}]")
    found(body(step), ("unsupported-step", "step"), ("unordered-lines", "49"))


def test_test_doc():
    found(r"testDoc: a\b", ("invalid-test-doc", "a\\"))
    found("testDoc: a {end}{if:0}", ("invalid-test-doc", "a {"))
    [finding] = found("testDoc: a {cart} {cart}\nargVariables: [card]", ("invalid-test-doc", "a {"))
    assert finding.message.endswith('did you mean "card"?')
    found("testDoc: a {card}\nargVariables: 7", ("schema", "7"))
    found("testDoc: a {card}\nargVariables: [[]]", ("schema", "[]"))


@pytest.mark.parametrize(("index", "fits"), [(-1, False), (0, True), (1, True), (2, False)])
def test_argument_index(index, fits):
    expected = [] if fits else [("argument-out-of-range", f"{index}}}")]
    found("argVariables: [a, b]\n" + body(code("arg", f"argIndex: {index}")), *expected)


def test_argument_without_parameters():
    found(body(code("arg", "argIndex: 0")), ("argument-out-of-range", "0}"))
    found("argVariables: 7\n" + body(code("arg", "argIndex: 0")), ("schema", "7"))


@pytest.mark.parametrize(
    ("index", "given", "fits"),
    [("null", 1, False), (-1, 2, True), (-1, 3, False), (1, 0, False), (1, 1, True), (1, 5, True), (0, 0, True)],
)
def test_arity(index, given, fits):
    expected = [] if fits else [("arity-mismatch", "[{type" if given else "[]")]
    found(f"argVariables: [a, b]\nvarLengthArgIndex: {index}\n" + body(call(*[UNKNOWN] * given)), *expected)


@pytest.mark.parametrize(("index", "rule"), [("2", "arity-mismatch"), ("-2", "arity-mismatch"), ("last", "schema")])
def test_bad_varargs_index_is_not_blamed_on_calls(index, rule):
    found(f"argVariables: [a, b]\nvarLengthArgIndex: {index}\n" + body(call()), (rule, index))


@pytest.mark.parametrize(
    ("version", "allowed"), [("0.6", False), ("0.7", True), ("0.8", True), ("0.8.1", False), ("'*'", True)]
)
def test_local_assignment(version, allowed):
    text = tree(body(code("localVarAssign", f"name: n, value: {UNKNOWN}"))).replace("0.9.2", version)
    errors = [each.rule for each in check(text) if each.severity == "error"]
    assert errors == ([] if allowed else ["sahagin/code-of-another-version"])


def chain(innermost, keys=""):
    """A chain of calls that is as deep as the limit on nesting allows."""
    for _ in range(249):
        innermost = code("method", f"methodKey: CartPage.pay-void, thisInstance: {innermost}, {keys}")
    return body(innermost)


def test_fault_at_the_end_of_the_longest_chain():
    found(chain(code("oops")), ("schema", "oops"))
    assert len(check(tree(chain(UNKNOWN, "remark: r")))) == 249


def test_longest_chain_is_loaded_and_written():
    written, again = io.BytesIO(), io.BytesIO()
    sahagin.dump(sahagin.load(io.BytesIO(tree(chain(UNKNOWN)).encode())), written)
    sahagin.dump(sahagin.load(io.BytesIO(written.getvalue())), again)
    assert written.getvalue() == again.getvalue()
    assert written.getvalue().count(b"thisInstance") == 249


def test_arity_of_a_call_is_judged_only_where_its_arguments_can_be_read():
    call = "{type: method, original: x, methodKey: CartPage.pay-void, args: ARGS}"
    text = tree(f"argVariables: [a, b]\ncodeBody: [{{startLine: 1, endLine: 1, code: {call}}}]")
    (finding,) = check(text.replace("ARGS", "[]"))
    assert finding.message == 'the call has 0 arguments, but "CartPage.pay-void" takes 2'
    assert [(each.line, each.column) for each in finding.related] == [position(text, "[a, b]")]
    assert [each.rule for each in check(text.replace("ARGS", "x"))] == ["sahagin/schema"]


def test_a_statement_that_ends_too_early_hides_no_later_disorder():
    _, late = found(lines((70, 70), (90, 81), (61, 62)), ("unordered-lines", "81"), ("unordered-lines", "61"))
    assert late.related[0].pointer.endswith("/codeBody/0/startLine")


def test_an_unknown_method_of_a_class_hides_no_foreign_one():
    classes = "subClassTable: {classes: [{key: CartPage, qname: C, methodKeys: [Gone, 'CartTest.pays-void']}]}"
    found(classes, ("dangling-reference", "Gone"), ("method-of-another-class", "'CartTest.pays-void'"))
