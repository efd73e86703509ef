"""Seeded damage to JSON-like data, for tests and comparisons."""

import copy
import random
from collections.abc import Iterator
from typing import Any

ODD_VALUES: list[Any] = [
    None,
    True,
    0,
    -1,
    1.0,
    1.5,
    101,
    2**64,
    "",
    "x",
    "1\n",
    "\u0661",
    [],
    ["x"],
    [1],
    {},
    {"x": 1},
]


def slots(data: Any) -> Iterator[tuple[Any, Any]]:
    """Yield every container with each of its keys or indexes."""
    for step in list(data) if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, step
        yield from slots(data[step])


def damaged(data: Any, rng: random.Random) -> Any:
    """Return a copy in which one value is replaced, dropped, repeated or renamed."""
    data = copy.deepcopy(data)
    places = list(slots(data))
    if not places:
        return data
    container, step = rng.choice(places)
    match rng.choice(["replace", "replace", "borrow", "drop", "repeat or rename"]):
        case "replace":
            container[step] = copy.deepcopy(rng.choice(ODD_VALUES))
        case "borrow":
            other, other_step = rng.choice(places)
            container[step] = copy.deepcopy(other[other_step])
        case "drop":
            del container[step]
        case _ if isinstance(container, list):
            container.append(copy.deepcopy(container[step]))
        case _:
            container[f"{step}s"] = container.pop(step)
    return data
