"""The entry point: parse the arguments, run one command, and end quietly whatever happens."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from speclint import __version__
from speclint.cli import reference, validate
from speclint.cli.output import CANNOT, complain
from speclint.core.jobs import failure_of

_INTERRUPTED = 130
_PIPE_CLOSED = 141
_EXIT_CODES = "exit codes: 0 no errors, 1 errors, 2 speclint could not do what was asked"


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        options = _parser().parse_args(arguments)
        code = int(options.command(options))
        sys.stdout.flush()
        return code
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return _PIPE_CLOSED
    except OSError as error:
        complain(f"{error.filename or 'output'}: {(error.strerror or str(error)).lower()}")
    except Exception as error:
        complain(str(failure_of(None, error)))
    return CANNOT


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="speclint", description="Check the files that test tools hand to each other.", epilog=_EXIT_CODES
    )
    parser.add_argument("--version", action="version", version=f"speclint {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (validate, reference):
        module.register(commands)
    return parser
