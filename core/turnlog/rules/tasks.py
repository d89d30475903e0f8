"""Tasks: the parts of an action that come one after another, and that wait while a reaction window is open."""

from collections.abc import Mapping
from typing import Any

from turnlog import limits
from turnlog.kernel import vocabulary as core
from turnlog.kernel.look import Look, Refused
from turnlog.kernel.refusal import Refusal
from turnlog.kernel.turn import QueuedTask, Turn
from turnlog.kernel.vocabulary import rules
from turnlog.registry.stack import Stack
from turnlog.schema.data import Component, Event, Task, plain
from turnlog.schema.markers import FreeText
from turnlog.schema.names import row_key
from turnlog.schema.shape import shape_of
from turnlog.state.world import World


class Paused(Component):
    """The tasks that wait for the open window of the same key, in the order that they will be done."""

    fleeting = True
    gm_only = True
    tasks: tuple[Any, ...] = ()


@rules.event("tasks-paused", quiet=True, gm_only=True)
class TasksPaused(Event):
    depth: int
    tasks: tuple[Any, ...]


@rules.event("went-no-further", "That goes no further: {why}.", private="")
class WentNoFurther(Event):
    why: FreeText


def stored_task(stack: Stack, task: Task) -> tuple[str, dict[str, Any]]:
    return stack.book.tasks[type(task)][0], plain(task)


def restored_task(stack: Stack, name: str, fields: Mapping[str, Any]) -> Any:
    cls = next(cls for cls, (known, _) in stack.book.tasks.items() if known == name)
    return shape_of(cls, False).build(fields)


def paused_tasks(look: Look, depth: int) -> list[QueuedTask]:
    stored = look.world.get(Paused, row_key(depth)).tasks
    return [QueuedTask(restored_task(look.stack, *task), *whose) for task, *whose in stored]


def work_through(turn: Turn, asked: int = 0, paused: int = 0) -> None:
    """Does each task that was asked for after the first `asked`. What a task asks for comes before the rest."""
    waiting: list[QueuedTask] = []
    outer, turn.waiting = turn.waiting, waiting
    try:
        for _ in range(limits.TASKS):
            waiting += reversed(turn.upcoming[asked:])
            del turn.upcoming[asked:]
            if not waiting:
                return
            if len(turn.pauses) > paused:
                _pause(turn, waiting)
                return
            _do(turn, waiting.pop())
    finally:
        turn.waiting = outer
    raise Refused(core.LIMIT, "abilities set each other off past the limit of {limit} steps", {"limit": limits.TASKS})


def _do(turn: Turn, queued: QueuedTask) -> None:
    handler = turn.stack.book.tasks[type(queued.task)][1]
    if queued.scene != turn.world.scene:
        with turn.within(queued.scene):
            _do(turn, queued)
    elif queued.ticket != turn.decision.id:
        # What an earlier line began cannot refuse this one, or its window could never be answered.
        with turn.resume(queued.ticket, queued.actor):
            turn.attempt(queued.actor, handler, queued.task, otherwise=_go_no_further)
    elif queued.ticket != turn.rolls.ticket:
        with turn.resume(queued.ticket, queued.actor):
            handler(turn, queued.task)
    elif queued.actor == turn.actor:
        handler(turn, queued.task)
    else:
        outer = turn.actor, turn.origin
        turn.actor, turn.origin = queued.actor, turn.origin._replace(actor=queued.actor)
        try:
            handler(turn, queued.task)
        finally:
            turn.actor, turn.origin = outer


def _go_no_further(turn: Turn, refused: Refused) -> None:
    turn.emit_for_gm(WentNoFurther(Refusal.of(refused).text), refused.rule)


def _pause(turn: Turn, waiting: list[QueuedTask]) -> None:
    stored = ((stored_task(turn.stack, each.task), each.ticket, each.actor, each.scene) for each in reversed(waiting))
    turn.emit(TasksPaused(turn.pauses[-1], tuple(stored)), core.WAITING)
    turn.rolls.holding |= {each.ticket for each in waiting}


@rules.evolve
def tasks_paused(world: World, event: TasksPaused) -> None:
    key = row_key(event.depth)
    world.put(Paused(world.get(Paused, key).tasks + event.tasks), key)
