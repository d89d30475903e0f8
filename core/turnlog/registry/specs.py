"""What a ruleset declares, as the engine keeps it."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Literal, NamedTuple

import attrs

from turnlog.schema.data import AnyAction, Component
from turnlog.schema.kinds import Reference
from turnlog.schema.markers import FROM_SHEET, Terms
from turnlog.schema.shape import Field, Shape

Handler = Callable[..., Any]


@attrs.frozen(eq=False)
class Rule:
    """A rule that events and refusals cite. Make one with `Ruleset.rule`."""

    id: str
    text: str
    source: str
    refusal: str
    options: tuple[str, ...]
    waivable: bool
    secret: bool


@attrs.frozen(eq=False)
class ActionSpec:
    name: str
    owner: str
    shape: Shape
    help: str
    positional: tuple[str, ...]
    by: str | None
    """The kind of entity that declares it; None for the GM."""
    rolls: Mapping[str, int | None]
    anytime: bool
    when_out: bool
    replaces: bool
    secret: bool
    when_down: bool
    checks: bool
    armed: bool
    group_total: str
    anywhere: bool = False

    @cached_property
    def from_sheet(self) -> tuple[Field, ...]:
        """The fields that default to the actor's stat of the same name."""
        return tuple(field for field in self.shape.fields if FROM_SHEET in field.markers)

    @cached_property
    def naming(self) -> tuple[tuple[Field, str | None], ...]:
        """The fields that name entities, each with the one kind that it names if it is as simple as that."""

        def kind(field: Field) -> str | None:
            if self.by and field.attribute == "actor":
                return self.by
            return field.kind.kinds[0] if isinstance(field.kind, Reference) and field.kind.kinds == ("actor",) else None

        return tuple((field, kind(field)) for field in self.shape.referring)

    @cached_property
    def main_roll(self) -> str:
        return next(iter(self.rolls), "")


@attrs.frozen(eq=False)
class EventSpec:
    name: str
    owner: str
    shape: Shape
    text: str = ""
    working: tuple[str, ...] = ()
    public: str = ""
    quiet: bool = False
    gm_only: bool = False
    shows: tuple[type[Component], ...] = ()
    private: str | None = None
    audited: bool = False
    always_told: bool = False
    whose: Mapping[str, tuple[str, ...]] = attrs.field(factory=dict)
    parent: type | None = None
    """The event that this is a special case of."""
    roams: bool = False
    """As that, it also reaches the handlers that run in every game."""


@attrs.frozen(eq=False)
class QuestionSpec:
    name: str
    owner: str
    shape: Shape
    help: str
    positional: tuple[str, ...]
    replaces: bool


@attrs.frozen(eq=False)
class AnswerSpec:
    handler: Handler
    shape: Shape
    rule: Rule
    text: str
    working: tuple[str, ...]


@attrs.frozen(eq=False)
class WindowSpec:
    name: str
    owner: str
    shape: Shape
    text: str
    answers: tuple[str, ...]
    also: tuple[str, ...] = ()
    """Other words for those answers, which are taken and not listed."""


@attrs.frozen(eq=False)
class SheetField:
    """One line of an entity's sheet: a stat, a piece of state, or a value worked out on demand."""

    field: Field
    of: str
    owner: str
    component: type[Component] | None
    is_stat: bool = False
    readout: Handler | None = None
    lasts: bool = True
    """Whether an actor keeps it from one scene to the next."""
    optional: bool = False
    """It is on the sheet only while it differs from its default."""

    @property
    def name(self) -> str:
        return self.field.name

    @property
    def secret(self) -> bool:
        return self.field.secret or bool(self.component and self.component.gm_only)

    @property
    def is_numeric(self) -> bool:
        """Whether it can be changed by so much: a whole number, or a ladder of them."""
        return self.component is not None and (self.field.kind.form == "N" or bool(self.field.kind.rungs))


@attrs.frozen(eq=False)
class HealthSpec:
    owner: str
    field: str
    full: Handler | None
    wounds: bool
    hurts: Handler | None
    types: tuple[str, ...]
    mortal: bool
    exact: bool
    told_by: type | None


Stored = Literal["event", "verb", "window", "stat", "option"]


class Upgrade(NamedTuple):
    """One change to something that logs store. With no `new_name`, it is left out from then on."""

    of: Stored
    name: str
    since: int
    new_name: str | None
    convert: Handler | None = None


class NamedFace(NamedTuple):
    face: int
    die: int
    of: int


class Sum(NamedTuple):
    """A calculation's result, with the labelled terms that add up to it."""

    total: Any
    terms: Terms

    def within(self, low: int, high: int | None = None) -> "Sum":
        """Held to these bounds, with a term that says so if it had to be."""
        held = max(self.total if high is None else min(self.total, high), low)
        return self if held == self.total else Sum(held, (*self.terms, ("limit", held - self.total)))


@attrs.frozen(slots=False)
class Next:
    """Who acts now. Once none of `actors` has more to do, or if there are none, a simulation declares `then`."""

    actors: tuple[str, ...] = ()
    then: AnyAction | None = None
    status: str = ""
    """A few words for the table's status line, such as "round 2"."""
    optional: tuple[str, ...] = ()
    """Those of `actors` whom a bot may move, but for whom no one is waiting."""
    instead: tuple[str, str] | None = None
    """An actor and a verb, which a GM is offered where `then` only keeps a simulation going."""


@attrs.frozen
class Checked:
    """The result of the check that rulesets with turns offer to add-ons."""

    total: int
    success: bool


@attrs.frozen
class Meeting:
    """Two sides that meet on the road, about to fight. `surprised` names those who did not see it coming."""

    party: tuple[str, ...]
    creatures: tuple[str, ...]
    feet: int
    surprised: tuple[str, ...] = ()
    stats: Mapping[str, Any] = attrs.field(factory=dict)
    """What the creatures' template states. They are not yet actors."""


@attrs.frozen
class Deployment:
    """How a game sets out a Meeting: each actor's fields, as `add` takes them, and the distance in its own words."""

    fields: Mapping[str, Mapping[str, Any]]
    told: str
    surprise: bool = False
    """Whether the fields make something of those who are surprised."""
