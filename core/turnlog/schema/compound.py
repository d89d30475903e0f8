"""The kinds of field that hold other values."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from turnlog.errors import InputError, LimitError
from turnlog.schema.kinds import Choice, Kind, Nothing, Rename, Text
from turnlog.schema.literals import is_quoted, split, unquote
from turnlog.schema.names import fold, shorten


class Compound(Kind):
    def __init__(self, members: Sequence[Kind]) -> None:
        self.members = tuple(members)
        self.refers = any(member.refers for member in members)
        self.restores = any(member.restores for member in members)
        self.nests = any(member.nests for member in members)


class Fixed(Compound):
    """A set number of values, such as a position."""

    def __init__(self, members: Sequence[Kind]) -> None:
        super().__init__(members)
        forms = [member.form for member in members]
        self.form = "X,Y" if forms == ["N", "N"] else ",".join(forms)

    def read(self, raw: str) -> Any:
        parts = split((unquote(raw) if is_quoted(raw) else raw).strip("()"), ",")
        if len(parts) != len(self.members):
            raise InputError(f'"{shorten(unquote(raw))}" should look like {self.form}')
        return tuple(member.read(part) for member, part in zip(self.members, parts, strict=True))

    def valid(self, value: Any) -> bool:
        if type(value) is not tuple or len(value) != len(self.members):
            return False
        for member, item in zip(self.members, value):  # noqa: B905, SIM110 (checked for every position in every event)
            if not member.valid(item):
                return False
        return True

    def restore(self, stored: Any) -> Any:
        return tuple(member.restore(item) for member, item in zip(self.members, stored, strict=True))

    def rename(self, value: Any, resolve: Rename) -> Any:
        return tuple(member.rename(item, resolve) for member, item in zip(self.members, value, strict=True))


class Several(Compound):
    """Any number of values of one kind."""

    def __init__(self, item: Kind) -> None:
        super().__init__([item])
        self.item, self.choices = item, item.choices
        self.separator = ";" if "," in item.form else ","
        self.form = f"{item.form}{self.separator}..."

    def read(self, raw: str) -> Any:
        if fold(raw) == "none" and "none" not in self.choices:
            return ()
        if is_quoted(raw) and not isinstance(self.item, Text):
            raw = unquote(raw)
        parts = split(raw, self.separator)
        if "" in parts:
            raise InputError(f'"{shorten(unquote(raw))}" has a gap in its list')
        return tuple(map(self.item.read, parts))

    def valid(self, value: Any) -> bool:
        return type(value) is tuple and all(map(self.item.valid, value))

    def restore(self, stored: Any) -> Any:
        return tuple(map(self.item.restore, stored))

    def rename(self, value: Any, resolve: Rename) -> Any:
        return tuple(self.item.rename(item, resolve) for item in value)


class Pairs(Compound):
    """Values by name: `sabotage:13,driving:11`."""

    def __init__(self, key: Kind, item: Kind) -> None:
        super().__init__([key, item])
        self.key, self.item = key, item
        self.form = f"NAME:{item.form},..."

    def read(self, raw: str) -> Any:
        if fold(raw) == "none":
            return {}
        pairs, seen = {}, set()
        for part in split(unquote(raw) if is_quoted(raw) else raw, ","):
            halves = split(part, ":")
            if len(halves) != 2 or "" in halves:
                raise InputError(f'"{shorten(unquote(part))}" should look like NAME:{self.item.form}')
            key = self.key.read(halves[0])
            if fold(key) in seen:
                raise InputError(f'"{shorten(key)}" is listed twice')
            seen.add(fold(key))
            pairs[key] = self.item.read(halves[1])
        return pairs

    def valid(self, value: Any) -> bool:
        return type(value) is dict and all(map(self.key.valid, value)) and all(map(self.item.valid, value.values()))

    def restore(self, stored: Any) -> Any:
        return {key: self.item.restore(item) for key, item in stored.items()}

    def rename(self, value: Any, resolve: Rename) -> Any:
        return {self.key.rename(key, resolve): self.item.rename(item, resolve) for key, item in value.items()}


class Either(Compound):
    """One of several kinds. Free text comes last, because anything reads as text."""

    def __init__(self, members: Sequence[Kind]) -> None:
        super().__init__(sorted(members, key=lambda member: (isinstance(member, Text), not isinstance(member, Choice))))
        self.present = [member for member in self.members if not isinstance(member, Nothing)]
        self.form = "|".join(dict.fromkeys(member.form for member in self.present))
        self.always_valid = frozenset(each for member in members for each in member.always_valid)
        self.choices = tuple(choice for member in members for choice in member.choices)
        self.rungs = self.present[0].rungs if len(self.present) == 1 else ()

    def read(self, raw: str) -> Any:
        if is_quoted(raw) and isinstance(self.members[-1], Text):
            return self.members[-1].read(raw)
        errors = []
        for member in self.members:
            try:
                return member.read(raw)
            except LimitError:
                raise
            except InputError as error:
                if not isinstance(member, Nothing):
                    errors.append(str(error))
        raise InputError("; or ".join(dict.fromkeys(errors)))

    def valid(self, value: Any) -> bool:
        for member in self.members:  # noqa: SIM110 (checked for every optional field in every event)
            if member.valid(value):
                return True
        return False

    def restore(self, stored: Any) -> Any:
        for member in self.members:
            if member.valid(stored):
                return member.restore(stored)
        nesting = [member for member in self.members if member.nests]
        for member in nesting[:-1]:
            with suppress(InputError):
                return member.restore(stored)
        return nesting[-1].restore(stored) if nesting else stored

    def rename(self, value: Any, resolve: Rename) -> Any:
        return next(member for member in self.members if member.valid(value)).rename(value, resolve)
