from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Ratio, Row, speclint, workload


def rows(workspace: Path) -> Iterator[Row]:
    files = sorted(workload(workspace / "unrelated", "unrelated", workspace / "unrelated", "1000").iterdir())
    yield Row(
        "The pre-commit hook on unrelated files",
        {
            "1,000 files": speclint("--skip-unknown", *files, prints=""),
            "one file": speclint("--skip-unknown", files[0], prints=""),
        },
        [Ratio("1,000 files", "one file", 3)],
    )
