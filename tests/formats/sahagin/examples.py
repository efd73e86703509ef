"""Completing a fragment to a sound data directory. A comment line names the file that the text after it goes to."""

import re
import textwrap

from support import check, write

RESULT = "runResults/CartTest/pays"
RESULT_KEYS = {"formatVersion": "0.9.2", "rootMethodKey": "CartTest.pays-void", "executionTime": "1000"}


def statement(line):
    return f"{{startLine: {line}, endLine: {line}, code: {{type: unknown, original: x}}}}"


def method_table(body):
    return "\n  methods:\n  - key: CartPage.pay-void\n    classKey: CartPage\n    name: pay\n" + textwrap.indent(
        body, "    "
    )


TREE_KEYS = {
    "formatVersion": "0.9.2",
    "rootClassTable": "{classes: [{key: CartTest, qname: CartTest}]}",
    "subClassTable": "{classes: [{key: CartPage, qname: CartPage}]}",
    "rootMethodTable": "{methods: [{key: CartTest.pays-void, classKey: CartTest, name: pays, "
    f"codeBody: [{statement(12)}, {statement(13)}]}}]}}",
    "subMethodTable": method_table(f"codeBody: [{statement(30)}]"),
}


def completed(fragment, keys):
    """Add the keys that a fragment lacks after it, so that its own positions hold."""
    missing = (f"{key}: {value}\n" for key, value in keys.items() if not re.search(f"(?m)^{key}:", fragment))
    return fragment.rstrip("\n") + "\n" + "".join(missing)


def result(fragment=""):
    return completed(fragment, RESULT_KEYS)


def tree(fragment=""):
    """Complete some tables, or the keys of a method. Those then begin on line 6, in column 5."""
    if re.match("codeBody|argVariables|testDoc|varLengthArgIndex|capture", fragment):
        fragment = "subMethodTable:" + method_table(fragment)
    return completed(fragment, TREE_KEYS)


def findings(example, folder, **options):
    if example.startswith("# "):
        parts = re.split(r"(?m)^# (.*)\n", example)[1:]
        files = {name: (tree if name.endswith("srcTree") else result)(text) for name, text in pairs(parts)}
    elif re.match(r"\w+Table|codeBody|argVariables", example):
        unused = {"subMethodTable": "{}"} if example.startswith("subClassTable") else {}
        files = {"srcTree": tree(completed(example, unused))}
    else:
        is_whole = re.match(r"\w+Version.*\nroot", example)
        files = {RESULT: example if is_whole else result(example)}
        if version := re.fullmatch("formatVersion: .*", example):
            files["srcTree"] = tree(version[0])
    for name, text in {"srcTree": tree(), "captures/CartTest/pays/001.png": b"\x89PNG", **files}.items():
        write(folder / name, text)
    # Of two versions that differ, one is always unsupported too.
    compares = options.get("extend_select") == ["sahagin/version-mismatch"]
    return check(folder, ignore=["sahagin/unsupported-version"] if compares else [], **options)


def pairs(items):
    return zip(items[::2], items[1::2], strict=True)
