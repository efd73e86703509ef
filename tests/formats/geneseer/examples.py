"""Turning the notation of the examples into streams: JSON values, bytes, or a command line."""

import json
import re
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

from formats.geneseer import wire
from speclint import Severity
from support import check, cli, write

DRIVER = [sys.executable, str(Path(__file__).with_name("fake_driver.py"))]


def findings(example, folder, **options):
    if example.startswith("speclint probe"):
        arguments = shlex.split(example)[1:-2]
        found = cli(*arguments, "--timeout", "3", "--output-format", "json", "--", *DRIVER).json["findings"]
        return [SimpleNamespace(rule=each["rule"], severity=Severity(each["severity"])) for each in found]
    for line in example.splitlines():
        label, text = line.split(": ", 1)
        if label == "reply bytes":
            parts = re.findall(r'"(.*?)"|(\w\w)', text)
            write(folder / "replies.ser", b"".join(word.encode() + bytes.fromhex(byte) for word, byte in parts))
        else:
            write(folder / f"{label}.ser", wire.stream(*json.loads(f"[{text}]")))
    return check(folder, **options)
