"""The simulate command."""

import math
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from turnlog.cli.app import (
    COUNT,
    FILE,
    Plugins,
    app,
    force_option,
    json_option,
    plugin_option,
)
from turnlog.cli.output import HTML_OPENING, check_output, check_report, complain, say, say_json
from turnlog.errors import InputError
from turnlog.log import files
from turnlog.schema.literals import split


@app.command()
@click.argument("script", type=FILE, metavar="SCRIPT|LOG")
@click.option("--at", type=int, metavar="N", help="Play on from this record of a log, instead of the last.")
@click.option("--runs", type=COUNT, metavar="N", help="How many games; 1,000 if not given.")
@click.option(
    "--within",
    type=click.FloatRange(0.1, 50),
    metavar="POINTS",
    help="Play until each win rate is known to this many points either way.",
)
@click.option("--seed", type=int, metavar="S", help="If not given, the script's seed, or 0.")
@click.option("--workers", type=COUNT, metavar="W", help="Processes; one a core if not given.")
@click.option(
    "--bot",
    multiple=True,
    metavar="SIDE=BOT",
    help="default, hold-back, spend-nothing, random, lookahead[:BUDGET] or file.py:function. Repeatable.",
)
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=A,B",
    help="Compare values, or A..B, of RULESET.OPTION, ACTOR.STAT, SIDE.STAT, GROUP.count or SIDE.bot. Repeatable.",
)
@click.option("--solve", metavar="NAME=A..B", help="Find the value that comes nearest the rate given by --win.")
@click.option("--win", metavar="SIDE=RATE", help="What --solve aims for, as in heroes=70%.")
@click.option("--rank", metavar="NAME", help="What one more point of each stat is worth to this actor or side.")
@click.option(
    "--chance", multiple=True, metavar="EVENT", help='The share of runs with "actor-out actor=Spy". Repeatable.'
)
@click.option("--against", type=FILE, metavar="SCRIPT", help="Compare with a second script.")
@click.option("--cap", type=COUNT, metavar="N", help="Actions until a stalemate; 2,000 if not given.")
@click.option("--keep", type=COUNT, metavar="K", help="Save run K as a log, to -o.")
@click.option("--variant", type=COUNT, default=1, metavar="V", help="Which variant --keep saves.")
@click.option("--output", "-o", type=FILE, metavar="LOG", help="Where --keep saves.")
@click.option("--csv", type=FILE, metavar="FILE", help="Write a row for each run.")
@click.option("--html", type=FILE, metavar="FILE", help="Write a page with plots.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on a dask cluster.")
@click.option("--chunk", type=COUNT, metavar="N", help="Runs that a worker is sent at once.")
@force_option
@json_option
@plugin_option
def simulate(
    script: Path,
    at: int | None,
    runs: int | None,
    within: float | None,
    seed: int | None,
    workers: int | None,
    bot: tuple[str, ...],
    vary: tuple[str, ...],
    solve: str | None,
    win: str | None,
    rank: str | None,
    chance: tuple[str, ...],
    against: Path | None,
    cap: int | None,
    keep: int | None,
    variant: int,
    output: Path | None,
    csv: Path | None,
    html: Path | None,
    scheduler: str | None,
    chunk: int | None,
    force: bool,
    as_json: bool,
    plugins: Plugins,
) -> None:
    """Let bots play on from a script or a log, many times.

    The result depends only on the script, the bots and the seed. Ctrl-C reports what has finished. A run in which a
    bot or ruleset raises an exception is counted and shown, and the batch goes on.

    \b
    turnlog simulate fight.turns --runs 2000 --vary Archer.agility=2,4
    turnlog simulate fight.turns --solve Sentry.count=1..30 --win heroes=70%
    turnlog simulate fight.turns --keep 17 -o odd.turnlog
    """
    from turnlog import simulation
    from turnlog.simulation.report import study_lines
    from turnlog.simulation.spreadsheet import csv_file
    from turnlog.simulation.variants import explicit

    inputs = [script, *([against] if against else [])]
    runs = runs or (math.ceil((100 / within) ** 2) + 50 if within else None)  # Enough for an even fight.
    total = runs or (0 if keep and not (csv or html or solve) else 1000)
    if (keep is None) != (output is None):
        raise InputError("--keep K and -o LOG go together")
    if keep and runs and keep > runs:
        raise InputError(f"there is no run {keep} among {runs}")
    if output:
        check_output(output, force, *inputs)
    for path, opening in ((csv, b"run,variant,"), (html, HTML_OPENING)):
        if path:
            check_report(path, force, opening, *inputs)
    values = _values_to_vary(vary)
    variants = len(inputs) * math.prod(len(explicit(*each)) for each in values.items())
    if variant > variants and not (solve or rank):
        raise InputError(f"there is no variant {variant} among {variants}")
    with ExitStack() as stack:
        study = simulation.simulate(
            script,
            total,
            seed=seed,
            bots=dict(map(_for_a_side, bot)),
            vary=values,
            against=against,
            cap=cap,
            plugins=plugins,
            workers=workers or (32 if scheduler else None),
            executor=stack.enter_context(_cluster(scheduler)) if scheduler else None,
            chunk=chunk,
            each_run=stack.enter_context(csv_file(csv)) if csv else None,
            progress=stack.enter_context(_progress_bar(None if solve else total)),
            at=at,
            solve=_values_to_vary((solve,)) if solve else None,
            win=dict([_for_a_side(win)]) if win else None,
            rank=rank,
            chances=chance,
            within=within,
        )
    for finding in study.findings:
        if not any(warning.startswith(finding) for warning in study.warnings):
            complain(finding)
    if total or as_json:
        say_json(study.to_json()) if as_json else say(study_lines(study))
    if html:
        from turnlog.simulation.page import study_page

        files.write_whole(
            html, [study_page(study, _command_to_repeat(total if solve else None)).encode(errors="replace")]
        )
    if keep and output:
        if variant > len(study.labels):
            raise InputError(f"there is no variant {variant} among {len(study.labels)}")
        study.keep(keep, variant - 1).save(output, overwrite=force)
        complain(f"Saved run {keep} of {study.labels[variant - 1]} as {output}.")
        if error := study.run(keep, variant - 1).error:
            complain(f"It stops at an error: {error}")
    # An expect was written for the script's own values, so under --vary it may fail.
    sys.exit(1 if study.setup_refused or (study.findings and not (vary or solve or rank)) else 0)


