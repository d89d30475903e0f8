"""The table as one seat sees it now: the map, the panels, its own actors and what they can do."""

from hashlib import blake2b
from typing import Any

from turnlog.encounter import Encounter
from turnlog.kernel.look import Look
from turnlog.kernel.play import awaited, who_is_next
from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.rules.abilities.holding import abilities_of
from turnlog.rules.queues import Waiting
from turnlog.rules.requests import pending
from turnlog.schema.sentences import prose
from turnlog.server import forms
from turnlog.session import posts
from turnlog.session.seats import Seat, speaks_for
from turnlog.state.world import World
from turnlog.text.prose import printable
from turnlog.viewer import telling
from turnlog.viewer.moments import Painter
from turnlog.viewer.steps import attempt_in, seen_events

_MOST_LOOKED_BACK = 200
_MOST_ACTORS = 300


class Views:
    def __init__(self) -> None:
        self._painters: dict[str | None, Painter] = {}
        """One for each viewer, since what one has drawn decides the initials of those who come later."""

    def now(
        self, encounter: Encounter, seat: Seat | None, actor: str | None, scene: str | None, have: list[str]
    ) -> dict[str, Any]:
        """`actor` is the one whose controls are wanted, and `have` names the backdrops that the page already has."""
        game = encounter._game
        own = speaks_for(game.stack, game.world, seat) if seat else None
        viewer = viewer_for(encounter, seat, actor)
        look = encounter.look(viewer=viewer, scene=None if seat else scene)
        upcoming = who_is_next(look)
        row = look.open_window_row()
        up = [name for name in (awaited(look, row) if row else upcoming.actors if upcoming else ()) if name]
        here = [name for kind in look.stack.acting_kinds for name in look.world.names(kind)]
        actors = own if own is not None else here[:_MOST_ACTORS]
        chosen = next((name for name in (actor, *up, *actors) if name in actors), None)
        return {
            "n": len(encounter),
            "moment": self._moment(encounter, look, viewer, have),
            "actors": actors,
            "up": up,
            "reacting": row is not None and bool(up),
            "scenes": [] if seat else look.scenes(),
            "actor": chosen and self._controls(encounter, look, chosen, seat),
            "gm": None
            if seat
            else {
                "next": forms.next_step(look, game.encoder.schema),
                "forms": [*forms.forms(look, None, True)],
                "requests": _requests(game.world),
            },
        }

    def _controls(self, encounter: Encounter, look: Look, actor: str, seat: Seat | None) -> dict[str, Any]:
        home = look.at(None)
        look = home.at(home.scene_of(actor)) if home.world.kind_of(actor) else look
        sheet = {
            name: printable(prose(value)) for name, value in look.sheet(actor).items() if value not in (None, (), {})
        }
        return {
            "name": actor,
            "sheet": sheet,
            "arms": [
                *(arm.name for arm in look.arms(actor)),
                *(
                    each.ability.name
                    for each in abilities_of(look, actor)
                    if each.ability.basics.kind in ("weapon", "attack")
                ),
            ],
            "queued": [*map(printable, _queued(encounter, actor, seat))],
            "offers": forms.offers(look, encounter._game.encoder.schema, actor),
            "forms": [*forms.forms(look, look.world.kind_of(actor) or "actor", seat is None, actor)],
        }

    def _moment(self, encounter: Encounter, look: Look, viewer: str | None, have: list[str]) -> dict[str, Any]:
        painter, events = self._painters.setdefault(viewer, Painter()), []
        numbers = range(len(encounter), max(len(encounter) - _MOST_LOOKED_BACK, 0), -1)
        if last := next((each for n in numbers if (each := encounter.record(n, viewer=viewer)).seen), None):
            events = [event for _, event in seen_events(encounter._game, last, look.world.scene)]
            look.refused = attempt_in(encounter._game, last)
        moment = painter.moment(look, events)
        lots = {number: shapes for shapes, number in painter.backdrops.items() if number in moment.backdrops}
        named = {
            blake2b(repr(shapes).encode(errors="replace"), digest_size=8).hexdigest(): shapes
            for shapes in lots.values()
        }
        return moment._asdict() | {
            "backdrops": {name: None if name in have else shapes for name, shapes in named.items()}
        }


def _requests(world: World) -> list[dict[str, Any]]:
    return [
        {"n": n, "actor": printable(row.actor), "line": printable(row.line), "reason": printable(row.reason)}
        for n, row in pending(world).items()
    ]


def _queued(encounter: Encounter, actor: str, seat: Seat | None) -> tuple[str, ...]:
    """Lines that the GM left for a player's actor may name someone hidden."""
    row = encounter.world.home.find(Waiting, actor)
    return row.lines if row and (row.by_player or seat is None) else ()


def viewer_for(encounter: Encounter, seat: Seat | None, actor: str | None) -> str | None:
    """Whose eyes a seat looks through: the actor that it names, or else the first of its own who is still there."""
    if seat is None:
        return None
    present = [name for name in seat.plays if encounter.world.home.named(name)]
    return actor if actor in seat.plays else (present or seat.plays)[0]


def feed(log: Log, last: int, seat: Seat | None, after: int, before: int | None, most: int) -> list[dict[str, Any]]:
    """The latest records that the seat sees between two numbers, as the page tells them."""
    found: list[Record] = []
    for n in range(min(last, (before or last + 1) - 1), after, -1):
        if len(found) < most and (record := posts.seen_by(log, n, seat)).seen:
            found.append(record)
        elif len(found) == most:
            break
    undone = list(log.undone())
    return [
        telling.told(log, record)
        | {"by": printable("a bot" if record.extras.bot else record.extras.seat), "posted": record.extras.posted}
        | {"actor": record.actor, "stopped": _stopped_queue(record)}
        | {"undoneBy": next((rewind for first, rewind in undone if first <= record.n < rewind), None)}
        for record in reversed(found)
    ]


def _stopped_queue(record: Record) -> str | None:
    return next((printable(fact.text) for fact in record.events if fact.name == "queue-stopped"), None)
