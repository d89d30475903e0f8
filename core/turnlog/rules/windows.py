"""Reaction windows: who is awaited, what they may answer, and what happens once they have."""

from collections.abc import Mapping, Sequence
from typing import Any

from turnlog import limits
from turnlog.kernel import vocabulary as core
from turnlog.kernel.look import Look, Refused
from turnlog.kernel.play import awaited
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import Pass, rules
from turnlog.registry.specs import Rule
from turnlog.registry.stack import Stack
from turnlog.rules.tasks import Paused, paused_tasks, work_through
from turnlog.schema.data import Action, Event, Window, plain
from turnlog.schema.markers import Name, Unlisted
from turnlog.schema.names import row_key
from turnlog.schema.sentences import render
from turnlog.state.rows import OpenWindow
from turnlog.state.secrets import entities_in
from turnlog.state.world import World


@rules.event("window-made", quiet=True, gm_only=True)
class WindowMade(Event):
    kind: str
    values: Mapping[str, Any]
    opener: str | None
    ticket: int
    awaiting: tuple[str, ...]
    until_first: bool


@rules.event(
    "window-opened",
    "{about?{about} }Waiting for {awaiting:list}: {answers}.",
    public="Waiting for {awaiting:list}: {answers}.",
    always_told=True,
)
class WindowOpened(Event):
    window: str
    awaiting: tuple[Name, ...]
    answers: str
    about: str
    concerns: Unlisted[tuple[str, ...]] = ()
    """Those whom `about` may name."""
    discreet: Unlisted[bool] = False


@rules.event("window-answered", quiet=True, gm_only=True)
class WindowAnswered(Event):
    actor: str
    verb: str


@rules.event("window-changed", quiet=True, gm_only=True)
class WindowChanged(Event):
    kind: str
    values: Mapping[str, Any]


@rules.event("window-closed", quiet=True, gm_only=True)
class WindowClosed(Event):
    pass


@rules.event("window-lapsed", "The {window} window lapses, because someone it concerns has left.")
class WindowLapsed(Event):
    window: str


@rules.event("passed", "{actor} passes.")
class Passed(Event):
    actor: Name
    discreet: Unlisted[bool] = False


@rules.evolve
def made(world: World, event: WindowMade) -> None:
    world.put(
        OpenWindow(event.kind, event.values, event.opener, event.ticket, event.awaiting, event.until_first),
        row_key(world.count(OpenWindow) + 1),
    )


@rules.evolve
def answered(world: World, event: WindowAnswered) -> None:
    key = row_key(world.count(OpenWindow))
    row = world.get(OpenWindow, key)
    taken = row.until_first and event.verb != "pass"
    awaiting = () if taken else tuple(name for name in row.awaiting if name != event.actor)
    world.update(OpenWindow, key, awaiting=awaiting, answers=(*row.answers, (event.actor, event.verb)))


@rules.evolve
def changed(world: World, event: WindowChanged) -> None:
    world.update(OpenWindow, row_key(world.count(OpenWindow)), values=event.values)


@rules.evolve
def closed(world: World, event: WindowClosed) -> None:
    key = row_key(world.count(OpenWindow))
    world.drop(OpenWindow, key)
    world.drop(Paused, key)


@rules.decide
def decline(turn: Turn, action: Pass) -> None:
    if (row := turn.open_window_row()) is None:
        turn.refuse(core.WAITING, "no reaction window is open, so there is nothing to pass on")
    turn.emit(Passed(action.actor, is_discreet(turn.stack, row)), core.WAITING)


def is_discreet(stack: Stack, row: OpenWindow) -> bool:
    return bool(stack.windows[row.kind].shape.cls.is_discreet)


def open_window(turn: Turn, window: Window, rule: Rule, awaiting: Sequence[str], until_first: bool) -> None:
    spec = turn.stack.window_of[type(window)]
    depth = turn.world.count(OpenWindow) + 1
    if depth > limits.NESTING:
        template = "reaction windows are nested past the limit of {limit}"
        raise Refused(core.LIMIT, template, {"limit": limits.NESTING})
    values = plain(window)
    turn.emit(WindowMade(spec.name, values, turn.actor, turn.rolls.ticket, tuple(awaiting), until_first), rule)
    _follow_orders(turn, depth)
    row = turn.world.get(OpenWindow, row_key(depth))
    if turn.world.count(OpenWindow) == depth and not awaited(turn, row):
        _close(turn, row)
        return
    turn.hold()
    turn.pauses += (depth,)
    if waiting := awaited(turn, row):
        about, concerns = render(spec.text, values), tuple(entities_in(turn.world, window))
        turn.emit(
            WindowOpened(spec.name, waiting, " or ".join(spec.answers), about, concerns, window.is_discreet), rule
        )


