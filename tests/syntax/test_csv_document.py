import contextlib
import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from speclint.core.problems import Malformed
from speclint.syntax.csv_document import CsvDocument


def test_cells_are_located_past_a_mark_blank_rows_and_quoted_line_breaks():
    document = CsvDocument('\ufeffé,b\r\n , \r\n\r\n"c,""\nd",e'.encode())
    assert document.rows == [["é", "b"], ['c,"\nd', "e"]]
    spans = [document.locate(path) for path in [(0, 1), (1, 0), (1, 1), (1,)]]
    assert [(s.line, s.column, s.end_line, s.end_column) for s in spans] == [
        (1, 3, 1, 4),
        (4, 1, 5, 3),
        (5, 4, 5, 5),
        (4, 1, 5, 5),
    ]
    assert document.first_blank.line == 2


@pytest.mark.parametrize(
    ("row", "words"), [('"a', "closing quote"), ('"a"b', "closing quote"), ("a" * 140_000, "the limit of 131,072")]
)
def test_a_row_that_cannot_be_read_is_refused(row, words):
    with pytest.raises(Malformed, match=words) as caught:
        CsvDocument(f"a\n{row}".encode())
    assert caught.value.problem.at.line == 2


@given(st.text('a,"\r\n \x0c\x00é\u2028'))
def test_the_place_of_a_cell_holds_that_cell(text):
    with contextlib.suppress(Malformed):
        document = CsvDocument(text.encode())
        for number, row in enumerate(document.rows):
            for index, cell in enumerate(row):
                written = text.encode()[slice(*document.locate((number, index)).extent)].decode()
                assert (next(csv.reader([written])) or [""]) == [cell]
