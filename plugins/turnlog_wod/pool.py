"""Rolling a pool of d10s."""

from typing import Annotated, NamedTuple

from turnlog import MOST_DICE, Action, Count, Data, Dictated, Event, Look, Matters, Name, Sum, Terms, Turn, sum_in_words
from turnlog.toolkit import pools
from turnlog_wod.book import BASE, Choices, rules

POOL = rules.rule(
    "pool",
    """(base) Each d10 at or above the difficulty succeeds, and each 1 cancels a success. A 1 with no success rolled
    is a botch. With a specialty a 10 counts twice, and a Willpower point gives one success that nothing cancels.
    Only one point can be spent in a turn. References differ on whether 1s cancel in damage and soak rolls.""",
    refusal="{actor} has already spent a Willpower point in this turn",
    options=("ones-cancel-damage",),
    source=BASE,
)

PoolSize = Annotated[Dictated[Count | None], "the number of dice, as for a split pool"]


class Effort(Data):
    """What any roll of a pool can be declared with."""

    pool: int | None = None
    specialty: bool = False
    willpower: bool = False
    faces: int | None = None
    """How many faces were reported, which says what share of a split pool the roll took."""

    @property
    def stated(self) -> int | None:
        return self.faces if self.pool is None else self.pool


class Split(NamedTuple):
    """How many actions share a turn's dice. With split=smallest: the pool, and the dice that some of them claim."""

    ways: int
    smallest: Terms = ()
    stated: tuple[int, ...] = ()


WHOLE = Split(1)


@rules.event(
    "over-share",
    "{actor} rolls {dice} dice for the {roll}, although an even share among {ways} actions is {share}.",
    audited=True,
    private="",
)
class OverShare(Event):
    actor: Name
    roll: str
    dice: int
    share: int
    ways: int


class Result(NamedTuple):
    successes: int
    botch: bool
    working: str


@rules.calculation("pool", POOL)
def pool_size(look: Look, actor: str, roll: str, dice: int) -> int:
    """The dice in a pool, given its usual size."""
    return dice


@rules.before
def within_the_limit(turn: Turn, action: Action) -> None:
    turn.require_rollable(getattr(action, "pool", None) or 0)


def reported_faces(turn: Turn, roll: str) -> int | None:
    """How many faces the action being declared gives for a roll."""
    return len(turn.reported_faces(roll) or ()) or None


def roll_pool(
    turn: Turn,
    roll: str,
    actor: str,
    terms: Terms,
    difficulty: int,
    effort: Effort,
    main: bool = True,
    split: Split = WHOLE,
) -> Result:
    """`main` is False for damage and soak, which have calculations of their own."""
    reported = pools.reported(turn, roll, None if main else actor)
    if reported is not None:
        counted = "The reported successes already count the one for Willpower" if effort.willpower else ""
        return Result(max(reported, 0), reported < 0, counted)
    dice, made_of = _size(turn, roll, actor, terms, effort, main, split)
    if dice > MOST_DICE and turn.action.actor is None:
        # A refusal here would refuse every resolve, and leave the turn stuck.
        dice, made_of = MOST_DICE, f"{made_of}; held to turnlog's limit"
    ones_cancel = main or turn.options(Choices).ones_cancel_damage

    def tallied(*faces: int) -> tuple[int, int]:
        """The successes, and the 1s that cancel them."""
        return pools.successes(faces, difficulty, doubles=10 if effort.specialty else None), faces.count(
            1
        ) * ones_cancel

    def result(count: tuple[int, int]) -> tuple[int, bool]:
        rolled, ones = count
        return max(rolled - ones, 0) + effort.willpower, ones > 0 and rolled == 0 and not effort.willpower

    rolled, ones = tallied(*turn.roll(roll, dice, 10, by=actor, matters=Matters(tallied, result=result)))
    successes, botch = result((rolled, ones))
    turn.came_to(roll, successes=successes)
    doubled = ", with 10s counting twice" if effort.specialty else ""
    steps = [f"{_successes(rolled)} at difficulty {difficulty}{doubled}" if dice else "nothing to roll"]
    steps += [f"less {ones} for the {'1' if ones == 1 else '1s'} rolled"] * bool(ones)
    steps += ["plus 1 for Willpower"] * effort.willpower
    outcome = f", which makes {'a botch' if botch else successes}" if len(steps) > 1 else ""
    pool = f"{roll.capitalize()} pool of {dice} {'die' if dice == 1 else 'dice'} ({made_of})"
    return Result(successes, botch, f"{pool}: {', '.join(steps)}{outcome}")


def _size(turn: Turn, roll: str, actor: str, terms: Terms, effort: Effort, main: bool, split: Split) -> tuple[int, str]:
    """The dice in a pool, and where they come from."""
    if effort.pool is not None:
        return max(pool_size(turn, actor, roll, effort.pool), 0), "as declared"
    terms = split.smallest or terms
    whole = total_of(terms)
    share = (whole - sum(split.stated)) // max(split.ways - len(split.stated), 1) if whole > 0 else whole
    revised = pool_size.worked(turn, actor, roll, share) if main else Sum(share, ())
    dice, made_of = max(revised.total, 0), sum_in_words((*terms, *revised.terms[1:]))
    if split.ways == 1:
        return dice, made_of
    if effort.faces is not None:
        share, dice = dice, min(effort.faces, dice + whole - share)
        if dice > share and not split.smallest:
            turn.emit(OverShare(actor, roll, dice, share, split.ways), POOL)
    return dice, f"{made_of}{', the smallest pool' * bool(split.smallest)}, shared among {split.ways} actions"


def total_of(terms: Terms) -> int:
    return int(sum(number for _, number in terms))


def _successes(count: int) -> str:
    return f"{count} {'success' if count == 1 else 'successes'}"
