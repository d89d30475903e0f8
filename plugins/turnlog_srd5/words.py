"""What an ability's expressions can ask about in this game."""

from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate, combinations
from typing import Any, cast

from turnlog import Look, fold
from turnlog.abilities import Zone
from turnlog.toolkit import d20, squares
from turnlog.toolkit.d20 import Traits
from turnlog_srd5.book import ABILITY_NAMES, FEET_A_SQUARE, SCOPE, Build, Caster, creature, hp_of, rules
from turnlog_srd5.classes import class_levels, rules_of_armor
from turnlog_srd5.conditions import INCAPACITATING, conditions, is_immune
from turnlog_srd5.damage import Taken
from turnlog_srd5.deeds import deeds_of
from turnlog_srd5.dying import max_hp
from turnlog_srd5.monsters import MONSTERS
from turnlog_srd5.movement import MAP, SIZES
from turnlog_srd5.sight import can_see
from turnlog_srd5.space import Unjudged, caught_in, feet_between
from turnlog_srd5.speed import speed_of
from turnlog_srd5.spellcasting import casting_numbers, spell_dc
from turnlog_srd5.turns import ORDER, is_surprised, used


def _modifier_of(ability: d20.Ability) -> Callable[[Look, str], int]:
    def modifier(look: Look, actor: str) -> int:
        return d20.ability_modifier(look, actor, ability)

    modifier.__name__, modifier.__doc__ = f"{ability}_mod", f"Their {ABILITY_NAMES[ability]} modifier."
    return modifier


for _ability in ABILITY_NAMES:
    rules.word(_modifier_of(_ability))


@rules.word
def mod(look: Look, actor: str, ability: d20.Ability) -> int:
    """Their modifier for an ability, such as 'str'."""
    return d20.ability_modifier(look, actor, ability)


@rules.word
def dc(look: Look, actor: str) -> int:
    """Their spell save DC."""
    return spell_dc(look, actor)


@rules.word
def spell_mod(look: Look, actor: str) -> int:
    """The modifier that they cast with."""
    return int(casting_numbers(look, actor)["spell_mod"])


@rules.word
def spell_attack(look: Look, actor: str) -> int:
    """Their bonus on a spell attack."""
    return int(casting_numbers(look, actor)["spell_attack"])


@rules.word
def class_level(look: Look, actor: str, name: str) -> int:
    """Their level in a class. Someone who has no class counts their whole level, or else 1."""
    levels = class_levels(look, actor)
    return levels.get(fold(name), 0) if levels else max(look.world.get(Build, actor).level, 1)


@rules.word
def tier(look: Look, actor: str) -> int:
    """A cantrip's dice: 1, and 2, 3 and 4 from levels 5, 11 and 17."""
    level = look.world.get(Caster, actor).caster_level or look.world.get(Build, actor).level
    return 1 + (level >= 5) + (level >= 11) + (level >= 17)


@rules.word
def full_hp(look: Look, actor: str) -> int:
    """Their hit point maximum."""
    return int(max_hp(look, actor))


@rules.word
def walking_speed(look: Look, actor: str) -> int:
    """As it stands, with effects. The stat `speed` is without them."""
    return int(speed_of(look, actor))


@rules.word
def armor_kind(look: Look, actor: str) -> str:
    """'none', 'light', 'medium' or 'heavy'."""
    return str(rules_of_armor(look.world.get(Build, actor).armor)["kind"])


@rules.word
def is_a(look: Look, actor: str, *types: str) -> bool:
    """Whether they are of any of these creature types or tags."""
    return not set(map(fold, types)).isdisjoint(map(fold, creature(look, actor).creature_type or ("humanoid",)))


@rules.word
def at_most_size(look: Look, actor: str, size: str) -> bool:
    """Whether they are of this size or smaller."""
    return SIZES.index(look.world.get(Traits, actor).size) <= SIZES.index(cast(Any, fold(size)))


@rules.word
def able(look: Look, actor: str) -> bool:
    """In the fight, and neither incapacitated nor surprised."""
    return look.in_play(actor) and conditions(look, actor).isdisjoint(INCAPACITATING) and not is_surprised(look, actor)


