"""What `Annotated` can say about a field. A bare string among the markers is the field's help."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, TypeVar

import attrs


class Refers:
    """The text names an existing entity of one of these kinds, or of any kind if none is given."""

    def __init__(self, *kinds: str) -> None:
        self.kinds = kinds


@attrs.frozen
class Between:
    """Bounds on a number, both included."""

    low: int | Fraction | None = None
    high: int | Fraction | None = None


@attrs.frozen
class Reads:
    """Reads the field's text in a way of its own. `parse` raises ValueError with what it expected."""

    parse: Callable[[str], Any]
    form: str = ""


@attrs.frozen
class Derived:
    """A stat whose default follows from the actor's earlier stats, given as attributes of one object."""

    compute: Callable[[Any], Any]


@attrs.frozen
class Loaded:
    """Filled from the file that the field `file` names, when the line is read, and then kept in the log.

    `read` gets the file's path and the line's other fields, and raises ValueError with what is wrong.
    """

    file: str
    read: Callable[[Path, Mapping[str, Any]], Any]


@attrs.frozen
class OtherFields:
    """A mapping that collects each FIELD=VALUE that the action does not declare.

    With `of`, those must be stats or state of that kind of entity, or of any kind for "*".
    """

    of: str = ""


SECRET = object()
UNLISTED = object()
DICTATED = object()
FROM_SHEET = object()
REST_OF_LINE = object()
NEW_NAME = object()
OPTIONAL = object()
FREE_TEXT = object()
GM_REMARK = object()
OWN_ABILITY = object()
STAT_NAMES = object()
STAT_VALUES = object()

T = TypeVar("T")

Secret = Annotated[T, SECRET]
"""Only the GM sees this field."""

Unlisted = Annotated[T, UNLISTED]
"""An event's field that only `evolve` and templates need. It is left out of JSON and of comparisons."""

Dictated = Annotated[T, DICTATED]
"""An action's field that states a result in place of the rules. An audit lists it, and it is not a player's to give."""

FromSheet = Annotated[T, FROM_SHEET]
"""An action's field that, when a line leaves it unsaid, is the actor's stat of the same name, if they have one."""

Name = Annotated[str, Refers("actor")]
"""An existing actor."""

TemplateName = Annotated[str, Refers("template")]
"""A template, or failing that an actor in any scene: what `like=` takes."""
NewName = Annotated[str, NEW_NAME]
"""A name that is being given."""

Words = Annotated[str, REST_OF_LINE, FREE_TEXT]
"""The rest of the line's words, which need no quotes."""

FreeText = Annotated[str, FREE_TEXT]
"""What someone typed. It names no one, whatever it says."""

Reason = Annotated[str, FREE_TEXT, GM_REMARK]
"""An event's copy of the GM's `reason=`."""

StatValues = Annotated[Mapping[str, Any], STAT_VALUES]
"""Values by the name of a sheet's field. Old logs follow a ruleset's renaming of those."""

AbilityName = Annotated[str, OWN_ABILITY]
"""One of the actor's own abilities."""
Count = Annotated[int, Between(0)]

Terms = tuple[tuple[str, int | Fraction], ...]
"""Labelled parts of a sum, which a template prints with `{field:sum}`."""


Sparse = Annotated[T, OPTIONAL]
"""A line of the sheet that is left out while it holds its default."""
