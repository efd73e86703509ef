import io

import pytest
import xmlschema

import speclint
import speclint_schemas
from formats.testeas.files import CONTRACT, ORACLE, TESTS, brief, case, class_of, context, found, lay_out
from support import check, cli, write


def oracle(*outputs):
    return "\n".join(['<oracle path="o">', *outputs, "</oracle>"])


def binary(command, name="b", setup=""):
    return f'<binary name="{name}" {setup}>{command}</binary>'


IDLE = '<output global="false">idle</output>'


@pytest.mark.parametrize(
    ("children", "expected"),
    [
        ([binary("./a 'b c'"), TESTS, ORACLE], []),
        ([oracle(CONTRACT, CONTRACT.replace("/>", ">\n</output>")), TESTS], []),
        ([TESTS], ["1:1 schema"]),
        (["<what/>", ORACLE], ["1:1 schema", "2:1 unknown-content"]),
        ([ORACLE, "stray", TESTS], ["1:1 unknown-content"]),
        ([ORACLE, '<tests a="1">unit.xml<b/></tests>'], ["3:1 unknown-content", "3:22 unknown-content"]),
        ([ORACLE, "<tests> </tests>"], ["3:1 schema"]),
        ([oracle("<output>idle</output>"), TESTS], ["3:1 schema"]),
        ([oracle('<output global="true"> </output>'), TESTS], ["3:1 schema"]),
        ([oracle(IDLE.replace("false", "FALSE")), TESTS], ["3:1 schema"]),
        ([oracle(IDLE.replace("false", "0")), TESTS], []),
        ([oracle(IDLE.replace("false", "F")), TESTS], ["3:1 unusual-boolean"]),
        ([oracle(CONTRACT.replace('count="1"', 'count="0"')), TESTS], ["3:1 schema"]),
        ([oracle(CONTRACT.replace('"3"', '"3_0"').replace('col="0"', 'col="x"')), TESTS], ["3:1 schema"] * 2),
        ([oracle(IDLE, CONTRACT), TESTS], ["4:1 mixed-dialects"]),
        ([oracle(IDLE, CONTRACT, CONTRACT), TESTS], ["3:1 mixed-dialects"]),
        ([oracle(IDLE, IDLE.replace("idle", " idle ")), TESTS], ["4:1 duplicate-mode"]),
        ([oracle('<guarantee pos="1"/>'), TESTS], ["2:1 empty-oracle", "3:1 unknown-content"]),
        ([ORACLE, ORACLE, ORACLE, TESTS], ["3:1 extra-oracle", "4:1 extra-oracle"]),
        ([ORACLE, TESTS, binary("\n")], ["4:1 schema"]),
        (
            [ORACLE, TESTS, binary("a 'b"), binary("a\\", "c"), binary("''", "d")],
            [f"{n}:1 bad-command" for n in (4, 5, 6)],
        ),
        ([ORACLE, TESTS, binary("a" * 100_000)], []),
        ([ORACLE, TESTS, binary(""), binary("", "c")], ["4:1 schema", "5:1 schema"]),
        ([ORACLE, TESTS, binary("a" * 100_001)], ["4:1 bad-command"]),
        (
            [ORACLE, TESTS, binary("a b"), binary(" a  b", "c"), binary("a b")],
            ["5:1 duplicate-binary", "6:1 duplicate-binary"],
        ),
        ([ORACLE, TESTS, binary("a"), binary("a", "c", 'setup="make fast"')], []),
        ([ORACLE, "<tests>tests.xml</tests>"], ["3:1 not-a-test-class"]),
        ([ORACLE, "<tests>x.xml</tests>", "<tests>y.xml</tests>"], ["3:1 missing-file"]),
        ([ORACLE.replace('"o"', '" o"'), "<tests>\nunit.xml</tests>"], ["2:1 padded-path", "3:1 padded-path"]),
        (['<oracle cmd="o"/>', "<what/>"], ["1:1 obsolete-dialect"]),
    ],
)
def test_context(tmp_path, children, expected):
    assert found(tmp_path, tests_xml=context(*children)) == [f"tests.xml:{each}" for each in expected]


