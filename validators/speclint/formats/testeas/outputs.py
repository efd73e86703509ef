"""What each boolean in an oracle's answer stands for."""

from dataclasses import dataclass
from typing import Literal

from speclint_generated.testeas.models import ContractOutput, ModeOutput, Oracle

__all__ = ["ExpectedOutput", "expected_outputs"]


@dataclass(frozen=True, slots=True, kw_only=True)
class ExpectedOutput:
    """One boolean in an oracle's answer."""

    kind: Literal["require", "ensure", "guarantee"]
    mode: str | None
    """`None` for a guarantee."""
    output: ModeOutput | ContractOutput
    """The element that declares it."""


def expected_outputs(oracle: Oracle) -> list[ExpectedOutput]:
    """Return the booleans that an oracle answers each step with, in the order of the context.

    A global mode gives its ensure, and any other mode its require and then its ensure. In the contract dialect each
    output gives one value; the oracles that Kind 2 generates print the ensures in another order than it lists them.
    """
    expected = []
    for output in oracle.outputs:
        if isinstance(output, ModeOutput) and not output.is_global:
            expected.append(ExpectedOutput(kind="require", mode=output.mode, output=output))
        expected.append(
            ExpectedOutput(kind="guarantee" if output.mode is None else "ensure", mode=output.mode, output=output)
        )
    return expected
