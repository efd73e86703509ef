import json
from collections.abc import Iterator
from pathlib import Path

from equivalence import Comparison, from_npm, structure
from speclint.formats.stryker.schema import report_schema

PACKAGE = "mutation-testing-report-schema@3.9.0"
FILE = "mutation-testing-report-schema.json"


def comparisons(specs: Path | None) -> Iterator[Comparison]:
    official = json.loads(from_npm(PACKAGE, f"dist/src/{FILE}"))
    yield Comparison(f"stryker and npm's {PACKAGE}", structure(report_schema()), structure(official))
    if specs:  # npm has no 2.0.0
        spec = json.loads((specs / FILE).read_bytes())
        yield Comparison("stryker 2.0.0 and the specification", structure(report_schema("2.0.0")), structure(spec))
