"""Shortest ways through spots joined by one-way, weighted links."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

Exits = Callable[[str], Iterable[tuple[str, int]]]
"""The spots that one step from a spot reaches, each with its cost."""


class Way(NamedTuple):
    cost: int
    spots: tuple[str, ...]
    """Both ends included."""


def spread(exits: Exits, start: str) -> Iterator[tuple[str, int, str]]:
    """Each spot that can be reached, nearest first, with its cost and the spot before it. Ties go alphabetically."""
    frontier, settled = [(0, start, start)], set()
    while frontier:
        cost, spot, before = heappop(frontier)
        if spot not in settled:
            settled.add(spot)
            yield spot, cost, before
            for beyond, step in exits(spot):
                if beyond not in settled:
                    heappush(frontier, (cost + step, beyond, spot))


def costs_from(exits: Exits, start: str) -> dict[str, int]:
    return {spot: cost for spot, cost, _ in spread(exits, start)}


def shortest_way(exits: Exits, start: str, goal: str) -> Way | None:
    came_from = {}
    for spot, cost, before in spread(exits, start):
        came_from[spot] = before
        if spot == goal:
            spots = [goal]
            while spots[-1] != start:
                spots.append(came_from[spots[-1]])
            return Way(cost, tuple(reversed(spots)))
    return None
