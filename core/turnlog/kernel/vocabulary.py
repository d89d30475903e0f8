"""The engine's own rules, and the events and components that the reducer itself uses."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from turnlog import limits
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Rule
from turnlog.schema.data import Action, Component, Event, GmAction
from turnlog.schema.extras import Extras
from turnlog.schema.markers import Name, Reason, Unlisted
from turnlog.schema.names import row_key
from turnlog.state.rows import Clock, FightState, Helpless, Standing
from turnlog.state.secrets import hide
from turnlog.state.world import World

rules = Ruleset("core", 2, title="What every ruleset shares")
rules.in_plain_sight("actor", "attacker", "target")
rules.in_plain_sight("at", "damage", "difficulty", "from", "hit", "round", "successes", "to", "total")


def _rule(name: str, text: str, refusal: str = "", waivable: bool = False) -> Rule:
    return rules.rule(name, text, source="turnlog", refusal=refusal, waivable=waivable)


NAME = _rule(
    "name",
    "A name means one thing, whatever its letter case, and must be added before it is used.",
    'there is no {kinds} named "{name}"{nearest?; did you mean "{nearest}"?}',
)
ROSTER = _rule("roster", "The GM may add, remove, hide and reveal actors at any point.")
OUT = _rule("out", "An actor who is out takes no further part.", "{actor} is out", waivable=True)
ENDING = _rule("ending", "The encounter ends when one side of several is left on its feet.")
DICE = _rule(
    "dice",
    "Any roll may be reported instead of rolled, with one face for each die. The engine rolls the rest.",
    "the {roll=roll?|{roll} }roll needs {needed:face/faces} from 1 to {sides}, and {given:was/were} reported",
)
ROLL = _rule("roll", "The GM may roll any dice on the record.")
WAITING = _rule(
    "waiting",
    "While a reaction window is open, nothing else happens until those awaited have answered.",
    "waiting for {awaiting:list} to answer with {answers}",
)
WAIVE = _rule("waive", "The GM may set a rule aside for one action, unless the result would make no sense.")
ADJUST = _rule("adjust", "A named calculation may be adjusted for one action, with a reason.")
CORRECTION = _rule("set", "The GM may correct anyone's stats or state, on the record.")
REWIND = _rule("rewind", "The GM may return the world to before any record. Nothing is erased.")
DO = _rule("do", "Anything that the ruleset has no verb for spends an action.")
SCENE = _rule(
    "scene",
    """A scene has its own rules, map, turn order and winner, and an actor is in one at most. No one acts across
    scenes. Stats and wounds go on from one to the next; positions, walls and initiative do not.""",
    "{name} is {there?in the scene {there}|outside any scene}, and this is {here?the scene {here}|outside it}",
)
DOWN = _rule("down", "Someone who is down keeps their turns, but can do nothing with them.", "{actor} is down", True)
COUNTER = _rule(
    "counter",
    "A counter cannot be spent below 0. A refresh brings it back to its max.",
    "{actor} has {left} {counter}, and this takes {amount}",
    waivable=True,
)
ARM = _rule(
    "arm", "While an attack uses an arm, the arm's values stand in for the attack's fields and the owner's stats."
)
EFFECT = _rule(
    "effect",
    """An effect shifts calculations about its bearer, and adds to their stats, until it ends. Rounds are counted from
    the turn in which it began. Of those with one name, only the most potent counts. One from the same source replaces
    it, unless that is weaker.""",
)
ABILITY = _rule(
    "ability",
    """An ability modifies numbers and rolls, responds to moments, and does its steps when it is used. One that costs
    nothing applies itself. One that is triggered and costs something asks its owner, unless they have a standing
    answer. The same ability from two sources counts once.""",
    waivable=True,
)
MODIFIER = _rule(
    "modifier",
    """A stat stands at its base value, or at that of an arm in use, plus what each effect adds, within the stat's
    limits. A correction is to the base.""",
)
HEALTH = _rule(
    "health", "The GM may hurt or heal anyone, in the game's own units. Healing stops at full health.", waivable=True
)
LIMIT = _rule(
    "limit",
    f"One roll has at most {limits.DICE:,} dice, and reactions and listeners nest at most {limits.NESTING} deep.",
)


rules.state(lasts=True)(Standing)
rules.state(lasts=True)(Helpless)


class Holding(Component):
    """What an action reported for rolls and calculations that come in a later record."""

    fleeting = True
    gm_only = True
    main_roll: str
    extras: Extras
    used: tuple[str, ...]


@rules.event("turn-started", "{silent?|{when?{when}|Round {round}}: it is {actor}'s turn.}")
class TurnStarted(Event):
    actor: Name
    round: int
    silent: bool = False
    """It is not worth a sentence, as when everyone's turn starts at once."""
    when: str = ""
    """The moment in the game's own words, if that is not "Round N"."""


@rules.evolve
def turn_started(world: World, event: TurnStarted) -> None:
    if world.get(Clock).round != event.round:
        world.put(Clock(event.round))


@rules.chapter
def round_of(look: Any, event: TurnStarted) -> str:
    return f"Round {event.round}"


