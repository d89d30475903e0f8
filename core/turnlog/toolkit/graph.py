"""Shortest ways through spots joined by one-way, weighted links, and where to draw those spots."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from math import dist, inf, sqrt
from typing import NamedTuple

Exits = Callable[[str], Iterable[tuple[str, int]]]
"""The spots that one step from a spot reaches, each with its cost, which is never negative."""

Drawn = dict[str, tuple[float, float]]

_PIVOTS = 24
_MOST_SWEEPS = 200
_PULLS = 60_000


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
    """The least cost of each spot that can be reached."""
    return {spot: cost for spot, cost, _ in spread(exits, start)}


def shortest_way(exits: Exits, start: str, goal: str) -> Way | None:
    """None if there is no way. It looks no farther from the start than the goal is."""
    came_from = {}
    for spot, cost, before in spread(exits, start):
        came_from[spot] = before
        if spot == goal:
            spots = [goal]
            while spots[-1] != start:
                spots.append(came_from[spots[-1]])
            return Way(cost, tuple(reversed(spots)))
    return None


def layout(exits: Exits, spots: Iterable[str], gap: float = 2) -> Drawn:
    """Where to draw each spot, so that distances on the page are as near to the costs as a flat page allows.

    Links must run both ways, at a cost above 0. Parts that no link joins are set `gap` apart.
    The positions are floats, so they are for pictures and never for rulings.
    """
    parts: list[Drawn] = []
    seen: set[str] = set()
    for spot in spots:
        if spot not in seen:
            parts.append(_part(exits, spot))
            seen.update(parts[-1])
    return _shelved(parts, gap)


def _shelved(parts: list[Drawn], gap: float) -> Drawn:
    """Side by side, in rows that make a page somewhat wider than it is tall."""
    boxes = []
    for part in parts:
        xs, ys = zip(*part.values(), strict=True)
        boxes.append((min(xs), min(ys), max(xs) - min(xs) + gap, max(ys) - min(ys) + gap))
    row_width = sqrt(2 * sum(width * height for _, _, width, height in boxes))
    drawn: Drawn = {}
    left = top = bottom = 0.0
    for part, (least_x, least_y, width, height) in zip(parts, boxes, strict=True):
        if left and left + width > row_width:
            left, top = 0.0, bottom
        drawn |= {spot: (x - least_x + left, y - least_y + top) for spot, (x, y) in part.items()}
        left, bottom = left + width, max(bottom, top + height)
    return drawn


def _part(exits: Exits, first: str) -> Drawn:
    """Stress majorization, against neighbours and a few far-flung pivots."""
    from_first = costs_from(exits, first)
    if len(from_first) == 1:
        return {first: (0.0, 0.0)}
    pivots: dict[str, dict[str, int]] = {}
    nearest: dict[str, float] = dict.fromkeys(from_first, inf)
    pivot = max(from_first, key=from_first.__getitem__)
    for _ in range(min(_PIVOTS, len(from_first))):
        costs = pivots[pivot] = costs_from(exits, pivot)
        nearest = {spot: min(cost, costs[spot]) for spot, cost in nearest.items()}
        pivot = max(nearest, key=nearest.__getitem__)
    drawn = _first_guess(list(pivots.items()), list(from_first))
    wanted = {spot: dict(exits(spot)) | {pivot: costs[spot] for pivot, costs in pivots.items()} for spot in drawn}
    for _ in range(min(_MOST_SWEEPS, 1 + _PULLS // sum(map(len, wanted.values())))):
        for spot, lengths in wanted.items():
            drawn[spot] = _pulled(drawn[spot], [(drawn[other], n) for other, n in lengths.items() if other != spot])
    return drawn


def _first_guess(pivots: list[tuple[str, dict[str, int]]], spots: list[str]) -> Drawn:
    """Triangulates from the two ends of a long way, putting each spot on the side that suits those before it."""
    (_, from_right), (left, from_left) = pivots[:2]
    width = from_right[left]
    drawn: Drawn = {}
    for spot in dict.fromkeys([*(pivot for pivot, _ in pivots), *spots]):
        x = (from_left[spot] ** 2 - from_right[spot] ** 2 + width**2) / (2 * width)
        y = sqrt(max(from_left[spot] ** 2 - x * x, 0))
        known = [(drawn[pivot], costs[spot]) for pivot, costs in pivots if pivot in drawn]
        # Twins would otherwise start on one point, and be pulled alike for ever.
        nudge = 0.01 * sum(dist(at, (x, side)) < 0.1 for at, _ in known for side in (y, -y))
        strain = {side: sum((dist(at, (x, side)) / cost - 1) ** 2 for at, cost in known) for side in (-y, y)}
        drawn[spot] = (x + nudge, min(strain, key=strain.__getitem__) + nudge)
    return drawn


def _pulled(at: tuple[float, float], anchors: list[tuple[tuple[float, float], int]]) -> tuple[float, float]:
    x = y = weights = 0.0
    for anchor, length in anchors:
        stretch, weight = length / (dist(at, anchor) or inf), 1 / length**2
        x += weight * (anchor[0] + (at[0] - anchor[0]) * stretch)
        y += weight * (anchor[1] + (at[1] - anchor[1]) * stretch)
        weights += weight
    return x / weights, y / weights
