import pytest

from formats.cucumber.streams import binary, changed, found, message, ndjson, run, spliced
from speclint import Severity, SpeclintError
from support import check, places

JAVA_METHOD = {"javaMethod": {"className": "Steps", "methodName": "lamp", "methodParameterTypes": []}}


def quoted(envelopes):
    """Spell seconds as protobuf's JSON does."""
    return [ndjson(envelopes).replace("1772355600", '"1772355600"').replace("1772355660", '"1772355660"')]


def judged_as(envelopes):
    (finding,) = check(ndjson(envelopes))
    assert finding.rule == "cucumber/missing-meta"
    return finding.message.partition("protocol ")[2]


@pytest.mark.parametrize("major", range(16, 36))
def test_each_version_takes_the_fast_path(major, monkeypatch):
    monkeypatch.setattr("speclint.formats.cucumber.ndjson.NdjsonReader.read", None)
    assert found(run(f"{major}.0.0")) == []


@pytest.mark.parametrize("major", range(12, 16))
def test_protobuf_versions_in_both_encodings(major):
    envelopes = run(f"{major}.1.0")
    assert found(quoted(envelopes)) == []
    assert check(binary(envelopes)) == ()


def test_protobuf_json_admits_other_spellings():
    text = (
        ndjson(run("15.0.0")).replace('"PASSED"', "1").replace(',"attempt":0', "").replace('"nanos":5', '"nanos":"5"')
    )
    text = text.replace("protocolVersion", "protocol_version").replace('"pickleId":"p1"', '"pickle_id":"p9"')
    assert found([text]) == [("dangling-reference", 8, "/testCase/pickle_id")]


@pytest.mark.parametrize(("version", "rules"), [("31.0.0", []), ("32.0.0", ["schema"])])
def test_bounds_come_with_32(version, rules):
    assert [each[0] for each in found(changed(run(version), 3, "feature", "location", "line", 0))] == rules


@pytest.mark.parametrize(("version", "rules"), [("17.0.0", []), ("18.0.0", ["schema"])])
def test_lists_must_have_items_from_18(version, rules):
    assert [each[0] for each in found(changed(run(version), 4, "astNodeIds", []))] == rules


@pytest.mark.parametrize(("version", "rules"), [("30.0.0", ["schema"]), ("32.0.0", [])])
def test_children_are_optional_from_32(version, rules):
    lists = [{"stepMatchArguments": [{"group": {}}]}]
    assert [
        each[0] for each in found(changed(run(version), 8, "testSteps", 0, "stepMatchArgumentsLists", lists))
    ] == rules


def test_children_left_out_one_version_early_are_one_warning():
    lists = [{"stepMatchArguments": [{"group": {}}, {"group": {"children": [{}]}}]}]
    envelopes = changed(run("31.1.0"), 8, "testSteps", 0, "stepMatchArgumentsLists", lists)
    group = "/testCase/testSteps/0/stepMatchArgumentsLists/0/stepMatchArguments/0/group"
    assert found(envelopes) == [("field-newer-than-protocol", 8, group)]
    assert [each[0] for each in found(envelopes, spec_version={"cucumber": "31"})] == ["schema", "schema"]


@pytest.mark.parametrize(("version", "lines"), [("16.0.1", []), ("17.0.0", [11, 12])])
def test_retry_flag_moves_with_17(version, lines):
    envelopes = changed(changed(run(version), 12, "willBeRetried", ...), 11, "testStepResult", "willBeRetried", False)
    assert [each[1] for each in found(envelopes)] == lines


def test_newer_field_is_named_once_and_still_checked():
    hooks = [message("hook", id=id, type=type) for id, type in (("h2", "BEFORE_TEST_CASE"), ("h3", "BEFORE"))]
    envelopes = spliced(run("26.0.0"), 7, *hooks)
    assert found(envelopes) == [("field-newer-than-protocol", 7, "/hook/type"), ("schema", 8, "/hook/type")]
    assert [each[:2] for each in found(envelopes[:7] + envelopes[8:], spec_version={"cucumber": "26"})] == [
        ("schema", 7)
    ]
    assert [each[:2] for each in found(envelopes, spec_version={"cucumber": "27.0.0"})] == [("schema", 8)]


@pytest.mark.parametrize(
    ("declared", "forced", "rules"),
    [("12.2.0", None, []), ("12.2.0", "12.2.0", ["schema"]), ("15.0.0", "12.3.0", []), ("15.0.0", "12.2", ["schema"])],
)
def test_only_a_forced_version_holds_to_the_minor(declared, forced, rules):
    envelopes = changed(run(declared), 6, "sourceReference", JAVA_METHOD)
    for content in (ndjson(envelopes), binary(envelopes)):
        findings = check(content, spec_version={"cucumber": forced} if forced else None)
        assert [each.rule.removeprefix("cucumber/") for each in findings] == rules


