"""The parts of a generated package that are the same for every kind of schema."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from speclint.codegen.output import HEADER


class Package(NamedTuple):
    files: dict[str, str]
    notes: Sequence[str] = ()  # what the user should know, such as a function that could not be written


VALIDATE = '''
def validate(file: _runtime.PathOrFile) -> _runtime.Report:
    """Check a file against the schema, and return every finding."""
    return _BINDING.validate(file)
'''


def load_and_dump(model: str) -> list[str]:
    """Return `load` and `dump` for a type, given as an expression such as `_models.Order`."""
    return [
        f'''
def load(file: _runtime.PathOrFile, *, check: bool = True) -> {model}:
    """Read a file. Raises `ValidationError` on errors; with `check=False`, only on those of syntax and schema."""
    model: {model} = _BINDING.load(file, check=check)
    return model
''',
        f'''
def dump(model: {model}, file: _runtime.PathOrFile) -> None:
    """Write a file, replacing it in one step. Raises `ValidationError` if the model is invalid."""
    _BINDING.dump(model, file)
''',
    ]


def package_init(*, imports: Sequence[str], binding: str, functions: Sequence[str], exports: Sequence[str]) -> str:
    """Return `__init__.py`. `imports` must bring in `exports`, and all that the `binding` expression needs.

    Other names there begin with `_`, so that no model can clash with them. `speclint.runtime` is `_runtime`.
    """
    defined = [node.name for node in ast.parse("".join(functions)).body if isinstance(node, ast.FunctionDef)]
    error = [] if "ValidationError" in exports else ["ValidationError"]
    names = "".join(f'    "{name}",\n' for name in sorted({*exports, *defined, *error}))
    lines = [
        f'{HEADER}"""Typed models for a schema, with {", ".join(f"`{name}`" for name in defined)}."""\n',
        "import speclint.runtime as _runtime",
        *(f"from speclint.runtime import {name}" for name in error),
        "",
        *imports,
        "",
        f"__all__ = [\n{names}]\n",
        f"_BINDING = {binding}\n",
        *functions,
    ]
    return "\n".join(lines)


def text_constant(name: str, text: str) -> str:
    """Return an assignment of any text, one escaped literal per line, so that it stays text and diffs well."""
    lines = "".join(f"    {line!a}\n" for line in text.splitlines(keepends=True) or [""])
    return f"{name} = (\n{lines})\n"


def exported_by(module: str) -> list[str]:
    """Return the `__all__` in a module's source."""
    assignments = (node for node in ast.parse(module).body if isinstance(node, ast.Assign))
    return list(next(ast.literal_eval(node.value) for node in assignments if ast.unparse(node.targets[0]) == "__all__"))
