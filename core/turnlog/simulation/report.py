"""A study for the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from math import isnan
from typing import NamedTuple

from rich.cells import cell_len

from turnlog.analysis.estimates import Estimate
from turnlog.simulation.answers import Ranking, Solved, Worth
from turnlog.simulation.results import Results, costs_of, notable_runs
from turnlog.simulation.scenario import change_told
from turnlog.simulation.stakes import RISKS
from turnlog.simulation.tally import Moments, SceneTally, Tally
from turnlog.text.prose import BLANK, Line, printable

COUNTING = (
    "Ranges in brackets are 95% intervals. Figures and means take in the whole game, the script's own lines included; "
    "lengths, actions and chances count only what is played on from there."
)
_BAR = 30
_ACTORS_SHOWN = 40
_SIDES_AT_STAKE = 4
_BY_THE_BOOK = "By the book"


def study_lines(study: Results) -> Iterator[Line]:
    if study.interrupted:
        yield from (Line(f"Interrupted: these are the {study.runs:,} runs that finished.", "refusal"), BLANK)
    if len(study.tallies) == 1:
        yield Line(f"{study.labels[0]}: {study.runs:,} runs, seed {study.seed}", "heading")
        yield from _one_variant(study, study.tallies[0])
    else:
        yield from _ranking(study.ranking, study) if study.ranking else _variants(study)
        yield from _left_out(study)
        for label, tally in zip(study.short_labels, study.tallies, strict=True):
            if troubles := list(_troubles(tally)):
                yield from (BLANK, Line(label, "heading"), *troubles)
    if study.solved:
        yield from (
            BLANK,
            Line(solution(study.solved), "heading"),
            *(Line(note, "refusal") for note in study.solved.notes),
        )
    yield from (BLANK, Line(f"{COUNTING} To watch run K: --keep K -o run.turnlog", "detail"))


def _left_out(study: Results) -> Iterator[Line]:
    for heading, by_name in left_out(study).items():
        yield from (BLANK, Line(heading, "refusal"))
        yield from (Line(f"{name}: {', '.join(what)}", depth=1) for name, what in [*by_name.items()][:_ACTORS_SHOWN])


def left_out(study: Results) -> dict[str, Mapping[str, Sequence[str]]]:
    """By heading and by creature, the abilities that have no part in the results."""
    found: dict[str, Mapping[str, Sequence[str]]] = {
        "Never used by the bots, so players may do better than this": study.never_used,
        "Not automated, in whole or in part; that part is left out of these results": study.not_automated,
    }
    return {heading: by_name for heading, by_name in found.items() if by_name}


def _variants(study: Results) -> Iterator[Line]:
    """One table of wins, from the best variant for the leading side, and one for each other thing that is measured."""
    labels, order = study.short_labels, study.best_first()
    yield Line(f"{len(labels)} variants: {study.runs:,} runs of each on the same dice, seed {study.seed}", "heading")
    yield Line(f"Each row ends with the change from variant 1, {labels[0]}.", "detail")
    for measure in comparisons(study):
        rows = []
        for variant in order:
            value, change = measure.values[variant], measure.changes[variant]
            against = (*measure.told(change, "+"), verdict(change)) if change else ("", "", "")
            rows.append((f"{variant + 1}", labels[variant], *measure.told(value), *against))
        yield from (BLANK, Line(measure.name.capitalize()[:1] + measure.name[1:]), *_table(rows, texts=2))
    ratings = [(labels[place], *map(_written, study.rating(place).values())) for place in order]
    if len({tuple(study.rating(place)) for place in order}) == 1 and study.rating():
        yield from (BLANK, Line(_BY_THE_BOOK), *_table([("", *study.rating()), *ratings]))
    for label, tally in zip(labels, study.tallies, strict=True):
        for name, scene in tally.scenes.items():
            yield from (BLANK, Line(f"{label}: {scene_heading(name, scene)}"), *_table(scene_rows(scene)))


def _ranking(ranking: Ranking, study: Results) -> Iterator[Line]:
    yield Line(f"One more point for {ranking.name}: {study.runs:,} runs on the same dice, seed {study.seed}", "heading")
    yield Line(f"As it is, {outcome(ranking.side)}: {' '.join(percent(study.tallies[0].win_rate(ranking.side)))}")
    moved, idle = ranked_stats(ranking, study)
    yield from _table([(each.stat, *percent(each.change, "+"), verdict(each.change)) for each in moved])
    yield from [Line(f"These changed nothing in any run: {', '.join(idle)}.", depth=1)] * bool(idle)
    for why in dict.fromkeys(ranking.left_out.values()):
        stats = ", ".join(stat for stat, reason in ranking.left_out.items() if reason == why)
        yield Line(f"Not tried: {stats}, since {why}.", "detail", 1)
    yield Line("Only the sheet is raised, and not what an arm puts in its place.", "detail", 1)


def ranked_stats(ranking: Ranking, study: Results) -> tuple[list[Worth], list[str]]:
    """Those that made some difference, and the names of the rest."""

    def is_idle(worth: Worth) -> bool:
        contrast = study.contrasts[worth.variant - 1]
        return bool(contrast.pairs) and not (contrast.gained or any(each.squares for each in contrast.figures.values()))

    return [each for each in ranking.stats if not is_idle(each)], [each.stat for each in ranking.stats if is_idle(each)]


def solution(solved: Solved) -> str:
    rate = " ".join(percent(solved.win_rate))
    return (
        f"Nearest to {solved.target:.0%} {outcome(solved.side)}: {change_told(solved.name, solved.value)}, with {rate}"
    )


class Comparison(NamedTuple):
    """One thing that is measured, in each variant, with its change from the first."""

    name: str
    is_rate: bool
    values: list[Estimate]
    changes: list[Estimate | None]

    def told(self, estimate: Estimate, sign: str = "") -> tuple[str, str]:
        return (percent if self.is_rate else mean)(estimate, sign)


def comparisons(study: Results) -> Iterator[Comparison]:
    """With two sides and no stalemate, the second side's wins would only mirror the first's."""
    tallies, contrasts = study.tallies, study.contrasts
    has_stalemates = any(tally.stalemates for tally in tallies)
    sides = list(dict.fromkeys([study.leading_side, *study.sides, *[None] * has_stalemates]))
    for side in sides[:1] if len(sides) == 2 and contrasts else sides:
        changes = [None, *(each.win_rate(side) for each in contrasts)]
        yield Comparison(outcome(side), True, [each.win_rate(side) for each in tallies], changes)
    is_a_fight = all(study.leading_side in study.sides_at_stake(place) for place in range(len(tallies)))
    for what in RISKS[:2] if is_a_fight and study.leading_side and not study.solved else ():
        side = study.leading_side or ""
        changes = [None, *(each.chance((side, what)) for each in contrasts)]
        yield Comparison(f"for {side}, {what}", True, [each.risk(side, what) for each in tallies], changes)
    for text in study.asked:
        changes = [None, *(each.chance(text) for each in contrasts)]
        yield Comparison(f"runs with {text}", True, [each.chance(text) for each in tallies], changes)
    for name in () if study.solved else dict.fromkeys(name for tally in tallies for name in tally.figures):
        changes = [None, *(each.figures.get(name, Moments()).mean for each in contrasts)]
        yield Comparison(f"mean {name}", False, [each.figures.get(name, Moments()).mean for each in tallies], changes)


def _troubles(tally: Tally) -> Iterator[Line]:
    if tally.errors:
        yield Line(f"{tally.errors:,} runs ended in an error, and count toward no rate", "refusal")
        runs_by_error: dict[str, list[str]] = {}
        for run, error in tally.first_errors:
            runs_by_error.setdefault(error, []).append(str(run))
        for error, (first, *same) in runs_by_error.items():
            yield Line(f"Run {first}: {error}" + (f"; the same in {', '.join(same)}" if same else ""), depth=1)
    for line, runs in sorted(tally.refusals.items()):
        yield Line(
            f"Line {line} was refused in {runs:,} of the runs, first because {tally.first_reasons[line]}", "refusal"
        )


def _one_variant(study: Results, tally: Tally) -> Iterator[Line]:
    yield from _table(outcome_rows(study, tally))
    yield from (BLANK, *troubles) if (troubles := list(_troubles(tally))) else ()
    for name, scene in tally.scenes.items():
        yield from (BLANK, Line(scene_heading(name, scene)), *_table(scene_rows(scene)))
    for heading, rows in at_stake(study).items():
        yield from (BLANK, Line(heading), *_table(rows))
    for kind, rows in means_by_kind(tally).items():
        yield from (BLANK, Line(f"Means by {kind}, at the end"), *_table(rows[: _ACTORS_SHOWN + 1]))
        yield from [Line("and more, which --json lists", depth=1)] if rows[_ACTORS_SHOWN + 1 :] else []
    if uses := [Line(f"{actor}: {told}", depth=1) for actor, told in who_used_what(study).items()]:
        yield from (BLANK, Line("Abilities, with the share of runs in which each was used"), *uses[:_ACTORS_SHOWN])
    yield from _left_out(study)
    if not tally.lengths:
        return
    yield from (BLANK, Line(spread(tally)))
    bins = tally.histogram()
    tallest = max(count for _, _, count in bins)
    bars = [(bin_label(low, high), f"{count:,}", "█" * -(-count * _BAR // tallest)) for low, high, count in bins]
    yield from _table(bars, last_is_text=True)
    yield from (BLANK, Line("Means"), *_table([(name, *mean(each.mean)) for name, each in tally.figures.items()]))
    yield from (
        BLANK,
        Line("Runs to look at: " + ", ".join(f"{run} ({why})" for why, run in notable_runs(tally).items())),
    )


def who_used_what(study: Results, variant: int = 0) -> dict[str, str]:
    played = study.tallies[variant].lengths.total()
    told = {
        actor: ", ".join(f"{name} {runs / played:.0%}" for name, runs in own.items() if runs)
        for actor, own in study.uses(variant).items()
    }
    return {actor: words for actor, words in told.items() if words}


def at_stake(study: Results, variant: int = 0) -> dict[str, list[tuple[str, ...]]]:
    """By heading, what a GM asks of a single fight. The first side comes first."""
    tally, tables = study.tallies[variant], dict[str, list[tuple[str, ...]]]()
    for side in study.sides_at_stake(variant)[:_SIDES_AT_STAKE]:
        rounds = [("rounds", *mean(tally.rounds.mean))] if tally.rounds.total and not tables else []
        tables[f"For {side}"] = [
            *((what, *percent(tally.risk(side, what))) for what in RISKS),
            *rounds,
            *((name, *mean(each)) for name, each in costs_of(tally, side).items()),
        ]
        if rating := study.rating(variant):
            tables.setdefault(_BY_THE_BOOK, [(name, _written(value)) for name, value in rating.items()])
    return tables


def _written(value: int | str) -> str:
    return value if isinstance(value, str) else f"{value:,}"


def outcome_rows(study: Results, tally: Tally) -> list[tuple[str, ...]]:
    counts: dict[str | None, int] = {**{side: tally.wins[side] for side in study.sides}, None: tally.stalemates}
    return [
        *((outcome(side), f"{count:,}", *percent(tally.win_rate(side))) for side, count in counts.items()),
        *((f"runs with {text}", f"{tally.came_up[text]:,}", *percent(tally.chance(text))) for text in study.asked),
    ]


def scene_heading(name: str, scene: SceneTally) -> str:
    return f"Scene {name}, played {scene.played:,} times: wins, and each side's mean change"


def scene_rows(scene: SceneTally) -> list[tuple[str, ...]]:
    outcomes = [*scene.sides, *[None] * bool(scene.wins[None])]
    changes = ((f"{side}: {name}", moments) for (side, name), moments in scene.attrition.items() if moments.squares)
    return [
        *((outcome(side), *percent(scene.win_rate(side))) for side in outcomes),
        *((label, *mean(moments.mean, "+")) for label, moments in changes),
    ]


def means_by_kind(tally: Tally) -> dict[str, list[tuple[str, ...]]]:
    kinds = dict.fromkeys(["actor", *tally.kinds.values()])
    return {kind: rows for kind in kinds if (rows := _mean_rows(tally, kind))}


def _mean_rows(tally: Tally, kind: str) -> list[tuple[str, ...]]:
    """A heading and a row for each. Figures that are 0 for all of them are left out."""
    own = {key: moments for key, moments in tally.actors.items() if tally.kinds.get(key[0], "actor") == kind}
    names = list(dict.fromkeys(name for (_, name), moments in own.items() if moments.squares))
    actors = dict.fromkeys(actor for actor, name in own if name in names)

    def cell(actor: str, name: str) -> str:
        moments = tally.actors.get((actor, name))
        return "" if moments is None else f"{moments.mean.value:.0%}" if name == "out" else f"{moments.mean.value:,.1f}"

    return [("", *names), *((actor, *(cell(actor, name) for name in names)) for actor in actors)] if names else []


def spread(tally: Tally) -> str:
    low, middle, high = (tally.length_at(share) for share in (0.05, 0.5, 0.95))
    return f"Length in actions: median {middle:,}, and nine runs in ten from {low:,} to {high:,}"


def outcome(side: str | None) -> str:
    return "stalemates" if side is None else f"wins for {side}"


def bin_label(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"


def percent(estimate: Estimate, sign: str = "") -> tuple[str, str]:
    if isnan(estimate.value):
        return "no rate", ""
    return f"{estimate.value:{sign}.1%}", f"({estimate.low:{sign}.1%} to {estimate.high:{sign}.1%})"


def mean(estimate: Estimate, sign: str = "") -> tuple[str, str]:
    if isnan(estimate.value):
        return "no figure", ""
    return f"{estimate.value:{sign},.2f}", f"({estimate.low:{sign},.2f} to {estimate.high:{sign},.2f})"


def verdict(difference: Estimate) -> str:
    if isnan(difference.value):
        return ""
    return "more" if difference.low > 0 else "fewer" if difference.high < 0 else "no clear change"


def _table(rows: Sequence[Sequence[str]], last_is_text: bool = False, texts: int = 1) -> Iterator[Line]:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        aligned = [cell + gaps[n] if n < texts else gaps[n] + cell for n, cell in enumerate(row)]
        yield Line("  ".join([*aligned[:-1], row[-1] if last_is_text else aligned[-1]]), depth=1)
