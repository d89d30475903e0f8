"""The natural next step of a game, for the GM's main button."""

from typing import Any

from turnlog.kernel.look import Look
from turnlog.kernel.play import who_is_next
from turnlog.schema.literals import write
from turnlog.server.cards import in_words
from turnlog.session.game import Game
from turnlog.session.lines import line_of
from turnlog.text.prose import printable

_LABELS = {"start": "Start the fight", "end": "Next turn", "pass": "Pass for {actor}", "expedition": "Set out"}


def next_step(game: Game, look: Look) -> dict[str, Any] | None:
    """It has a `line` to post, or else the `actor` and the `verb` of a card to open."""
    if look.ended and look.scene:
        label = "End the scene" if look.at("").stack.contest else "Back to the road"
        return {"label": label, "line": f"core.end-scene {write(look.scene)}"}
    if look.stack.contest and look.ended:
        return _another_fight(look)
    upcoming = who_is_next(look)
    if upcoming and upcoming.instead:
        actor, verb = upcoming.instead
        return {"label": in_words(verb), "actor": actor, "verb": verb}
    if not (upcoming and upcoming.then and look.actors()):
        return None
    verb = look.stack.action_of[type(upcoming.then)].name
    label = _LABELS.get(verb, in_words(verb)).format(actor=printable(upcoming.then.actor or ""))
    return {"label": label, "line": printable(line_of(game, upcoming.then))}


def _another_fight(look: Look) -> dict[str, Any] | None:
    standing = tuple(each for each in look.actors() if look.in_play(each))
    return {"label": "Another fight", "line": f'core.scene "Next fight" with={write(standing)}'} if standing else None
