"""Taking another creature's shape, and calling up creatures."""

from collections.abc import Mapping
from itertools import product
from string import ascii_uppercase
from typing import Any

from turnlog import (
    ActorOut,
    Add,
    Component,
    Effect,
    EffectEnded,
    Event,
    FreeText,
    InputError,
    Look,
    Name,
    Turn,
    Unlisted,
    World,
    change_sheet,
    end_effect,
    unknown,
)
from turnlog.abilities import AbilityStep, Expression, Frame, source_of
from turnlog.toolkit.squares import Square
from turnlog_srd5.book import SQUARES_ACROSS, rules, srd
from turnlog_srd5.monsters import MONSTERS, abilities_in
from turnlog_srd5.space import BOARD

SHAPE = rules.rule(
    "shape",
    """Someone who takes another shape has its hit points, body, speeds, senses and attacks, and cannot cast or use
    their own weapons. At 0 hit points they change back, and take what damage is left over. A body that grows
    moves to the nearest place with room for it (reading). A summoned creature is
    played by its summoner, has an initiative of its own, and vanishes when the spell ends.""",
    source=srd("Wild Shape", "Polymorph", "Conjure Animals"),
    waivable=False,
)
_BODY = (
    "ac",
    "max-hp",
    "hp",
    "speed",
    "size",
    "str",
    "dex",
    "con",
    "attacks",
    "multiattack",
    "creature-type",
    "regeneration",
    "pack-tactics",
    "magic-resistance",
    "resist",
    "immune",
    "vulnerable",
    "fly",
    "swim",
    "climb",
    "burrow",
    "hover",
    "darkvision",
    "blindsight",
    "tremorsense",
    "truesight",
)
_MIND = ("int", "wis", "cha", "saves")
_OF_THE_MIND = ("feature", "feat", "invocation")
SUMMONED = "summoned"


@rules.carry
class TrueShape(Component):
    personal = True
    effect: str
    stats: Mapping[str, Any]


@rules.event("shape-changed", "{actor} {shape?takes the shape of: {shape}|is in their own shape again}.")
class ShapeChanged(Event):
    actor: Name
    shape: FreeText
    own: Unlisted[TrueShape | None]


class ShapeStep(AbilityStep):
    """Each target becomes one of the SRD's monsters."""

    shape: str
    rounds: Expression | None = None
    keeps_mind: bool = False


def stock_named(turn: Turn, typed: str) -> str:
    if name := MONSTERS.spelling(typed):
        return name
    raise InputError(unknown("monster", typed, MONSTERS.names()))


@rules.step("shape")
def change_shape(turn: Turn, step: ShapeStep, frame: Frame) -> None:
    ability, name = frame.ability(turn), stock_named(turn, frame.chosen(step.shape))
    table, fields = MONSTERS.table(name) or {}, (*_BODY, *(() if step.keeps_mind else _MIND))
    gives = abilities_in(table)
    forbidding = {
        "of": "action",
        "forbid": True,
        "when": "(spell and not knows(self, 'Beast Spells')) or kind == 'arm'",
    }
    kept = ["spell", *(_OF_THE_MIND if step.keeps_mind else ())]
    does = source_of(ability.game, ability.name, {"gives": gives, "modify": forbidding, "leaves-only": kept})
    for target in filter(turn.in_play, frame.targets):
        shed_shape(turn, target)
        rounds = frame.number(turn, step.rounds, target) if step.rounds else None
        effect = Effect(ability.name, frame.caster, rounds=rounds, does=does, values=frame.kept(turn))
        if ability.game.ability_rules.affect(turn, frame, target, effect):
            lines = {field: turn.stack.sheet("actor").find(f"srd5.{field}") for field in fields}
            usual = {field: line.field for field, line in lines.items() if line}
            own = {field: _stored(turn, target, line) for field, line in lines.items() if line}
            stats = {field: usual[field].coerce(_plain(table.get(field, usual[field].default))) for field in fields}
            turn.emit(ShapeChanged(target, name, TrueShape(ability.name, own)), SHAPE)
            change_sheet(
                turn, target, SHAPE, **stats | {"max-hp": table["hp"]}, **_room_for(turn, target, stats["size"])
            )


def _room_for(look: Look, actor: str, size: str) -> dict[str, Any]:
    """The nearest place that a larger body fits in, if that is not where they are."""
    here, across = BOARD.at(look, actor), SQUARES_ACROSS.get(size, 1)
    if here is None or across <= BOARD.size(look, actor):
        return {}

    def fits(at: Square) -> bool:
        filled = [(at[0] + x, at[1] + y) for x in range(across) for y in range(across)]
        is_free = all(each == actor or not look.in_play(each) for each in BOARD.within(look, set(filled)))
        return is_free and not any(BOARD.obstruction(look, here, square) for square in filled)

    near = sorted(product(range(-2 * across, across + 1), repeat=2), key=lambda step: step[0] ** 2 + step[1] ** 2)
    at = next(filter(fits, ((here[0] + x, here[1] + y) for x, y in near)), here)
    return {} if at == here else {"at": at}


def _stored(look: Look, actor: str, line: Any) -> Any:
    return getattr(look.world.get(line.component, actor), line.field.attribute)


def _plain(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def shed_shape(turn: Turn, actor: str) -> bool:
    """Whether they had another."""
    if own := turn.world.find(TrueShape, actor):
        end_effect(turn, actor, own.effect, rule=SHAPE)
    return own is not None


class SummonStep(AbilityStep):
    """Adds some of the SRD's monsters on the user's side, near at= or else near the user."""

    summon: str
    count: Expression | None = None
    rounds: Expression | None = None
    outlasts: bool = False
    mundane: bool = False


@rules.step("summon")
def summon(turn: Turn, step: SummonStep, frame: Frame) -> None:
    kind, caster = stock_named(turn, frame.chosen(step.summon)), frame.caster
    number = frame.number(turn, step.count) if step.count else 1
    stems = (f"{caster}'s {kind}{suffix}" for suffix in ("", *(f" {letter}" for letter in ascii_uppercase[1:])))
    stem = next(each for each in stems if not (turn.world.home.named(each) or turn.world.home.named(f"{each}1")))
    before, near = set(turn.world.names("actor")), frame.at or BOARD.at(turn, caster)
    if number > 0:
        turn.carry_out(Add(stem, turn.side(caster), kind, number if number > 1 else None))
    rounds = frame.number(turn, step.rounds) if step.rounds else None
    if step.outlasts:
        frame = frame.but(values={**frame.values, "concentration": ""})
    for name in (each for each in turn.world.names("actor") if each not in before):
        if near and (at := next(BOARD.free_spaces(turn, near, name), None)):
            change_sheet(turn, name, SHAPE, at=at)
        effect = Effect(SUMMONED, caster, rounds=rounds, values={} if step.mundane else frame.kept(turn))
        frame.ability(turn).game.ability_rules.affect(turn, frame, name, effect)


@rules.listen_in_every_game
def spell_is_over(turn: Turn, event: EffectEnded) -> None:
    own = turn.world.find(TrueShape, event.on)
    if own and own.effect == event.name:
        turn.emit(ShapeChanged(event.on, "", None), SHAPE)
        change_sheet(turn, event.on, SHAPE, **own.stats, **_room_for(turn, event.on, own.stats["size"]))
    elif event.name == SUMMONED and turn.in_play(event.on):
        turn.emit(ActorOut(event.on, "vanishes"), SHAPE)


@rules.evolve
def shape_changed(world: World, event: ShapeChanged) -> None:
    world.drop(TrueShape, event.actor)
    if event.own:
        world.put(event.own, event.actor)
