"""Dodging, blocking and parrying."""

from collections.abc import Callable
from typing import Annotated, Literal

from turnlog import Action, Event, Look, Name, Terms, Turn, Unlisted, World
from turnlog_wod.arrival import require_arrived
from turnlog_wod.book import BASE, rules
from turnlog_wod.declaring import require_may_declare, require_not_busy
from turnlog_wod.plans import ABILITIES, Clock, Guard, Plan, Strike, action_terms, require_dice_to_share, split_of
from turnlog_wod.pool import Effort, PoolSize, reported_faces, roll_pool
from turnlog_wod.willpower import exert

DEFENCE = rules.rule(
    "defence",
    """(base) Dexterity + Athletics to dodge, Brawl to block or Melee to parry, at difficulty 6. Each success cancels
    one of an attack's. It is rolled once, and what one attack leaves of it meets the next (reading). Aborting swaps a
    declared action for a defence, even after the lock, for a Willpower point or roll.""",
    source=BASE,
    refusal="declarations are locked; a defence now needs abort=yes",
)

Kind = Literal["dodge", "block", "parry"]


@rules.action("defend", rolls={"defence": 10}, positional=("kind",))
class Defend(Action):
    """Declare a defence."""

    kind: Kind = "dodge"
    against: Annotated[Name | None, "one attacker; otherwise any"] = None
    abort: Annotated[bool, "give up a declared action for it"] = False
    pool: PoolSize = None
    specialty: bool = False
    willpower: bool = False


@rules.event(
    "defence-declared",
    "{actor} {abort?aborts to a {kind}, for a Willpower point or roll|will {kind}}{against?, against {against}}"
    "{instead-of?, and gives up the {instead-of}}.",
)
class DefenceDeclared(Event):
    actor: Name
    kind: Kind
    against: Name | None
    abort: bool
    given_up: Unlisted[int | None]
    effort: Unlisted[Effort]
    ticket: Unlisted[int]
    instead_of: str


@rules.event("defended", "{actor}'s {kind} {botch?is a botch|has {successes:success/successes}}.", working="{working}")
class Defended(Event):
    actor: Name
    kind: Kind
    successes: int
    botch: bool
    working: Unlisted[str]


@rules.calculation("defence-difficulty", DEFENCE)
def defence_difficulty(look: Look, actor: str, kind: Kind) -> int:
    """The difficulty of a defence."""
    return 6


@rules.decide
def defend(turn: Turn, action: Defend) -> None:
    given_up, instead_of = None, ""
    require_arrived(turn, action.actor)
    if action.abort:
        plan = turn.world.get(Plan, action.actor)
        actions: list[Strike | Guard] = [*plan.guards, *(strike for strike in plan.strikes if strike.extra is None)]
        if actions:
            last = actions[-1]
            given_up, instead_of = last.ticket, "attack" if isinstance(last, Strike) else last.kind
            turn.release(given_up)
    elif not turn.waives(DEFENCE):
        turn.require(not turn.world.get(Clock).locked, DEFENCE)
        require_may_declare(turn, action.actor)
        require_not_busy(turn, action.actor)
    effort = exert(
        turn, action.actor, Effort(action.pool, action.specialty, action.willpower, reported_faces(turn, "defence"))
    )
    turn.emit(
        DefenceDeclared(
            action.actor, action.kind, action.against, action.abort, given_up, effort, turn.hold(), instead_of
        ),
        DEFENCE,
    )
    require_dice_to_share(turn, action.actor)


@rules.evolve
def defence_declared(world: World, event: DefenceDeclared) -> None:
    plan = world.get(Plan, event.actor)
    steps = tuple(step for step in plan.steps if step.ticket != event.given_up)
    guards = tuple(guard for guard in plan.guards if guard.ticket != event.given_up)
    world.update(
        Plan, event.actor, steps=steps, guards=(*guards, Guard(event.ticket, event.kind, event.against, event.effort))
    )


def cancel(
    turn: Turn, actor: str, attacker: str, successes: int, penalties: Callable[[str], Terms], unspent: dict[int, int]
) -> int:
    """How many of an attack's successes the actor's defences cancel. `unspent` keeps what is left of each."""
    plan, cancelled = turn.world.get(Plan, actor), 0
    for guard in sorted(plan.guards, key=lambda guard: guard.against is None):
        if guard.against in (None, attacker) and cancelled < successes:
            if guard.ticket not in unspent:
                with turn.resume(guard.ticket, actor):
                    terms = action_terms(turn, actor, ABILITIES[guard.kind], penalties(actor))
                    needed = defence_difficulty(turn, actor, guard.kind)
                    result = roll_pool(
                        turn,
                        "defence",
                        actor,
                        terms,
                        needed,
                        guard.effort,
                        split=split_of(turn, actor, plan, penalties(actor)),
                    )
                    turn.emit(Defended(actor, guard.kind, *result), DEFENCE)
                unspent[guard.ticket] = result.successes
            used = min(unspent[guard.ticket], successes - cancelled)
            unspent[guard.ticket] -= used
            cancelled += used
    return cancelled
