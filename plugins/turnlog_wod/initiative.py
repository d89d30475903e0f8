"""Who goes first."""

from itertools import groupby, pairwise
from typing import Annotated

from turnlog import Action, Component, Event, Look, Name, Terms, Turn, World
from turnlog.toolkit import yet_to_roll
from turnlog.toolkit.turns import require_first_roll
from turnlog_wod.arrival import is_present
from turnlog_wod.book import BASE, Traits, rules
from turnlog_wod.health import wound_penalty

INITIATIVE = rules.rule(
    "initiative",
    """(base) Initiative is d10 + Dexterity + Wits + Celerity, less wounds, and lasts one turn. A tie goes to the higher
    rating; if that ties too, they act at once. In strict order, the lowest initiative declares first.""",
    source=BASE,
    options=("initiative", "declare-order"),
)


@rules.state(lasts=False)
class Rank(Component):
    initiative: Annotated[int | None, "for this turn"] = None


@rules.action("initiative", rolls={"initiative": 10}, when_down=True, group_total="initiative-rolled")
class RollInitiative(Action):
    """Roll initiative, or report it with total=."""


@rules.event("initiative-rolled", "{actor}'s initiative is {total}.", working="{terms?{terms:sum} = {total}}")
class InitiativeRolled(Event):
    actor: Name
    total: int
    terms: Terms


@rules.event(
    "tie-broken",
    "{first} and {second} both have {total}; "
    "{together?their ratings tie too, so they act at once|{first} goes first, by {by}}.",
)
class TieBroken(Event):
    first: Name
    second: Name
    total: int
    by: str
    together: bool


@rules.sum("initiative", INITIATIVE)
def rating(look: Look, actor: str) -> Terms:
    """What an actor adds to the initiative die."""
    traits = look.world.get(Traits, actor)
    wounds = -wound_penalty(look, actor)
    return ("Dexterity", traits.dexterity), ("Wits", traits.wits), ("Celerity", traits.celerity), ("wounds", wounds)


@rules.decide
def declare_initiative(turn: Turn, action: RollInitiative) -> None:
    require_first_roll(turn, action.actor, turn.world.get(Rank, action.actor).initiative is not None, INITIATIVE)
    _roll(turn, action.actor)


def _roll(turn: Turn, actor: str) -> None:
    total = turn.reported_total("initiative")
    terms: Terms = ()
    if total is None:
        (die,) = turn.roll("initiative", 1, 10, by=actor)
        added = rating.worked(turn, actor)
        total, terms = die + added.total, (("d10", die), *added.terms)
    turn.emit(InitiativeRolled(actor, total, terms), INITIATIVE)


@rules.evolve
def rolled(world: World, event: InitiativeRolled) -> None:
    world.put(Rank(event.total), event.actor)


def initiative(look: Look, actor: str) -> int:
    return look.world.get(Rank, actor).initiative or 0


def present(look: Look) -> list[str]:
    return [actor for actor in look.actors() if is_present(look, actor)]


def roll_missing(turn: Turn, actors: list[str]) -> None:
    """A group rolls once, unless a die is reported for each of them."""
    rolled = {actor for actor in actors if turn.world.get(Rank, actor).initiative is not None}
    each_rolls = len(turn.reported_faces("initiative") or ()) == len(actors) - len(rolled)
    for actor, leader in yet_to_roll(turn, actors, rolled.__contains__):
        if leader is None or each_rolls:
            _roll(turn, actor)
        else:
            turn.emit(InitiativeRolled(actor, initiative(turn, leader), ()), INITIATIVE)


def moments(turn: Turn, actors: list[str]) -> list[list[str]]:
    """The actors from the highest initiative down, with those who act at once together."""
    ranks = {actor: (initiative(turn, actor), rating(turn, actor)) for actor in actors}
    order = sorted(actors, key=lambda actor: ranks[actor], reverse=True)
    for first, second in pairwise(order):
        if ranks[first][0] == ranks[second][0]:
            by = f"the higher rating, {ranks[first][1]} to {ranks[second][1]}"
            together = ranks[first] == ranks[second]
            turn.emit(TieBroken(first, second, ranks[first][0], "nothing" if together else by, together), INITIATIVE)
    return [list(group) for _, group in groupby(order, lambda actor: ranks[actor])]
