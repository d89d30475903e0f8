"""Whom a spell, a breath or the like is aimed at, and whom it catches."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

from turnlog import Event, InputError, Look, Name, Turn, Unlisted
from turnlog.abilities import Frame, Usage, Zone, may_bear_on, modifiers
from turnlog.toolkit import require_target, squares
from turnlog.toolkit.squares import Square
from turnlog_srd5.aim import COVER
from turnlog_srd5.book import FEET_A_SQUARE, rules, srd
from turnlog_srd5.conditions import CONDITION, require_uncharmed
from turnlog_srd5.deeds import OWN_SPACE, Deed, deed_of, kinds_of_step
from turnlog_srd5.movement import MAP, REACH
from turnlog_srd5.sight import can_see, is_obscured
from turnlog_srd5.space import LARGEST_DRAWN, caught_in, feet_between, height_of, squares_in
from turnlog_srd5.striking import ATTACK
from turnlog_srd5.topics import ATTACK_ROLL, Swing

CAST = rules.rule(
    "cast",
    """A spell needs a clear path to its target or point. Each creature that it catches saves for itself, and the damage
    is rolled once for all. (reading) A sphere or a cube is centred on the square named, and a cone, a line or a
    cube with range=0 runs toward it from the caster's nearest square, as does a cube with no range= that would hold the
    caster. Naming a target twice sends two darts or rays. An area holds each square whose middle is inside it and is
    not behind a wall from its origin; nothing spreads round corners. An arm with no range= is touch if it heals, and
    otherwise its range is the GM's to judge. An area that is round its user holds all who are within that many feet.
    One that is aimed at a flier's square is at their height.""",
    source=srd("Spell Range", "Targets", "Areas of Effect", "Spell Saving Throws", "Damage Rolls"),
)


@rules.event(
    "cast",
    "{actor} {spell?casts|uses} {name}{at? at {at}{targets?, catching {targets:list}|, catching no one}"
    "|{alone?| on {targets:list}}}.{judged? {judged} the GM's to judge.}",
)
class WasCast(Event):
    actor: Name
    name: str
    targets: tuple[Name, ...]
    at: Square | None
    alone: Unlisted[bool]
    judged: Unlisted[str]
    area: Unlisted[tuple[Square, ...]]
    spell: Unlisted[bool] = False


STEPS_AT_A_POINT = ("teleport", "move", "summon", "move_area", "use", "dispel")


def spreads_from_its_user(deed: Deed) -> bool:
    return deed.shape in ("cone", "line") or (deed.shape == "cube" and not (deed.range or deed.details.anywhere))


def is_round_its_user(deed: Deed) -> bool:
    return deed.shape in ("sphere", "cylinder") and not (deed.range or deed.details.anywhere)


def zone_at(look: Look, deed: Deed, at: Square, toward: Square | None = None) -> Zone:
    actor, shape = deed.held.bearer, deed.area
    own = MAP.squares_of(look, actor)
    if deed.shape == "wall":
        return Zone(shape, toward or (at[0], at[1] + 1), at)
    if not spreads_from_its_user(deed):
        above = max((height_of(look, each) for each in MAP.occupants(look, at)), default=0)
        centred = Zone({**shape, "above": above} if above else shape, at)
        if deed.shape != "cube" or deed.range or at in own or squares_in(look, actor, centred).isdisjoint(own):
            return centred
    origin = min(own, key=lambda square: (square[0] - at[0]) ** 2 + (square[1] - at[1]) ** 2)
    return Zone({**shape, "above": height_of(look, actor)} if height_of(look, actor) else shape, at, origin)


def caught_by(look: Look, deed: Deed, zone: Zone) -> list[str]:
    """What spreads from its user spares them, as does harm that is round them."""
    actor = deed.held.bearer
    is_spared = (zone.origin and deed.shape != "wall") or (zone.at is None and deed.is_harmful)
    return [each for each in caught_in(look, actor, zone) if not (is_spared and each == actor)]


def why_not_at(look: Look, deed: Deed, at: Square, limit: int | None = None) -> str:
    """What keeps it from being aimed at a square, if anything."""
    actor, limit = deed.held.bearer, limit or deed.limit
    own = MAP.squares_of(look, actor)
    if not own:
        return f"{actor} is not on the map; name those whom it catches with on="
    if spreads_from_its_user(deed):
        return f"it has to point away from {actor}" if at in own else ""
    feet = min(squares.gap(square, at) for square in own) * FEET_A_SQUARE
    if limit is not None and feet > limit:
        return f"that square is {feet} feet away, and its range is {limit}"
    if deed.details.sight and is_obscured(look, actor, at):
        return f"{actor} cannot see that square"
    is_blocked = not deed.details.through_walls and all(MAP.obstruction(look, each, at, sight=True) for each in own)
    return f"{actor} has no clear path to that square" if is_blocked else ""


