"""An action as the line that declares it."""

from turnlog.kernel.routing import route, spec_of
from turnlog.log.lines import write_line
from turnlog.schema.data import AnyAction, plain
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.session.game import Game


def line_of(game: Game, action: AnyAction) -> str:
    spec = spec_of(route(game.stack, game.world, action, NO_EXTRAS)[0], action)
    is_shadowed = spec.owner == "core" and any(each.verbs[spec.name] is not spec for each in game.stack.games.values())
    extras = Extras(ruleset="core") if is_shadowed else NO_EXTRAS
    return write_line(game.encoder.schema.verbs[game.stack.book.verbs.index(spec)], plain(action), extras)
