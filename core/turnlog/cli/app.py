"""The application, and the arguments that commands share."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from turnlog.cli.output import Form, printing
from turnlog.text.markup import DISCORD_LIMIT, SHORTEST_PIECE, markup_of


class _File(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        # No shell expands ~ on Windows.
        return Path(os.path.expanduser(value) if os.name == "nt" else value)


FILE = _File(readable=False)
"""Unchecked here, so that a faulty path gets the same message as from Python."""
COUNT = click.IntRange(min=1)

Plugins = tuple[Path, ...]


def _with_earlier_plugins(context: click.Context, parameter: click.Parameter, named: Plugins) -> Plugins:
    return (*(context.parent.params["plugins"] if context.parent else ()), *named)


log_argument = click.argument("log", type=FILE)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
force_option = click.option("--force", is_flag=True, help="Replace the output file if it exists.")
as_option = click.option("--as", "as_actor", metavar="ACTOR", help="Leave out what this actor may not know.")
plugin_option = click.option(
    "--plugin",
    "plugins",
    type=FILE,
    multiple=True,
    metavar="FILE.py",
    callback=_with_earlier_plugins,
    help="Load a ruleset from a local file. Repeatable.",
)


def posting_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command a `form` to print in."""

    @click.option("--markdown", is_flag=True, help="Print Markdown, to paste into a chat or forum.")
    @click.option("--bbcode", is_flag=True, help="Print BBCode, to paste into a forum.")
    @click.option(
        "--split",
        type=click.IntRange(min=SHORTEST_PIECE),
        is_flag=False,
        flag_value=DISCORD_LIMIT,
        metavar="[N]",
        help=f"Cut it into posts of at most N characters; {DISCORD_LIMIT:,} if not given.",
    )
    @wraps(command)
    def in_form(markdown: bool, bbcode: bool, split: int | None, **others: Any) -> None:
        form = Form(markup_of(markdown, bbcode), split)
        try:
            command(form=form, **others)
        finally:
            with printing():
                form.finish()

    return in_form


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> None:
        # click would answer a closed pipe, as after `| head`, with status 1, which here means a finding.
        with printing():
            super().invoke(context)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@plugin_option
@click.version_option(package_name="turnlog", message="turnlog %(version)s", help="Print the version.")
def app(plugins: Plugins) -> None:
    """A referee for tabletop games: replay, explain and audit any turn.

    \b
    Try it:
      turnlog example wod/cover -o cover.turns
      turnlog play cover.turns -o cover.turnlog
      turnlog explain cover.turnlog 11

    Exit status: 0 all is well, 1 a finding, 2 unusable input, 3 a plugin raised an exception, 4 saved but not printed.
    """
