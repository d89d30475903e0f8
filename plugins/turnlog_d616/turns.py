"""Initiative, and what one turn has room for."""

from typing import Annotated, Literal

from turnlog import Component, Count, Look, Turn
from turnlog.toolkit import Initiative, TurnBudget, TurnOrder
from turnlog_d616.book import BASE, Profile, rules
from turnlog_d616.dice import REROLLS, Circumstances, ability_score, roll_d616

TURN = rules.rule(
    "turn",
    """(base) Initiative is one Vigilance roll for the whole fight. A tie goes to a Fantastic roll, then to the higher
    Vigilance, then to a player's character. A Fantastic roll also earns a turn in round 0. Each turn brings a move and
    an action. The move may come in parts, before and after the action, and the action may be spent on moving again.
    Working a door and a check to notice someone cost neither (reading).""",
    source=BASE,
    refusal="{actor} has already spent this turn's action{action=move? on a second move}; end the turn first",
)

rules.extend("initiative")(Circumstances)

ActionUse = Literal["ready", "move", "spent"]


@rules.state(lasts=False)
class Spent(Component):
    moved: Annotated[Count, "spaces of movement used in this turn"] = 0
    action: Annotated[ActionUse, "this turn's action: ready, used for a second move, or spent"] = "ready"


def tie_breaks(look: Look, actor: str, fantastic: bool = False) -> tuple[tuple[str, int], ...]:
    return (
        ("a Fantastic roll", int(fantastic)),
        ("Vigilance", int(ability_score(look, actor, "vigilance"))),
        ("being a player's character", int(look.world.get(Profile, actor).player)),
    )


def roll_initiative(turn: Turn, actor: str) -> Initiative:
    declared = turn.fields(Circumstances) if turn.actor == actor else Circumstances()
    vigilance = int(ability_score(turn, actor, "vigilance"))
    result = roll_d616(turn, "initiative", actor, vigilance, declared.trouble - declared.edge, declared)
    middle = "6 (the middle die's 1)" if result.fantastic else result.middle
    working = f"{result.left} + {middle} + {result.right} + Vigilance {vigilance} = {result.total}"
    ties = tie_breaks(turn, actor, result.fantastic)
    in_time = not ORDER.started(turn) or ORDER.round(turn) == 0
    return Initiative(result.total, working if result.left else "", ties, bonus=result.fantastic and in_time)


ORDER = TurnOrder(rules, TURN, roll_initiative, {"initiative": 6, **REROLLS}, tie_breaks)
BUDGET = TurnBudget(rules, TURN, Spent, at_start=())
rules.upgrade("action-spent", since=4)(lambda old: {**old, "sets": {"action": "spent"}})


def require_action(turn: Turn, actor: str) -> bool:
    """Whether the action has to be counted, which it is only in the actor's own turn."""
    ORDER.require_turn(turn, actor)
    if not ORDER.in_turn(turn, actor):
        return False
    action = turn.world.get(Spent, actor).action
    turn.require(action == "ready", TURN, actor=actor, action=action)
    return True


@rules.spends_action
def spend_action(turn: Turn, actor: str, cost: int | None) -> None:
    """With cost=0 it is free, though still only on the actor's turn."""
    if cost == 0:
        ORDER.require_turn(turn, actor)
    elif require_action(turn, actor):
        BUDGET.use(turn, actor, action="spent")
