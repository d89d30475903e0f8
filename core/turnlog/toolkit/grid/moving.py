"""The `move` verb, which a reaction can interrupt, and difficult ground."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Annotated, NamedTuple

from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import TurnEnded
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Rule
from turnlog.schema.data import Action, Component, Event, GmAction, Task, Window
from turnlog.schema.markers import Count, Name, Sparse
from turnlog.state.world import World
from turnlog.toolkit.grid.board import Placed
from turnlog.toolkit.grid.routes import Ground, Routes
from turnlog.toolkit.grid.ways import Route
from turnlog.toolkit.squares import Square
from turnlog.toolkit.turns import TurnOrder

MOST_PATCHES = 2_000


class Threats(NamedTuple):
    """A move stops before it leaves someone's reach, and opens the window `name`, which they answer with `verbs`."""

    name: str
    verbs: Sequence[str]
    reach: Callable[[Look, str, str], int | set[int]]
    """In squares, of one actor against a mover; 0 if they cannot react. Leaving any one of several provokes."""
    rule: Rule
    longest: Callable[[Look, str], int] | None = None
    """A quick bound on an actor's reach, which spares asking about those who are far off."""


class Move(Action):
    """Move by the cheapest way, which counts against this turn's speed."""

    to: Square
    via: Annotated[tuple[Square, ...], "squares to go by, in order"] = ()


class MarkGround(GmAction):
    """Make a square, or the box between two, difficult: each step into it costs double."""

    from_: Square
    to: Square | None = None
    clear: Annotated[bool, "make it open ground again"] = False


class MovementUsed(Component):
    fleeting = True
    moved: Sparse[Annotated[Count, "squares of movement used in this turn"]] = 0


class Moved(Event):
    actor: Name
    to: Square
    spaces: int
    feet: int
    from_: Square
    via: tuple[Square, ...]
    steps: int
    speed: int
    used: int


class MovementSpent(Event):
    actor: Name
    used: int


class MoveStopped(Event):
    actor: Name
    to: Square


class GroundMarked(Event):
    from_: Square
    to: Square
    difficult: bool


class Leaving(Window):
    mover: Name
    rest: tuple[Square, ...]
    """The steps still to take."""
    asked: tuple[str, ...]
    """Those who have had their chance at the first of them."""
    spare: int | None = None
    """The squares left of a move that is no part of the turn's."""


class WalkOn(Task):
    """The rest of a move, after what happened on the way."""

    mover: str
    rest: tuple[Square, ...]
    spare: int | None = None


