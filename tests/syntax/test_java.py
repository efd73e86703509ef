import io
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from formats.geneseer import wire
from formats.geneseer.wire import HEADER, RESET, descriptor, reference, stream
from speclint.core.problems import Malformed
from speclint.syntax.java import reader as java_reader
from speclint.syntax.java.grammar import Descriptor, Field, JavaObject
from speclint.syntax.java.reader import JavaReader
from speclint.syntax.java.writer import JavaWriter


def read(data, chunk=4096):
    reader = JavaReader(partial(io.BytesIO(data).read, chunk))
    assert reader.header() == b""
    return list(reader.values())


def fault(data):
    with pytest.raises(Malformed) as caught:
        read(data)
    return caught.value.problem.at.offset, caught.value.problem.message


def written(*values):
    writer = JavaWriter()
    for value in values:
        writer.write(value)
    return bytes(writer.data)


def string(raw):
    return HEADER + b"\x74" + len(raw).to_bytes(2) + raw


@pytest.mark.parametrize("chunk", [1, 2, 5, 4096])
def test_handles_last_until_a_reset(chunk):
    data = stream("a", None, reference(0), RESET, RESET, "b", reference(0), RESET)
    assert read(data, chunk) == [(4, "a"), (8, None), (9, "a"), (14, "b"), (20, "b")]


def test_an_object_takes_its_handle_after_its_descriptor_and_before_its_fields():
    first = b"\x73" + descriptor("A", 7, [("n", "I"), "text"]) + (5).to_bytes(4) + wire.value("x")
    second = b"\x73" + reference(0) + b"\xff" * 4 + reference(3)
    (_, a), (offset, b), (_, again) = read(stream(first, second, reference(2)))
    assert (a.descriptor.name, a.descriptor.uid, a.values) == ("A", 7, [5, "x"])
    assert (b.descriptor, b.values, b.offsets) == (a.descriptor, [-1, "x"], [offset + 6, offset + 10])
    assert again is a


def test_no_byte_is_asked_for_beyond_a_value():
    chunks = [stream("alive")]
    reader = JavaReader(chunks.pop)
    reader.header()
    assert next(reader.values()) == (4, "alive")


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (b"\xc0\x80", "\0"),
        (b"\0\xc3\xa9", "\0é"),
        (b"\xed\xa0\xbd\xed\xb8\x80", "😀"),
        (b"\xed\xb8\x80\xed\xa0\xbd", "\ude00\ud83d"),
        (b"\xc1\x81\xe0\x81\x81\xe0\x9f\xbf", "AA\u07ff"),
        (b"\xef\xbb\xbf", "\ufeff"),
    ],
)
def test_text_is_decoded_as_java_does(raw, text):
    assert read(string(raw)) == [(4, text)]


@pytest.mark.parametrize(
    ("raw", "index"), [(b"a\xf0\x9f\x98\x80", 1), (b"\x80", 0), (b"ab\xc3", 2), (b"\xe2\x82a", 0), (b"\xc3\xa9\xa9", 2)]
)
def test_bad_text_is_refused_at_its_byte(raw, index):
    offset, message = fault(string(raw))
    assert (offset, "modified UTF-8" in message) == (7 + index, True)


