"""Dodge, Help, Ready, and a check that is declared for its own sake."""

from typing import Annotated

from turnlog import Action, Effect, EffectStarted, Event, Name, Turn, end_effect, fold, start_effect
from turnlog_srd5.book import rules, srd
from turnlog_srd5.checks import Luck, make_check, skill_named
from turnlog_srd5.conditions import HELD, INCAPACITATING
from turnlog_srd5.movement import require_beside
from turnlog_srd5.turns import ORDER, Cost, pay

DODGE = rules.rule(
    "dodge",
    """Until their next turn, attackers whom the dodger can see have disadvantage, and the dodger has advantage on
    Dexterity saves. It is lost by someone who is incapacitated, or whose speed drops to 0.""",
    source=srd("Dodge"),
    waivable=False,
)
HELP = rules.rule(
    "help",
    """Helping an ally gives them advantage on their next check, or on an attack on someone within 5 feet of the
    helper. Naming an opponent within 5 feet gives it to the next ally who attacks that opponent. Either lapses
    when the helper's next turn starts.""",
    source=srd("Help"),
    waivable=False,
)
READY = rules.rule(
    "ready",
    """Someone who readies may take one action before their next turn, as their reaction: it is simply declared out of
    turn, and the GM judges whether the trigger has come. A readied attack is a single attack. A readied move is for the
    GM to carry out, and a readied spell is paid for only when it is released.""",
    source=srd("Ready"),
    waivable=False,
)


@rules.action("dodge")
class Dodge(Action):
    """Spend the turn avoiding attacks."""

    takes: Cost = None


@rules.action("help")
class Help(Action):
    """Help an ally, or distract an opponent beside you."""

    target: Name
    takes: Cost = None


@rules.action("ready", positional=("trigger",))
class Ready(Action):
    """Hold your action for a trigger, then declare it out of turn."""

    trigger: Annotated[str, "what you wait for, and what you will do"] = ""


@rules.action("check", rolls={"check": 20}, anytime=True, anywhere=True)
class Check(Action):
    """Make a check of a skill or an ability. To Hide or Search, say takes=action."""

    skill: str
    dc: int | None = None
    advantage: bool = False
    disadvantage: bool = False
    bonus: int = 0
    takes: Annotated[Cost, "by default, nothing"] = None


@rules.event("readied", "{actor} readies an action{trigger?: {trigger}}.")
class Readied(Event):
    actor: Name
    trigger: str


@rules.decide
def dodge(turn: Turn, action: Dodge) -> None:
    pay(turn, action.actor, action.takes or "action")
    start_effect(turn, action.actor, Effect("dodging", until="start"), DODGE)


@rules.decide
def help_(turn: Turn, action: Help) -> None:
    actor, target = action.actor, action.target
    if actor == target:
        turn.refuse(HELP, "{actor} cannot help themselves", actor=actor)
    is_ally = turn.side(actor) == turn.side(target)
    if not is_ally:
        require_beside(turn, actor, target)
    pay(turn, actor, action.takes or "action")
    start_effect(turn, target, Effect("helped" if is_ally else "distracted", actor, "start", actor), HELP)


@rules.decide
def ready(turn: Turn, action: Ready) -> None:
    ORDER.require_turn(turn, action.actor)
    pay(turn, action.actor, "action")
    turn.emit(Readied(action.actor, action.trigger), READY)
    start_effect(turn, action.actor, Effect("readied", until="start"), READY)


@rules.decide
def check(turn: Turn, action: Check) -> None:
    skill = skill_named(action.skill)
    if action.takes:
        pay(turn, action.actor, action.takes)
    make_check(turn, "check", action.actor, skill, action.dc, Luck(action.advantage, action.disadvantage, action.bonus))


@rules.listen
def dodge_is_lost(turn: Turn, event: EffectStarted) -> None:
    if fold(event.name) in INCAPACITATING | HELD:
        end_effect(turn, event.on, "dodging", f"they are {event.name}", DODGE)
