"""Answers that are kept until the rows that they rest on change."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from turnlog.state.world import NO_ROWS, Table

L = TypeVar("L")
T = TypeVar("T")


def remembered(compute: Callable[[L, str], T]) -> Callable[[L, str], T]:
    """For `f(look, actor)` that reads only that actor's rows, and none that is `fleeting`. Do not change its result.

    Called with ANY_ROWS in place of an actor, it may read anyone's rows.
    """

    @wraps(compute)
    def recall(look: Any, actor: str) -> T:
        world = look.world
        try:
            value: T = world.memos[actor][compute, look.stack]
        except KeyError:
            value = compute(look, actor)
            if world.memos is NO_ROWS:
                world.memos = Table({}, world.shared.token)
            world.memos.setdefault(actor, {})[compute, look.stack] = value
        return value

    return recall
