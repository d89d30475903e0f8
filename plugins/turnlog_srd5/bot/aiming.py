"""The best use of each option: on whom, or where."""

from collections.abc import Iterator
from itertools import combinations
from operator import itemgetter
from typing import NamedTuple

from turnlog import Action
from turnlog.abilities import UseStep, Zone
from turnlog.toolkit import squares
from turnlog.toolkit.squares import Square
from turnlog_srd5.attack_action import is_in_a_routine
from turnlog_srd5.book import FEET_A_SQUARE
from turnlog_srd5.bot.field import Field
from turnlog_srd5.bot.promises import deed_used
from turnlog_srd5.bot.threats import most_targets, shots
from turnlog_srd5.bot.ways import Option, mentions
from turnlog_srd5.deeds import Deed, kinds_of_step
from turnlog_srd5.dying import max_hp
from turnlog_srd5.movement import MAP
from turnlog_srd5.space import is_in, squares_of_area
from turnlog_srd5.steps import ExtraActionStep, TeleportStep
from turnlog_srd5.targets import is_round_its_user, spreads_from_its_user
from turnlog_srd5.turns import used

AWKWARD = 0.6
"""What is left of an attack at long range, or of a shot with a foe at hand."""
AFTER_A_MOVE = 0.97
CAUGHT_WITH_NO_MAP = 2
MOST_POINTS = 3
"""Of an area's best, which are tried in turn if a wall spoils the first."""


class Use(NamedTuple):
    worth: float
    option: Option
    on: tuple[str, ...] = ()
    at: Square | None = None
    amount: int | None = None
    within: int | None = None
    """So many feet from its first target, or from `near`, is where its user has to be."""
    near: str | None = None
    caught: frozenset[str] = frozenset()
    """Those whom its area is meant to hold."""

    @property
    def line(self) -> Action:
        return self.option.line(self.on, self.at, self.amount)


def uses_of(field: Field, option: Option, movement: int, is_a_whole_action: bool = False) -> Iterator[Use]:
    """Each worth is less the price. Its user can first move so many feet."""
    deed = option.deed
    if deed.area:
        yield from _in_an_area(field, option, movement, _rest_of_the_action(field, deed) * is_a_whole_action)
    elif (feet := _reach_of(field, option)) and not _is_for_its_user(deed):
        yield from _on_creatures(field, option, feet, movement, is_a_whole_action)
    else:
        outlook = field.outlook(option, field.actor)
        worth = field.worth(outlook, field.actor) + field.own_gain(outlook)
        if TeleportStep in outlook.steps:
            yield from _away(field, option)
        elif ExtraActionStep in outlook.steps or worth > option.price:
            yield Use(worth - option.price, option, (), _near_the_foe(field, option))


def _is_for_its_user(deed: Deed) -> bool:
    return not kinds_of_step(deed.ability).isdisjoint(("summon", "extra_action"))


def _near_the_foe(field: Field, option: Option) -> Square | None:
    is_near = "summon" in kinds_of_step(option.way.ability) and field.gaps[field.foes[0]] <= option.feet
    return MAP.at(field.view, field.foes[0]) if is_near and option.deed.range else None


def _reach_of(field: Field, option: Option) -> int:
    """One that only uses another ability reaches as far as that does."""
    if option.feet or "use" not in kinds_of_step(option.way.ability):
        return option.feet
    step = next(each for each in option.way.ability.basics.do.steps() if isinstance(each, UseStep))
    other = deed_used(field.view, field.actor, step, option.way.choice)
    return (other.reach or other.range or 0) if other else 0


def _rest_of_the_action(field: Field, deed: Deed) -> float:
    """For something other than an attack that a Multiattack holds."""
    is_a_part = not deed.is_spell and is_in_a_routine(field.view, field.actor, deed.name)
    return field.own.with_attacks if is_a_part else 0


