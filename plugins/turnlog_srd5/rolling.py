"""A d20 roll, with all that abilities do to it."""

from typing import Annotated, Any

from turnlog import DiceExpression, Terms, Turn
from turnlog.abilities import Modifiers, roll_name
from turnlog.toolkit import d20
from turnlog.toolkit.d20 import Causes
from turnlog_srd5.book import rules

rules.roll("bonus")
Bonus = Annotated[int | DiceExpression, "added to the roll, as 2 or 1d4"]


def bonus_terms(turn: Turn, roll: str, actor: str, bonus: int | str) -> Terms:
    if isinstance(bonus, str):
        with turn.part_of(roll):
            return ((f"bonus {bonus.lstrip('+-')}", turn.roll_expression("bonus", bonus, by=actor)[0]),)
    return (("bonus", bonus),) if bonus else ()


def luck_of(found: Modifiers, helps: Causes, hinders: Causes) -> tuple[Causes, Causes]:
    """The causes of advantage and of disadvantage, with those that abilities give."""
    if not found:
        return helps, hinders
    helps = {} if found.giving("no-advantage") else {**helps, **found.giving("advantage")}
    return helps, {**hinders, **found.giving("disadvantage")}


def roll_d20(
    turn: Turn, name: str, actor: str, terms: Terms, found: Modifiers, luck: tuple[Causes, Causes], **how: Any
) -> d20.Rolled:
    """A total that was reported has everything in it already."""
    if not found:
        return d20.roll(turn, name, actor, terms, *luck, **how)
    rerolls, floors = found.giving("reroll"), found.giving("lowest")

    def mend(face: int) -> tuple[int, str]:
        told = ""
        if cause := next((label for label, most in rerolls.items() if face <= most), None):
            turn.more_rolls |= {roll_name(cause)}
            told = f"; {cause} rerolls a {face}"
            with turn.part_of(name):
                (face,) = turn.roll(roll_name(cause), 1, 20, by=actor)
        for label, least in floors.items():
            if face < least:
                face, told = least, f"{told}; {label} counts a {face} as {least}"
        return face, told

    base = sum(number for _, number in terms)
    if turn.has_result(name):
        added = found.terms(base)
        found.use_up(turn)
    else:
        with turn.part_of(name):
            added = found.rolled(turn, actor, base)
    return d20.roll(turn, name, actor, (*terms, *added), *luck, mend=mend if rerolls or floors else None, **how)
