"""Dice pools that count successes."""

from collections.abc import Sequence

from turnlog.dice.matters import Matters
from turnlog.kernel.turn import Turn


def successes(faces: Sequence[int], target: int, *, doubles: int | None = None) -> int:
    """How many faces meet the target. The face `doubles` counts twice."""
    return sum(2 if face == doubles else 1 for face in faces if face >= target)


def counting(target: int, *, doubles: int | None = None) -> Matters:
    """For a roll in which only `successes` matters."""
    return Matters(lambda face: successes((face,), target, doubles=doubles))


def reported(turn: Turn, roll: str, by: str | None = None) -> int | None:
    """The successes that were reported for a roll, as `successes=` or else as `total=`."""
    stated = turn.reported_successes(roll, by=by)
    return turn.reported_total(roll, by=by) if stated is None else stated
