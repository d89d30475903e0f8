"""How this game reads, pays for and aims abilities, and which ones follow from a sheet."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, cast

from turnlog import Effect, InputError, Look, Turn, fold, keyword, unknown
from turnlog.abilities import (
    Ability,
    AbilityRules,
    Choice,
    EffectStep,
    Frame,
    Held,
    Inventory,
    Library,
    Moment,
    Stack,
    StockCreature,
    Usage,
    Zone,
    source_of,
)
from turnlog_srd5.arms import ARM, Armament, as_ability, source_for
from turnlog_srd5.book import FEET_A_SQUARE, LIBRARY, Build, creature, rules
from turnlog_srd5.casting import begin_deed, can_pay, pay_for_deed
from turnlog_srd5.checks import ABILITIES
from turnlog_srd5.classes import rules_of_armor
from turnlog_srd5.concentration import keep_up
from turnlog_srd5.conditions import HELD, inflict
from turnlog_srd5.deeds import SHAPES, TAKES, Deed, Details, kinds_of_step
from turnlog_srd5.harming import DamageStep, SaveStep, is_magic
from turnlog_srd5.monsters import MONSTERS, monster, names_of_abilities
from turnlog_srd5.saves import RollSave, against_effect
from turnlog_srd5.shapes import SUMMONED
from turnlog_srd5.space import is_in
from turnlog_srd5.spellcasting import HIGHEST_SLOT
from turnlog_srd5.striking import AboutToLand

CONDITIONS = sorted(
    HELD | {"blinded", "charmed", "deafened", "frightened", "incapacitated", "invisible", "poisoned", "prone"}
)
BASICS = Library([LIBRARY / "abilities" / "basics.toml"])


@rules.window("hit", "{about}", answers=["cast"], also=["use"])
class Landing(Choice):
    """An attack would hit someone who has a spell or an arm against it."""


@rules.window("reaction", "{about}", answers=["use"], also=["cast"])
class Reacting(Choice):
    """Any other moment."""


@rules.upgrade("hit", since=3, of="window")
def as_a_choice(old: dict[str, Any]) -> dict[str, Any]:
    """It held the attack's line and its arm."""
    blow, line, attacker, target = old["blow"], old["blow"]["action"], old["attacker"], old["target"]
    does = Armament(**{name.replace("-", "_"): value for name, value in blow["does"].items()})
    magical = blow["cast"] if does.magical is None else does.magical
    melee = (does.range is None or does.reach is not None) and (
        does.range is None or (blow["feet"] or 0) <= (does.reach or 0)
    )
    close = melee if blow["feet"] is None else blow["feet"] <= FEET_A_SQUARE
    values = {"is-magical": magical, "is-magic": magical and blow["cast"], "caster": attacker}
    values |= {"concentration": blow["arm"]} if does.concentration else {}
    frame = {"source": source_for(blow["arm"], does, {}), "block": "do", "actor": attacker, "targets": (target,)}
    frame |= {"values": values, "facts": {"line": {key: line[key] for key in ("extra", "damage", "knock-out")}}}
    is_natural = does.critical <= blow["face"] <= 20
    moment = {key: blow[key] for key in ("cover", "total", "face", "working")} | {
        "attacker": attacker,
        "target": target,
        "name": blow["arm"],
        "melee": melee,
        "ranged": not melee,
        "close": close,
        "magical": magical,
        "frame": frame,
        "distance": blow["feet"],
        "ac": blow["total"],
        "hits": True,
        "critical": is_natural,
    }
    about = f"{attacker}'s {old['total']} would hit {target}."
    return {
        "chooser": target,
        "about": about,
        "concerns": (attacker, target),
        "moment": ("srd5.about-to-hit", moment),
        "done": (),
    }


@lru_cache(maxsize=256)
def _basic(game: Stack, name: str) -> tuple[str, str]:
    return name, source_of(game, name, BASICS.table(name) or {})


@lru_cache(maxsize=256)
def _from_the_sheet(game: Stack, *has: bool) -> tuple[tuple[str, str], ...]:
    names = ("Unarmed", "Pack Tactics", "Magic Resistance", "Regeneration", "unconscious", "Noisy Armor")
    return tuple(_basic(game, name) for name, holds in zip(names, (True, *has), strict=True) if holds)