def _command_to_repeat(runs: int | None) -> list[str]:
    """This command, with only what decides how a run goes. What --solve tries depends on the number of runs too."""
    context, words = click.get_current_context(), ["turnlog", "simulate"]
    for name in ("script", "at", "seed", "bot", "vary", "solve", "win", "rank", "against", "cap", "plugins"):
        given = context.params[name]
        for value in given if isinstance(given, tuple) else [given] * (given is not None):
            words += [f"--{name.removesuffix('s')}"] * (name != "script") + [str(value)]
    return words + ["--runs", str(runs)] * bool(runs)


def _for_a_side(typed: str) -> tuple[str, str]:
    side, equals, value = typed.partition("=")
    return (side.strip(), value.strip()) if equals else ("*", typed)


def _values_to_vary(typed: tuple[str, ...]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for each in typed:
        name, _, listed = (part.strip() for part in each.partition("="))
        if not listed or name in values:
            raise InputError(f"{each} should name one thing once, as RULESET.OPTION=A,B or ACTOR.STAT=A,B")
        values[name] = [value.strip() for value in split(listed, ";" if ";" in listed else ",")]
    return values


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs dask: pip install "turnlog[cluster]"') from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"there is no dask scheduler at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)


@contextmanager
def _progress_bar(total: int | None) -> Iterator[Callable[[int], None] | None]:
    if not sys.stderr.isatty() or total == 0:
        yield None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    # Refreshed by hand, because a pool must not be forked while a thread is drawing.
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("Playing", total=total)
        yield lambda done: bar.update(task, completed=done, refresh=True)
