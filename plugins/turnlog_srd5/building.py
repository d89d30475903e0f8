"""Working out a character's sheet from their class, level, race and gear."""

import json
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from typing import Any, cast

import attrs

from turnlog import ActorAdded, Component, Corrected, Event, Look, Name, Turn, Unlisted, World, change_sheet, fold
from turnlog.abilities import (
    AbilitiesChanged,
    Give,
    Inventory,
    Take,
    abilities_of,
    definition,
    give_abilities,
    modifiers,
    size_counter,
    take_abilities,
)
from turnlog.toolkit import Manual, d20
from turnlog.toolkit.d20 import Scores
from turnlog_srd5.book import ABILITY_NAMES, SCOPE, Build, creature, hp_of, rules, srd
from turnlog_srd5.checks import skill_named
from turnlog_srd5.classes import class_as_taken, class_levels, rules_of_armor, rules_of_class, rules_of_race
from turnlog_srd5.topics import SHEET, Building
from turnlog_srd5.weapons import weapon_named

BUILD = rules.rule(
    "build",
    """A class gives proficiency, saves, Hit Dice, slots, and the features of its SRD subclass too. Hit points are the
    die's most at first level, and its fixed value after that. The six scores are final as typed. A stat that is typed
    is kept, and the rest are worked out again whenever what they follow from is set.""",
    source=srd("Classes", "Multiclassing", "Races", "Armor", "Weapons"),
    waivable=False,
)
_FOLLOWED = {*(each.name.rstrip("_") for each in attrs.fields(cast(Any, Build))), *ABILITY_NAMES, "proficiency"}
SLOTS = (
    (), (2,), (3,), (4, 2), (4, 3), (4, 3, 2), (4, 3, 3), (4, 3, 3, 1), (4, 3, 3, 2), (4, 3, 3, 3, 1), (4, 3, 3, 3, 2),
    (4, 3, 3, 3, 2, 1), (4, 3, 3, 3, 2, 1), (4, 3, 3, 3, 2, 1, 1), (4, 3, 3, 3, 2, 1, 1), (4, 3, 3, 3, 2, 1, 1, 1),
    (4, 3, 3, 3, 2, 1, 1, 1), (4, 3, 3, 3, 2, 1, 1, 1, 1), (4, 3, 3, 3, 3, 1, 1, 1, 1), (4, 3, 3, 3, 3, 2, 1, 1, 1),
    (4, 3, 3, 3, 3, 2, 2, 1, 1),
)  # fmt: skip
"""Of each level, by the caster's."""


@rules.carry
class Built(Component):
    """What was last worked out, so that a change is made by the difference and undoes nothing that play has done."""

    personal = True
    stats: Mapping[str, Any] = attrs.field(factory=dict)
    abilities: tuple[str, ...] = ()
    counters: tuple[str, ...] = ()


@rules.event("built", "{told?{actor} has {told:list}.}", private="")
class WasBuilt(Event):
    actor: Name
    told: tuple[str, ...]
    built: Unlisted[Built]


@rules.event("choice-unmade", "{actor} has yet to choose {what}: add {options} to features=.", private="")
class ChoiceUnmade(Event):
    actor: Name
    what: str
    options: str


@rules.listen_in_every_game
def added(turn: Turn, event: ActorAdded) -> None:
    if turn.world.get(Build, event.actor) != Build():
        build(turn, event.actor)
    _note_what_is_left(turn, event.actor)


@rules.listen_in_every_game
def corrected(turn: Turn, event: Corrected) -> None:
    is_typed = type(event) is Corrected and turn.world.kind_of(event.name) == "actor"
    is_built = turn.world.get(Build, event.name) != Build() or turn.world.find(Built, event.name)
    if (
        is_typed
        and is_built
        and not _FOLLOWED.isdisjoint(field.rpartition(".")[2].rstrip("+-") for field in event.values)
    ):
        build(turn, event.name)
        _note_what_is_left(turn, event.name)


@rules.listen_in_every_game
def given(turn: Turn, event: AbilitiesChanged) -> None:
    if isinstance(turn.action, Give | Take) and not event.template and (event.gained or event.lost):
        if turn.world.find(Built, event.actor):
            _work_out_stats(turn, event.actor, turn.world.get(Built, event.actor))
        _note_what_is_left(turn, event.actor, event.lost)


