"""Figures that come from a sample, with their 95% intervals."""

from math import nan, sqrt
from typing import NamedTuple

Z95 = 1.959964


class Estimate(NamedTuple):
    """A figure and its 95% interval. With no trials to go on, the figure is NaN."""

    value: float
    low: float
    high: float


def wilson(successes: int, trials: int) -> Estimate:
    """A rate, with the Wilson score interval, which stays sensible near 0 and 1."""
    if not trials:
        return Estimate(nan, 0.0, 1.0)
    rate, weight = successes / trials, Z95**2 / trials
    centre = (rate + weight / 2) / (1 + weight)
    margin = Z95 * sqrt(rate * (1 - rate) / trials + weight / (4 * trials)) / (1 + weight)
    return Estimate(rate, min(max(centre - margin, 0.0), rate), max(min(centre + margin, 1.0), rate))


def paired(gained: int, lost: int, pairs: int, z: float = Z95) -> Estimate:
    """The change in a rate between paired trials, with Tango's score interval, which is never of zero width."""
    if not pairs:
        return Estimate(nan, -1.0, 1.0)

    def is_plausible(change: float) -> bool:
        linear = (2 * pairs - gained + lost) * change - gained - lost
        losing = (sqrt(max(linear**2 + 8 * pairs * lost * change * (1 - change), 0)) - linear) / (4 * pairs)
        return (gained - lost - pairs * change) ** 2 <= z**2 * pairs * (2 * losing + change * (1 - change))

    def farthest(inside: float, outside: float) -> float:
        for _ in range(40):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if is_plausible(middle) else (inside, middle)
        return inside

    change = (gained - lost) / pairs
    return Estimate(change, farthest(change, -1.0), farthest(change, 1.0))
