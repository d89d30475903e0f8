"""Taking a place on the shot counter: by rolling initiative, or as the GM states it."""

from collections.abc import Mapping
from typing import Any

from turnlog import Action, ActorAdded, Corrected, Deployment, Look, Meeting, Terms, Turn
from turnlog.toolkit import yet_to_roll
from turnlog.toolkit.turns import require_first_roll
from turnlog_fengshui.book import rules, traits
from turnlog_fengshui.counter import SHOTS, Entered, Entry, InitiativeRolled, Shots, has_initiative, sequence_at_hand


@rules.action("initiative", rolls={"initiative": 6}, when_down=True, group_total="initiative-rolled")
class RollInitiative(Action):
    """Roll initiative, or report it with total=. Shots that were carried over come off it."""


@rules.sum("initiative", SHOTS)
def initiative_bonus(look: Look, actor: str) -> Terms:
    """What an actor adds to the initiative die."""
    return (("Speed", traits(look, actor).speed),)


@rules.decide
def declare_initiative(turn: Turn, action: RollInitiative) -> None:
    require_first_roll(turn, action.actor, has_initiative(turn, action.actor), SHOTS)
    roll_initiative(turn, action.actor)


def roll_for_newcomers(turn: Turn) -> None:
    """A group rolls once, unless a die is reported for each of them."""
    waiting = sum(not has_initiative(turn, each) for each in turn.actors())
    each_rolls = len(turn.reported_faces("initiative") or ()) == waiting
    for actor, leader in yet_to_roll(turn, turn.actors(), lambda each: has_initiative(turn, each)):
        if leader is None or each_rolls:
            roll_initiative(turn, actor)
        else:
            _take_initiative(turn, actor, turn.world.get(Shots, leader).initiative)


def roll_initiative(turn: Turn, actor: str) -> None:
    total = turn.reported_total("initiative")
    terms: Terms = ()
    if total is None:
        (die,), bonus = turn.roll("initiative", 1, 6, by=actor), initiative_bonus.worked(turn, actor)
        total, terms = bonus.total + die, (*bonus.terms, ("d6", die))
    _take_initiative(turn, actor, total, terms)


def _take_initiative(turn: Turn, actor: str, total: int, terms: Terms = ()) -> None:
    """A second initiative for one sequence replaces the first, and the shots already spent stay spent."""
    shots, carried, spent = turn.world.get(Shots, actor), 0, 0
    if has_initiative(turn, actor):
        spent = turn.world.get(Entry, actor).initiative - shots.shot
    else:
        carried = shots.carry
    shot = total - carried - spent
    turn.emit(InitiativeRolled(actor, total, shot, sequence_at_hand(turn), carried, spent, terms), SHOTS)


@rules.listen
def added(turn: Turn, event: ActorAdded) -> None:
    _enter_as_stated(turn, event.actor, event.given)


@rules.listen
def corrected(turn: Turn, event: Corrected) -> None:
    _enter_as_stated(turn, event.name, event.values)


def _enter_as_stated(turn: Turn, actor: str, stated: Mapping[str, Any]) -> None:
    if "shot" in stated:
        shots, entered = turn.world.get(Shots, actor), has_initiative(turn, actor)
        initiative = shots.initiative if entered or "initiative" in stated else shots.shot
        carry = shots.carry if entered or "carry" in stated else 0
        turn.emit(Entered(actor, sequence_at_hand(turn), initiative, carry), SHOTS)
    elif "initiative" in stated:
        _take_initiative(turn, actor, stated["initiative"])


@rules.deploys
def deploy(look: Look, meeting: Meeting) -> Deployment:
    return Deployment({}, "the shot counter keeps no distances, so anyone can attack anyone")
