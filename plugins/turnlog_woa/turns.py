"""Initiative, a turn's one action or flurry, and keeping one's footing."""

from typing import Annotated

from turnlog import Action, Component, Count, Event, Look, Name, Turn, World
from turnlog.toolkit import Initiative, TurnBudget, TurnOrder
from turnlog_woa.book import BASE, STAND_IN, Unit, oakthorne, rules
from turnlog_woa.terrain import ground_under

TURN = rules.rule(
    "turn",
    """(stand-in) Units act from the highest initiative down, which is one d10 unless total= reports the table's own
    roll. A turn holds one action, or a flurry declared beforehand. (base) In a flurry of N actions the first loses N
    dice, and each after it one more.""",
    source=f"{STAND_IN}. Flurries are from {BASE}",
)
FOOTING = rules.rule(
    "footing",
    """A unit whose Athletics is below the Instability of the ground it stands on must retain its footing each turn
    before any other action. Doing so opens a flurry of 2, unless the unit has declared a longer one.""",
    source=oakthorne("Terrain Modifiers"),
    refusal="{actor} has Athletics {athletics} against Instability {instability} in {terrain}, "
    'so it must take "footing" first',
)

SHORTEST_FLURRY = 2


def roll_initiative(turn: Turn, actor: str) -> Initiative:
    reported = turn.reported_total("initiative")
    if reported is None:
        reported = turn.reported_successes("initiative")
    if reported is not None:
        return Initiative(reported)
    (die,) = turn.roll("initiative", 1, 10, by=actor)
    return Initiative(die, "One d10 (stand-in); total= reports the table's own roll")


order = TurnOrder(rules, TURN, roll_initiative, {"initiative": 10})


@rules.state(lasts=False)
class Tally(Component):
    """What a unit has done in this turn."""

    flurry: Annotated[Count, "the actions in this turn's flurry; 0 for none"] = 0
    acted: Annotated[Count, "the actions taken this turn"] = 0
    footing: Annotated[bool, "whether it has retained its footing this turn"] = False

    @property
    def left(self) -> int:
        return max(max(self.flurry, 1) - self.acted, 0)


budget = TurnBudget(rules, TURN, Tally)
rules.upgrade("action-spent", since=3)(lambda old: {**old, "sets": {"flurry": old["flurry"], "acted": old["acted"]}})


@rules.action("flurry")
class Flurry(Action):
    """Declare several actions for this turn, before the first of them. Each loses dice."""

    actions: int


@rules.action("footing")
class Footing(Action):
    """Retain footing on unstable ground. It opens a flurry of 2, unless a longer one was declared."""


@rules.event("flurry-declared", "{actor} begins a flurry of {actions} actions.")
class FlurryDeclared(Event):
    actor: Name
    actions: int


@rules.event(
    "footing-retained",
    "{actor} retains its footing, and has {left:action/actions} left in a flurry of {flurry}.",
    working="Athletics {athletics} against Instability {instability}",
)
class FootingRetained(Event):
    actor: Name
    flurry: int
    left: int
    athletics: int
    instability: int


@rules.event(
    "flurried",
    "As action {place} of a flurry of {flurry}, that roll lost {dice:die/dice}.",
    working="The usual loss is the flurry's {flurry} + the action's place {place} - 1",
    private="",
)
class Flurried(Event):
    actor: Name
    flurry: int
    place: int
    dice: int


@rules.calculation("instability", FOOTING)
def instability(look: Look, actor: str) -> int:
    """The Athletics that a unit needs to ignore the ground it stands on."""
    return ground_under(look, actor).instability


@rules.calculation("flurry-penalty", TURN)
def flurry_penalty(look: Look, actor: str, flurry: int, place: int) -> int:
    """The dice that an action loses for its place in a flurry, counting from 1."""
    return flurry + place - 1


def is_unsteady(look: Look, actor: str) -> bool:
    return look.world.get(Unit, actor).athletics < instability(look, actor)


def next_tally(look: Look, actor: str) -> Tally:
    """The tally that the next action adds to.

    Before `start`, an action outside a flurry is a turn to itself, in which a footing once retained still holds.
    """
    tally = look.world.get(Tally, actor)
    if order.started(look) or (tally.flurry and tally.left):
        return tally
    if tally.footing and is_unsteady(look, actor):
        return Tally(SHORTEST_FLURRY, 1, footing=True)
    return Tally(footing=tally.footing)


