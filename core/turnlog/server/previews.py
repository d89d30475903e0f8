"""What a line would do, before it is declared: its path or its area, whom it provokes, and its odds in short."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from turnlog.analysis.odds.reckoning import odds_of_lines
from turnlog.errors import InputError, OutOfTime, PluginError
from turnlog.kernel.look import Look
from turnlog.kernel.play import who_is_next
from turnlog.rules.windows import WindowOpened
from turnlog.schema.data import AnyAction, Event
from turnlog.schema.sentences import render
from turnlog.script.actions import read_action
from turnlog.script.steps import Counted
from turnlog.script.words import one_line
from turnlog.server.limits import ODDS_RUNS, ODDS_TRIALS
from turnlog.text.prose import printable
from turnlog.viewer.moments import Painter, Shape

_MOST_WINDOWS = 20


def preview(look: Look, line: str, with_odds: bool) -> dict[str, Any]:
    """`look` is the seat's own, so nothing here can tell a secret. The odds can take long, so they are asked apart."""
    try:
        if with_odds:
            return {"odds": printable(odds_of_lines(look, [line], (), ODDS_RUNS, most=ODDS_TRIALS).in_short())}
        action, extras = read_action(look.stack, one_line(line), Path(), Counted(look.world))
        return {} if extras.added else _course_of(look, action)
    except InputError as error:
        text = str(error).removeprefix("it would be refused: ")
        return {"obstacle": printable(text[:1].upper() + text[1:]), "isRefused": text != str(error)}
    except (OutOfTime, PluginError):
        return {}


def _course_of(look: Look, action: AnyAction) -> dict[str, Any]:
    """Whoever could react is taken to pass."""
    events, shapes, after = list[Event](), list[Shape](), look.after(action)
    for _ in range(_MOST_WINDOWS):
        if after.refused:
            break
        events += after.events
        drawn = Painter().moment(after.look, after.events).shapes
        shapes += [each for each in drawn if each.style in ("path", "highlight")]
        upcoming = who_is_next(after.look) if after.look.open_window_row() else None
        if upcoming is None or upcoming.then is None:
            break
        after = after.look.after(upcoming.then)
    actor, caught = (
        action.actor or "",
        [name for each in events if getattr(each, "area", None) for name in vars(each)["targets"]],
    )
    friends = [name for name in caught if look.side(name) == look.side(actor)]
    is_a_move = any(each.style == "path" for each in shapes) and not look.stack.action_of[type(action)].rolls
    shapes = [
        each
        for each in shapes
        if is_a_move or (each.style == "highlight" and any(getattr(one, "area", None) for one in events))
    ]
    return {"shapes": shapes, "marked": friends, "notes": [*_notes(actor, events, caught, friends, is_a_move)]}


def _notes(
    actor: str, events: list[Event], caught: list[str], friends: list[str], is_a_move: bool
) -> Iterator[tuple[str, str]]:
    own = [vars(each) for each in events if getattr(each, "actor", None) == actor and hasattr(each, "to")]
    for unit in ("feet", "spaces") if is_a_move else ():
        if far := sum(each[unit] for each in own if type(each.get(unit)) is int):
            yield f"{far} {unit}", ""
            break
    waits = (each for each in events if isinstance(each, WindowOpened) and not each.discreet)
    if is_a_move and (provoked := tuple(dict.fromkeys(name for each in waits for name in each.awaiting))):
        yield printable(render("Provokes {names:list}", {"names": provoked})), "warn"
    if foes := tuple(name for name in caught if name not in friends):
        yield printable(render("Catches {names:list}", {"names": foes})), ""
    if friends:
        yield printable(render("Catches your own: {names:list}", {"names": tuple(friends)})), "warn"