def aim(turn: Turn, usage: Usage, frame: Frame) -> tuple[Frame, WasCast]:
    """The frame with its targets and its area, and the event that tells of it."""
    deed, actor = deed_of(turn, frame), frame.actor
    if usage.is_aimed and not deed.area:
        targets = usage.on or (actor,)
        return frame.but(targets=targets), WasCast(actor, deed.name, targets, None, targets == (actor,), "", ())
    if deed.area:
        return _fill_an_area(turn, usage, frame, deed)
    is_the_gms = deed.ability.basics.left and deed.range and not deed.is_harmful
    if usage.at and not is_the_gms and kinds_of_step(deed.ability).isdisjoint(STEPS_AT_A_POINT):
        turn.refuse(CAST, "{name} has no area; name its targets with on=", name=deed.name)
    if usage.at and deed.range and kinds_of_step(deed.ability).isdisjoint(("move", "use", "move_area")):
        why = why_not_at(turn, deed, usage.at)
        turn.require(not why, CAST, "{why}", why=why)
    return _pick_targets(turn, usage, frame, deed)


def _fill_an_area(turn: Turn, usage: Usage, frame: Frame, deed: Deed) -> tuple[Frame, WasCast]:
    actor, name, at = frame.actor, deed.name, usage.at
    is_for_a_move = not kinds_of_step(deed.ability).isdisjoint(("move", "teleport"))
    if at and usage.on:
        raise InputError("cast takes at= or on=, and not both")
    if (
        is_round_its_user(deed)
        and MAP.at(turn, actor)
        and not usage.on
        and (at is None or is_for_a_move or not deed.is_arm)
    ):
        zone, at = Zone(deed.area), None
    elif at:
        why = why_not_at(turn, deed, at, frame.facts["line"].get("limit"))
        if not MAP.at(turn, actor):
            turn.refuse(CAST, "{why}", why=why)
        turn.require(not why, CAST, "{why}", why=why)
        zone = zone_at(turn, deed, at, frame.facts["line"].get("toward"))
    else:
        return _name_those_caught(turn, usage, frame, deed)
    targets = _suitable(turn, frame, caught_by(turn, deed, zone))
    if most := deed.ability.basics.targets:
        targets = targets[: most.whole(turn, frame.variables(turn))]
    area, origin = squares_in(turn, actor, zone), zone.origin or zone.at
    in_view = (each for each in sorted(area) if not (origin and MAP.obstruction(turn, origin, each, sight=True)))
    own = MAP.squares_of(turn, actor) if zone.origin and deed.shape != "wall" else ()
    drawn = tuple(each for each in in_view if each not in own) if len(area) <= LARGEST_DRAWN else ()
    judged = "Its range is" if deed.details.anywhere and zone.origin is None else ""
    is_alone = at is None and (
        (not deed.is_harmful and set(targets) <= {actor}) or kinds_of_step(deed.ability) == {"effect"}
    )
    return frame.but(targets=targets, zone=zone), WasCast(
        actor, name, targets, at, is_alone or not (targets or at), judged, drawn
    )


def _name_those_caught(turn: Turn, usage: Usage, frame: Frame, deed: Deed) -> tuple[Frame, WasCast]:
    actor, name, named = frame.actor, deed.name, tuple(dict.fromkeys(usage.on))
    if not named and (deed.is_harmful or (MAP.at(turn, actor) and not deed.is_arm)):
        turn.refuse(CAST, "{name} needs on= or at=", name=name)
    if most := deed.ability.basics.targets:
        limit = most.whole(turn, frame.variables(turn))
        turn.require(len(named) <= limit, CAST, "{name} can have {most:target/targets} at most", name=name, most=limit)
    if not usage.is_aimed:
        template = "on a map, only the GM can say whom {name} catches; aim it with at=X,Y"
        turn.require(not (named and turn.extras.by_player and MAP.at(turn, actor)), CAST, template, name=name)
        turn.require_of_players(len(named) <= 1, CAST, "with no map, the GM says whom {name} catches", name=name)
    targets = _suitable(turn, frame, named or (actor,))
    told = WasCast(actor, name, targets, None, False, "Who is in its area is", ())
    return frame.but(targets=targets, zone=Zone(deed.area, holds=named)), told


