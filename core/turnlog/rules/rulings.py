"""The verbs that need no ruleset: `roll`, `do` and `rewind`."""

from typing import Annotated

from turnlog.dice.expressions import parse_expression, without_comment
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import DICE, DO, REWIND, ROLL, Outside, rules
from turnlog.schema.data import Action, Event, GmAction
from turnlog.schema.markers import Count, FreeText, Name, Reads, Reason, Words


def read_dice(text: str) -> str:
    parse_expression(text)
    return text


def _read_commented_dice(text: str) -> str:
    parse_expression(without_comment(text))
    return text


DiceExpression = Annotated[str, Reads(read_dice, "DICE")]
"""A field that holds a dice expression, checked when the line is read."""


@rules.action("roll", rolls={"roll": None}, anytime=True)
class RollDice(GmAction):
    """Roll dice on the record: 3d6+2, 4d6kh3, 2d20kl1, 1d6!, 8d10>=7, 2d6ro1, (1d8+3)/2, d%, 4dF."""

    expression: Annotated[Words, Reads(_read_commented_dice, "DICE")]


@rules.event("rolled", "{expression} comes to {total}{working?: {working}|, as reported}.")
class Rolled(Event):
    expression: str
    total: int
    working: str


@rules.decide
def roll(turn: Turn, action: RollDice) -> None:
    dice = without_comment(action.expression)
    expression, given = turn.rolls.read("roll", "", dice), sum(len(faces) for _, _, faces in turn.extras.dice)
    reported = turn.reported_total("roll", adds=expression.modifier)
    if reported is None:
        reported = turn.reported_successes("roll")
    low, high = expression.bounds()
    if reported is not None and not low <= reported <= high:
        turn.refuse(DICE, "{dice} cannot come to {total}", dice=action.expression, total=reported)
    if 0 < given < expression.dice and not (turn.extras.non_strict or turn.extras.pastes):
        template = "{dice} needs {needed:face/faces}, and {given:was/were} reported"
        turn.refuse(DICE, template, dice=action.expression, needed=expression.dice, given=given)
    total, working = turn.roll_expression("roll", dice) if reported is None else (reported, "")
    turn.emit(Rolled(action.expression, total, working), ROLL)


@rules.action("do")
class Do(Action):
    """Spend an action on something that the ruleset has no verb for."""

    what: Words
    cost: Annotated[Count | None, "in the ruleset's own units, if not the usual"] = None


@rules.event("did", "{actor} does this: {what}.")
class Did(Event):
    actor: Name
    what: FreeText


@rules.decide
def do(turn: Turn, action: Do) -> None:
    turn.emit(Did(action.actor, action.what), DO)
    turn.spend_action(action.actor, action.cost)


@rules.action("rewind", anytime=True)
class Rewind(Outside):
    """Return the world to before record N. Nothing is erased. Say why with reason=."""

    to: int


@rules.event(
    "rewound",
    "The GM rewinds to before record {to}: {reason?{reason}|no reason given}.",
    public="Play goes back to before record {to}.",
    always_told=True,
)
class Rewound(Event):
    to: int
    reason: Reason


@rules.event(
    "adopted",
    "This adopts a what-if{records?, which is replayed in the next {records:record/records} on the same dice}.",
)
class Adopted(Event):
    records: int


@rules.decide
def rewind(turn: Turn, action: Rewind) -> None:
    """Only the ruling. The world is put back by whoever holds the log."""
    if not 1 <= action.to < turn.number:
        template = (
            "there is no record {to} to go back before; {last?the records run from 1 to {last}|there are none yet}"
        )
        turn.refuse(REWIND, template, to=action.to, last=max(turn.number - 1, 0))
    turn.emit(Rewound(action.to, turn.extras.reason), REWIND)
    if turn.extras.adopts is not None:
        turn.emit(Adopted(turn.extras.adopts), REWIND)
