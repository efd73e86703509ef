import io

import pytest

from speclint.core.problems import Malformed
from speclint.syntax.lines import lines


def test_blank_lines_are_skipped_and_counted():
    assert list(lines(io.BytesIO(b"a\r\n\n \t\r\n b\rc"))) == [(1, 0, b"a\r\n"), (4, 8, b" b\rc")]


def test_line_beyond_the_limit_is_refused_by_name(monkeypatch):
    monkeypatch.setattr("speclint.syntax.lines.MAX_BYTES", 4)
    reader = lines(io.BytesIO(b"abc\nabcd\n"))
    assert next(reader) == (1, 0, b"abc\n")
    with pytest.raises(Malformed, match="limit of 2 GiB") as refusal:
        next(reader)
    assert refusal.value.problem.at.line == 2
