"""Who acts now."""

from turnlog.kernel.look import Look
from turnlog.kernel.vocabulary import Pass
from turnlog.registry.specs import Next
from turnlog.schema.data import AnyAction
from turnlog.state.rows import FightState, OpenWindow


def awaited(look: Look, row: OpenWindow) -> tuple[str, ...]:
    """Those who have yet to answer a window, and still can."""
    return tuple(name for name in row.awaiting if look.in_play(name) or look.world.kind_of(name) not in (None, "actor"))


def who_is_next(look: Look) -> Next | None:
    """None once the encounter has ended, or when the rulesets have no more to do."""
    tables = look.world.tables
    if OpenWindow in tables and (row := look.open_window_row()):
        waiting = awaited(look, row)
        answers = " or ".join(look.stack.windows[row.kind].answers)
        return Next(waiting[:1], Pass(waiting[0]), f"waiting for {', '.join(waiting)}: {answers}") if waiting else None
    routine = look.stack.routine
    return routine(look) if routine and not look.world.get(FightState).ended else None


def may_while_down(look: Look, action: AnyAction) -> bool:
    """Someone who is down can always let their turn go by, whatever their game calls that."""
    if look.stack.action_of[type(action)].when_down:
        return True
    upcoming = who_is_next(look)
    return upcoming is not None and type(upcoming.then) is type(action)
