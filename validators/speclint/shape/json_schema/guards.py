"""Keeping the validator out of branches that a tag has ruled out.

To explain a failed `oneOf`, it collects the errors of every branch in full. Where several branches recurse, that
doubles time and memory at each level of the data.
"""

from typing import Any
from urllib.parse import unquote

from speclint.shape.json_schema.subschemas import map_subschemas

GUARD = "x-speclint-guard"


def guarded(root: Any) -> Any:
    """Return an equivalent schema, of any draft, in which a branch with the wrong tag fails on that tag alone."""

    def rewrite(schema: Any) -> Any:
        if not isinstance(schema, dict) or (schema is not root and ("$id" in schema or "id" in schema)):
            return schema  # references below another id mean something else
        result = map_subschemas(schema, rewrite)
        for keyword in {"anyOf", "oneOf"} & schema.keys():
            tests = [_tag_test(root, branch) for branch in schema[keyword]]
            if sum(test is not None for test in tests) > 1:
                result[keyword] = [
                    branch if test is None else {"allOf": [test, {"anyOf": [{"not": test, GUARD: True}, branch]}]}
                    for test, branch in zip(tests, result[keyword], strict=True)
                ]
        return result

    return rewrite(root)


def _tag_test(root: Any, branch: Any) -> dict[str, Any] | None:
    """Return a schema for the properties that a branch fixes to one value. All that fits the branch fits this."""
    branch = _target(root, branch)
    tags = {}
    for key, member in branch.get("properties", {}).items():
        member = _target(root, member)
        if "const" in member or len(member.get("enum", ())) == 1:
            tags[key] = {"enum": [member["const"]] if "const" in member else member["enum"]}
    required = [key for key in tags if key in branch.get("required", ())]
    return {"properties": tags, **({"required": required} if required else {})} if tags else None


def _target(root: Any, schema: Any) -> dict[str, Any]:
    if isinstance(schema, dict) and (reference := schema.get("$ref")) is not None:
        schema = root if reference.startswith("#/") else None
        for step in unquote(reference).split("/")[1:]:
            schema = schema.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(schema, dict) else None
    return schema if isinstance(schema, dict) and "$ref" not in schema else {}
