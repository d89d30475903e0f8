"""A study as one HTML page, with every variant side by side on labelled axes."""

import shlex
from collections.abc import Sequence
from math import ceil, floor, isnan, log10
from pathlib import Path
from typing import Any, NamedTuple

from turnlog.analysis.estimates import Estimate
from turnlog.simulation import report
from turnlog.simulation.results import notable_runs
from turnlog.simulation.study import Study
from turnlog.simulation.tally import Tally
from turnlog.viewer.jinja import render_template

_MOST_TICKS = 5


class PlotRow(NamedTuple):
    label: str
    estimate: Estimate
    words: str
    chosen: bool = False


def study_page(study: Study, command: Sequence[str] = ()) -> str:
    """`command` is the one that played the study, from which those that save its runs are made."""
    return render_template(
        "study.html",
        study=study,
        title=Path(study.source).name,
        counting=report.COUNTING,
        solution=study.solved and report.solution(study.solved),
        idle=report.ranked_stats(study.ranking, study)[1] if study.ranking else [],
        left_out=_left_out(study),
        unused=report.left_out(study),
        plots=_ranking_plots(study) if study.ranking else _comparison_plots(study),
        variants=[_details(study, place, command) for place in range(1 if study.ranking else len(study.tallies))],
    )


def _left_out(study: Study) -> dict[str, list[str]]:
    """The stats that a ranking did not try, under each reason."""
    stats: dict[str, list[str]] = {}
    for stat, why in study.ranking.left_out.items() if study.ranking else ():
        stats.setdefault(why, []).append(stat)
    return stats


def _comparison_plots(study: Study) -> list[dict[str, Any]]:
    if len(study.tallies) == 1:
        tally = study.tallies[0]
        rates = [*map(tally.win_rate, (*study.sides, None)), *map(tally.chance, study.asked)]
        rows = zip(report.outcome_rows(study, tally), rates, strict=True)
        return [
            _plot("Outcomes", "Share of runs", [PlotRow(row[0], rate, " ".join(row[2:])) for row, rate in rows], True)
        ]
    labels, solved, plots = study.short_labels, study.solved, list[dict[str, Any]]()
    order = range(len(labels)) if solved else study.best_first()
    for measure in report.comparisons(study):
        title, values, changes = measure.name[0].upper() + measure.name[1:], [], []
        for place in order:
            is_chosen = solved is not None and solved.variant == place
            values.append(
                PlotRow(labels[place], measure.values[place], " ".join(measure.told(measure.values[place])), is_chosen)
            )
            if change := measure.changes[place]:
                changes.append(
                    PlotRow(labels[place], change, f"{' '.join(measure.told(change, '+'))}, {report.verdict(change)}")
                )
        target = solved.target if solved and not plots else None
        plots.append(_plot(title, "Share of runs" if measure.is_rate else title, values, measure.is_rate, target))
        if not solved:
            axis = f"Change from {labels[0]}, on the same dice"
            plots.append(_plot(f"{title}: the change", axis, changes, measure.is_rate, 0, is_change=True))
    return plots


def _ranking_plots(study: Study) -> list[dict[str, Any]]:
    assert study.ranking is not None
    rows = [
        PlotRow(each.stat, each.change, f"{' '.join(report.percent(each.change, '+'))}, {report.verdict(each.change)}")
        for each in report.ranked_stats(study.ranking, study)[0]
    ]
    axis = f"Change in {report.outcome(study.ranking.side)}"
    return [_plot(f"One more point for {study.ranking.name}", axis, rows, True, 0, is_change=True)]


def _plot(
    title: str, axis: str, rows: list[PlotRow], is_rate: bool, rule: float | None = None, is_change: bool = False
) -> dict[str, Any]:
    """Places are percentages of the plot's width. `rule` is a value to draw a line at."""
    ends = [end for row in rows if not isnan(row.estimate.value) for end in row.estimate] + [0] * is_change
    ticks = [0, 0.25, 0.5, 0.75, 1] if is_rate and not is_change else _ticks(min(ends, default=0), max(ends, default=1))

    def place(value: float) -> float:
        return round(100 * (value - ticks[0]) / (ticks[-1] - ticks[0]), 2)

    def label(tick: float) -> str:
        sign = "+" * (is_change and tick > 0)
        return f"{sign}{tick * 100:.4g}%" if is_rate else f"{sign}{tick:,.6g}"

    return {
        "title": title,
        "axis": axis,
        "rows": [(row, None if isnan(row.estimate.value) else [*map(place, row.estimate)]) for row in rows],
        "ticks": [(place(tick), label(tick)) for tick in ticks],
        "rule": None if rule is None else place(rule),
    }


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that take in both ends."""
    low, high = (low, high) if high > low else (low - 1, high + 1)
    unit = 10.0 ** floor(log10((high - low) / _MOST_TICKS))
    steps = (unit * times for times in (1, 2, 5, 10, 20))
    step = next(each for each in steps if ceil(high / each) - floor(low / each) < _MOST_TICKS)
    return [step * n for n in range(floor(low / step), ceil(high / step) + 1)]


def _details(study: Study, place: int, command: Sequence[str]) -> dict[str, Any]:
    tally: Tally = study.tallies[place]
    played = shlex.join(command or ["turnlog", "simulate", study.source, "--seed", str(study.seed)])
    variant = f" --variant {place + 1}" * (place > 0)
    return {
        "label": study.labels[place],
        "tally": tally,
        "at_stake": report.at_stake(study, place),
        "uses": report.who_used_what(study, place),
        "spread": report.spread(tally),
        "bins": [(report.bin_label(low, high), count) for low, high, count in tally.histogram()],
        "means": [(name, " ".join(report.mean(moments.mean))) for name, moments in tally.figures.items()],
        "kinds": report.means_by_kind(tally),
        "scenes": [(report.scene_heading(*each), report.scene_rows(each[1])) for each in tally.scenes.items()],
        "notable": [
            (
                why,
                run,
                f"{played}{variant} --keep {run} -o {f'variant{place + 1}-' * (place > 0)}run{run}.turnlog"
                if command or not place
                else "",
            )
            for why, run in notable_runs(tally).items()
        ],
        "place": place,
    }
