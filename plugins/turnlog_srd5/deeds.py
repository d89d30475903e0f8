"""An ability as this game reads it: an attack, a spell, a breath or a feature, with its reach and its numbers."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, Literal, cast

from turnlog import Data, Look, remembered
from turnlog.abilities import Ability, Expression, Frame, Held, abilities_of, can_use
from turnlog.toolkit import d20
from turnlog_srd5.book import FEET_A_SQUARE

Takes = Literal["action", "bonus", "reaction"]
TAKES = ("action", "bonus", "reaction", "nothing", "minutes")
OWN_SPACE = 1
"""What a reach of 0 is kept as, since it is still a reach."""
SHAPES = ("sphere", "cylinder", "cone", "line", "cube", "wall")


class Details(Data):
    """The keys that this game adds to an ability."""

    level: int | None = None
    """Of a spell; 0 for a cantrip."""
    school: str = ""
    classes: tuple[str, ...] = ()
    concentration: bool = False
    concentration_below: int | None = None
    """The level of slot from which it no longer needs that."""
    harmful: bool | None = None
    """By default, it is if it has an attack, a save or damage."""
    silent: bool = False
    """A spell that has no verbal component."""
    innate: bool = False
    """A spell that takes no slot."""
    casts_with: d20.Ability | None = None
    slot: int | None = None
    """The level that an innate spell is cast at."""
    slot_from: int = 0
    """It is no spell, and takes a slot of this level or higher."""
    reach: int | None = None
    long_range: int | None = None
    anywhere: bool = False
    """It has no range written, so that is the GM's to judge."""
    sight: bool = False
    """Its user has to see each target."""
    through_walls: bool = False
    remote: bool = False
    """It is a melee attack from something that its user moves about, so where they stand gives no cover."""
    repeats: bool = False
    """A target can be named twice."""
    recharge: int | None = None
    recharges_with: str = ""
    magical: bool | None = None
    material: Literal["", "silvered", "adamantine"] = ""
    die: str = ""
    """A character's weapon's."""
    versatile: str = ""
    bonus: int = 0
    properties: tuple[str, ...] = ()
    routines: tuple[tuple[str, ...], ...] = ()
    """Each list of what one action can hold. "A|B" is either."""


class Deed:
    """What someone has, with what is asked about it most."""

    ability: Ability
    name: str
    details: Details
    cost: str
    range: int | None
    area: dict[str, int]
    shape: str
    reach: int
    """In melee; 0 for one that is only ranged."""
    farthest: int
    limit: int | None
    """How far off a target may be, or None if that is not known."""
    rolls_to_hit: bool
    is_spell: bool
    is_arm: bool
    is_attack: bool
    """Whether it can be part of the Attack action."""
    is_harmful: bool
    is_free: bool
    """It uses up nothing but time."""
    varies: bool
    """Its range or its area has to be worked out each time."""

    def __init__(self, look: Look, held: Held, values: Mapping[str, Any] | None = None) -> None:
        self.__dict__ = {**_what_is_fixed(held.ability)}
        self.held = held
        if self.varies:
            known = {**held.values(look), "slot": self.details.level or 0} if values is None else values
            self.__dict__.update(_extent(held.ability, lambda size: size.whole(look, known)))

    def is_melee(self, feet: int | None) -> bool:
        """One that can be either is a melee attack within its reach."""
        return self.reach > 0 and (self.range is None or (feet or 0) <= self.reach)


@lru_cache(maxsize=4096)
def _what_is_fixed(ability: Ability) -> dict[str, Any]:
    basics, details, steps = ability.basics, cast(Details, ability.details), kinds_of_step(ability)
    varies = any(type(each.written) is str for each in (basics.range, *basics.area.values()) if each)
    has_a_price = basics.costs or basics.uses or details.slot_from or (details.level and not details.innate)
    harms = not steps.isdisjoint(("attack", "save", "damage"))
    return {
        "ability": ability,
        "name": ability.name,
        "details": details,
        "cost": str(basics.takes or ("nothing" if ability.is_a_reaction else "action")),
        "shape": next((shape for shape in SHAPES if shape in basics.area), ""),
        "rolls_to_hit": "attack" in steps,
        "is_spell": details.level is not None,
        "is_arm": basics.kind == "arm",
        "is_attack": basics.kind in ("weapon", "attack") or (basics.kind == "arm" and "attack" in steps),
        "is_harmful": harms if details.harmful is None else details.harmful,
        "is_free": not has_a_price,
        "varies": varies,
        **({} if varies else _extent(ability, lambda size: cast(int, size.written))),
    }


def _extent(ability: Ability, measure: Callable[[Expression], int]) -> dict[str, Any]:
    basics, details = ability.basics, cast(Details, ability.details)
    if details.reach is None:
        reach = FEET_A_SQUARE if basics.range is None and "attack" in kinds_of_step(ability) else 0
    else:
        reach = max(details.reach, FEET_A_SQUARE if basics.kind == "arm" else OWN_SPACE)
    far = measure(basics.range) if basics.range else None
    farthest = max(reach, far or 0, details.long_range or 0)
    area = {shape: measure(size) for shape, size in basics.area.items()}
    return {
        "range": far,
        "area": area,
        "reach": reach,
        "farthest": farthest,
        "limit": None if details.anywhere else farthest,
    }


@lru_cache(maxsize=4096)
def kinds_of_step(ability: Ability) -> frozenset[str]:
    """The first key of each step that using it takes."""
    return frozenset(next(iter(vars(step))) for step in ability.basics.do.steps())


def deed_of(look: Look, frame: Frame) -> Deed:
    ability = frame.ability(look)
    return Deed(look, Held(ability, frame.actor), frame.variables(look) if _what_is_fixed(ability)["varies"] else None)


def deeds_of(look: Look, actor: str) -> list[Deed]:
    """All that they can use in this game, whether or not they could pay for it now."""
    return [Deed(look, each.held) if each.varies else each for each in _deeds(look, actor)]


@remembered
def _deeds(look: Look, actor: str) -> list[Deed]:
    own = (each for each in abilities_of(look, actor) if each.ability.basics.do)
    return [Deed(look, each) for each in own if isinstance(each.ability.details, Details)]


def attacks_of(look: Look, actor: str) -> list[Deed]:
    """Those that they can pay for, with an unarmed strike only if they have no other way to hit in melee."""
    attacks = [each for each in deeds_of(look, actor) if each.is_attack and can_use(look, each.held)]
    armed = [each for each in attacks if "unarmed" not in each.details.properties]
    return armed if any(each.reach for each in armed) else [*armed, *(each for each in attacks if each not in armed)]