def _on_creatures(field: Field, option: Option, feet: int, movement: int, is_a_whole_action: bool) -> Iterator[Use]:
    view, deed, gaps = field.view, option.deed, field.gaps
    times = field.own.times.get(deed.name, 1) if is_a_whole_action else 1
    most = 1
    if deed.ability.basics.targets:
        times, most = times * shots(view, option), 1 if deed.details.repeats else most_targets(view, option)
    rest = _rest_of_the_action(field, deed) if is_a_whole_action and not deed.is_attack else 0
    is_a_shot, in_range = deed.rolls_to_hit and not option.way.melee, []
    for target in _worth_a_thought(field, deed):
        gap, share, within = gaps.get(target, 0), 1.0, feet
        if gap > feet + movement or (gap > feet and is_a_shot and field.beside):
            if not (is_a_shot and gap <= deed.farthest):
                continue
            share, within = AWKWARD, deed.farthest
        elif is_a_shot and gap <= deed.reach:
            continue
        elif is_a_shot and field.beside:
            share = AWKWARD
        outlook, amount = field.outlook(option, target), _amount(field, option, target)
        worth = field.worth(outlook, target, (amount or times) * share) * (AFTER_A_MOVE if gap > within else 1)
        own = field.own_gain(outlook) + rest - option.price
        if most > 1 and gap <= feet and worth > 0:
            in_range.append((worth, target, own))
        elif worth + own > rest and not _is_already_held(field, option, target):
            yield Use(worth + own, option, (target,), None, amount, within)
    if chosen := sorted(in_range, key=itemgetter(0), reverse=True)[:most]:
        for some in (chosen, chosen[:1])[: len(chosen)]:
            if (worth := sum(each[0] for each in some) + some[0][2]) > 0:
                yield Use(worth, option, tuple(each[1] for each in some))


def _worth_a_thought(field: Field, deed: Deed) -> list[str]:
    if deed.is_attack or (deed.is_harmful and "if_" not in kinds_of_step(deed.ability)):
        return field.foes
    view, side = field.view, field.view.side(field.actor)
    everyone = view.world.names("actor") if "fate" in kinds_of_step(deed.ability) else ()
    dead = [each for each in everyone if view.side(each) == side and not view.in_play(each)]
    return [*field.friends, *dead, *(() if "heal" in kinds_of_step(deed.ability) else field.foes)]


def _is_already_held(field: Field, option: Option, target: str) -> bool:
    """Whether it would only move an area to someone who is in it."""
    effect = option.deed.held.effect
    is_only_a_move = effect and effect.zone and kinds_of_step(option.way.ability) == {"move_area"}
    return bool(is_only_a_move and effect and effect.zone and is_in(field.view, field.actor, effect.zone, target))


def _amount(field: Field, option: Option, target: str) -> int | None:
    """For one that takes as much from its counter as its user says."""
    costs = option.way.ability.basics.costs.values()
    if not (
        option.counters and mentions(option.way.ability, "amount") and any("amount" in each.reads for each in costs)
    ):
        return None
    missing = max_hp(field.view, target) - field.hp.get(target, 0)
    return max(min(field.view.counter(field.actor, option.counters[0]) or 0, missing), 1)


