"""Going through every way that the dice of a trial can fall."""

from collections import Counter
from collections.abc import Callable, Container, Iterator
from fractions import Fraction
from typing import Any, TypeVar

from turnlog.dice.matters import IN_ORDER, Outcome, TooManyOutcomes, outcomes
from turnlog.dice.sources import Address, CountedDice, Faces

T = TypeVar("T")

MOST_TRIALS = 12_000
_NEGLIGIBLE = Fraction(1, 10**6)
_THROWS_BEFORE_IT_MAY_NOT_END = 2

Choices = tuple[Faces, ...]
"""The faces of a trial's first rolls."""


class _Negligible(BaseException):
    """A roll that keeps being thrown again has become too unlikely to follow. No handler in a ruleset may catch it."""


class _Branching(CountedDice):
    """Repeats the given choices. At each roll past them it takes the first outcome, and notes the rest for later."""

    def __init__(self, given: Choices, chance: Fraction, count: "Count") -> None:
        self.given, self.chance, self._count = given, chance, count
        self._made: Choices = ()
        self._thrown = Counter[tuple[Any, ...]]()

    def choose(self, address: Address, count: int, matters: Any) -> Faces:
        action, owner, name, roller, _, sides = address
        self._thrown[roll := (action, owner, name, roller, sides)] += 1
        if len(self._made) < len(self.given):
            faces = self.given[len(self._made)]
        elif self._thrown[roll] > _THROWS_BEFORE_IT_MAY_NOT_END and self.chance < _NEGLIGIBLE:
            raise _Negligible
        else:
            each_way = self.chance / sides**count
            (faces, ways), *others = self._count.outcomes(matters, count, sides)
            self._count.postpone([((*self._made, other), each_way * alike) for other, alike in others])
            self.chance = each_way * ways
        self._made += (faces,)
        return faces


class Count:
    """`asked` holds the events and EVENT.FIELDs that must come out right. Raises TooManyOutcomes past `most` trials."""

    def __init__(self, asked: Container[str], most: int = MOST_TRIALS) -> None:
        self.left_out = Fraction(0)
        self._asked, self._room = asked, most
        self._waiting: list[tuple[Choices, Fraction]] = [((), Fraction(1))]

    def over(self, trial: Callable[[CountedDice], T]) -> Iterator[tuple[T, Fraction]]:
        """Each result of the trial, with its chance."""
        # Breadth first, so that a count that is too large shows it within a few trials.
        for given, chance in self._waiting:
            dice = _Branching(given, chance, self)
            try:
                yield trial(dice), dice.chance
            except _Negligible:
                self.left_out += dice.chance

    def outcomes(self, matters: Any, count: int, sides: int) -> list[Outcome]:
        if matters is None and sides**count > self._room:
            raise TooManyOutcomes
        matters = matters or IN_ORDER
        if any(shown in self._asked for shown in matters.except_for):
            matters = matters._replace(result=None)
        return outcomes(matters, count, sides)

    def postpone(self, branches: list[tuple[Choices, Fraction]]) -> None:
        self._waiting += branches
        if len(self._waiting) > self._room:
            raise TooManyOutcomes