def test_field_of_a_later_protobuf_major():
    assert found(spliced(run("12.4.0"), 11, message("attachment", url="a.png"))) == [
        ("field-newer-than-protocol", 11, "/attachment/url")
    ]


@pytest.mark.parametrize(("version", "rule"), [("15.0.0", "unknown-field"), ("16.0.0", "schema"), ("35.0.0", "schema")])
def test_unknown_key(version, rule):
    assert found(changed(run(version), 6, "colour", "red")) == [(rule, 6, "/hook/colour")]


def test_future_version_may_add_but_not_break():
    envelopes = changed(changed(run("36.0.0"), 6, "type", "AROUND"), 9, "attempt", "0")
    envelopes = spliced(changed(envelopes, 5, "colour", "red"), 7, {"coverage": {}}, {"a": 1, "b": 2})
    assert [each[:2] for each in found(envelopes)] == [
        ("unknown-protocol", 1),
        ("unknown-field", 5),
        ("unknown-field", 6),
        ("unknown-field", 7),
        ("malformed-envelope", 8),
        ("schema", 11),
    ]
    assert check(ndjson(envelopes))[0].severity is Severity.INFO


@pytest.mark.parametrize(("version", "rules"), [("v27.0.0-beta.1", []), ("27.0.2.0", []), ("", ["unknown-protocol"])])
def test_spellings_of_a_version(version, rules):
    assert [each[0] for each in found(changed(run(), 1, "protocolVersion", version))] == rules


def test_binary_stream_cannot_be_of_a_later_version():
    stream = binary(changed(run("15.0.0"), 1, "protocolVersion", "16.0.0"))
    assert places(check(stream)) == [("cucumber/unknown-protocol", 4)]
    assert places(check(stream, spec_version={"cucumber": "16"})) == [("cucumber/unsupported-protocol", 1)]


def test_meta_counts_for_the_messages_before_it():
    meta, *rest = changed(run("32.0.0"), 3, "feature", "location", "line", 0)
    assert [each[:2] for each in found(spliced(rest, 4, meta))] == [("schema", 2), ("late-meta", 4)]


def test_guesses():
    modern, old = run()[1:], run("15.0.0")[1:]
    assert judged_as(changed(modern, 2, "feature", "location", "line", 0)) == "35"
    assert judged_as(quoted(old)) == "12 to 15"
    assert judged_as([message("pickle", name="On", tags=None)]) == "12 to 15"
    assert judged_as(changed(old, 10, "testStepResult", "willBeRetried", False)) == "16"


@pytest.mark.parametrize("fault", [(2, "comments", ...), (6, "timestamp", "seconds", "5")])
def test_one_fault_does_not_change_the_guess(fault):
    assert [each[:2] for each in found(changed(run()[1:], *fault))] == [("missing-meta", 1), ("schema", fault[0])]


def test_each_shard_has_its_own_version():
    assert found([*quoted(run("13.0.0")), *run("35.0.0")]) == [("joined-runs", 15, None)]


def test_stream_from_before_12_is_one_error():
    text = ndjson(changed(run("15.0.0"), 8, "id", "")[1:]).replace("testStepResult", "testResult")
    assert found([text]) == [("unsupported-protocol", 10, "/testStepFinished/testResult")]
    assert found(run("11.0.0")) == [("unsupported-protocol", 1, None)]
    stream = binary([*run("15.0.0")[1:4], b"\xca\x01\x00", b"\xc2\x01\x00"])
    assert places(check(stream)) == [("cucumber/unsupported-protocol", len(stream) - 3)]


def test_binary_stream_from_before_12_is_known_by_a_renumbered_field():
    source, step = b"\x0a\x01a\x22\x01m", b"\x3a\x01s"
    document = step
    for tag in (b"\x32", b"\x1a", b"\x3a", b"\x12", b"\x12"):  # steps, scenario, children, feature, document
        document = tag + bytes([len(document)]) + document
    for stream in (binary([b"\x0a\x06" + source]), binary([document])):
        assert places(check(stream, format="cucumber")) == [("cucumber/unsupported-protocol", len(stream) - 3)]
    beside_the_new = binary([b"\x0a\x09" + source + b"\x1a\x01m"])
    assert {each.rule for each in check(beside_the_new, format="cucumber")} == {
        "cucumber/missing-meta",
        "cucumber/unknown-field",
    }


@pytest.mark.parametrize("version", ["11.0.0", "36", "latest"])
def test_version_that_cannot_be_forced(version):
    with pytest.raises(SpeclintError, match="from 12 to 35"):
        check(ndjson(run()), spec_version={"cucumber": version})
