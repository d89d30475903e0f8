"""Movement that was not declared."""

from fractions import Fraction

from turnlog import Action, Event, Look, Name, Turn, Unlisted, World, only_once
from turnlog.toolkit.plane import hundredths
from turnlog_wod.arrival import require_arrived
from turnlog_wod.book import Traits, raven, rules
from turnlog_wod.declaring import require_in_order, require_unlocked
from turnlog_wod.health import wound_penalty
from turnlog_wod.movement import Destination
from turnlog_wod.plans import Clock, Leg, Plan, Strike
from turnlog_wod.pool import Effort, PoolSize, roll_pool
from turnlog_wod.rate import rate, rate_working
from turnlog_wod.willpower import exert

REFLEX = rules.rule(
    "reflex",
    """Movement that was not declared takes a Wits roll at difficulty 8, made at once. Success allows half the rate:
    that of their best pace, and ahead of any attack already declared (reading). Willpower cannot buy it, and after the
    lock it is too late.""",
    source=raven("'Reflexive' Movement"),
    refusal="Willpower cannot be spent on a reflex move",
)


@rules.action("reflex", rolls={"reflex": 10}, positional=())
class Reflex(Action):
    """Try for a move that was not declared."""

    to: Destination
    pool: PoolSize = None
    specialty: bool = False
    willpower: bool = False


@rules.event(
    "reflex-checked",
    "With {botch?a botch|{successes:success/successes}} on Wits, {actor} "
    "{success?reacts, and may move {yards:yard/yards} toward {to}, which is half their rate|does not react in time}.",
    working=["{working}", "{success?{rate-working}; half of {rate} is {yards}}"],
)
class ReflexChecked(Event):
    actor: Name
    success: bool
    yards: Fraction
    to: Destination
    successes: int
    botch: bool
    working: Unlisted[str]
    rate: Fraction
    rate_working: Unlisted[str]
    ticket: Unlisted[int]


@rules.calculation("reflex-difficulty", REFLEX)
def reflex_difficulty(look: Look, actor: str) -> int:
    """The difficulty of the Wits roll."""
    return 8


@rules.decide
def reflex(turn: Turn, action: Reflex) -> None:
    actor = action.actor
    require_arrived(turn, actor)
    require_unlocked(turn, REFLEX)
    turn.require(not action.willpower, REFLEX)
    only_once(turn, REFLEX, f"turn {turn.world.get(Clock).turn}")
    require_in_order(turn, actor, reacting=True)
    terms = (("Wits", turn.world.get(Traits, actor).wits), ("wounds", -wound_penalty(turn, actor)))
    effort = exert(turn, actor, Effort(action.pool, action.specialty, action.willpower))
    result = roll_pool(turn, "reflex", actor, terms, reflex_difficulty(turn, actor), effort)
    success = result.successes > 0
    best, how, ticket = Fraction(0), "", 0
    if success:
        best, how, ticket = rate(turn, actor, "run"), rate_working(turn, actor, "run"), turn.hold()
        for earlier in turn.world.get(Plan, actor).legs:
            if earlier.reflex is not None:
                turn.release(earlier.ticket)
    turn.emit(ReflexChecked(actor, success, hundredths(best / 2), action.to, *result, best, how, ticket), REFLEX)


@rules.evolve
def reflex_checked(world: World, event: ReflexChecked) -> None:
    """It is there to close the gap for an attack, so it goes before one. A second replaces the first."""
    if event.success:
        steps = [step for step in world.get(Plan, event.actor).steps if isinstance(step, Strike) or step.reflex is None]
        place = next((place for place, step in enumerate(steps) if isinstance(step, Strike)), len(steps))
        steps.insert(place, Leg(event.ticket, event.to, "run", event.yards))
        world.update(Plan, event.actor, steps=tuple(steps))
