"""What `solve` and `rank` find."""

from typing import Any, NamedTuple

from turnlog.analysis.estimates import Estimate


class Solved(NamedTuple):
    """The value whose win rate is nearest the target, among those that were tried."""

    name: str
    value: Any
    win_rate: Estimate
    side: str
    target: float
    variant: int
    reached: bool
    """False if the target lies beyond the rate of every value."""
    monotonic: bool
    """False if the rate clearly rises in one place and falls in another."""
    notes: tuple[str, ...]


class Worth(NamedTuple):
    """How much one more point of a stat changes a side's win rate."""

    stat: str
    change: Estimate
    variant: int


class Ranking(NamedTuple):
    name: str
    side: str
    stats: tuple[Worth, ...]
    """The most valuable first."""
    left_out: dict[str, str]
    """Each stat that could not be raised, and why."""
