"""What fifth-edition rulesets share: one sheet, and the d20 roll."""

from collections.abc import Callable, Mapping
from typing import Annotated, Literal, NamedTuple

import attrs

from turnlog.dice.matters import HIGHEST, LOWEST
from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.schema.data import Component
from turnlog.schema.markers import Between, Count, Terms
from turnlog.schema.sentences import render

Size = Literal["tiny", "small", "medium", "large", "huge", "gargantuan"]
Ability = Literal["str", "dex", "con", "int", "wis", "cha"]
Causes = Mapping[str, object]
"""Reasons for advantage or disadvantage, each with whether it holds."""

Score = Annotated[int, Between(1, 30)]
Level = Annotated[int, Between(0, 6)]
Saves = Mapping[Ability, int]

POOR_CHECKS, HALF_SPEED, POOR_SAVES, HALF_HEALTH, NO_SPEED, DEATH = range(1, 7)
"""The levels of exhaustion, by what each brings."""

ABILITY_OF: dict[str, Ability] = {
    "constitution": "con",
    "survival": "wis",
    "perception": "wis",
    "stealth": "dex",
    "handling": "wis",
    "investigation": "int",
    "athletics": "str",
}


class Traits(Component):
    speed: Annotated[Count, "feet"] = 30
    size: Size = "medium"
    constitution: Annotated[int, "a modifier, like the skills; in srd5, one that is not given follows its score"] = 0
    survival: int = 0
    perception: int = 0
    stealth: int = 0
    handling: Annotated[int, "Animal Handling"] = 0
    investigation: int = 0
    athletics: int = 0


class Scores(Component):
    str: Score = 10
    dex: Score = 10
    con: Score = 10
    int: Score = 10
    wis: Score = 10
    cha: Score = 10
    saves: Annotated[Saves, "whole bonuses, as wis:4; the rest follow their scores"] = attrs.field(factory=dict)


class Fatigue(Component):
    exhaustion: Level = 0
    want: Annotated[Level, "how many of those levels came from hunger or thirst"] = 0


class Rolled(NamedTuple):
    total: int
    face: int
    """0 if only a total was reported."""
    working: str


def modifier(score: int) -> int:
    return (score - 10) // 2


def ability_modifier(look: Look, actor: str, ability: Ability) -> int:
    return modifier(getattr(look.world.get(Scores, actor), ability))


def skill_modifier(look: Look, actor: str, skill: str) -> int:
    """One of those in `Traits`."""
    bonus: int = getattr(look.world.get(Traits, actor), skill)
    return bonus


def roll(
    turn: Turn,
    name: str,
    actor: str | None,
    terms: Terms,
    advantage: Causes,
    disadvantage: Causes,
    *,
    repeats: bool = False,
    dc: int | None = None,
    shown_in: tuple[str, ...] = (),
    mend: Callable[[int], tuple[int, str]] | None = None,
) -> Rolled:
    """The higher of two dice with advantage, the lower with disadvantage, and one die with any of both.

    Give `dc` if all that follows is whether the total reaches it, and in `shown_in` each EVENT.FIELD that has it.
    `mend(face)` gives the face to use in place of one that was rolled, and why.
    """
    bonus = int(sum(number for _, number in terms))
    reported = turn.reported_total(name, by=actor, adds=bonus)
    if reported is not None:
        return Rolled(reported, 0, f"total {reported}, as reported")
    helps, hinders = (tuple(cause for cause, holds in each.items() if holds) for each in (advantage, disadvantage))
    matters = HIGHEST if helps else LOWEST
    if dc is not None:
        matters = matters._replace(result=lambda face: face + bonus >= dc, except_for=shown_in)
    count, mended = 1 if bool(helps) == bool(hinders) else 2, ""
    faces = turn.roll(name, count, 20, by=actor, repeats=repeats, matters=None if mend else matters)
    if mend:
        lowest, mended = mend(min(faces))
        faces = (lowest, *sorted(faces)[1:])
    face = max(faces) if helps else min(faces)
    total = face + bonus
    turn.came_to(name, total)
    added = "".join(f" {'-' if number < 0 else '+'} {label} {abs(number)}" for label, number in terms)
    causes = render(_CAUSES, {"helps": helps, "hinders": hinders}) if helps or hinders else ""
    return Rolled(total, face, f"d20 {face}{added} = {total}{causes}{mended}")


def luck_in_words(advantage: Causes, disadvantage: Causes) -> str:
    """Such as "advantage from help", or "" for a roll of one die."""
    helps, hinders = any(advantage.values()), any(disadvantage.values())
    if helps == hinders:
        return ""
    causes = tuple(cause for cause, holds in (advantage if helps else disadvantage).items() if holds)
    return render("{helps?advantage|disadvantage} from {causes:list}", {"helps": helps, "causes": causes})


_CAUSES = (
    "{helps?{hinders?; advantage from {helps:list} cancels disadvantage from {hinders:list}"
    "|, on the higher die: advantage from {helps:list}}|, on the lower die: disadvantage from {hinders:list}}"
)
