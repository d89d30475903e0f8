"""An ability as this game reads it: an attack, a spell, a breath or a feature, with its reach and its numbers."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, cast

from turnlog import Data, Look
from turnlog.abilities import Ability, Frame, Held, abilities_of, can_use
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

    __slots__ = ("ability", "area", "cost", "details", "held", "name", "range", "reach")

    def __init__(self, look: Look, held: Held, values: Mapping[str, Any] | None = None) -> None:
        ability = self.ability = held.ability
        self.held, self.name, self.details = held, ability.name, cast(Details, ability.details)
        basics, details = ability.basics, self.details
        if values is None and (basics.area or (basics.range and type(basics.range.written) is str)):
            values = {**held.values(look), "slot": details.level or 0}
        self.range = basics.range.whole(look, values or {}) if basics.range else None
        self.area = {shape: size.whole(look, values or {}) for shape, size in basics.area.items()}
        usual_reach = FEET_A_SQUARE if self.range is None and self.rolls_to_hit else 0
        self.reach = (
            usual_reach if details.reach is None else max(details.reach, FEET_A_SQUARE if self.is_arm else OWN_SPACE)
        )
        """In melee; 0 for one that is only ranged."""
        self.cost = str(basics.takes or ("nothing" if ability.is_a_reaction else "action"))

    @property
    def rolls_to_hit(self) -> bool:
        return "attack" in kinds_of_step(self.ability)

    @property
    def is_spell(self) -> bool:
        return self.details.level is not None

    @property
    def is_attack(self) -> bool:
        """Whether it can be part of the Attack action."""
        return self.ability.basics.kind in ("weapon", "attack") or (self.is_arm and self.rolls_to_hit)

    @property
    def is_arm(self) -> bool:
        return self.ability.basics.kind == "arm"

    @property
    def is_harmful(self) -> bool:
        if self.details.harmful is not None:
            return self.details.harmful
        return not kinds_of_step(self.ability).isdisjoint(("attack", "save", "damage"))

    @property
    def is_free(self) -> bool:
        """It uses up nothing but time."""
        basics = self.ability.basics
        return not (
            basics.costs or basics.uses or self.details.slot_from or (self.details.level and not self.details.innate)
        )

    @property
    def farthest(self) -> int:
        return max(self.reach, self.range or 0, self.details.long_range or 0)

    @property
    def limit(self) -> int | None:
        """How far off a target may be, or None if that is not known."""
        return None if self.details.anywhere else self.farthest

    @property
    def shape(self) -> str:
        return next((shape for shape in SHAPES if shape in self.area), "")

    def is_melee(self, feet: int | None) -> bool:
        """One that can be either is a melee attack within its reach."""
        return self.reach > 0 and (self.range is None or (feet or 0) <= self.reach)


@lru_cache(maxsize=4096)
def kinds_of_step(ability: Ability) -> frozenset[str]:
    """The first key of each step that using it takes."""
    return frozenset(next(iter(vars(step))) for step in ability.basics.do.steps())


def deed_of(look: Look, frame: Frame) -> Deed:
    return Deed(look, Held(frame.ability(look), frame.actor), frame.variables(look))


def deeds_of(look: Look, actor: str) -> list[Deed]:
    """All that they can use in this game, whether or not they could pay for it now."""
    own = (each for each in abilities_of(look, actor) if each.ability.basics.do)
    return [Deed(look, each) for each in own if isinstance(each.ability.details, Details)]


def attacks_of(look: Look, actor: str) -> list[Deed]:
    """Those that they can pay for, with an unarmed strike only if they have no other way to hit in melee."""
    kinds = ("weapon", "attack", "arm")
    own = (Deed(look, each) for each in abilities_of(look, actor) if each.ability.basics.kind in kinds)
    attacks = [each for each in own if each.is_attack and can_use(look, each.held)]
    armed = [each for each in attacks if "unarmed" not in each.details.properties]
    return armed if any(each.reach for each in armed) else [*armed, *(each for each in attacks if each not in armed)]
