"""Turning the notation of the examples into streams: JSON values, bytes, or a command line."""

import json
import re
import shlex
import sys
from pathlib import Path

from formats.geneseer import wire
from support import check, cli_findings, write

DRIVER = [sys.executable, str(Path(__file__).with_name("fake_driver.py"))]


def findings(example, folder, **options):
    if example.startswith("speclint probe"):
        arguments = shlex.split(example)[1:-2]
        return cli_findings(arguments, "--timeout", "3", "--", *DRIVER)
    for line in example.splitlines():
        label, text = line.split(": ", 1)
        if label == "reply bytes":
            parts = re.findall(r'"(.*?)"|(\w\w)', text)
            write(folder / "replies.ser", b"".join(word.encode() + bytes.fromhex(byte) for word, byte in parts))
        else:
            write(folder / f"{label}.ser", wire.stream(*json.loads(f"[{text}]")))
    return check(folder, **options)
