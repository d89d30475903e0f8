"""Grappling, escaping and shoving."""

from collections.abc import Sequence
from typing import Literal

from turnlog import (
    Action,
    ActorDown,
    ActorOut,
    Corrected,
    Effect,
    EffectStarted,
    Event,
    Look,
    Name,
    Turn,
    Unlisted,
    World,
    end_effect,
    fold,
)
from turnlog.toolkit import require_fight
from turnlog.toolkit.grid import Moved, Placed
from turnlog.toolkit.squares import Square
from turnlog_srd5.attack_action import pay_for_attack
from turnlog_srd5.book import FEET_A_SQUARE, creature, rules, srd
from turnlog_srd5.checks import Luck, check_bonus, make_check
from turnlog_srd5.conditions import INCAPACITATING, conditions, inflict, require_uncharmed
from turnlog_srd5.deeds import attacks_of, deeds_of
from turnlog_srd5.lasting_areas import arrive
from turnlog_srd5.movement import MAP, REACH, can_touch, dragged_by, sizes_above
from turnlog_srd5.space import feet_between
from turnlog_srd5.topics import Acting
from turnlog_srd5.turns import Cost, cost_of, pay

GRAPPLE = rules.rule(
    "grapple",
    """In place of one attack, a creature may grapple or shove one in its reach that is at most one size larger: its
    Athletics has to beat the better of the other's Athletics and Acrobatics, and always does if they are incapacitated.
    A shove knocks prone or pushes 5 feet. Escaping takes an action and the same contest, or a check against the
    grapple's DC. A grapple ends when the grappler is incapacitated or the two are out of reach. A move with drag=yes
    takes the other along.""",
    source=srd("Grappling", "Shoving a Creature", "Contests in Combat"),
    refusal="{target} is more than one size larger than {actor}",
)


@rules.action("grapple", rolls={"check": 20, "resist": 20})
class Grapple(Action):
    """Seize someone, in place of one attack."""

    target: Name
    advantage: bool = False
    disadvantage: bool = False
    takes: Cost = None


@rules.action("shove", rolls={"check": 20, "resist": 20})
class Shove(Action):
    """Knock someone down or push them away, in place of one attack."""

    target: Name
    to: Literal["prone", "away"] = "prone"
    advantage: bool = False
    disadvantage: bool = False
    takes: Cost = None


@rules.action("escape", rolls={"check": 20, "resist": 20})
class Escape(Action):
    """Use your action to break a grapple, or with a Strength check to break free of a web or the like."""


@rules.action("release", anytime=True)
class Release(Action):
    """Let go of someone whom you have grappled. It costs nothing."""

    target: Name


@rules.event("contested", "{actor} {success?manages|fails} to {deed} {target}.")
class Contested(Event):
    actor: Name
    target: Name
    deed: str
    success: bool


@rules.event("pushed", "{actor} {to?is {how} to {to}|{blocked?has no room to be {how} into|is {how} {feet} feet}}.")
class Pushed(Event):
    actor: Name
    to: Square | None
    blocked: bool
    feet: int = FEET_A_SQUARE
    how: Unlisted[str] = "pushed"


def _nimblest(look: Look, actor: str) -> str:
    return max(("athletics", "acrobatics"), key=lambda skill: check_bonus.worked(look, actor, skill).total)


def own_reach(look: Look, actor: str) -> int:
    """A monster's is that of its longest melee attack. A hero's polearm does not lengthen their hand."""
    return max((FEET_A_SQUARE, *(each.reach for each in attacks_of(look, actor) if not creature(look, actor).hero)))


def _holds_as_far_as(look: Look, grappler: str) -> int:
    deeds = deeds_of(look, grappler)
    snares = (
        each
        for each in deeds
        if any(getattr(step, "effect", "") == "grappled" for step in each.ability.basics.do.steps())
    )
    return max((own_reach(look, grappler), *(each.farthest + each.area.get(each.shape, 0) for each in snares)))


def hold_on(look: Look, actor: str) -> Effect | None:
    """A grapple, or else any effect that has a DC to break free of."""
    snares = (each for each in look.effects(actor) if each.dc is not None and not each.save)
    return look.effect(actor, "grappled") or next(snares, None)


def can_wrestle(look: Look, actor: str, target: str) -> bool:
    return sizes_above(look, target, actor) <= 1


def _overpowers(turn: Turn, action: Grapple | Shove, deed: str) -> bool:
    actor, target = action.actor, action.target
    if actor == target or not turn.in_play(target):
        turn.refuse(GRAPPLE, "that takes someone else who is still in the fight")
    require_fight(turn)
    template = "{target} is not within {feet} feet of {actor}, or is behind a wall"
    reach = own_reach(turn, actor)
    turn.require(can_touch(turn, actor, target, reach), REACH, template, actor=actor, target=target, feet=reach)
    require_uncharmed(turn, actor, target)
    turn.require(can_wrestle(turn, actor, target), GRAPPLE, actor=actor, target=target)
    pay_for_attack(turn, actor, deed, cost_of(turn, Acting(actor, deed, "action"), action.takes))
    success = not conditions(turn, target).isdisjoint(INCAPACITATING)
    if not success:
        ours = make_check(turn, "check", actor, "athletics", None, Luck(action.advantage, action.disadvantage))
        success = ours.total > make_check(turn, "resist", target, _nimblest(turn, target), None).total
    turn.emit(Contested(actor, target, deed, success), GRAPPLE)
    return success


