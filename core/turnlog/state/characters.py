"""What any game's character can have beside its stats: counters, arms, effects, a group and a private sheet."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, Literal, TypeVar

import attrs

from turnlog.registry.stack import Stack
from turnlog.schema.data import Component, Data
from turnlog.schema.markers import STAT_NAMES, StatValues
from turnlog.schema.names import fold, keyword, row_key
from turnlog.state.world import Index

T = TypeVar("T")

Refresh = Literal["turn", "scene", "short-rest", "long-rest"]
Until = Literal["start", "end", "turn", "scene"]


class CounterRow(Data):
    """One counter. A refresh brings it back to `most`."""

    name: str
    left: int
    most: int
    refresh: Refresh | None = None


class Arm(Data):
    """A named attack. Its `values` are kept as they were typed, because each game reads them in its own way."""

    __slots__ = ("_readings",)

    name: str
    values: StatValues = attrs.field(factory=dict)
    costs: Mapping[str, int] = attrs.field(factory=dict)

    def read_by(self, stack: Stack, read: Callable[[Stack, "Arm"], T]) -> T:
        """`read(stack, self)`, worked out once, because bots ask at every step."""
        try:
            readings = self._readings  # type: ignore[attr-defined]
        except AttributeError:
            object.__setattr__(self, "_readings", readings := {})
        if (stack, read) not in readings:
            readings[stack, read] = read(stack, self)
        reading: T = readings[stack, read]
        return reading


class Inventory(Component):
    personal = True
    counters: tuple[CounterRow, ...] = ()
    arms: tuple[Arm, ...] = ()
    notes: Mapping[str, str] = attrs.field(factory=dict)
    abilities: tuple[tuple[str, str], ...] = ()
    """Each one's name, and its whole definition as JSON."""
    changes: Mapping[str, Mapping[str, Fraction]] = attrs.field(factory=dict)
    """What each of those adds to stats, if anything."""

    def counter(self, typed: str) -> CounterRow | None:
        return next((each for each in self.counters if sheet_key(each.name) == sheet_key(typed)), None)

    def arm(self, typed: str) -> Arm | None:
        return next((each for each in self.arms if fold(each.name) == fold(typed)), None)


class TemplateInventory(Inventory):
    """A template's, under `inventory_key`."""

    gm_only = True


WITH_ABILITIES = Index(Inventory, lambda row: (True,) if row.abilities else ())


class Zone(Data):
    """The area that an effect fills. With no `at`, it is round its bearer."""

    shape: Mapping[str, int]
    at: tuple[int, int] | None = None
    origin: tuple[int, int] | None = None
    holds: tuple[str, ...] | None = None
    """With no map: those whom the GM said that it caught."""


class Effect(Data):
    """Something that lasts on its bearer. `shifts` are by calculation, and `changes` by stat."""

    name: str
    by: str | None = None
    until: Until | None = None
    of: str | None = None
    """Whose turns time it. For `rounds`, None until the next turn begins."""
    rounds: int | None = None
    shifts: Mapping[str, Fraction] = attrs.field(factory=dict)
    changes: Annotated[Mapping[str, Fraction], STAT_NAMES] = attrs.field(factory=dict)
    parent: tuple[str, str] | None = None
    """The bearer and the name of an effect that it ends with."""
    save: str | None = None
    dc: int | None = None
    begun: bool = False
    """The turn whose end it lasts to has begun."""
    counted: int | None = None
    """For `rounds`: the number of the round in which they were last counted."""
    magical: bool = False
    does: str = ""
    """The definition of the ability that its bearer has while it lasts, as JSON."""
    values: Mapping[str, Any] = attrs.field(factory=dict)
    """What that ability remembers from when the effect began, such as a DC."""
    zone: Zone | None = None

    @property
    def is_placed(self) -> bool:
        """Whether it is an area that does not go with its bearer."""
        return self.zone is not None and (self.zone.at is not None or self.zone.holds is not None)

    @property
    def potency(self) -> Fraction:
        return sum(map(abs, (*self.shifts.values(), *self.changes.values())), Fraction(0))


def in_force(effects: tuple[Effect, ...]) -> Iterable[Effect]:
    """Of those that have one name, only the most potent changes a number."""
    if len(effects) < 2:
        return effects
    strongest: dict[str, Effect] = {}
    for effect in effects:
        if strongest.setdefault(fold(effect.name), effect).potency < effect.potency:
            strongest[fold(effect.name)] = effect
    return strongest.values()


class Effects(Component):
    active: tuple[Effect, ...] = ()


TIMED_BY = Index(
    Effects, lambda row: {each.of or "" for each in row.active if each.until in ("start", "end", "turn") or each.rounds}
)
NAMED = Index(Effects, lambda row: {fold(each.name) for each in row.active})
HANGING_ON = Index(Effects, lambda row: {(each.parent[0], fold(each.parent[1])) for each in row.active if each.parent})


class Grouped(Component):
    """One of several who were added by one line."""

    overt = True
    group: str
    together: bool = False
    """They share one initiative roll."""


IN_GROUP = Index(Grouped, lambda row: (fold(row.group),))


class Private(Component):
    """An actor whose sheet even bots on other sides do not see. `word` is what those know of their health.

    A player's view has one of these, with `withheld`, for each actor whose sheet that player may not read.
    """

    overt = True
    word: str = ""
    withheld: bool = False


class OpenSheet(Component):
    """An actor whose sheet every player may read."""

    overt = True


class StartingHealth(Component):
    """The health that an actor began with, by its field's qualified name."""

    personal = True
    health: Mapping[str, int] = attrs.field(factory=dict)


@lru_cache(maxsize=1024)
def sheet_key(name: str) -> str:
    """How a counter or a note is spelt on the sheet, and on a `set` line."""
    return keyword(name).replace(" ", "-")


def inventory_key(template: str) -> str:
    return row_key(fold(template))


def class_key(cls: type[Component]) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


class Given(Component):
    """The fields that were stated rather than defaulted, as RULESET.FIELD. `like=` copies the stats among them."""

    overt = True
    stats: tuple[str, ...] = ()
