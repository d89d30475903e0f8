"""The parts of a dice expression, and how each is rolled."""

import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Literal

import attrs

from turnlog import limits
from turnlog.dice.matters import ANY_ORDER, HIGHEST, LOWEST, SUM, Matters
from turnlog.dice.operations import TESTS, Number, Operation, Selector, Thrown
from turnlog.dice.sources import Faces

Throw = Callable[[int, int, Matters], Faces]
"""Gives the faces of so many dice of so many sides."""

_REROLLS, _EXPLOSIONS, _LIMITS = ("reroll", "reroll-once"), ("explode", "explode-one"), ("at-least", "at-most")


@attrs.frozen
class Constant:
    value: Number

    def roll(self, throw: Throw) -> tuple[Number, str]:
        return self.value, _written(self.value)

    def bounds(self) -> tuple[Number, Number]:
        return self.value, self.value

    def middle(self) -> Number:
        return self.value

    def pools(self) -> Iterator["Pool"]:
        return iter(())


@attrs.frozen
class Pool:
    """Dice of one size. Each operation is done to them in turn, and then they are summed or counted."""

    count: int
    sides: int
    marked: Literal["numbers", "fudge", "tens"] = "numbers"
    """A Fudge die shows -1, 0 or 1, and Avrae's d% shows 0 to 90."""
    operations: tuple[Operation, ...] = ()
    test: str = ""
    target: int = 0

    def value_of(self, face: int) -> int:
        return face if self.marked == "numbers" else face - 2 if self.marked == "fudge" else face % 10 * 10

    def face_of(self, value: int) -> int:
        if self.marked == "tens":
            return 0 if value % 10 or not 0 <= value < 100 else value // 10 or 10
        return value + 2 if self.marked == "fudge" else value

    @property
    def explodes(self) -> bool:
        return any(each.kind in _EXPLOSIONS for each in self.operations)

    @property
    def rerolls(self) -> list[Operation]:
        return [each for each in self.operations if each.kind in _REROLLS]

    def thrown(self, draw: Callable[[list[int]], Sequence[int]]) -> tuple[list[Thrown], list[Number]]:
        """The dice as they end up, and the values that were rerolled."""
        places = [*range(self.count)]
        dice = list(map(Thrown, draw(places), places))
        return dice, [value for each in self.operations for value in each.apply(dice, draw)]

    def roll(self, throw: Throw) -> tuple[Number, str]:
        if not (self.operations or self.test) and self.marked == "numbers":
            faces = throw(self.count, self.sides, SUM)
            return sum(faces), f"({', '.join(map(str, faces))})"
        matters = self._matters()
        dice, discarded = self.thrown(lambda places: [*map(self.value_of, throw(len(places), self.sides, matters))])
        kept = [die.value for die in dice if die.is_kept]
        working = _listed([die.value for die in dice]) + (
            f", after rerolling {_listed(discarded)}" if discarded else ""
        )
        if any(each.kind in ("keep", "drop") for each in self.operations):
            working += f", keeping {_listed(kept) or 'none'}"
        if self.test:
            successes = sum(TESTS[self.test](value, self.target) for value in kept)
            return successes, f"({working}: {successes} at {self.test}{self.target})"
        return sum(kept), f"({working})"

    def bounds(self) -> tuple[Number, Number]:
        values = [self.value_of(face) for face in {1, max(self.sides - 1, 1), self.sides}]
        low, high = min(values), max(values)
        for each in self.operations:
            number = each.selectors[-1].number
            if each.kind in _LIMITS:
                limit = max if each.kind == "at-least" else min
                is_last = not (self.rerolls or self.explodes)
                low, high = (
                    (limit(low, number), limit(high, number)) if is_last else (min(low, number), max(high, number))
                )
        return _bounds_of(self.count, (0, 1) if self.test else (low, high), self.operations)

    def middle(self) -> Number:
        calm = tuple(each for each in self.operations if each.kind not in _EXPLOSIONS)
        return Fraction(sum(attrs.evolve(self, operations=calm).bounds()), 2)

    def pools(self) -> Iterator["Pool"]:
        yield self

    def _matters(self) -> Matters:
        if self.marked != "tens" and self.operations in _KEEPS_ONE:
            return _KEEPS_ONE[self.operations]
        kinds = [each.kind for each in self.operations if not each.is_by_rank]
        is_simple = len(kinds) == len(self.operations) and kinds in ([], ["reroll"], ["explode"], ["reroll", "explode"])
        return Matters(self._worth) if is_simple else ANY_ORDER

    def _worth(self, face: int) -> tuple[int, int, int]:
        """What a face adds, whether it is rerolled, and whether it explodes."""
        value = self.value_of(face)
        picked = {each.kind for each in self.operations if each.picks(value)}
        if "reroll" in picked and "explode" not in picked:
            return 0, 1, 0
        return TESTS[self.test](value, self.target) if self.test else value, "reroll" in picked, "explode" in picked


