"""Running totals. They are exact, so the order and grouping of runs cannot change them, and they do not grow."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from math import nan, sqrt
from typing import TypeVar

import attrs

from turnlog.analysis.estimates import Z95, Estimate, paired, wilson
from turnlog.simulation.runs import Number, Run, SceneResult

K = TypeVar("K", bound=Hashable)

ERRORS_KEPT = 10


@attrs.define
class Moments:
    count: int = 0
    total: Number = 0
    squares: Number = 0

    def add(self, value: Number) -> None:
        self.count += 1
        self.total += value
        self.squares += value * value

    def merge(self, other: "Moments") -> None:
        self.count += other.count
        self.total += other.total
        self.squares += other.squares

    @property
    def mean(self) -> Estimate:
        if not self.count:
            return Estimate(nan, nan, nan)
        mean = float(self.total / self.count)
        spread = (self.squares * self.count - self.total * self.total) / (self.count**2 * max(self.count - 1, 1))
        margin = Z95 * sqrt(spread)
        return Estimate(mean, mean - margin, mean + margin)


def _merge(ours: defaultdict[K, Moments], theirs: defaultdict[K, Moments]) -> None:
    for name, moments in theirs.items():
        ours[name].merge(moments)


@attrs.define
class SceneTally:
    """The scenes of one name. A run may have none of them, or several."""

    played: int = 0
    wins: Counter[str | None] = attrs.Factory(Counter)
    """Every side that took part, and None for no winner."""
    figures: defaultdict[str, Moments] = attrs.Factory(lambda: defaultdict(Moments))
    attrition: defaultdict[tuple[str, str], Moments] = attrs.Factory(lambda: defaultdict(Moments))

    def add(self, scene: SceneResult) -> None:
        self.played += 1
        self.wins.update(dict.fromkeys(scene.sides, 0))
        self.wins[scene.winner] += 1
        for name, value in scene.figures.items():
            self.figures[name].add(value)
        for key, value in scene.attrition.items():
            self.attrition[key].add(value)

    def merge(self, later: "SceneTally") -> None:
        self.played += later.played
        self.wins.update(later.wins)
        _merge(self.figures, later.figures)
        _merge(self.attrition, later.attrition)

    @property
    def sides(self) -> list[str]:
        return [side for side in self.wins if side is not None]

    def win_rate(self, side: str | None) -> Estimate:
        return wilson(self.wins[side], self.played)


@attrs.define
class Tally:
    """One variant's runs, added in order."""

    runs: int = 0
    wins: Counter[str] = attrs.Factory(Counter)
    stalemates: int = 0
    errors: int = 0
    first_errors: list[tuple[int, str]] = attrs.Factory(list)
    lengths: Counter[int] = attrs.Factory(Counter)
    figures: defaultdict[str, Moments] = attrs.Factory(lambda: defaultdict(Moments))
    actors: defaultdict[tuple[str, str], Moments] = attrs.Factory(lambda: defaultdict(Moments))
    scenes: defaultdict[str, SceneTally] = attrs.Factory(lambda: defaultdict(SceneTally))
    refusals: Counter[int] = attrs.Factory(Counter)
    """In how many runs each of the script's lines was refused."""
    came_up: Counter[str] = attrs.Factory(Counter)
    """In how many runs each event that was asked about happened."""
    kinds: dict[str, str] = attrs.Factory(dict)
    """What each thing in `actors` is, if it is not an actor."""
    risks: Counter[tuple[str, str]] = attrs.Factory(Counter)
    costs: defaultdict[tuple[str, str], Moments] = attrs.Factory(lambda: defaultdict(Moments))
    used: Counter[tuple[str, str]] = attrs.Factory(Counter)
    """In how many runs each actor used each ability."""
    rounds: Moments = attrs.Factory(Moments)
    first_reasons: dict[int, str] = attrs.Factory(dict)
    first_with: dict[str | int | None, int] = attrs.Factory(dict)
    """The first run with each winner (None for a stalemate) and with each length."""

    def add(self, run: Run) -> None:
        self.runs += 1
        if run.error:
            self.errors += 1
            self.first_errors = [*self.first_errors, (run.number, run.error)][:ERRORS_KEPT]
            return
        if run.winner is None:
            self.stalemates += 1
        else:
            self.wins[run.winner] += 1
        self.lengths[run.actions] += 1
        self.came_up.update(run.came_up)
        self.kinds.update(run.kinds)
        self.risks.update(run.toll.risks)
        self.used.update(run.toll.used)
        self.rounds.add(run.toll.rounds)
        for key, cost in run.toll.costs:
            self.costs[key].add(cost)
        self.first_with.setdefault(run.winner, run.number)
        self.first_with.setdefault(run.actions, run.number)
        self.figures["actions"].add(run.actions)
        for name, value in run.figures.items():
            self.figures[name].add(value)
        for key, value in run.actors.items():
            self.actors[key].add(value)
        for scene in run.scenes:
            self.scenes[scene.name].add(scene)
        for line, reason in run.refused:
            self.refusals[line] += 1
            self.first_reasons.setdefault(line, reason)

    def merge(self, later: "Tally") -> None:
        self.runs += later.runs
        self.stalemates += later.stalemates
        self.errors += later.errors
        self.wins.update(later.wins)
        self.lengths.update(later.lengths)
        self.came_up.update(later.came_up)
        self.kinds.update(later.kinds)
        self.risks.update(later.risks)
        self.used.update(later.used)
        self.rounds.merge(later.rounds)
        _merge(self.costs, later.costs)
        self.first_errors = [*self.first_errors, *later.first_errors][:ERRORS_KEPT]
        self.first_with = later.first_with | self.first_with
        _merge(self.figures, later.figures)
        _merge(self.actors, later.actors)
        for name, scene in later.scenes.items():
            self.scenes[name].merge(scene)
        self.refusals.update(later.refusals)
        self.first_reasons = later.first_reasons | self.first_reasons

    def win_rate(self, side: str | None) -> Estimate:
        """Among the runs without an error. None gives the rate of stalemates."""
        return wilson(self.stalemates if side is None else self.wins[side], self.runs - self.errors)

    def chance(self, text: str) -> Estimate:
        return wilson(self.came_up[text], self.runs - self.errors)

    def risk(self, side: str, what: str) -> Estimate:
        return wilson(self.risks[side, what], self.runs - self.errors)

    def length_at(self, share: float) -> int:
        """The length that this share of the runs does not pass."""
        wanted, seen = share * self.lengths.total(), 0
        for length in sorted(self.lengths):
            seen += self.lengths[length]
            if seen >= wanted:
                return length
        return 0

    def histogram(self, bins: int = 12) -> list[tuple[int, int, int]]:
        """The lowest length, highest length and count of each bin."""
        if not self.lengths:
            return []
        low, high = min(self.lengths), max(self.lengths)
        width = (high - low) // bins + 1
        starts = range(low, high + 1, width)
        return [(at, at + width - 1, sum(self.lengths[each] for each in range(at, at + width))) for at in starts]


