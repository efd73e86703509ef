"""One quick pass that spares the rules the mutants which are plainly right. A test holds that it hides nothing."""

from speclint_generated.stryker.fast import Mutant


def suspects(mutants: list[Mutant], lines: list[str], listed: set[str | None] | None) -> list[tuple[int, Mutant]]:
    """Return the other mutants, with their indexes. `listed` holds the ids of all tests, if they are known."""
    distinct = set if listed is None else listed.intersection
    line_count = len(lines)
    found = []
    for index, mutant in enumerate(mutants):
        status, location, covered_by, killed_by = mutant.status, mutant.location, mutant.covered_by, mutant.killed_by
        if not (
            location
            and (start := location.start)
            and (end := location.end)
            and (line := start.line)
            and (end_line := end.line)
            and (column := start.column)
            and (end_column := end.column)
            and line <= end_line <= line_count
            and (column < end_column if line == end_line else column <= len(lines[line - 1]) + 1)
            and end_column <= len(lines[end_line - 1]) + 1
            and (not covered_by or (status != "NoCoverage" and len(distinct(covered_by)) == len(covered_by)))
            and (not killed_by or (status == "Killed" and len(distinct(killed_by)) == len(killed_by)))
            and status != "Pending"
            and (mutant.duration or 0) >= 0
            and (mutant.tests_completed or 0) >= 0
        ):
            found.append((index, mutant))
    return found
