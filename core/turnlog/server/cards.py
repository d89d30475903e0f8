"""An actor's gauges, cards and sheet. A ruleset may describe them, and what it leaves out follows from its verbs."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from turnlog.bots.choices import Legal
from turnlog.errors import TurnlogError
from turnlog.kernel.look import Look
from turnlog.kernel.play import who_is_next
from turnlog.registry.cards import Card, Gauge
from turnlog.registry.drawing import Panel, Row
from turnlog.schema.data import AnyAction, plain
from turnlog.schema.literals import write
from turnlog.schema.names import fold
from turnlog.schema.sentences import prose
from turnlog.state.characters import Inventory
from turnlog.text.prose import printable
from turnlog.viewer.moments import worded

_OFFERS_READ = 600
_WHAT_WITH = ("using", "name")
_NOT_ON_A_SHEET = ("out", "at", "moved", "effects", "down")


def in_words(name: str) -> str:
    return name[:1].upper() + name[1:].replace("-", " ")


def described(look: Look, actor: str, forms: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """`forms` are those of the verbs that this seat may use."""
    parts, offers = list(_own_description(look, actor)), _offers(look, actor)
    own = [each for each in parts if isinstance(each, Card)]
    is_plain = not own and not offers and not look.open_window_row()
    usable = {form["verb"]: form for form in forms}
    usual = (
        card
        for verb, form in usable.items()
        if all(each.verb != verb for each in own)
        for card in _usual_cards(form, offers, is_plain)
    )
    panels = [each for each in parts if isinstance(each, Panel)] or [_usual_sheet(look, actor)]
    return {
        "gauges": [
            each._asdict() for each in _gauges(look, actor, [each for each in parts if isinstance(each, Gauge)])
        ],
        "effects": list(dict.fromkeys(printable(each.name) for each in look.effects(actor))),
        "state": "down" if look.is_down(actor) else "out" if _is_out(look, actor) else "",
        "cards": [_as_json(each, offers) for each in (*own, *usual) if each.verb in usable and each.group],
        "sheet": [(title, [worded(row) for row in rows]) for title, rows in panels if rows],
    }


def _is_out(look: Look, actor: str) -> bool:
    return look.world.kind_of(actor) == "actor" and not look.in_play(actor)


def _with_health(look: Look) -> Look:
    """On the road, a character's numbers are those of the game that fights are played under."""
    game = next((each for each in (look.stack, *look.stack.games.values()) if each.health), look.stack)
    return look if game is look.stack else Look(game, look.world, look.viewer)


def _own_description(look: Look, actor: str) -> Iterator[Gauge | Card | Panel]:
    for each in dict.fromkeys((look, _with_health(look))) if look.world.kind_of(actor) == "actor" else [look]:
        for ruleset in (one for one in each.stack.book.rulesets if one.name in each.stack.owners):
            for part in (part for describe in ruleset.hooks.describes for part in describe(each, actor)):
                if each is look or not isinstance(part, Card):
                    yield part


def _gauges(look: Look, actor: str, own: list[Gauge]) -> Iterator[Gauge]:
    look = _with_health(look)
    if look.world.kind_of(actor) == "actor" and look.stack.health and (health := look.health(actor)):
        field = look.stack.health.field
        value = look.sheet(actor).get(field)
        yield (
            Gauge(in_words(field), value)
            if isinstance(value, str)
            else Gauge("HP" if field == "hp" else "Health", *health)
        )
    yield from own
    shown = {fold(each.counter) for each in own}
    counters = (each for each in look.world.get(Inventory, actor).counters if fold(each.name) not in shown)
    yield from (Gauge(printable(each.name), each.left, each.most) for each in counters if each.most)


def _usual_sheet(look: Look, actor: str) -> Panel:
    lines = (each for each in look.sheet(actor).items() if each[1] and each[0] not in _NOT_ON_A_SHEET)
    return Panel("Sheet", tuple(Row(in_words(name), "" if value is True else prose(value)) for name, value in lines))


