"""The parts of a dice expression, and how each is rolled."""

import operator
from collections.abc import Callable, Iterator
from fractions import Fraction

import attrs

from turnlog import limits
from turnlog.dice.matters import ANY_ORDER, HIGHEST, LOWEST, SUM, Matters
from turnlog.dice.sources import Faces

Number = int | Fraction
Throw = Callable[[int, int, Matters], Faces]
"""Gives the faces of so many dice of so many sides."""

TESTS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}


@attrs.frozen
class Constant:
    value: int

    def roll(self, throw: Throw) -> tuple[Number, str]:
        return self.value, str(self.value)

    def bounds(self) -> tuple[Number, Number]:
        return self.value, self.value

    def middle(self) -> Number:
        return self.value

    def pools(self) -> Iterator["Pool"]:
        return iter(())


@attrs.frozen
class Pool:
    """Dice of one size. They are rerolled, then explode, then some are kept, and then they are summed or counted."""

    count: int
    sides: int
    fudge: bool = False
    explodes: bool = False
    rerolls: frozenset[int] = frozenset()
    rerolls_once: bool = False
    keep: int | None = None
    keep_lowest: bool = False
    test: str = ""
    target: int = 0

    def roll(self, throw: Throw) -> tuple[Number, str]:
        matters = self._matters()
        faces, discarded = self._rerolled(throw(self.count, self.sides, matters), throw, matters)
        latest = faces
        while self.explodes and (again := latest.count(self.sides)):
            latest = throw(again, self.sides, matters)
            faces += latest
        values = [face - 2 for face in faces] if self.fudge else list(faces)
        working = _listed(values) + (f", after rerolling {_listed(discarded)}" if discarded else "")
        if self.keep is not None:
            values = sorted(values, reverse=not self.keep_lowest)[: self.keep]
            working += f", keeping {_listed(values)}"
        if self.test:
            successes = sum(TESTS[self.test](value, self.target) for value in values)
            return successes, f"({working}: {successes} at {self.test}{self.target})"
        return sum(values), f"({working})"

    def bounds(self) -> tuple[Number, Number]:
        counted = self.keep or self.count
        low, high = (0, 1) if self.test else (-1, 1) if self.fudge else (1, self.sides)
        return counted * low, (limits.DICE if self.explodes and self.keep is None else counted) * high

    def middle(self) -> Number:
        return Fraction(sum(attrs.evolve(self, explodes=False).bounds()), 2)

    def pools(self) -> Iterator["Pool"]:
        yield self

    def _rerolled(self, faces: Faces, throw: Throw, matters: Matters) -> tuple[Faces, list[int]]:
        discarded: list[int] = []
        while self.rerolls and (again := [face for face in faces if face in self.rerolls]):
            discarded += again
            faces = tuple(face for face in faces if face not in self.rerolls) + throw(len(again), self.sides, matters)
            if self.rerolls_once:
                break
        return faces, discarded

    def _matters(self) -> Matters:
        is_plain = not (self.explodes or self.rerolls)
        if self.keep is not None:
            return ANY_ORDER if self.keep > 1 or not is_plain else LOWEST if self.keep_lowest else HIGHEST
        if self.rerolls_once:
            return ANY_ORDER
        return SUM if is_plain and not self.test else Matters(self._worth)

    def _worth(self, face: int) -> tuple[int, int, int]:
        """What a face adds, whether it is rerolled, and whether it explodes."""
        if face in self.rerolls:
            return 0, 1, 0
        value = face - 2 if self.fudge else face
        return TESTS[self.test](value, self.target) if self.test else value, 0, self.explodes and face == self.sides


@attrs.frozen
class Chain:
    """Terms joined by + and -, or by × and /. The first sign of a product is ×."""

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


Term = Constant | Pool | Chain

_OPERATIONS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "×": operator.mul,
    "/": Fraction,
}


def _listed(values: list[int]) -> str:
    return ", ".join(map(str, values))
