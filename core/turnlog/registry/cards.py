"""How a ruleset describes an actor to the table's page: as data, which the page only lays out."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

_NOTHING: Mapping[str, Any] = MappingProxyType({})


class Gauge(NamedTuple):
    """A number that is always in view, such as Armor Class or the slots that are left."""

    label: str
    value: int | str
    most: int | None = None
    counter: str = ""
    """The counter that it stands for, which is then not shown again."""


class Card(NamedTuple):
    """Something to do with a tap. A verb that has any cards gets none of the usual ones."""

    title: str
    verb: str
    given: Mapping[str, Any] = _NOTHING
    """The fields that it fills in."""
    group: str = "Actions"
    """The heading that it goes under. With none it is not shown, and only keeps the usual ones away."""
    detail: str = ""
    """Its numbers, such as "+5 to hit, 1d8+3 slashing"."""
    cost: str = ""
    asks: Mapping[str, Sequence[Any]] = _NOTHING
    """The fields to choose, each with what it may be. With nothing, it is picked on the map."""
    most: int = 1
    """How many a field that takes several may have."""
    fits: bool = True
    """Whether it can be done now. One that cannot is kept aside, for a queue."""
    about: str = ""
    obstacle: str = ""
    """Why it does not fit, where a player would look for it. It is then shown, dimmed."""


class Pick(NamedTuple):
    """A field of `add` on the page that builds a character."""

    field: str
    label: str
    choices: Sequence[str] = ()
    several: bool = False
