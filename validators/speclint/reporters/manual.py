"""Rules as `speclint rules`, `speclint explain` and the reference in the docs show them."""

import textwrap
from collections.abc import Sequence

from speclint.core.rules import Rule


def traits(rule: Rule) -> str:
    return ", ".join([rule.severity, *(["opt-in"] * rule.opt_in), *(["fixable"] * rule.fixable)])


def table(rules: Sequence[Rule]) -> str:
    id_width = max(len(rule.id) for rule in rules)
    traits_width = max(len(traits(rule)) for rule in rules)
    return "".join(f"{rule.id:{id_width}}  {traits(rule):{traits_width}}  {rule.manual.summary}\n" for rule in rules)


def explanation(rule: Rule) -> str:
    summary, reason, bad, good = rule.manual
    prose = [textwrap.fill(paragraph, 80, break_on_hyphens=False) for paragraph in [summary, *reason.split("\n\n")]]
    examples = [f"{title}:\n{textwrap.indent(text, '    ')}" for title, text in (("Bad", bad), ("Good", good))]
    return "\n\n".join([f"{rule.id} ({traits(rule)})", *prose, *examples]) + "\n"


def markdown(rule: Rule) -> str:
    summary, reason, bad, good = rule.manual
    return f"{summary}\n\n{reason}\n\nBad:\n\n```\n{bad}\n```\n\nGood:\n\n```\n{good}\n```\n"
