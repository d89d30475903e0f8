"""Commands that settle a dispute: audit, whatif, receipt, reveal and recover."""

from pathlib import Path
from typing import Annotated

import typer

from turnlog.cli.app import Force, Json, LogPath, Markdown, Plugins, app, plugins
from turnlog.cli.output import check_output, complain, say, say_json
from turnlog.encounter import Encounter
from turnlog.engine.errors import DamagedLogError, InputError, TurnlogError
from turnlog.log import files
from turnlog.log.log import Log
from turnlog.log.recovery import write_recovered
from turnlog.referee.game import stack_of


@app.command()
def audit(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="One or more .turnlog files.")],
    receipt: Annotated[
        list[str] | None, typer.Option(metavar="R", help="A receipt that someone kept. Repeatable.")
    ] = None,
    as_json: Json = False,
    markdown: Markdown = False,
    plugin: Plugins = None,
) -> None:
    """Check a log's chain, dice and rulings.

    It says what it proved and what it could not, and lists reported dice, waivers, corrections and rewinds. Given
    several logs, it prints only each verdict and what differs. Exits with 1 if any fails.
    """
    from turnlog.referee import audit_report
    from turnlog.referee.audit import audit as audit_log

    status = 0
    for path in logs:
        try:
            log = Log.read(path)
            found = audit_log(log, stack_of(log, plugins(plugin)) if log.schemas else None, receipt or ())
        except TurnlogError as error:
            complain(str(error) if str(path) in str(error) else f"{path}: {error}")
            status = max(status, error.exit_status)
            continue
        if as_json:
            say_json(audit_report.audit_json(found))
        else:
            say(audit_report.audit_lines(found, brief=len(logs) > 1), markdown)
        status = max(status, 0 if found.ok else 1)
    raise typer.Exit(status)


@app.command(context_settings={"ignore_unknown_options": True}, options_metavar="[OPTIONS] LOG")
def whatif(
    arguments: Annotated[
        list[str], typer.Argument(metavar="[--replace N LINE] [--insert N LINE]", help="The log, and lines to change.")
    ],
    drop: Annotated[list[int] | None, typer.Option(metavar="N", help="Leave out record N.")] = None,
    option: Annotated[list[str] | None, typer.Option(metavar="RULESET.NAME=VALUE", help="Change an option.")] = None,
    use: Annotated[
        list[str] | None, typer.Option(metavar="RULESET", help="Add a ruleset, such as a house rule.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="LOG", help="Save the branch here.")] = None,
    force: Force = False,
    as_json: Json = False,
    markdown: Markdown = False,
    plugin: Plugins = None,
) -> None:
    """Replay a log with a change, on the same dice.

    \b
    --replace N LINE   Declare LINE in place of record N.
    --insert N LINE    Declare LINE before record N.

    Every change can be repeated, and the numbers are those of the original, which is never altered.

    \b
    turnlog whatif cover.turnlog --replace 6 "Gunner: initiative total=27"
    """
    log, lines = _log_and_lines(arguments)
    if output:
        check_output(output, force, log)
    if len(dict(lines["--replace"])) < len(lines["--replace"]):
        raise InputError("a record can be replaced only once")
    if bad := [each for each in option or () if "=" not in each]:
        raise InputError(f"--option {bad[0]} should look like RULESET.NAME=VALUE")
    result = Encounter.load(log, plugins=plugins(plugin)).whatif(
        replace=dict(lines["--replace"]),
        insert=lines["--insert"],
        drop=drop or (),
        options={name.strip(): value.strip() for name, _, value in (each.partition("=") for each in option or ())},
        use=use or (),
        plugins=plugins(plugin),
    )
    if output:
        result.branch.save(output, overwrite=force)
    say_json(result.to_json()) if as_json else say(result.lines(), markdown)


def _log_and_lines(arguments: list[str]) -> tuple[Path, dict[str, list[tuple[int, str]]]]:
    """typer has no option that both takes two values and repeats, so these two are read here."""
    lines: dict[str, list[tuple[int, str]]] = {"--replace": [], "--insert": []}
    words, logs = iter(arguments), []
    for word in words:
        flag, _, attached = word.partition("=")
        if flag in lines:
            number, line = attached or next(words, ""), next(words, None)
            if line is None or not number.isdecimal() or len(number) > 12:
                raise InputError(
                    f'{flag} takes a record\'s number and a line in quotes: {flag} 6 "Gunner: initiative total=27"'
                )
            lines[flag].append((int(number), line))
        elif word.startswith("-"):
            raise InputError(f"whatif has no option {word}; see turnlog whatif --help")
        else:
            logs.append(word)
    if len(logs) != 1:
        raise InputError("whatif takes one log; a LINE needs quotes round it")
    return Path(logs[0]), lines


@app.command()
def receipt(log: LogPath, as_json: Json = False, plugin: Plugins = None) -> None:
    """Print one line to post in chat.

    Whoever keeps it can later show, with audit --receipt, that the records so far were not cut or rewritten.
    """
    stored = Log.read(log)
    stored.require_whole()
    found = {"receipt": stored.receipt(), "records": len(stored), "head": stored.link(len(stored)).hex()}
    say_json(found) if as_json else print(stored.receipt())


@app.command()
def reveal(log: LogPath, as_json: Json = False, plugin: Plugins = None) -> None:
    """Publish the dice key in the log.

    Anyone with the log can then check every engine roll so far. Later rolls use a fresh key.
    """
    encounter = Encounter.open(log, plugins=plugins(plugin))
    key = encounter.reveal()
    if as_json:
        say_json({"revealed": key, "records": len(encounter)})
    else:
        print(f"The log now holds the key to its rolls so far: {key}\nLater rolls use a fresh key.")


@app.command()
def recover(
    log: LogPath,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="LOG", help="The new log.")],
    force: Force = False,
    as_json: Json = False,
    plugin: Plugins = None,
) -> None:
    """Copy the whole records out of a torn or damaged log."""
    check_output(output, force, log)
    stored = Log.read(log)
    if not stored.schemas:
        raise DamagedLogError(f"{log} is {stored.fault}, so there is nothing to recover")
    with files.locked(output):
        write_recovered(stored, log, output)
    if as_json:
        say_json({"records": len(stored), "fault": str(stored.fault) if stored.fault else None})
    else:
        print(f"Copied {len(stored)} whole records to {output}.", f"The original is {stored.fault or 'whole'}.")
