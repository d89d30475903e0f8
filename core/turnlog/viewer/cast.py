"""Who is in a moment: their initials, their side's symbol, and how they are, in words."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, count
from typing import NamedTuple

from turnlog.kernel.look import Look
from turnlog.registry.drawing import Token
from turnlog.schema.sentences import prose
from turnlog.state.characters import Inventory
from turnlog.text.briefs import condition
from turnlog.text.prose import printable

_SHARE_FOR_WORD = {"hurt": 0.7, "badly hurt": 0.4, "barely standing": 0.15}
_SYMBOL_FOR_COLOUR = {"blue": 0, "red": 1, "orange": 1, "green": 2, "purple": 3, "yellow": 4, "gold": 4, "pink": 5}


class Member(NamedTuple):
    name: str
    initials: str
    side: str
    symbol: int
    """Picks the side's colour and shape."""
    health: float = 1
    """The share that is left."""
    state: str = ""
    """"out", "down", "hidden", "hindered" by an effect, or nothing."""
    words: str = ""
    listed: bool = True
    """False for a token that is no one, such as where a party believes itself to be."""


class Cast:
    def __init__(self, tells_counters: bool = True) -> None:
        self._tells_counters = tells_counters
        self._initials: dict[str, str] = {}
        self._taken: set[str] = set()
        self._symbols: dict[str, int] = {}

    def members(self, look: Look, tokens: Mapping[str, Token], has_panels: bool) -> list[Member]:
        here = [actor for actor in look.world.names("actor") if look.scene_of(actor) == look.scene]
        found = {actor: self._actor(look, actor, tokens.get(actor), has_panels) for actor in here}
        for kind in (kind for kind in look.stack.acting_kinds if kind != "actor"):
            for name in look.world.names(kind):
                words = tokens[name].note if name in tokens else _changed_fields(look, name)
                found[name] = self._member(name, tokens[name].side if name in tokens else name)._replace(
                    words=printable(words)
                )
        strangers = (token for name, token in tokens.items() if name not in found)
        return [*found.values(), *(self._member(each.name, each.side)._replace(listed=False) for each in strangers)]

    def _member(self, name: str, side: str) -> Member:
        if name not in self._initials:
            self._initials[name] = next(each for each in _candidates(printable(name)) if each not in self._taken)
            self._taken.add(self._initials[name])
        if side not in self._symbols:
            # A side that is called "red" must not be the blue one.
            used, own = set(self._symbols.values()), _SYMBOL_FOR_COLOUR.get(side.lower(), 0)
            self._symbols[side] = next(each for each in chain([own], count()) if each not in used)
        symbol = self._symbols[side]
        return Member(printable(name), self._initials[name], printable(side), symbol)

    def _actor(self, look: Look, actor: str, token: Token | None, has_panels: bool) -> Member:
        health = look.health(actor)
        share = max(health[0], 0) / max(*health, 1) if health else _SHARE_FOR_WORD.get(look.health_in_words(actor), 1)
        state = (
            "down"
            if look.is_down(actor)
            else "out"
            if not look.in_play(actor)
            else "hidden"
            if look.is_hidden(actor)
            else "hindered" * bool(look.effects(actor))
        )
        words = [condition(look, actor, always=True)]
        if token and not look.is_private(actor):
            words += [each for each in token.note.split(", ") if not _repeats(each, words[0], look)]
        elif not (look.stack.health or has_panels):
            words.append(_changed_fields(look, actor))
        if self._tells_counters:
            words += [f"{each.name} {each.left}/{each.most}" for each in look.world.get(Inventory, actor).counters]
        told = printable(", ".join(filter(None, words)))
        return self._member(actor, look.side(actor))._replace(health=round(share, 2), state=state, words=told)


def _repeats(note: str, said: str, look: Look) -> bool:
    """A token's note often gives the health again."""
    field = look.stack.health.field.removesuffix("s") if look.stack.health else None
    return note.lower() in said.lower() or bool(field and field in note.lower())


def _changed_fields(look: Look, name: str) -> str:
    """For a ruleset that words nothing itself."""
    lines = look.stack.sheet(look.world.kind_of(name) or "")
    changing = (
        (field, value) for field, value in look.sheet(name).items() if field in lines and not lines[field].is_stat
    )
    return ", ".join(
        field if value is True else f"{field} {prose(value)}"
        for field, value in changing
        if value and field not in ("side", "out", "down")
    )


def _candidates(name: str) -> Iterator[str]:
    """Guard3 is G3, Old Tom is OT, and Archer is Ar, unless someone has that already."""
    stem, number = re.fullmatch(r"(.*?)\W*(\d{0,3})", name, re.DOTALL).groups()  # type: ignore[union-attr]
    words = re.findall(r"\w+", stem) or [stem or "?"]
    first, rest = words[0][0].upper()[:1], "".join(words)[1:]
    if number:
        yield from (f"{letters}{number}" for letters in (first, *(first + each for each in rest if len(number) < 2)))
    yield from (first + word[0].upper() for word in words[1:])
    yield from (first + letter for letter in rest or [""])
    yield from (f"{first}{n}" for n in count(1))
