"""Health levels, and what wounds cost."""

from typing import Literal, get_args

from turnlog import ActorAdded, ActorOut, ActorReturned, Component, Corrected, Event, Look, Name, Turn, World
from turnlog_wod.book import BASE, rules

HEALTH = rules.rule(
    "health",
    """(base) The levels of health, with the dice that each costs: bruised 0, hurt -1, injured -1, wounded -2,
    mauled -2, crippled -5, and then incapacitated. Damage and soak lose no dice.""",
    source=BASE,
    waivable=False,
)

Level = Literal["healthy", "bruised", "hurt", "injured", "wounded", "mauled", "crippled", "incapacitated"]
LEVELS: tuple[Level, ...] = get_args(Level)
DICE_LOST = {"hurt": 1, "injured": 1, "wounded": 2, "mauled": 2, "crippled": 5, "incapacitated": 5}


@rules.state()
class Body(Component):
    health: Level = "healthy"
    status: Literal["free", "stunned", "held"] = "free"


@rules.event("wounded", "{target} takes {levels:level/levels} of damage and is {health}.")
class Wounded(Event):
    target: Name
    levels: int
    health: Level


@rules.calculation("wound-penalty", HEALTH)
def wound_penalty(look: Look, actor: str) -> int:
    """The dice that an actor's wounds cost."""
    return DICE_LOST.get(look.world.get(Body, actor).health, 0)


def wound(turn: Turn, target: str, levels: int) -> None:
    reached = LEVELS.index(turn.world.get(Body, target).health) + levels
    turn.emit(Wounded(target, levels, LEVELS[min(reached, len(LEVELS) - 1)]), HEALTH)
    _fall_if_incapacitated(turn, target)


@rules.evolve
def wounded(world: World, event: Wounded) -> None:
    world.update(Body, event.target, health=event.health)


@rules.listen
def added(turn: Turn, event: ActorAdded) -> None:
    _fall_if_incapacitated(turn, event.actor)


@rules.listen
def corrected(turn: Turn, event: Corrected) -> None:
    if event.values.get("health") == "incapacitated":
        _fall_if_incapacitated(turn, event.name)
    elif "health" in event.values and not turn.in_play(event.name):
        turn.emit(ActorReturned(event.name), HEALTH)


def _fall_if_incapacitated(turn: Turn, actor: str) -> None:
    if turn.world.get(Body, actor).health == "incapacitated" and turn.in_play(actor):
        turn.emit(ActorOut(actor), HEALTH)
