"""Rolling a pool of d10s."""

from typing import Annotated, NamedTuple

from turnlog import Count, Data, Look, Terms, Turn
from turnlog.toolkit import pools
from turnlog_wod.book import BASE, rules

POOL = rules.rule(
    "pool",
    """(base) Each d10 at or above the difficulty succeeds, and each 1 cancels a success. A 1 with no success rolled
    is a botch. With a specialty a 10 counts twice, and a Willpower point gives one success that nothing cancels.""",
    source=BASE,
    waivable=False,
)

PoolSize = Annotated[Count | None, "the number of dice, as for a split pool"]


class Effort(Data):
    """What any roll of a pool can be declared with."""

    pool: int | None = None
    specialty: bool = False
    willpower: bool = False


class Result(NamedTuple):
    successes: int
    botch: bool
    working: str


@rules.calculation("pool", POOL)
def pool_size(look: Look, actor: str, roll: str, dice: int) -> int:
    """The dice in a pool, given its usual size."""
    return dice


def roll_pool(
    turn: Turn, roll: str, actor: str, terms: Terms, difficulty: int, effort: Effort, main: bool = True
) -> Result:
    """`main` is False for damage and soak, which have calculations of their own."""
    reported = turn.reported_successes(roll)
    if reported is None:
        reported = turn.reported_total(roll)
    if reported is not None:
        return Result(max(reported, 0), reported < 0, "")
    usual = int(sum(number for _, number in terms)) if effort.pool is None else effort.pool
    dice = max(pool_size(turn, actor, roll, usual) if main else usual, 0)
    faces = turn.roll(roll, dice, 10, by=actor)
    rolled, ones = pools.successes(faces, difficulty, doubles=10 if effort.specialty else None), faces.count(1)
    successes = max(rolled - ones, 0) + effort.willpower
    botch = ones > 0 and rolled == 0 and not effort.willpower
    made_of = "as declared" if effort.pool is not None else _sum(terms)
    steps = [f"{rolled} at {difficulty} or more{', with 10s counting twice' if effort.specialty else ''}"]
    steps += [f"less {ones} for 1s"] * bool(ones) + ["plus 1 for Willpower"] * effort.willpower
    outcome = "a botch" if botch else successes
    return Result(
        successes, botch, f"{roll.capitalize()} pool of {dice} ({made_of}): {', '.join(steps)}, makes {outcome}"
    )


def _sum(terms: Terms) -> str:
    parts = [f"{'-' if number < 0 else '+'} {label} {abs(number)}" for label, number in terms if number]
    return " ".join(parts).removeprefix("+ ") or "no dice"
