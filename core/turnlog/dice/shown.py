"""From the values that a bot shows for a pool, back to the faces in the order that they were thrown."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from turnlog.dice.terms import Pool
from turnlog.errors import InputError

_MOST_READINGS = 3_000


class Shown(NamedTuple):
    """`value` is what the die fell on, and `ends_as` what a least or a most made of it."""

    value: int
    ends_as: int
    is_struck: bool = False


def faces_as_thrown(pool: Pool, shown: Sequence[Shown]) -> list[int]:
    """A bot shows a reroll next to the value that it replaces, so this looks for the way to cut the list into dice."""
    for each in shown:
        if not 1 <= pool.face_of(each.value) <= pool.sides:
            raise InputError(f"a d{pool.sides} has no face {each.value}")
    fallback = None
    for dice in islice(_cuts(pool, shown), _MOST_READINGS):
        with suppress(IndexError):
            faces, agrees = _replayed(pool, dice)
            if len(faces) == len(shown) and (agrees or not any(each.is_struck for each in shown)):
                return faces
            fallback = fallback or (faces if len(faces) == len(shown) else None)
    return fallback or [pool.face_of(each.value) for each in shown]


def _cuts(pool: Pool, shown: Sequence[Shown]) -> Iterator[list[list[Shown]]]:
    """Each way to do that in which only a value that could be rerolled is followed by another for its die."""
    spare, rerolls = len(shown) - pool.count, pool.rerolls
    ways: list[tuple[int, list[list[Shown]]]] = [(1, [list(shown[:1])])]
    while ways:
        place, dice = ways.pop()
        if place >= len(shown):
            if place - len(dice) == spare or pool.explodes:
                yield dice
            continue
        last, is_marked = shown[place - 1], any(each.is_struck for each in shown)
        if len(dice) < pool.count or pool.explodes:
            ways.append((place + 1, [*dice, [shown[place]]]))
        may_be_rerolled = any(each.picks(last.value) or each.picks(last.ends_as) for each in rerolls)
        if may_be_rerolled and place - len(dice) < spare and (last.is_struck or not is_marked):
            ways.append((place + 1, [*dice[:-1], [*dice[-1], shown[place]]]))


def _replayed(pool: Pool, dice: list[list[Shown]]) -> tuple[list[int], bool]:
    """The faces that are thrown, and whether the dice that it keeps are those that are not struck out."""
    waiting, faces = [list(each) for each in dice], list[int]()

    def draw(places: list[int]) -> list[int]:
        values = [waiting[place].pop(0).value for place in places]
        faces.extend(map(pool.face_of, values))
        return values

    thrown, _ = pool.thrown(draw)
    kept = sorted(die.value for die in thrown if die.is_kept)
    return faces, kept == sorted(each[-1].ends_as for each in dice if not each[-1].is_struck)
