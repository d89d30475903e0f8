"""Who may see a line, a roll or an event, and which names are hidden."""

import string
from collections.abc import Iterable, Iterator
from typing import Any

from turnlog.schema.data import Component, Data
from turnlog.schema.names import fold, row_key
from turnlog.state.world import World

Audience = tuple[Any, ...] | None
"""None for everyone. Otherwise the one actor and the one side that a viewer must be; either may be None.

Four rarer kinds follow those two Nones with a word and some names:

    AMONG    only these viewers
    OUTLINE  everyone, but only these sides get more than its sentence
    PRIVATE  everyone, but only these sides get the numbers of a private actor whom it names
    DECOY    it did not happen. Players are told it in place of a secret, except on these sides
"""

AMONG, OUTLINE, PRIVATE, DECOY = "among", "outline", "private", "decoy"
GM_ONLY = ("", None)

_WORD = frozenset(string.ascii_lowercase + string.digits)


class Concealed(Component):
    """An actor hidden from other sides. It outlasts the actor's removal, so that the name stays secret."""

    gm_only = True
    name: str
    side: str


class HiddenLengths(Component):
    """How long hidden names are, so that free text can be searched at a cost that their number does not raise."""

    gm_only = True
    lengths: tuple[int, ...] = ()


def hide(world: World, name: str, side: str) -> None:
    home = world.home
    home.put(Concealed(name, side), row_key(fold(name)))
    home.put(HiddenLengths(tuple(sorted({*home.get(HiddenLengths).lengths, len(fold(name))}))))
    world.shared.secretive = True


def show(world: World, name: str) -> None:
    world.home.drop(Concealed, row_key(fold(name)))


def concealment(world: World, name: str) -> Concealed | None:
    return world.home.find(Concealed, row_key(fold(name)))


def only(actor: str | None) -> Audience:
    """The audience of one actor's secret, or with None of the GM's."""
    return actor or "", None


def may_see(audience: Audience, viewer: str, side: str | None) -> bool:
    if audience is None or len(audience) == 2:
        return audience is None or (audience[0] in (None, viewer) and audience[1] in (None, side))
    _, _, kind, names = audience
    return viewer in names if kind == AMONG else kind != DECOY or side not in names


def special(kind: str, names: Iterable[str | None]) -> Audience:
    return None, None, kind, tuple(names)


def is_decoy(audience: Audience) -> bool:
    return audience is not None and len(audience) > 2 and audience[2] == DECOY


def cut_short(audience: Audience, side: str | None) -> str | None:
    """OUTLINE or PRIVATE, if someone of this side gets only part of it."""
    is_partial = audience is not None and len(audience) > 2 and audience[2] in (OUTLINE, PRIVATE)
    return audience[2] if audience and is_partial and side not in audience[3] else None


def entities_in(world: World, value: Any) -> list[str]:
    return [text for text in dict.fromkeys(texts_in(value)) if world.kind_of(text)]


def audience_of(world: World, value: Any, privy: Audience = None) -> Audience:
    """The audience of a value, which may already be confined to those who are `privy` to it."""
    sides = {hidden.side for hidden in hidden_in(world, value)}
    if len(sides) > 1:
        return GM_ONLY
    return (privy[0] if privy else None, sides.pop()) if sides else privy


def hidden_in(world: World, value: Any) -> Iterator[Concealed]:
    """The hidden actors that a value names, in a field or in the middle of free text."""
    home = world.home
    lengths = home.get(HiddenLengths).lengths
    for text in texts_in(value) if lengths else ():
        if any(text is typed for typed in world.shared.spoken):
            continue
        names = [fold(text)] if world.kind_of(text) or home.kind_of(text) else _phrases(fold(text), lengths)
        yield from (hidden for name in names if (hidden := home.find(Concealed, row_key(name))))


def _phrases(text: str, lengths: tuple[int, ...]) -> Iterator[str]:
    # Only Latin letters and digits join into words, because some scripts put no spaces between them.
    for start in range(len(text)):
        if not start or text[start - 1] not in _WORD or text[start] not in _WORD:
            for end in (start + length for length in lengths):
                if end == len(text) or (end < len(text) and (text[end] not in _WORD or text[end - 1] not in _WORD)):
                    yield text[start:end]


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Data):
        yield from texts_in(tuple(value.__dict__.values()))
    elif isinstance(value, dict):
        yield from texts_in(tuple(value.items()))
    elif isinstance(value, tuple):
        for item in value:
            yield from texts_in(item)
