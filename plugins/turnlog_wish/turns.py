"""A turn: one action, and maneuvers that tire after the first."""

from typing import Annotated, Literal

from turnlog import Component, Count, Event, Look, Name, Turn, World
from turnlog.toolkit import Initiative, RollInitiative, TurnBudget, TurnOrder, pools
from turnlog_wish.book import STAND_IN, Choices, rules, wish
from turnlog_wish.check import ROLLS, Situation, dice_for, throw

TURN = rules.rule(
    "turn",
    """(stand-in) Each actor has one turn a round, in order of the successes on an initiative check, and one action
    in that turn: an attack, a Reposition or something else. Until the fight starts, nothing is counted.""",
    source=STAND_IN,
)
MANEUVER = rules.rule(
    "maneuver",
    """A maneuver moves a character one marker toward or away from someone or somewhere, and markers are added when a
    retreat runs out of them. (stand-in) The first maneuver of a turn is free, and every later one costs 1 fatigue.
    Fatigue is only counted; the source does not say what it does.""",
    source=wish("Combat Mode") + f"; the cost is {STAND_IN}",
    options=["free-maneuvers"],
)
REPOSITION = rules.rule(
    "reposition",
    """Reposition is the turn's action, and moves one maneuver at no cost in fatigue (reading). With a Travel skill, a
    check moves one for each success, and still one if it fails. It needs no disengaging, but (stand-in) being engaged
    adds a challenge die. Whoever ends it beyond Extreme range of all the others, at 11 maneuvers or more, has left the
    scene (reading).""",
    source=wish("Reposition Action and Travel Skills"),
    options=["engaged-with"],
)

Use = Literal["unspent", "reposition", "spent"]


@rules.state(lasts=["fatigue"])
class Exertion(Component):
    fatigue: Count = 0
    action: Annotated[Use, "this turn's action"] = "unspent"
    maneuvers_taken: Annotated[Count, "this turn"] = 0
    travelled: Annotated[Count, "maneuvers moved by Travel skill this turn"] = 0


@rules.event(
    "maneuvered",
    "{fatigue?Maneuver {number} of the turn costs {actor} {fatigue} fatigue (stand-in), {total} in all.}",
    private="",
)
class Maneuvered(Event):
    actor: Name
    number: int
    fatigue: int
    total: int


USUAL_EXTRA_MANEUVERS = 2


@rules.calculation("free-maneuvers", MANEUVER)
def free_maneuvers(look: Look, actor: str) -> int:
    """The maneuvers in a turn that cost nothing (stand-in)."""
    return look.options(Choices).free_maneuvers


@rules.calculation("maneuver-fatigue", MANEUVER)
def maneuver_fatigue(look: Look, actor: str, number: int) -> int:
    """The fatigue for a turn's first, second or later maneuver (stand-in)."""
    return int(number > free_maneuvers(look, actor))


def _initiative(turn: Turn, actor: str) -> Initiative:
    if (reported := pools.reported(turn, "initiative")) is not None:
        return Initiative(reported)
    situation = turn.fields(Situation) if isinstance(turn.action, RollInitiative) else Situation()
    return Initiative(*throw(turn, actor, dice_for(turn, actor, "initiative", situation), "initiative"))


order = TurnOrder(rules, TURN, _initiative, {die.replace("pool", "initiative"): sides for die, sides in ROLLS.items()})
rules.extend("initiative")(Situation)
budget = TurnBudget(rules, TURN, Exertion, at_start=("action", "maneuvers_taken", "travelled"), at_end=())
rules.upgrade("action-spent", since=3)(lambda old: {**old, "sets": {"action": old["on"]}})


def take_maneuver(turn: Turn, actor: str) -> None:
    if order.started(turn):
        so_far = turn.world.get(Exertion, actor)
        number = so_far.maneuvers_taken + 1
        most = free_maneuvers(turn, actor) + USUAL_EXTRA_MANEUVERS
        turn.require_of_players(number <= most, MANEUVER, "the usual turn has {most} maneuvers at most", most=most)
        fatigue = 0 if turn.waives(MANEUVER) else max(maneuver_fatigue(turn, actor, number), 0)
        turn.emit(Maneuvered(actor, number, fatigue, so_far.fatigue + fatigue), MANEUVER)


def take_action(turn: Turn, actor: str, on: Use = "spent") -> None:
    order.require_turn(turn, actor)
    if order.started(turn):
        used = turn.world.get(Exertion, actor).action
        rule = REPOSITION if "reposition" in (used, on) else TURN
        template = "{actor} has used this turn's one action{used=reposition?, to reposition}; only maneuvers are left"
        turn.require(used == "unspent", rule, template, actor=actor, used=used)
        budget.use(turn, actor, action=on)


@rules.spends_action
def spend_action(turn: Turn, actor: str, cost: int | None) -> None:
    """A cost of 0 is free, and any other is the turn's action."""
    if cost == 0:
        order.require_turn(turn, actor)
    else:
        take_action(turn, actor)


@rules.evolve
def maneuvered(world: World, event: Maneuvered) -> None:
    world.update(Exertion, event.actor, maneuvers_taken=event.number, fatigue=event.total)
