"""Dice pools that count successes."""

from collections.abc import Sequence


def successes(faces: Sequence[int], target: int, *, doubles: int | None = None) -> int:
    """How many faces meet the target. The face `doubles` counts twice."""
    return sum(2 if face == doubles else 1 for face in faces if face >= target)
