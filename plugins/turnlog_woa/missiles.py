"""How many squares a weapon's range comes to."""

from typing import Annotated

from turnlog import (
    ActorAdded,
    Answer,
    Corrected,
    Count,
    Deployment,
    Event,
    Look,
    Meeting,
    Name,
    Question,
    Turn,
    Unlisted,
)
from turnlog.toolkit import squares
from turnlog_woa.book import Unit, oakthorne, position, rules

RANGE = rules.rule(
    "range",
    """A weapon with a range under 50 attacks only a unit that it is Engaged with, on its own square (reading). A range
    of 50-200 reaches 1 square, 201-500 reaches 2, 501-750 reaches 3 and 751-1,000 reaches 4. The table stops there, so
    a longer weapon needs its reach= stated.""",
    source=oakthorne("Missile Weapon Ranges"),
    refusal="{target} is {gap:square/squares} away, and {stated?|with a range of {range} }{actor} "
    "{reach?reaches {reach}|must be Engaged, on the same square}",
)

REACH = (
    # (up to this range, squares)
    (49, 0),
    (200, 1),
    (500, 2),
    (750, 3),
    (1000, 4),
)
LONGEST_RANGE = REACH[-1][0]
NO_ROW = "the table of ranges ends at 1,000, so a range of {range} needs reach=N, in squares"


@rules.calculation("range-squares", RANGE)
def range_squares(look: Look, weapon_range: int) -> int:
    """The table's squares for a weapon's range; 0 beyond its last row."""
    for longest, reach in REACH:
        if weapon_range <= longest:
            return reach
    return 0


@rules.calculation("reach", RANGE)
def reach(look: Look, actor: str) -> int:
    """The squares that a unit's attack carries."""
    unit = look.world.get(Unit, actor)
    return range_squares(look, unit.range) if unit.reach is None else unit.reach


def lacks_reach(look: Look, actor: str) -> bool:
    unit = look.world.get(Unit, actor)
    return unit.reach is None and unit.range > LONGEST_RANGE and not range_squares(look, unit.range)


@rules.event("in-range", working="{stated?The weapons reach|A range of {range} reaches} {reach:square/squares}")
class InRange(Event):
    actor: Name
    range: int
    reach: int
    stated: Unlisted[bool]


def require_in_range(turn: Turn, actor: str, target: str) -> InRange:
    unit, gap = turn.world.get(Unit, actor), squares.gap(position(turn, actor), position(turn, target))
    limit, stated = max(reach(turn, actor), 0), unit.reach is not None
    template = NO_ROW if lacks_reach(turn, actor) else None
    turn.require(
        gap <= limit, RANGE, template, actor=actor, target=target, gap=gap, range=unit.range, reach=limit, stated=stated
    )
    return InRange(actor, unit.range, limit, stated)


@rules.event("reach-needed", "{actor} cannot shoot yet: " + NO_ROW + ".", private="")
class ReachNeeded(Event):
    actor: Name
    range: int


@rules.listen
def armed(turn: Turn, event: ActorAdded | Corrected) -> None:
    name, given = (event.actor, event.given) if isinstance(event, ActorAdded) else (event.name, event.values)
    if given.keys() & {"range", "reach"} and lacks_reach(turn, name):
        turn.emit(ReachNeeded(name, turn.world.get(Unit, name).range), RANGE)


@rules.question("reach", positional=())
class AskReach(Question):
    """The squares that a weapon's range comes to."""

    range: Count
    reach: Annotated[Count | None, "the table's own figure, for a range beyond 1,000"] = None


class Reach(Answer):
    squares: int


@rules.answer(RANGE, "A range of {range} reaches {squares?{squares:square/squares}|only an Engaged unit}.")
def answer_reach(look: Look, question: AskReach) -> Reach:
    reached = range_squares(look, question.range) if question.reach is None else question.reach
    known = reached or question.reach is not None or question.range <= LONGEST_RANGE
    look.require(known, RANGE, NO_ROW, range=question.range)
    return Reach(reached)


@rules.deploys
def deploy(look: Look, meeting: Meeting) -> Deployment:
    """The source gives a square no length, so the sides are as far apart as a weapon with that range reaches."""
    yards = meeting.feet // 3
    apart = range_squares(look, yards) if yards <= LONGEST_RANGE else -(-yards * REACH[-1][1] // LONGEST_RANGE)
    fields = {
        actor: {"at": (apart * (actor in meeting.creatures), 0)} for actor in (*meeting.party, *meeting.creatures)
    }
    where = f"{apart} {'square' if apart == 1 else 'squares'}" if apart else "the same square"
    return Deployment(fields, f"{yards} yards, which the table of weapon ranges makes {where} (reading)")
