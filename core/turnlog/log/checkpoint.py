"""The world at one record of a long log, kept in a file beside it so that opening it need not replay it all.

It is only a cache. One that is missing, damaged, of another log or of other rules is ignored.
"""

import sys
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgpack

from turnlog.errors import InputError
from turnlog.log import files
from turnlog.log.log import Log
from turnlog.log.wire import MALFORMED
from turnlog.schema.data import Data
from turnlog.state.world import World

_COLLECTIONS: dict[str, Any] = {each.__name__: each for each in (tuple, list, set, frozenset)}


class Checkpoint:
    def __init__(self, log: Path, rules: bytes) -> None:
        """`rules` changes whenever the rulesets' code or options do."""
        real = log.resolve()
        self.path, self._rules = real.with_name(f"{real.name}.checkpoint"), rules

    def read(self, log: Log) -> tuple[int, World] | None:
        with suppress(OSError, *MALFORMED):
            n, seal, body = msgpack.unpackb(self.path.read_bytes())
            if 0 < n <= len(log) and seal == self._seal(log, n, body):
                return n, _world_of(msgpack.unpackb(body))
        return None

    def write(self, log: Log, n: int, world: World) -> None:
        """It gives up if the folder is read-only, or a ruleset keeps a value of a kind that it does not know."""
        with suppress(InputError, TypeError, ValueError, OverflowError):
            rows = [
                (place.scene, [(key, _packed(row)) for table in place.tables.values() for key, row in table.items()])
                for place in world.everywhere()
            ]
            body = msgpack.packb(rows)
            files.write_whole(self.path, [msgpack.packb([n, self._seal(log, n, body), body])], mode=0o600)

    def _seal(self, log: Log, n: int, body: bytes) -> bytes:
        return sha256(sha256(self._rules).digest() + log.link(n) + body).digest()


def _world_of(places: list[Any]) -> World:
    home = World()
    for scene, rows in places:
        world = home.open_scene(scene) if scene else home
        for key, row in rows:
            world.put(_unpacked(row), key)
    return home


def _packed(value: Any) -> Any:
    """A plain value is itself, and any other is a list that starts with its kind."""
    cls = type(value)
    if value is None or cls in (str, int, bool, bytes, float):
        return value
    if cls is Fraction:
        return ["fraction", value.numerator, value.denominator]
    if cls is dict:
        return ["dict", *([_packed(key), _packed(item)] for key, item in value.items())]
    if cls in _COLLECTIONS.values():
        return [cls.__name__, *map(_packed, value)]
    if isinstance(value, type):
        return ["class", _name_of(value)]
    return ["instance", _name_of(cls), *map(_packed, vars(value).values() if isinstance(value, Data) else value)]


def _unpacked(stored: Any) -> Any:
    if type(stored) is not list:
        return stored
    kind, *parts = stored
    if kind == "fraction":
        return Fraction(*parts)
    if kind == "dict":
        return {_unpacked(key): _unpacked(item) for key, item in parts}
    if kind in _COLLECTIONS:
        return _COLLECTIONS[kind](map(_unpacked, parts))
    cls = _class_named(parts[0])
    return cls if kind == "class" else cls(*map(_unpacked, parts[1:]))


def _name_of(cls: type) -> str:
    name = f"{cls.__module__}:{cls.__qualname__}"
    with suppress(LookupError, AttributeError):
        if _class_named(name) is cls:
            return name
    raise TypeError(f"{name} cannot be found by its name")


def _class_named(name: str) -> Any:
    """Only a class of plain data that is already loaded, so that a file from a stranger runs no code."""
    module, _, path = name.partition(":")
    cls: Any = reduce(getattr, path.split("."), sys.modules[module])
    if not (isinstance(cls, type) and (issubclass(cls, Data) or (issubclass(cls, tuple) and hasattr(cls, "_fields")))):
        raise TypeError(f"{name} is not plain data")
    return cls
