import io
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import speclint
from formats.cucumber.streams import binary, message, ndjson, run
from protobuf_support import TEXTS, field
from speclint.formats.cucumber import proto
from support import write

RUN = run("15.0.0")
each_encoding = pytest.mark.parametrize("as_text", [False, True])


def load(data, **options):
    return list(proto.load(io.BytesIO(data.encode() if isinstance(data, str) else data), **options))


def dumped(envelopes, **options):
    proto.dump(envelopes, file := io.BytesIO(), **options)
    return file.getvalue()


def test_both_encodings_give_the_same_messages():
    envelopes = load(binary(RUN))
    assert envelopes == load(b"\xef\xbb\xbf" + ndjson(RUN).encode())
    assert envelopes[10].test_step_finished.test_step_result == proto.TestStepResult(
        status=proto.Status.PASSED, duration=proto.Duration(nanos=5)
    )
    assert [proto.Envelope.parse(bytes(each)) for each in envelopes] == envelopes


def test_the_bytes_are_those_that_googles_runtime_writes():
    assert dumped(load(ndjson(RUN))) == binary(RUN)
    lines = [json.loads(line) for line in dumped(load(binary(RUN)), ndjson=True).splitlines()]
    assert lines[6] == {"testRunStarted": {"timestamp": {"seconds": "1772355600"}}}
    assert binary(lines) == binary(RUN)


@each_encoding
@given(text=st.sampled_from(TEXTS) | st.text())
def test_any_text_survives(as_text, text):
    envelopes = load(binary(RUN))
    envelopes[1].source.data = envelopes[3].pickle.name = text
    assert load(dumped(envelopes, ndjson=as_text)) == envelopes


def test_unknown_fields_survive_in_their_own_encoding():
    data = binary([RUN[0], field(5, field(1, "h1") + field(99, "new"))])
    assert dumped(load(data)) == data
    text = ndjson([RUN[0], {"hook": {"id": "h1", "new": [None]}}])
    assert dumped(load(text), ndjson=True).decode() == text


def test_a_fault_of_shape_raises_when_it_is_reached():
    stream = proto.load(io.BytesIO(binary([RUN[0], field(1, field(1, b"\xff")), *RUN[1:]])))
    assert next(stream).meta.protocol_version == "15.0.0"
    with pytest.raises(speclint.ValidationError, match="uri is not UTF-8"):
        next(stream)


def test_other_errors_count_only_when_checking():
    with pytest.raises(speclint.ValidationError, match="truncated-run"):
        load(binary(RUN[:-1]))
    assert len(load(binary(RUN[:-1]), check=False)) == len(RUN) - 1


@pytest.mark.parametrize("start", [0, 1])
def test_a_later_protocol_is_left_to_the_other_models(start):
    with pytest.raises(speclint.SpeclintError, match=r"later than protocol 12 to 15; read it with cucumber\.load"):
        load(ndjson(run("27.2.0")[start:]))


def test_a_stream_that_shows_no_age_is_taken():
    assert load(ndjson([message("source")]))[0].source.uri == "lamp.feature"


def test_a_missing_file_raises_at_once(tmp_path):
    with pytest.raises(FileNotFoundError):
        proto.load(tmp_path / "none.bin")


@each_encoding
@pytest.mark.parametrize(
    ("envelope", "complaint"),
    [
        (proto.Envelope(), "malformed-envelope"),
        (proto.Envelope(hook=proto.Hook(id="h2"), source=proto.Source(uri="a")), "malformed-envelope"),
        (proto.Envelope(hook=proto.Hook(id=7)), r"Hook\.id is 7; expected str"),
        (proto.Envelope(test_case=proto.TestCase(id="c2", pickle_id="nothing")), '"nothing"'),
        (proto.Hook(), "an envelope is of type Hook; expected Envelope"),
    ],
)
def test_an_invalid_stream_leaves_the_old_file(tmp_path, as_text, envelope, complaint):
    envelopes, target = load(binary(RUN)), write(tmp_path / "old", b"old")
    envelopes.insert(8, envelope)
    with pytest.raises(speclint.ValidationError, match=complaint):
        proto.dump(envelopes, target, ndjson=as_text)
    assert target.read_bytes() == b"old"


def test_it_is_an_attribute_that_is_imported_on_first_use():
    script = (
        "import sys; from speclint.formats import cucumber; cucumber.load; assert 'betterproto2' not in sys.modules; "
        "assert {'Envelope', 'dump', 'load'} <= set(cucumber.proto.__all__)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
