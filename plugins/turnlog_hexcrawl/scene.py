"""The map as the viewer draws it, with each party's true route and the one that it believes in."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

from turnlog import Area, Backdrop, Drawing, Event, Label, Line, Look, Mark, Token
from turnlog.toolkit.hexes import Hex, HexGrid, label
from turnlog_hexcrawl.atlas import Atlas, grid_of, terrain_at
from turnlog_hexcrawl.book import rules
from turnlog_hexcrawl.compass import hex_of
from turnlog_hexcrawl.encounters import Encountered
from turnlog_hexcrawl.expedition import Belief, BelievedRoute, Clock, Company, TrueRoute, has_perished
from turnlog_hexcrawl.locations import locations_in
from turnlog_hexcrawl.progress import Position
from turnlog_hexcrawl.routes import links_from, trails_through
from turnlog_hexcrawl.terrain import Colour
from turnlog_hexcrawl.watch import WatchBegan

WHOLE_MAP_HEXES = 900
# A larger map is drawn only around a party, in a window that moves a stride at a time.
STRIDE, MARGIN = 6, 5
ASIDE = 0.08

At = tuple[float, float]


@rules.scene
def scene(look: Look, events: Sequence[Event]) -> Iterator[Drawing | Backdrop]:
    grid, parties = grid_of(look), look.world.names("expedition")
    acting = next((event.expedition for event in events if isinstance(event, WatchBegan)), None)
    window = _window(look, acting if acting in parties else next(iter(parties), None))
    land = tuple((at, terrain.colour) for at in window if (terrain := terrain_at(look, at)))
    # A player's page has no labels but those of the believed route, so that nothing in it names the true hex.
    yield _backdrop(grid, land, look.viewer is None)
    for at, _ in land:
        yield from _features(look, grid, at)
    for party in parties:
        yield from _party(look, grid, party, set(window), party == acting)
    for event in events:
        if isinstance(event, Encountered) and event.kind == "wandering" and look.viewer is None:
            yield Mark(_beside(grid.centre(hex_of(event.at)), 0.25, 0.2), "cross", event.name or "encounter")


def _window(look: Look, party: str | None) -> list[Hex]:
    corners = look.world.get(Atlas).corners
    if corners:
        (left, top), (right, bottom) = corners
        if (right - left + 1) * (bottom - top + 1) <= WHOLE_MAP_HEXES:
            return list(product(range(left, right + 1), range(top, bottom + 1)))
    if party:
        true = look.world.find(Position, party)
        focus = true.hex if true else hex_of(look.world.get(Belief, party).believed)
    elif first := look.world.get(Atlas).first:
        focus = first
    else:
        return []
    columns, rows = (range(start - MARGIN, start + STRIDE + MARGIN) for start in (n - n % STRIDE for n in focus))
    return list(product(columns, rows))


@lru_cache(maxsize=16)
def _backdrop(grid: HexGrid, land: tuple[tuple[Hex, Colour], ...], labelled: bool) -> Backdrop:
    return Backdrop(Area(grid.corners(at), colour, label(at) if labelled else "") for at, colour in land)


def _features(look: Look, grid: HexGrid, at: Hex) -> Iterator[Drawing]:
    centre = grid.centre(at)
    for link in links_from(look, at):
        if link.kind != "trail" or look.viewer is not None:
            yield Line(
                (centre, _halfway(centre, grid.centre(link.to))), "road" if link.kind == "highway" else link.kind
            )
    for trail in trails_through(look, at):
        yield Line((centre, _halfway(*map(grid.centre, trail.ends))), "trail")
    if locations := locations_in(look, at):
        plain = any(location.visible or location.familiar for location in locations)
        yield Mark(centre, "star" if plain else "dot", ", ".join(each.name for each in locations))


def _party(look: Look, grid: HexGrid, party: str, window: set[Hex], acting: bool) -> Iterator[Drawing]:
    world, clock, true = look.world, look.world.get(Clock, party), look.world.find(Position, party)
    believed, goal = world.get(Belief, party).believed, world.get(Company, party).goal
    route, believed_route = world.get(TrueRoute, party).hexes, world.get(BelievedRoute, party).hexes
    if goal and hex_of(goal) in window:
        yield Mark(_beside(grid.centre(hex_of(goal)), 0.22, -0.1), "flag", "goal")
    if route != believed_route:
        yield from (Line(points, "believed") for points in _within(grid, believed_route, window, ASIDE if true else 0))
    yield from (Line(points, "path") for points in _within(grid, route, window, 0))
    if true is None:
        passed = dict.fromkeys(at for at in believed_route if hex_of(at) in window)
        yield from (Label(_beside(grid.centre(hex_of(at)), 0, -0.33), at, "faint") for at in passed)
    elif true.at != believed and hex_of(believed) in window:
        yield Token(grid.centre(hex_of(believed)), f"{party}, as it believes", party, believed, "ghost")
    here = true.hex if true else hex_of(believed)
    if here in window:
        when = f"day {clock.day}, watch {clock.watch}"
        yield Token(
            grid.centre(here),
            party,
            party,
            when,
            "out" if has_perished(look, party) else "active" if acting else "plain",
        )


def _within(grid: HexGrid, route: Sequence[str], window: set[Hex], aside: float) -> Iterator[tuple[At, ...]]:
    """The stretches of a route that the window shows."""
    points: list[At] = []
    for at in (*map(hex_of, route), None):
        if at and at in window:
            points.append(_beside(grid.centre(at), aside, aside))
        else:
            yield from [tuple(points)] * (len(points) > 1)
            points = []


def _beside(point: At, right: float, down: float) -> At:
    return point[0] + right, point[1] + down


def _halfway(one: At, other: At) -> At:
    return (one[0] + other[0]) / 2, (one[1] + other[1]) / 2
