"""Where a file lies in a data directory."""

import os
from typing import NamedTuple

TREE = "srcTree"
RESULTS = "runResults"
CAPTURES = "captures"


class Place(NamedTuple):
    """Where the files of one folder lie."""

    directory: str | None = None  # the data directory, spelt from where the file's own path starts
    has_tree: bool = False
    below_results: tuple[str, ...] | None = None  # the folders between `runResults` and the file

    @property
    def is_read(self) -> bool:
        """Whether Sahagin's report would read the files here as results."""
        return self.has_tree and self.below_results is not None


def results_place(folder: str) -> Place | None:
    """Return the place of a folder that is in a `runResults`. Of several, the nearest with a tree beside it counts."""
    absolute = os.path.abspath(folder)
    if RESULTS not in absolute:
        return None
    names, places = absolute.split(os.sep), []
    for levels, name in enumerate(reversed(names), 1):
        if name == RESULTS:
            directory = _above(folder, levels)
            places.append(Place(directory, _has_tree(directory), tuple(names[len(names) - levels + 1 :])))
    return max(places, key=lambda place: place.has_tree, default=None)


def place_of(folder: str) -> Place:
    if place := results_place(folder):
        return place
    above = (_above(folder, levels) for levels in range(os.path.abspath(folder).count(os.sep) + 1))
    return next((Place(directory, True) for directory in above if _has_tree(directory)), Place())


def tree_path(directory: str) -> str:
    return os.path.normpath(os.path.join(directory, TREE))


def _above(folder: str, levels: int) -> str:
    return os.path.normpath(os.path.join(folder, *[os.pardir] * levels))


def _has_tree(directory: str) -> bool:
    return os.path.isfile(os.path.join(directory, TREE))
