"""Small Stryker reports, for tests that need some file with known findings."""

import json

from formats.stryker.examples import complete


def report(*mutants, indent=2, **header):
    """Return the text of a report with one source file. Each mutant gives only what is special about it."""
    data = complete({"files": {"a.js": {"mutants": list(mutants) or [{}]}}, **header})
    return json.dumps(data, indent=indent, ensure_ascii=False) + "\n"


SOUND = report()
ERROR = report({"status": "Kiled"})
WARNING = report({"duration": -1})
INFO = report({"status": "Pending"})
