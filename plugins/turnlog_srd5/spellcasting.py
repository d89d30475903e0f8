"""A caster's numbers, slots, and the limit on spells beside a bonus action."""

import re
from typing import Any

from turnlog import Look, Turn, fold, remembered, spend_counter
from turnlog.abilities import Inventory, modifiers
from turnlog.toolkit import d20
from turnlog_srd5.book import Caster, creature, rules, srd
from turnlog_srd5.classes import class_levels, rules_of_class
from turnlog_srd5.deeds import Deed, Details
from turnlog_srd5.topics import AREA
from turnlog_srd5.turns import BUDGET, ORDER, used

SPELLS = rules.rule(
    "spells",
    """A spell takes a slot of its level or higher: the lowest that is left, unless level= says. Its DC is 8, and its
    attack 0, plus the caster's proficiency and ability modifier. In a turn in which a spell is cast as a bonus action,
    the only other can be a cantrip that takes an action. One that takes minutes cannot be cast in a fight.""",
    source=srd("Spell Slots", "Casting Time", "Bonus Action", "Saving Throws", "Attack Rolls"),
    refusal="in a turn with a bonus-action spell, {actor}'s only other spell can be a cantrip that takes an action",
)
MENTAL: tuple[d20.Ability, ...] = ("int", "wis", "cha")
HIGHEST_SLOT = 9


def casting_ability(look: Look, actor: str, details: Details | None = None) -> d20.Ability:
    """That of the best of their classes that has the spell, unless it or the sheet says."""
    stated = (details and details.casts_with) or look.world.get(Caster, actor).spell_ability
    if stated:
        return stated
    own = {name: rules_of_class(name).get("casts-with") for name in class_levels(look, actor)}
    listing = [ability for name, ability in own.items() if ability and details and name in details.classes]
    able = listing or [ability for ability in own.values() if ability] or MENTAL
    return max(able, key=lambda ability: d20.ability_modifier(look, actor, ability))


def casting_numbers(look: Look, actor: str, details: Details | None = None) -> dict[str, Any]:
    ability, stated = casting_ability(look, actor, details), look.world.get(Caster, actor)
    modifier = d20.ability_modifier(look, actor, ability)
    usual = creature(look, actor).proficiency + modifier
    return {
        "casts-with": ability,
        "spell_mod": modifier,
        "dc": 8 + usual if stated.spell_dc is None else stated.spell_dc,
        "spell_attack": usual if stated.spell_attack is None else stated.spell_attack,
    }


def spell_dc(look: Look, actor: str) -> int:
    return int(casting_numbers(look, actor)["dc"])


def slots_left(look: Look, actor: str, lowest: int) -> dict[int, str]:
    """For each level from this one up that has a slot left, its counter. A warlock's are used first."""
    return {level: counter for level, counter in _slots(look, actor).items() if level >= lowest}


@remembered
def _slots(look: Look, actor: str) -> dict[int, str]:
    found: dict[int, str] = {}
    for counter in look.world.get(Inventory, actor).counters:
        if counter.left and (named := re.fullmatch(r"(slots|pact)([1-9])", fold(counter.name))):
            found[int(named[2])] = counter.name if named[1] == "pact" else found.get(int(named[2]), counter.name)
    return dict(sorted(found.items()))


def takes_a_slot(deed: Deed) -> bool:
    is_innate = deed.details.innate or deed.ability.basics.uses
    return bool(deed.details.slot_from or (deed.details.level and not is_innate))


def lowest_slot(deed: Deed) -> int:
    return deed.details.slot_from or deed.details.level or 0


def spend_slot(turn: Turn, deed: Deed, level: int | None) -> int:
    """Returns the level that it is used at."""
    actor, lowest, details = deed.held.bearer, lowest_slot(deed), {"name": deed.name}
    if not takes_a_slot(deed):
        fixed = deed.details.slot or lowest
        turn.require(level in (None, fixed), SPELLS, "{name} takes no slot, so it has no level to choose", **details)
        return level or fixed
    if level is not None and not lowest <= level <= HIGHEST_SLOT:
        turn.refuse(SPELLS, "{name} takes a slot of level {lowest} to 9", lowest=lowest, **details)
    left = slots_left(turn, actor, lowest)
    slot = level or next(iter(left), lowest)
    template = "{actor} has no slot of level {slot}{any? or higher} left"
    turn.require(slot in left, SPELLS, template, actor=actor, slot=slot, any=level is None)
    if slot in left:
        spend_counter(turn, actor, left[slot])
    return slot


def _kind_of_casting(deed: Deed, takes: str) -> str:
    return "bonus" if takes == "bonus" else "cantrip" if deed.details.level == 0 and takes == "action" else "spell"


def fits_this_turn(look: Look, deed: Deed, takes: str) -> bool:
    earlier = used(look, deed.held.bearer).spell_cast
    return not (deed.is_spell and earlier) or {earlier, _kind_of_casting(deed, takes)} != {"bonus", "spell"}


def is_silenced(look: Look, deed: Deed) -> bool:
    here = modifiers(look, AREA, {"actor": deed.held.bearer}) if deed.is_spell and not deed.details.silent else None
    return bool(here and here.giving("silence"))


def note_casting(turn: Turn, deed: Deed, takes: str) -> None:
    actor = deed.held.bearer
    turn.require(fits_this_turn(turn, deed, takes), SPELLS, actor=actor)
    if ORDER.in_turn(turn, actor) and used(turn, actor).spell_cast in ("", "cantrip"):
        BUDGET.use(turn, actor, spell_cast=_kind_of_casting(deed, takes))