@pytest.mark.parametrize(
    ("cases", "expected"),
    [
        ([""], ["1:1 empty-class"]),
        ([case(text="")], ["2:1 empty-description"]),
        ([case(text="<activation>idle</activation> ")], ["2:1 empty-description"]),
        ([case(text=" ")], []),
        (["<testcase> </testcase>"], ["2:1 schema"] * 3),
        ([case(path="a.csv", format="tsv")], ["2:1 unknown-format"]),
        ([case(), case()], ["3:1 duplicate-case"]),
        ([case(), case("b", path="./a.csv")], ["3:1 duplicate-case"]),
        ([case(), case("b"), case("c")], ["3:1 missing-file"]),
        ([case(path="a.csv ")], ["2:1 padded-path"]),
        ([case(text="at step 1, activates idle and safe")], []),
        ([case(text="at step 1, activates the pump")], []),
        ([case(text="at step 2, activates idle")], ["2:1 step-beyond-trace"]),
        ([case(text="until the last step (2)")], ["2:1 step-beyond-trace"]),
        ([case(text="and at last step (2), activates x")], ["2:1 step-beyond-trace", "2:1 undeclared-mode"]),
        ([case(text="initial state: activates x, y\nthen at step 1, activates x")], ["2:1 undeclared-mode"] * 2),
        ([case(text='\n<activation step="2"> x</activation>')], ["3:1 step-beyond-trace", "3:1 undeclared-mode"]),
        ([case(text='\n<activation step="-1">idle</activation>')], ["3:1 schema"]),
    ],
)
def test_class(tmp_path, cases, expected):
    assert found(tmp_path, unit_xml=class_of(*cases)) == [f"unit.xml:{each}" for each in expected]


def test_an_unlisted_mode_of_a_contract_is_one_info(tmp_path):
    cases = [case(name, "at step 0, activates idle and busy") for name in "ab"]
    path = lay_out(tmp_path, tests_xml=context(oracle(CONTRACT), TESTS), unit_xml=class_of(*cases), b_csv="on,bool,on")
    assert [(each.severity, each.line, each.message) for each in check(path)] == [
        ("info", 2, 'the oracle lists no mode "busy"')
    ]


def test_programs_are_looked_for_on_request_and_never_run(tmp_path):
    write(tmp_path / "o", f"#!/bin/sh\ntouch {tmp_path}/ran").chmod(0o755)
    text = context(ORACLE, TESTS, binary("./o", "a", 'setup="./o"'), binary("sh -c ./o", "b"), binary("./gone", "c"))
    assert found(tmp_path, tests_xml=text) == []
    assert found(tmp_path, ["testeas/missing-executable"], tests_xml=text) == ["tests.xml:6:1 missing-executable"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "iso-8859-1", "utf-16"])
def test_a_fix_removes_only_the_padding(tmp_path, codec):
    declaration = f'<?xml version="1.0" encoding="{codec.removesuffix("-sig")}"?><!-- é -->\n'
    text = (declaration + context(ORACLE, "<tests>[é&amp;.xml]</tests>")).replace("\n", "\r\n")
    path = lay_out(tmp_path, tests_xml=text.replace("[", "\r\n  ").replace("]", "\t").encode(codec))
    listed = write(tmp_path / "é&.xml", class_of(case(path=" a.csv")))
    for _ in range(2):
        assert cli("validate", "--fix", "--strict", path).code == 0
        assert path.read_bytes() == text.replace("[", "").replace("]", "").encode(codec)
        assert listed.read_text() == class_of(case())


def test_padding_that_is_part_of_the_name_stays(tmp_path):
    assert found(tmp_path, unit_xml=class_of(case(path=" b.csv")), **{" b_csv": "on,bool,true"}) == []


@pytest.mark.parametrize(
    "text",
    [
        context(),
        class_of(""),
        context()[:45],
        f"<data>{ORACLE}</data>",
        f"<data>{TESTS}</data>",
        f"<data>{case()}",
        '<data system="a"><deadlock/></data>',
        '<data name="a"><binary cmd="b"/></data>',
        f'<?xml version="1.0"?><!-- <a> --><!DOCTYPE data [<!ENTITY a "b">]>{context()}',
    ],
)
@pytest.mark.parametrize("codec", ["utf-8", "utf-16", "utf-16-be"])
def test_a_file_is_recognised_even_if_damaged(text, codec):
    assert [file.format for file in speclint.validate(io.BytesIO(text.encode(codec))).files] == ["testeas"]