@rules.decide
def grapple(turn: Turn, action: Grapple) -> None:
    if _overpowers(turn, action, "grapple"):
        inflict(turn, action.target, Effect("grappled", action.actor), GRAPPLE)


@rules.decide
def shove(turn: Turn, action: Shove) -> None:
    if not _overpowers(turn, action, "shove"):
        return
    if action.to == "prone":
        inflict(turn, action.target, Effect("prone"), GRAPPLE)
        return
    push(turn, MAP.squares_of(turn, action.actor), action.target, FEET_A_SQUARE)


@rules.decide
def escape(turn: Turn, action: Escape) -> None:
    actor, hold = action.actor, hold_on(turn, action.actor)
    if hold is None:
        turn.refuse(GRAPPLE, "{actor} is not grappled", actor=actor)
    if hold.dc is None and hold.by is None:
        turn.refuse(GRAPPLE, "that grapple has no grappler and no DC; make a check, and the GM ends the effect")
    pay(turn, actor, "action")
    ours = make_check(turn, "check", actor, _nimblest(turn, actor) if fold(hold.name) == "grappled" else "str", hold.dc)
    success = ours.success
    if hold.dc is None and hold.by:
        success = ours.total > make_check(turn, "resist", hold.by, "athletics", None).total
    if hold.by and turn.world.kind_of(hold.by):
        turn.emit(Contested(actor, hold.by, "escape", bool(success)), GRAPPLE)
    if success:
        end_effect(turn, actor, hold.name, "they escape", GRAPPLE, only=hold)


@rules.decide
def release(turn: Turn, action: Release) -> None:
    holds = (hold for held, hold in turn.bearers_of("grappled") if (held, hold.by) == (action.target, action.actor))
    if (hold := next(holds, None)) is None:
        turn.refuse(GRAPPLE, "{actor} is not grappling {target}", actor=action.actor, target=action.target)
    end_effect(turn, action.target, "grappled", f"{action.actor} lets go", GRAPPLE, only=hold)


@rules.listen
def drag_along(turn: Turn, event: Moved) -> None:
    """Each keeps their place beside the mover if they can, and otherwise takes the nearest."""
    for held in dragged_by(turn, event.actor):
        if at := MAP.at(turn, held):
            same = (at[0] + event.to[0] - event.from_[0], at[1] + event.to[1] - event.from_[1])
            is_free = (
                MAP.fits(turn, held, same)
                and not MAP.in_the_way(turn, held, same)
                and MAP.sees(turn, held, event.actor, viewer_at=same)
            )
            to = same if is_free else next(MAP.free_spaces(turn, event.to, held), None)
            _place(turn, held, Pushed(held, to, to is None, event.feet, "dragged"))


def _place(turn: Turn, actor: str, pushed: Pushed, via: Sequence[Square] = ()) -> None:
    start = MAP.at(turn, actor)
    turn.emit(pushed, GRAPPLE)
    if start and pushed.to:
        arrive(turn, actor, (start, *via, pushed.to))


def push(turn: Turn, source: Sequence[Square], target: str, feet: int) -> None:
    """Straight away from these squares, or with negative feet toward them, as far as there is room."""
    theirs, how = MAP.squares_of(turn, target), "pushed" if feet > 0 else "pulled"
    if not (source and theirs):
        turn.emit(Pushed(target, None, False, abs(feet), how), GRAPPLE)
        return
    gaps = [max(theirs[0][axis] - source[-1][axis], 0) - max(source[0][axis] - theirs[-1][axis], 0) for axis in (0, 1)]
    longest, (x, y), path = max(map(abs, gaps)) or 1, theirs[0], list[Square]()
    for step in range(1, abs(feet) // FEET_A_SQUARE + 1):
        far = step if feet > 0 else -step
        at = (x + round(gaps[0] * far / longest), y + round(gaps[1] * far / longest))
        if at == theirs[0] or MAP.in_the_way(turn, target, at) or not MAP.route_along(turn, target, [*path, at]):
            break
        path.append(at)
    told = Pushed(target, path[-1] if path else None, not path, len(path) * FEET_A_SQUARE, how)
    _place(turn, target, told, path[:-1])


@rules.listen
def holds_slip(turn: Turn, event: Moved | Pushed | Corrected | EffectStarted | ActorOut | ActorDown) -> None:
    if isinstance(event, EffectStarted) and fold(event.name) not in INCAPACITATING:
        return
    if not (isinstance(event, Pushed) and event.how == "dragged"):
        slip_holds(turn)


def slip_holds(turn: Turn) -> None:
    for held, hold in turn.bearers_of("grappled"):
        grappler = hold.by
        if grappler is None:
            continue
        if not turn.in_play(grappler) or not conditions(turn, grappler).isdisjoint(INCAPACITATING):
            end_effect(turn, held, "grappled", f"{grappler} can no longer hold on", GRAPPLE, only=hold)
        elif (feet_between(turn, grappler, held) or 0) > _holds_as_far_as(turn, grappler):
            end_effect(turn, held, "grappled", f"they are out of {grappler}'s reach", GRAPPLE, only=hold)


@rules.evolve
def pushed(world: World, event: Pushed) -> None:
    if event.to:
        world.put(Placed(event.to), event.actor)
