"""Which parts of a ruleset the kit's games came to."""

from turnlog.registry.ruleset import Ruleset
from turnlog.session.game import Game
from turnlog.testing.inventing import option_values


class Reach:
    """A verb counts once it is accepted, a question once it is answered, and an option's value once it is played."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        options = ruleset.option_shape.fields if ruleset.option_shape else ()
        self.settings = [f"{field.name}={value}" for field in options for value in option_values(field)]
        self._left = {
            "verbs": {spec.name for spec in ruleset.actions},
            "events": {spec.name for spec in ruleset.events},
            "questions": {spec.name for spec in ruleset.questions},
            "options": set(self.settings),
        }

    def note(self, part: str, name: str, owner: str) -> None:
        if owner == self.ruleset.name:
            self._left[part].discard(name)

    def note_game(self, game: Game) -> None:
        for record in game.log.records():
            if not record.refused:
                self.note("verbs", record.verb.name, record.verb.ruleset)
            for fact in record.events:
                self.note("events", fact.name, fact.ruleset)

    def lacks(self, part: str, name: str) -> bool:
        return name in self._left[part]

    @property
    def unreached(self) -> dict[str, list[str]]:
        return {part: sorted(names) for part, names in self._left.items()}
