"""Rules on one file of tests."""

from collections.abc import Iterator

from speclint.core.findings import Severity
from speclint.core.problems import Problem
from speclint.core.rules import rule
from speclint.core.wording import quote
from speclint.formats.stryker.rules.locations import outside, past_line
from speclint.formats.stryker.subjects import TestSource


@rule("stryker/duplicate-test-id", Severity.WARNING)
def duplicate_test_id(file: TestSource) -> Iterator[Problem]:
    """Two tests have the same id.

    The last one gets the credit for all that either covers or kills. StrykerJS has written this for tests of one name.

    Bad:
        {"testFiles": {"a.spec.js": {"tests": [{"id": "t1"}, {"id": "t1"}]}}}

    Good:
        {"testFiles": {"a.spec.js": {"tests": [{"id": "t1"}, {"id": "t2"}]}}}
    """
    for index, test in enumerate(file.file.tests or ()):
        if test.id is not None:
            here = (*file.path, "tests", index, "id")
            if (first := file.overview.test_places.setdefault(test.id, here)) is not here:
                yield Problem(f"another test has the id {quote(test.id)}", here, related=(("first used here", first),))


@rule("stryker/test-line-outside-source", Severity.INFO)
def test_line_outside_source(file: TestSource) -> Iterator[Problem]:
    """A test starts on a line that its source does not have.

    The viewer cannot place the test in its file.

    Bad:
        {"testFiles": {"a.spec.js": {"source": "it()", "tests": [{"location": {"start": {"line": 9}}}]}}}

    Good:
        {"testFiles": {"a.spec.js": {"source": "it()", "tests": [{"location": {"start": {"line": 1}}}]}}}
    """
    if lines := file.lines:
        yield from (outside(path, start, lines) for path, start in file.odd_starts if start.line > len(lines.texts))


@rule("stryker/test-column-past-line", Severity.INFO)
def test_column_past_line(file: TestSource) -> Iterator[Problem]:
    """A test starts beyond the end of its line.

    The viewer shows the test in the wrong place.

    Bad:
        {"testFiles": {"a.spec.js": {"source": "it()", "tests": [{"location": {"start": {"column": 9}}}]}}}

    Good:
        {"testFiles": {"a.spec.js": {"source": "it()", "tests": [{"location": {"start": {"column": 1}}}]}}}
    """
    for path, start in file.odd_starts:
        yield from past_line(path, start, file.lines)
