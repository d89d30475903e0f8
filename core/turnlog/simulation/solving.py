"""Finding the value at which a side wins as often as a designer wants."""

from collections.abc import Callable, Sequence
from itertools import combinations, pairwise
from typing import Any

from turnlog.analysis.estimates import Estimate, paired
from turnlog.errors import InputError
from turnlog.schema.names import fold, unknown
from turnlog.simulation.answers import Solved
from turnlog.simulation.batch import Batch
from turnlog.simulation.prepared import Prepared
from turnlog.simulation.runs import Run
from turnlog.simulation.scenario import Scenario, change_told
from turnlog.simulation.study import Study
from turnlog.simulation.tally import Contrast, Tally

_FIRST_TRIED = 5
_MOST_TRIED = 33
_STRICT = 3.0
"""Standard errors before a rise or a fall counts. Many pairs are compared, so the usual two would cry wolf."""


class Solver:
    """Tries a few values across the range, and then halves the step that holds the target."""

    def __init__(self, batch: Batch, scenario: Callable[[Any], Scenario], values: Sequence[Any]) -> None:
        self._batch, self._scenario, self._values = batch, scenario, values
        self._tried: dict[int, tuple[Prepared, Tally, list[Run]]] = {}
        self._interrupted = False

    def solve(self, name: str, typed_side: str, target: float) -> Study:
        sides = {fold(each): each for each in self._batch.prepare([self._scenario(self._values[0])])[0].contenders}
        if fold(typed_side) not in sides:
            raise InputError(f"the win rate is for an {unknown('side', typed_side, sides.values())}")
        self._side, self._target = sides[fold(typed_side)], target
        self._try(self._spread(_FIRST_TRIED))
        if len(self._directions()) > 1:
            self._try(self._spread(_MOST_TRIED))
        while not self._interrupted and (middle := self._middle()) is not None:
            self._try([middle])
        study = self._study()
        study.solved = self._verdict(name) if self._rates() else None
        return study

    def _spread(self, count: int) -> list[int]:
        return sorted({round(step * (len(self._values) - 1) / (count - 1)) for step in range(count)})

    def _try(self, places: list[int]) -> None:
        if self._interrupted or not (places := [place for place in places if place not in self._tried]):
            return
        variants = self._batch.prepare([self._scenario(self._values[place]) for place in places])
        runs: list[list[Run]] = [[] for _ in places]

        def keep(variant: int, run: Run) -> None:
            runs[variant].append(run._replace(actors={}, scenes=()))

        study = self._batch.play(variants, keep)
        self._interrupted = study.interrupted
        if not (study.interrupted and self._tried):
            self._tried |= dict(zip(places, zip(variants, study.tallies, runs, strict=True), strict=True))

    def _rates(self) -> dict[int, Estimate]:
        tallies = ((place, self._tried[place][1]) for place in sorted(self._tried))
        return {place: tally.win_rate(self._side) for place, tally in tallies if tally.runs > tally.errors}

    def _middle(self) -> int | None:
        for (low, below), (high, above) in pairwise(self._rates().items()):
            if (below.value - self._target) * (above.value - self._target) < 0:
                return None if (middle := (low + high) // 2) in self._tried else middle
        return None

    def _contrast(self, first: int, second: int) -> Contrast:
        contrast = Contrast()
        for base, other in zip(self._tried[first][2], self._tried[second][2], strict=False):
            contrast.add(base, other)
        return contrast

    def _directions(self) -> set[bool]:
        """True for a clear rise anywhere, and False for a clear fall."""
        side, found = self._side, set[bool]()
        for earlier, later in combinations((self._tried[place][2] for place in self._rates()), 2):
            pairs = (pair for pair in zip(earlier, later, strict=False) if not (pair[0].error or pair[1].error))
            changes = [(after.winner == side) - (before.winner == side) for before, after in pairs]
            change = paired(changes.count(1), changes.count(-1), len(changes), _STRICT)
            found |= {True} if change.low > 0 else {False} if change.high < 0 else set()
        return found

    def _study(self) -> Study:
        first, *rest = places = sorted(self._tried)
        study = Study([self._tried[place][0] for place in places])
        study.tallies = [self._tried[place][1] for place in places]
        study.contrasts, study.interrupted = [self._contrast(first, place) for place in rest], self._interrupted
        return study

    def _verdict(self, name: str) -> Solved:
        rates, target, directions = self._rates(), self._target, self._directions()
        best = min(rates, key=lambda place: abs(rates[place].value - target))
        lowest, highest = min(rates.values()), max(rates.values())
        reached, notes = lowest.low <= target <= highest.high, []
        if not reached:
            span = f"the rates run from {lowest.value:.1%} to {highest.value:.1%}"
            notes.append(f"{target:.0%} is out of reach of these values: {span}.")
        elif not rates[best].low <= target <= rates[best].high:
            notes.append(f"No value gives {target:.0%}: the rate steps over it.")
        if len(directions) > 1:
            notes.append("The rate does not move one way: it both rises and falls, so other values may serve too.")
        elif len(rates) > 1 and lowest.value == highest.value:
            notes.append("The rate does not clearly move with this value at all.")
        elif not directions and len(rates) > 1:
            span = f"The rates run from {lowest.value:.1%} to {highest.value:.1%}"
            notes.append(f"{span}, but these runs are too few to be sure which value is nearest; more would help.")
        alike = [p for p, rate in rates.items() if p != best and directions and rate.low <= target <= rate.high]
        if alike:
            others = ", ".join(change_told(name, self._values[place]) for place in alike)
            notes.append(f"These runs cannot tell it from {others}; more runs would.")
        variant = sorted(self._tried).index(best)
        value = self._values[best]
        return Solved(name, value, rates[best], self._side, target, variant, reached, len(directions) < 2, tuple(notes))
