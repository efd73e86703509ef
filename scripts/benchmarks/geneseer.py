from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Ratio, Row, peer_python, python, speclint, workload

_RESULTS = 20_000
# Of javaobj's three readers, v2 is the fastest.
_JAVAOBJ = "import sys, javaobj.v2; print(len(javaobj.v2.load(open(sys.argv[1], 'rb'))))"
_LOAD = "import sys; from speclint.formats import geneseer; print(*map(len, geneseer.load(sys.argv[1])))"


def rows(workspace: Path) -> Iterator[Row]:
    def reply(results: int) -> Path:
        path = workspace / f"geneseer-{results}.ser"
        return workload(path, "geneseer", path, str(results))

    usual = reply(_RESULTS)
    yield Row(
        "geneseer, a reply of 20,000 results",
        {
            "speclint": speclint(usual),
            "geneseer.load": python(_LOAD, usual, prints=str(_RESULTS)),
            "javaobj-py3": peer_python(_JAVAOBJ, usual, prints=str(_RESULTS)),
        },
        [Ratio("speclint", "javaobj-py3", 1), Ratio("geneseer.load", "javaobj-py3", 1)],
    )
    yield Row(
        "geneseer, ten times the results",
        {"20,000 results": speclint(usual), "200,000 results": speclint(reply(10 * _RESULTS))},
        [Ratio("200,000 results", "20,000 results", 12)],
    )
