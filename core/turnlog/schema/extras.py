"""The fields that any action takes, beside its own."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import attrs

from turnlog.schema.data import Data
from turnlog.schema.literals import quote, write
from turnlog.schema.markers import FreeText

RESERVED = ("dice", "total", "successes", "adjust", "waive", "reason", "note", "secret")

Report = tuple[str, str, tuple[int, ...]]
"""A roll's name ("" for the main one), its roller ("" for anyone) and its faces."""

_KEYS = {
    "dice": "dice",
    "total": "total",
    "successes": "successes",
    "adjust": "adjust",
    "waive": "waive",
    "reason": "reason",
    "note": "note",
    "secret": "secret",
    "added": "added",
    "explicit": "spelt_out",
    "non_strict": "lenient",
    "scene": "scene",
    "ruleset": "ruleset",
    "bot": "bot",
    "totals": "totals",
    "pastes": "pastes",
    "adopts": "adopts",
    "replays": "replays",
    "seat": "seat",
    "by_player": "by_player",
    "posted": "posted",
    "post": "post",
    "queued": "queued",
    "continues": "continues",
}
"""The key that a log stores each attribute under. An attribute may be renamed, and a key never."""
_ATTRIBUTES = {key: attribute for attribute, key in _KEYS.items()}


class Extras(Data):
    dice: tuple[Report, ...] = ()
    total: int | None = None
    successes: int | None = None
    adjust: tuple[tuple[str, Fraction], ...] = ()
    waive: tuple[str, ...] = ()
    reason: FreeText = ""
    note: FreeText = ""
    secret: bool = False
    added: Mapping[str, Any] = attrs.field(factory=dict)
    """Fields that other rulesets add to the verb."""
    explicit: tuple[str, ...] = ()
    """Fields that were typed although they hold their default, so that the line prints as it was meant."""
    non_strict: bool = False
    """A wrong number of faces refuses nothing, as in a what-if."""

    scene: str | None = None
    """The scene that a GM's line is for, if it says; "" is the world outside scenes."""
    ruleset: str = ""
    """Whose verb it is, where the bare word would mean another's."""
    bot: FreeText = ""
    """The bot that chose it."""
    totals: tuple[tuple[str, str, int], ...] = ()
    """Results that were reported for rolls by name: the roll, its roller ("" for anyone) and the total."""
    pastes: tuple[tuple[str, str, str], ...] = ()
    """Dice bots' lines, each after its roll's name and roller."""
    adopts: int | None = None
    """On a rewind that adopts a what-if: how many records follow to replay play."""
    replays: int | None = None
    """On each of those: the number of the record that it stands for, or 0 if it was inserted."""
    seat: FreeText = ""
    """Who posted it."""
    by_player: bool = False
    posted: str = ""
    """When, in UTC. Nothing that decides an action reads it."""
    post: str = ""
    """Stands for the post's id, so that a repeat of the post is known."""
    queued: bool = False
    """It is the next line of its actor's queue."""
    continues: bool = False
    """It came of the same post or line as the record before it."""

    @property
    def reports_dice(self) -> bool:
        return bool(self.dice or self.totals or self.pastes) or self.total is not None or self.successes is not None

    def without_dice(self) -> "Extras":
        return self.but(dice=(), totals=(), pastes=(), total=None, successes=None)

    def given(self) -> dict[str, Any]:
        """The attributes that differ from their defaults."""
        return {name: value for name, value in self.__dict__.items() if value != NO_EXTRAS.__dict__[name]}

    def stored(self) -> dict[str, Any]:
        return {_KEYS[name]: value for name, value in self.given().items()}

    @staticmethod
    def restored(stored: Mapping[str, Any]) -> "Extras":
        return NO_EXTRAS.but(**{_ATTRIBUTES[key]: value for key, value in stored.items()})

    def words(self) -> list[str]:
        """These fields as they are typed."""
        if self.bot and self == _by_bot(self.bot):
            return []
        words = [f"{name}={write(value)}" for name, value in self.added.items()]
        paste = "core.paste" if "core.paste" in self.explicit else "paste"
        words += [f"{_path(paste, name, roller)}={quote(text)}" for name, roller, text in self.pastes]
        words += [f"{_path('dice', name, roller)}={write(faces)}" for name, roller, faces in self.dice]
        words += [f"{_path('total', name, roller)}={total}" for name, roller, total in self.totals]
        words += [f"{name}={value}" for name in ("total", "successes") if (value := getattr(self, name)) is not None]
        words += [f"adjust.{name}={'+' if change >= 0 else ''}{write(change)}" for name, change in self.adjust]
        words += [f"waive={write(self.waive)}"] if self.waive else []
        if self.scene is not None:
            words.append(f"{'core.' * ('core.scene' in self.explicit)}scene={write(self.scene or None)}")
        words += ["secret=yes"] if self.secret else []
        return words + [f"{name}={quote(text)}" for name in ("reason", "note") if (text := getattr(self, name))]


@lru_cache(maxsize=16)
def _by_bot(bot: str) -> Extras:
    return Extras(bot=bot)


def _path(field: str, roll: str, roller: str) -> str:
    return ".".join(filter(None, (field, roll, roller and write(roller))))


NO_EXTRAS = Extras()
