"""Reaction windows: who is awaited, what they may answer, and what happens once they have."""

from collections.abc import Mapping, Sequence
from typing import Any

from turnlog.engine import limits
from turnlog.engine.audience import hidden_in
from turnlog.engine.core import vocabulary as core
from turnlog.engine.core.vocabulary import rules
from turnlog.engine.fields.data import Action, Event, Window, plain
from turnlog.engine.fields.markers import Name
from turnlog.engine.look import Look, OpenWindow, Refused, depth_key
from turnlog.engine.specs import ActionSpec, Rule
from turnlog.engine.templates import render
from turnlog.engine.turn import Turn
from turnlog.engine.world import World


@rules.action("pass")
class Pass(Action):
    """Decline to react in the open window."""


@rules.event("window-made", quiet=True, gm_only=True)
class WindowMade(Event):
    kind: str
    values: Mapping[str, Any]
    opener: str | None
    ticket: int
    awaiting: tuple[str, ...]
    until_first: bool


@rules.event("window-opened", "{about?{about} }Waiting for {awaiting:list}: {answers}.")
class WindowOpened(Event):
    window: str
    awaiting: tuple[Name, ...]
    answers: str
    about: str


@rules.event("window-answered", quiet=True, gm_only=True)
class WindowAnswered(Event):
    actor: str
    verb: str


@rules.event("window-closed", quiet=True, gm_only=True)
class WindowClosed(Event):
    pass


@rules.event("window-lapsed", "The {window} window lapses, because someone it concerns has left.")
class WindowLapsed(Event):
    window: str


@rules.event("passed", "{actor} passes.")
class Passed(Event):
    actor: Name


@rules.evolve
def made(world: World, event: WindowMade) -> None:
    world.put(OpenWindow(*event.__dict__.values()), depth_key(world.count(OpenWindow) + 1))


@rules.evolve
def answered(world: World, event: WindowAnswered) -> None:
    key = depth_key(world.count(OpenWindow))
    row = world.get(OpenWindow, key)
    taken = row.until_first and event.verb != "pass"
    awaiting = () if taken else tuple(name for name in row.awaiting if name != event.actor)
    world.update(OpenWindow, key, awaiting=awaiting, answers=(*row.answers, (event.actor, event.verb)))


@rules.evolve
def closed(world: World, event: WindowClosed) -> None:
    world.drop(OpenWindow, depth_key(world.count(OpenWindow)))


@rules.decide
def decline(turn: Turn, action: Pass) -> None:
    if turn.open_window_row() is None:
        turn.refuse(core.WAITING, "no reaction window is open, so there is nothing to pass on")
    turn.emit(Passed(action.actor), core.WAITING)


def open_window(turn: Turn, window: Window, rule: Rule, awaiting: Sequence[str], until_first: bool) -> None:
    spec = turn.stack.window_of[type(window)]
    depth = turn.world.count(OpenWindow) + 1
    if depth > limits.NESTING:
        template = "reaction windows are nested past the limit of {limit}"
        raise Refused(core.LIMIT, template, {"limit": limits.NESTING})
    values = plain(window)
    turn.emit(WindowMade(spec.name, values, turn.actor, turn.ticket, tuple(awaiting), until_first), rule)
    _follow_orders(turn, depth)
    row = turn.world.get(OpenWindow, depth_key(depth))
    if turn.world.count(OpenWindow) == depth and not awaited(turn, row):
        _close(turn, row)
        return
    turn.hold()
    if waiting := awaited(turn, row):
        # Those awaited must be told so, even where what is at stake is a secret.
        secret = turn.only is not None or any(hidden_in(turn.world, values))
        about = "" if secret else render(spec.text, values)
        only, turn.only = turn.only, None
        turn.emit(WindowOpened(spec.name, waiting, " or ".join(spec.answers), about), rule)
        turn.only = only


def awaited(look: Look, row: OpenWindow) -> tuple[str, ...]:
    return tuple(name for name in row.awaiting if _can_answer(look, name))


def admit(turn: Turn, row: OpenWindow, spec: ActionSpec) -> None:
    """Lets an action through while a window is open, as an answer to it or as one that is always allowed."""
    answers, waiting = turn.stack.windows[row.kind].answers, awaited(turn, row)
    if turn.actor in waiting and spec.name in answers:
        turn.emit(WindowAnswered(turn.actor, spec.name), core.WAITING)
    elif not spec.anytime:
        raise Refused(core.WAITING, None, {"awaiting": waiting, "answers": " or ".join(answers)})


def settle_windows(turn: Turn) -> None:
    """Closes each innermost window that awaits no one, and goes on with the action that opened it."""
    closed_in_a_row = 0
    while row := turn.open_window_row():
        depth = turn.world.count(OpenWindow)
        lapsed = _lapsed(turn, row)
        if not lapsed:
            _follow_orders(turn, depth)
            row = turn.world.get(OpenWindow, depth_key(depth))
            if turn.world.count(OpenWindow) > depth or awaited(turn, row):
                return
        closed_in_a_row += 1
        if closed_in_a_row > 2 * limits.NESTING:
            raise Refused(core.LIMIT, "reactions go on past the limit of {limit}", {"limit": limits.NESTING})
        turn.holding -= {row.ticket}
        with turn.resume(row.ticket, row.opener):
            if lapsed:
                turn.emit(WindowClosed(), core.WAITING)
                turn.emit(WindowLapsed(row.kind), core.WAITING)
            else:
                _close(turn, row)


def _can_answer(look: Look, name: str) -> bool:
    return look.in_play(name) or look.world.kind_of(name) not in (None, "actor")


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
    turn.nest()
    for go_on in turn.stack.closers.get(type(window), ()):
        go_on(turn, window, dict(row.answers))
    turn.depth -= 1


def _follow_orders(turn: Turn, depth: int) -> None:
    row = turn.world.get(OpenWindow, depth_key(depth))
    window = _window(turn, row)
    for actor in awaited(turn, row):
        if turn.world.count(OpenWindow) > depth or actor not in turn.world.get(OpenWindow, depth_key(depth)).awaiting:
            return
        orders = (order(turn, window, actor) for order in reversed(turn.stack.standing_orders.get(type(window), ())))
        answer = next((action for action in orders if action is not None), None)
        if answer is not None and (isinstance(answer, Pass) or not _answer_for(turn, answer)):
            turn.emit(WindowAnswered(actor, "pass"), core.WAITING)


def _answer_for(turn: Turn, action: Action) -> bool:
    """Carries out a standing order. One that the rules refuse is undone, and counts as a pass."""
    writes, events, rolls = len(turn.journal), len(turn.events), len(turn.rolls)
    outer, evolved = (turn.actor, turn.depth), turn.evolved
    turn.actor = action.actor
    try:
        turn.nest()
        turn.emit(WindowAnswered(action.actor, turn.stack.action_of[type(action)].name), core.WAITING)
        for guard in turn.stack.guards.get(type(action), ()):
            guard(turn, action)
        turn.stack.deciders[type(action)](turn, action)
    except Refused as refused:
        if refused.rule in (core.LIMIT, core.DICE):
            raise
        turn.world.roll_back(writes)
        del turn.events[events:], turn.rolls[rolls:]
        turn.evolved = evolved
        return False
    finally:
        turn.actor, turn.depth = outer
    return True
