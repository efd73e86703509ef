"""What the reports for CI systems share."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence

from speclint.core.findings import Finding


def repository_path(path: str) -> str:
    """Return a path from the root of the checkout, with forward slashes. Outside CI, that is the working directory."""
    root = os.environ.get("GITHUB_WORKSPACE") or os.environ.get("CI_PROJECT_DIR") or os.getcwd()
    for base in (root, os.getcwd()):
        if os.path.abspath(path).startswith(os.path.join(os.path.abspath(base), "")):
            return os.path.relpath(path, base).replace(os.sep, "/")
    return path.replace(os.sep, "/")


def fingerprints(findings: Sequence[Finding]) -> Iterator[str]:
    """Yield a distinct name for each finding, which stays when its line moves."""
    seen: Counter[object] = Counter()
    for finding in findings:
        key = (finding.rule, repository_path(finding.path), finding.pointer)
        seen[key] += 1
        yield hashlib.sha256(ascii((*key, seen[key])).encode()).hexdigest()[:32]


def full_message(finding: Finding) -> str:
    """Return the message with what has no field of its own: the byte offset and the hint."""
    offset = "" if finding.offset is None else f" (at byte {finding.offset})"
    return f"{finding.message}{offset}" + (f"; {finding.hint}" if finding.hint else "")