def _suitable(look: Look, frame: Frame, actors: Iterable[str]) -> tuple[str, ...]:
    only = frame.ability(look).basics.only
    return tuple(each for each in actors if only is None or only(look, frame.variables(look, each)))


def _pick_targets(turn: Turn, usage: Usage, frame: Frame, deed: Deed) -> tuple[Frame, WasCast]:
    actor, name, basics, line = frame.actor, deed.name, deed.ability.basics, frame.facts["line"]
    is_at_a_point = usage.at is not None and not usage.on
    if not usage.on and deed.is_harmful and not is_at_a_point and (deed.limit != 0 or deed.is_arm):
        turn.refuse(CAST, "{name} needs on=", name=name)
    targets = (usage.on if deed.details.repeats else tuple(dict.fromkeys(usage.on))) or (actor,)
    stated = basics.targets.whole(turn, frame.variables(turn)) if basics.targets else None
    if deed.details.repeats and stated and not deed.is_arm and len(set(targets)) == 1 == len(usage.on):
        targets *= stated  # All the darts or rays go at the one who is named.
    most = stated or (len(targets) if deed.is_arm and not deed.rolls_to_hit else 1)
    most = 2 if most == 1 and line.get("twinned") and deed.limit else most
    turn.require(len(targets) <= most, CAST, "{name} can have {most:target/targets} at most", name=name, most=most)
    template = "the sheet does not say that {name} has more than one target"
    turn.require_of_players(not deed.is_arm or len(targets) <= (stated or 1), CAST, template, name=name)
    for target in dict.fromkeys(targets) if not is_at_a_point else ():
        template = "{name} cannot be used on {target}: it needs {needs}"
        needs = basics.needs or (basics.only and basics.only.written)
        turn.require(_suitable(turn, frame, [target]), CAST, template, name=name, target=target, needs=needs)
    gaps = [_require_path(turn, deed, target, line) for target in dict.fromkeys(targets) if target != actor]
    judged = "With no map, range is" if None in gaps else "Its range is" if gaps and deed.limit is None else ""
    return frame.but(targets=targets), WasCast(actor, name, targets, None, targets == (actor,), judged, ())


def _require_path(turn: Turn, deed: Deed, target: str, line: Mapping[str, Any]) -> int | None:
    actor = deed.held.bearer
    details, is_passed_on = {"actor": actor, "target": target}, deed.limit == 0 and "use" in kinds_of_step(deed.ability)
    feet = feet_between(turn, actor, target) if line.get("feet") is None else line["feet"]
    if is_passed_on:
        return feet  # The ability that it uses has the range.
    if deed.limit == 0 and not deed.is_arm:
        turn.refuse(CAST, "{name} is only for its user", name=deed.name)
    if deed.rolls_to_hit:
        require_target(turn, ATTACK, actor, target, even_if_down=True)
    if deed.is_harmful:
        require_uncharmed(turn, actor, target)
    limit, barrier = (
        line.get("limit") or deed.limit,
        None if MAP.sees(turn, actor, target) else MAP.sight(turn, actor, target).blocked_by,
    )
    turn.require(
        limit is None or (feet or 0) <= limit,
        REACH,
        feet=feet,
        what=deed.name,
        limit=0 if limit == OWN_SPACE else limit,
        **details,
    )
    is_covered = (line.get("cover") or ("total" if barrier else "none")) == "total" and not deed.details.through_walls
    turn.require(not is_covered, COVER, by=barrier, **details)
    is_barred = deed.rolls_to_hit and deed.is_melee(feet) and MAP.window_between(turn, actor, target)
    turn.require(not is_barred, COVER, "there is a window between {actor} and {target}", **details)
    if deed.details.sight:
        turn.require(can_see(turn, actor, target), CAST, "{actor} has to see {target} for that", **details)
    if deed.rolls_to_hit and (may_bear_on(turn, ATTACK_ROLL, actor) or may_bear_on(turn, ATTACK_ROLL, target)):
        barred = next(iter(modifiers(turn, ATTACK_ROLL, _swing(deed, target, feet)).giving("forbid")), None)
        turn.require(
            barred is None, CONDITION, "under {cause}, {actor} cannot attack {target}", cause=barred, **details
        )
    return cast(int | None, feet)


def _swing(deed: Deed, target: str, feet: int | None) -> Swing:
    melee, is_spell = deed.is_melee(feet), not deed.is_attack or "spell" in deed.details.properties
    swing = Swing(deed.held.bearer, target, deed.name, not is_spell, is_spell, melee, not melee, feet or 0)
    return swing.but(close=melee if feet is None else feet <= FEET_A_SQUARE, properties=deed.details.properties)