def _in_an_area(field: Field, option: Option, movement: int, rest: float) -> Iterator[Use]:
    view, actor, deed, gaps = field.view, field.actor, option.deed, field.gaps
    size = deed.area[deed.shape]
    is_spared = spreads_from_its_user(deed) or (is_round_its_user(deed) and deed.is_harmful)
    farthest = (option.feet if deed.range or deed.limit is None else 0) + size + movement * is_round_its_user(deed)
    near = [
        each for each in (*field.foes, *field.friends) if gaps[each] <= farthest and not (is_spared and each == actor)
    ]
    if deed.is_harmful and not field.opponents.intersection(near):
        return
    outlooks = {each: field.outlook(option, each) for each in near}
    worths = {each: field.worth(outlook, each) for each, outlook in outlooks.items()}
    own = max((field.own_gain(outlook) for outlook in outlooks.values()), default=0) + rest - option.price
    wanted = [each for each in near if worths[each] > 0]
    if sum(worths[each] for each in wanted) + own <= rest:
        return
    if not MAP.at(view, actor):
        named = tuple(sorted(wanted, key=worths.__getitem__, reverse=True)[:CAUGHT_WITH_NO_MAP])
        yield Use(sum(map(worths.__getitem__, named)) + own, option, named)
    elif is_round_its_user(deed):
        follows = any(each.stays < 1 and each.upkeep for one in outlooks.values() for each in one.lasting)
        caught = [each for each in near if gaps[each] <= size + movement * follows]
        if (worth := sum(map(worths.__getitem__, caught)) + own) > rest:
            yield Use(worth, option)
    else:
        filled = {each: MAP.squares_of(view, each) for each in near}
        aimed = []
        for at in _points(field, deed, [filled[each] for each in wanted if filled[each]]):
            area = _area_at(field, deed, at)
            caught = [each for each in near if not area.isdisjoint(filled[each])]
            if (worth := sum([worths[each] for each in caught]) + own) > rest:
                aimed.append(Use(worth, option, (), at, caught=frozenset(caught)))
        yield from sorted(aimed, key=itemgetter(0), reverse=True)[:MOST_POINTS]


def _points(field: Field, deed: Deed, targets: list[list[Square]]) -> list[Square]:
    """Each target, the middle of each two, and for an area that is placed, just beyond each."""
    here, spots = MAP.at(field.view, field.actor) or (0, 0), [each[0] for each in targets]
    points = [*spots, *(((a[0] + b[0]) // 2, (a[1] + b[1]) // 2) for a, b in combinations(spots[:5], 2))]
    if spreads_from_its_user(deed):
        return [each for each in dict.fromkeys(points) if each != here]
    past = deed.area[deed.shape] // FEET_A_SQUARE // (2 if deed.shape == "cube" else 1) * 3 // 4
    points += [(x + past * _sign(x - here[0]), y + past * _sign(y - here[1])) for x, y in spots]
    limit = None if deed.limit is None else deed.limit // FEET_A_SQUARE
    return [each for each in dict.fromkeys(points) if limit is None or squares.gap(here, each) <= limit]


def _area_at(field: Field, deed: Deed, at: Square) -> frozenset[Square]:
    """Roughly: walls and heights are looked at once a point is chosen."""
    if deed.shape == "wall":
        return squares_of_area(Zone(deed.area, (at[0], at[1] + 1), at))
    if not spreads_from_its_user(deed):
        return squares_of_area(Zone(deed.area, at))
    origin = min(
        MAP.squares_of(field.view, field.actor), key=lambda each: (each[0] - at[0]) ** 2 + (each[1] - at[1]) ** 2
    )
    return squares_of_area(Zone(deed.area, at, origin))


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _away(field: Field, option: Option) -> Iterator[Use]:
    """For someone who fights from afar, and has a foe at hand."""
    if field.beside and field.own.feet > 2 * FEET_A_SQUARE and not used(field.view, field.actor).struck_with:
        is_hurt = 2 * field.hp[field.actor] < max_hp(field.view, field.actor)
        worth = sum(map(field.threat_of, field.beside)) * (0.5 if is_hurt else 0.25) - option.price
        yield from (Use(worth, option, (), at) for at in far_from_foes(field, 6)[:MOST_POINTS] if worth > 0)


def far_from_foes(field: Field, spaces: int) -> list[Square]:
    """So far off in each direction, the safest first."""
    view, (x, y) = field.view, MAP.at(field.view, field.actor) or (0, 0)
    foes = list(filter(None, (MAP.at(view, each) for each in field.foes)))
    spots = [(x + across * spaces, y + down * spaces) for across, down in squares.STEPS]
    return sorted(spots, key=lambda at: -min(squares.gap(at, each) for each in foes))
