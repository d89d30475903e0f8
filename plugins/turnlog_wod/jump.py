"""Jumping up and across."""

from fractions import Fraction
from math import ceil
from typing import Annotated

from turnlog import Action, Answer, Event, InputError, Look, Name, Question, Turn, Unlisted
from turnlog_wod.arrival import require_arrived
from turnlog_wod.book import Form, Traits, Yards, raven, rules
from turnlog_wod.health import wound_penalty
from turnlog_wod.plans import action_terms
from turnlog_wod.pool import Effort, PoolSize, roll_pool
from turnlog_wod.willpower import exert

JUMP = rules.rule(
    "jump",
    """Dexterity + Athletics at difficulty 3 (reading), rolled at once. Each success is this many yards, up and across:
    humanoid 0.5 and 1, crinos 1 and 1.5, hispo 1.5 and 2, lupus 1 and 2.5. A storey is 3 yards.""",
    source=raven("Jumping"),
    waivable=False,
)

YARDS_A_SUCCESS: dict[Form, tuple[Fraction, Fraction]] = {
    # form: (up, across)
    "humanoid": (Fraction("0.5"), Fraction("1")),
    "crinos": (Fraction("1"), Fraction("1.5")),
    "hispo": (Fraction("1.5"), Fraction("2")),
    "lupus": (Fraction("1"), Fraction("2.5")),
}


EACH = "In {form} form each success is {each-up:yard/yards} up or {each-across} across"


@rules.action("jump", rolls={"jump": 10})
class Jump(Action):
    """Jump up or across. It is rolled at once."""

    up: Annotated[Yards | None, "a storey is 3"] = None
    across: Yards | None = None
    pool: PoolSize = None
    specialty: bool = False
    willpower: bool = False


@rules.event(
    "jumped",
    "{actor} jumps with {botch?a botch|{successes:success/successes}}, good for {up:yard/yards} up or {across} across; "
    "it takes {needed:success/successes}, so they {cleared?clear it|fall short}.",
    working=["{working}", EACH],
    private="{actor} jumps with {botch?a botch|{successes:success/successes}}, and {cleared?clears it|falls short}.",
)
class Jumped(Event):
    actor: Name
    successes: int
    up: Fraction
    across: Fraction
    cleared: bool
    needed: int
    botch: bool
    form: Form
    each_up: Unlisted[Fraction]
    each_across: Unlisted[Fraction]
    working: Unlisted[str]


@rules.question("jump")
class AskJump(Question):
    """The successes that a jump takes."""

    form: Form = "humanoid"
    up: Yards | None = None
    across: Yards | None = None


class JumpNeeds(Answer):
    successes: int
    each_up: Fraction
    each_across: Fraction


@rules.calculation("jump-difficulty", JUMP)
def jump_difficulty(look: Look, actor: str) -> int:
    """The difficulty of a jump."""
    return 3


def successes_needed(form: Form, up: Fraction | None, across: Fraction | None) -> int:
    if up is None and across is None:
        raise InputError("a jump needs up=N or across=N")
    return max(ceil((yards or 0) / each) for yards, each in zip((up, across), YARDS_A_SUCCESS[form], strict=True))


@rules.decide
def jump(turn: Turn, action: Jump) -> None:
    actor = action.actor
    form = turn.world.get(Traits, actor).form
    needed = successes_needed(form, action.up, action.across)
    require_arrived(turn, actor)
    terms = action_terms(turn, actor, "athletics", (("wounds", -wound_penalty(turn, actor)),))
    effort = exert(turn, actor, Effort(action.pool, action.specialty, action.willpower))
    successes, botch, working = roll_pool(turn, "jump", actor, terms, jump_difficulty(turn, actor), effort)
    up, across = (successes * each for each in YARDS_A_SUCCESS[form])
    cleared = successes >= needed
    turn.emit(Jumped(actor, successes, up, across, cleared, needed, botch, form, *YARDS_A_SUCCESS[form], working), JUMP)


@rules.answer(JUMP, "It takes {successes:success/successes}.", working=EACH)
def answer_jump(look: Look, question: AskJump) -> JumpNeeds:
    return JumpNeeds(successes_needed(question.form, question.up, question.across), *YARDS_A_SUCCESS[question.form])
