"""One quick pass that spares the rules the mutants which are plainly right. A test holds that it hides nothing."""

from typing import Any

from speclint_generated.stryker.fast import Mutant


def suspects(mutants: list[Mutant], lines: list[str], listed: set[str | None] | None) -> list[tuple[int, Mutant]]:
    """Return the other mutants, with their indexes. `listed` holds the ids of all tests, if they are known."""
    distinct = set if listed is None else listed.intersection
    found = []
    mutant: Any  # a missing or faulty value raises below, which costs less than asking for each
    for index, mutant in enumerate(mutants):
        try:
            start, end, status = mutant.location.start, mutant.location.end, mutant.status
            if (
                (
                    start.column < end.column
                    if start.line == end.line
                    else start.line < end.line and start.column <= len(lines[start.line - 1]) + 1
                )
                and end.column <= len(lines[end.line - 1]) + 1
                and (not (ids := mutant.covered_by) or (status != "NoCoverage" and len(distinct(ids)) == len(ids)))
                and (not (ids := mutant.killed_by) or (status == "Killed" and len(distinct(ids)) == len(ids)))
                and status != "Pending"
                and (mutant.duration or 0) >= 0
                and (mutant.tests_completed or 0) >= 0
            ):
                continue
        except (AttributeError, IndexError, TypeError):
            pass
        found.append((index, mutant))
    return found
