"""The routes that only the GM has: starting a game, files, seats, receipts and disputes."""

import re
from typing import Any

import segno

from turnlog.catalog import Catalog
from turnlog.errors import InputError, RulesetError
from turnlog.log.record import Record
from turnlog.schema.names import keyword
from turnlog.script import examples
from turnlog.script.locating import confined_to
from turnlog.script.reader import Script
from turnlog.script.words import split_line
from turnlog.server.calls import Call, whole_number
from turnlog.server.webhook import Webhook
from turnlog.text.prose import Line, printable
from turnlog.viewer import telling

_MOST_CHANGES_TOLD = 40


def starts(call: Call) -> dict[str, Any]:
    """What a game can be started from."""
    catalog, rulesets = Catalog(call.table.plugins), []
    for name in catalog.names():
        try:
            ruleset = catalog.load(name)
        except RulesetError:
            continue
        rulesets += [{"name": name, "title": ruleset.title}] * (not (ruleset.needs or ruleset.needs_turns))
    found = [
        {"name": name, "about": examples.about(text), "script": _setup_of(text)}
        for name, text in examples.bundled().items()
    ]
    return {"rulesets": rulesets, "examples": found, "files": call.table.uploaded()}


def _setup_of(script: str) -> str:
    """An example as far as its first action, and without its seed, which would let anyone foresee the dice."""
    kept: list[str] = []
    verb, verbs = "", Script.parse(script).stack.book.verbs
    standing_orders = {spec.name for spec in verbs if spec.anytime and not spec.rolls}
    for line in script.splitlines():
        words = split_line(line)
        if words and keyword(words.verb) not in standing_orders and (words.actor or keyword(words.verb) == "autoplay"):
            break
        previous, verb = verb, keyword(words.verb) if words else ""
        if words and (verb, *words.values[:1]) == ("expect", "refused") and previous not in ("", "ask", "expect"):
            kept.pop()
        kept += [line] * (verb not in ("seed", "ask", "expect"))
    return re.sub(r"(\n#.*|\n)*\Z", "\n", "\n".join(kept), count=1)


def start(call: Call) -> dict[str, Any]:
    body = call.fields(script=str, example=str)
    text = _setup_of(examples.find(body["example"])[1]) if body["example"] else body["script"] or ""
    return {"findings": call.table.start(text)}


def upload(call: Call) -> dict[str, Any]:
    call.table.upload(call.query["name"], call.body)
    return {"files": call.table.uploaded()}


def seats(call: Call) -> list[dict[str, Any]]:
    return [{"name": each.name, "plays": each.plays} for each in call.table.access.holders().values() if not each.is_gm]


def make_seat(call: Call) -> dict[str, Any]:
    body, access = call.fields(name=str, plays=list), call.table.access
    with call.table.turn(call.holder) as encounter:
        token = access.seat(body["name"] or "", [str(each) for each in body["plays"] or ()], encounter.log)
    link = access.link(token)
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


def whatif(call: Call) -> dict[str, Any]:
    """One that is not adopted is worked out on a copy, so the game goes on meanwhile."""
    body = call.fields(replace=dict, insert=dict, drop=list, adopt=bool, reason=str, after=int)
    edits: dict[str, Any] = {
        kind: {whole_number(kind, n): str(line) for n, line in (body[kind] or {}).items()}
        for kind in ("replace", "insert")
    }
    edits["drop"] = [whole_number("drop", str(n)) for n in body["drop"] or ()]
    if not any(edits.values()):
        raise InputError("a what-if needs a record to replace, insert before or drop")
    with call.table.turn(call.holder) as encounter:
        copy, last = encounter.fork(), len(encounter)
        if body["adopt"]:
            result = encounter.whatif(**edits, adopt=True, reason=body["reason"] or "", after=body["after"])
    if not body["adopt"]:
        with confined_to(call.table.uploads):
            result = copy.whatif(**edits)
    telling_most = sorted(
        result.changes, key=lambda change: not (change.became_illegal or change.n in edits["replace"])
    )
    changes = [
        {"n": each.n, "illegal": each.became_illegal, "was": _told(each.before), "now": _told(each.after)}
        for each in sorted(telling_most[:_MOST_CHANGES_TOLD], key=lambda change: change.n)
    ]
    return {
        "after": last,
        "changes": changes,
        "more": len(result.changes) - len(changes),
        "ending": [printable(each.told("was", "would be")) for each in result.ending],
        "guesses": any(
            roll.source == "hypothetical" for each in result.changes if each.after for roll in each.after.rolls
        ),
    }


def _told(record: Record | None) -> dict[str, Any] | None:
    return {"line": printable(record.line), "told": telling.sentences(record)} if record else None
