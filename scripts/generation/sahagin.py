from typing import Any

from speclint.codegen.json_schema.strict import strictyaml_module
from speclint.codegen.json_schema.structs import struct_module
from speclint.codegen.models import json_models
from speclint.codegen.output import HEADER
from speclint.formats.sahagin.kinds import Kind
from speclint.shape.json_schema.tagged import branches_by_tag


def files() -> dict[str, str]:
    found: dict[str, str] = {}
    for kind in Kind:
        schema = kind.schema()
        modules = {**json_models(schema), "fast.py": struct_module(schema), "strict.py": strictyaml_module(schema)}
        modules["models.py"] += _choices(schema)
        found |= {f"{kind.name.lower()}/{name}": text for name, text in {"__init__.py": HEADER, **modules}.items()}
    return found


def _choices(schema: dict[str, Any]) -> str:
    """The generator spells out a choice wherever it is used. Code that walks a tree needs a name for it."""
    return "".join(
        f"\n{name} = {' | '.join(branches_by_tag(schema, choice).values())}\n"
        f'"""{choice["description"]}"""\n\n__all__ += ["{name}"]\n'
        for name, choice in schema["definitions"].items()
        if "x-tag" in choice
    )
