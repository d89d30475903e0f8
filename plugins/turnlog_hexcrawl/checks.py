"""The d20 check, with advantage and disadvantage."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from turnlog import Look, Turn
from turnlog_hexcrawl.book import BASE, Skill, Traits, rules
from turnlog_hexcrawl.exhaustion import POOR_CHECKS, POOR_SAVES, exhaustion
from turnlog_hexcrawl.wording import listed

CHECK = rules.rule(
    "check",
    """(base) A check or save is a d20 and a modifier, and succeeds if it meets the DC. Advantage keeps the higher of
    two dice and disadvantage the lower; with any of both, one die is rolled.""",
    source=BASE,
    waivable=False,
)

Causes = Mapping[str, object]
"""Reasons for advantage or disadvantage, each with whether it holds."""


class Result(NamedTuple):
    total: int
    working: str


@rules.calculation("modifier", CHECK)
def modifier(look: Look, actor: str, skill: Skill) -> int:
    """What an actor adds to a check."""
    bonus: int = getattr(look.world.get(Traits, actor), skill)
    return bonus


def best_at(look: Look, actors: Iterable[str], skill: Skill) -> str | None:
    """The first of those with the highest modifier."""
    return max(actors, key=lambda actor: getattr(look.world.get(Traits, actor), skill), default=None)


def check(
    turn: Turn,
    roll: str,
    actor: str | None,
    skill: Skill,
    *,
    terms: Sequence[tuple[str, int]] = (),
    advantage: Causes | None = None,
    disadvantage: Causes | None = None,
    save: bool = False,
    repeats: bool = False,
) -> Result:
    """With no actor, the party makes it at +0."""
    reported = turn.reported_total(roll)
    if reported is not None:
        return Result(reported, f"total {reported}, as reported")
    tired = actor is not None and exhaustion(turn, actor) >= (POOR_SAVES if save else POOR_CHECKS)
    helps = [cause for cause, holds in (advantage or {}).items() if holds]
    hinders = [cause for cause, holds in {**(disadvantage or {}), "exhaustion": tired}.items() if holds]
    faces = turn.roll(roll, 1 if bool(helps) == bool(hinders) else 2, 20, by=actor, repeats=repeats)
    face = max(faces) if helps else min(faces)
    parts = [(skill.capitalize(), modifier(turn, actor, skill))] if actor else []
    parts += [(name, number) for name, number in terms if number]
    total = face + sum(number for _, number in parts)
    added = "".join(f" {'-' if number < 0 else '+'} {name} {abs(number)}" for name, number in parts)
    return Result(total, f"d20 {face}{added} = {total}{_edge(helps, hinders)}")


def _edge(helps: list[str], hinders: list[str]) -> str:
    if helps and hinders:
        return f"; advantage from {listed(helps)} cancels disadvantage from {listed(hinders)}"
    if helps:
        return f", on the higher die: advantage from {listed(helps)}"
    return f", on the lower die: disadvantage from {listed(hinders)}" if hinders else ""
