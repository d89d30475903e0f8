"""What a player may declare. Anything that is not known to be a player's is the GM's."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import attrs

from turnlog.bots.choices import Legal
from turnlog.errors import InputError, NotAllowedError
from turnlog.kernel.look import Look
from turnlog.kernel.naming import group_named
from turnlog.kernel.routing import route, spec_of
from turnlog.registry.specs import ActionSpec
from turnlog.registry.stack import DIRECTIVES, Stack
from turnlog.rules.rulings import RollDice
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.schema.markers import Loaded, OtherFields, Refers
from turnlog.schema.names import fold, keyword, shorten
from turnlog.schema.shape import Field
from turnlog.script.directives import directive_in
from turnlog.script.words import Words
from turnlog.state.world import World
from turnlog.visibility.knowing import parties

GM = "GM"
_OFFERS_READ = 2_000
_ANY_PLAYERS = ("note", "reason", "added", "explicit", "ruleset")
_DICE = ("dice", "total", "successes", "totals", "pastes")


def _names(plays: str | Iterable[str]) -> tuple[str, ...]:
    return (plays,) if isinstance(plays, str) else tuple(plays)


@attrs.frozen
class Seat:
    """A player, and the actors whom they play. With `trust_dice`, they may report dice of their own."""

    name: str
    plays: tuple[str, ...] = attrs.field(converter=_names)
    trust_dice: bool = False

    @plays.validator
    def _plays_someone(self, attribute: object, plays: tuple[str, ...]) -> None:
        if not plays:
            raise InputError(f"the seat {self.name} needs at least one actor to play")


def speaks_for(stack: Stack, world: World, seat: Seat) -> list[str]:
    """The seat's own actors who are in the game, those whom they command, and then their expeditions."""
    home = Look(stack, world).at(None)
    own = [name for typed in seat.plays if (name := home.world.named(typed))]
    for actor in tuple(own):
        look = home.at(home.scene_of(actor))
        own += look.stack.ability_rules.commanded_by(look, actor)
    return list(dict.fromkeys([*own, *(party for party in parties(home) if {*own} & {*home.members_of(party)})]))


def check_words(stack: Stack, world: World, seat: Seat, words: Words) -> None:
    """What can be told before a line is read, so that the answer does not depend on whether it is well formed."""
    verb = keyword(words.verb)
    specs = [spec for game in stack.games.values() if (spec := game.verbs.find(verb))]
    if (
        (verb in DIRECTIVES and not (specs and words.actor))
        or directive_in(stack, words)
        or any(not is_players_verb(spec) for spec in specs)
    ):
        raise NotAllowedError(f'"{shorten(words.verb)}" is the GM\'s')
    if words.actor is not None:
        own = {fold(name) for name in (*seat.plays, *speaks_for(stack, world, seat))}
        group = [member for place in world.everywhere() for member in group_named(place, words.actor)]
        if fold(words.actor) not in own and not (group and own.issuperset(map(fold, group))):
            raise NotAllowedError(
                f"{seat.name} plays {', '.join(seat.plays)}, and cannot speak for {shorten(words.actor)}"
            )
    for name, _ in words.fields:
        if keyword(name).partition(".")[0] in ("waive", "adjust"):
            raise _only_the_gm(name)


def check_action(stack: Stack, world: World, seat: Seat, action: AnyAction, extras: Extras, now: bool = True) -> None:
    """A line that is not for `now` is checked again when its time comes, as what is offered will have changed."""
    game, place = route(stack, world, action, extras)
    spec = spec_of(game, action, extras.ruleset)
    check_words(stack, world, seat, Words(action.actor, f"{spec.owner}.{spec.name}", (), ()))
    for name in extras.given():
        if name in _DICE and not seat.trust_dice:
            raise NotAllowedError("at this table the engine rolls a player's dice; the GM can allow --trust-dice")
        if name not in (*_ANY_PLAYERS, *_DICE):
            raise _only_the_gm(name)
    added = stack.book.added_fields(spec)
    given = [(field, getattr(action, field.attribute)) for field in spec.shape.fields]
    for field, value in (*given, *((added[name], value) for name, value in extras.added.items())):
        if (not field.required and value == field.default) or is_players_field(stack, spec, field):
            continue
        is_offered = field in spec.shape.fields and (not now or (field, value) in _offered(Look(game, place), action))
        if _is_always_the_gms(spec, field) or not is_offered:
            raise _only_the_gm(field.name)


def is_players_verb(spec: ActionSpec) -> bool:
    return spec.by is not None or spec.shape.cls is RollDice


def is_players_field(stack: Stack, spec: ActionSpec, field: Field) -> bool:
    """A field that the verb needs, one that says whom or where, or one that its ruleset gives to players."""
    if _is_always_the_gms(spec, field):
        return False
    shapes = (
        (each, shape)
        for each in stack.book.rulesets
        for shape in (*(shape for _, shape in each.extensions), *each.check_fields)
    )
    adders = (each for each, shape in shapes if field not in spec.shape.fields and field in shape.fields)
    owner = next(adders, None) or next(each for each in stack.book.rulesets if each.name == spec.owner)
    said = owner.players_fields.get(f"{spec.name}.{field.name}", owner.players_fields.get(field.name))
    if said is not None:
        return said
    return field.required or field.kind.refers or field.kind.form.startswith("X,Y") or field.name == "using"


def _is_always_the_gms(spec: ActionSpec, field: Field) -> bool:
    files = {loaded.file for each in spec.shape.fields if (loaded := each.marker(Loaded))}
    refers = field.marker(Refers)
    reads = (
        field.name in files or field.marker(Loaded) is not None or (refers is not None and "template" in refers.kinds)
    )
    return bool(reads or field.dictates or field.secret or field.marker(OtherFields) is not None)


def _offered(look: Look, action: AnyAction) -> Iterator[tuple[Field, Any]]:
    """What the ruleset lets a bot choose, a player may choose too."""
    spec, actor = look.stack.action_of.get(type(action)), look.world.named(action.actor or "")
    if spec and actor:
        for offer in islice(Legal(look, actor).each(spec.shape.cls), _OFFERS_READ):
            yield from ((field, getattr(offer, field.attribute)) for field in spec.shape.fields)


def _only_the_gm(name: str) -> NotAllowedError:
    return NotAllowedError(f"{shorten(name)}= is the GM's to give")


def stamp(seat: Seat | None, posted: str, post: str = "") -> Extras:
    """What every record of a post carries."""
    return NO_EXTRAS.but(seat=seat.name if seat else GM, by_player=seat is not None, posted=posted, post=post)
