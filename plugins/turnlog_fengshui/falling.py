"""Who falls to their wounds, and who stays up."""

from collections.abc import Sequence

from turnlog import Event, Look, Name, Terms, Turn, about_to_hurt, was_hurt
from turnlog.toolkit import Downfall
from turnlog_fengshui.book import rules, traits
from turnlog_fengshui.fortune import offer_fortune
from turnlog_fengshui.stakes import Stake, concludes
from turnlog_fengshui.swerve import Check, roll_check
from turnlog_fengshui.wounds import ATTACK, WoundsTaken, wound_limit, wounds_of


@rules.event(
    "up-checked",
    "At {wounds} wounds, {actor} {up?stays up|cannot stay up}: "
    "{difficulty=none?the die is {up?odd|even}|their Toughness check is {total} against {difficulty}}.",
    working="{terms?{terms:sum} = {total}}",
    private="{actor} {up?stays up|cannot stay up}.",
)
class UpChecked(Event):
    actor: Name
    wounds: int
    up: bool
    total: int
    difficulty: int | None
    exceptional: bool
    terms: Terms


@rules.sum("toughness", ATTACK)
def toughness(look: Look, actor: str) -> Terms:
    """What comes off the wounds that an actor takes, and what a hero checks to stay up."""
    return (("Toughness", traits(look, actor).toughness),)


@rules.calculation("up-difficulty", ATTACK)
def up_difficulty(look: Look, actor: str) -> int:
    """What a hero's Toughness check must reach to stay up."""
    return 5


def _at_limit(look: Look, actor: str) -> bool:
    return wounds_of(look, actor) >= wound_limit(look, actor)


def _is_spent(look: Look, actor: str) -> bool:
    """Stated wounds call for no roll: a hero or a boss who is up is taken to have stayed up so far."""
    return _at_limit(look, actor) and (traits(look, actor).kind == "foe" or not look.in_play(actor))


def _how(look: Look, actor: str) -> str:
    return "drops" if traits(look, actor).kind == "mook" else f"falls, at {wounds_of(look, actor)} wounds"


downfall = Downfall(
    rules, ATTACK, ("wounds", "kind"), _is_spent, _how, is_dead=lambda look, actor: traits(look, actor).kind != "hero"
)


def take_hit(turn: Turn, actor: str, wounds: int) -> None:
    """What a hit does at once to one of the GM's characters. Heroes roll afterwards, in `check_heroes`."""
    kind = traits(turn, actor).kind
    if kind == "hero" or not turn.in_play(actor) or not _at_limit(turn, actor):
        return
    if kind != "boss":
        downfall.fall(turn, actor)
    elif wounds:
        (die,) = turn.roll("up", 1, 6, by=actor)
        turn.emit(UpChecked(actor, wounds_of(turn, actor), die % 2 == 1, die, None, False, ()), ATTACK)
        if die % 2 == 0:
            downfall.fall(turn, actor)


def _hurt(turn: Turn, actor: str, wounds: int, type_: None) -> None:
    if wounds := about_to_hurt(turn, None, actor, wounds):
        turn.emit(WoundsTaken(actor, wounds_of(turn, actor) + wounds), ATTACK)
        take_hit(turn, actor, wounds)
        was_hurt(turn, None, actor, wounds)
        check_heroes(turn, [actor])


rules.health("wounds", lambda look, actor: max(wound_limit(look, actor), 1), wounds=True, hurts=_hurt)


def check_heroes(turn: Turn, wounded: Sequence[str]) -> None:
    """Call it last, because a hero may be asked for Fortune."""
    for place, actor in enumerate(wounded):
        if turn.in_play(actor) and traits(turn, actor).kind == "hero" and _at_limit(turn, actor):
            terms = toughness.worked(turn, actor).terms
            check = roll_check(turn, "up", actor, terms, up_difficulty(turn, actor))
            if offer_fortune(turn, Stake("up", actor, tuple(wounded[place + 1 :])), check):
                return
            _stay_up_or_fall(turn, check)


@concludes("up")
def _after_fortune(turn: Turn, stake: Stake, check: Check) -> None:
    _stay_up_or_fall(turn, check)
    check_heroes(turn, stake.targets)


def _stay_up_or_fall(turn: Turn, check: Check) -> None:
    numbers = (check.total, check.difficulty, check.exceptional, check.terms)
    turn.emit(UpChecked(check.actor, wounds_of(turn, check.actor), check.success, *numbers), ATTACK)
    if not check.success:
        downfall.fall(turn, check.actor)