@rules.word
def own_turn(look: Look, actor: str) -> bool:
    """Whether it is their turn. Before `start`, it is anyone's."""
    return ORDER.is_up(look, actor)


@rules.word
def yet_to_act(look: Look, actor: str) -> bool:
    """Whether they have had no turn in this fight."""
    return ORDER.round(look) == 1 and actor in ORDER.waiting(look)


@rules.word
def attacked_with(look: Look, actor: str, *names: str) -> bool:
    """Whether this turn's Attack action has had an attack, or one with any of these names or properties."""
    struck, wanted = set(used(look, actor).struck_with), set(map(fold, names))
    if not ORDER.started(look):
        return True
    deeds = (each for each in deeds_of(look, actor) if each.name in struck)
    return (
        any(not wanted.isdisjoint((fold(each.name), *each.details.properties)) for each in deeds)
        if names
        else bool(struck)
    )


@rules.word
def took(look: Look, actor: str, *types: str) -> bool:
    """Whether they have taken damage, or any of these types of it, since their turn before this one began."""
    taken = look.world.get(Taken, actor)
    return any(not types or each in types for each in (*taken.lately, *taken.before))


@rules.word
def distance(look: Look, first: str, second: str) -> int:
    """In feet. With no map it is 0, so that range is taken on trust."""
    return feet_between(look, first, second) or 0


@rules.word
def sees(look: Look, viewer: str, target: str) -> bool:
    """Whether no wall, darkness or condition keeps one from seeing the other."""
    return bool(viewer and target) and can_see(look, viewer, target) and MAP.sees(look, viewer, target)


@rules.word
def within(look: Look, actor: str, feet: int) -> tuple[str, ...]:
    """All others who are alive, so near, and not behind a wall."""
    if MAP.at(look, actor) is None:
        look.note(Unjudged(f"who is within {feet} feet"), SCOPE)
    return tuple(each for each in caught_in(look, actor, Zone({"sphere": feet})) if each != actor)


@rules.word
def by_hit_points(look: Look, actors: tuple[str, ...], pool: int) -> tuple[str, ...]:
    """Those whose hit points a pool covers, taken from the fewest up."""
    ordered = sorted(actors, key=lambda each: hp_of(look, each))
    return tuple(
        each for each, spent in zip(ordered, accumulate(hp_of(look, a) for a in ordered), strict=True) if spent <= pool
    )


@rules.word
def stock(look: Look, name: str, stat: str) -> Any:
    """A stat of one of the SRD's monsters, such as 'challenge', 'fly' or 'creature-type'; 0 if it has none."""
    value = (MONSTERS.table(name or "") or {}).get(stat, 0)
    return Fraction(value) if stat == "challenge" else tuple(value) if isinstance(value, list) else value


@rules.word
def how_many(look: Look, name: str, challenge: int) -> int:
    """How many of a monster a conjuring of so much challenge brings: 1, 2, 4 or 8."""
    return min(int(challenge / max(stock(look, name, "challenge"), Fraction(challenge, 8))), 8)


@rules.word
def immune_to(look: Look, actor: str, condition: str) -> bool:
    """Whether their sheet or an ability keeps a condition off them."""
    return is_immune(look, actor, condition)


@rules.word
def inside(look: Look, bearer: str, effect: str) -> tuple[str, ...]:
    """All who are in the area of the bearer's effect."""
    zone = found.zone if (found := look.effect(bearer, effect)) else None
    return () if zone is None else tuple(caught_in(look, bearer, zone) if zone.holds is None else zone.holds)


@rules.word
def from_centre(look: Look, actor: str, effect: str, bearer: str) -> int:
    """In feet, from the middle of the area of the bearer's effect. With no map it is 0."""
    zone = found.zone if (found := look.effect(bearer, effect)) else None
    if zone is None or zone.at is None:
        return distance(look, actor, bearer)
    return min((squares.gap(zone.at, each) for each in MAP.squares_of(look, actor)), default=0) * FEET_A_SQUARE


@rules.word
def spread(look: Look, actors: tuple[str, ...]) -> int:
    """The most feet between any two of them."""
    return max((distance(look, *pair) for pair in combinations(actors or (), 2)), default=0)
