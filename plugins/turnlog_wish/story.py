"""Story mode: how far one check carries a character, and the Movement Factor that can replace it."""

from typing import Annotated, Literal

from turnlog import Action, Answer, Count, Event, Look, Name, Question, Terms, Turn, Unlisted
from turnlog_wish.book import Choices, Traits, rules, wish
from turnlog_wish.check import ROLLS, Situation, check, dice_for

JOURNEY = rules.rule(
    "journey",
    """Between scenes, a character who is not encumbered may make one check for distance. Below 0 successes there is a
    mishap. By Athletics, 0 reaches Close range, 1 Medium, 3 Long and 5 Extreme. By a Travel skill, 0 is a delay (Medium
    at best), 1 reaches Long range, 2 Extreme, 3 a few blocks, 4 a district, 5 a metropolis, 6 a region, 7 a province, 8
    a time zone, 9 several, 10 a hemisphere, and 11 or more the whole planet. No marker moves (reading).""",
    source=wish("Distance (Story Mode)"),
)
FACTOR = rules.rule(
    "factor",
    """With movement-factor=yes, a journey may take the Movement Factor as its successes, without rolling. The Factor is
    half the dice pool, rounded up, and 1 lower if the Travel skill is acquired but untrained. (stand-in, for symbols
    missing from the source) Expertise and fortune dice add 1 each, and challenge and misfortune dice take 1 each. It is
    0 without a Travel skill, and otherwise at least 1, a floor that the source gives only for the untrained
    (reading).""",
    source=wish("Movement Factor"),
    options=["movement-factor"],
)

Skill = Literal["athletics", "travel"]

MISHAP = ("mishap", "meets with a mishap: a delay at best, an accident at worst")
OUTCOMES: dict[Skill, dict[int, tuple[str, str]]] = {  # by the fewest successes that earn each
    "athletics": {
        0: ("close", "can get anywhere within Close range"),
        1: ("medium", "can get anywhere within Medium range"),
        3: ("long", "can get anywhere within Long range"),
        5: ("extreme", "can get anywhere within Extreme range"),
    },
    "travel": {
        0: ("delayed", "is held up, and gets no farther than Medium range"),
        1: ("long", "can get anywhere within Long range"),
        2: ("extreme", "can get anywhere within Extreme range"),
        3: ("blocks", "can cross a few city blocks"),
        4: ("district", "can cross a downtown or a suburb"),
        5: ("metropolis", "can cross a whole metropolis"),
        6: ("region", "can cross a large region"),
        7: ("province", "can cross a state or a province"),
        8: ("time-zone", "can cross a time zone"),
        9: ("time-zones", "can cross several time zones"),
        10: ("hemisphere", "can cross a hemisphere"),
        11: ("planet", "can get anywhere on the planet, and maybe off it"),
    },
}


@rules.action("journey", rolls=ROLLS, positional=("skill",))
class Journey(Action):
    """Make a story-mode check for distance."""

    skill: Annotated[Skill | None, "if not given, Travel for those who have it"] = None
    factor: Annotated[bool, "take the Movement Factor in place of rolling"] = False


rules.extend("journey")(Situation)


@rules.event(
    "factor-taken", "{actor} takes Movement Factor {factor} in place of a check.", working="{working}", private=""
)
class FactorTaken(Event):
    actor: Name
    factor: int
    working: Unlisted[str]


@rules.event(
    "journeyed", "With {successes:success/successes} {skill=travel?by Travel skill|by Athletics}, {actor} {told}."
)
class Journeyed(Event):
    actor: Name
    successes: int
    outcome: str
    skill: Skill
    told: Unlisted[str]


@rules.question("factor")
class AskFactor(Question):
    """An actor's Movement Factor."""

    actor: Name
    challenge: Count = 0
    misfortune: Count = 0


class Factor(Answer):
    factor: int
    in_use: bool
    working: str


@rules.calculation("factor", FACTOR)
def movement_factor(look: Look, actor: str, total: int) -> int:
    """The Movement Factor, given what the dice and training add up to."""
    return 0 if look.world.get(Traits, actor).travel == "none" else max(total, 1)


@rules.answer(
    FACTOR,
    "{actor} has Movement Factor {factor}{in-use?|, though a journey can take it only with movement-factor=yes}.",
    working="{working}",
)
def factor_of(look: Look, question: AskFactor) -> Factor:
    factor, working = _factor(look, question.actor, Situation(question.challenge, question.misfortune))
    return Factor(factor, look.options(Choices).movement_factor, working)


@rules.decide
def journey(turn: Turn, action: Journey) -> None:
    actor, traits = action.actor, turn.world.get(Traits, action.actor)
    skill = action.skill or ("athletics" if traits.travel == "none" else "travel")
    turn.require(not traits.encumbered, JOURNEY, "{actor} is encumbered, and cannot check for distance", actor=actor)
    if action.factor:
        template = 'the Movement Factor is not in use; it takes "use wish movement-factor=yes"'
        turn.require(turn.options(Choices).movement_factor, FACTOR, template)
        successes, working = _factor(turn, actor, turn.fields(Situation))
        turn.emit(FactorTaken(actor, successes, working), FACTOR)
    else:
        template = "{actor} has no Travel skill; use skill=athletics"
        turn.require(skill == "athletics" or traits.travel != "none", JOURNEY, template, actor=actor)
        successes = check(turn, actor, skill.capitalize())
    earned = [row for least, row in OUTCOMES[skill].items() if successes >= least]
    outcome, told = earned[-1] if earned else MISHAP
    turn.emit(Journeyed(actor, successes, outcome, skill, told), JOURNEY)


def _factor(look: Look, actor: str, situation: Situation) -> tuple[int, str]:
    traits, dice = look.world.get(Traits, actor), dice_for(look, actor, "Travel", situation)
    half = (dice.pool + 1) // 2
    changes: Terms = (
        ("for expertise (stand-in)", dice.expertise),
        ("for fortune (stand-in)", dice.fortune),
        ("for challenge (stand-in)", -dice.challenge),
        ("for misfortune (stand-in)", -dice.misfortune),
        ("as the skill is only acquired", -(traits.training == "acquired")),
    )
    total = half + int(sum(change for _, change in changes))
    told = "".join(f", {change:+} {cause}" for cause, change in changes if change)
    working = f"half of a pool of {dice.pool}, rounded up, is {half}" + (f"{told}: {total}" if told else "")
    working += "; the least is 1" * (total < 1)
    return movement_factor(look, actor, total), "no Travel skill, so 0" if traits.travel == "none" else working
