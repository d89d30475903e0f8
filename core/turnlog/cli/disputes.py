"""Commands that settle a dispute: audit, odds, whatif, receipt, reveal and recover."""

import glob
import sys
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
from turnlog.cli.output import HTML_OPENING, Form, check_output, check_report, complain, printing, say, say_json
from turnlog.encounter import Encounter
from turnlog.errors import DamagedLogError, InputError, TurnlogError
from turnlog.log import files
from turnlog.log.log import Log, is_log
from turnlog.log.recovery import write_recovered
from turnlog.session.game import stack_of


@app.command()
@click.argument("logs", type=FILE, nargs=-1, required=True, metavar="LOG...")
@click.option("--receipt", multiple=True, metavar="R", help="A receipt that someone kept. Repeatable.")
@json_option
@posting_options
@plugin_option
def audit(logs: tuple[Path, ...], receipt: tuple[str, ...], as_json: bool, form: Form, plugins: Plugins) -> None:
    """Check a log's chain, dice and rulings.

    It says what it proved and what it could not, and lists all that was reported or dictated. Given
    several logs, it prints only each verdict and what differs. Exits with 1 if any fails.
    """
    from turnlog.analysis.audit import report as audit_report
    from turnlog.analysis.audit.checking import audit as audit_log

    status = 0
    logs = tuple(path for typed in logs for path in _matching(typed))
    for path in logs:
        try:
            log = Log.read(path)
            found = audit_log(log, stack_of(log, plugins) if log.schemas else None, receipt)
        except TurnlogError as error:
            complain(str(error) if str(path) in str(error) else f"{path}: {error}")
            status = max(status, error.exit_status)
            continue
        with printing():
            if as_json:
                say_json(audit_report.audit_json(found))
            else:
                say(audit_report.audit_lines(found, brief=len(logs) > 1), form)
        status = max(status, 0 if found.ok else 1)
    sys.exit(status)


@app.command()
@click.argument("source", type=FILE, metavar="LOG|SCRIPT")
@click.argument("lines", nargs=-1, metavar="[LINE]...")
@click.option("--of", multiple=True, metavar="EVENT.FIELD", help="What to give the odds of. Repeatable.")
@click.option("--at", type=int, metavar="N", help="As if declared after this record, instead of the last.")
@click.option("--record", type=int, metavar="N", help="The odds that this record had, and where its result fell.")
@click.option("--runs", type=COUNT, default=4_000, metavar="N", help="Trials, if it must sample; 4,000 if not given.")
@as_option
@json_option
@posting_options
@plugin_option
def odds(
    source: Path,
    lines: tuple[str, ...],
    of: tuple[str, ...],
    at: int | None,
    record: int | None,
    runs: int,
    as_actor: str | None,
    as_json: bool,
    form: Form,
    plugins: Plugins,
) -> None:
    """Give the odds of some lines, or of a recorded action.

    Without --of, it gives the chance to hit, the damage, and the chance that the target falls. It never uses the log's
    dice.

    \b
    turnlog odds fight.turnlog "Archer: attack Brute"
    turnlog odds fight.turnlog --record 12 --of attacked.total
    """
    encounter = (Encounter.load if is_log(source) else Encounter.from_script)(source, plugins=plugins)
    found = encounter.odds(*lines, of=of, at=at, record=record, viewer=as_actor, runs=runs)
    say_json(found.to_json()) if as_json else say(found.lines(), form)
    encounter.log.require_whole()


def _matching(typed: Path) -> list[Path]:
    """Windows leaves a pattern such as *.turnlog to the program."""
    return [typed] if typed.exists() else sorted(map(Path, glob.glob(str(typed)))) or [typed]


