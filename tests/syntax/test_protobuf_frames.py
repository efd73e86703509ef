import io
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from speclint.core.limits import MAX_BYTES
from speclint.core.problems import Malformed
from speclint.syntax.protobuf import encode_varint, frame, frames


class Trickle(io.BytesIO):
    """Gives few bytes at a time, as an unbuffered pipe may."""

    def read(self, size):
        return super().read(min(size, 3))


def refusal(data):
    with pytest.raises(Malformed) as caught:
        list(frames(io.BytesIO(data)))
    return caught.value.problem.at.offset, caught.value.problem.message


@pytest.mark.parametrize("stream", [io.BytesIO, Trickle])
def test_each_payload_comes_with_its_offset(stream):
    data = frame(b"abcde") + frame(b"") + frame(b"x" * 128) + frame(b"z")
    assert list(frames(stream(data))) == [(1, b"abcde"), (7, b""), (9, b"x" * 128), (138, b"z")]


def test_a_frame_of_several_chunks_is_read_whole():
    payload = bytes(range(256)) * 10_000
    assert list(frames(io.BytesIO(frame(payload) + frame(b"a")))) == [(4, payload), (len(payload) + 5, b"a")]


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        (b"\x05ab", "the stream ends inside a message, after 2 of its 5 bytes"),
        (b"\x80", "the length of a message is cut off"),
        (b"\xff" * 11, "the length of a message has a varint of more than 64 bits"),
        (encode_varint(MAX_BYTES + 1), "a message claims 2,147,483,649 bytes, more than the limit of 2 GiB"),
    ],
)
def test_a_bad_frame_is_refused_at_its_length(rest, message):
    assert refusal(frame(b"ok") + rest) == (3, message)


def test_a_claimed_length_allocates_nothing(tmp_path):
    (tmp_path / "stream").write_bytes(encode_varint(MAX_BYTES) + b"abc")
    tracemalloc.start()
    try:
        with (tmp_path / "stream").open("rb") as stream, pytest.raises(Malformed, match="after 3 of its"):
            list(frames(stream))
        assert tracemalloc.get_traced_memory()[1] < 4 * 1024**2
    finally:
        tracemalloc.stop()


@given(st.lists(st.binary(max_size=200), min_size=1, max_size=4), st.data())
def test_a_cut_is_refused_unless_it_falls_between_frames(payloads, data):
    ends = [len(b"".join(map(frame, payloads[:index]))) for index in range(len(payloads) + 1)]
    cut = data.draw(st.integers(0, ends[-1]))
    stream = b"".join(map(frame, payloads))[:cut]
    if cut in ends:
        assert [payload for _, payload in frames(io.BytesIO(stream))] == payloads[: ends.index(cut)]
    else:
        assert refusal(stream)[0] == max(end for end in ends if end < cut)
