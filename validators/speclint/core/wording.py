"""Helpers for messages. Text from a file enters a message only through `quote` or `describe`."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

VALUES = re.compile(r'"(?:[^"\\]|\\.)*"|-?\d+(?:[.,]\d+)*')  # what a message quotes from a file

_LONGEST_QUOTE = 80
_LONGEST_LIST = 10
_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}


def printable(text: str) -> str:
    """Escape all that a terminal or a CI log could act on: controls, line breaks, direction marks, surrogates."""
    if not text.isprintable():
        text = "".join(character if character.isprintable() else _escape(character) for character in text)
    # GitHub's runner obeys `##[command]` anywhere in a line, and `::command` at the start of one.
    text = text.replace("##[", "##\\u005b")
    return text.replace(":", "\\u003a", 1) if text.lstrip().startswith("::") else text


def _escape(character: str) -> str:
    code = ord(character)
    return _ESCAPES.get(character) or (f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}")


def quote(text: str) -> str:
    """Return text in double quotes, shortened in the middle and safe to print."""
    if len(text) > _LONGEST_QUOTE:
        text = f"{text[: _LONGEST_QUOTE // 2]}...{text[-_LONGEST_QUOTE // 2 :]}"
    return printable('"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"')


def describe(value: object) -> str:
    """Name a value without ever printing a whole object or list."""
    if isinstance(value, str):
        return quote(value)
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list):
        return "a list"
    text = str(value)
    return printable(text) if len(text) <= _LONGEST_QUOTE else f"{text[:20]}... ({len(text)} characters)"


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def either(options: Sequence[str]) -> str:
    """Join options as `a, b or c`."""
    if len(options) > _LONGEST_LIST:
        options = [*options[:_LONGEST_LIST], f"{len(options) - _LONGEST_LIST} more"]
    return f"{', '.join(options[:-1])} or {options[-1]}" if len(options) > 1 else "".join(options)


def closest(word: str, candidates: Iterable[str], *, likeness: float = 0.7) -> str | None:
    """Return the candidate that `word` is probably a slip for. Case, `_` and `-` do not count."""
    return _closest(word[:200], tuple(candidates), likeness)


@lru_cache(maxsize=256)  # a producer makes the same slip thousands of times
def _closest(word: str, candidates: tuple[str, ...], likeness: float) -> str | None:
    import difflib

    folded = {_fold(candidate): candidate for candidate in candidates}
    matches = difflib.get_close_matches(_fold(word), folded, n=1, cutoff=likeness)
    return folded[matches[0]] if matches else None


def _fold(word: str) -> str:
    return word.casefold().replace("_", "").replace("-", "")


def suggestion(word: str, candidates: Iterable[str]) -> str:
    """Return `; did you mean "x"?` to end a message with, or nothing."""
    match = closest(word, candidates)
    return f"; did you mean {quote(match)}?" if match is not None else ""
