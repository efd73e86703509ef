"""Reading a stream one line at a time."""

from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from speclint.core.limits import MAX_BYTES, MAX_BYTES_TEXT
from speclint.core.problems import Malformed, Span


def lines(stream: BinaryIO) -> Iterator[tuple[int, int, bytes]]:
    """Yield the number, the offset and the bytes of each line that is not blank. A line keeps its LF."""
    offset = 0
    for number, line in enumerate(iter(partial(stream.readline, MAX_BYTES + 1), b""), 1):
        if len(line) > MAX_BYTES:
            span = Span(line=number, column=1, end_line=number, end_column=1)
            raise Malformed(f"the line is longer than the limit of {MAX_BYTES_TEXT}", span)
        if line.lstrip(b" \t\r\n"):
            yield number, offset, line
        offset += len(line)