_KEEPS_ONE: dict[tuple[Operation, ...], Matters] = {
    (Operation("keep", (Selector(test, 1),)),): matters for test, matters in (("h", HIGHEST), ("l", LOWEST))
}


def _bounds_of(count: int, each: tuple[Number, Number], operations: Sequence[Operation]) -> tuple[Number, Number]:
    fewest = most = count
    for operation in operations:
        ranked = sum(selector.number for selector in operation.selectors)
        is_exact = operation.is_by_rank and len(operation.selectors) == 1
        if operation.kind in _EXPLOSIONS:
            most = limits.DICE if operation.kind == "explode" else most + 1
        elif operation.kind == "keep":
            fewest, most = (min(fewest, ranked), min(most, ranked)) if is_exact else (0, most)
        elif operation.kind == "drop":
            fewest, most = (max(fewest - ranked, 0), max(most - ranked, 0)) if is_exact else (0, most)
    return min(fewest * each[0], most * each[0]), max(fewest * each[1], most * each[1])


@attrs.frozen
class Group:
    """Several terms, of which some are kept, as in (2d6+3, 2d6+3)kh1."""

    terms: tuple["Term", ...]
    operations: tuple[Operation, ...]

    def roll(self, throw: Throw) -> tuple[Number, str]:
        rolled = [term.roll(throw) for term in self.terms]
        items = [Thrown(value, place) for place, (value, _) in enumerate(rolled)]
        for each in self.operations:
            each.apply(items, lambda places: ())
        kept = [item.value for item in items if item.is_kept]
        working = "; ".join(text for _, text in rolled)
        return sum(kept), f"({working}{f'; keeping {_listed(kept)}' * bool(self.operations)})"

    def bounds(self) -> tuple[Number, Number]:
        lows, highs = zip(*(term.bounds() for term in self.terms), strict=True)
        if not self.operations:
            return sum(lows), sum(highs)
        return _bounds_of(len(self.terms), (min(lows), max(highs)), self.operations)

    def middle(self) -> Number:
        return Fraction(sum(self.bounds()), 2)

    def pools(self) -> Iterator[Pool]:
        return (pool for term in self.terms for pool in term.pools())


@attrs.frozen
class Chain:
    """Terms joined by signs that bind alike. The first sign of a product is ×, and of a comparison +."""

    signs: tuple[str, ...]
    terms: tuple["Term", ...]
    bracketed: bool = False

    def roll(self, throw: Throw) -> tuple[Number, str]:
        total: Number = self.signs[0] == "×"
        working = ""
        for sign, term in zip(self.signs, self.terms, strict=True):
            value, text = term.roll(throw)
            total = _OPERATIONS[sign](total, value)
            working += "" if sign == "×" and text == "1" and working else f" {sign} {text}"
        working = working.removeprefix(" + ").removeprefix(" × ").strip()
        return total, f"({working})" if self.bracketed else working

    def bounds(self) -> tuple[Number, Number]:
        ends: list[Number] = [int(self.signs[0] == "×")]
        for sign, term in zip(self.signs, self.terms, strict=True):
            if sign in COMPARISONS or sign == "%":
                reached = [0, *(term.bounds() if sign == "%" else [1])]
            else:
                reached = [_OPERATIONS[sign](end, other) for end in ends for other in term.bounds()]
            ends = [min(reached), max(reached)]
        return ends[0], ends[1]

    def middle(self) -> Number:
        value: Number = int(self.signs[0] == "×")
        for sign, term in zip(self.signs, self.terms, strict=True):
            value = _OPERATIONS[sign](value, term.middle())
        return value

    def pools(self) -> Iterator[Pool]:
        return (pool for term in self.terms for pool in term.pools())


Term = Constant | Pool | Group | Chain

COMPARISONS: dict[str, Callable[[Number, Number], Number]] = {
    "==": operator.eq,
    "!=": operator.ne,
    **{sign: test for sign, test in TESTS.items() if sign != "="},
}
_OPERATIONS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "×": operator.mul,
    "/": Fraction,
    "//": operator.floordiv,
    "%": operator.mod,
    **COMPARISONS,
}


def _written(value: Number) -> str:
    return str(int(value)) if value.denominator == 1 else f"{float(value):g}"


def _listed(values: Sequence[Number]) -> str:
    return ", ".join(map(_written, values))
