import io

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import speclint
from formats.sahagin.documents import valid
from formats.sahagin.examples import RESULT, result, tree
from speclint.formats import sahagin
from speclint.formats.sahagin.kinds import Kind
from speclint.syntax.yaml.writing import encode
from support import ROOT, write

EXAMPLE = ROOT / "docs/examples/valid/sahagin"
TWO_FAILURES = result("runFailures: [{message: a}, {message: b}]")

pytestmark = pytest.mark.usefixtures("here")


def dumped(model):
    sahagin.dump(model, file := io.BytesIO())
    return file.getvalue()


def test_typed_result_and_tree():
    failed = sahagin.load(EXAMPLE / "runResults/shop.CartTest/pays")
    assert failed.run_failures[0].stack_lines[0] == sahagin.StackLine(
        method_key="shop.CartPage.pay-void", code_body_index=0, line=30
    )
    source = speclint.load(EXAMPLE / "srcTree")
    assert source.sub_class_table.classes[0].type is sahagin.ClassType.PAGE
    call = source.root_method_table.methods[0].code_body[0].code
    assert isinstance(call, sahagin.Code)
    assert call.args == [sahagin.StringLiteral(type="string", original='"tea"', value="tea")]


def test_scalars_are_typed_by_the_schema():
    model = sahagin.load(io.BytesIO(b"formatVersion: 0.10\nrootMethodKey: !!binary G8Op\nexecutionTime: '7'"))
    assert model == sahagin.RunResult(format_version="0.10", root_method_key="\x1bé", execution_time=7)


def test_errors_stop_a_load_unless_it_is_unchecked():
    path = write("result", TWO_FAILURES)
    with pytest.raises(speclint.ValidationError, match="multiple-run-failures"):
        sahagin.load(path)
    assert len(sahagin.load(path, check=False).run_failures) == 2


@pytest.mark.parametrize("text", [result("executionTime: soon"), "rootFunctionKey: a\nformatVersion: 0.2.3", "[", ""])
def test_no_model_without_a_sound_shape(text):
    with pytest.raises(speclint.ValidationError):
        sahagin.load(io.BytesIO(text.encode()), check=False)


def test_broken_tree_stops_only_a_checked_load():
    write("srcTree", "[")
    with pytest.raises(speclint.ValidationError, match="srcTree"):
        sahagin.load(write(RESULT, result()))
    assert sahagin.load(RESULT, check=False).execution_time == 1000


def test_directory():
    data = sahagin.load_directory(EXAMPLE)
    assert list(data.run_results) == ["shop.CartTest/addsTea", "shop.CartTest/pays"]
    assert data.src_tree == sahagin.load(EXAMPLE / "srcTree")
    assert data.run_results["shop.CartTest/pays"].execution_time == 958


def test_directory_needs_a_tree_but_no_results():
    with pytest.raises(FileNotFoundError):
        sahagin.load_directory(".")
    write("srcTree", tree())
    assert sahagin.load_directory(".").run_results == {}
    write(RESULT, TWO_FAILURES)
    with pytest.raises(speclint.ValidationError, match="multiple-run-failures"):
        sahagin.load_directory(".")
    assert list(sahagin.load_directory(".", check=False).run_results) == ["CartTest/pays"]


def test_unknown_keys_and_nulls_are_kept():
    text = result("runFailures: null\n'on': {ratio: 1.0e+20, list: [true, null, '1']}")
    assert yaml.safe_load(dumped(sahagin.load(io.BytesIO(text.encode())))) == yaml.safe_load(text)


def linked(value, key=""):
    """Point every reference at the key "k"."""
    if isinstance(value, dict):
        return {name: linked(member, name) for name, member in value.items()}
    if isinstance(value, list):
        return [linked(item, key) for item in value]
    return "k" if value is not None and key.endswith(("Key", "Keys")) else value


@st.composite
def sound_trees(draw):
    data = linked(draw(valid(Kind.TREE))) | {"formatVersion": "*"}
    member = {"key": "k", "classKey": "k", "name": "k"}
    for table, name, entry in [
        ("subClassTable", "classes", {"key": "k", "qname": "k"}),
        ("subMethodTable", "methods", member),
        ("fieldTable", "fields", {**member, "value": None}),
    ]:
        data[table] = {name: [*((data.get(table) or {}).get(name) or []), entry]}
    return data


@given(valid(Kind.RESULT) | sound_trees())
def test_round_trip(data):
    path = write("file", encode(data))
    model = sahagin.load(path)
    sahagin.dump(model, path)
    assert yaml.safe_load(path.read_bytes()) == data
    assert sahagin.load(path) == model


@pytest.mark.parametrize(
    "change",
    [
        {"run_failures": [sahagin.RunFailure(), sahagin.RunFailure()]},
        {"line_screen_captures": [sahagin.ScreenCapture(path="a.png", stack_lines=[])]},
        {"execution_time": 2**31},
        {"execution_time": "5"},
        {"execution_time": 5.0},
        {"root_method_key": 5},
        {"root_method_key": None},
        {"root_method_key": "\ud83d"},
        {"extra": {"when": object()}},
        {"extra": {1: 2}},
    ],
)
def test_invalid_model_leaves_the_file_whole(change):
    path = write("result", "old")
    with pytest.raises(speclint.ValidationError):
        sahagin.dump(sahagin.RunResult(**{"format_version": "0.9.2", "root_method_key": "a", **change}), path)
    assert path.read_text() == "old"


def test_tree_without_tables_is_written():
    assert dumped(sahagin.SrcTree(format_version="0.9.2")) == b'formatVersion: "0.9.2"\n'


@pytest.mark.parametrize("load", [speclint.load, sahagin.load])
def test_load_of_a_directory_says_what_to_call(load):
    with pytest.raises(speclint.SpeclintError, match=r"is a directory.*load_directory"):
        load(EXAMPLE)


def test_directory_whose_tree_is_no_regular_file():
    write("srcTree/inside", "")
    with pytest.raises(speclint.SpeclintError, match="not a regular file"):
        sahagin.load_directory(".")


def test_dump_refuses_a_model_in_the_place_of_another():
    model = sahagin.load(EXAMPLE / "runResults/shop.CartTest/pays")
    model.run_failures = model.run_failures[0].stack_lines[:1]
    with pytest.raises(speclint.ValidationError, match="StackLine stands in place of RunFailure"):
        dumped(model)
