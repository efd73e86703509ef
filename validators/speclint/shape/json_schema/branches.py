"""Of the branches of a failed `oneOf` or `anyOf`, the one that the author most likely meant."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from speclint.core.problems import Path
from speclint.shape.json_schema.guards import GUARD
from speclint.shape.json_schema.violations import Breach

_CHOICE = ("const", "enum")


def likeliest(path: Path, branches: Sequence[list[Breach]]) -> list[Breach]:
    """Return the breaches to report for the value at `path`, given those of each branch."""
    branches = [branch for branch in branches if GUARD not in branch[0].schema]
    for branch in branches:
        if all(breach.keyword == "format" for breach in branch):  # only warnings, so this one holds
            return branch
    of_right_type = [branch for branch in branches if not _at(branch, path, ("type", "falseSchema"))]
    if not of_right_type:
        wrong = [breach for branch in branches for breach in _at(branch, path, ("type",))]
        types = dict.fromkeys(name for breach in wrong for name in breach.details["types"])
        return [replace(wrong[0], details={"types": list(types)})] if wrong else branches[0]

    # Where every branch refuses the same tag, or the value itself, the fault is that choice alone.
    for breach in of_right_type[0]:
        if len(of_right_type) > 1 and len(breach.path) <= len(path) + 1:
            refusals = [_at(branch, breach.path, _CHOICE) for branch in of_right_type]
            if all(refusals):
                options = [option for refusal in refusals for option in _options(refusal[0])]
                return [replace(refusals[0][0], keyword="enum", details={"options": _distinct(options)})]
    return min(of_right_type, key=lambda branch: _distance(path, branch))


def _distance(path: Path, branch: list[Breach]) -> tuple[int, int, int, int]:
    """A wrong tag rules a branch out; then foreign and missing keys count, and last, faults further in."""
    wrong_tags = sum(
        breach.keyword in _CHOICE and len(breach.path) <= len(path) + 1 and len(_options(breach)) == 1
        for breach in branch
    )
    own = sum(len(breach.details.get("unexpected", [None])) for breach in branch if breach.path == path)
    return wrong_tags, own, -max(len(breach.path) for breach in branch), len(branch)


def _at(branch: list[Breach], path: Path, keywords: tuple[str, ...]) -> list[Breach]:
    return [breach for breach in branch if breach.path == path and breach.keyword in keywords]


def _options(breach: Breach) -> list[Any]:
    return list(breach.details["options"]) if breach.keyword == "enum" else [breach.details["expected_value"]]


def _distinct(options: list[Any]) -> list[Any]:
    return list({repr(option): option for option in options}.values())
