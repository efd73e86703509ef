"""Runs the examples in each rule's manual.

`tests/formats/NAME/examples.py` has `findings(example, folder, **options)`, which completes an example to real files
in a folder and checks them.
"""

import importlib
import re

import pytest

from speclint import Severity
from speclint.api.registry import all_rules

each_rule = pytest.mark.parametrize("rule", all_rules(), ids=lambda rule: rule.id)


def broken_rules(rule, example, folder):
    """Return the rule itself if it is broken, and any other that gives more than an info."""
    examples = importlib.import_module(f"formats.{rule.format}.examples")
    findings = examples.findings(example, folder, extend_select=[rule.id])
    return {each.rule for each in findings if each.rule == rule.id or each.severity is not Severity.INFO}


@each_rule
def test_bad_example_breaks_this_rule_alone(rule, tmp_path):
    assert broken_rules(rule, rule.manual.bad, tmp_path) == {rule.id}


@each_rule
def test_good_example_breaks_none(rule, tmp_path):
    assert broken_rules(rule, rule.manual.good, tmp_path) == set()


@each_rule
def test_manual_is_complete(rule):
    assert re.fullmatch(r"[a-z]+/[a-z0-9]+(-[a-z0-9]+)*", rule.id)
    assert all(rule.manual)
    assert "\n" not in rule.manual.summary
    assert not rule.opt_in or rule.severity is Severity.WARNING


def test_ids_are_distinct():
    ids = [rule.id for rule in all_rules()]
    assert sorted(ids) == sorted(set(ids))
