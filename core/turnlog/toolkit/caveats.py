"""Naming what a ruleset does not automate for an actor, so that no ruling looks surer than it is."""

from typing import Annotated

from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Rule
from turnlog.rules.corrections import Corrected
from turnlog.rules.roster import ActorAdded
from turnlog.schema.data import Component, Event
from turnlog.schema.markers import Name, Sparse
from turnlog.state.rows import Template

NOT_AUTOMATED = "not-automated"


class Manual(Component):
    manual: Sparse[Annotated[tuple[str, ...], "abilities that turnlog leaves to the GM"]] = ()


class NotAutomated(Event):
    actor: Name
    abilities: tuple[str, ...]


class Caveats:
    """Gives actors the stat `manual`. It is said when they are added, in `explain`, and atop a simulation's report."""

    def __init__(self, rules: Ruleset, rule: Rule) -> None:
        self._rule = rule
        rules.stats(Manual)
        rules.event(NOT_AUTOMATED, "Not automated for {actor}: {abilities:list}.", private="")(NotAutomated)
        rules.listen_in_every_game(self._added)

    def _added(self, turn: Turn, event: ActorAdded | Corrected) -> None:
        if isinstance(event, ActorAdded):
            self._say(turn, event.actor)
        elif any(field.rpartition(".")[2] == "manual" for field in event.values):
            self._say(turn, event.name)

    def _say(self, turn: Turn, actor: str) -> None:
        if abilities := turn.world.get(Manual, actor).manual:
            turn.emit(NotAutomated(actor, abilities), self._rule)


def left_to_the_gm(look: Look) -> dict[str, tuple[str, ...]]:
    """By the name of each template, and of each actor who has more to say than a template."""
    templates = {row.name: look.template(row.name).get("manual") for row in look.world.home.all(Template).values()}
    found = {name: tuple(abilities) for name, abilities in templates.items() if abilities}
    for world in look.world.everywhere():
        for actor, row in world.all(Manual).items():
            if row.manual and row.manual not in found.values():
                found[actor] = row.manual
    return found
