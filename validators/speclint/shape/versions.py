"""Older versions of a schema are kept as differences from the newest."""

from typing import Any


def patched(schema: Any, patch: Any) -> Any:
    """Apply a JSON Merge Patch (RFC 7386), in which null removes a key. Neither argument is changed."""
    if not isinstance(patch, dict):
        return patch
    result = dict(schema) if isinstance(schema, dict) else {}
    for key, change in patch.items():
        if change is None:
            result.pop(key, None)
        else:
            result[key] = patched(result.get(key), change)
    return result
