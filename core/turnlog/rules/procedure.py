"""The steps that every action goes through, in order."""

from turnlog.kernel import trying
from turnlog.kernel.turn import Turn
from turnlog.registry.games import USING
from turnlog.registry.procedure import Procedure
from turnlog.rules import admission, arms, ending, health, modifiers, tasks, windows
from turnlog.rules.abilities.modifying import modified_calculation
from turnlog.rules.abilities.triggers import pass_through, reach


def let_the_game_decide(turn: Turn) -> None:
    """The game's own guards and decider. Fields that the line left unsaid come from the arm, and then the sheet."""
    decision = turn.decision
    if decision.spec is turn.stack.armed_verb and USING.name in decision.extras.added:
        with arms.wielding(turn) as action:
            turn.carry_out(arms.with_sheet_defaults(turn, action))
    elif decision.spec.from_sheet:
        turn.carry_out(arms.with_sheet_defaults(turn, decision.action))
    else:
        turn.carry_out(decision.action)


def account_for_reports(turn: Turn) -> None:
    """Keeps the reported dice and overrides that a later record will need, and tells of those that nothing used."""
    if turn.rolls.holding:
        turn.decision.waits = turn.rolls.holding
    if turn.rolls.own is None and turn.rolls.resumed is None:
        return
    for event, rule, origin in turn.rolls.accounts(turn.origin, turn.stack.book.secret_rolls):
        with turn.coming_from(origin):
            turn.emit(event, rule)


PROCEDURE = Procedure(
    steps=(
        admission.resolve_names,
        admission.take_extras,
        admission.require_able,
        windows.admit,
        modifiers.explain,
        let_the_game_decide,
        health.review_looks,
        ending.settle,
        modifiers.explain_the_rest,
        account_for_reports,
    ),
    while_resumed=arms.while_resumed,
    open_window=windows.open_window,
    work_through=tasks.work_through,
    reach=reach,
    pass_through=pass_through,
    modify=modified_calculation,
    allows=trying.would_accept,
    after=trying.after,
)
