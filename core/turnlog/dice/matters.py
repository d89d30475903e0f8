"""What matters about a roll, so that odds can count faces that come to the same thing once."""

import operator
from collections import Counter
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, NamedTuple

from turnlog.dice.sources import Faces

Outcome = tuple[Faces, int]
"""Faces that stand for all that come to the same, and in how many ways that happens."""

_MOST_STEPS = 600_000


class TooManyOutcomes(BaseException):
    """They cannot be counted in reasonable time. It passes through a ruleset's handlers, and is no fault of theirs."""


def add(total: Any, worth: Any) -> Any:
    """Numbers add, and tuples of numbers add place by place."""
    return tuple(map(operator.add, total, worth)) if type(total) is tuple else total + worth


class Matters(NamedTuple):
    """A ruleset's promise that its ruling depends only on this much of a roll. Play itself never reads it.

    Each face is `worth` something, and those are `combine`d, by default into their sum. If only part of that matters,
    such as whether it reaches a target, `result` gives the part. `except_for` then lists each EVENT or EVENT.FIELD that
    shows more than the result.
    """

    worth: Callable[[int], Any] = int
    combine: Callable[[Any, Any], Any] = add
    result: Callable[[Any], Hashable] | None = None
    except_for: tuple[str, ...] = ()


def _alone(face: int) -> Faces:
    return (face,)


def _merged(faces: Faces, more: Faces) -> Faces:
    return tuple(sorted(faces + more))


SUM = Matters()
HIGHEST = Matters(combine=max)
LOWEST = Matters(combine=min)
ANY_ORDER = Matters(_alone, _merged)
IN_ORDER = Matters(_alone, operator.concat)


def outcomes(matters: Matters, count: int, sides: int) -> list[Outcome]:
    """The distinct ways that the dice can fall. Their numbers of ways add up to sides ** count."""
    if sides > _MOST_STEPS:
        raise TooManyOutcomes
    totals = _totals(tuple(map(matters.worth, range(1, sides + 1))), matters.combine, count)
    if matters.result is None:
        return list(totals.values())
    results: dict[Hashable, Outcome] = {}
    for total, (faces, ways) in totals.items():
        _tally(results, matters.result(total), faces, ways)
    return list(results.values())


@lru_cache(maxsize=64)
def _totals(worths: tuple[Any, ...], combine: Callable[[Any, Any], Any], count: int) -> dict[Hashable, Outcome]:
    faces_worth = Counter(worths)
    lowest_face = {worth: face for face, worth in reversed(list(enumerate(worths, 1)))}
    one_die = {worth: ((lowest_face[worth],), ways) for worth, ways in faces_worth.items()}
    totals: dict[Hashable, Outcome] = dict(one_die)
    steps = 0
    for _ in range(count - 1):
        steps += len(totals) * len(one_die)
        if steps > _MOST_STEPS:
            raise TooManyOutcomes
        earlier, totals = totals, {}
        for total, (faces, ways) in earlier.items():
            for worth, (face, alike) in one_die.items():
                _tally(totals, combine(total, worth), faces + face, ways * alike)
    return totals


def _tally(found: dict[Hashable, Outcome], key: Hashable, faces: Faces, ways: int) -> None:
    first, so_far = found.get(key, (faces, 0))
    found[key] = (first, so_far + ways)
