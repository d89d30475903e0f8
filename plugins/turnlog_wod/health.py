"""Health levels, and what wounds cost."""

from typing import Literal, get_args

from turnlog import Component, Event, Look, Name, Turn, World, about_to_hurt, was_hurt
from turnlog.toolkit import Downfall
from turnlog_wod.book import BASE, DamageType, Traits, rules

HEALTH = rules.rule(
    "health",
    """(base) The levels of health, with the dice that each costs: bruised 0, hurt -1, injured -1, wounded -2,
    mauled -2, crippled -5, and then incapacitated. Damage and soak lose no dice. A vampire halves the levels of
    bashing damage that get past soak, rounding down. A mortal cannot soak lethal damage, and no one soaks aggravated.
    Damage of no stated type is soaked, and never halved. All types fill one track, and none kills (left out).
    Armour and Fortitude are abilities, whose dice soak even what the target cannot.""",
    source=BASE,
    waivable=False,
)

Level = Literal["healthy", "bruised", "hurt", "injured", "wounded", "mauled", "crippled", "incapacitated"]
LEVELS: tuple[Level, ...] = get_args(Level)
DICE_LOST = {"hurt": 1, "injured": 1, "wounded": 2, "mauled": 2, "crippled": 5, "incapacitated": 5}


@rules.state(lasts=["health"])
class Body(Component):
    health: Level = "healthy"
    status: Literal["free", "stunned", "held"] = "free"


@rules.event(
    "wounded",
    "{target} takes {levels:level/levels} of damage and is {health}.",
    private="{target} takes {levels:level/levels} of damage.",
)
class Wounded(Event):
    target: Name
    levels: int
    health: Level


@rules.event(
    "bashing-halved",
    "{target} is a vampire, and halves {before:level/levels} of bashing damage to {after}.",
    private="",
)
class BashingHalved(Event):
    target: Name
    before: int
    after: int


@rules.calculation("wound-penalty", HEALTH)
def wound_penalty(look: Look, actor: str) -> int:
    """The dice that an actor's wounds cost."""
    return DICE_LOST.get(look.world.get(Body, actor).health, 0)


def can_soak(look: Look, target: str, type_: DamageType | None) -> bool:
    return type_ != "aggravated" and (type_ != "lethal" or look.world.get(Traits, target).kind == "vampire")


def wound(turn: Turn, target: str, levels: int, type_: DamageType | None = None, source: str | None = None) -> None:
    if levels and type_ == "bashing" and turn.world.get(Traits, target).kind == "vampire":
        turn.emit(BashingHalved(target, levels, levels := levels // 2), HEALTH)
    if not (levels := about_to_hurt(turn, source, target, levels, type_)):
        return
    reached = LEVELS.index(turn.world.get(Body, target).health) + levels
    turn.emit(Wounded(target, levels, LEVELS[min(reached, len(LEVELS) - 1)]), HEALTH)
    downfall.check(turn, target)
    was_hurt(turn, source, target, levels, type_)


@rules.evolve
def wounded(world: World, event: Wounded) -> None:
    world.update(Body, event.target, health=event.health)


downfall = Downfall(
    rules,
    HEALTH,
    "health",
    lambda look, actor: look.world.get(Body, actor).health == "incapacitated",
    is_dead=lambda look, actor: False,
)


rules.health("health", wounds=True, hurts=wound, types=get_args(DamageType))
