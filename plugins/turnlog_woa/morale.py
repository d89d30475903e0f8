"""Losing Morale, and routing."""

from turnlog import ActorAdded, ActorOut, ActorReturned, Component, Corrected, Event, Name, Rule, Turn, World
from turnlog_woa.book import STAND_IN, Unit, rules

ROUT = rules.rule(
    "rout",
    "(stand-in) A unit whose Morale reaches 0, from attacks or from dashing, routs and is out of the battle.",
    source=STAND_IN,
    waivable=False,
)


class Broken(Component):
    """The unit is out for want of Morale, so giving it some brings it back."""


@rules.event("morale-lost", "{actor} loses {lost} Morale, and has {morale?{morale}|none} left.")
class MoraleLost(Event):
    actor: Name
    lost: int
    morale: int


@rules.event("routed", quiet=True)
class Routed(Event):
    actor: Name


def lose_morale(turn: Turn, actor: str, lost: int, rule: Rule) -> None:
    if lost > 0:
        turn.emit(MoraleLost(actor, lost, max(turn.world.get(Unit, actor).morale - lost, 0)), rule)
        _rout_if_broken(turn, actor, rule)


def _rout_if_broken(turn: Turn, actor: str, rule: Rule) -> None:
    if not turn.world.get(Unit, actor).morale and turn.in_play(actor):
        turn.emit(Routed(actor), ROUT)
        turn.emit(ActorOut(actor, "routs"), rule)


@rules.evolve
def morale_lost(world: World, event: MoraleLost) -> None:
    world.update(Unit, event.actor, morale=event.morale)


@rules.evolve
def routed(world: World, event: Routed) -> None:
    world.put(Broken(), event.actor)


@rules.evolve
def rallied(world: World, event: ActorReturned) -> None:
    world.drop(Broken, event.actor)


@rules.listen
def added(turn: Turn, event: ActorAdded) -> None:
    _rout_if_broken(turn, event.actor, ROUT)


@rules.listen
def corrected(turn: Turn, event: Corrected) -> None:
    if event.values.get("morale") == 0:
        _rout_if_broken(turn, event.name, ROUT)
    elif "morale" in event.values and turn.world.find(Broken, event.name):
        turn.emit(ActorReturned(event.name), ROUT)