@rules.event("turn-ended")
class TurnEnded(Event):
    actor: Name
    round: int


@rules.event("actor-out", "{actor} {how}.")
class ActorOut(Event):
    actor: Name
    how: str = "is out of the fight"
    cause: Unlisted[str] = ""
    """The rule of the Downfall that put them out, if one did."""
    alive: Unlisted[bool] = False
    """They are down, and not dead or gone."""


@rules.event("actor-down", "{actor} {how}.")
class ActorDown(Event):
    """They are helpless, and still have turns."""

    actor: Name
    how: str = "is down"


@rules.event("actor-up", "{actor} {how}.")
class ActorUp(Event):
    actor: Name
    how: str = "is no longer down"


@rules.evolve
def down_or_up(world: World, event: ActorDown | ActorUp) -> None:
    _set_down(world, event.actor, isinstance(event, ActorDown))


def _set_down(world: World, actor: str, down: bool) -> None:
    if down:
        world.put(Helpless(True), actor)
    else:
        world.drop(Helpless, actor)


@rules.event(
    "shifted", "{effect} shifts {calculation} for {about} by {change:+}, from {before} to {after}.", private=""
)
class Shifted(Event):
    calculation: str
    effect: str
    about: str
    change: Fraction
    before: Fraction
    after: Fraction


@rules.event("died", "{actor}, who was down, is dead.")
class Died(Event):
    actor: Name


@rules.event("encounter-ended", "The encounter ends{winner?, won by {winner}| with no winner}.")
class EncounterEnded(Event):
    winner: str | None


@rules.event("waived", "The GM sets {waived} aside: {reason?{reason}|no reason given}.")
class Waived(Event):
    waived: str
    reason: Reason


@rules.event("amended", "{by} changes {calculation}{about? for {about}} from {before} to {after}.", private="")
class Amended(Event):
    calculation: str
    by: str
    about: tuple[str, ...]
    before: Any
    after: Any


@rules.event(
    "adjusted",
    "{calculation}{about? for {about}} is adjusted by {change:+}, from {before} to {after}: "
    "{reason?{reason}|no reason given}.",
    private="",
)
class Adjusted(Event):
    calculation: str
    about: tuple[str, ...]
    change: Fraction
    before: Fraction
    after: Fraction
    reason: Reason


@rules.event("adjust-unused", "Nothing used {calculation}, so its adjustment of {change:+} changed nothing.")
class AdjustUnused(Event):
    calculation: str
    change: Fraction


@rules.event("dice-unused", "No roll took the reported {faces?{roll} faces {faces}|{roll}={result}}.")
class DiceUnused(Event):
    roll: str
    faces: tuple[int, ...]
    result: int | None = None


class Outside(GmAction):
    """The base of the GM's verbs that belong to no scene, and after which no turn passes."""


class Aside(Action):
    """The base of an actor's verbs that are no part of play: no ruleset's guard judges them, and no turn passes."""

    is_aside = True


@rules.event("in-scene", quiet=True, gm_only=True)
class InScene(Event):
    """The record's later events happen in this scene. Each record begins outside scenes."""

    scene: str


@rules.event("hidden", quiet=True, gm_only=True)
class Hidden(Event):
    name: str
    side: str


class DecoyTurn(Component):
    """While a hidden actor has the turn, other sides are shown the next visible actor's: these events' values."""

    gm_only = True
    told: tuple[Any, ...]
    side: str | None


@rules.event("seemed", quiet=True, gm_only=True)
class DecoyShown(Event):
    told: tuple[Any, ...] | None
    side: str | None


@rules.evolve
def hidden(world: World, event: Hidden) -> None:
    hide(world, event.name, event.side)


@rules.evolve
def decoy_shown(world: World, event: DecoyShown) -> None:
    if event.told is None:
        world.drop(DecoyTurn)
    else:
        world.put(DecoyTurn(event.told, event.side))


@rules.event("held", quiet=True, gm_only=True)
class Held(Event):
    ticket: int
    main_roll: str
    extras: Mapping[str, Any]
    used: tuple[str, ...]


@rules.event("resumed", quiet=True, gm_only=True)
class Resumed(Event):
    tickets: tuple[int, ...]


@rules.evolve
def held(world: World, event: Held) -> None:
    world.put(Holding(event.main_roll, Extras.restored(event.extras), event.used), row_key(event.ticket))


@rules.evolve
def resumed(world: World, event: Resumed) -> None:
    for ticket in event.tickets:
        world.drop(Holding, row_key(ticket))


@rules.evolve
def actor_out(world: World, event: ActorOut) -> None:
    world.update(Standing, event.actor, out=True)
    _set_down(world, event.actor, event.alive)


@rules.evolve
def died(world: World, event: Died) -> None:
    world.drop(Helpless, event.actor)


@rules.evolve
def encounter_ended(world: World, event: EncounterEnded) -> None:
    world.update(FightState, ended=True, winner=event.winner)


@rules.action("pass", when_down=True)
class Pass(Action):
    """Decline to react in the open window."""


@rules.event("actor-returned", "{actor} is back in the fight.")
class ActorReturned(Event):
    actor: Name
