"""Matching what people type to what they mean."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache

INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff\xad\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
"""What chat programs slip into pasted text: zero-width spaces, soft hyphens and marks of direction."""

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("’‘‛ʼʻ`´′", "'") | dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys(INVISIBLE, "")
)


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """One spelling for every letter case, normal form and kind of apostrophe."""
    decomposed = unicodedata.normalize("NFKD", name.translate(_LOOK_ALIKES))
    return " ".join(unicodedata.normalize("NFKC", decomposed.casefold()).split())


def keyword(word: str) -> str:
    """The spelling of a verb, field or choice."""
    return fold(word).replace("_", "-")


@lru_cache(maxsize=4096)
def script_name(attribute: str) -> str:
    """`weapon_damage` is typed `weapon-damage`, and `from_` is typed `from`."""
    return attribute.rstrip("_").replace("_", "-")


def nearest(word: str, known: Iterable[str], cutoff: float = 0.5) -> str | None:
    from difflib import get_close_matches

    spellings = {fold(name): name for name in known}
    matches = get_close_matches(fold(word)[:80], spellings, n=1, cutoff=cutoff)
    return spellings[matches[0]] if matches else None


class NameIndex:
    """Narrows many names to those worth comparing with a word: a typing slip spares its start or its end."""

    REACH = 50

    def __init__(self, names: Iterable[str]) -> None:
        self._forward = sorted((fold(name), name) for name in names)
        self._backward = sorted((folded[::-1], name) for folded, name in self._forward)

    def around(self, word: str) -> list[str]:
        near: dict[str, None] = {}
        for entries, spelling in ((self._forward, fold(word)), (self._backward, fold(word)[::-1])):
            place = bisect_left(entries, (spelling, ""))
            near |= {name: None for _, name in entries[max(place - self.REACH, 0) : place + self.REACH]}
        return list(near)


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """The message for a word that is none of the known ones."""
    choices = sorted(known)
    message = f'unknown {what} "{shorten(word)}"'
    if guess := nearest(word, choices, 0.6):
        return f'{message}; did you mean "{guess}"?'
    return f"{message}; known: {', '.join(choices)}" if 0 < len(choices) <= 40 else message


def shorten(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."


def row_key(*parts: object) -> str:
    """The key of a row that belongs to no entity. No name holds a line break, so removing an entity never drops it."""
    return ("\n%s" * len(parts)) % parts


def parts_of(key: str) -> tuple[str, ...]:
    """What a row's key was made from."""
    return tuple(key.split("\n"))
