import io
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import speclint
from formats.testeas.files import CONTRACT, ORACLE, TESTS, brief, case, class_of, context, lay_out
from speclint.formats import testeas


def load(text, **options):
    return testeas.load(io.BytesIO(text.encode()), **options)


def dumped(model):
    testeas.dump(model, file := io.BytesIO())
    return file.getvalue().decode()


def test_each_kind_has_its_model(tmp_path):
    loaded = speclint.load(lay_out(tmp_path, tests_xml=context().replace("true", "T")))
    outputs = [testeas.ModeOutput(mode="safe", is_global=True), testeas.ModeOutput(mode="idle", is_global=False)]
    oracle = testeas.Oracle(path="o", outputs=outputs)
    assert loaded == testeas.TestContext(system="pump", oracles=[oracle], tests=[testeas.Tests(path="unit.xml")])
    cases = [testeas.TestCase(path="a.csv", name="a", format=testeas.TraceFormat.CSV, description="Runs.")]
    assert load(class_of()) == testeas.TestClass(system="pump", name="unit", cases=cases)
    assert load(class_of()).cases[0].format is testeas.TraceFormat.CSV
    assert load(context(case().replace("testcase", "deadlock"))) == testeas.DeadlockList(system="pump", deadlocks=cases)


@pytest.mark.parametrize("check", [True, False])
def test_the_flat_dialect_is_refused(check):
    with pytest.raises(speclint.ValidationError, match="flat dialect"):
        load('<data name="a"><oracle cmd="b"/></data>', check=check)


def test_without_check_only_the_shape_of_the_file_itself_counts(tmp_path):
    path = lay_out(tmp_path, tests_xml=context(ORACLE, TESTS, '<binary name="b">"</binary>'), a_csv='"')
    with pytest.raises(speclint.ValidationError) as caught:
        testeas.load(path)
    assert brief(caught.value.findings) == ["a.csv:1:1 syntax", "tests.xml:4:1 bad-command"]
    assert testeas.load(path, check=False).binaries[0].command == '"'
    with pytest.raises(speclint.ValidationError):
        load(context(ORACLE), check=False)


@pytest.mark.parametrize(
    "kept",
    [
        '<tests owner="me">unit.xml</tests>',
        '<note lang="en">a <b>bold</b> word</note>',
        f"{TESTS}\n  <note/>\n  {TESTS}",
        f"stray{TESTS}",
    ],
)
def test_what_the_schema_does_not_know_is_kept_in_place(kept):
    model = load(context(TESTS, kept, ORACLE))
    assert kept in dumped(model)
    assert load(dumped(model)) == model


def test_text_keeps_its_place_between_activations():
    text = case(text='first <activation step="0">idle</activation> then\n', format="tsv")
    assert text in dumped(load(class_of(text)))


TEXTS = st.lists(st.sampled_from(["yes", "010", " ", "\r\n", "\t", "\u2028", "😀", "]]>", "<&'\""])).map("".join)
CASES = st.builds(
    testeas.TestCase,
    path=TEXTS.map("a{}".format),
    name=TEXTS,
    format=TEXTS | st.sampled_from(testeas.TraceFormat),
    description=TEXTS.map(lambda text: text or None),
    activations=st.lists(st.builds(testeas.Activation, mode=st.just("idle"), step=st.none() | st.integers(0))),
)
OUTPUTS = st.builds(testeas.ContractOutput, count=st.integers(1), file=TEXTS, mode=st.none() | TEXTS)
ORACLES = st.builds(testeas.Oracle, path=st.just("o"), setup=st.none() | TEXTS, outputs=st.lists(OUTPUTS, max_size=2))