@attrs.define
class Contrast:
    """A variant against the first, run by run on the same dice."""

    pairs: int = 0
    gained: Counter[str | None] = attrs.Factory(Counter)
    lost: Counter[str | None] = attrs.Factory(Counter)
    came_up_only_here: Counter[str | tuple[str, str]] = attrs.Factory(Counter)
    """Events that were asked about, and each side's risks."""
    came_up_only_there: Counter[str | tuple[str, str]] = attrs.Factory(Counter)
    figures: defaultdict[str, Moments] = attrs.Factory(lambda: defaultdict(Moments))

    def add(self, base: Run, other: Run) -> None:
        if base.error or other.error:
            return
        self.pairs += 1
        if base.winner != other.winner:
            self.gained[other.winner] += 1
            self.lost[base.winner] += 1
        here, there = (set(run.came_up) | set(run.toll.risks) for run in (other, base))
        self.came_up_only_here.update(here - there)
        self.came_up_only_there.update(there - here)
        self.figures["actions"].add(other.actions - base.actions)
        for name, value in other.figures.items():
            if name in base.figures:
                self.figures[name].add(value - base.figures[name])

    def merge(self, later: "Contrast") -> None:
        self.pairs += later.pairs
        self.gained.update(later.gained)
        self.lost.update(later.lost)
        self.came_up_only_here.update(later.came_up_only_here)
        self.came_up_only_there.update(later.came_up_only_there)
        _merge(self.figures, later.figures)

    def win_rate(self, side: str | None) -> Estimate:
        return paired(self.gained[side], self.lost[side], self.pairs)

    def chance(self, text: str | tuple[str, str]) -> Estimate:
        return paired(self.came_up_only_here[text], self.came_up_only_there[text], self.pairs)
