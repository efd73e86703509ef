"""Probing stand-ins for an oracle."""

import sys

from support import cli_findings, write


def context(outputs, attributes='path="oracle"'):
    return f'<data system="pump"><oracle {attributes}>{outputs}</oracle><tests>unit.xml</tests></data>'


def python(code):
    return [sys.executable, "-uc", f"import os, sys, time\n{code}"]


def answering(*answers):
    """Return a command that writes the next of these after each step, and then exits."""
    return python(f"for answer in {answers!r}: input(); os.write(1, answer.encode())")


def example_findings(example, folder):
    """Check an example that has the outputs of a context, and the lines that its oracle answers one step with."""
    outputs, *lines = example.split("\nanswer: ")
    path = write(folder / "tests.xml", context(outputs))
    command = answering("".join(f"{line}\n" for line in lines if line != "(none)"))
    return cli_findings(["probe", "oracle", path, "--input", "1"], "--", *command)
