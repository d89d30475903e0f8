"""Stats that are die sizes, and dice that explode."""

from collections.abc import Sequence
from typing import Literal, get_args

from turnlog import limits
from turnlog.dice.sources import Faces
from turnlog.kernel.turn import Turn
from turnlog.schema.kinds import Choice

DieSize = Literal[4, 6, 8, 10, 12]
"""For a stat. Like any `Literal` of numbers, it moves by rungs under `+=`, effects and `--rank`."""


def step(size: int, by: int, rungs: Sequence[int] = get_args(DieSize)) -> int:
    """The size so many rungs up, or down if `by` is negative, as far as either end."""
    return int(Choice(tuple(rungs)).moved(size, by))


def exploding(turn: Turn, roll: str, sides: int, *, by: str | None = None) -> Faces:
    """One die, thrown again for as long as it shows its highest face. Add the faces up."""
    faces = turn.roll(roll, 1, sides, by=by, repeats=True)
    while faces[-1] == sides and len(faces) < limits.DICE:
        faces += turn.roll(roll, 1, sides, by=by, repeats=True)
    return faces
