import argparse
import importlib
import os
import pkgutil
import platform
import sys
from functools import partial
from pathlib import Path

from benchmarks.harness import ROOT, measure

HERE = [str(Path(__file__).parent)]
GROUPS = [each.name for each in pkgutil.iter_modules(HERE) if each.name not in ("__main__", "harness", "workloads")]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/benchmark")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", default="", metavar="TEXT", help="only the rows with this in their title")
    parser.add_argument("--skip", metavar="TEXT", help="leave out the rows with this in their title")
    options = parser.parse_args()
    workspace = ROOT / "build" / "benchmark"
    workspace.mkdir(parents=True, exist_ok=True)

    print(f"Python {platform.python_version()}, {platform.platform()}, {os.cpu_count()} cores; medians")
    met = True
    for group in options.groups or GROUPS:
        for row in importlib.import_module(f"benchmarks.{group}").rows(workspace):
            if options.only in row.title and not (options.skip and options.skip in row.title):
                met &= measure(row, options.runs, partial(print, flush=True))
    return 0 if met else 1


sys.exit(main())
