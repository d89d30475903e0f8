"""A square grid with walls, for any game that is fought on one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product
from random import Random

from turnlog.bots.choices import Legal, View
from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.registry.drawing import Area, Backdrop, Drawing, Line, Token
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Deployment, Meeting, Rule
from turnlog.rules.corrections import Corrected
from turnlog.rules.roster import ActorAdded
from turnlog.schema.data import Action, Answer, Event, Question
from turnlog.schema.markers import Name
from turnlog.toolkit import squares
from turnlog.toolkit.grid import drawing, walls
from turnlog.toolkit.grid.board import Diagonal, Placed
from turnlog.toolkit.grid.building import Builder, Close, Open
from turnlog.toolkit.grid.drawing import Spot
from turnlog.toolkit.grid.moving import Move, Moved, MovementSpent, Mover, Threats
from turnlog.toolkit.grid.routes import Bars, Routes, opponents_bar
from turnlog.toolkit.grid.ways import Route
from turnlog.toolkit.squares import Square
from turnlog.toolkit.turns import TurnOrder


class AskDistance(Question):
    """How far apart two actors are."""

    first: Name
    second: Name


class Distance(Answer):
    feet: int
    spaces: int


_WIDE_SEARCH = 60
_SPOTS_TRIED = 4


def _never(look: Look, mover: str, other: str) -> bool:
    return False


def _aimed_at(targets: list[str], legal: Legal) -> Iterator[Action]:
    return (action for action in legal if getattr(action, "target", None) in targets)


class Battlemap(Routes):
    """Gives a ruleset `at=`, `wall`, `door`, `window`, `open`, `close` and `map`, and places groups and meetings.

    With `speed(look, actor)`, in squares a turn, it is the whole map game: also `move`, `difficult`, `ask distance`,
    one actor to a square, legal moves and a scene. Without, the ruleset writes those itself from the methods.
    `size(look, actor)` is in squares across. `bars(look, mover, other)` says who cannot be passed; by default,
    opponents. With `crowds_slow`, passing anyone else costs double, as does any step of one who `crawls`.
    `position` may be a subclass of `Placed`. `ground(look, actor)` gives a test of what is difficult for them, in place
    of `marked_ground`. `halts(look, actor, path)` is how many steps they take before something may happen to them.
    """

    def __init__(
        self,
        rules: Ruleset,
        rule: Rule,
        order: TurnOrder,
        speed: Callable[[Look, str], int] | None = None,
        *,
        size: Callable[[Look, str], int] | None = None,
        diagonal: Diagonal | Callable[[Look], Diagonal] = "one",
        feet: int = 5,
        bars: Bars = opponents_bar,
        crowds_slow: bool = False,
        crawls: Callable[[Look, str], bool] | None = None,
        threats: Threats | None = None,
        position: type[Placed] = Placed,
        ground: Callable[[Look, str], Callable[[Square], bool] | None] | None = None,
        halts: Callable[[Look, str, Sequence[Square]], int] | None = None,
    ) -> None:
        super().__init__(
            position, size, diagonal if callable(diagonal) else lambda look: diagonal, bars, crowds_slow, crawls, ground
        )
        self._rule, self._order, self.feet = rule, order, feet
        rules.state(lasts=False)(position)
        Builder(rules, rule, order, self._is_at_door)
        rules.spreads(self.free_spaces)
        rules.deploys(self.deploy)
        rules.in_sight(self._those_who_see)
        if speed:
            self._mover = Mover(rules, rule, order, self, position, speed, feet, threats, halts)
            rules.question("distance")(AskDistance)
            rules.answer(rule, "{first} and {second} are {feet} feet apart: {spaces:square/squares}.")(self._answer)
            rules.listen(self._needs_room)
            rules.legal(self._legal)
            rules.scene(self.scene)

    def corner_cover(self, look: Look, start: Square, end: Square) -> str | None:
        """What stands within a square of `end` and hides part of it from `start`: "wall", or a closed door's name."""
        return walls.corner_cover(look.world, start, end)

    def door_actions(self, look: Look, actor: str) -> list[Action]:
        """Opening or closing each door that is a step away."""
        world = look.world
        steps = [(here, step) for here in self.squares_of(look, actor) for step in squares.around(here)]
        doors = {each.door for step in steps for each in walls.barriers_between(world, *step) if each.door}
        return [Close(actor, door) if world.get(walls.Door, door).open else Open(actor, door) for door in sorted(doors)]

    def _is_at_door(self, look: Look, actor: str, door: str) -> bool:
        return self.at(look, actor) is None or any(
            vars(each)["door"] == door for each in self.door_actions(look, actor)
        )

    def window_between(self, look: Look, first: str, second: str) -> bool:
        """Whether they see each other only through a window, which stops a blow."""
        if not walls.has_walls(look.world):
            return False
        ends = list(product(self.squares_of(look, first), self.squares_of(look, second)))
        is_in_sight = any(not self.obstruction(look, *each, sight=True) for each in ends)
        return is_in_sight and all(self.obstruction(look, *each) for each in ends)

    def movement_left(self, look: Look, actor: str) -> int:
        return self._mover.left(look, actor)

    def spend_movement(self, turn: Turn, actor: str, spaces: int, what: str) -> None:
        """For something other than a move, such as standing up. Refuses unless so much is left."""
        if used := self._mover.spend(turn, actor, spaces, what):
            turn.emit(MovementSpent(actor, used), self._rule)

    def move_freely(self, turn: Turn, actor: str, to: Square, spaces: int) -> None:
        """A move of up to so many squares that uses none of a turn's movement, and provokes as any does."""
        self._mover.move_freely(turn, actor, to, spaces)

    def out_of_turn(self, allows: Callable[[Turn, str], bool]) -> None:
        """`allows(turn, actor)` pays for a move that is declared out of turn, and says whether there is one."""
        self._mover.out_of_turn = allows

    def provokes(self, look: Look, actor: str, path: Sequence[Square]) -> list[str]:
        """Those who could first react to a move along these squares."""
        return self._mover.provoked(look, actor, path)[1]

    def nearest_first(self, look: Look, actor: str) -> list[tuple[int, str]]:
        """The actor's opponents, each after their distance. Off the map, that is 0."""
        return sorted((self.distance(look, actor, other) or 0, other) for other in look.opponents(actor))

    def approach(self, look: Look, actor: str, target: str, within: int = 1) -> Action | None:
        """The move, or the opening of a door, that best gets the actor a sight of the target from so near."""
        return self.way_to(look, actor, target, within, self.movement_left(look, actor))[0]

    def way_to(
        self, look: Look, actor: str, target: str, within: int, left: int, *, must_arrive: bool = False
    ) -> tuple[Action | None, Route | None]:
        """The same with so many squares `left`, and a move's route. With `must_arrive`, part of the way will not do."""
        here, there = self.at(look, actor), self.at(look, target)
        if here is None or there is None or not left:
            return None, None

        def is_vantage(at: Square) -> bool:
            gap = self.distance(look, actor, target, first_at=at) or 0
            return gap <= within and self.sees(look, actor, target, viewer_at=at)

        def stopping(spots: Iterable[Square]) -> Iterator[Route | None]:
            return (ways.to(at) for at in spots if not self.in_the_way(look, actor, at))

        gap = self.distance(look, actor, target) or 0
        if gap <= within and is_vantage(here):
            return None, None
        way, door = self.way_toward(look, here, there, left)
        if door and not way:
            return Open(actor, door), None
        if self.size(look, actor) > 1 and self.route_along(look, actor, way, bars=_never) is None:
            way = self._wide_way(look, actor, there)[:left]
        ways, route = self.ways(look, actor, here, left), None
        if gap <= left + within:
            near = (at for at, far in zip(way, self.distances(look, actor, target, way), strict=True) if far <= within)
            route = next(filter(None, stopping(filter(is_vantage, near))), None)
            if route is None:
                spots = sorted(
                    (far, at) for at in self._beside(look, actor, target) if (far := squares.gap(here, at)) <= left
                )
                route = next(
                    filter(None, islice(stopping(at for _, at in spots if is_vantage(at)), _SPOTS_TRIED)), None
                )
        if route is None and not must_arrive:
            route = next(filter(None, stopping(reversed(way))), None)
            if route is None and way and gap > 2:
                spots_at_hand = self.reachable(look, actor, min(left, 4))
                route = ways.to(min(spots_at_hand, key=lambda at: squares.gap(at, way[-1]), default=here))
        return (Move(actor, route.path[-1]), route) if route and route.path else (None, None)

    def _beside(self, look: Look, actor: str, target: str) -> list[Square]:
        """Where the actor would just touch the target."""
        filled, size = self.squares_of(look, target), self.size(look, actor)
        xs, ys = (range(filled[0][axis] - size, filled[-1][axis] + 2) for axis in (0, 1))
        return [(x, y) for x in xs for y in ys if x in (xs[0], xs[-1]) or y in (ys[0], ys[-1])]

    def _wide_way(self, look: Look, actor: str, goal: Square) -> list[Square]:
        """For someone too big for the way that one square would take."""
        back = self.size(look, actor) - 1
        ends = [at for x in (0, back) for y in (0, back) if self.fits(look, actor, at := (goal[0] - x, goal[1] - y))]
        route = self.route(look, actor, ends[0], _WIDE_SEARCH, bars=_never) if ends else None
        return list(route.path) if route else []

    def bot(self, view: View, legal: Legal, random: Random) -> Action | None:
        """For `rules.bot`: takes a legal action against the nearest opponent who has one, and otherwise closes in."""
        actor, nearest = view.actor, [other for _, other in self.nearest_first(view, view.actor)]
        if strikes := list(_aimed_at(nearest, legal)):
            return min(strikes, key=lambda action: nearest.index(vars(action)["target"]))
        if not nearest or view.open_window_row() or not self._order.may_act(view, actor):
            return None
        onward = self.approach(view, actor, nearest[0])
        return self._no_farther_than_needed(view, onward, nearest[0]) if isinstance(onward, Move) else onward

    def _no_farther_than_needed(self, look: Look, move: Move, target: str) -> Move:
        """Cuts a move short where the target comes within reach. Only the game knows that, so each stop is tried."""

        def brings_in_reach(stop: Move) -> bool:
            return any(_aimed_at([target], Legal(look.after(stop).look, move.actor)))

        route = self.route(look, move.actor, move.to, self.movement_left(look, move.actor))
        if route is None or not brings_in_reach(move):
            return move
        return next(filter(brings_in_reach, (Move(move.actor, at) for at in route.path[:-1])), move)

    def deploy(self, look: Look, meeting: Meeting, wide: int | None = None) -> Deployment:
        """Two ranks that face each other. `wide` is the creatures' size; in a game with sizes, 4 is allowed for."""
        spaces = max(meeting.feet // self.feet, 1)
        ours, theirs = (
            max((self.size(look, each) for each in meeting.party), default=1),
            wide or (4 if self._size else 1),
        )
        spots = squares.facing_ranks(meeting.party, meeting.creatures, spaces + ours - 1, max(ours, theirs))
        told = f"{spaces} {'space' if spaces == 1 else 'spaces'} of {self.feet} feet"
        return Deployment({actor: {"at": at} for actor, at in spots.items()}, told)

    def stage(self, look: Look, marks: Sequence[Square] = ()) -> tuple[list[Drawing | Backdrop], dict[str, Spot]]:
        """The grid, ground, walls, doors and any refusal, wide enough to hold `marks`, and where to draw each actor."""
        return drawing.stage(look, self, marks)

    def token(self, look: Look, actor: str, spot: Spot, note: str) -> Token:
        if not look.in_play(actor):
            return Token(spot, actor, look.side(actor), "out", "out")
        is_up, size = self._order.current(look) == actor, self.size(look, actor) if self.at(look, actor) else 1
        return Token(spot, actor, look.side(actor), note, "active" if is_up else "plain", size)

    def scene(self, look: Look, events: Sequence[Event]) -> Iterator[Drawing | Backdrop]:
        """The stage, moves, an arrow for each event with `attacker`, `target` and `hit`, any `area`, and tokens."""
        area = [square for event in events for square in getattr(event, "area", ())]
        drawn, spots = self.stage(look, area)
        yield from drawn
        yield from (Area(drawing.box(square, square), "highlight") for square in area)
        for event in events:
            told = vars(event)
            if isinstance(event, Moved) and event.actor in spots and event.to != event.from_:
                half = self.size(look, event.actor) / 2
                yield Line(tuple((x + half, y + half) for x, y in (event.from_, *event.via, event.to)), "path")
            elif "hit" in told and told.get("attacker") in spots and told.get("target") in spots:
                ends = spots[told["attacker"]], spots[told["target"]]
                yield Line(ends, "hit", "hit") if told["hit"] else Line(ends, "miss", "miss")
        for actor, spot in spots.items():
            notes = [look.health_in_words(actor), *(effect.name for effect in look.effects(actor))]
            yield self.token(look, actor, spot, "down" if look.is_down(actor) else ", ".join(filter(None, notes)))

    def _those_who_see(self, look: Look, actor: str) -> Iterator[str] | None:
        if not walls.has_walls(look.world):
            return None
        return (other for other in look.world.names("actor") if self.sees(look, other, actor))

    def _answer(self, look: Look, question: AskDistance) -> Distance:
        spaces = self.distance(look, question.first, question.second)
        if spaces is None:
            template = "{first} and {second} are not both on the map, so their distance is the GM's to judge"
            look.refuse(self._rule, template, first=question.first, second=question.second)
        return Distance(spaces * self.feet, spaces)

    def _needs_room(self, turn: Turn, event: ActorAdded | Corrected) -> None:
        actor = event.name if isinstance(event, Corrected) else event.actor
        if isinstance(event, Corrected) and (
            not {"at", "size"} & set(event.values) or turn.world.kind_of(actor) != "actor"
        ):
            return
        if at := self.at(turn, actor):
            other = self.in_the_way(turn, actor, at)
            turn.require(other is None, self._rule, "{other} is in the way at {at}", other=other, at=at)
            turn.require(
                self.fits(turn, actor, at), self._rule, "a wall would run through {actor} at {at}", actor=actor, at=at
            )

    def _legal(self, look: Look, actor: str) -> Iterator[Action]:
        """A step each way, a move on the nearest opponent, and the doors at hand."""
        here = self.at(look, actor)
        if here is None or look.open_window_row() or not self._order.is_up(look, actor):
            return
        left = self.movement_left(look, actor)
        steps = (at for at in squares.around(here) if not self.in_the_way(look, actor, at))
        moves: list[Action | None] = [Move(actor, at) for at in steps if self.route(look, actor, at, min(left, 3))]
        moves += [self.approach(look, actor, other) for _, other in self.nearest_first(look, actor)[:1]]
        offers = dict.fromkeys(filter(None, (*moves, *self.door_actions(look, actor))))
        # The game may have guards of its own on moving.
        yield from filter(look.allows, offers) if look.stack.guards.get(Move) else offers
