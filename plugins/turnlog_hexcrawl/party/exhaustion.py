"""Levels of exhaustion."""

from fractions import Fraction

from turnlog import Corrected, Event, Look, Name, Rule, Turn, World
from turnlog.toolkit import Downfall
from turnlog.toolkit.d20 import DEATH, HALF_SPEED, NO_SPEED, Fatigue
from turnlog_hexcrawl.book import BASE, rules

EXHAUSTION = rules.rule(
    "exhaustion",
    """(base) Exhaustion gives disadvantage on checks at level 1, halves speed at 2, gives disadvantage on saves at 3,
    takes all speed at 5 and kills at 6. A party, even a mounted one, goes no faster than its most exhausted member
    allows (reading). A long rest with food and water takes one level off.""",
    source=BASE,
    refusal="{actor} has {level} levels of exhaustion and cannot move; rest, or leave them with set {party} members=",
)

rules.state(lasts=True)(Fatigue)


@rules.event(
    "exhausted", "{actor} gains {gained:level/levels} of exhaustion from {cause}, and is at level {level}.", private=""
)
class Exhausted(Event):
    actor: Name
    level: int
    gained: int
    cause: str
    want: int


@rules.event("recovered", "{actor} recovers to {level?level {level} of exhaustion|full strength}.", private="")
class Recovered(Event):
    actor: Name
    level: int


def exhaustion(look: Look, actor: str) -> int:
    return look.world.get(Fatigue, actor).exhaustion


@rules.calculation("exhaustion-multiplier", EXHAUSTION)
def exhaustion_multiplier(look: Look, actor: str) -> Fraction:
    """What an actor's exhaustion multiplies their speed by."""
    level = exhaustion(look, actor)
    return Fraction(0) if level >= NO_SPEED else Fraction(1, 2) if level >= HALF_SPEED else Fraction(1)


def exhaust(turn: Turn, actor: str, rule: Rule, cause: str, levels: int = 1, *, from_want: bool = False) -> None:
    fatigue = turn.world.get(Fatigue, actor)
    level = min(fatigue.exhaustion + levels, DEATH)
    want = min(fatigue.want, fatigue.exhaustion) + (level - fatigue.exhaustion) * from_want
    turn.emit(Exhausted(actor, level, level - fatigue.exhaustion, cause, want), rule)
    downfall.check(turn, actor)


@rules.evolve
def exhausted(world: World, event: Exhausted) -> None:
    world.put(Fatigue(event.level, event.want), event.actor)


@rules.evolve
def recovered(world: World, event: Recovered) -> None:
    world.update(Fatigue, event.actor, exhaustion=event.level)


@rules.evolve
def lessened(world: World, event: Corrected) -> None:
    """Levels that the GM takes away are no longer owed to hunger or thirst."""
    fatigue = world.find(Fatigue, event.name)
    if fatigue and fatigue.want > fatigue.exhaustion:
        world.put(fatigue.but(want=fatigue.exhaustion), event.name)


downfall = Downfall(
    rules, EXHAUSTION, "exhaustion", lambda look, actor: exhaustion(look, actor) >= DEATH, "dies of exhaustion"
)
