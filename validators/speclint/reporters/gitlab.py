"""GitLab's Code Quality report."""

from speclint.core.findings import Severity
from speclint.core.wording import printable
from speclint.reporters.ci import fingerprints, full_message, repository_path
from speclint.reporters.json import one_per_line
from speclint.reporters.presentation import Presentation

_SEVERITIES = {Severity.ERROR: "major", Severity.WARNING: "minor", Severity.INFO: "info"}


def render(presentation: Presentation) -> str:
    findings = presentation.shown
    items = [
        {
            "description": printable(full_message(finding)),
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": _SEVERITIES[finding.severity],
            "location": {"path": repository_path(finding.path), "lines": {"begin": finding.line or 1}},
        }
        for finding, fingerprint in zip(findings, fingerprints(findings), strict=True)
    ]
    return one_per_line(items) + "\n"
