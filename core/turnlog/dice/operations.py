"""What can be done to dice once they are thrown: rerolling, exploding, limiting, keeping and dropping."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

import attrs

Number = int | Fraction
TESTS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}
Kind = Literal["reroll", "reroll-once", "explode", "explode-one", "at-least", "at-most", "keep", "drop"]


@attrs.define(eq=False)
class Thrown:
    """One die, or one item of a set."""

    value: Number
    place: int
    is_kept: bool = True


class Selector(NamedTuple):
    """`test` is a comparison with `number`, or "h" or "l" for so many of the highest or the lowest."""

    test: str
    number: int

    @property
    def is_by_rank(self) -> bool:
        return self.test in "hl"

    def among(self, dice: Sequence[Thrown]) -> list[Thrown]:
        if self.is_by_rank:
            return sorted(dice, key=lambda die: die.value, reverse=self.test == "h")[: self.number]
        return [die for die in dice if TESTS[self.test](die.value, self.number)]


class Operation(NamedTuple):
    kind: Kind
    selectors: tuple[Selector, ...]

    @property
    def is_by_rank(self) -> bool:
        return any(each.is_by_rank for each in self.selectors)

    def picks(self, value: Number) -> bool:
        """Whether it could choose a die that shows this."""
        return any(each.is_by_rank or TESTS[each.test](value, each.number) for each in self.selectors)

    def chosen(self, dice: Sequence[Thrown]) -> list[Thrown]:
        kept = [die for die in dice if die.is_kept]
        found = {die for each in self.selectors for die in each.among(kept)}
        return [die for die in kept if die in found]

    def apply(self, dice: list[Thrown], draw: Callable[[list[int]], Sequence[int]]) -> list[Number]:
        """`draw` gives a new value for the die in each of these places. Returns the values that were rerolled."""
        chosen, number, discarded = self.chosen(dice), self.selectors[-1].number, list[Number]()
        match self.kind:
            case "keep" | "drop":
                for die in dice:
                    die.is_kept &= (die in chosen) == (self.kind == "keep")
            case "at-least" | "at-most":
                for die in (each for each in dice if each.is_kept):
                    die.value = max(die.value, number) if self.kind == "at-least" else min(die.value, number)
            case "reroll" | "reroll-once":
                while chosen:
                    discarded += [die.value for die in chosen]
                    for die, value in zip(chosen, draw([die.place for die in chosen]), strict=True):
                        die.value = value
                    chosen = self.chosen(dice) if self.kind == "reroll" else []
            case "explode" | "explode-one":
                exploded: set[Thrown] = set()
                while chosen:
                    exploded.update(chosen)
                    places = [*range(len(dice), len(dice) + (len(chosen) if self.kind == "explode" else 1))]
                    dice += map(Thrown, draw(places), places)
                    chosen = [die for die in self.chosen(dice) if die not in exploded and self.kind == "explode"]
        return discarded
