"""Matching the skill that an add-on names to those that a game has."""

from collections.abc import Sequence

from turnlog.kernel.turn import Turn
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Rule
from turnlog.schema.data import Event
from turnlog.schema.names import keyword, nearest

_SLIP = 0.8
"""How like a known name a word must be to be taken for a slip of the keyboard."""


class SkillUnknown(Event):
    skill: str
    instead: str


class Skills:
    """`instead` says what a check uses when the game has no such skill, as in "adds nothing"."""

    def __init__(self, rules: Ruleset, rule: Rule, known: Sequence[str], instead: str) -> None:
        self._rule, self._known, self._instead = rule, known, instead
        rules.event("skill-unknown", "No sheet here has {skill}, so the check {instead}.")(SkillUnknown)

    def named(self, turn: Turn, typed: str | None) -> str | None:
        """The known skill, or None. A slip for one is refused, and any other word is said to be unknown."""
        if typed is None or keyword(typed) in self._known:
            return typed and keyword(typed)
        if guess := nearest(typed, self._known, _SLIP):
            turn.refuse(
                self._rule, 'there is no skill "{skill}"; did you mean "{nearest}"?', skill=typed, nearest=guess
            )
        turn.emit(SkillUnknown(typed, self._instead), self._rule)
        return None
