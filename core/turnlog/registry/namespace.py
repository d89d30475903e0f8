"""What a bare or qualified name means in one game's scenes."""

from collections.abc import Iterable, Mapping
from typing import Protocol, TypeVar

from turnlog.schema.names import keyword


class Owned(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def owner(self) -> str: ...


T = TypeVar("T", bound=Owned)


class Namespace(dict[str, T]):
    """Verbs, events, questions or sheet fields, each under its shortest spelling.

    A bare name is the game's own, and failing that the first of the others'. The rest are under RULESET.NAME.
    `twins` maps one thing that several rulesets declare to the declaration that stands for it.
    """

    def __init__(self, own: Mapping[str, T], others: Iterable[T], twins: Iterable[tuple[T, T]] = ()) -> None:
        super().__init__(own)
        self._qualified = {qualified(each): name for name, each in own.items()}
        for each in others:
            if qualified(each) not in self._qualified:
                spelling = qualified(each) if each.name in self else each.name
                self[spelling], self._qualified[qualified(each)] = each, spelling
        for twin, original in twins:
            self._qualified.setdefault(qualified(twin), self._qualified[qualified(original)])

    def spelling(self, typed: str) -> str | None:
        name = typed if typed in self else keyword(typed)
        return name if name in self else self._qualified.get(name)

    def find(self, typed: str) -> T | None:
        return self.get(self.spelling(typed) or "")


def qualified(thing: Owned) -> str:
    return f"{thing.owner}.{thing.name}"
