"""Initiative, surprise, and a turn's action, bonus action and reaction."""

from typing import Annotated, Any, Literal

from turnlog import Component, Count, Look, Sparse, Turn, end_effect
from turnlog.abilities import modifiers
from turnlog.toolkit import Initiative, TurnBudget, TurnOrder
from turnlog.toolkit.d20 import Scores
from turnlog.toolkit.grid import Close, Open
from turnlog_srd5.book import rules, srd
from turnlog_srd5.checks import PLAIN, Luck, roll_check
from turnlog_srd5.conditions import CONDITION, INCAPACITATING, conditions, require_able
from turnlog_srd5.deeds import Takes
from turnlog_srd5.topics import ACTION, Acting

TURN = rules.rule(
    "turn",
    """Initiative is a Dexterity check, and a group rolls once. A tie goes to the higher Dexterity (reading: the rules
    leave it to the table). A turn has a move, which may be broken up, one action and one bonus action. A creature has
    one reaction, regained as its turn starts. Which deeds may be bonus actions is for its sheet or the GM to say.
    One door can be worked for nothing in a turn, and a second takes the action. Before start, nothing is counted.""",
    source=srd("Initiative", "Your Turn", "Bonus Actions", "Reactions"),
    refusal="{actor} has already used {takes=reaction?their reaction|this turn's {takes=bonus?bonus }action}",
)
SURPRISE = rules.rule(
    "surprise",
    """Someone who is surprised neither moves nor acts in their first turn, and cannot react until it is over. The GM
    says who is, with surprised=yes; a hexcrawl's fight says so itself.""",
    source=srd("Surprise"),
    refusal="{actor} is surprised, and can do nothing until their first turn is over",
)

Cost = Annotated[Takes | None, "what it uses up, if not the usual"]

rules.extend("initiative")(Luck)


@rules.state(lasts=False)
class Used(Component):
    fleeting = True
    action_used: Sparse[bool] = False
    bonus_used: Sparse[bool] = False
    reaction_used: Sparse[bool] = False
    extra_actions: Sparse[Count] = 0
    dashes: Sparse[Count] = 0
    struck_with: Sparse[Annotated[tuple[str, ...], "the attacks so far of this turn's Attack action"]] = ()
    surprised: Sparse[bool] = False
    spell_cast: Sparse[Annotated[Literal["", "cantrip", "spell", "bonus"], "the most limiting in this turn"]] = ""
    interacted: Sparse[Annotated[bool, "they have opened or closed a door in this turn"]] = False


_EACH_TURN = (
    "action_used",
    "bonus_used",
    "extra_actions",
    "dashes",
    "struck_with",
    "surprised",
    "spell_cast",
    "interacted",
)
BUDGET = TurnBudget(rules, TURN, Used, at_start=("reaction_used",), at_end=_EACH_TURN)
used = BUDGET.of
rules.rename("turn-used", "action-spent", since=2)
rules.upgrade("action-spent", since=2)(lambda old: {**old, "sets": old["used"]})


def _ties(look: Look, actor: str) -> tuple[tuple[str, int], ...]:
    return (("Dexterity", look.world.get(Scores, actor).dex),)


def _roll_initiative(turn: Turn, actor: str) -> Initiative:
    rolled, _ = roll_check(turn, "initiative", actor, "dex", turn.fields(Luck) if turn.actor == actor else PLAIN)
    return Initiative(rolled.total, rolled.working, _ties(turn, actor))


ORDER = TurnOrder(rules, TURN, _roll_initiative, {"initiative": 20}, _ties, groups=True)


def is_surprised(look: Look, actor: str) -> bool:
    return used(look, actor).surprised and ORDER.started(look)


def require_alert(turn: Turn, actor: str) -> None:
    turn.require(not is_surprised(turn, actor), SURPRISE, actor=actor)


def has(look: Look, actor: str, takes: Takes | Literal["nothing"]) -> bool:
    """Whether the actor could spend this now."""
    if is_surprised(look, actor) or not conditions(look, actor).isdisjoint(INCAPACITATING):
        return False
    if takes != "reaction" and not ORDER.is_up(look, actor):
        return False
    if (
        takes == "reaction"
        and look.effects(actor)
        and modifiers(look, ACTION, Acting(actor, "", takes)).giving("forbid")
    ):
        return False
    spent = used(look, actor)
    return takes == "nothing" or not getattr(spent, f"{takes}_used") or (takes == "action" and spent.extra_actions > 0)


def is_readied(look: Look, actor: str) -> bool:
    return not ORDER.is_up(look, actor) and look.effect(actor, "readied") is not None


def pay(turn: Turn, actor: str, takes: Takes | Literal["nothing"], **also: object) -> None:
    """An action out of turn is a readied one, if they have one. `also` changes other fields of `Used`."""
    require_able(turn, actor)
    require_alert(turn, actor)
    if not ORDER.started(turn):
        return
    if takes == "action" and is_readied(turn, actor):
        takes, also = "reaction", {}
        end_effect(turn, actor, "readied", "it is set off", TURN)
    if takes != "reaction":
        ORDER.require_turn(turn, actor)
    if takes == "action" and (spent := used(turn, actor)).action_used and spent.extra_actions:
        also = {"extra_actions": spent.extra_actions - 1, **also}
    elif takes != "nothing":
        turn.require(not getattr(used(turn, actor), f"{takes}_used"), TURN, actor=actor, takes=takes)
        also = {f"{takes}_used": True, **also}
    if also:
        BUDGET.use(turn, actor, **also)


@rules.spends_action
def spend_action(turn: Turn, actor: str, cost: int | None) -> None:
    pay(turn, actor, "nothing" if cost == 0 else "action")


def cost_of(turn: Turn, acting: Acting, declared: Takes | None, is_allowed: bool = False) -> Any:
    """What a deed takes. A player can declare another cost than its usual one only if their sheet allows that."""
    found, details = modifiers(turn, ACTION, acting), {"actor": acting.actor, "name": acting.name}
    as_declared = modifiers(turn, ACTION, acting.but(takes=declared)) if declared else found
    barred = next(iter(as_declared.giving("forbid")), None)
    turn.require(barred is None, CONDITION, "under {cause}, {actor} cannot use {name}", cause=barred, **details)
    may_be_bonus = is_allowed or found.giving("bonus") or found.giving("quicken")
    if declared not in (None, acting.takes):
        template = (
            "nothing on {actor}'s sheet makes {name} {takes=bonus?a bonus action|{takes=action?an action|a reaction}}"
        )
        turn.require_of_players(declared == "bonus" and may_be_bonus, TURN, template, takes=declared, **details)
    usual = "bonus" if found.giving("quicken") else "nothing" if found.giving("free") else acting.takes
    if (takes := declared or usual) != acting.takes:
        found.use_up(turn)
    return takes


def pay_for(turn: Turn, actor: str, verb: str, declared: Takes | None, **also: object) -> None:
    """For a verb that is usually an action."""
    pay(turn, actor, cost_of(turn, Acting(actor, verb, "action"), declared), **also)


@rules.before
def work_a_door(turn: Turn, action: Open | Close) -> None:
    if ORDER.in_turn(turn, action.actor) and turn.extras.by_player:
        pay(turn, action.actor, "action" if used(turn, action.actor).interacted else "nothing", interacted=True)