@pytest.mark.parametrize(
    ("data", "offset", "words"),
    [
        (b"", 0, "is empty"),
        (HEADER[:3], 0, "ends inside its header"),
        (b"\xac\xed\x00\x04", 0, "the bytes AC ED 00 04"),
        (b"hello\nthere", 0, 'the text "hello"'),
        (stream(b"\x01"), 4, "the byte 01"),
        (stream("a", HEADER), 8, "second stream header"),
        (stream(b"\x77\x01\x00"), 4, "raw data"),
        (stream(b"\x78"), 4, "end mark"),
        (stream(b"\x7b"), 4, "wrote an exception"),
        (stream("a", b"test output\n"), 8, 'the text "test output"'),
        (stream("a", b"starting\n", "b"), 8, 'the text "starting"'),
        (stream("a", reference(1)), 8, "0x7e0001"),
        (stream("a", reference(-1)), 8, "0x7dffff"),
        (stream("a", RESET, reference(0)), 9, "0x7e0000"),
        (stream("a", b"\x73" + reference(0)), 9, "description of a class"),
        (stream(b"\x73\x70"), 5, "description of a class"),
        (stream(descriptor("A", parent=reference(0))), 20, "superclass"),
        (stream(descriptor("A", fields=[("f", "?")])), 19, "type of a field"),
        (stream(descriptor("A", fields=[("f", "L")]).replace(b"f\x78", b"f\x70")), 23, "as a string"),
        (stream(descriptor("A", fields=[("f", "LI")]).replace(b"\x02LI", b"\x01I")), 19, "neither a class"),
        (stream(b"\x73" + descriptor("A", flags=4)), 4, "only its own class"),
        (stream(b"\x73" + descriptor("A", flags=3), RESET), 22, "reset inside a value"),
        (stream(b"\x7c" + b"\xff" * 8), 4, "negative length -1"),
        (stream(b"\x7c\x7f" + b"\xff" * 7), 4, "ends inside a value"),
        (stream(b"\x75" + descriptor("[J") + b"\x7f\xff\xff\xff"), 4, "ends inside a value"),
        (stream(b"\x74\x00\x05ali"), 4, "at least 2 bytes short"),
    ],
)
def test_faults(data, offset, words):
    found, message = fault(data)
    assert (found, words in message) == (offset, True), message


def test_every_cut_is_refused():
    data = stream([{"failureMessage": "é"}, {}])
    for length in range(len(HEADER) + 1, len(data)):
        assert "ends inside a value" in fault(data[:length])[1]


def test_nesting_has_a_limit():
    def nested(depth):
        return stream(descriptor("A", flags=3), (b"\x73" + reference(0)) * depth, b"\x78" * depth)

    assert len(read(nested(256))) == 2
    assert "limit of 256" in fault(nested(257))[1]
    assert "limit of 256" in fault(stream(b"\x73" + descriptor("A", parent=b"") * 5000))[1]


def test_ancestry_has_a_limit():
    chain = [descriptor("A"), *(descriptor("A", parent=reference(number)) for number in range(257))]
    assert len(read(stream(*chain[:-1]))) == 257
    assert "limit of 256" in fault(stream(*chain))[1]


def test_size_has_a_limit(monkeypatch):
    monkeypatch.setattr(java_reader, "MAX_BYTES", 10)
    assert read(stream("abc")) == [(4, "abc")]
    assert "longer than the limit" in fault(stream("abcd"))[1]


@pytest.mark.parametrize(("length", "tag"), [(65535, 0x74), (65536, 0x7C)])
def test_long_strings_begin_at_a_length_in_bytes(length, tag):
    text = "é" + "a" * (length - 2)
    assert written(text)[4] == tag
    assert read(written(text)) == [(4, text)]


def test_the_writer_refers_back():
    layout = Descriptor("A", 7, fields=(Field("text", "Ljava/lang/String;"),))
    data = written(JavaObject(layout, ["x"], []), JavaObject(layout, ["x"], []))
    assert data == stream(b"\x73" + descriptor("A", 7, ["text"]), "x", b"\x73" + reference(0) + reference(3))


@given(st.text(st.characters() | st.sampled_from("\0\ud800😀")))
def test_text_is_encoded_as_java_does(text):
    assert written(text) == stream(text)


@given(st.lists(st.tuples(st.integers(0, 400), st.binary(max_size=2) | st.sampled_from([b"\x75", b"\x7d", b"\x7e"]))))
def test_damage_gives_values_or_a_fault_in_the_file(edits):
    data = bytearray(stream("alive", [{}], None, reference(1)))
    for index, replacement in edits:
        data[4 + index : 5 + index] = replacement
    try:
        offsets = [offset for offset, _ in read(bytes(data))]
    except Malformed as error:
        offsets = [error.problem.at.offset]
    assert all(4 <= offset <= len(data) for offset in offsets)