def build(turn: Turn, actor: str) -> None:
    sheet, old = turn.world.get(Build, actor), turn.world.get(Built, actor)
    levels, race = class_levels(turn, actor), rules_of_race(sheet.race) if sheet.race else {}
    for skill in (*sheet.proficient, *sheet.expertise):
        skill_named(skill)
    if levels and (level := sum(levels.values())) != sheet.level:
        is_contradicted = sheet.level and turn.was_given(actor, "level") and not old.stats
        turn.require(not is_contradicted, BUILD, "{actor}'s classes add up to level {level}", actor=actor, level=level)
        change_sheet(turn, actor, BUILD, level=level)
    if levels and not turn.was_given(actor, "proficiency"):
        change_sheet(turn, actor, BUILD, proficiency=(sum(levels.values()) + 7) // 4)
    abilities = dict(_abilities(turn, sheet, levels, race))
    take_abilities(turn, actor, (name for name in old.abilities if name not in abilities))
    give_abilities(turn, actor, abilities.items())
    slots = slots_of(levels)
    for name in dict.fromkeys((*old.counters, *slots)):
        size_counter(turn, actor, name, *slots.get(name, (0, None)))
    _work_out_stats(turn, actor, old.but(abilities=tuple(abilities), counters=tuple(slots)))
    for choice in (
        each for name, level in levels.items() for each in _choices(class_as_taken(name, sheet.subclass), level)
    ):
        _remark_if_unmade(turn, actor, choice, abilities)
    for choice in race.get("choices", ()):
        _remark_if_unmade(turn, actor, choice, abilities)


def _up_to(table: Mapping[str, Any], key: str, level: int) -> list[Any]:
    return [each for start, listed in table.get(key, {}).items() if int(start) <= level for each in listed]


def _choices(table: Mapping[str, Any], level: int) -> list[dict[str, Any]]:
    """A later one of the same thing replaces the earlier, and adds to its options."""
    latest: dict[str, dict[str, Any]] = {}
    for choice in _up_to(table, "choices", level):
        earlier = latest.get(choice["what"], {}).get("from", ())
        latest[choice["what"]] = choice | {"from": list(dict.fromkeys((*earlier, *choice.get("from", ()))))}
    return list(latest.values())


def _abilities(
    look: Look, sheet: Build, levels: Mapping[str, int], race: Mapping[str, Any]
) -> Iterator[tuple[str, str]]:
    yield from (weapon_named(look, typed) for typed in sheet.weapons)
    tables = [(class_as_taken(name, sheet.subclass), level) for name, level in levels.items()]
    names = [*race.get("features", ()), *(each for table, level in tables for each in _up_to(table, "features", level))]
    names += [*sheet.features, *(each for table, level in tables for each in _up_to(table, "spells", level))]
    chosen = set(map(fold, sheet.features))
    for table, level in tables:
        lists = table.get("spells-with", {})
        names += [each for feature in lists if fold(feature) in chosen for each in _up_to(lists, feature, level)]
    for spell in _up_to(race, "spells", sum(levels.values()) or 1):
        yield definition(look, spell["name"], **{key: value for key, value in spell.items() if key != "name"})
    yield from (definition(look, name) for name in names)
    for typed in sheet.spells:
        name, source = definition(look, typed)
        level = json.loads(source).get("level") or 0
        # A warlock's spells past fifth level are each cast once a day, without a slot.
        is_arcanum = level > 5 and list(levels) == ["warlock"]
        yield definition(look, name, innate=True, uses=1, refresh="long-rest") if is_arcanum else (name, source)


def slots_of(levels: Mapping[str, int]) -> dict[str, tuple[int, Any]]:
    """Each counter's size, and what refreshes it."""
    kinds = {name: rules_of_class(name).get("caster") for name in levels}
    full = sum(level for name, level in levels.items() if kinds[name] == "full")
    halves = [level for name, level in levels.items() if kinds[name] == "half" and level > 1]
    caster = (halves[0] + 1) // 2 if len(halves) == 1 and not full else full + sum(level // 2 for level in halves)
    slots: dict[str, tuple[int, Any]] = {f"slots{n}": (count, "long-rest") for n, count in enumerate(SLOTS[caster], 1)}
    if pact := sum(level for name, level in levels.items() if kinds[name] == "pact"):
        count = 1 + (pact >= 2) + (pact >= 11) + (pact >= 17)
        slots[f"{'pact' if slots else 'slots'}{min((pact + 1) // 2, 5)}"] = (count, "short-rest")
    return slots


def _usual_stats(look: Look, actor: str) -> dict[str, Any]:
    """Before features."""
    sheet, levels = look.world.get(Build, actor), class_levels(look, actor)
    race, armor = rules_of_race(sheet.race) if sheet.race else {}, rules_of_armor(sheet.armor)
    dex, con = (d20.ability_modifier(look, actor, ability) for ability in ("dex", "con"))
    stats: dict[str, Any] = {key: race[key] for key in ("size", "darkvision") if key in race}
    if race:
        stats["creature-type"] = ("humanoid", race["tag"])
    if levels or sheet.armor or sheet.shield:
        stats["ac"] = armor["ac"] + (min(dex, armor.get("dex-at-most", dex)) if armor["kind"] != "heavy" else 0)
    if levels or race:
        is_burdened = look.world.get(Scores, actor).str < armor.get("strength", 0) and race.get("tag") != "dwarf"
        stats["speed"] = race.get("speed", 30) - 10 * is_burdened
    if levels:
        dice = [rules_of_class(name)["hit-die"] for name, level in levels.items() for _ in range(level)]
        stats["max-hp"] = sum(max((sides // 2 + 1 if n else sides) + con, 1) for n, sides in enumerate(dice))
        stats["hit-dice"] = "+".join(f"{count}d{sides}" for sides, count in sorted(Counter(dice).items(), reverse=True))
        stats["attacks"] = 1
    return stats


def _work_out_stats(turn: Turn, actor: str, old: Built) -> None:
    def with_features(stat: str, usual: Any) -> Any:
        return modifiers(turn, SHEET, Building(actor, stat)).applied_to(usual) if type(usual) is int else usual

    levels, is_new = class_levels(turn, actor), not old.stats
    stats = {stat: with_features(stat, usual) for stat, usual in _usual_stats(turn, actor).items()}
    if "ac" in stats:
        stats["ac"] += 2 * turn.world.get(Build, actor).shield
    saves, trained = dict[d20.Ability, int](), rules_of_class(next(iter(levels)))["saves"] if levels else ()
    for ability in ABILITY_NAMES:
        plain = d20.ability_modifier(turn, actor, ability)
        bonus = with_features(f"save-{ability}", plain + creature(turn, actor).proficiency * (ability in trained))
        saves |= {ability: bonus} if bonus != plain else {}
    now = turn.sheet(actor, as_stored=True)
    changes: dict[str, Any] = {}
    for stat, value in stats.items():
        if not turn.was_given(actor, stat) and value != (before := old.stats.get(stat)):
            is_a_difference = type(value) is int and before is not None
            changes[stat] = (
                max((now.get(f"srd5.{stat}", now.get(stat)) or 0) + value - before, 0) if is_a_difference else value
            )
    own_saves = {
        ability: n
        for ability, n in turn.world.get(Scores, actor).saves.items()
        if old.stats.get("saves", {}).get(ability) != n
    }
    changes["saves"] = saves | own_saves
    changes |= _hit_points(turn, actor, changes.get("max-hp"), is_new) if levels else {}
    told = tuple(f"{stat} {changes[stat]}" for stat in ("ac", "max-hp", "hp", "speed") if stat in changes)
    turn.emit(WasBuilt(actor, told, old.but(stats=stats | {"saves": saves})), BUILD)
    change_sheet(turn, actor, BUILD, **changes)


def _hit_points(look: Look, actor: str, most: int | None, is_new: bool) -> dict[str, int]:
    """Typed hit points are those that they have now, and raise the maximum if they are past it."""
    hp, old_most = hp_of(look, actor), creature(look, actor).max_hp
    if not is_new:
        return {"hp": max(hp + most - old_most, min(hp, 1))} if most and old_most and hp else {}
    if look.was_given(actor, "hp"):
        return {"max-hp": max(most, hp), "hp": hp} if most else {}
    return {"hp": most or old_most or hp}


def _remark_if_unmade(turn: Turn, actor: str, choice: Mapping[str, Any], abilities: Container[str]) -> None:
    if sum(name in abilities for name in choice["from"]) < choice.get("count", 1):
        options = [name for name in choice["from"] if name not in abilities]
        listed = " or ".join(options) if len(options) <= 6 else f"one such as {options[0]}"
        turn.emit(ChoiceUnmade(actor, choice["what"], listed), BUILD)


def _note_what_is_left(turn: Turn, actor: str, lost: Container[str] = ()) -> None:
    """Keeps `manual` in step with their abilities."""
    if not turn.world.get(Inventory, actor).abilities and not lost:
        return
    own = (each.ability for each in abilities_of(turn, actor) if not each.effect)
    manual, left = (
        turn.world.get(Manual, actor).manual,
        [each.name for each in own if each.basics.left and not each.basics.note],
    )
    if (due := tuple(dict.fromkeys((*(each for each in manual if each not in lost), *left)))) != manual:
        change_sheet(turn, actor, SCOPE, manual=due)


@rules.evolve
def built(world: World, event: WasBuilt) -> None:
    world.put(event.built, event.actor)
