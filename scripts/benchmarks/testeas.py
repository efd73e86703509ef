from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Ratio, Row, python, speclint, workload

_FLOOR = "import xmlschema, read the files"
_READ = """
import os, sys, xmlschema
for folder, _, names in os.walk(sys.argv[1]):
    for name in names:
        with open(os.path.join(folder, name), "rb") as file:
            file.read()
"""


def rows(workspace: Path) -> Iterator[Row]:
    def cases(number: int) -> Path:
        folder = workspace / f"testeas-{number}"
        return workload(folder, "testeas", folder, str(number))

    folder = cases(2_000)
    usual = speclint(folder / "unit.xml")
    yield Row(
        "TestEAS, a class with 2,000 CSV cases",
        {
            "speclint": usual,
            "speclint, from the context": speclint(folder / "tests.xml"),
            _FLOOR: python(_READ, folder),
        },
        [Ratio("speclint", _FLOOR, 3), Ratio("speclint, from the context", _FLOOR)],
    )
    yield Row(
        "TestEAS, ten times the cases",
        {"20,000 cases": speclint(cases(20_000) / "unit.xml"), "2,000 cases": usual},
        [Ratio("20,000 cases", "2,000 cases", 12)],
    )
