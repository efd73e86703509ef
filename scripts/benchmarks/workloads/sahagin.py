"""Writes a sound data directory in the style of Sahagin's writer: FOLDER RESULTS.

A test has one to eight statements, with a screenshot after each. One test in ten fails, with a long trace.
"""

import random
import sys
from pathlib import Path
from typing import Any

import yaml

_TESTS_PER_CLASS = 20
_PAGE_METHODS = 200
_TRACE = "".join(f"\n\tat org.junit.runners.Runner{depth}.run(Runner{depth}.java:{depth * 7})" for depth in range(40))

Data = dict[str, Any]


def write_directory(folder: Path, results: int) -> None:
    chance = random.Random(1)
    helpers = [_helper(number) for number in range(_PAGE_METHODS)]
    classes: dict[str, list[str]] = {}
    tests = []
    for number in range(results):
        owner = f"com.example.shop.Case{number // _TESTS_PER_CLASS}Test"
        calls = chance.choices(helpers, k=chance.randint(1, 8))
        test = _method(owner, f"scenario{number}", "void", [_call(helper) for helper in calls])
        classes.setdefault(owner, []).append(test["key"])
        tests.append(test)
        _write(folder / "runResults" / owner / test["name"], _result(test, calls, chance))
    page = {"key": helpers[0]["classKey"], "qname": helpers[0]["classKey"], "type": "page"}
    tree = {
        "rootClassTable": {
            "classes": [{"methodKeys": keys, "key": key, "qname": key} for key, keys in classes.items()]
        },
        "rootMethodTable": {"methods": tests},
        "subClassTable": {"classes": [page]},
        "subMethodTable": {"methods": helpers},
        "formatVersion": "0.9.2",
    }
    _write(folder / "srcTree", tree)


def _method(owner: str, name: str, types: str, codes: list[Data]) -> Data:
    body = [{"startLine": line, "endLine": line, "code": code} for line, code in enumerate(codes, 10)]
    return {"name": name, "classKey": owner, "codeBody": body, "key": f"{owner}.{name}-{types}"}


def _helper(number: int) -> Data:
    method = _method("com.example.shop.Page", f"fill{number}", "String", [{"original": "go();", "type": "unknown"}])
    return {**method, "testDoc": "「{text}」を入力", "argVariables": ["text"]}


def _call(helper: Data) -> Data:
    return {
        "args": [{"original": '"tea"', "type": "string", "value": "tea"}],
        "methodKey": helper["key"],
        "original": f'page.{helper["name"]}("tea");',
        "type": "method",
        "thisInstance": {"original": "page", "type": "unknown"},
    }


def _result(test: Data, calls: list[Data], chance: random.Random) -> Data:
    def stack(index: int) -> list[Data]:
        inner = [{"methodKey": calls[index]["key"], "codeBodyIndex": 0, "line": 10}] if index % 2 else []
        return [*inner, {"methodKey": test["key"], "codeBodyIndex": index, "line": 10 + index}]

    images = f"/home/ci/shop/sahagin-intermediate-data/captures/{test['classKey']}/{test['name']}"
    captures = [
        {"executionTime": chance.randrange(900), "path": f"{images}/{index + 1:03}.png", "stackLines": stack(index)}
        for index in range(len(calls))
    ]
    result: Data = {}
    if chance.random() < 0.1:
        message = "java.lang.AssertionError: expected:<1> but was:<2>"
        result["runFailures"] = [{"message": message, "stackLines": stack(0), "stackTrace": message + _TRACE}]
    result |= {"executionTime": 900 * len(calls), "lineScreenCaptures": captures}
    return result | {"formatVersion": "0.9.2", "rootMethodKey": test["key"]}


def _write(path: Path, data: Data) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = yaml.dump(data, Dumper=yaml.CSafeDumper, default_flow_style=None, sort_keys=False, allow_unicode=True)
    path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write_directory(Path(sys.argv[1]), int(sys.argv[2]))
