"""Copy a Stryker report with misspelt statuses spread evenly through it: faults.py SOURCE TARGET COUNT."""

import sys
from pathlib import Path

SOUND, FAULTY = b'"status":"Killed"', b'"status":"Kiled"'

if __name__ == "__main__":
    source, target, count = sys.argv[1:]
    first, *rest = Path(source).read_bytes().split(SOUND)
    faulty = {number * len(rest) // int(count) for number in range(int(count))}
    parts = ((FAULTY if index in faulty else SOUND) + part for index, part in enumerate(rest))
    Path(target).write_bytes(first + b"".join(parts))
