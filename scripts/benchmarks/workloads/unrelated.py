"""Write what a repository holds beside reports, for the hook to pass over: unrelated.py FOLDER COUNT."""

import json
import random
import sys
from pathlib import Path

KINDS = {
    "py": b"def total(items):\n    return sum(items)\n" * 100,
    "json": json.dumps({"name": "shop", "files": ["dist"], "keywords": ["a"] * 200}, indent=2).encode(),
    "yaml": b"name: build\nsteps:\n" + b"  - run: make\n" * 100,
    "xml": b'<?xml version="1.0"?>\n<project>' + b"<module>a</module>\n" * 100 + b"</project>",
    "md": b"# Notes\n\n" + b"Some words.\n" * 300,
    "js": b"export function total(items) { return items.length; }\n" * 100,
    "html": b"<!DOCTYPE html>\n<html><body>" + b"<p>Some words.</p>\n" * 200 + b"</body></html>",
    "png": b"\x89PNG\r\n\x1a\n" + random.Random(1).randbytes(200_000),
}

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    for number in range(int(sys.argv[2])):
        extension = list(KINDS)[number % len(KINDS)]
        (folder / f"file{number}.{extension}").write_bytes(KINDS[extension])
