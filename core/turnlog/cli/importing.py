"""The command that turns a saved chat into a script."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from turnlog.cli.app import FILE, Plugins, app, force_option, plugin_option
from turnlog.cli.output import check_output, say
from turnlog.encounter import Encounter
from turnlog.errors import InputError
from turnlog.log import files
from turnlog.log.log import is_log
from turnlog.schema.literals import quote, write
from turnlog.script.reader import Script
from turnlog.text.prose import Line

if TYPE_CHECKING:
    from turnlog.chat.drafting import Draft

SEED = "seed 1"
"""Whatever the posts leave to be rolled falls the same way each time that the draft is played."""


@app.command("import-chat")
@click.argument("file", type=FILE)
@click.option("--use", "ruleset", metavar="RULESET", help="Add the actors and arms that the posts imply.")
@click.option("--game", type=FILE, metavar="LOG_OR_SCRIPT", help="Hold the posts against this game's sheets.")
@click.option("--output", "-o", type=FILE, required=True, metavar="DRAFT.turns", help="Save the script here.")
@force_option
@plugin_option
def import_chat(
    file: Path, ruleset: str | None, game: Path | None, output: Path, force: bool, plugins: Plugins
) -> None:
    """Make a script of a chat, and list the posts that the rules do not bear out.

    FILE is Avrae's posts as copied from Discord or saved by DiscordChatExporter, a Roll20 archive, Foundry's exported
    log, or forum posts in plain text.
    """
    from turnlog.chat.drafting import draft_of
    from turnlog.chat.reading import hooks_for, read_chat

    if bool(ruleset) == bool(game):
        raise InputError("give either --use RULESET, or --game with a log or a script")
    check_output(output, force, file)
    if game:
        check_output(output, force, game)
    head = _head_for(game, output, plugins) if game else [f"use {write(ruleset)}", SEED]
    opening = Encounter.from_script(Script.parse("\n".join(head), folder=output.parent, plugins=plugins))
    hooks = hooks_for(opening.look().stack.book.used)
    chat = read_chat(file, hooks)
    draft = draft_of(chat, head, opening, hooks, trusts_posts=game is None)
    files.write_whole(output, [f"{line}\n".encode() for line in draft.lines])
    say(_summary(draft, f"Read {len(chat.posts)} posts as {chat.format}, and saved {output}."))


def _head_for(game: Path, output: Path, plugins: Plugins) -> list[str]:
    """A script is included. A log is written out, so that the draft needs nothing else."""
    if is_log(game):
        lines = Encounter.load(game, plugins=plugins).script().splitlines()
        has_a_seed = any(line.startswith("seed ") for line in lines)
        uses = max(place for place, line in enumerate(lines, 1) if line.startswith("use "))
        return [*lines[:uses], *([] if has_a_seed else [SEED]), *lines[uses:]]
    script = Script.read(game, plugins=plugins)
    place = Path(os.path.relpath(game, output.parent)).as_posix()
    return [*([] if script.seed is not None else [SEED]), f"include {quote(place)}"]


def _summary(draft: "Draft", opening: str) -> list[Line]:
    counts = draft.counts
    placed = ", ".join(f"{n} in {verb}" for verb, n in counts.most_common() if n and verb not in ("roll", "unread"))
    rolls = f"Rolls placed: {placed or 'none'}. Kept as plain rolls: {counts['roll']}."
    rolls += f" Only in comments: {counts['unread']}."
    verdict = f"Not borne out: {len(draft.findings)}" if draft.findings else "Every roll that was placed is borne out."
    return [Line(opening), Line(rolls), Line(verdict), *(Line(each, depth=1) for each in draft.findings)]
