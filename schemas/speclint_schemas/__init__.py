"""The canonical schemas: the only place where a shape is written down."""

import os


def path(name: str) -> str:
    """Return the location of a schema file, named like `stryker/report.schema.json`."""
    return os.path.join(os.path.dirname(__file__), *name.split("/"))


def read(name: str) -> str:
    with open(path(name), encoding="utf-8") as file:
        return file.read()