class Mover:
    out_of_turn: Callable[[Turn, str], bool] | None = None

    def __init__(
        self,
        rules: Ruleset,
        rule: Rule,
        order: TurnOrder,
        routes: Routes,
        position: type[Placed],
        speed: Callable[[Look, str], int],
        feet: int,
        threats: Threats | None,
        halts: Callable[[Look, str, Sequence[Square]], int] | None,
    ) -> None:
        self._rule, self._order, self._routes, self._position = rule, order, routes, position
        self._speed, self._feet, self._threats, self._halts = speed, feet, threats, halts
        rules.action("move", positional=())(Move)
        rules.action("difficult", positional=("from", "to"), anytime=True)(MarkGround)
        working = (
            "From {from}{via? by way of {via:list}} to {to}: {steps:step/steps}, at a cost of {spaces:square/squares}",
            "{used?{used} of this turn's {speed:square/squares} used}",
        )
        rules.event("moved", "{actor} moves {feet} feet to {to}.", working=working)(Moved)
        rules.event("movement-spent", quiet=True)(MovementSpent)
        rules.event("move-stopped", "{actor} gets no farther toward {to}.")(MoveStopped)
        rules.event("ground-marked", "The ground from {from} to {to} is {difficult?difficult|open}.")(GroundMarked)
        rules.state(lasts=False)(MovementUsed)
        rules.decide(self._move)
        rules.decide(self._mark)
        rules.task("walk-on")(self._walk_on)
        for evolver in (self._moved, _movement_spent, _refreshed, _marked):
            rules.evolve(evolver)
        if threats:
            rules.window(threats.name, "{mover} is about to move out of reach.", answers=threats.verbs)(Leaving)
            rules.closes(self._go_on)

    def left(self, look: Look, actor: str) -> int:
        return max(self._speed(look, actor) - look.world.get(MovementUsed, actor).moved, 0)

    def spend(self, turn: Turn, actor: str, spaces: int, what: str) -> int:
        """Refuses unless so much is left. Returns all that will then be used in this turn; outside one, 0."""
        left = self.left(turn, actor)
        template = "{what} takes {feet} feet of movement, and {actor} has {left} left"
        feet = {"feet": spaces * self._feet, "left": left * self._feet}
        turn.require(spaces <= left, self._rule, template, actor=actor, what=what, **feet)
        return turn.world.get(MovementUsed, actor).moved + spaces if self._order.started(turn) else 0

    def _move(self, turn: Turn, action: Move) -> None:
        actor, to, routes = action.actor, action.to, self._routes
        if self.out_of_turn and not self._order.is_up(turn, actor) and self.out_of_turn(turn, actor):
            self.move_freely(turn, actor, to, self._speed(turn, actor))
            return
        self._order.require_turn(turn, actor)
        other = routes.in_the_way(turn, actor, to)
        turn.require(other is None, self._rule, "{other} is in the way at {to}", other=other, to=to)
        way = routes.require_way(turn, self._rule, actor, (*action.via, to), self.left(turn, actor))
        self.spend(turn, actor, way.spaces, "that way")
        self._walk(turn, actor, way, (), None)

    def move_freely(self, turn: Turn, actor: str, to: Square, spaces: int) -> None:
        other = self._routes.in_the_way(turn, actor, to)
        turn.require(other is None, self._rule, "{other} is in the way at {to}", other=other, to=to)
        way = self._routes.require_way(turn, self._rule, actor, (to,), spaces)
        feet = {"feet": way.spaces * self._feet, "most": spaces * self._feet}
        turn.require(way.spaces <= spaces, self._rule, "that way takes {feet} feet, and this move has {most}", **feet)
        self._walk(turn, actor, way, (), spaces)

    def _walk(self, turn: Turn, actor: str, route: Route, asked: tuple[str, ...], spare: int | None) -> None:
        """As far as the first thing that may interrupt it."""
        taken, reactors = self.provoked(turn, actor, route.path, asked)
        halt = self._halts(turn, actor, route.path) if self._halts else len(route.path)
        if not (reactors and self._threats) and halt >= len(route.path):
            self._step(turn, actor, route, spare)
            return
        first = min(taken, halt)
        if first and (part := self._routes.route_along(turn, actor, route.path[:first])):
            self._step(turn, actor, part, spare)
            spare = None if spare is None else spare - part.spaces
        if halt <= taken or not self._threats:
            turn.then(WalkOn(actor, route.path[first:], spare))
        else:
            window = Leaving(actor, route.path[taken:], (*(() if taken else asked), *reactors), spare)
            turn.open_window(window, self._threats.rule, reactors)

    def provoked(
        self, look: Look, actor: str, path: Sequence[Square], asked: Sequence[str] = ()
    ) -> tuple[int, list[str]]:
        """How many steps of a path go by before one leaves someone's reach, and whose."""
        routes, threats, start = self._routes, self._threats, self._routes.at(look, actor)
        first = len(path)
        reactors: list[str] = []
        if threats is None or start is None:
            return first, reactors
        for other, gap in routes.distances_to(look, actor, look.opponents(actor)).items():
            farthest = threats.longest(look, other) if threats.longest else gap + 2 * len(path)
            if gap > farthest + 2 * len(path):
                continue
            gaps = routes.distances(look, actor, other, (start, *path))
            # Most moves only close in, and need no thought about reach.
            recedes = any(farthest >= before < after for before, after in pairwise(gaps))
            if not (recedes and (reach := threats.reach(look, other, actor))):
                continue
            reaches = {reach} if isinstance(reach, int) else reach
            for taken, at in enumerate((start, *path[:-1])):
                if taken > first or (taken == 0 and other in asked):
                    continue
                leaves = any(gaps[taken] <= each < gaps[taken + 1] for each in reaches)
                if leaves and routes.sees(look, actor, other, viewer_at=at):
                    first, reactors = taken, [*reactors, other] if taken == first else [other]
                    break
        return first, reactors

    def _go_on(self, turn: Turn, window: Leaving, answers: Mapping[str, str]) -> None:
        self._take_the_rest(turn, window.mover, window.rest, window.asked, window.spare)

    def _walk_on(self, turn: Turn, task: WalkOn) -> None:
        self._take_the_rest(turn, task.mover, task.rest, (), task.spare)

    def _take_the_rest(
        self, turn: Turn, actor: str, rest: Sequence[Square], asked: tuple[str, ...], spare: int | None
    ) -> None:
        if not (rest and turn.in_play(actor)):
            return
        barred = turn.is_down(actor) or self._routes.in_the_way(turn, actor, rest[-1])
        route = None if barred else self._routes.route_along(turn, actor, rest)
        left = self.left(turn, actor) if spare is None else spare if self._speed(turn, actor) else 0
        if route and (route.spaces <= left or turn.waives(self._rule)):
            self._walk(turn, actor, route, asked, spare)
        else:
            turn.emit(MoveStopped(actor, rest[-1]), self._rule)

    def _step(self, turn: Turn, actor: str, route: Route, spare: int | None) -> None:
        start = self._routes.at(turn, actor)
        assert start is not None
        to = route.path[-1] if route.path else start
        used = self.spend(turn, actor, route.spaces, "that way") if spare is None else 0
        going = (route.spaces, route.spaces * self._feet, start, route.via, len(route.path))
        turn.emit(Moved(actor, to, *going, self._speed(turn, actor), used), self._rule)

    def _mark(self, turn: Turn, action: MarkGround) -> None:
        if len(turn.world.get(Ground).patches) >= MOST_PATCHES:
            turn.refuse(self._rule, "a map is limited to {limit} patches of ground", limit=f"{MOST_PATCHES:,}")
        xs, ys = zip(action.from_, action.to or action.from_, strict=True)
        turn.emit(GroundMarked((min(xs), min(ys)), (max(xs), max(ys)), not action.clear), self._rule)

    def _moved(self, world: World, event: Moved) -> None:
        world.update(self._position, event.actor, at=event.to)
        if event.used:
            world.put(MovementUsed(event.used), event.actor)


def _movement_spent(world: World, event: MovementSpent) -> None:
    world.put(MovementUsed(event.used), event.actor)


def _refreshed(world: World, event: TurnEnded) -> None:
    if world.find(MovementUsed, event.actor):
        world.put(MovementUsed(), event.actor)


def _marked(world: World, event: GroundMarked) -> None:
    world.put(Ground((*world.get(Ground).patches, (event.from_, event.to, event.difficult))))
