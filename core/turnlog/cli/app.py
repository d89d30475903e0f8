"""The application, and the arguments that commands share."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

LogPath = Annotated[Path, typer.Argument(metavar="LOG", help="A .turnlog file.", show_default=False)]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Markdown = Annotated[bool, typer.Option("--markdown", help="Print Markdown, to paste into a chat or forum.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]
As = Annotated[str | None, typer.Option("--as", metavar="ACTOR", help="Leave out what this actor may not know.")]
Plugins = Annotated[
    list[Path] | None, typer.Option("--plugin", metavar="FILE.py", help="Load a ruleset from a local file. Repeatable.")
]

_named_before_the_command: list[Path] = []


def plugins(named: list[Path] | None) -> list[Path]:
    return [*_named_before_the_command, *(named or ())]


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"turnlog {version('turnlog')}")
        raise typer.Exit


@app.callback()
def turnlog(
    plugin: Plugins = None,
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_version, is_eager=True)
    ] = False,
) -> None:
    """A referee for tabletop games: replay, explain and audit any turn.

    \b
    Try it:
      turnlog example wod/cover > cover.turns
      turnlog play cover.turns -o cover.turnlog
      turnlog explain cover.turnlog 11

    Exit status: 0 all is well, 1 a finding, 2 unusable input, 3 a plugin raised an exception.
    """
    _named_before_the_command[:] = plugin or ()
