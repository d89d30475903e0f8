"""The moments that any fight has. A game passes through them, and so one add-on serves every game."""

from typing import TypeVar, cast

from turnlog.kernel import vocabulary as core
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import rules
from turnlog.schema.data import Moment
from turnlog.schema.markers import Name

M = TypeVar("M", bound=Moment)


@rules.moment("about-to-hit", "{attacker} would hit {target}.", changes={"hits": "the attack {after?hits|misses}"})
class AboutToHit(Moment):
    """An attack has been rolled, and would hit. A handler turns it aside with `hits=False`."""

    attacker: Name
    target: Name
    hits: bool = True


@rules.moment(
    "about-to-hurt",
    "{target} is about to be hurt.",
    about="target",
    changes={"amount": "the damage goes from {before} to {after}"},
)
class AboutToHurt(Moment):
    """Damage has been worked out, in the game's own units. A handler may change the `amount`."""

    source: Name | None
    target: Name
    amount: int
    type: str | None = None


@rules.moment("was-hurt", "{target} has been hurt.", about="target")
class WasHurt(Moment):
    """The damage has been dealt, and whoever it felled has fallen."""

    source: Name | None
    target: Name
    amount: int
    type: str | None = None


def about_to_hit(turn: Turn, attacker: str, target: str) -> bool:
    """Whether an attack that would hit still does."""
    return not _is_watched(turn, AboutToHit) or _reach(turn, AboutToHit(attacker, target), "hits").hits


def about_to_hurt(turn: Turn, source: str | None, target: str, amount: int, type_: str | None = None) -> int:
    """The damage that is to be dealt."""
    if amount <= 0 or not _is_watched(turn, AboutToHurt):
        return amount
    return max(_reach(turn, AboutToHurt(source, target, amount, type_), "amount").amount, 0)


def was_hurt(turn: Turn, source: str | None, target: str, amount: int, type_: str | None = None) -> None:
    if amount > 0:
        for _, handler in turn.stack.at.get(WasHurt, ()):
            turn.nested([handler], WasHurt(source, target, amount, type_))
        if turn.has_abilities:
            turn.reach(WasHurt(source, target, amount, type_))


def _is_watched(turn: Turn, moment: type[Moment]) -> bool:
    return moment in turn.stack.at or turn.has_abilities


def _reach(turn: Turn, moment: M, outcome: str) -> M:
    """Runs the handlers in turn. Each change to the outcome goes on the record, under its handler's rule."""
    for rule, handler in turn.stack.at.get(type(moment), ()):
        changed = turn.nested([handler], moment)
        before, after = getattr(moment, outcome), getattr(changed or moment, outcome)
        if type(after) is not type(before):
            raise TypeError(f"a handler at {type(moment).__name__} gave {outcome}={after!r}")
        if after != before:
            what, by = "the hit" if outcome == "hits" else "the damage", rule.id.partition(".")[0]
            turn.emit(core.Amended(what, by, (vars(moment)["target"],), before, after), rule)
            moment = moment.but(**{outcome: after})
    return cast(M, turn.stack.book.procedure.pass_through(turn, moment))
