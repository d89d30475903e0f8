"""Commands that add to a game: play, act and table; and example."""

import sys
from pathlib import Path

import click

from turnlog.cli.app import (
    FILE,
    Plugins,
    app,
    force_option,
    json_option,
    log_argument,
    plugin_option,
    posting_options,
)
from turnlog.cli.output import Form, check_output, complain, printing, say, say_json, tell
from turnlog.encounter import Encounter
from turnlog.errors import InputError
from turnlog.log import files
from turnlog.log.record import Record
from turnlog.log.viewers import viewer_named
from turnlog.script import examples
from turnlog.script.reader import Script, read_stream
from turnlog.session.playthrough import Playthrough
from turnlog.session.seats import Seat
from turnlog.text.narration import Remark
from turnlog.text.prose import Line


@app.command()
@click.argument("script", type=FILE)
@click.option("--output", "-o", type=FILE, metavar="LOG", help="Save the log here.")
@force_option
@json_option
@posting_options
@plugin_option
def play(script: Path, output: Path | None, force: bool, as_json: bool, form: Form, plugins: Plugins) -> None:
    """Run a script and narrate it.

    SCRIPT is a .turns file, or - for standard input.

    Exits with 1 if an expect fails or a refusal is not expected; the log is still saved. A script with faulty lines
    has them all listed, and nothing is saved.
    """
    if output:
        check_output(output, force, script)
    if str(script) == "-":
        parsed = Script.parse(read_stream(sys.stdin.buffer, "<stdin>"), name="<stdin>", plugins=plugins)
    else:
        parsed = Script.read(script, plugins=plugins)
    played = Playthrough(parsed)
    if output:
        played.game.save(output, force)
    played.outcomes.reverse()
    with printing(f"{output} was saved" if output else ""):
        while played.outcomes:
            tell(played.outcomes.pop(), as_json, form)
    for finding in played.findings:
        complain(str(finding))
    if not as_json and played.expectations and not played.findings:
        complain(
            "The expectation holds." if played.expectations == 1 else f"All {played.expectations} expectations hold."
        )
    if not as_json and output:
        key = f" Keep {output}.key to yourself: it decides the dice." if played.game.secret else ""
        complain(f"Saved {output}.{key}")
    sys.exit(1 if played.findings else 0)


@app.command()
@click.argument("name", required=False)
@click.option("--output", "-o", type=FILE, metavar="FILE", help="Write the script here.")
@force_option
@json_option
def example(name: str | None, output: Path | None, force: bool, as_json: bool) -> None:
    """List the bundled scripts, or print one.

    NAME is such as wod/cover, or just cover.
    """
    if output and name is None:
        raise InputError("-o needs the example's name, as in: turnlog example cover -o cover.turns")
    if output and name:
        check_output(output, force)
        found, text = examples.find(name)
        files.write_whole(output, [text.encode()])
        say_json({"name": found, "file": str(output)}) if as_json else complain(f"Saved {output}.")
    elif name is not None:
        found, text = examples.find(name)
        say_json({"name": found, "script": text}) if as_json else sys.stdout.write(text)
    elif as_json:
        say_json([{"name": each, "about": examples.about(text)} for each, text in examples.bundled().items()])
    else:
        say(Line(f"{each:<28}{examples.about(text)}") for each, text in examples.bundled().items())


@app.command()
@log_argument
@click.argument("line")
@click.argument("unquoted", nargs=-1, metavar="")
@click.option("--after", type=int, metavar="N", help="Only if N is still the last record.")
@click.option("--as", "as_actor", metavar="ACTOR", help="With the rights and the view of this actor's player.")
@click.option("--trust-dice", is_flag=True, help="With --as, let the player report dice.")
@json_option
@posting_options
@plugin_option
def act(
    log: Path,
    line: str,
    unquoted: tuple[str, ...],
    after: int | None,
    as_actor: str | None,
    trust_dice: bool,
    as_json: bool,
    form: Form,
    plugins: Plugins,
) -> None:
    """Append one action to a log, or ask it a question.

    LINE is in quotes, such as "Runner: move to=wall". The record is on disk before it is printed. Exits with 1 if the
    action is refused or the post is stale. With --as, LINE may be several lines: a whole turn.
    """
    if unquoted:
        raise InputError(
            'act takes one line; put the whole line in quotes, as in: turnlog act LOG "Runner: move to=wall"'
        )
    encounter = Encounter.open(log, plugins=plugins)
    encounter.log.require_whole()
    if as_actor is None:
        outcomes = encounter.enter(line, after=after)
    else:
        seat = Seat(viewer_named(encounter.log, as_actor).name, as_actor, trust_dice)
        outcomes = encounter.post(line, seat=seat, after=after)
        last = max((each.n for each in outcomes if isinstance(each, Record)), default=len(encounter))
        outcomes += encounter.records(last + 1, viewer=as_actor)
    recorded = any(isinstance(each, Record) for each in outcomes)
    with printing(f"it was recorded, as record {len(encounter)} of {log}" if recorded else ""):
        for outcome in outcomes:
            tell(outcome, as_json, form)
    sys.exit(1 if any(not isinstance(each, Remark) and each.refused for each in outcomes) else 0)


@app.command()
@log_argument
@click.option("--use", multiple=True, metavar="RULESET", help='Start a new log with it, as in "wod initiative=once".')
@plugin_option
def table(log: Path, use: tuple[str, ...], plugins: Plugins) -> None:
    """Referee at a prompt, with history and completion.

    Each action is saved as it is entered. Type help at the prompt for what else it takes.
    """
    from turnlog.cli.table import sit_at

    sit_at(log, list(use), list(plugins))
