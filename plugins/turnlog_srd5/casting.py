"""Spells, breaths and gazes: whom they catch, and what they do."""

from fractions import Fraction
from typing import Annotated

from turnlog import (
    Action,
    DiceExpression,
    Effect,
    Event,
    InputError,
    Look,
    Name,
    Turn,
    Unlisted,
    change_sheet,
    restore_health,
    start_effect,
)
from turnlog.toolkit import areas, require_fight, squares
from turnlog.toolkit.squares import Square
from turnlog_srd5.aim import COVER, COVER_BONUS, Cover, cover_of
from turnlog_srd5.arms import ARM, Armament, Weapon, named, require_whole, use_up
from turnlog_srd5.attack import Attack, Landing, strike
from turnlog_srd5.book import FEET_A_SQUARE, Vitals, rules, srd
from turnlog_srd5.checks import Luck, make_save
from turnlog_srd5.concentration import keep_up, let_go
from turnlog_srd5.conditions import require_uncharmed
from turnlog_srd5.damage import DAMAGE, roll_harm, take_damage
from turnlog_srd5.movement import MAP, REACH, feet_between
from turnlog_srd5.riders import leave_effect
from turnlog_srd5.turns import BUDGET, Cost, pay, used

CAST = rules.rule(
    "cast",
    """A spell needs a clear path to its target or point. Each creature that it catches saves for itself, and the damage
    is rolled once for all. (reading) A sphere or a cube is centred on the square named, and a cone, a line or a
    cube with range=0 runs toward it from the caster's nearest square, as does a cube with no range= that would hold the
    caster. Naming a target twice sends two darts or rays. An area holds each square whose middle is inside it and is
    not behind a wall from its origin; nothing spreads round corners. An arm with no range= is touch if it heals, and
    otherwise its range is the GM's to judge. Spell levels, components and the limit on spells beside a bonus action are
    not checked.""",
    source=srd("Spell Range", "Targets", "Areas of Effect", "Spell Saving Throws", "Damage Rolls"),
)


@rules.action("cast", rolls={"save": 20, "damage": None, "attack": 20, "healing": None})
class Cast(Action):
    """Use an arm that is a spell, a breath or the like: on creatures, at a square, or with neither on yourself."""

    name: str
    on: Annotated[tuple[Name, ...], "its targets; for an area, those whom the GM judges it to catch"] = ()
    at: Annotated[Square | None, "the centre of its area, or the square that it points at"] = None
    takes: Cost = None
    extra: Annotated[DiceExpression | None, "more damage or healing, as from a higher slot"] = None
    advantage: Annotated[tuple[Name, ...], "those who have it, on their save or on your attack"] = ()
    disadvantage: tuple[Name, ...] = ()


@rules.event(
    "cast",
    "{actor} uses {name}{at? at {at}{targets?, catching {targets:list}|, catching no one}|{alone?| on {targets:list}}}."
    "{judged? {judged} the GM's to judge.}",
)
class WasCast(Event):
    actor: Name
    name: str
    targets: tuple[Name, ...]
    at: Square | None
    alone: Unlisted[bool]
    judged: Unlisted[str]
    area: Unlisted[tuple[Square, ...]]


@rules.event("amount-rolled", "{actor} rolls {total} for {what}.", working="{working}")
class AmountRolled(Event):
    actor: Name
    what: str
    total: int
    working: Unlisted[str]


@rules.event("temp-hp-gained", "{actor} {gained?has|keeps their} {temp-hp} temporary hit points.", private="")
class TempHpGained(Event):
    actor: Name
    temp_hp: int
    gained: bool


LARGEST_DRAWN = 700
"""The squares of an area that are kept in the log, for the replay to draw."""


def is_harmful(does: Armament) -> bool:
    return bool(does.save or does.damage or does.to_hit is not None)


def range_of(does: Armament) -> int | None:
    """In feet, or None if the arm does not say."""
    if does.range is None and does.reach is None and does.to_hit is None and not does.heals:
        return None
    return does.farthest


def _spreads_from_the_caster(does: Armament) -> bool:
    return bool(does.area.keys() & {"cone", "line"}) or ("cube" in does.area and does.range == 0)


