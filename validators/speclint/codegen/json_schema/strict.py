"""strictyaml validators from a JSON Schema. A keyword that they cannot honour stops generation."""

from typing import Any

from speclint.codegen.json_schema.structs import constraining_keywords, string_pattern
from speclint.codegen.output import HEADER
from speclint.core.errors import SpeclintError
from speclint.shape.json_schema.tagged import branches_by_tag

Schema = dict[str, Any]

_KEYWORDS = {
    "string": {"pattern", "enum", "const"},
    "integer": {"minimum", "maximum", "const"},
    "boolean": set(),
    "array": {"items", "maxItems"},
    "object": {"properties", "required"},
}
_IMPORTS = """
from strictyaml import Bool, Enum, Str  # noqa: F401

from speclint.shape.json_schema.strict import Integer, List, Matching, Nullable, Object, Tagged  # noqa: F401
"""


def strictyaml_module(schema: Schema) -> str:
    """Return a module with a validator for the root, named by its title, and one for each definition.

    An object must be the root or a definition. Only a tagged `oneOf` may lead back to itself.
    """
    writer = _Writer(schema)
    for name, definition in {schema["title"]: schema, **schema.get("definitions", {})}.items():
        writer.define(name, definition)
    return HEADER + _IMPORTS + "".join(f"\n{statement}\n" for statement in writer.statements)


class _Writer:
    def __init__(self, root: Schema) -> None:
        self.statements: list[str] = []
        self._root = root
        self._started: set[str] = set()

    def define(self, name: str, schema: Schema) -> str:
        if name in self._started:
            return name
        self._started.add(name)
        if "x-tag" in schema:
            branches = branches_by_tag(self._root, schema)
            table = "".join(f"    {tag!a}: {branch},\n" for tag, branch in branches.items())
            self.statements.append(f"{name}: Tagged = Tagged({schema['x-tag']!a}, lambda: {{\n{table}}})")
        else:
            annotation = ": Object" if schema.get("type") == "object" else ""  # a `Tagged` above may name it
            self.statements.append(f"{name}{annotation} = {self._validator(schema)}")
        return name

    def _validator(self, schema: Schema) -> str:
        used = constraining_keywords(schema)
        if used == {"$ref"}:
            name = schema["$ref"].rpartition("/")[2]
            return self.define(name, self._root["definitions"][name])
        if used == {"anyOf"}:
            # Of several refusals strictyaml shows the last, and the first branch is the usual one.
            return " | ".join(map(self._validator, reversed(schema["anyOf"])))
        if used == {"oneOf"} and schema["oneOf"][1:] == [{"type": "null"}]:
            return f"Nullable({self._validator(schema['oneOf'][0])})"
        kind = schema.get("type")
        if isinstance(kind, list) and kind[1:] == ["null"]:
            return f"Nullable({self._validator({**schema, 'type': kind[0]})})"
        if not isinstance(kind, str) or kind not in _KEYWORDS or used - _KEYWORDS[kind] - {"type"}:
            raise SpeclintError(f"a strictyaml validator cannot express {schema}")
        return self._typed(kind, schema)

    def _typed(self, kind: str, schema: Schema) -> str:
        match kind:
            case "string" if "enum" in schema or "const" in schema:
                return f"Enum({schema.get('enum') or [schema['const']]!a})"
            case "string" if "pattern" in schema:
                return f"Matching({string_pattern(schema)!a}, {schema.get('x-expected', schema['pattern'])!a})"
            case "integer":
                bounds = {word: schema.get("const", schema.get(word)) for word in ("minimum", "maximum")}
                return f"Integer({', '.join(f'{word}={n}' for word, n in bounds.items() if n is not None)})"
            case "array":
                bound = f", max_items={schema['maxItems']}" if "maxItems" in schema else ""
                return f"List({self._validator(schema['items'])}{bound})"
            case "object":
                required, optional = list[str](), list[str]()
                for key, member in schema["properties"].items():
                    members = required if key in schema.get("required", ()) else optional
                    members.append(f"\n        {key!a}: {self._validator(member)},")
                return f"Object(\n    required={_table(required)},\n    optional={_table(optional)},\n)"
        return {"string": "Str()", "boolean": "Bool()"}[kind]


def _table(lines: list[str]) -> str:
    return "{" + "".join(lines) + "\n    }" if lines else "{}"