@app.command()
@log_argument
@click.option("--replace", type=(int, str), multiple=True, metavar="N LINE", help="Declare LINE in place of record N.")
@click.option("--insert", type=(int, str), multiple=True, metavar="N LINE", help="Declare LINE before record N.")
@click.option("--drop", type=int, multiple=True, metavar="N", help="Leave out record N.")
@click.option("--option", multiple=True, metavar="RULESET.NAME=VALUE", help="Change an option.")
@click.option("--use", multiple=True, metavar="RULESET", help="Add a ruleset, such as a house rule.")
@click.option("--output", "-o", type=FILE, metavar="LOG", help="Save the branch here.")
@click.option("--html", type=FILE, metavar="FILE", help="Write a page that shows it beside the original.")
@click.option("--adopt", is_flag=True, help="Make it the real game, by appending a rewind and the replayed posts.")
@click.option("--reason", default="", metavar="TEXT", help="Why it is adopted.")
@click.option("--after", type=int, metavar="N", help="Adopt only if N is still the last record.")
@force_option
@json_option
@posting_options
@plugin_option
def whatif(
    log: Path,
    replace: tuple[tuple[int, str], ...],
    insert: tuple[tuple[int, str], ...],
    drop: tuple[int, ...],
    option: tuple[str, ...],
    use: tuple[str, ...],
    output: Path | None,
    html: Path | None,
    adopt: bool,
    reason: str,
    after: int | None,
    force: bool,
    as_json: bool,
    form: Form,
    plugins: Plugins,
) -> None:
    """Replay a log with a change, on the same dice.

    Every change can be repeated, and the numbers are those of the original, which only --adopt adds to.

    \b
    turnlog whatif cover.turnlog --replace 6 "Gunner: initiative total=27"
    """
    if adopt != bool(reason.strip()):
        raise InputError('--adopt and --reason "TEXT" go together')
    if adopt and (output or html):
        raise InputError("--adopt adds to the log itself, so there is no branch for -o or --html to save")
    if html:
        check_report(html, force, HTML_OPENING, log)
    if output:
        check_output(output, force, log)
    if len(dict(replace)) < len(replace):
        raise InputError("a record can be replaced only once")
    if bad := [each for each in option if "=" not in each]:
        raise InputError(f"--option {bad[0]} should look like RULESET.NAME=VALUE")
    encounter = (Encounter.open if adopt else Encounter.load)(log, plugins=plugins)
    result = encounter.whatif(
        replace=dict(replace),
        insert=insert,
        drop=drop,
        options={name.strip(): value.strip() for name, _, value in (each.partition("=") for each in option)},
        use=use,
        plugins=plugins,
        adopt=adopt,
        reason=reason,
        after=after,
    )
    if output:
        result.branch.save(output, overwrite=force)
    if html:
        page = result.branch.page(title=f"What if, in {log.stem}", against=encounter)
        files.write_whole(html, [page.encode(errors="replace")])
    with printing(f"{output} was saved" if output else f"it was adopted in {log}" * adopt):
        say_json(result.to_json()) if as_json else say(result.lines(), form)


@app.command()
@log_argument
@json_option
@plugin_option
def receipt(log: Path, as_json: bool, plugins: Plugins) -> None:
    """Print one line to post in chat.

    Whoever keeps it can later show, with audit --receipt, that the records so far were not cut or rewritten.
    """
    stored = Log.read(log)
    stored.require_whole()
    found = {"receipt": stored.receipt(), "records": len(stored), "head": stored.link(len(stored)).hex()}
    say_json(found) if as_json else print(stored.receipt())


@app.command()
@log_argument
@json_option
@plugin_option
def reveal(log: Path, as_json: bool, plugins: Plugins) -> None:
    """Publish the dice key in the log.

    Anyone with the log can then check every engine roll so far. Later rolls use a fresh key.
    """
    encounter = Encounter.open(log, plugins=plugins)
    key = encounter.reveal()
    with printing(f"the key was revealed in {log}"):
        if as_json:
            say_json({"revealed": key, "records": len(encounter)})
        else:
            print(f"The log now holds the key to its rolls so far: {key}\nLater rolls use a fresh key.")


@app.command()
@log_argument
@click.option("--output", "-o", type=FILE, metavar="LOG", required=True, help="The new log.")
@force_option
@json_option
@plugin_option
def recover(log: Path, output: Path, force: bool, as_json: bool, plugins: Plugins) -> None:
    """Copy the whole records out of a torn or damaged log."""
    check_output(output, force, log)
    stored = Log.read(log)
    if not stored.schemas:
        raise DamagedLogError(f"{log} is {stored.fault}, so there is nothing to recover")
    with files.locked(output):
        write_recovered(stored, log, output)
    with printing(f"{output} was saved"):
        if as_json:
            say_json({"records": len(stored), "fault": str(stored.fault) if stored.fault else None})
        else:
            print(f"Copied {len(stored)} whole records to {output}.", f"The original is {stored.fault or 'whole'}.")
