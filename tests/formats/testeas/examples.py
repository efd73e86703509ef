"""Completing a fragment to a sound folder of files."""

import itertools
import re

from formats.testeas.oracles import example_findings
from support import check, write

ORACLE = '<oracle path="oracle">\n{}\n</oracle>'
OUTPUT = '<output global="false">idle</output>'
CASE = '<testcase path="{0}" name="{0}" format="{1}">Runs.</testcase>'


def context(text):
    if " cmd=" in text:
        return text
    text = re.sub("</?data[^>]*>", "", text)
    if "<oracle" not in text:
        text = ORACLE.format(text) if "<output" in text else ORACLE.format(OUTPUT) + text
    return f'<data system="pump">\n{text}\n{"" if "<tests" in text else "<tests>unit.xml</tests>"}\n</data>'


def complete(text):
    if re.search("<(oracle|output|tests|bin)", text):
        return context(text)
    name = "" if "<deadlock" in text else ' name="unit tests"'
    return text if "<data" in text else f'<data system="pump"{name}>\n{text}\n</data>'


def findings(example, folder, **options):
    if "\nanswer: " in example:
        return example_findings(example, folder)
    first, *rest = re.split(r"(?m)^# (\S+)\n", example)
    files = dict(zip(rest[::2], rest[1::2], strict=True))
    if first:
        files["main.xml"] = first
    if not any(name.endswith(".xml") for name in files):
        files["main.xml"] = "\n".join(CASE.format(name, name.rpartition(".")[2]) for name in files)
    files = {name: complete(text) if name.endswith(".xml") else text for name, text in files.items()}
    numbers = itertools.count()
    for name in ("a.csv", "b.csv", "pump/a.csv", "sound.csv"):
        files.setdefault(name, f"level,int,{next(numbers)}")
    files.setdefault("unit.xml", complete(CASE.format("sound.csv", "csv")))
    files.setdefault("oracle", "")
    for name, text in files.items():
        write(folder / name, text)
    write(folder / "run", "")
    return check(folder, **options)
