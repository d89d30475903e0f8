"""What a check decides, kept so that a reaction window can come between declaring it and carrying it out."""

from collections.abc import Callable

from turnlog import Data, Event, Terms, Turn
from turnlog_fengshui.book import rules
from turnlog_fengshui.swerve import Check
from turnlog_objectives.goals import Using


class Stake(Data):
    """What a check decides. It is data, because the answer to a window may come in another process."""

    kind: str
    actor: str
    targets: tuple[str, ...] = ()
    objective: str = ""
    using: Using | None = None
    dodging: tuple[str, ...] = ()
    defense: Terms = ()
    against: str = ""


Conclusion = Callable[[Turn, Stake, Check], None]
_CONCLUSIONS: dict[str, Conclusion] = {}


def concludes(kind: str) -> Callable[[Conclusion], Conclusion]:
    """Marks the function that carries out a kind of stake, once its check is final."""
    return lambda conclusion: _CONCLUSIONS.setdefault(kind, conclusion)


def carry_out(turn: Turn, stake: Stake, check: Check) -> None:
    _CONCLUSIONS[stake.kind](turn, stake, check)


@rules.event("called-off", "{actor}'s {what} comes to nothing, because someone it concerns is gone.")
class CalledOff(Event):
    actor: str
    what: str
