"""Work that is put off until it is first needed, which keeps start-up and long replays quick."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, Generic, TypeVar

K = TypeVar("K")
T = TypeVar("T")


class cached(Generic[T]):
    """`functools.cached_property`, without the lock that Python 3.11 takes for every instance of the class."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._name] = self._compute(instance)
        return value


class Memo(dict[K, T]):
    """Works out each key's value when it is first read. It is cheaper to set up than `functools.cache`."""

    __slots__ = ("_compute",)

    def __init__(self, compute: Callable[[K], T]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> T:
        self[key] = value = self._compute(key)
        return value


def pattern(source: str, flags: int = 0) -> Callable[[], re.Pattern[str]]:
    """A long regular expression that most runs never use."""
    return cache(lambda: re.compile(source, flags))
