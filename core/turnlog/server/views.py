"""The table as one seat sees it now: the map, the panels, its own actors and what they can do."""

from collections.abc import Iterator
from hashlib import blake2b
from math import floor
from pathlib import Path
from typing import Any

from PIL.Image import DecompressionBombError

from turnlog.encounter import Encounter
from turnlog.errors import InputError
from turnlog.kernel.look import Look
from turnlog.kernel.play import awaited, who_is_next
from turnlog.log.record import Record
from turnlog.rules.queues import Waiting
from turnlog.rules.requests import pending
from turnlog.server import cards, fog, forms
from turnlog.server.next_step import next_step
from turnlog.session.seats import Seat, speaks_for
from turnlog.state.world import World
from turnlog.text.prose import printable
from turnlog.toolkit.grid.building import Hung
from turnlog.toolkit.squares import Square
from turnlog.viewer.moments import Moment, Painter, Shape
from turnlog.viewer.steps import attempt_in, seen_events

_MOST_LOOKED_BACK = 200
_MOST_ACTORS = 300
_CHANGES_NOTHING = ("roll", "queue", "withdraw", "request", "decline", "auto")


class Views:
    def __init__(self, uploads: Path) -> None:
        self._uploads = uploads
        self._painters: dict[str | None, Painter] = {}
        """One for each viewer, since what one has drawn decides the initials of those who come later."""

    def now(
        self, encounter: Encounter, seat: Seat | None, actor: str | None, scene: str | None, have: list[str]
    ) -> dict[str, Any]:
        """`actor` is the one whose controls are wanted. `have` names the backdrops and picture that the page has."""
        game = encounter._game
        viewer = viewer_for(encounter, seat, actor)
        is_open = not scene or scene in encounter.look().scenes()
        look = encounter.look(viewer=viewer, scene=scene if is_open and not seat else None)
        upcoming, row = who_is_next(look), look.open_window_row()
        up = [name for name in (awaited(look, row) if row else upcoming.actors if upcoming else ()) if name]
        actors = speaks_for(game.stack, game.world, seat) if seat else _those_here(look)
        chosen = next((name for name in (actor, *up, *actors) if name in actors), None)
        moment, backdrops = self._moment(encounter, look, viewer)
        controls = _controls(encounter, look, chosen, seat) if chosen else None
        whole = encounter.look(scene=look.world.scene)
        shapes = [*moment.shapes, *(each for lot in backdrops.values() for each in lot)]
        in_sight = fog.squares_in_sight(whole, _eyes(look, viewer, moment), shapes) if viewer else None
        # Someone may be seen by a corner, though the middle of their square is not.
        in_sight = in_sight and in_sight | {_square_of(each) for each in moment.shapes if _is_in_view(each)}
        return {
            "n": len(encounter),
            "situation": _situation(encounter, viewer),
            "moment": moment._asdict()
            | {"backdrops": {name: None if name in have else lot for name, lot in backdrops.items()}},
            "inSight": None if in_sight is None else fog.runs_of(in_sight),
            "picture": self._picture(whole, shapes, in_sight, have),
            "actors": actors,
            "up": up,
            "reacting": row is not None and bool(up),
            "scenes": [] if seat else look.scenes(),
            "actor": controls,
            "gm": None if seat else _gms_part(encounter, look),
        }

    def _moment(
        self, encounter: Encounter, look: Look, viewer: str | None
    ) -> tuple[Moment, dict[str, tuple[Shape, ...]]]:
        painter, events = self._painters.setdefault(viewer, Painter(tells_counters=False)), []
        if last := next(_latest_seen(encounter, viewer), None):
            events = [event for _, event in seen_events(encounter._game, last, look.world.scene)]
            look.refused = attempt_in(encounter._game, last)
        moment = painter.moment(look, events)
        return moment, {_digest(lot): lot for lot, number in painter.backdrops.items() if number in moment.backdrops}

    def _picture(
        self, whole: Look, shapes: list[Shape], in_sight: frozenset[Square] | None, have: list[str]
    ) -> dict[str, str | None] | None:
        name, place = whole.world.get(Hung).file, next((each for each in shapes if each.kind == "picture"), None)
        file = self._uploads / Path(name).name
        if not (place and file.is_file()):
            return None
        version = fog.version_of(file, in_sight)
        size = (place.points[2], place.points[3])
        try:
            return {"version": version, "address": None if version in have else fog.picture_of(file, size, in_sight)}
        except (InputError, OSError, DecompressionBombError):  # A map may have walls and no picture that can be shown.
            return None


def _digest(value: object) -> str:
    return blake2b(repr(value).encode(errors="replace"), digest_size=8).hexdigest()


def _situation(encounter: Encounter, viewer: str | None) -> int:
    """The last record that could bear on a tap, which another player's plain roll could not."""
    return next((each.n for each in _latest_seen(encounter, viewer) if each.action not in _CHANGES_NOTHING), 0)


def _latest_seen(encounter: Encounter, viewer: str | None) -> Iterator[Record]:
    numbers = range(len(encounter), max(len(encounter) - _MOST_LOOKED_BACK, 0), -1)
    return (each for n in numbers if (each := encounter.record(n, viewer=viewer)).seen)


def _those_here(look: Look) -> list[str]:
    return [name for kind in look.stack.acting_kinds for name in look.world.names(kind)][:_MOST_ACTORS]


def _eyes(look: Look, viewer: str, moment: Moment) -> list[Square]:
    side = (each for each in look.world.names("actor") if look.side(each) == look.side(viewer))
    placed = {printable(each) for each in side if look.sheet(each).get("at") is not None}
    tokens = (each for each in moment.shapes if each.kind == "token" and each.label in placed)
    return [*map(_square_of, tokens)]


def _square_of(token: Shape) -> Square:
    return floor(token.points[0]), floor(token.points[1])


def _is_in_view(shape: Shape) -> bool:
    return shape.kind == "token" and shape.style != "ghost"


def _controls(encounter: Encounter, look: Look, actor: str, seat: Seat | None) -> dict[str, Any]:
    home = look.at(None)
    look = home.at(home.scene_of(actor)) if home.world.kind_of(actor) else look
    usable = [*forms.forms(look, look.world.kind_of(actor) or "actor", seat is None, actor)]
    return cards.described(look, actor, usable) | {
        "name": actor,
        "queued": [*map(printable, _queued(encounter, actor, seat))],
        "forms": usable,
        "placing": None if seat else forms.placing(look, actor),
        "isHidden": look.is_hidden(actor),
        "isActor": look.world.kind_of(actor) == "actor",
    }


def _gms_part(encounter: Encounter, look: Look) -> dict[str, Any]:
    return {
        "next": next_step(encounter._game, look),
        "forms": [*forms.forms(look, None, True)],
        "requests": _requests(encounter._game.world),
        "conditions": [*look.stack.ability_rules.conditions()],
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
