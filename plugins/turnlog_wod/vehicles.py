"""How far a vehicle goes in a turn, and how hard it is to handle."""

from fractions import Fraction
from typing import Annotated

from turnlog import Answer, Between, Look, Question
from turnlog_wod.book import raven, rules

VEHICLE = rules.rule(
    "vehicle",
    """A vehicle covers mph × 0.44704 × 3 yards a turn. Each full (reading) 10 mph over its safe speed adds 1 to the
    difficulty of a manoeuvre, and it cannot pass its maximum. The source's chart is lost, so the script gives both.""",
    source=raven("Vehicle Speeds"),
    refusal="{mph} mph is over the vehicle's maximum of {max}",
)

METRES_A_SECOND_PER_MPH = Fraction("0.44704")
SECONDS_A_TURN = 3

Mph = Annotated[Fraction, Between(0)]


@rules.calculation("vehicle-rate", VEHICLE)
def vehicle_rate(look: Look, mph: Fraction) -> Fraction:
    """Yards a turn at a speed."""
    return mph * METRES_A_SECOND_PER_MPH * SECONDS_A_TURN


@rules.calculation("handling", VEHICLE)
def handling_penalty(look: Look, mph: Fraction, safe: Fraction) -> int:
    """What speed adds to the difficulty of a manoeuvre."""
    return max((mph - safe) // 10, 0)


@rules.question("handling", positional=())
class AskHandling(Question):
    """What speed adds to the difficulty of a manoeuvre."""

    mph: Mph
    safe: Mph
    max: Mph | None = None


class Handling(Answer):
    penalty: int
    over: Fraction


@rules.answer(
    VEHICLE,
    "At {mph} mph, with a safe speed of {safe}, manoeuvres are {penalty?at {penalty:+} difficulty|no harder}.",
    working="{over?That is {over} mph over, and each full 10 adds 1}",
)
def answer_handling(look: Look, question: AskHandling) -> Handling:
    look.require(question.max is None or question.mph <= question.max, VEHICLE, mph=question.mph, max=question.max)
    return Handling(handling_penalty(look, question.mph, question.safe), max(question.mph - question.safe, Fraction(0)))
