"""The GM's routes for a what-if: a record as the form that made it, and what would come of a change."""

from typing import Any

from turnlog.errors import InputError
from turnlog.log.record import Record
from turnlog.schema.names import keyword
from turnlog.script.locating import confined_to
from turnlog.script.words import one_line
from turnlog.server import forms
from turnlog.server.calls import Call, whole_number
from turnlog.text.prose import printable
from turnlog.viewer import telling

_MOST_CHANGES_TOLD = 40


def editable(call: Call) -> dict[str, Any]:
    """`values` are as its line has them. It has no `form` if its verb is not one of the game that now rules."""
    with call.table.turn(call.holder) as encounter:
        record = encounter.record(call.number("n", 0))
        home, words = encounter.look().at(""), one_line(record.line)
        looks = (encounter.look(), home)
    kinds = home.stack.acting_kinds if words.actor else [None]
    known = (each for look in looks for kind in kinds for each in forms.forms(look, kind, True))
    form = next((each for each in known if each["verb"] == keyword(words.verb)), None)
    positional = [each["name"] for each in form["fields"] if each["positional"]] if form else []
    return {
        "form": form if len(words.values) <= len(positional) else None,
        "actor": words.actor,
        "values": dict(zip(positional, words.values, strict=False)) | dict(words.fields),
        "rolls": {each.name: each.faces for each in reversed(record.rolls) if each.owner == record.id},
    }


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
