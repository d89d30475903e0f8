"""The kinds of single value that a field can hold."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from turnlog.errors import InputError, LimitError
from turnlog.schema.literals import read_number, unquote, write_number
from turnlog.schema.markers import Reads
from turnlog.schema.names import fold, keyword, nearest, shorten

Rename = Callable[[str, tuple[str, ...]], str]

_ATOMS = frozenset((str, int, bool, Fraction, type(None)))
_UNWRITABLE = re.compile("[\0\n\r\ud800-\udfff]")


class Kind:
    """How one field is read from a script, checked, and restored from a log. This one takes any plain value."""

    form = "VALUE"
    choices: tuple[str, ...] = ()
    rungs: tuple[int, ...] = ()
    """For a choice among numbers, such as die sizes: those numbers, the lowest first."""
    refers = False
    """Whether the value can name an entity."""
    restores = False
    """Whether the stored value needs `restore`."""
    nests = False
    """Whether the value can hold Data, which is stored as a mapping."""
    always_valid: frozenset[type] = frozenset()
    """The types whose every value it takes, which spares a call for most fields of most events."""

    def read(self, raw: str) -> Any:
        return unquote(raw)

    def valid(self, value: Any) -> bool:
        if type(value) is tuple:
            for item in value:  # noqa: SIM110 (runs for every value that is read from a log)
                if type(item) not in _ATOMS and not self.valid(item):
                    return False
            return True
        if type(value) is dict:
            return all(type(key) in (str, int) and self.valid(item) for key, item in value.items())
        return type(value) in _ATOMS

    def restore(self, stored: Any) -> Any:
        return stored

    def rename(self, value: Any, resolve: Rename) -> Any:
        """The value with each name spelt as the world spells it."""
        return value

    def moved(self, value: Any, by: Any) -> Any:
        """So much more. On a ladder it is so many rungs, as far as either end."""
        if not self.rungs:
            return value + by
        if by != int(by):
            raise InputError(f"a step on the ladder {self.form} is a whole number")
        return self.rungs[min(max(self.rungs.index(value) + int(by), 0), len(self.rungs) - 1)]


class Whole(Kind):
    form = "N"

    def __init__(self, low: int | Fraction | None, high: int | Fraction | None) -> None:
        self.low, self.high = low, high
        self.always_valid = frozenset([int] * (low is None))

    def read(self, raw: str) -> Any:
        number = self._bounded(read_number(raw))
        if number.denominator != 1:
            raise InputError(f"{write_number(number)} is not a whole number")
        return int(number)

    def valid(self, value: Any) -> bool:
        return type(value) is int and (self.low is None or self.high is None or self.low <= value <= self.high)

    def _bounded(self, number: Fraction) -> Fraction:
        if self.low is not None and number < self.low:
            raise InputError(f"{write_number(number)} is too small; the least is {write_number(self.low)}")
        if self.high is not None and number > self.high:
            raise InputError(f"{write_number(number)} is too large; the most is {write_number(self.high)}")
        return number


class Exact(Whole):
    restores = True

    def read(self, raw: str) -> Any:
        return self._bounded(read_number(raw))

    def valid(self, value: Any) -> bool:
        return type(value) in (Fraction, int) and (self.low is None or self.low <= value <= self.high)

    def restore(self, stored: Any) -> Any:
        return Fraction(stored) if type(stored) is int else stored


class YesNo(Kind):
    form = "yes|no"
    choices = ("yes", "no")
    always_valid = frozenset([bool])

    def read(self, raw: str) -> Any:
        word = fold(unquote(raw))
        if word in ("yes", "true", "on", "y"):
            return True
        if word in ("no", "false", "off", "n"):
            return False
        raise InputError(f'"{shorten(unquote(raw))}" is neither yes nor no')

    def valid(self, value: Any) -> bool:
        return type(value) is bool


class Choice(Kind):
    def __init__(self, values: tuple[Any, ...]) -> None:
        self.values = {keyword(str(value)): value for value in values}
        self.allowed = frozenset(values)
        self.choices = tuple(map(str, values))
        self.form = "|".join(self.choices)
        self.rungs = tuple(sorted(values)) if all(type(value) is int for value in values) else ()

    def read(self, raw: str) -> Any:
        word = keyword(unquote(raw)).removeprefix("+")
        if word in self.values:
            return self.values[word]
        guess = nearest(word, self.choices, 0.6)
        hint = f'; did you mean "{guess}"?' if guess else ""
        raise InputError(f'"{shorten(unquote(raw))}" is not one of {", ".join(self.choices)}{hint}')

    def valid(self, value: Any) -> bool:
        return type(value) in (str, int) and value in self.allowed


class Text(Kind):
    form = "TEXT"

    def read(self, raw: str) -> Any:
        text = unquote(raw)
        if _UNWRITABLE.search(text):
            raise InputError("text must be valid Unicode on one line")
        return text

    def valid(self, value: Any) -> bool:
        return type(value) is str and (value.isprintable() or not _UNWRITABLE.search(value))


class Prose(Text):
    """Text that a ruleset writes, which need not fit on a script's line."""

    always_valid = frozenset([str])

    def valid(self, value: Any) -> bool:
        return type(value) is str


class GivenName(Text):
    form = "NAME"

    def read(self, raw: str) -> Any:
        name = " ".join(super().read(raw).split())
        if not fold(name):
            raise InputError("a name cannot be empty")
        return name

    def valid(self, value: Any) -> bool:
        return super().valid(value) and bool(fold(value)) and value == " ".join(value.split())


class Reference(Text):
    refers = True

    def __init__(self, kinds: tuple[str, ...]) -> None:
        self.kinds = kinds
        self.form = "|".join(kinds).upper() or "NAME"

    def rename(self, value: Any, resolve: Rename) -> Any:
        return resolve(value, self.kinds)


class Nothing(Kind):
    form = "none"
    always_valid = frozenset([type(None)])

    def read(self, raw: str) -> Any:
        if fold(raw) != "none":
            raise InputError(f'"{shorten(raw)}" is not none')

    def valid(self, value: Any) -> bool:
        return value is None


class Custom(Kind):
    """A field with a `Reads` marker."""

    def __init__(self, inner: Kind, reads: Reads) -> None:
        self.inner, self.parse = inner, reads.parse
        self.form = reads.form or inner.form
        self.choices, self.refers, self.restores, self.nests = inner.choices, inner.refers, inner.restores, inner.nests

    def read(self, raw: str) -> Any:
        try:
            return self.parse(unquote(raw))
        except LimitError:
            raise
        except ValueError as error:
            raise InputError(str(error)) from None

    def valid(self, value: Any) -> bool:
        return self.inner.valid(value)

    def restore(self, stored: Any) -> Any:
        return self.inner.restore(stored)

    def rename(self, value: Any, resolve: Rename) -> Any:
        return self.inner.rename(value, resolve)