@pytest.mark.parametrize(
    "text",
    [
        '<data name="a"><value>1</value></data>',
        '<data system="a"><row><tests>b.xml</tests></row></data>',
        "<data><binary>0101</binary><tests><test/></tests></data>",
        '<data><testcase name="a" time="1"/></data>',
        '<data xmlns="urn:a" system="a" name="b"/>',
        f"<database>{context()}</database>",
        f"<!-- {context()} -->",
        f"text {context()}",
        "on,bool,true",
    ],
)
def test_other_files_are_not_ours(text):
    with pytest.raises(speclint.SpeclintError, match="not recognised"):
        check(text)


def test_a_forced_or_listed_file_with_another_root_is_one_error(tmp_path):
    assert brief(check("<project/>", format="testeas")) == ["<stream>:1:1 schema"]
    assert found(tmp_path, unit_xml="<project/>") == ["unit.xml:1:1 schema"]


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        (context(), True),
        (class_of(), True),
        (context(case().replace("testcase", "deadlock")), True),
        (context(ORACLE), False),
        (context(oracle(IDLE, CONTRACT), TESTS), False),
    ],
)
def test_the_schema_serves_other_validators(text, valid):
    assert xmlschema.XMLSchema11(speclint_schemas.path("testeas/testeas.xsd")).is_valid(text) == valid


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"unit_xml": class_of(case(), binary("b"))}, "unit.xml:3:1 unknown-content"),
        ({"unit_xml": class_of(case(), TESTS)}, "unit.xml:3:1 unknown-content"),
        ({"unit_xml": class_of(case(), case().replace("testcase", "deadlock"))}, "unit.xml:3:1 unknown-content"),
        ({"tests_xml": context(ORACLE, TESTS, case())}, "tests.xml:4:1 unknown-content"),
        ({"tests_xml": context(ORACLE.replace("path", "paht"), TESTS)}, "tests.xml:2:1 schema"),
        ({"tests_xml": context(ORACLE, "<test>unit.xml</test>")}, "tests.xml:3:1 schema"),
        ({"tests_xml": '<!DOCTYPE data [<!ENTITY a "<b/>">]>' + context()}, "tests.xml:1:1 syntax"),
    ],
)
def test_one_slip_is_one_finding(tmp_path, files, expected):
    assert found(tmp_path, **files) == [expected]


def test_an_empty_activation_names_no_mode(tmp_path):
    assert found(tmp_path, unit_xml=class_of(case(text="Runs.<activation/>"))) == []


def test_a_missing_oracle_is_found_on_request(tmp_path):
    text = context(ORACLE.replace('"o"', '"gone" setup="make"'), TESTS, binary("gone"))
    findings = check(lay_out(tmp_path, tests_xml=text), extend_select=["testeas/missing-executable"])
    assert [(each.line, each.hint) for each in findings] == [(2, "its setup command may build it"), (4, None)]
    pathless = context(ORACLE.replace(' path="o"', ""), TESTS)
    assert found(tmp_path, ["testeas/missing-executable"], tests_xml=pathless) == ["tests.xml:2:1 schema"]


def test_a_deadlock_needs_no_description(tmp_path):
    lay_out(tmp_path)
    text = context(case(text="").replace("testcase", "deadlock"))
    assert check(write(tmp_path / "unit-errors.xml", text)) == ()


def test_a_missing_trace_hides_no_later_step(tmp_path):
    cases = class_of(case("gone"), case(text='Runs.\n<activation step="+2">idle</activation>'))
    assert found(tmp_path, unit_xml=cases) == ["unit.xml:2:1 missing-file", "unit.xml:4:1 step-beyond-trace"]


@pytest.mark.parametrize(
    ("commands", "ending"),
    [
        (["a 'b"], "has a quotation mark that is not closed"),
        (["sound", "a\\"], "ends in a backslash"),
        (["'' a"], "names no program"),
        (["a" * 100_001], "is longer than the limit of 100,000 characters"),
        (["a b", "a  b"], 'two binaries have the command "a  b"'),
    ],
)
def test_what_is_wrong_with_a_command_is_named(tmp_path, commands, ending):
    text = context(ORACLE, TESTS, *map(binary, commands, "bc"))
    [finding] = check(lay_out(tmp_path, tests_xml=text))
    assert finding.message.endswith(ending)
