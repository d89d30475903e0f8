"""Commands that read a log: show, state, explain and view."""

from pathlib import Path
from typing import Annotated

import typer

from turnlog.cli.app import As, Force, Json, LogPath, Markdown, Plugins, app, plugins
from turnlog.cli.output import check_report, complain, say, say_json
from turnlog.cli.playing import tell
from turnlog.encounter import Encounter
from turnlog.engine.errors import InputError
from turnlog.log import files
from turnlog.log.log import Log
from turnlog.referee import explain as explaining
from turnlog.referee import views
from turnlog.referee.export import as_script
from turnlog.referee.prose import printable


@app.command()
def show(
    log: LogPath,
    first: Annotated[int | None, typer.Option("--from", metavar="N", help="Start at this record.")] = None,
    last: Annotated[int | None, typer.Option("--to", metavar="N", min=1, help="Stop after this record.")] = None,
    as_actor: As = None,
    script: Annotated[bool, typer.Option("--script", help="Print a script that plays to the same events.")] = False,
    markdown: Markdown = False,
    as_json: Json = False,
    plugin: Plugins = None,
) -> None:
    """Print a log's records. It needs no plugin."""
    if script and markdown:
        raise InputError("--script is for a file and --markdown for a chat; choose one")
    stored = Log.read(log)
    if first is not None:
        stored.check_number(first)
        if last is not None and last < first:
            raise InputError(f"--to {last} comes before --from {first}")
    viewer = None if as_actor is None else views.viewer_named(stored, as_actor)
    if script and as_json:
        say_json({"script": "".join(f"{line}\n" for line in as_script(stored, first or 1, last, viewer))})
    elif script:
        for line in as_script(stored, first or 1, last, viewer):
            print(printable(line))
    else:
        for record in stored.records(first or 1, last, viewer):
            if viewer is None or record.seen:
                tell(record, as_json, markdown)
    stored.require_whole()


@app.command()
def state(
    log: LogPath,
    at: Annotated[int | None, typer.Option(metavar="N", help="After this record, instead of the last.")] = None,
    as_actor: As = None,
    as_json: Json = False,
    markdown: Markdown = False,
    plugin: Plugins = None,
) -> None:
    """Print the world as it stands."""
    encounter = Encounter.load(log, plugins=plugins(plugin))
    found, n = encounter.state(at, viewer=as_actor), len(encounter) if at is None else at
    say_json(views.state_json(found, n)) if as_json else say(views.state_lines(found, n), markdown)
    encounter.log.require_whole()


@app.command()
def explain(
    log: LogPath,
    n: Annotated[int, typer.Argument(metavar="N", help="The record's number.")],
    markdown: Markdown = False,
    as_actor: As = None,
    as_json: Json = False,
    plugin: Plugins = None,
) -> None:
    """Explain one ruling: its dice, arithmetic, rules and sources."""
    stored = Log.read(log)
    viewer = None if as_actor is None else views.viewer_named(stored, as_actor)
    if as_json:
        say_json(explaining.explanation_json(stored, n, viewer))
    else:
        say(explaining.explain(stored, n, viewer), markdown)
    stored.require_whole()


@app.command()
def view(
    log: LogPath,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PAGE", help="The HTML file to write.")],
    as_actor: As = None,
    title: Annotated[str | None, typer.Option(help="The page's heading; by default, the log's name.")] = None,
    force: Force = False,
    as_json: Json = False,
    plugin: Plugins = None,
) -> None:
    """Write the replay as one HTML page that works offline."""
    check_report(output, force, b"<!doctype html>", log)
    encounter = Encounter.load(log, plugins=plugins(plugin))
    page = encounter.page(viewer=as_actor, title=title or log.stem).encode(errors="replace")
    files.write_whole(output, [page])
    say_json({"page": str(output), "bytes": len(page)}) if as_json else complain(f"Saved {output}.")
    encounter.log.require_whole()
