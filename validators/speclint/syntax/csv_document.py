"""Comma-separated rows that know the position of every cell."""

import csv
import io
import re
from functools import cached_property
from itertools import accumulate

from speclint.core.problems import Key, Malformed, Path, Span, pointer
from speclint.syntax.text import TextIndex

_CELL = re.compile(rb'"(?:[^"]++|"")*+"|[^,\r\n]*+')


class CsvDocument:
    """Raises `Malformed` unless `data` is CSV in UTF-8. A path is `(row,)` or `(row, cell)`, counted from 0.

    Rows in which every cell is blank are left out of `rows`; `first_blank` is the place of the first.
    """

    def __init__(self, data: bytes) -> None:
        self._index = TextIndex(data)
        self._index.require_utf8()
        self.rows: list[list[str]] = []
        self._first_lines: list[int] = []
        self._cells: dict[int, list[tuple[int, int]]] = {}
        self._blank_line: int | None = None
        reader = csv.reader(io.StringIO(data[self._index.start :].decode(), newline=""), strict=True)
        line = 0
        try:
            for row in reader:
                if any(map(str.strip, row)):
                    self.rows.append(row)
                    self._first_lines.append(line)
                elif self._blank_line is None:
                    self._blank_line = line
                line = reader.line_num
        except csv.Error as error:
            too_long = f"a cell in this row is longer than the limit of {csv.field_size_limit():,} characters"
            message = too_long if "limit" in str(error) else "a quoted cell in this row does not end at a closing quote"
            raise Malformed(message, self._line_span(line)) from None

    @property
    def first_blank(self) -> Span | None:
        return None if self._blank_line is None else self._line_span(self._blank_line)

    def locate(self, at: Path | Key) -> Span:
        assert not isinstance(at, Key)
        if not at:
            return self._line_span(0)
        cells = self._extents(int(at[0]))
        start, end = cells[int(at[1])] if len(at) > 1 else (cells[0][0], cells[-1][1])
        return self._index.span(start, end, pointer(at))

    @cached_property
    def _line_starts(self) -> list[int]:
        lines = self._index.data[self._index.start :].splitlines(keepends=True)
        return list(accumulate(map(len, lines), initial=self._index.start))

    def _line_span(self, line: int) -> Span:
        return self._index.span(self._line_starts[line], self._line_starts[line])

    def _extents(self, row: int) -> list[tuple[int, int]]:
        if row not in self._cells:
            extents = self._cells[row] = []
            at = self._line_starts[self._first_lines[row]]
            for _ in self.rows[row]:
                cell = _CELL.match(self._index.data, at)
                assert cell is not None
                extents.append(cell.span())
                at = cell.end() + 1
        return self._cells[row]