def _offers(look: Look, actor: str) -> dict[str, list[dict[str, Any]]]:
    """By verb, the fields of each action that the ruleset says is legal."""
    actions: list[AnyAction] = []
    try:
        actions += islice(Legal(look, actor), _OFFERS_READ)
    except (TurnlogError, LookupError, TypeError, AttributeError):
        if look.viewer is None:
            raise
        # A ruleset may need a secret to list them, such as where a lost party really is.
    if (upcoming := who_is_next(look)) and upcoming.then and upcoming.then.actor == actor:
        actions.append(upcoming.then)
    offers: dict[str, list[dict[str, Any]]] = {}
    for action in actions:
        spec = look.stack.action_of[type(action)]
        fields = (each for each in spec.shape.fields if each.name != "actor")
        stated = {each.name: value for each in fields if (value := getattr(action, each.attribute)) != each.default}
        offers.setdefault(spec.name, []).append(plain(stated))
    return offers


def _usual_cards(form: Mapping[str, Any], offers: Mapping[str, list[dict[str, Any]]], is_plain: bool) -> Iterator[Card]:
    """One for a verb, or for each arm that it is offered with. With `is_plain`, nothing says which verbs fit."""
    verb, fields = form["verb"], {each["name"]: each for each in form["fields"]}
    places = [name for name, each in fields.items() if each["isPlace"]]
    places *= any(fields[name]["required"] or fields[name]["positional"] for name in places)
    if verb not in offers:
        asks = {
            name: each["choices"] * each["closed"]
            for name, each in fields.items()
            if each["required"] or name in places
        }
        group = "Actions" if is_plain and not form["isCore"] else "More"
        yield Card(in_words(verb), verb, group=group, asks=asks, fits=form["anytime"] or is_plain, about=form["help"])
        return
    optional_names = [name for name, each in fields.items() if each["isName"] and not each["required"]]
    by_arm: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for offer in offers[verb]:
        arm = next((offer[key] for key in _WHAT_WITH if key in offer), "")
        way = next((name for name in offer if name in optional_names), "")
        by_arm.setdefault((arm, way), []).append(offer)
    for (arm, way), alike in by_arm.items():
        names = dict.fromkeys(
            (*(() if way else places), *(name for offer in alike for name in offer if name in fields))
        )
        values = {name: list({write(each.get(name)): each.get(name) for each in alike}.values()) for name in names}
        given = {
            name: each[0]
            for name, each in values.items()
            if not (each[1:] or fields[name]["isPlace"] or fields[name]["isName"])
        }
        asks = {name: _choices(fields[name], each) for name, each in values.items() if name not in given}
        yield Card(
            printable(arm) or in_words(f"{verb} {way}".strip()),
            verb,
            given,
            asks=asks,
            about=form["help"],
            detail=in_words(verb) * bool(arm),
        )


def _choices(field: Mapping[str, Any], offered: list[Any]) -> list[Any]:
    """A word may be any that the field takes, and not only one that a bot would choose."""
    if not field["isName"] and (field["isPlace"] or field["closed"]):
        return [] if field["isPlace"] else list(field["choices"])
    return [each for each in offered if each is not None]


def _as_json(card: Card, offers: Mapping[str, list[dict[str, Any]]]) -> dict[str, Any]:
    """Values are as a line has them. `usual` has, for each target, the fields of the ruleset's first offer on them."""
    usual: dict[str, dict[str, str]] = {}
    for offer in (
        each for each in offers.get(card.verb, ()) if "target" in each and card.given.items() <= each.items()
    ):
        usual.setdefault(offer["target"], {name: write(offer[name]) for name in card.asks if name in offer})
    return card._asdict() | {
        "title": printable(card.title),
        "given": {name: write(value) for name, value in card.given.items() if value is not None},
        "asks": {
            name: [(write(each), printable(prose(each))) for each in values] for name, values in card.asks.items()
        },
        "usual": usual,
    }
