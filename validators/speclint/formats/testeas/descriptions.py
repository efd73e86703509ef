"""The steps and modes that a case's description names, in the two styles that Kind 2 has written."""

import re

_STEP = r"(?:then )?at step ([0-9]{1,18}),|(?:and at|until the) last step \(([0-9]{1,18})\)"
_STEPS = re.compile(rf"\n[ \t]*+(?:{_STEP})")
_MODES = re.compile(rf"\n[ \t]*+(?:initial state:|{_STEP}),? activates (?P<modes>.*)")
_SEPARATOR = re.compile(r" and |, ")


def last_step(description: str) -> int | None:
    return max((int(first or second) for first, second in _STEPS.findall(f"\n{description}")), default=None)


def modes(description: str) -> list[str]:
    """Return each mode once. Several words in a row are someone's prose, not a name."""
    lists = dict.fromkeys(line["modes"] for line in _MODES.finditer(f"\n{description}"))
    names = (name.strip().rstrip(".,") for each in lists for name in _SEPARATOR.split(each))
    return [name for name in dict.fromkeys(names) if name and " " not in name]
