"""Rules on where the mutants of one source file lie."""

from collections.abc import Iterator

from speclint.core.findings import Severity
from speclint.core.problems import Path, Problem
from speclint.core.rules import rule
from speclint.core.wording import count
from speclint.formats.stryker.subjects import Lines, Point, SourceFile


@rule("stryker/blank-source", Severity.WARNING)
def blank_source(file: SourceFile) -> Iterator[Problem]:
    """A file has mutants but no source text.

    The viewer has nothing to show them in. Producers write this when they cannot find the file. The locations of its
    mutants are not checked.

    Bad:
        {"files": {"a.js": {"source": "", "mutants": [{"id": "1"}]}}}

    Good:
        {"files": {"a.js": {"source": "a + b", "mutants": [{"id": "1"}]}}}
    """
    if file.is_blank and file.mutants:
        hint = "the producer probably could not find the file; check its source folders"
        yield Problem("source is blank, but the file has mutants", (*file.path, "source"), hint)


@rule("stryker/end-before-start", Severity.WARNING)
def end_before_start(file: SourceFile) -> Iterator[Problem]:
    """A mutant's location ends before it starts.

    The viewer's diff then repeats text. Stale locations in incremental reports are a known cause.

    Bad:
        {"files": {"a.js": {"mutants": [{"location": {"start": {"column": 4}, "end": {"column": 3}}}]}}}

    Good:
        {"files": {"a.js": {"mutants": [{"location": {"start": {"column": 3}, "end": {"column": 4}}}]}}}
    """
    for path, start, end in file.ranges():
        if start and end and end < start and not (file.lines and start.line > len(file.lines.texts)):
            message = f"the location ends at {end.line}:{end.column}, before its start at {start.line}:{start.column}"
            yield Problem(message, (*path, "end"))


@rule("stryker/empty-range", Severity.INFO)
def empty_range(file: SourceFile) -> Iterator[Problem]:
    """A mutant's location ends where it starts.

    The end is exclusive, so the viewer marks nothing.

    Bad:
        {"files": {"a.js": {"mutants": [{"location": {"start": {"column": 3}, "end": {"column": 3}}}]}}}

    Good:
        {"files": {"a.js": {"mutants": [{"location": {"start": {"column": 3}, "end": {"column": 4}}}]}}}
    """
    for path, start, end in file.ranges():
        if start and start == end:
            yield Problem(f"the location starts and ends at {start.line}:{start.column}, so it marks nothing", path)


@rule("stryker/line-outside-source", Severity.WARNING)
def line_outside_source(file: SourceFile) -> Iterator[Problem]:
    """A mutant lies on a line that the source does not have.

    `source` must be the whole file as it was mutated, or the viewer's diff is garbage.

    Bad:
        {"files": {"a.js": {"source": "a + b", "mutants": [{"location": {"start": {"line": 9}, "end": {"line": 9}}}]}}}

    Good:
        {"files": {"a.js": {"source": "a + b", "mutants": [{"location": {"start": {"line": 1}, "end": {"line": 1}}}]}}}
    """
    if lines := file.lines:
        for path, start, end in file.ranges():
            if start and start.line > len(lines.texts):
                yield outside((*path, "start"), start, lines)
            elif end and end > (len(lines.texts) + 1, 1):  # an exclusive end may be the start of the next line
                yield outside((*path, "end"), end, lines)


@rule("stryker/start-column-past-line", Severity.INFO)
def start_column_past_line(file: SourceFile) -> Iterator[Problem]:
    """A mutant starts beyond the end of its line.

    The viewer marks text of the next line. It counts columns in UTF-16 units; some producers count bytes.

    Bad:
        {"files": {"a.js": {"source": "a\\nb", "mutants": [
            {"location": {"start": {"line": 1, "column": 9}, "end": {"line": 2, "column": 2}}}]}}}

    Good:
        {"files": {"a.js": {"source": "a\\nb", "mutants": [
            {"location": {"start": {"line": 1, "column": 1}, "end": {"line": 2, "column": 2}}}]}}}
    """
    for path, start, _ in file.ranges():
        yield from past_line((*path, "start"), start, file.lines)


@rule("stryker/end-column-past-line", Severity.INFO)
def end_column_past_line(file: SourceFile) -> Iterator[Problem]:
    """A mutant ends beyond the end of its line.

    The viewer's diff eats into the next line. Infection writes this for mutants that span lines.

    Bad:
        {"files": {"a.js": {"source": "a + b", "mutants": [{"location": {"end": {"column": 9}}}]}}}

    Good:
        {"files": {"a.js": {"source": "a + b", "mutants": [{"location": {"end": {"column": 6}}}]}}}
    """
    for path, _, end in file.ranges():
        yield from past_line((*path, "end"), end, file.lines)


def outside(path: Path, point: Point, lines: Lines) -> Problem:
    return Problem(f"line is {point.line}, but the source has {count(len(lines.texts), 'line')}", (*path, "line"))


def past_line(path: Path, point: Point | None, lines: Lines | None) -> Iterator[Problem]:
    if point and lines and point.line <= len(lines.texts) and point.column > (last := lines.last_column(point.line)):
        message = f"column is {point.column}, but line {point.line} of the source ends at column {last}"
        yield Problem(message, (*path, "column"))
