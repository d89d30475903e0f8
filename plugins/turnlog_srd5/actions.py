"""Dodge, Help, Ready, and a check that is declared for its own sake."""

from typing import Annotated

from turnlog import Action, Between, Effect, EffectStarted, Event, Name, Turn, end_effect, fold, start_effect
from turnlog.abilities import ability_named
from turnlog_srd5.book import rules, srd
from turnlog_srd5.checks import CheckRolled, Luck, make_check, skill_named
from turnlog_srd5.concentration import keep_up, let_go
from turnlog_srd5.conditions import HELD, INCAPACITATING
from turnlog_srd5.deeds import Deed
from turnlog_srd5.hiding import search
from turnlog_srd5.movement import MAP, require_beside
from turnlog_srd5.rolling import Bonus
from turnlog_srd5.spellcasting import note_casting, spend_slot
from turnlog_srd5.turns import ORDER, Cost, is_readied, pay, pay_for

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
    turn, and the GM judges whether the trigger has come. A readied attack is a single attack. A readied
    spell takes its slot at once, and concentration until it is released.
    A readied move is declared as a `move`.""",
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
    spell: Annotated[str | None, "one to cast now, and hold"] = None
    level: Annotated[int | None, Between(1)] = None


@rules.action("check", rolls={"check": 20}, anytime=True, anywhere=True)
class Check(Action):
    """Make a check of a skill or an ability. To Search, say takes=action."""

    skill: str
    dc: int | None = None
    advantage: bool = False
    disadvantage: bool = False
    bonus: Bonus = 0
    takes: Annotated[Cost, "by default, nothing"] = None


@rules.event("readied", "{actor} readies an action{trigger?: {trigger}}.")
class Readied(Event):
    actor: Name
    trigger: str


@rules.decide
def dodge(turn: Turn, action: Dodge) -> None:
    pay_for(turn, action.actor, "dodge", action.takes)
    take_dodge(turn, action.actor)


def take_dodge(turn: Turn, actor: str) -> None:
    start_effect(turn, actor, Effect("dodging", until="start"), DODGE)


@rules.decide
def help_(turn: Turn, action: Help) -> None:
    actor, target = action.actor, action.target
    if actor == target:
        turn.refuse(HELP, "{actor} cannot help themselves", actor=actor)
    is_ally = turn.side(actor) == turn.side(target)
    if not is_ally:
        require_beside(turn, actor, target)
    pay_for(turn, actor, "help", action.takes)
    start_effect(turn, target, Effect("helped" if is_ally else "distracted", actor, "start", actor), HELP)


@rules.decide
def ready(turn: Turn, action: Ready) -> None:
    ORDER.require_turn(turn, action.actor)
    pay(turn, action.actor, "action")
    turn.emit(Readied(action.actor, action.trigger), READY)
    if action.spell is None:
        start_effect(turn, action.actor, Effect("readied", until="start"), READY)
        return
    deed = Deed(turn, ability_named(turn, action.actor, action.spell))
    if deed.cost != "action" or not deed.is_spell:
        turn.refuse(READY, "only a spell that takes an action can be held, and {name} is none", name=deed.name)
    note_casting(turn, deed, "action")
    held = {"spell": deed.name, "slot": spend_slot(turn, deed, action.level)}
    let_go(turn, action.actor, f"{action.actor} turns to {deed.name}")
    start_effect(turn, action.actor, Effect("readied", action.actor, "start", values=held), READY)
    keep_up(turn, action.actor, deed.name, action.actor, "readied")


@rules.decide
def check(turn: Turn, action: Check) -> None:
    skill = skill_named(action.skill)
    if action.takes:
        pay_for(turn, action.actor, skill, action.takes)
    made = make_check(
        turn, "check", action.actor, skill, action.dc, Luck(action.advantage, action.disadvantage, action.bonus)
    )
    if skill == "perception" and action.takes:
        search(turn, action.actor, made.total)
    turn.reach(CheckRolled(action.actor, made.skill, made.total, made.dc, bool(made.success), made.total))


@rules.listen
def dodge_is_lost(turn: Turn, event: EffectStarted) -> None:
    if fold(event.name) in INCAPACITATING | HELD:
        end_effect(turn, event.on, "dodging", f"they are {event.name}", DODGE)


@MAP.out_of_turn
def take_a_readied_move(turn: Turn, actor: str) -> bool:
    if readied := is_readied(turn, actor):
        pay(turn, actor, "action")
    return readied
