import json
import os
import shutil
import subprocess
import sys
import types

import msgspec
import pytest

from reports import report
from speclint import SpeclintError
from speclint.codegen.json_schema.structs import struct_module
from support import ROOT, write


def accepts(member, value, monkeypatch):
    module = types.ModuleType("fast")
    monkeypatch.setitem(sys.modules, "fast", module)
    exec(struct_module({"title": "Root", "type": "object", "properties": {"x": member}}), vars(module))
    try:
        msgspec.json.decode(json.dumps({"x": value}), type=module.Root)
    except msgspec.ValidationError:
        return False
    return True


@pytest.mark.parametrize(
    ("member", "accepted", "refused"),
    [
        ({"type": "string", "pattern": r"^\d.[$.]\$$"}, ["1é.$"], ["\u0661a.$", "1\r.$", "1a.$\n", "1aa$", None]),
        ({"type": "number", "exclusiveMinimum": 0, "maximum": 1}, [1, 0.5], [0, 0.0, 1.5, 2, True]),
        ({"type": ["integer", "null"]}, [1, None], [1.5, "1"]),
        ({"type": "array", "maxItems": 1, "items": {"enum": ["a"]}}, [[], ["a"]], [["a", "a"], ["b"], [None]]),
        ({"type": "object", "additionalProperties": {"type": "boolean"}}, [{"a": True}], [{"a": 1}, []]),
    ],
)
def test_keywords_keep_their_meaning(member, accepted, refused, monkeypatch):
    assert [value for value in accepted + refused if accepts(member, value, monkeypatch)] == accepted


@pytest.mark.parametrize(
    "member",
    [
        {"type": "integer", "multipleOf": 2},
        {"minimum": 1},
        {"type": "string", "pattern": r"\s"},
        {"type": "string", "format": "date"},
        {"type": "object", "required": ["a"]},
    ],
)
def test_what_cannot_be_proven_stops_generation(member):
    with pytest.raises(SpeclintError, match="the fast check "):
        struct_module({"title": "Root", "type": "object", "properties": {"x": member}})


def test_a_changed_schema_is_drift_and_regenerating_is_all_that_it_takes(here):
    roots = ("validators", "generated", "schemas", "scripts")
    for name in (*roots, "docs/rules"):
        shutil.copytree(ROOT / name, name, ignore=shutil.ignore_patterns("__pycache__"))
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(str(here / name) for name in roots)}

    def run(*arguments):
        return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True).returncode

    schema = here / "schemas/speclint_schemas/stryker/report.schema.json"
    schema.write_text(schema.read_text().replace('"Pending"', '"Pending", "Flaky"'))
    write("a.json", report({"status": "Flaky"}))
    load = "from speclint.formats import stryker as s; assert s.metrics(s.load('a.json')).counts[s.MutantStatus.FLAKY]"
    assert run("-m", "generation", "--check", "stryker") == 1
    assert run("-m", "generation", "stryker") == 0
    assert run("-c", load) == 0
