"""`simulate`: from a designer's question to the variants that answer it."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from itertools import product
from math import prod
from os import PathLike
from typing import Any

import attrs

from turnlog.bots.choices import Bot
from turnlog.bots.driver import EVERYONE
from turnlog.catalog import Plugin, listed
from turnlog.encounter import Encounter
from turnlog.errors import InputError, TurnlogWarning
from turnlog.schema.literals import read_number
from turnlog.simulation.batch import Batch
from turnlog.simulation.ranking import ranked
from turnlog.simulation.runs import Run
from turnlog.simulation.scenario import Scenario
from turnlog.simulation.solving import Solver
from turnlog.simulation.study import Study
from turnlog.simulation.variants import explicit

MOST_VARIANTS = 64

Source = str | PathLike[str] | Scenario | Encounter


def simulate(
    script: Source,
    runs: int,
    *,
    seed: int | None = None,
    bots: Mapping[str, str | Bot] | str | Bot | None = None,
    vary: Mapping[str, Sequence[Any]] | None = None,
    against: Source | None = None,
    cap: int | None = None,
    plugins: Iterable[Plugin] = (),
    workers: int | None = None,
    executor: Executor | None = None,
    chunk: int | None = None,
    each_run: Callable[[str, Run], None] | None = None,
    progress: Callable[[int], None] | None = None,
    at: int | None = None,
    solve: Mapping[str, Sequence[Any]] | None = None,
    win: Mapping[str, float | str] | None = None,
    rank: str | None = None,
    chances: str | Iterable[str] = (),
    within: float | None = None,
) -> Study:
    """Lets bots play on, `runs` times, from the end of a script, or from record `at` of a log or an encounter.

    `bots` maps a side or actor to "default", "random", "lookahead", "file.py:function" or a function; one alone is
    everyone's. `vary` maps "RULESET.OPTION", "ACTOR.STAT", "SIDE.STAT", "GROUP.count" or "SIDE.bot" to its values, and
    `against` is a second script. `solve` names one such thing with its values, and `win` a side with the rate to aim
    for. `rank` names an actor or side, and `chances` are events as `expect` takes them. With `within`, it stops
    short of `runs` once every win rate is known to that many points either way.

    With `workers=1` it stays in this process. `each_run(label, run)` is called for every run in order, and
    `progress(runs_done)` after every chunk. Ctrl-C returns what has finished.
    """
    if cap is not None and cap < 1:
        raise InputError("cap and chunk are at least 1")
    batch = Batch(runs, seed, workers, executor, chunk, each_run, progress, within)
    chosen = bots if isinstance(bots, Mapping) else {EVERYONE: bots} if bots else {}
    asked = (chances,) if isinstance(chances, str) else tuple(chances)
    bases = [
        attrs.evolve(each, bots=(*each.bots, *chosen.items()), cap=cap or each.cap, chances=(*each.chances, *asked))
        for each in (_scenario(source, listed(plugins), at) for source in (script, against) if source is not None)
    ]
    scenarios = _variants(bases, {name: explicit(name, values) for name, values in (vary or {}).items()})
    if (solve or rank) and (len(scenarios) > 1 or (solve and rank)):
        raise InputError("solve and rank each make their own variants; beside one, vary can give only single values")
    if within and (solve or rank):
        raise InputError("solve and rank compare variants on the same number of runs; give runs, and not within")
    if solve or win:
        study = _solved(batch, scenarios[0], solve or {}, win or {})
    else:
        study = ranked(batch, scenarios[0], rank) if rank else batch.play(batch.prepare(scenarios))
    for warning in study.warnings:
        warnings.warn(warning, TurnlogWarning, stacklevel=2)
    return study


def _scenario(source: Source, plugins: tuple[Plugin, ...], at: int | None) -> Scenario:
    if isinstance(source, Encounter):
        return Scenario.after(source.log, at, plugins or source.look(0).stack.book.used)
    if not isinstance(source, Scenario):
        return Scenario.read(source, plugins=plugins, at=at)
    if at is not None:
        raise InputError("a Scenario is already cut to its record; give at= to Scenario.read")
    return attrs.evolve(source, plugins=source.plugins or plugins)


def _variants(bases: list[Scenario], vary: Mapping[str, Sequence[Any]]) -> list[Scenario]:
    if (count := len(bases) * prod(map(len, vary.values()))) > MOST_VARIANTS:
        raise InputError(f"{count:,} variants are past the limit of {MOST_VARIANTS}")
    return [
        attrs.evolve(base, changes=(*base.changes, *zip(vary, values, strict=True)))
        for base in bases
        for values in product(*vary.values())
    ]


def _solved(batch: Batch, base: Scenario, solve: Mapping[str, Any], win: Mapping[str, float | str]) -> Study:
    if len(solve) != 1 or len(win) != 1:
        raise InputError("solve needs one thing with its values, and win one side with its rate, such as heroes=70%")
    ((name, values),), ((side, rate),) = solve.items(), win.items()

    def scenario(value: Any) -> Scenario:
        return attrs.evolve(base, changes=(*base.changes, (name, value)))

    return Solver(batch, scenario, _in_order(explicit(name, values))).solve(name, side, _rate(rate))


def _in_order(values: list[Any]) -> list[Any]:
    try:
        return sorted({int(each) if isinstance(each, str) else each for each in values})
    except (ValueError, TypeError):
        return values


def _rate(given: float | str) -> float:
    rate = given
    if isinstance(given, str):
        rate = float(read_number(given.strip().removesuffix("%").strip()) / (100 if "%" in given else 1))
    if not 0 <= float(rate) <= 1:
        raise InputError(f"the win rate {given} should be from 0% to 100%, as in 70% or 0.7")
    return float(rate)
