"""Commands that read a log: show, state, explain and view."""

from itertools import chain
from pathlib import Path

import click

from turnlog.cli.app import (
    COUNT,
    FILE,
    Plugins,
    app,
    as_option,
    force_option,
    json_option,
    log_argument,
    plugin_option,
    posting_options,
)
from turnlog.cli.output import HTML_OPENING, SVG_OPENING, Form, check_report, complain, say, say_json
from turnlog.encounter import Encounter
from turnlog.errors import InputError
from turnlog.log import files
from turnlog.log.log import Log
from turnlog.log.viewers import viewer_named
from turnlog.text import explain as explaining
from turnlog.text import state_report
from turnlog.text.export import as_script
from turnlog.text.narration import narrate
from turnlog.text.prose import printable


@app.command()
@log_argument
@click.option("--from", "first", type=int, metavar="N", help="Start at this record.")
@click.option("--to", "last", type=COUNT, metavar="N", help="Stop after this record.")
@as_option
@click.option("--script", is_flag=True, help="Print a script that plays to the same events.")
@posting_options
@json_option
@plugin_option
def show(
    log: Path,
    first: int | None,
    last: int | None,
    as_actor: str | None,
    script: bool,
    form: Form,
    as_json: bool,
    plugins: Plugins,
) -> None:
    """Print a log's records. It needs no plugin."""
    if script and (form.markup != "text" or form.limit):
        raise InputError("--script is for a file and --markdown, --bbcode and --split for a chat; choose one")
    stored = Log.read(log, indexed=True)
    if first is not None:
        stored.check_number(first)
        if last is not None and last < first:
            raise InputError(f"--to {last} comes before --from {first}")
    viewer = None if as_actor is None else viewer_named(stored, as_actor)
    if script and as_json:
        say_json({"script": "".join(f"{line}\n" for line in as_script(stored, first or 1, last, viewer))})
    elif script:
        for line in as_script(stored, first or 1, last, viewer):
            print(printable(line))
    else:
        records = (each for each in stored.records(first or 1, last, viewer) if viewer is None or each.seen)
        if as_json:
            for record in records:
                say_json(record.to_json())
        else:
            say(chain.from_iterable(map(narrate, records)), form)
    stored.require_whole()


@app.command()
@log_argument
@click.option("--at", type=int, metavar="N", help="After this record, instead of the last.")
@click.option("--brief", is_flag=True, help="Only who is up, who is hurt and what changed.")
@click.option("--since", type=int, metavar="N", help="Be brief, and tell what changed after this record.")
@as_option
@json_option
@posting_options
@plugin_option
def state(
    log: Path,
    at: int | None,
    brief: bool,
    since: int | None,
    as_actor: str | None,
    as_json: bool,
    form: Form,
    plugins: Plugins,
) -> None:
    """Print the world as it stands."""
    encounter = Encounter.load(log, plugins=plugins)
    found, n = encounter.state(at, viewer=as_actor), len(encounter) if at is None else at
    if as_json:
        say_json(state_report.state_json(found, n))
    elif brief or since is not None:
        say(encounter.brief(at, viewer=as_actor, since=since), form)
    else:
        say(state_report.state_lines(encounter.look(0).stack, found, n), form)
    encounter.log.require_whole()


@app.command()
@log_argument
@click.argument("n", type=int)
@click.option("--brief", is_flag=True, help="Only the dice and what came of them.")
@posting_options
@as_option
@json_option
@plugin_option
def explain(log: Path, n: int, brief: bool, form: Form, as_actor: str | None, as_json: bool, plugins: Plugins) -> None:
    """Explain record N: its dice, arithmetic, rules and sources."""
    stored = Log.read(log, indexed=True)
    viewer = None if as_actor is None else viewer_named(stored, as_actor)
    if as_json:
        say_json(explaining.explanation_json(stored, n, viewer))
    else:
        say(explaining.explain(stored, n, viewer, brief), form)
    stored.require_whole()


@app.command()
@log_argument
@click.option("--output", "-o", type=FILE, metavar="FILE", required=True, help="The .html page or .svg picture.")
@as_option
@click.option("--at", type=int, metavar="N", help="The record that the page opens on, or that the picture shows.")
@click.option("--picture", type=FILE, metavar="FILE", help="A battle map's image, or the Universal VTT file with it.")
@click.option("--against", type=FILE, metavar="LOG", help="Show a what-if beside this log, its original.")
@click.option("--title", help="The page's heading; by default, the log's name.")
@force_option
@json_option
@plugin_option
def view(
    log: Path,
    output: Path,
    as_actor: str | None,
    at: int | None,
    picture: Path | None,
    against: Path | None,
    title: str | None,
    force: bool,
    as_json: bool,
    plugins: Plugins,
) -> None:
    """Write the replay as one HTML page that works offline, or one moment of it as a picture."""
    is_still = output.suffix.lower() == ".svg"
    if is_still and against:
        raise InputError("--against makes a page, and not a picture")
    check_report(output, force, SVG_OPENING if is_still else HTML_OPENING, log, *filter(None, (picture, against)))
    encounter = Encounter.load(log, plugins=plugins)
    if is_still:
        text = encounter.svg(at, viewer=as_actor, picture=picture)
    else:
        original = Encounter.load(against, plugins=plugins) if against else None
        text = encounter.page(viewer=as_actor, title=title or log.stem, at=at, picture=picture, against=original)
    page = text.encode(errors="replace")
    files.write_whole(output, [page])
    say_json({"page": str(output), "bytes": len(page)}) if as_json else complain(f"Saved {output}.")
    encounter.log.require_whole()