def change_window(turn: Turn, window: Window, rule: Rule) -> None:
    """Puts a changed copy in the open window's place. It is how an answer hands its result to `closes`."""
    if turn.window(type(window)) is None:
        raise ValueError(f"the open window is not a {type(window).__name__}")
    turn.emit(WindowChanged(turn.stack.window_of[type(window)].name, plain(window)), rule)


def admit(turn: Turn) -> None:
    """Lets an action through while a window is open, as an answer to it or as one that is always allowed."""
    if not turn.world.tables.get(OpenWindow):
        return
    spec = turn.decision.spec
    row = turn.world.get(OpenWindow, row_key(turn.world.count(OpenWindow)))
    window, waiting = turn.stack.windows[row.kind], awaited(turn, row)
    if turn.actor in waiting and spec.name in (*window.answers, *window.also):
        turn.emit(WindowAnswered(turn.actor, spec.name), core.WAITING)
    elif not spec.anytime:
        is_theirs = any(turn.side(each) == turn.side(turn.actor or "") for each in waiting)
        if turn.extras.by_player and is_discreet(turn.stack, row) and not is_theirs:
            raise Refused(core.WAITING, "waiting for the GM", {})
        raise Refused(core.WAITING, None, {"awaiting": waiting, "answers": " or ".join(window.answers)})


def settle_windows(turn: Turn) -> None:
    """Closes each innermost window that awaits no one, and goes on with the action that opened it."""
    closed_in_a_row = 0
    while row := turn.open_window_row():
        depth = turn.world.count(OpenWindow)
        lapsed = _lapsed(turn, row)
        if not lapsed:
            _follow_orders(turn, depth)
            row = turn.world.get(OpenWindow, row_key(depth))
            if turn.world.count(OpenWindow) > depth or awaited(turn, row):
                return
        closed_in_a_row += 1
        if closed_in_a_row > 2 * limits.NESTING:
            raise Refused(core.LIMIT, "reactions go on past the limit of {limit}", {"limit": limits.NESTING})
        asked, paused = len(turn.upcoming), len(turn.pauses)
        close_window(turn, lapsed)
        if len(turn.upcoming) > asked:
            work_through(turn, asked, paused)


def close_window(turn: Turn, has_lapsed: bool = False) -> None:
    """Closes the innermost window, and asks again for the tasks that waited for it."""
    row, waited = turn.open_window_row(), paused_tasks(turn, turn.world.count(OpenWindow))
    assert row is not None
    turn.rolls.holding -= {row.ticket, *(each.ticket for each in waited)}
    with turn.resume(row.ticket, row.opener):
        if has_lapsed:
            turn.emit(WindowClosed(), core.WAITING)
            turn.emit(WindowLapsed(row.kind), core.WAITING)
        else:
            _close(turn, row)
    if has_lapsed:
        for each in waited:
            turn.release(each.ticket)
    else:
        turn.upcoming += waited


def _window(look: Look, row: OpenWindow) -> Any:
    return look.stack.windows[row.kind].shape.build(row.values)


def _lapsed(turn: Turn, row: OpenWindow) -> bool:
    try:
        turn.stack.windows[row.kind].shape.rename(_window(turn, row), turn.resolve)
    except Refused:
        return True
    return False


def _close(turn: Turn, row: OpenWindow) -> None:
    window = _window(turn, row)
    turn.emit(WindowClosed(), core.WAITING)
    closers = [closer for cls in type(window).__mro__ for closer in turn.stack.closers.get(cls, ())]
    turn.nested(closers, window, dict(row.answers))


def _follow_orders(turn: Turn, depth: int) -> None:
    row = turn.world.get(OpenWindow, row_key(depth))
    window = _window(turn, row)
    for actor in awaited(turn, row):
        if turn.world.count(OpenWindow) > depth or actor not in turn.world.get(OpenWindow, row_key(depth)).awaiting:
            return
        orders = (order(turn, window, actor) for order in reversed(turn.stack.standing_orders.get(type(window), ())))
        answer = next((action for action in orders if action is not None), None)
        # A standing order that the rules refuse counts as a pass.
        if answer is not None and (isinstance(answer, Pass) or not turn.attempt(answer.actor, _answer_with, answer)):
            turn.emit(WindowAnswered(actor, "pass"), core.WAITING)


def _answer_with(turn: Turn, action: Action) -> None:
    turn.emit(WindowAnswered(action.actor, turn.stack.action_of[type(action)].name), core.WAITING)
    turn.carry_out(action)
