"""A what-if in words: the first ruling that changes, what became illegal, and how the end differs."""

from collections.abc import Iterator
from typing import Any

from turnlog.analysis.differences import paired
from turnlog.analysis.whatif.replaying import Change, Outcome
from turnlog.text.narration import refusal_line
from turnlog.text.prose import BLANK, Line

_TOLD_IN_FULL = 10
_RULES_CHANGED = (
    "The rules have changed since this log was written, and a what-if replays by today's. "
    "So a ruling may differ for that reason alone; `turnlog audit` lists those."
)


def whatif_lines(outcome: Outcome) -> Iterator[Line]:
    edits, at, log = "; ".join(outcome.edits.told()) or "nothing is changed", outcome.adopted_at, outcome.game.log
    if at:
        yield Line(f"Adopted: {edits}", "heading")
        yield Line(f"Record {at} goes back to before record {log.rewinds[at]}. The last record is now {len(log)}.")
    else:
        yield Line(f"What if {edits}?", "heading")
    if not outcome.changes:
        yield from (BLANK, Line("No ruling changes."))
    else:
        first, *rest = outcome.changes
        if outcome.rules_changed:
            yield from (BLANK, Line(_RULES_CHANGED))
        yield from (BLANK, Line(f"The first ruling that changes is record {first.n}", "heading"), *_change(first))
        illegal = [change for change in rest if change.became_illegal]
        yield from (BLANK, Line("Later actions that become illegal", "heading")) if illegal else ()
        for change in illegal:
            assert change.after and change.after.refused
            yield from (Line(change.after.line, "line", label=str(change.n)), refusal_line(change.after.refused, 3))
        others = [change for change in rest if not change.became_illegal]
        yield from (BLANK, Line("Later rulings that change", "heading")) if others else ()
        for change in others[:_TOLD_IN_FULL]:
            yield from _change(change)
        if more := [str(change.n) for change in others[_TOLD_IN_FULL:]]:
            yield Line(f"and {len(more)} more: records {', '.join(more[:40])}{', ...' if more[40:] else ''}", depth=1)
    yield from (BLANK, Line("At the end", "heading"))
    yield from [Line(each.told("was", "is now" if at else "would be"), depth=1) for each in outcome.ending] or [
        Line("Nothing differs.", depth=1)
    ]
    new = "rolled" if at else "hypothetical"
    made_up = sum(
        roll.source == new
        for record in log.records(at or len(log) - len(outcome.replayed) + 1)
        for roll in record.rolls
    )
    if made_up:
        rolls = (
            "1 roll that the original never made uses"
            if made_up == 1
            else f"{made_up} rolls that the original never made use"
        )
        dice = "the real dice" if at else "throwaway dice, which say nothing about the real ones"
        yield from (BLANK, Line(f"{rolls} {dice}.", "detail"))


def whatif_json(outcome: Outcome) -> dict[str, Any]:
    return {
        "first_difference": outcome.first_difference,
        "rules_changed": outcome.rules_changed,
        "changes": [
            {
                "n": each.n,
                "branch_n": each.after.n if each.after else None,
                "fields": [f.to_json() for f in each.fields],
            }
            for each in outcome.changes
        ],
        "illegal": [change.n for change in outcome.changes if change.became_illegal],
        "ending": [difference.to_json() for difference in outcome.ending],
        "records": [record.to_json() for record in outcome.game.log.records(outcome.adopted_at or 1)],
        "adopted": outcome.adopted_at,
    }


def _change(change: Change) -> Iterator[Line]:
    before, after = change.before, change.after
    shown = after or before
    assert shown is not None
    note = " (inserted)" if before is None else " (dropped)" if after is None else ""
    yield Line(shown.line + note, "line", label=str(change.n))
    if before and before.refused:
        yield Line(f"Was: refused, because {before.refused.sentence}", "detail", 3, cite=before.refused.rule)
    told = False
    for old, new in paired(before.events if before else (), after.events if after else ()):
        if old is None or new is None or old.text != new.text:
            told = told or any(fact and fact.text for fact in (old, new))
            yield from [Line(f"Was: {old.text}", "detail", 3, cite=old.rule)] if old and old.text else []
            yield from [Line(f"Now: {new.text}", depth=3, cite=new.rule)] if new and new.text else []
    if after and after.refused:
        yield Line(f"Now: refused, because {after.refused.sentence}", "refusal", 3, cite=after.refused.rule)
    elif not told:
        yield from (Line(each.told("was", "now"), depth=3) for each in change.fields)
