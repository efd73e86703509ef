"""Typed models, written by datamodel-code-generator."""

import ast
import io
import json
import tempfile
import tokenize
from pathlib import Path
from typing import Any, NamedTuple

from speclint.codegen.output import HEADER
from speclint.codegen.tools import run_module
from speclint.core.errors import SpeclintError
from speclint.shape.json_schema.subschemas import map_subschemas

_OPTIONS = (
    *("--ignore-pyproject", "--no-allow-remote-refs", "--disable-timestamp", "--formatters", "builtin"),
    *("--target-python-version", "3.11", "--output-model-type", "dataclasses.dataclass", "--keyword-only"),
    *("--dataclass-arguments", '{"slots": true, "kw_only": true}', "--base-class", "speclint.runtime.Model"),
    *("--aliases", '{"extra": "extra_"}', "--use-title-as-name", "--snake-case-field", "--capitalise-enum-members"),
    *("--collapse-root-models", "--use-schema-description", "--use-field-description"),
    *("--use-single-line-docstring", "--use-double-quotes"),
)
# Only what shapes a type. A default would hide that a key was absent, and the generator's own extension keywords
# would let a schema name code to import.
_TYPE_KEYWORDS = {"$ref", "$defs", "definitions", "title", "description", "type", "enum", "const", "items"}
_TYPE_KEYWORDS |= {"properties", "required", "additionalProperties", "allOf", "anyOf", "oneOf"}
_IMPORTABLE = {"__future__", "builtins", "dataclasses", "datetime", "decimal", "enum", "typing", "speclint.runtime"}


class Models(NamedTuple):
    source: str
    metadata: list[dict[str, Any]]  # the generator's record of each class, with its fields' original names


def json_models(schema: dict[str, Any]) -> dict[str, str]:
    """Return `models.py`, and `names.py` with each field's JSON name, for a self-contained JSON Schema."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "schema.json")
        path.write_text(json.dumps(_only_types(schema)), encoding="utf-8")
        models = generate_models(path, "--input-file-type", "jsonschema")
    return {"models.py": models.source, "names.py": _names_module(models)}


def generate_models(schema: Path, *options: str) -> Models:
    with tempfile.TemporaryDirectory() as scratch:
        outputs = ("--output", "models.py", "--emit-model-metadata", "metadata.json")
        arguments = ("--input", str(schema.absolute()), *outputs, *_OPTIONS, *options)
        run_module("datamodel_code_generator", *arguments, folder=Path(scratch))
        source = Path(scratch, "models.py").read_text(encoding="utf-8")
        metadata = json.loads(Path(scratch, "metadata.json").read_text(encoding="utf-8"))["models"]
    source = _without_any(source[source.index("from __future__") :])
    tree = ast.parse(source)
    _require_declarations_only(tree)
    exported = "".join(f'    "{name}",\n' for name in sorted(_declared(tree)))
    return Models(f"{HEADER}\n{source.rstrip()}\n\n\n__all__ = [\n{exported}]\n", metadata)


def _only_types(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    return map_subschemas({key: value for key, value in schema.items() if key in _TYPE_KEYWORDS}, _only_types)


def _declared(tree: ast.Module) -> list[str]:
    classes = [node.name for node in tree.body if isinstance(node, ast.ClassDef)]
    return classes + [ast.unparse(node.target) for node in tree.body if isinstance(node, ast.AnnAssign)]


def _without_any(source: str) -> str:
    """Type free-form values as `object`, so that no `Any` reaches a user's code."""
    lines = source.split("\n")
    for token in reversed(list(tokenize.generate_tokens(io.StringIO(source).readline))):
        if token.type == tokenize.NAME and token.string == "Any":
            row, column = token.start[0] - 1, token.start[1]
            line = lines[row]
            if line.startswith("from typing import"):
                lines[row] = "" if line == "from typing import Any" else line.replace("Any, ", "")
            else:
                lines[row] = f"{line[:column]}object{line[token.end[1] :]}"
    return "\n".join(lines)


def _require_declarations_only(tree: ast.Module) -> None:
    """Whatever the schema said, and whatever the generator made of it, the module must only declare types."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            inert = node.module in _IMPORTABLE
        elif isinstance(node, ast.Call):
            inert = ast.unparse(node.func) in ("dataclass", "field")
        else:
            inert = not isinstance(node, ast.stmt) or isinstance(
                node, ast.ClassDef | ast.AnnAssign | ast.Assign | ast.Expr | ast.Pass
            )
        if not inert:
            raise SpeclintError(f"the models would hold more than declarations: {ast.unparse(node)[:80]}")


def _names_module(models: Models) -> str:
    classes = {
        node.name for node in ast.parse(models.source).body if isinstance(node, ast.ClassDef) and node.decorator_list
    }
    lines = [HEADER, "from speclint.runtime import Names", "", "from . import models", "", "NAMES: Names = {"]
    for model in models.metadata:
        if model["class_name"] in classes:
            lines.append(f"    models.{model['class_name']}: {{")
            for field in model["fields"]:
                key = field["name"] if field["original_name"] is None else field["original_name"]
                lines.append(f"        {field['name']!a}: {key!a},")
            lines.append("    },")
    root = next(model["class_name"] for model in models.metadata if not model["source_path"])
    return "\n".join([*lines, "}", f"ROOT = {json.dumps(root)}", ""])
