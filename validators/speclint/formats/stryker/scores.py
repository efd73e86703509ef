"""Mutation scores, by the formulas of the mutation-testing-metrics package."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from speclint_generated.stryker.models import MutantStatus, MutatedFile, MutationReport

__all__ = ["Metrics", "metrics"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Metrics:
    """How many mutants have each status, and what follows from that."""

    counts: Mapping[MutantStatus, int]

    @property
    def detected(self) -> int:
        """Killed or timed out."""
        return self.counts[MutantStatus.KILLED] + self.counts[MutantStatus.TIMEOUT]

    @property
    def undetected(self) -> int:
        """Survived or not covered."""
        return self.counts[MutantStatus.SURVIVED] + self.counts[MutantStatus.NO_COVERAGE]

    @property
    def covered(self) -> int:
        return self.detected + self.counts[MutantStatus.SURVIVED]

    @property
    def valid(self) -> int:
        """The mutants that the score counts."""
        return self.detected + self.undetected

    @property
    def invalid(self) -> int:
        """Failed to compile or to run."""
        return self.counts[MutantStatus.COMPILE_ERROR] + self.counts[MutantStatus.RUNTIME_ERROR]

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def mutation_score(self) -> float:
        """The percentage of valid mutants that were detected. NaN if there are none."""
        return self.detected / self.valid * 100 if self.valid else math.nan

    @property
    def mutation_score_of_covered_code(self) -> float:
        """The percentage of covered mutants that were detected. NaN if none is valid; 0 if none is covered."""
        if not self.valid:
            return math.nan
        return self.detected / self.covered * 100 if self.covered else 0.0


def metrics(scope: MutationReport | MutatedFile) -> Metrics:
    """Count the mutants of a whole report, or of one of its files."""
    files = scope.files.values() if isinstance(scope, MutationReport) else [scope]
    counts = Counter(mutant.status for file in files for mutant in file.mutants)
    return Metrics(counts={status: counts[status] for status in MutantStatus})
