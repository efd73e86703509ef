"""One line per finding, for editors and grep."""

from speclint.core.findings import place
from speclint.core.wording import printable
from speclint.reporters.presentation import Presentation
from speclint.reporters.terminal import Paint, summary


def render(presentation: Presentation) -> str:
    paint = Paint(presentation.color)
    lines = [
        f"{paint('bold', place(finding))}: {paint(finding.severity, f'{finding.severity}[{finding.rule}]')} "
        + printable(finding.message)
        for finding in presentation.shown
    ]
    return "".join(f"{line}\n" for line in [*lines, *summary(presentation)])
