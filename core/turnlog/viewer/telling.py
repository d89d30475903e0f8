"""A record in the words that a page shows. The page only lays them out."""

from typing import Any

from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.schema.literals import write
from turnlog.text.explain import cited, declarations, options_bearing, ruling
from turnlog.text.prose import printable

_MARKS = {
    "waived": "waiver",
    "rewound": "rewind",
    "rewind-announced": "rewind",
    "corrected": "correction",
    "adjusted": "adjustment",
    "actor-out": "fall",
    "actor-down": "fall",
    "died": "fall",
    "encounter-ended": "end",
    "scene-closed": "end",
    "paste-differs": "disputed",
}


def marks_of(record: Record, places: range | None = None) -> list[str]:
    facts = (fact for fact in record.events if places is None or fact.place in places)
    return list(dict.fromkeys(["refusal"] * bool(record.refused) + [_MARKS[f.name] for f in facts if f.name in _MARKS]))


def sentences(record: Record, places: range | None = None) -> list[tuple[str, str, str]]:
    """Each with its style, "step" for arithmetic, and the rule that it cites."""
    return [
        (printable(line.text), "refusal" if line.style == "refusal" else "step" if line.depth > 1 else "", line.cite)
        for line in ruling(record, places)
    ]


def grounds(record: Record) -> tuple[tuple[tuple[str, str, str], ...], str]:
    """The rules that it cites, and the options that bear on them."""
    options = ", ".join(f"{name}={write(value)}" for name, value in options_bearing(record).items())
    return tuple((rule.id, rule.text, rule.source) for rule in cited(record)), options


def earlier(log: Log, record: Record) -> list[tuple[int, str]]:
    return [(each.n, printable(each.line)) for each in declarations(log, record)]


def told(log: Log, record: Record) -> dict[str, Any]:
    return {
        "n": record.n,
        "line": printable(record.line),
        "marks": marks_of(record),
        "told": sentences(record),
        "grounds": grounds(record),
        "earlier": earlier(log, record),
    }
