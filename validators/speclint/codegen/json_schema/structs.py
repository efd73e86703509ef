"""The fast check: msgspec structs that accept nothing which their schema refuses.

They may refuse more, since the reference validator then decides. A keyword that they cannot honour stops generation.
"""

import keyword
import re
from collections.abc import Iterable
from typing import Any

from speclint.codegen.output import HEADER
from speclint.core.errors import SpeclintError

Schema = dict[str, Any]

_ANNOTATIONS = {"$schema", "$id", "$comment", "$defs", "definitions", "title", "description", "deprecated", "examples"}
_BOUNDS = {"minimum": "ge", "maximum": "le", "exclusiveMinimum": "gt", "exclusiveMaximum": "lt"}
_BOUNDS |= {"minLength": "min_length", "maxLength": "max_length", "minItems": "min_length", "maxItems": "max_length"}
_NUMERIC = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_KNOWN = {"$ref", "type", "enum", "const", "oneOf", "pattern", "format", "items", "uniqueItems", *_BOUNDS}
_KNOWN |= {"properties", "required", "additionalProperties"}
# The plainest values of each format. Any other is left to the reference validator.
_FORMATS = {"uri": r"(?a)^https?://[A-Za-z0-9.-]+(/[\w.~/-]*)?\Z"}
_PATTERN_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?!|.", re.DOTALL)
_ECMA_MEANING = {"$": r"\Z", ".": r"[^\n\r\u2028\u2029]"}
_IMPORTS = """
from typing import Annotated, Any, Literal  # noqa: F401

import msgspec  # noqa: F401
from msgspec import field  # noqa: F401

from speclint.shape.json_schema.structs import Closed, Maybe, Open  # noqa: F401
"""


def struct_module(schema: Schema) -> str:
    """Return a module with a struct for the root, named by its title, and one for each definition that it uses.

    An object with properties must be the root or a definition. The branches of a `oneOf` must be references to
    objects that share a required property with a `const`, or the type null.
    """
    writer = _Writer(schema)
    writer.hint(schema, schema.get("title"))
    return _module("", writer.classes.values())


def variant_module(schema: Schema, base: Schema, base_module: str) -> str:
    """Like `struct_module`, but import the structs that are the same in the module that was made from `base`."""
    ours, theirs = _Writer(schema), _Writer(base)
    ours.hint(schema, schema.get("title"))
    theirs.hint(base, base.get("title"))
    own = {name for name, source in ours.classes.items() if source != theirs.classes.get(name)}
    while users := {name for name, source in ours.classes.items() if own & set(re.findall(r"\w+", source))} - own:
        own |= users
    sources = [source for name, source in ours.classes.items() if name in own]
    shared = sorted((ours.classes.keys() - own) & set(re.findall(r"\w+", " ".join(sources))))
    return _module("".join(f"from {base_module} import {name}\n" for name in shared), sources)


def _module(imports: str, classes: Iterable[str]) -> str:
    body = "".join(f"\n\n{source}" for source in classes)
    return HEADER + _IMPORTS + ("from typing import ClassVar\n" if "ClassVar[" in body else "") + imports + body


def constraining_keywords(schema: Schema) -> set[str]:
    return {word for word in schema.keys() - _ANNOTATIONS if not word.startswith("x-")}


