"""Results go to standard output, and messages to standard error."""

import json
import os
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from turnlog.errors import InputError, UnreportedError
from turnlog.kernel.questions import Reply
from turnlog.log import files
from turnlog.log.record import Record
from turnlog.text import prose
from turnlog.text.markup import WRITERS, Markup, in_pieces
from turnlog.text.narration import Remark, narrate, narrate_reply
from turnlog.text.prose import Line

HTML_OPENING, SVG_OPENING = b"<!doctype html>", b'<svg xmlns="http://www.w3.org/2000/svg" class="map"'
_LINES_AT_ONCE = 500
_STYLES = {"heading": "bold", "line": "bold", "detail": "dim", "refusal": "red", "good": "green"}


class Form:
    """How a command prints. With a `limit`, lines are kept until `finish` cuts them into pieces."""

    def __init__(self, markup: Markup = "text", limit: int | None = None) -> None:
        self.markup, self.limit, self.kept = markup, limit, list[Line]()

    def finish(self) -> None:
        pieces = in_pieces(self.kept, self.markup, self.limit) if self.limit else []
        for number, piece in enumerate(pieces, 1):
            print(f"\n----- cut here: {number} of {len(pieces)} -----\n\n{piece}" if number > 1 else piece)


PLAIN = Form()


def say(lines: Iterable[Line], form: Form = PLAIN) -> None:
    if form.limit:
        form.kept += lines
    elif form.markup == "text" and sys.stdout.isatty():
        _say_to_terminal(lines)
    else:
        texts: list[str] = []
        try:
            for text in map(WRITERS[form.markup], lines):
                texts.append(text)
                if len(texts) == _LINES_AT_ONCE:
                    _flush(texts)
        finally:
            _flush(texts)


def _flush(texts: list[str]) -> None:
    whole = "\n".join([*texts, ""])
    texts.clear()
    sys.stdout.write(whole)


def _say_to_terminal(lines: Iterable[Line]) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(color_system=None if os.environ.get("NO_COLOR") else "auto")
    for line in lines:
        margin, text, cite = prose.pieces(line)
        body = Text.assemble((text, _STYLES.get(line.style, "")), (cite, "dim"))
        for number, row in enumerate(body.wrap(console, max(console.width - len(margin), 20))):
            row.rstrip()
            console.print(Text.assemble((" " * len(margin) if number else margin, "cyan"), row), soft_wrap=True)


def say_json(value: Any) -> None:
    text = json.dumps(value, ensure_ascii=False, default=str)
    print(text if text.isprintable() else json.dumps(value, default=str))


@contextmanager
def printing(saved: str = "") -> Iterator[None]:
    """A reader that has gone, as after `| head`, ends the printing and nothing else, so the exit status still tells.

    `saved` says what is already on disk, for when printing fails in another way.
    """
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        abandon_output()
    except OSError as error:
        if not saved:
            raise
        abandon_output()
        raise UnreportedError(f"{saved}, but the result could not be printed: {error.strerror}") from error


def abandon_output() -> None:
    """So that Python does not try the same stream again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def complain(message: str) -> None:
    with printing():
        pass
    print("\n".join(map(prose.printable, message.split("\n"))), file=sys.stderr)


def check_output(path: Path, force: bool, *inputs: Path) -> None:
    """Even --force does not write over what the command reads."""
    for source in inputs:
        if path.exists() and source.exists() and path.samefile(source):
            raise InputError(f"{path} is this command's input; write to another file")
    files.refuse_overwrite(path, force)
    if not path.parent.is_dir():
        raise InputError(f"{path} cannot be written: there is no folder {path.parent}")


def check_report(path: Path, force: bool, opening: bytes, *inputs: Path) -> None:
    """A report may replace an earlier report, but nothing else without --force."""
    if path.is_file():
        with path.open("rb") as file:
            force = force or file.read(len(opening) + 3).removeprefix(BOM_UTF8)[: len(opening)] in (opening, b"")
    check_output(path, force, *inputs)


def tell(outcome: Record | Reply | Remark, as_json: bool = False, form: Form = PLAIN) -> None:
    if isinstance(outcome, Remark):
        complain(outcome.text) if as_json else say([Line(outcome.text, "detail", 3)], form)
    elif as_json:
        say_json(outcome.to_json())
    else:
        say(narrate(outcome) if isinstance(outcome, Record) else narrate_reply(outcome), form)
