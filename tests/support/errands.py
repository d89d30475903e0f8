"""An add-on that spends an action on its base's usual check."""

from turnlog import Action, Ruleset, Turn

errands = Ruleset("errands", needs_turns=True)


@errands.action("try", rolls={"check": 10})
class Try(Action):
    skill: str
    difficulty: int | None = None


@errands.decide
def attempt(turn: Turn, action: Try) -> None:
    turn.spend_action(action.actor)
    turn.make_check(action.actor, action.skill, action.difficulty, "check")
