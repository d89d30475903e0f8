"""What the kernel is given to run, so that it need not know what those things do."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

import attrs

from turnlog.registry.calculations import Calculation
from turnlog.registry.specs import Rule
from turnlog.schema.data import AnyAction, Moment, Window

if TYPE_CHECKING:
    from turnlog.kernel.look import Look
    from turnlog.kernel.trying import After, Reported
    from turnlog.kernel.turn import Turn


@attrs.frozen
class Procedure:
    """How any action is decided, whatever the game. `turnlog.rules.procedure` has the one in use."""

    steps: tuple[Callable[[Turn], None], ...]
    """Run in order for every action. Any of them may refuse it."""
    while_resumed: Callable[[Turn], AbstractContextManager[None]]
    """Restores what an earlier action had in force, for as long as it is being played out."""
    open_window: Callable[[Turn, Window, Rule, Sequence[str], bool], None]
    work_through: Callable[[Turn, int, int], None]
    """Does the tasks that were asked for after so many of them, and after so many pauses."""
    reach: Callable[[Turn, Moment], None]
    pass_through: Callable[[Turn, Moment], Moment]
    modify: Callable[[Look, Calculation[..., Any], Any, tuple[Any, ...], list[Any] | None], Any]
    """A calculation's value after abilities."""
    allows: Callable[[Look, AnyAction], bool]
    after: Callable[[Look, AnyAction, Reported | None, int], After]
