"""Keeping up a spell."""

from typing import Annotated

from turnlog import (
    ActorDown,
    ActorOut,
    Component,
    Effect,
    EffectEnded,
    EffectStarted,
    Event,
    Fields,
    InputError,
    Look,
    Name,
    StartEffect,
    Turn,
    Unlisted,
    World,
    end_effect,
    fold,
)
from turnlog_srd5.book import rules, srd
from turnlog_srd5.conditions import INCAPACITATING

CONCENTRATION = rules.rule(
    "concentration",
    """A caster keeps up one spell at a time, and loses it on casting another, on being incapacitated, or on failing the
    Constitution save that each source of damage calls for. Its DC is half the damage, and at least 10.""",
    source=srd("Concentration"),
    waivable=False,
)
rules.roll("concentration", 20)

LEAST_DC = 10


@rules.extend("effect")
class Kept(Fields):
    concentration: Annotated[bool, "whoever it is by has to keep it up"] = False


@rules.carry
class Focus(Component):
    fleeting = True
    spell: str = ""
    held: tuple[tuple[str, str], ...] = ()
    """Each bearer, with the name of their effect."""


@rules.event("concentrating", "{begun?{actor} concentrates on {spell}.}")
class Concentrating(Event):
    actor: Name
    spell: str
    begun: Unlisted[bool]
    held: Unlisted[tuple[tuple[str, str], ...]]


@rules.readout()
def concentrating(look: Look, actor: str) -> str | None:
    """The spell that they are keeping up."""
    return look.world.get(Focus, actor).spell or None


def keep_up(turn: Turn, caster: str, spell: str, bearer: str, effect: str) -> None:
    focus = turn.world.get(Focus, caster)
    if (bearer, effect) not in focus.held:
        turn.emit(Concentrating(caster, spell, not focus.held, (*focus.held, (bearer, effect))), CONCENTRATION)


def let_go(turn: Turn, caster: str, why: str) -> None:
    focus = turn.world.get(Focus, caster)
    if focus.held:
        turn.emit(Concentrating(caster, "", False, ()), CONCENTRATION)
    for bearer, effect in focus.held:
        with turn.within(turn.scene_of(bearer) or ""):
            end_effect(turn, bearer, effect, why, CONCENTRATION, only=Effect(effect, caster))


@rules.before
def one_at_a_time(turn: Turn, action: StartEffect) -> None:
    if turn.fields(Kept).concentration:
        if action.by is None:
            raise InputError("concentration=yes needs by=, to say who keeps it up")
        if fold(turn.world.get(Focus, action.by).spell) != fold(action.name):
            let_go(turn, action.by, f"{action.by} turns to {action.name}")


@rules.listen
def started(turn: Turn, event: EffectStarted) -> None:
    action = turn.action
    if isinstance(action, StartEffect) and action.name == event.name and event.by and turn.fields(Kept).concentration:
        keep_up(turn, event.by, event.name, event.on, event.name)
    if fold(event.name) in INCAPACITATING:
        let_go(turn, event.on, f"{event.on} is {event.name}")


@rules.listen_in_every_game
def ended(turn: Turn, event: EffectEnded) -> None:
    for caster, focus in turn.world.all(Focus).items() if turn.world.count(Focus) else ():
        if caster == event.by and (event.on, event.name) in focus.held:
            rest = tuple(each for each in focus.held if each != (event.on, event.name))
            turn.emit(Concentrating(caster, focus.spell if rest else "", False, rest), CONCENTRATION)


@rules.listen_in_every_game
def fell(turn: Turn, event: ActorOut | ActorDown) -> None:
    let_go(turn, event.actor, f"{event.actor} has fallen")


@rules.evolve
def noted(world: World, event: Concentrating) -> None:
    world.put(Focus(event.spell, event.held), event.actor) if event.held else world.drop(Focus, event.actor)