class FifthEdition(AbilityRules):
    details = Details
    variables = (
        "slot",
        "dc",
        "spell_mod",
        "spell_attack",
        "weapon_attack",
        "weapon_damage",
        "critical",
        "charged",
        "dealt",
        "last_dealt",
        "failed_badly",
    )
    kept_by_any_effect = frozenset(["spell-level"])
    has_own_verbs = True

    def check(self, ability: Ability) -> None:
        basics = ability.basics
        if basics.takes not in (None, *TAKES):
            raise InputError(f"takes is one of {', '.join(TAKES)}")
        first = next(iter(basics.do.lines), None)
        is_aimed = basics.range or basics.area or ability.is_a_reaction or cast(Details, ability.details).anywhere
        if first and not (is_aimed or first.to) and isinstance(first.step, DamageStep | SaveStep) and first.step.damage:
            raise InputError("it would harm only its user; give it a range or an area, or range = 0 if that is meant")
        steps = (step for block in ability.blocks.values() for step in block.steps())
        for name in (step.effect for step in steps if isinstance(step, EffectStep) and step.effect.islower()):
            if (meant := next((each for each in CONDITIONS if each.startswith(name[:4])), name)) != name:
                raise InputError(
                    f'"{name}" is no condition; did you mean "{meant}"? An effect of your own starts with a capital'
                )
        areas = (
            basics.area,
            *(step.area for block in ability.blocks.values() for step in block.steps() if isinstance(step, EffectStep)),
        )
        for area in filter(None, areas):
            for key in area.keys() - {*SHAPES, "width", "height"}:
                raise InputError(f"area has an {unknown('shape', key, SHAPES)}")
            if sum(key in SHAPES for key in area) != 1:
                raise InputError(f"an area has one shape, of {', '.join(SHAPES)}")

    def costs_something(self, ability: Ability) -> bool:
        details = cast(Details, ability.details)
        return bool(
            ability.basics.takes not in (None, "nothing") or details.level or details.slot_from or details.recharge
        )

    def can_pay(self, look: Look, held: Held) -> bool:
        return can_pay(look, Deed(look, held))

    def pay(self, turn: Turn, usage: Usage, frame: Frame) -> Frame:
        return pay_for_deed(turn, usage, frame)

    def begin(self, turn: Turn, usage: Usage, frame: Frame) -> None:
        begin_deed(turn, usage, frame)

    def window(self, look: Look, moment: Moment, offered: Sequence[Ability]) -> type[Choice]:
        if Landing not in look.stack.window_of:
            return Choice
        is_cast = any(each.basics.kind in ("spell", "arm") for each in offered)
        return Landing if is_cast and isinstance(moment, AboutToLand) else Reacting

    def holds(self, look: Look, bearer: str, zone: Zone, actor: str) -> bool:
        return is_in(look, bearer, zone, actor)

    def affect(self, turn: Turn, frame: Frame, target: str, effect: Effect) -> bool:
        spell, caster = frame.values.get("concentration"), frame.caster
        if spell and (turn.is_down(caster) or not turn.in_play(caster)):
            return False
        has_taken = inflict(turn, target, effect.but(magical=is_magic(turn, frame)), ARM, frame.ability(turn).name)
        if has_taken and spell and not effect.parent and turn.effect(target, effect.name):
            keep_up(turn, caster, spell, target, effect.name)
        return has_taken

    def repeat_save(self, turn: Turn, bearer: str, effect: Effect) -> None:
        if keyword(effect.save or "") in ABILITIES:
            turn.then(RollSave(against_effect(bearer, effect)))
        else:
            super().repeat_save(turn, bearer, effect)

    def offers(self, look: Look, held: Held) -> Iterable[tuple[str, ...]]:
        deed = Deed(look, held)
        is_aimed = deed.limit != 0 or "use" in kinds_of_step(held.ability)
        return [(), *((each,) for each in look.actors() if each != held.bearer)] if is_aimed and not deed.area else [()]

    def built_in(self, look: Look, game: Stack, actor: str) -> tuple[tuple[str, str], ...]:
        sheet, armor = creature(look, actor), look.world.get(Build, actor).armor
        is_senseless = look.is_down(actor) and not look.effect(actor, "unconscious")
        is_noisy = bool(armor) and rules_of_armor(armor).get("noisy", False)
        own = _from_the_sheet(
            game, sheet.pack_tactics, sheet.magic_resistance, sheet.regeneration > 0, is_senseless, is_noisy
        )
        return own + tuple([arm.read_by(game, as_ability) for arm in look.world.get(Inventory, actor).arms])

    def condition(self, game: Stack, name: str) -> str:
        return _basic(game, fold(name))[1] if (BASICS.table(name) or {}).get("kind") == "condition" else ""

    def names(self, game: Stack) -> Iterable[str]:
        slots = (f"{kind}{level}" for kind in ("slots", "pact") for level in range(1, HIGHEST_SLOT + 1))
        return (*slots, *super().names(game), *names_of_abilities())

    def commanded_by(self, look: Look, actor: str) -> Iterable[str]:
        return [bearer for bearer, effect in look.bearers_of(SUMMONED) if effect.by == actor]

    def conditions(self) -> Collection[str]:
        return CONDITIONS

    def creatures(self) -> Collection[str]:
        return MONSTERS.names()

    def creature(self, game: Stack, name: str) -> StockCreature:
        return monster(game, name)

    def usual_side(self, stats: Mapping[str, Any]) -> str | None:
        return "heroes" if stats.get("class") else None


rules.uses_abilities(FifthEdition())