def area_at(look: Look, actor: str, does: Armament, at: Square) -> tuple[Square, set[Square]]:
    """The area's origin, and its squares, whatever walls there are."""
    ((shape, feet),) = does.area.items()
    size, own = feet // FEET_A_SQUARE, MAP.squares_of(look, actor)
    if shape == "sphere":
        return at, areas.sphere(at, size)
    if shape == "cube" and does.range != 0:
        centred = areas.cube(at, size)
        if does.range or at in own or centred.isdisjoint(own):
            return at, centred
    origin = min(own, key=lambda square: (square[0] - at[0]) ** 2 + (square[1] - at[1]) ** 2)
    if shape == "cube":
        return origin, areas.cube_beside(origin, at, size) - set(own)
    width = max(does.width // FEET_A_SQUARE, 1)
    return origin, (areas.cone(origin, at, size) if shape == "cone" else areas.line(origin, at, size, width)) - set(own)


def caught_in(look: Look, origin: Square, area: set[Square]) -> list[str]:
    return [
        actor
        for actor in MAP.within(look, area)
        if look.in_play(actor) or look.is_down(actor)
        if any(
            each in area and not MAP.obstruction(look, origin, each, sight=True) for each in MAP.squares_of(look, actor)
        )
    ]


def why_not_at(look: Look, actor: str, does: Armament, at: Square) -> str:
    """What keeps an area from being aimed at a square, if anything."""
    own = MAP.squares_of(look, actor)
    if not own:
        return f"{actor} is not on the map; name those whom it catches with on="
    if _spreads_from_the_caster(does):
        return f"it has to point away from {actor}" if at in own else ""
    feet = min(squares.gap(square, at) for square in own) * FEET_A_SQUARE
    if does.range is not None and feet > does.range:
        return f"that square is {feet} feet away, and its range is {does.range}"
    return f"{actor} has no clear path to that square" * all(
        MAP.obstruction(look, each, at, sight=True) for each in own
    )


def _aimed(turn: Turn, action: Cast, weapon: Weapon) -> tuple[WasCast, Square | None]:
    """Whom it catches, and the origin of its area."""
    actor, does, name = action.actor, weapon.does, weapon.name
    if action.at and action.on:
        raise InputError("cast takes at= or on=, and not both")
    if action.at:
        if not does.area:
            turn.refuse(CAST, "{name} has no area; name its targets with on=", name=name)
        why = why_not_at(turn, actor, does, action.at)
        if not MAP.at(turn, actor):
            turn.refuse(CAST, "{why}", why=why)
        turn.require(not why, CAST, "{why}", why=why)
        origin, area = area_at(turn, actor, does, action.at)
        drawn = (
            tuple(each for each in sorted(area) if not MAP.obstruction(turn, origin, each, sight=True))
            if len(area) <= LARGEST_DRAWN
            else ()
        )
        judged = "Its range is" * (does.range is None and origin == action.at)
        return WasCast(actor, name, tuple(caught_in(turn, origin, area)), action.at, False, judged, drawn), origin
    if not action.on and is_harmful(does):
        turn.refuse(CAST, "{name} needs on={area? or at=}", name=name, area=bool(does.area))
    has_darts = not does.area and (does.to_hit is not None or (does.damage and not does.save))
    targets = (action.on if has_darts else tuple(dict.fromkeys(action.on))) or (actor,)
    most = does.targets or (len(targets) if does.to_hit is None else 1)
    turn.require(len(targets) <= most, CAST, "{name} can have {most:target/targets} at most", name=name, most=most)
    if does.area:
        template = "on a map, only the GM can say whom {name} catches; aim it with at=X,Y"
        turn.require(not (action.on and turn.extras.by_player and MAP.at(turn, actor)), CAST, template, name=name)
        turn.require_of_players(len(targets) == 1, CAST, "with no map, the GM says whom {name} catches", name=name)
        return WasCast(actor, name, targets, None, False, "Who is in its area is", ()), None
    template = "the sheet does not say that {name} has more than one target"
    turn.require_of_players(len(targets) <= (does.targets or 1), CAST, template, name=name)
    gaps = [_require_path(turn, actor, target, weapon) for target in targets if target != actor]
    judged = "With no map, range is" if None in gaps else "Its range is" * bool(gaps and range_of(does) is None)
    return WasCast(actor, name, targets, None, not action.on, judged, ()), None


def _require_path(turn: Turn, actor: str, target: str, weapon: Weapon) -> int | None:
    feet, limit, details = feet_between(turn, actor, target), range_of(weapon.does), {"actor": actor, "target": target}
    turn.require(limit is None or (feet or 0) <= limit, REACH, feet=feet, what=weapon.name, limit=limit, **details)
    barrier = MAP.sight(turn, actor, target).blocked_by
    turn.require(not barrier, COVER, by=barrier, **details)
    if is_harmful(weapon.does):
        require_uncharmed(turn, actor, target)
    return feet


@rules.decide
def cast(turn: Turn, action: Cast) -> None:
    actor, weapon = action.actor, named(turn, action.actor, action.name)
    does = weapon.does
    require_whole(weapon)
    turn.choose_main_roll(
        "attack" if does.to_hit is not None else "save" if does.save else "damage" if does.damage else "healing"
    )
    template = "only an arm with ac= answers a hit, and {name} has none; pass instead"
    turn.require(does.ac or not turn.window(Landing), ARM, template, name=weapon.name)
    if does.ac and does.cost == "reaction":
        turn.require_of_players(turn.window(Landing), ARM, "{name} is for a hit that has yet to land", name=weapon.name)
    if is_harmful(does):
        require_fight(turn)
    use_up(turn, actor, weapon)
    pay(turn, actor, action.takes or does.cost)
    told, origin = _aimed(turn, action, weapon)
    turn.emit(told, CAST)
    if does.concentration:
        let_go(turn, actor, f"{actor} turns to {weapon.name}")
    if does.to_hit is not None:
        _attack_with(turn, action, weapon, told.targets)
        return
    _help_oneself(turn, actor, weapon)
    _mend(turn, action, does, told.targets)
    _affect(turn, action, weapon, told.targets, origin)
    if does.concentration and not (does.effect or does.shift) and turn.in_play(actor) and not turn.is_down(actor):
        start_effect(turn, actor, Effect(weapon.name, actor, rounds=does.rounds), CAST)
        keep_up(turn, actor, weapon.name, actor, weapon.name)


def _attack_with(turn: Turn, action: Cast, weapon: Weapon, targets: tuple[str, ...]) -> None:
    first, *later = (
        Attack(
            action.actor, each, weapon.name, each in action.advantage, each in action.disadvantage, extra=action.extra
        )
        for each in targets
    )
    strike(turn, first, weapon, cast=True, later=tuple(later))


def _help_oneself(turn: Turn, actor: str, weapon: Weapon) -> None:
    if weapon.does.ac:
        start_effect(
            turn, actor, Effect(weapon.name, until="start", shifts={"srd5.ac": Fraction(weapon.does.ac)}), CAST
        )
    if weapon.does.extra_action:
        BUDGET.use(turn, actor, extra_actions=used(turn, actor).extra_actions + 1)


def _roll_amount(turn: Turn, actor: str, what: str, *dice: str | None) -> int:
    expression = "+".join(filter(None, dice))
    total, working = turn.roll_expression("healing", expression)
    turn.emit(AmountRolled(actor, what, max(total, 0), f"{expression}: {working}"), DAMAGE)
    return max(total, 0)


def _mend(turn: Turn, action: Cast, does: Armament, targets: tuple[str, ...]) -> None:
    if does.heals:
        amount = _roll_amount(turn, action.actor, "healing", does.heals, action.extra)
        for target in targets:
            restore_health(turn, target, amount, DAMAGE)
    if does.temp_hp:
        amount = _roll_amount(turn, action.actor, "temporary hit points", does.temp_hp)
        for target in targets:
            had = turn.world.get(Vitals, target).temp_hp
            turn.emit(TempHpGained(target, max(had, amount), amount > had), DAMAGE)
            change_sheet(turn, target, DAMAGE, temp_hp=max(had, amount))


def _cover_against(look: Look, actor: str, does: Armament, target: str, origin: Square | None) -> Cover:
    if does.ignores_cover:
        return "none"
    if origin:
        return cover_of(MAP.sight_from(look, [origin], target)._replace(behind=None))
    # Cover is from an area's centre, and with on= no one has said where that is.
    is_round_them = does.area and not _spreads_from_the_caster(does)
    return "none" if target == actor or is_round_them else cover_of(MAP.sight(look, actor, target))


def _affect(turn: Turn, action: Cast, weapon: Weapon, targets: tuple[str, ...], origin: Square | None) -> None:
    actor, does, magical = action.actor, weapon.does, weapon.does.magical is not False
    saved: dict[str, bool] = {}
    for target in targets if does.save else ():
        assert does.save is not None
        cover = _cover_against(turn, actor, does, target, origin)
        luck = Luck(target in action.advantage, target in action.disadvantage)
        made = make_save(turn, target, does.save, does.dc or 0, luck=luck, magical=magical, cover=COVER_BONUS[cover])
        saved[target] = made.success
    struck = [target for target in targets if does.half or not saved.get(target)]
    if does.damage and struck:
        parts = [(does.type, does.damage), *does.plus.items(), (does.type, action.extra)]
        harms = roll_harm(turn, [(type_, dice) for type_, dice in parts if dice])
        for target in struck:
            if not (turn.in_play(target) or turn.is_down(target)) and struck.count(target) > 1:
                continue
            take_damage(turn, turn.actor, target, harms, halved=saved.get(target, False), magical=magical)
    for target in dict.fromkeys(targets):
        if not saved.get(target) and not (does.concentration and turn.is_down(actor)):
            leave_effect(turn, actor, target, weapon, magical)
