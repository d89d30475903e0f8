"""The benchmark's work, three ways: a turnlog ruleset, an `eventsourcing` aggregate and a bare loop.

Actors alternate between a step and a 3d6 attack on their neighbour.
"""

from collections.abc import Iterator
from random import Random
from typing import Any

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from turnlog import Action, Component, Encounter, Event, Name, Ruleset, Turn, World

BOARD = 50
DEFENCE = 11

rules = Ruleset("arena")
MOVE = rules.rule("move", "A move stays on the board.", refusal="{x},{y} is off the board")
ATTACK = rules.rule("attack", "3d6 of 11 or more deals 1 damage.")


@rules.state()
class Fighter(Component):
    x: int = 0
    y: int = 0
    health: int = 1_000_000


@rules.action("move")
class Move(Action):
    x: int
    y: int


@rules.action("attack", rolls={"attack": 6})
class Attack(Action):
    target: Name


@rules.event("moved", "{actor} moves to {x},{y}.")
class Moved(Event):
    actor: Name
    x: int
    y: int


@rules.event("attacked", "{actor} rolls {total} against {target}: {hit?a hit|a miss}.")
class Attacked(Event):
    actor: Name
    target: Name
    total: int
    hit: bool


@rules.decide
def move(turn: Turn, action: Move) -> None:
    turn.require(0 <= action.x < BOARD and 0 <= action.y < BOARD, MOVE, x=action.x, y=action.y)
    turn.emit(Moved(action.actor, action.x, action.y), MOVE)


@rules.decide
def attack(turn: Turn, action: Attack) -> None:
    total = sum(turn.roll("attack", 3, 6))
    turn.emit(Attacked(action.actor, action.target, total, total >= DEFENCE), ATTACK)


@rules.evolve
def moved(world: World, event: Moved) -> None:
    world.update(Fighter, event.actor, x=event.x, y=event.y)


@rules.evolve
def attacked(world: World, event: Attacked) -> None:
    if event.hit:
        world.update(Fighter, event.target, health=world.get(Fighter, event.target).health - 1)


def names(actors: int) -> list[str]:
    return [f"Fighter{number}" for number in range(1, actors + 1)]


def work(actions: int, actors: int) -> Iterator[tuple[str, str | None, int, int]]:
    """The actor, the target of an attack or None for a move, and where the move goes."""
    cast = names(actors)
    for number in range(actions):
        actor = number // 2 % actors
        yield cast[actor], cast[(actor + 1) % actors] if number % 2 else None, number % BOARD, number // 7 % BOARD


def new_encounter(actors: int) -> Encounter:
    encounter = Encounter(rules, seed=1)
    encounter.declare(f"add Fighter count={actors}")
    return encounter


def play_turnlog(encounter: Encounter, actions: int, actors: int) -> Encounter:
    for actor, target, x, y in work(actions, actors):
        encounter.declare(Move(actor, x, y) if target is None else Attack(actor, target))
    return encounter


class Arena(Aggregate):
    def __init__(self, cast: list[str]) -> None:
        self.fighters = {name: {"x": 0, "y": 0, "health": 1_000_000} for name in cast}

    @event("Moved")
    def move(self, actor: str, x: int, y: int) -> None:
        if not (0 <= x < BOARD and 0 <= y < BOARD):
            raise ValueError("off the board")
        self.fighters[actor].update(x=x, y=y)

    @event("Attacked")
    def attack(self, actor: str, target: str, faces: list[int], total: int, hit: bool) -> None:
        if hit:
            self.fighters[target]["health"] -= 1


def application(database: str | None) -> Application[Any]:
    """On SQLite, or in memory."""
    return Application(
        env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": database} if database else {}
    )


def play_eventsourcing(app: Application[Any], actions: int, actors: int) -> Arena:
    arena, random = Arena(names(actors)), Random(1)
    for number, (actor, target, x, y) in enumerate(work(actions, actors), 1):
        if target is None:
            arena.move(actor, x, y)
        else:
            faces = [random.randint(1, 6) for _ in range(3)]
            arena.attack(actor, target, faces, sum(faces), sum(faces) >= DEFENCE)
        if number % 100 == 0:
            app.save(arena)
    app.save(arena)
    return arena


def play_bare(actions: int, actors: int) -> dict[str, dict[str, int]]:
    fighters, random = {name: {"x": 0, "y": 0, "health": 1_000_000} for name in names(actors)}, Random(1)
    for actor, target, x, y in work(actions, actors):
        if target is None:
            fighters[actor].update(x=x, y=y)
        elif sum(random.randint(1, 6) for _ in range(3)) >= DEFENCE:
            fighters[target]["health"] -= 1
    return fighters
