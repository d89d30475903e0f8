"""The routes that any seat has."""

from typing import Any

from starlette.responses import Response

from turnlog.errors import InputError, NotAllowedError
from turnlog.kernel.questions import Reply
from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.script.locating import confined_to
from turnlog.server import feed as feeds
from turnlog.server import forms, limits, previews, views
from turnlog.server.calls import Call, answer
from turnlog.session import posts
from turnlog.session.seats import speaks_for
from turnlog.text.narration import Remark, narrate, narrate_reply
from turnlog.text.prose import printable
from turnlog.text.state_report import state_json

_FEED = 30


def act(call: Call) -> dict[str, Any]:
    """The answer is the post's last record, or its question's answer. `records` has them all if there are several."""
    body = call.fields(line=str, after=int, id=str)
    if body["line"] is None:
        raise InputError("the body needs a line")
    seat, post_id = call.table.seat_of(call.holder), None if body["id"] is None else str(body["id"])
    with call.table.turn(call.holder) as encounter:
        told = encounter.post(body["line"], seat=seat, after=body["after"], id=post_id)
    records = [each.to_json() | {"text": _sentences(each)} for each in told if isinstance(each, Record) and each.seen]
    replies = [each for each in told if isinstance(each, Reply)]
    others = {
        "records": records if len(records) > 1 else None,
        "remarks": [each.text for each in told if isinstance(each, Remark)],
        "answers": [line.text for reply in replies for line in narrate_reply(reply)],
    }
    main = records[-1] if records else replies[-1].to_json() if replies else {}
    return main | {name: value for name, value in others.items() if value}


def _sentences(record: Record) -> str:
    """For a chat bot to post, one to a line."""
    return "\n".join(line.text for line in narrate(record) if line.depth)


def state(call: Call) -> dict[str, Any]:
    with call.table.turn(call.holder) as encounter:
        viewer = views.viewer_for(encounter, call.seat, call.query.get("actor"))
        return state_json(encounter.state(viewer=viewer), len(encounter))


def records(call: Call) -> Response:
    (log, last), after = _on_disk(call), call.number("after", 0)
    until = min(last, after + limits.RECORDS_IN_AN_ANSWER)
    seen = [each.to_json() for each in posts.as_seen(log, log.records(after + 1, until), call.seat) if each.seen]
    return answer(seen, headers={"Link": f'<records?after={until}>; rel="next"'} if until < last else None)


def feed(call: Call) -> list[dict[str, Any]]:
    log, last = _on_disk(call)
    return feeds.feed(log, last, call.seat, call.number("after", 0), call.number("before", None), _FEED)


def view(call: Call, drawn: views.Views) -> dict[str, Any]:
    call.table.refresh()
    about = {"seat": call.holder.name, "isGm": call.holder.is_gm, "title": call.table.path.stem}
    if call.table.on_disk is None:
        return about | {"started": False}
    with call.table.turn(call.holder) as encounter:
        have = call.query.get("have", "").split(",")
        now = drawn.now(encounter, call.seat, call.query.get("actor"), call.query.get("scene"), have)
    return about | now | {"started": True, "trustsDice": call.table.trust_dice}


def preview(call: Call) -> dict[str, Any]:
    body = call.fields(line=str, actor=str, odds=bool, later=bool)
    with call.table.turn(call.holder) as encounter:
        look = encounter.look(viewer=views.viewer_for(encounter, call.seat, body["actor"]))
        try:
            if call.seat:
                posts.require_right(encounter._game, body["line"] or "", call.seat, now=not body["later"])
        except NotAllowedError:
            return {"obstacle": "That is for the GM to allow.", "isTheGms": True}
        except InputError as error:
            return {"obstacle": printable(str(error))}
    look.world.shared.meter = limits.Meter(is_gm=False)
    with confined_to(None):
        return previews.preview(look, body["line"] or "", bool(body["odds"]))


def complete(call: Call) -> dict[str, Any]:
    line, seat = call.fields(line=str)["line"] or "", call.seat
    with call.table.turn(call.holder) as encounter:
        look = encounter.look(viewer=views.viewer_for(encounter, seat, line.partition(":")[0].strip()))
        return forms.completed(look, line[-500:], speaks_for(look.stack, encounter.world, seat) if seat else None)


def _on_disk(call: Call) -> tuple[Log, int]:
    with call.table.turn(call.holder) as encounter:
        return encounter.log, len(encounter)