class _Writer:
    def __init__(self, root: Schema) -> None:
        self.classes: dict[str, str] = {}
        self._root = root
        self._started: set[str] = set()
        self._tags: dict[str, str] = {}
        self._find_tags(root)

    def hint(self, schema: Schema, name: str | None = None) -> str:
        used = constraining_keywords(schema)
        if used == {"anyOf"}:
            return self.hint(schema["anyOf"][0])  # the usual case; the reference validator admits the others
        alone = next((word for word in ("$ref", "oneOf", "enum", "const") if word in used), None)
        allowed = _KNOWN if alone is None else {alone} if alone == "$ref" else {alone, "type"}
        if unsupported := used - allowed:
            raise SpeclintError(f"the fast check cannot express {', '.join(sorted(unsupported))} in {schema}")
        if alone == "$ref":
            return self.hint(*self._resolve(schema))
        if alone == "oneOf":
            return " | ".join(self.hint(branch) for branch in schema["oneOf"])
        if alone:
            return f"Literal[{', '.join(map(ascii, schema['enum'] if alone == 'enum' else [schema['const']]))}]"
        kinds = schema.get("type")
        if kinds is None and used:
            raise SpeclintError(f"the fast check needs a type in {schema}")
        if kinds is None:
            return "Any"
        return " | ".join(self._typed(kind, schema, name) for kind in ([kinds] if isinstance(kinds, str) else kinds))

    def _typed(self, kind: str, schema: Schema, name: str | None) -> str:
        match kind:
            case "string":
                return _bounded("str", schema, ("minLength", "maxLength"), string_pattern(schema))
            case "integer":
                return _bounded("int", schema, _NUMERIC)
            case "number":
                return f"{_bounded('int', schema, _NUMERIC)} | {_bounded('float', schema, _NUMERIC)}"
            case "array":
                if schema.get("uniqueItems"):
                    raise SpeclintError("the fast check can express uniqueItems only directly on a property")
                return _bounded(f"list[{self._item(schema.get('items', {}))}]", schema, ("minItems", "maxItems"))
            case "object" if "properties" in schema:
                if name is None:
                    raise SpeclintError(f"the fast check needs a definition of its own for {schema}")
                return self._struct(name, schema)
            case "object":
                if "required" in schema or schema.get("additionalProperties") is False:
                    raise SpeclintError(f"the fast check needs the properties of {schema}")
                return f"dict[str, {self._item(schema.get('additionalProperties', {}))}]"
        return {"boolean": "bool", "null": "None"}[kind]

    def _item(self, schema: Schema) -> str:
        hint = self.hint(schema)
        return hint if hint in self._started or hint == "Any" else f"Maybe[{hint}]"

    def _struct(self, name: str, schema: Schema) -> str:
        if name in self._started:
            return name
        self._started.add(name)
        required = schema.get("required", ())
        if set(required) - schema["properties"].keys():
            raise SpeclintError(f"{name} requires a property that it does not describe")
        bases = ["Closed" if schema.get("additionalProperties", True) is not True else "Open", "kw_only=True"]
        fields, checks = [], []
        for key, member in schema["properties"].items():
            if key == self._tags.get(name):
                bases += [f"tag_field={key!a}", f"tag={member['const']!a}"]
                continue
            attribute = _snake_case(key)
            if member is False:  # refused in the data, yet there for code that serves several variants
                fields.append(f"    {attribute}: ClassVar[None] = None")
                continue
            if member.get("uniqueItems"):
                checks += self._uniqueness(attribute, member["items"])
            hint = f"Maybe[{self.hint({word: value for word, value in member.items() if word != 'uniqueItems'})}]"
            if (self._started - self.classes.keys()) & set(re.findall(r"\w+", hint)):
                hint = ascii(hint)  # it names a class that is not complete yet
            options = [*([] if key in required else ["default=None"]), *([f"name={key!a}"] if key != attribute else [])]
            value = "None" if options == ["default=None"] else f"field({', '.join(options)})"
            fields.append(f"    {attribute}: {hint}" + (f" = {value}" if options else ""))
        method = ["", "    def __post_init__(self) -> None:", *checks] if checks else []
        self.classes[name] = "\n".join([f"class {name}({', '.join(bases)}):", *(fields or ["    pass"]), *method, ""])
        return name

    def _uniqueness(self, attribute: str, items: Schema) -> list[str]:
        """Items whose first required string differs are unique. Where it does not, the reference validator looks."""
        target = self._resolve(items)[0]
        key = next(key for key in target["required"] if target["properties"][key].get("type") == "string")
        return [
            f"        items = self.{attribute}",
            f"        if items and len({{item.{_snake_case(key)} for item in items}}) < len(items):",
            '            raise ValueError("items may repeat")',
        ]

    def _find_tags(self, value: Any) -> None:
        if isinstance(value, dict) and isinstance(value.get("oneOf"), list):
            branches = [self._resolve(branch) for branch in value["oneOf"] if branch.get("type") != "null"]
            if len(branches) > 1:
                shared = set.intersection(*(_constant_keys(branch) for branch, _ in branches))
                if not shared:
                    raise SpeclintError(f"the fast check needs a required const to tell apart {value['oneOf']}")
                self._tags |= dict.fromkeys((name for _, name in branches), min(shared))
        for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            self._find_tags(child)

    def _resolve(self, schema: Schema) -> tuple[Schema, str]:
        _, section, name = schema["$ref"].split("/")
        return self._root[section][name], name


def _constant_keys(schema: Schema) -> set[str]:
    return {key for key in schema.get("required", ()) if "const" in schema["properties"][key]}


def _bounded(hint: str, schema: Schema, keywords: tuple[str, ...], pattern: str | None = None) -> str:
    bounds = [f"{_BOUNDS[word]}={schema[word]!a}" for word in keywords if word in schema]
    bounds += [f"pattern={pattern!a}"] if pattern else []
    return f"Annotated[{hint}, msgspec.Meta({', '.join(bounds)})]" if bounds else hint


def string_pattern(schema: Schema) -> str | None:
    """Return a Python pattern that is found only in strings which meet the schema's `pattern` or `format`."""
    if "format" in schema:
        if "pattern" in schema or schema["format"] not in _FORMATS:
            raise SpeclintError(f"the fast check cannot express the format in {schema}")
        return _FORMATS[schema["format"]]
    if "pattern" not in schema:
        return None
    # In Python `$` lets a final newline through, `\d` any script's digits, and `.` a carriage return.
    tokens = _PATTERN_TOKEN.findall(schema["pattern"])
    if any(token in ("(?!", "(?<!") or re.search(r"(?<!\\)\\[sSpP]", token) for token in tokens):
        raise SpeclintError(f"the fast check cannot give {schema['pattern']} its ECMAScript meaning")
    return "(?a)" + "".join(_ECMA_MEANING.get(token, token) for token in tokens)


def _snake_case(key: str) -> str:
    name = re.sub(r"\W", "_", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", key)).lower()
    return f"{name}_" if keyword.iskeyword(name) or name == "field" else name
