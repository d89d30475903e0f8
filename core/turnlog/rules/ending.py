"""What follows any action: answered windows close, a fight that is over ends, and the turn passes on."""

from turnlog.kernel import vocabulary as core
from turnlog.kernel.decision import IN_THE_OPEN
from turnlog.kernel.turn import Turn
from turnlog.rules.tasks import work_through
from turnlog.rules.windows import settle_windows
from turnlog.state.rows import IN_PLAY, Away, FightState, Helpless, OpenWindow, Standing
from turnlog.state.world import World

_NO_TURN_PASSES = (core.Outside, core.Aside)


def settle(turn: Turn, whatever_the_verb: bool = False) -> None:
    decision, tables = turn.decision, turn.world.tables
    if isinstance(decision.action, _NO_TURN_PASSES) and not whatever_the_verb:
        return
    if turn.upcoming:
        work_through(turn, 0, len(turn.pauses))
    if tables.get(OpenWindow):
        settle_windows(turn)
    # Whose turn comes next, and who has won, are no one's secret.
    origin, turn.origin = turn.origin, IN_THE_OPEN
    if decision.needs_victory_check:
        _end_if_one_side_is_left(turn)
    for settler in turn.stack.settlers:
        # What a turn's start sets off may end that turn, so a settler that asks for tasks is run again after them.
        while not tables.get(OpenWindow):
            paused = len(turn.pauses)
            settler(turn)
            if had_tasks := bool(turn.upcoming):
                work_through(turn, 0, paused)
            if decision.needs_victory_check:
                _end_if_one_side_is_left(turn)
            if not had_tasks:
                break
    turn.origin = origin


def _end_if_one_side_is_left(turn: Turn) -> None:
    if turn.world.scene not in turn.decision.needs_victory_check:
        return
    turn.decision.needs_victory_check -= {turn.world.scene}
    contest = turn.world.get(FightState)
    if turn.stack.contest and contest.several and not contest.ended and _may_be_over(turn.world):
        away = [
            name
            for name, row in turn.world.all(Away).items()
            if not row.was_out and turn.world.kind_of(name) == "actor"
        ]
        left = list(dict.fromkeys(turn.side(actor) for actor in (*turn.actors(), *away) if not turn.is_down(actor)))
        if len(left) <= 1:
            turn.emit(core.EncounterEnded(next(iter(left), None)), core.ENDING)


def _may_be_over(world: World) -> bool:
    return world.buckets(IN_PLAY) <= 1 or any(not world.get(Standing, actor).out for actor in world.all(Helpless))
