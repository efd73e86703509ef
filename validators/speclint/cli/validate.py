"""`speclint validate`."""

import argparse
import sys

from speclint.api import registry
from speclint.cli.output import Commands, add_output_options, present
from speclint.core.plan import Plan
from speclint.core.run import Failure
from speclint.core.runner import run_plan
from speclint.core.selection import Selection


def register(commands: Commands) -> None:
    parser = commands.add_parser("validate", help="check files", description="Check files and point at each fault.")
    parser.set_defaults(command=_validate)
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, a directory, or - for standard input")
    parser.add_argument("--format", metavar="NAME")
    parser.add_argument("--spec-version", action="append", default=[], metavar="NAME=V")
    parser.add_argument("--skip-unknown", action="store_true")
    parser.add_argument("--jobs", type=int, default=2)
    for flag in ("--select", "--extend-select", "--ignore"):
        parser.add_argument(flag, action="extend", type=lambda text: text.split(","), metavar="IDS")
    add_output_options(parser)


def _validate(options: argparse.Namespace) -> int:
    plan = Plan(
        formats=registry.FORMATS,
        forced=options.format and registry.format_named(options.format),
        skip_unknown=options.skip_unknown,
        spec_versions=registry.spec_versions(dict(text.split("=", 1) for text in options.spec_version)),
        selection=Selection(
            select=options.select and registry.selectors(options.select),
            extend_select=registry.selectors(options.extend_select or ()),
            ignore=registry.selectors(options.ignore or ()),
        ),
    )
    report, failures = run_plan(plan, options.paths, stdin=sys.stdin.buffer, processes=options.jobs)
    if not (report.files or failures or options.skip_unknown):
        failures.append(Failure(None, "found no file of a known format"))
    return present(options, report, failures)
