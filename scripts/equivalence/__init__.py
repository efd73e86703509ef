"""Proofs that the canonical schemas equal the official ones in structure.

Each module that is named after a format has `comparisons(specs)`, which yields `Comparison`s.
"""

import io
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from speclint.shape.json_schema.subschemas import map_subschemas

_ANNOTATIONS = {"$schema", "$id", "$comment", "$defs", "definitions", "title", "description", "examples", "deprecated"}


class Comparison(NamedTuple):
    title: str
    ours: Any
    theirs: Any


def npm_archive(package: str) -> tarfile.TarFile:
    """Return a package such as `name@1.0.0`, in memory. Nothing is installed or run."""
    with tempfile.TemporaryDirectory() as scratch:
        command = ["npm", "pack", "--silent", "--ignore-scripts", package]
        archive = subprocess.run(command, cwd=scratch, check=True, capture_output=True, text=True).stdout.strip()
        return tarfile.open(fileobj=io.BytesIO(Path(scratch, archive).read_bytes()))


def from_npm(package: str, member: str) -> bytes:
    with npm_archive(package) as tar:
        file = tar.extractfile(f"package/{member}")
        assert file is not None
        return file.read()


def structure(schema: Any, root: Any = None) -> Any:
    """Return a JSON Schema without recursion with its references inlined, and all that changes no verdict removed."""
    root = root or schema
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        _, section, name = schema["$ref"].split("/")
        return structure(root[section][name], root)
    kept = {key: value for key, value in schema.items() if key not in _ANNOTATIONS and not key.startswith("x-")}
    kept |= {key: sorted(kept[key]) for key in ("required", "enum") if key in kept}
    return map_subschemas(kept, lambda each: structure(each, root))


def differences(ours: Any, theirs: Any, where: str = "") -> Iterator[str]:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in sorted(ours.keys() | theirs.keys()):
            yield from differences(ours.get(key, "<absent>"), theirs.get(key, "<absent>"), f"{where}/{key}")
    elif ours != theirs:
        yield f"{where}: ours {ours!r}, theirs {theirs!r}"
