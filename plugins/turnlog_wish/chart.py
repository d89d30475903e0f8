"""Where the viewer draws each spot. One unit is one maneuver, but long ways are foreshortened."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import atan2, cos, log10, pi, sin
from statistics import fmean
from typing import TypeVar

from turnlog import Backdrop, Drawing, Line, Look, Mark
from turnlog.toolkit import graph
from turnlog_wish.bands import PLOT, counted
from turnlog_wish.spots import Link, Place, Spot, Trail
from turnlog_wish.ways import ends

At = tuple[float, float]
C = TypeVar("C")

_UP = -pi / 2
_BEARINGS = [eighth * pi / 4 for eighth in (0, 4, 1, 3, 7, 5, 2, 6)] + [(2 * n + 1) * pi / 8 for n in range(8)]
_ROOM = 3
_GAP = 2


def foreshortened(maneuvers: int | Fraction) -> float:
    return float(maneuvers) if maneuvers <= PLOT else PLOT + 3 * log10(maneuvers / PLOT)


def _out_along_a_retreat(maneuvers: Fraction) -> float:
    """The page fits the whole game, so one long flight must not shrink the fight to a corner of it."""
    length = foreshortened(maneuvers)
    return min(length, _ROOM + (length - _ROOM) * 0.4)


class Plan:
    """The places and links, and the bearing of each trail, which is chosen once so that it never swings about."""

    def __init__(self, places: tuple[tuple[str, Place], ...], links: tuple[tuple[str, Link], ...]) -> None:
        self.places = dict(places)
        self.links = {key: link for key, link in links if link.start in self.places and link.end in self.places}
        exits: dict[str, list[tuple[str, int]]] = {name: [] for name in self.places}
        for link in self.links.values():
            length = round(foreshortened(link.maneuvers))
            exits[link.start].append((link.end, length))
            exits[link.end].append((link.start, length))
        self.at = graph.layout(exits.__getitem__, self.places, _GAP)
        self.middle = [fmean(axis) for axis in zip(*self.at.values(), strict=True)]
        self.backdrop = Backdrop(self._shapes())
        self.taken = {_cell(self.point(Spot(key, share))) for key in self.links for share in self._markers(key)}
        self.taken |= set(map(_cell, self.at.values()))

    def point(self, spot: Spot) -> At:
        if link := self.links.get(spot.on):
            (x, y), (far_x, far_y) = (self.at[end] for end in ends(link))
            return x + (far_x - x) * float(spot.mark), y + (far_y - y) * float(spot.mark)
        return self.at.get(spot.on, (0.0, -_GAP if self.at else 0.0))

    def _markers(self, key: str) -> list[Fraction]:
        length = self.links[key].maneuvers
        return [Fraction(n, length) for n in range(1, length)] if length <= PLOT else []

    def _shapes(self) -> Iterator[Drawing]:
        for key, link in self.links.items():
            yield Line((self.at[link.start], self.at[link.end]), "link", _caption(link))
            yield from (Mark(self.point(Spot(key, share))) for share in self._markers(key))
        for name, place in self.places.items():
            in_air = place.access == "air"
            yield Mark(self.at[name], "star" if in_air else "flag", f"{name} (by air)" if in_air else name)


class Chart:
    """A plan with the trails that have been laid off it."""

    def __init__(self, plan: Plan, trails: tuple[tuple[str, Trail], ...]) -> None:
        self.plan, self.trails = plan, dict(trails)
        self.rays: dict[str, tuple[At, float]] = {}
        taken = set(plan.taken)
        for key, trail in trails:
            root = self.point(trail.root)
            taken.add(_cell(root))
            bearings = [_UP, _UP + pi / 4, _UP - pi / 4] if trail.kind == "hover" else self._bearings(trail)
            self.rays[key] = root, min(bearings, key=lambda bearing: _crowding(root, bearing, taken))
            taken.update(_cell(self.point(Spot(key, Fraction(n)))) for n in range(1, PLOT + 1))

    def point(self, spot: Spot) -> At:
        if spot.on not in self.rays:
            return self.plan.point(spot)
        scale = _out_along_a_retreat if self.trails[spot.on].kind == "retreat" else foreshortened
        return _along(*self.rays[spot.on], scale(spot.mark))

    def trails_to(self, spots: list[Spot]) -> Iterator[Drawing]:
        """Only as much of each trail as leads to these spots, so that none betrays a hidden actor."""
        reached: dict[str, Fraction] = {}
        for spot in spots:
            while spot.on in self.trails and reached.get(spot.on, 0) < spot.mark:
                reached[spot.on], spot = spot.mark, self.trails[spot.on].root
        for key, mark in reached.items():
            label = counted(int(mark)) if mark > PLOT else ""
            points = self.rays[key][0], self.point(Spot(key, mark))
            yield Line(points, "link" if self.trails[key].flight == "none" else "trail", label)
            yield from (Mark(self.point(Spot(key, Fraction(n)))) for n in range(1, min(int(mark), PLOT) + 1))
            if not self.trails[key].root.on:
                yield Mark(self.rays[key][0])

    def _bearings(self, trail: Trail) -> list[float]:
        """A retreat would sooner lead away from the middle of things."""
        if trail.kind == "near" or not self.plan.at:
            return _BEARINGS
        (x, y), (middle_x, middle_y) = self.point(trail.root), self.plan.middle
        outward = atan2(y - middle_y, x - middle_x)
        return sorted(_BEARINGS, key=lambda bearing: -round(cos(bearing - outward), 3))


def chart(look: Look) -> Chart:
    world = look.world
    return _chart(_plan(world.derived(Place, _rows), world.derived(Link, _rows)), world.derived(Trail, _rows))


def _rows(table: dict[str, C]) -> tuple[tuple[str, C], ...]:
    return tuple(table.items())


# A chart is made from three tables, which is two more than `world.derived` can watch.
_plan = lru_cache(maxsize=2)(Plan)
_chart = lru_cache(maxsize=2)(Chart)


def _caption(link: Link) -> str:
    costs = {"on foot": link.ground, "by air": link.air, f"back to {link.start}": link.back, "obscured": link.obscured}
    notes = ", ".join(f"{cost} {cause}" for cause, cost in costs.items() if cost)
    if link.maneuvers <= PLOT:
        return notes
    return counted(link.maneuvers) + (f"; {notes}" if notes else "")


def _along(root: At, bearing: float, length: float) -> At:
    return root[0] + cos(bearing) * length, root[1] + sin(bearing) * length


def _cell(at: At) -> tuple[int, int]:
    return round(at[0]), round(at[1])


def _crowding(root: At, bearing: float, taken: set[tuple[int, int]]) -> int:
    """How much lies on or beside the first stretch of a trail on this bearing."""
    cells = [_cell(_along(root, bearing, n)) for n in range(1, 2 * _ROOM)]
    beside = sum((x + dx, y + dy) in taken for x, y in cells[1:] for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)))
    return 8 * sum(cell in taken for cell in cells) + beside
