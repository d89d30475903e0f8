"""How far apart characters are: on the grid, or as the Narrator states it."""

from turnlog import Count, Event, GmAction, Look, Name, Turn, World
from turnlog.toolkit.grid import Diagonal, measure
from turnlog_d616.book import OWN, Choices, rules
from turnlog_d616.rulings import add_ruling, ruling_on
from turnlog_d616.spaces import Position

DISTANCE = rules.rule(
    "distance",
    """(reading) Distance is the widest of the gaps across, down and in height. Diagonals may instead count 1 and 2 by
    turns, or at their true length, with the total rounded up. Without a map, the Narrator states each distance. One
    stated between two characters on the map holds until either moves.""",
    source=OWN,
    refusal='no distance between {first} and {second} is known; state it with "distance {first} {second} spaces=N"',
    options=("diagonal",),
    waivable=False,
)

METHODS: dict[Diagonal, str] = {
    "one": "the widest",
    "alternating": "the widest plus half of the next, rounded down,",
    "true": "the straight line, rounded up,",
}


def known_distance(look: Look, first: str, second: str) -> int | None:
    world = look.world
    spaces = 0 if first == second else ruling_on(world, first, second).spaces
    if spaces is None:
        here, there = world.get(Position, first), world.get(Position, second)
        if here.at is None or there.at is None:
            return None
        diagonal = look.options(Choices).diagonal
        spaces = measure(diagonal, there.at[0] - here.at[0], there.at[1] - here.at[1], there.height - here.height)
    return max(int(distance(look, first, second, spaces)), 0)


def distance_working(look: Look, first: str, second: str) -> str:
    """Where a known distance comes from."""
    here, there = look.world.get(Position, first), look.world.get(Position, second)
    if (stated := ruling_on(look.world, first, second).spaces) is not None:
        return f"The distance is {stated}, as the Narrator stated it"
    if here.at is None or there.at is None:
        return ""
    across, down, up = abs(there.at[0] - here.at[0]), abs(there.at[1] - here.at[1]), abs(there.height - here.height)
    diagonal, height = look.options(Choices).diagonal, f", {up} in height" if up else ""
    return f"Gaps: {across} across, {down} down{height}; {METHODS[diagonal]} is {measure(diagonal, across, down, up)}"


def require_distance(look: Look, first: str, second: str) -> int:
    spaces = known_distance(look, first, second)
    if spaces is None:
        look.refuse(DISTANCE, first=first, second=second)
    return spaces


@rules.calculation("distance", DISTANCE)
def distance(look: Look, first: str, second: str, measured: int) -> int:
    """The spaces that count between two characters, given what the map or the Narrator says."""
    return measured


@rules.action("distance", positional=("first", "second"), anytime=True)
class StateDistance(GmAction):
    """State how far apart two characters are, for theatre of the mind."""

    first: Name
    second: Name
    spaces: Count


@rules.event("distance-stated", "{first} and {second} are {spaces:space/spaces} apart.")
class DistanceStated(Event):
    first: Name
    second: Name
    spaces: int


@rules.decide
def state_distance(turn: Turn, action: StateDistance) -> None:
    if action.first == action.second:
        turn.refuse(DISTANCE, "a distance is between two characters, and {first} is named twice", first=action.first)
    turn.emit(DistanceStated(action.first, action.second, action.spaces), DISTANCE)


@rules.evolve
def distance_stated(world: World, event: DistanceStated) -> None:
    add_ruling(world, event.first, event.second, spaces=event.spaces)
    add_ruling(world, event.second, event.first, spaces=event.spaces)


@rules.word
def distance_(look: Look, first: str, second: str) -> int:
    """In spaces; 0 if either is off the map."""
    return known_distance(look, first, second) or 0
