"""A rule is one function that yields problems. Its docstring is its manual page:

One line that names the flaw.

Why it matters.

Bad:
    an example that breaks this rule and no other

Good:
    the same, mended
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import ModuleType
from typing import NamedTuple, TypeAlias

from speclint.core.findings import Severity
from speclint.core.problems import Problem

Check: TypeAlias = Callable[..., Iterable[Problem] | None]


class Manual(NamedTuple):
    summary: str
    reason: str
    bad: str
    good: str


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    id: str
    severity: Severity
    check: Check
    text: str
    opt_in: bool = False
    fixable: bool = False

    @property
    def format(self) -> str:
        return self.id.partition("/")[0]

    @property
    def manual(self) -> Manual:
        import inspect
        import textwrap

        prose, _, examples = inspect.cleandoc(self.text).partition("\nBad:\n")
        summary, _, reason = prose.partition("\n\n")
        bad, _, good = examples.partition("\nGood:\n")
        return Manual(summary.strip(), reason.strip(), *(textwrap.dedent(text).strip("\n") for text in (bad, good)))


def rule(id: str, severity: Severity, *, opt_in: bool = False, fixable: bool = False) -> Callable[[Check], Rule]:
    """Turn a function into a rule. It yields or returns its problems; an `opt_in` rule runs only when selected."""
    return lambda check: Rule(id, severity, check, check.__doc__ or "", opt_in, fixable)


def syntax_rule(format: str, text: str) -> Rule:
    """Document a format's `syntax` rule. It checks nothing itself: the readers raise `Malformed`."""
    return Rule(f"{format}/syntax", Severity.ERROR, lambda *_: None, text)


def rules_in(*modules: ModuleType) -> list[Rule]:
    """Return the rules that these modules define, so that no rule is registered by hand."""
    found = (value for module in modules for value in vars(module).values() if isinstance(value, Rule))
    return list(dict.fromkeys(found))
