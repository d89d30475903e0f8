"""The latest records, as the page tells them."""

from typing import Any

from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.session import posts
from turnlog.session.seats import Seat
from turnlog.text.prose import printable
from turnlog.viewer import telling

_MOST_DICE_SHOWN = 16
_PART_OF_PLAY = ("hurt", "heal", "effect", "end-effect", "unhide", "scene", "end-scene", "approve", "decline", "start")


def feed(log: Log, last: int, seat: Seat | None, after: int, before: int | None, most: int) -> list[dict[str, Any]]:
    """Those that the seat sees between two numbers."""
    found: list[Record] = []
    for n in range(min(last, (before or last + 1) - 1), after, -1):
        if len(found) < most and (record := posts.seen_by(log, n, seat)).seen:
            found.append(record)
        elif len(found) == most:
            break
    undone = list(log.undone())
    return [
        _entry(log, record)
        | {"undoneBy": next((rewind for first, rewind in undone if first <= record.n < rewind), None)}
        for record in reversed(found)
    ]


def _entry(log: Log, record: Record) -> dict[str, Any]:
    told = telling.told(log, record)
    turns = {printable(fact.text) for fact in record.events if fact.name == "turn-started"}
    # A cost shows in the gauges, and in the entry once it is opened.
    costs = {
        printable(fact.text) for fact in record.events if fact.name == "counter-spent" and record.action != "spend"
    }
    story = [(text, style) for text, style, _ in told["told"] if style != "step" and text not in costs]
    is_the_gms = record.declaration_seen and not record.actor and record.action not in _PART_OF_PLAY
    is_the_gms |= not record.declaration_seen and any(fact.name == "actor-added" for fact in record.events)
    return told | {
        "story": [(text, "turn" if text in turns else style) for text, style in story],
        "note": printable(record.extras.note or (record.extras.reason if "rewind" in told["marks"] else "")),
        "dice": [(roll.sides, face) for roll in record.rolls for face in roll.faces][:_MOST_DICE_SHOWN],
        "isSetup": is_the_gms and not (record.rolls or turns or set(told["marks"]) - {"correction"}),
        "by": printable("a bot" if record.extras.bot else record.extras.seat),
        "posted": record.extras.posted,
        "actor": record.actor,
        "stopped": next((printable(fact.text) for fact in record.events if fact.name == "queue-stopped"), None),
    }