@given(
    st.builds(testeas.TestClass, system=TEXTS, name=TEXTS, cases=st.lists(CASES, max_size=2))
    | st.builds(testeas.DeadlockList, system=TEXTS, deadlocks=st.lists(CASES, min_size=1, max_size=2))
    | st.builds(
        testeas.TestContext,
        system=TEXTS,
        oracles=st.tuples(ORACLES).map(list),
        tests=st.just([testeas.Tests(path=" a")]),
    )
)
def test_a_model_survives_the_round_trip(model):
    assert load(dumped(model)) == model


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("system", None),
        ("system", "\x1b"),
        ("system", "\ud83d"),
        ("tests", []),
        ("tests", "a"),
        ("oracles", [object()]),
    ],
)
def test_an_invalid_model_leaves_the_file_whole(tmp_path, field, value):
    path = lay_out(tmp_path)
    model = testeas.load(path)
    setattr(model, field, value)
    with pytest.raises(speclint.ValidationError):
        testeas.dump(model, path)
    assert path.read_text() == context()


def trace(folder, format, text):
    lay_out(folder, unit_xml=class_of(case(format=format)), **{f"a_{format}": text})
    return testeas.load_trace(testeas.load(folder / "unit.xml", check=False).cases[0], folder / "unit.xml")


def test_a_csv_trace_has_typed_values(tmp_path):
    text = (
        "b,bool,on,false\nn,subrange [0, 3] of int,0,3\nf,float,3.,.5\nr,real,-7/3,0.25+f9\ne,enum {A},0,A\ns,speed,1,2"
    )
    assert repr(trace(tmp_path, "csv", text)) == repr(
        [
            {"b": True, "n": 0, "f": 3.0, "r": Fraction(-7, 3), "e": 0, "s": "1"},
            {"b": False, "n": 3, "f": 0.5, "r": Fraction(1, 4), "e": "A", "s": "2"},
        ]
    )


def test_a_json_trace_has_typed_values(tmp_path):
    text = '[{"b": true, "n": "42", "r": [{"num": 1, "den": 2}, "1.0/4.0", "0.5"], "e": {"way": "Up"}}]'
    assert repr(trace(tmp_path, "json", text)) == repr(
        [{"b": True, "n": 42, "r": [Fraction(1, 2), Fraction(1, 4), Fraction(1, 2)], "e": {"way": "Up"}}]
    )


@pytest.mark.parametrize("text", ["n,int,x", "n,int,1\nn,int,2", '"'])
def test_a_trace_that_would_lose_values_is_refused(tmp_path, text):
    with pytest.raises(speclint.ValidationError):
        trace(tmp_path, "csv", text)


def test_a_trace_must_exist_in_a_known_format(tmp_path):
    with pytest.raises(FileNotFoundError):
        testeas.load_trace(load(class_of()).cases[0], tmp_path / "unit.xml")
    with pytest.raises(speclint.SpeclintError, match='"tsv"'):
        trace(tmp_path, "tsv", "")


@pytest.mark.parametrize(
    ("oracle", "expected"),
    [
        (ORACLE, [("ensure", "safe"), ("require", "idle"), ("ensure", "idle")]),
        (
            f"""<oracle path="o">{CONTRACT.replace('mode="idle"', "")}{CONTRACT}</oracle>""",
            [("guarantee", None), ("ensure", "idle")],
        ),
    ],
)
def test_expected_outputs_are_in_order(oracle, expected):
    outputs = testeas.expected_outputs(load(context(oracle, TESTS)).oracles[0])
    assert [(each.kind, each.mode) for each in outputs] == expected


@pytest.mark.parametrize(
    ("field", "value"),
    [("system", 5), ("system", ["a", "b"]), ("tests", ["unit.xml"]), ("tests", [None]), ("extra", None)],
)
def test_dump_refuses_a_wrong_type_even_if_its_text_would_do(tmp_path, field, value):
    path = lay_out(tmp_path)
    model = testeas.load(path)
    setattr(model, field, value)
    with pytest.raises(speclint.ValidationError, match=field):
        testeas.dump(model, path)
    assert path.read_text() == context()
