"""The routes that only the GM has: seats and receipts."""

from typing import Any

import segno

from turnlog.server.calls import Call
from turnlog.server.webhook import Webhook
from turnlog.text.prose import Line


def seats(call: Call) -> list[dict[str, Any]]:
    return [{"name": each.name, "plays": each.plays} for each in call.table.access.holders().values() if not each.is_gm]


def make_seat(call: Call) -> dict[str, Any]:
    body, access = call.fields(name=str, plays=list), call.table.access
    with call.table.turn(call.holder) as encounter:
        token = access.seat(body["name"] or "", [str(each) for each in body["plays"] or ()], encounter.log)
    return _invitation(call, token)


def invitations(call: Call) -> dict[str, Any]:
    """By seat, for those of the tokens that still work. Only the page that made a token has it."""
    holders = {str(each): call.table.access.holder_of(str(each)) for each in call.fields(tokens=list)["tokens"] or ()}
    return {holder.name: _invitation(call, token) for token, holder in holders.items() if holder}


def _invitation(call: Call, token: str) -> dict[str, Any]:
    link = call.table.access.link(token)
    return {"token": token, "link": link, "qr": segno.make(link, micro=False).svg_data_uri(scale=5, light="white")}


def revoke_seat(call: Call) -> list[dict[str, Any]]:
    name = call.fields(name=str)["name"] or ""
    call.table.access.revoke(name)
    with call.table.turn(call.holder) as encounter:
        encounter.unseat(name)
    return seats(call)


def receipt(call: Call, webhook: Webhook | None) -> dict[str, Any]:
    with call.table.turn(call.holder) as encounter:
        return _announced(webhook, "Keep this receipt:", receipt=encounter.receipt())


def reveal(call: Call, webhook: Webhook | None) -> dict[str, Any]:
    with call.table.turn(call.holder) as encounter:
        return _announced(webhook, "The key to the dice so far:", revealed=encounter.reveal())


def _announced(webhook: Webhook | None, heading: str, **text: str) -> dict[str, Any]:
    if webhook:
        webhook.announce([Line(heading, "heading"), *map(Line, text.values())])
    return {**text, "posted": webhook is not None and not webhook.is_gone}
