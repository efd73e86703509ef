"""Exceptions that reach a caller."""

from collections.abc import Iterable

from speclint.core.findings import Finding, Severity
from speclint.core.problems import Span
from speclint.core.wording import count, printable

_SHOWN = 5


class SpeclintError(Exception):
    """speclint could not do what was asked, such as checking a file of no known format."""


def fault_in(path: str, span: Span, message: str) -> SpeclintError:
    """Return the error for a fault in a file that steers the run: a configuration, a baseline or a schema."""
    position = "" if span.line is None else f":{span.line}" + ("" if span.column is None else f":{span.column}")
    return SpeclintError(printable(f"{path}{position}: {message}"))


class ValidationError(SpeclintError, ValueError):
    """A file or a model has errors. `findings` holds them."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings: tuple[Finding, ...] = tuple(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        errors = [finding for finding in self.findings if finding.severity is Severity.ERROR]
        lines = [count(len(errors), "error"), *(f"  {error}" for error in errors[:_SHOWN])]
        if len(errors) > _SHOWN:
            lines.append(f"  and {len(errors) - _SHOWN:,} more")
        return "\n".join(lines)
