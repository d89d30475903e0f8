"""The command line. Commands read their arguments, call the layers below, and print."""

import gc
import os
import sys
import warnings

from turnlog.cli import disputes, importing, playing, reading, rulesets, serving, simulating
from turnlog.cli.app import app
from turnlog.cli.output import abandon_output, complain, printing
from turnlog.errors import TurnlogError, TurnlogWarning

__all__ = ["app", "disputes", "importing", "main", "playing", "reading", "rulesets", "serving", "simulating"]


def main() -> None:
    # What was imported lives as long as the process, so the collector need not walk it again, even at exit.
    # Little that a command makes is in a cycle, so it need not run often either.
    gc.freeze()
    gc.set_threshold(20_000)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    with warnings.catch_warnings():
        warnings.simplefilter("always", TurnlogWarning)
        warnings.showwarning = lambda message, *_: complain(str(message))
        try:
            _run()
        except TurnlogError as error:
            complain(str(error))
            if os.environ.get("TURNLOG_TRACEBACK"):
                raise
            sys.exit(error.exit_status)
        except OSError as error:
            abandon_output()
            complain(f"{error.filename or 'standard output'}: {error.strerror}")
            sys.exit(2)


def _run() -> None:
    try:
        # On Windows click would otherwise expand %%, $$ and * in every argument, a line's notes included.
        app(prog_name="turnlog", windows_expand_args=False)
    finally:
        with printing():
            pass