def needs_footing(look: Look, actor: str) -> bool:
    return is_unsteady(look, actor) and not look.world.get(Tally, actor).footing


@rules.spends_action
def spend_action(turn: Turn, actor: str, cost: int | None = None) -> None:
    order.require_turn(turn, actor)
    if cost == 0:
        return
    tally, actions = next_tally(turn, actor), cost or 1
    _require_actions(turn, actor, tally, actions)
    turn.require(
        not needs_footing(turn, actor),
        FOOTING,
        actor=actor,
        athletics=turn.world.get(Unit, actor).athletics,
        instability=instability(turn, actor),
        terrain=ground_under(turn, actor).name,
    )
    if tally.flurry or order.started(turn):
        tally = tally.but(acted=tally.acted + actions)
    if tally != turn.world.get(Tally, actor):
        budget.use(turn, actor, flurry=tally.flurry, acted=tally.acted)


def _require_actions(turn: Turn, actor: str, tally: Tally, actions: int) -> None:
    template = (
        "{left?that takes {actions} actions, and {actor} has {left} left"
        "|{actor} has taken {flurry?{flurry=2?both|all {flurry}} actions of its flurry|its action for this turn}}"
        '{flurry?|; more need "flurry N" before the first}'
    )
    enough = actions <= tally.left or not order.started(turn)
    turn.require(enough, TURN, template, actor=actor, actions=actions, left=tally.left, flurry=tally.flurry)


def dice_lost(turn: Turn, actor: str) -> Flurried | None:
    """What a flurry costs the action that the unit has just spent."""
    tally = turn.world.get(Tally, actor)
    if not tally.flurry or not tally.acted or turn.waives(TURN):
        return None
    return Flurried(actor, tally.flurry, tally.acted, flurry_penalty(turn, actor, tally.flurry, tally.acted))


@rules.decide
def flurry(turn: Turn, action: Flurry) -> None:
    actor, tally = action.actor, turn.world.get(Tally, action.actor)
    order.require_turn(turn, actor)
    if action.actions < SHORTEST_FLURRY:
        turn.refuse(TURN, "a flurry has at least 2 actions, not {actions}", actions=action.actions)
    if action.actions > LONGEST_FLURRY:
        turn.refuse(TURN, "a flurry is limited to {most} actions", most=LONGEST_FLURRY)
    template = "the usual flurry has {most} actions at most"
    turn.require_of_players(action.actions <= USUAL_FLURRY, TURN, template, most=USUAL_FLURRY)
    template = "{actor} has already {flurry?begun a flurry of {flurry}|acted, and a flurry is declared first}"
    in_time = not order.started(turn) or not (tally.flurry or tally.acted)
    turn.require(in_time, TURN, template, actor=actor, flurry=tally.flurry)
    if not order.started(turn) and tally.acted:
        budget.use(turn, actor, flurry=0, acted=0)
    turn.emit(FlurryDeclared(actor, action.actions), TURN)


@rules.decide
def footing(turn: Turn, action: Footing) -> None:
    actor, tally = action.actor, turn.world.get(Tally, action.actor)
    order.require_turn(turn, actor)
    if not order.started(turn) and not (tally.flurry and tally.left):
        tally = Tally()
    _require_actions(turn, actor, tally, 1)
    tally = Tally(max(tally.flurry, SHORTEST_FLURRY), tally.acted + 1)
    athletics = turn.world.get(Unit, actor).athletics
    budget.use(turn, actor, flurry=tally.flurry, acted=tally.acted)
    turn.emit(FootingRetained(actor, tally.flurry, tally.left, athletics, instability(turn, actor)), FOOTING)


@rules.evolve
def flurry_declared(world: World, event: FlurryDeclared) -> None:
    world.update(Tally, event.actor, flurry=event.actions)


@rules.evolve
def footing_retained(world: World, event: FootingRetained) -> None:
    world.update(Tally, event.actor, footing=True)


USUAL_FLURRY, LONGEST_FLURRY = 3, 100
