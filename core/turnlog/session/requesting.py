"""Reading the line that a player requests, and playing it once the GM approves."""

from pathlib import Path

from turnlog.errors import InputError
from turnlog.kernel.vocabulary import Aside
from turnlog.log.record import Record
from turnlog.rules.requests import Approve, Request, pending
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import Extras
from turnlog.schema.names import fold, shorten
from turnlog.script.locating import confined_to
from turnlog.script.steps import read_line
from turnlog.script.words import Words, one_line
from turnlog.session.game import Game
from turnlog.session.groups import declare_for_each


def check_request(game: Game, action: AnyAction) -> None:
    """A requested line that cannot be read is turned away at once."""
    if isinstance(action, Request):
        _read(game, action.actor, action.line)


def approve(game: Game, action: Approve, extras: Extras) -> list[Record]:
    row = pending(game.world).get(action.request)
    requested = _read(game, row.actor, row.line) if row else None
    answer = game.declare(action, extras)
    return [answer, *declare_for_each(game, *requested)] if requested and not answer.refused else [answer]


def _read(game: Game, actor: str, line: str) -> tuple[AnyAction, Extras]:
    words = one_line(line)
    spec = game.stack.verbs.find(words.verb)
    if fold(words.actor or actor) != fold(actor) or (spec and spec.by is None):
        raise InputError(f'{actor} can request only an action of their own, and not "{shorten(line)}"')
    with confined_to(None):
        action, extras = read_line(game.stack, game.world, Words(actor, words.verb, words.values, words.fields), Path())
    if isinstance(action, Aside):
        raise InputError("a request cannot hold a queue or another request")
    return action, extras
