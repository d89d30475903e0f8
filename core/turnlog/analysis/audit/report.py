"""An audit in words: what it proved, what it could not, and what the GM did."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from turnlog.analysis.audit.checking import Audit, Problem
from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.schema.literals import write
from turnlog.text.narration import dice_told
from turnlog.text.prose import BLANK, Line

_LISTED = 50


def verdict(found: Audit, for_player: bool = False) -> str:
    """A player is not told whether any dice are unchecked, since they may be a secret's."""
    checked = _checked(found, for_player)
    if found.log.branch:
        return f"What-if, not the real game; as a what-if, {checked}"
    if found.simulated_from is not None:
        return f"simulated from record {found.simulated_from}, not played; as a simulation, {checked}"
    return checked


def _checked(found: Audit, for_player: bool) -> str:
    if found.ok:
        if for_player and found.log.keys and found.log.keys[-1][1].commitment:
            return "passed; dice since the key was last revealed cannot be checked yet"
        return "passed, but its dice cannot be checked yet" if found.rolls_unchecked else "passed"
    if found.tampered:
        return "FAILED"
    if any(problem.kind == "torn" for problem in found.problems):
        return "TORN"
    during = [str(n) for n, _ in rule_changes(found.log)]
    when = f", in the course of the log too (at record {', '.join(during[:_LISTED])})" if during else ""
    return f"intact, but the rules have changed{when}: {_count(len(found.problems), 'ruling')} would now differ"


def audit_lines(found: Audit, brief: bool = False) -> Iterator[Line]:
    """`brief` gives only the verdict and the problems, for many logs at once."""
    yield Line(
        f"{found.log.name}: {verdict(found)} ({_count(len(found.log), 'record')})",
        "good" if found.ok and not found.unreal else "refusal",
    )
    for problem in found.problems[:_LISTED] if found.tampered else found.problems:
        yield from _problem(found, problem)
    if found.tampered and len(found.problems) > _LISTED:
        yield Line(f"and {len(found.problems) - _LISTED} more", depth=1)
    if brief:
        return
    sections = {
        "Proved": [Line(text, depth=1) for text in proved(found)],
        "Not proved": [Line(text, depth=1) for text in not_proved(found)],
        "Reported dice": _listed(found, found.reported, "reported"),
        "Pasted posts that the rulings do not bear out": _noted(found.pasted),
        "Waivers": _listed(found, found.waivers, "waived"),
        "Adjustments": _listed(found, found.adjustments, "adjusted"),
        "Corrections": _listed(found, found.corrections, "corrected"),
        "Dictated": _noted(found.dictated),
        "Refused after the engine had rolled": _listed(found, found.refused_rolls, "rolled"),
        "Changes of dice": _noted(list(key_changes(found.log))),
        "Changes of rules": _noted(list(rule_changes(found.log))),
        "Amendments": list(_amendments(found)),
        "Rewinds": list(_rewinds(found)),
    }
    for heading, lines in sections.items():
        yield from (BLANK, Line(heading, "heading"), *lines) if lines else ()


def proved(found: Audit) -> Iterator[str]:
    log, kinds = found.log, {problem.kind for problem in found.problems}
    if not (kinds & {"torn", "damaged"} or found.tampered):
        yield "The hash chain is whole, so no record was changed in place."
    if found.receipts and "receipt" not in kinds:
        yield "The receipt holds: the records that it covers are as they were when it was taken."
    if len(log) and not kinds & {"altered", "changed-rules", "forged-dice", "damaged"}:
        yield "Every ruling follows from the rules" + (
            ", though they are not the version that wrote the log." if found.rules_changed else "."
        )
    if found.rolls_checked and not kinds & {"forged-dice", "altered"}:
        was_revealed = any(key.reveals for _, key in log.keys)
        key = "revealed key" if not log.seeded else "seed or revealed key" if was_revealed else "seed"
        yield f"The {key} gives the faces of {_count(found.rolls_checked, 'engine roll')}."


def not_proved(found: Audit) -> Iterator[str]:
    log = found.log
    if not found.receipts:
        yield "That the log was not cut short or rewritten whole. For that, give a kept receipt with --receipt."
    if found.rolls_unchecked:
        yield f"The faces of {_count(found.rolls_unchecked, 'engine roll')}, until the GM runs turnlog reveal."
    if found.reported:
        yield "That reported dice fell as they were reported."
    if found.simulated_from is not None:
        yield f"That this happened: from record {found.simulated_from}, its dice are those of a simulation."
    if log.branch:
        changes = "; ".join(log.branch.changes)
        yield f"That this happened: it is a what-if of {log.branch.parent} ({changes})."
    if found.rolls_checked or found.rolls_unchecked:
        seer = "anyone with the seed" if log.seeded else "whoever held the key"
        if log.seeded and any(key.commitment for _, key in log.keys):
            seer = "anyone with the seed, and later whoever held the key,"
        yield f"That no one knew the rolls beforehand: {seer} could foresee them."


def key_changes(log: Log) -> Iterator[tuple[int, str]]:
    """Each key but the one that the game began with, and the first record that it covers."""
    for place, (first, key) in enumerate(log.keys):
        if key.run is not None:
            yield first, f"From here the dice are those of run {key.run} of a simulation, with seed {key.seed}."
        elif place and key.seed is not None:
            yield first, f"From here the dice come from seed {key.seed}."
        elif place:
            yield (
                first,
                f"{'The key so far was revealed. ' * bool(key.reveals)}From here the dice have a fresh secret key.",
            )


def rule_changes(log: Log) -> Iterator[tuple[int, str]]:
    """Each record that was written under other rules than the one before it."""
    for (_, old), (first, new) in pairwise(log.schemas):
        before = {each.name: each for each in old.rulesets}
        changes = []
        for each in new.rulesets:
            was, name = before.get(each.name), "turnlog" if each.name == "core" else each.name
            if was is None or was.version != each.version:
                changes.append(
                    f"{name} is version {each.version}" + (f", and was {was.version}" if was else ", and is new")
                )
            elif was.fingerprint != each.fingerprint:
                changes.append(f"{name} has been edited")
        changes += [f"{name} is {write(now)}" for name, now in new.options.items() if old.options.get(name, now) != now]
        if changes and first <= len(log):
            yield first, f"From here {'; '.join(changes)}."


def _noted(notes: Sequence[tuple[int, str]]) -> list[Line]:
    more = len(notes) - _LISTED
    lines = [Line(f"Record {n}: {text}", depth=1) for n, text in notes[:_LISTED]]
    return lines + ([Line(f"and {more:,} more, which --json lists", depth=1)] if more > 0 else [])


def _noted_json(notes: Iterable[tuple[int, str]]) -> list[dict[str, Any]]:
    return [{"n": n, "text": text} for n, text in notes]


def audit_json(found: Audit) -> dict[str, Any]:
    log = found.log
    rewinds = [
        {
            "n": n,
            "to": target,
            "discarded": [{"n": each.n, "rolls": each.to_json()["rolls"]} for each in found.discarded(n)],
        }
        for n, target in log.rewinds.items()
    ]
    return {
        "log": log.name,
        "ok": found.ok,
        "verdict": verdict(found),
        "tampered": found.tampered,
        "rules_changed": found.rules_changed,
        "records": len(log),
        "receipt": log.receipt(),
        "first_difference": min((each.record for each in found.problems if each.record), default=None),
        "problems": [problem.to_json() for problem in found.problems],
        "proved": list(proved(found)),
        "not_proved": list(not_proved(found)),
        "rolls": {
            "checked": found.rolls_checked,
            "unchecked": found.rolls_unchecked,
            "hypothetical": found.rolls_hypothetical,
        },
        "reported": found.reported,
        "waivers": found.waivers,
        "adjustments": found.adjustments,
        "corrections": found.corrections,
        "rewinds": rewinds,
        "pasted": _noted_json(found.pasted),
        "amendments": [
            {"n": each.n, "to": each.first, "last": each.last, "reason": each.reason, "changes": list(each.told())}
            for each in found.amendments
        ],
        "dictated": _noted_json(found.dictated),
        "refused_rolls": found.refused_rolls,
        "key_changes": _noted_json(key_changes(log)),
        "rule_changes": _noted_json(rule_changes(log)),
        "what_if": log.branch is not None,
        "simulated_from": found.simulated_from,
    }


def _problem(found: Audit, problem: Problem) -> Iterator[Line]:
    if problem.fields and problem.record:
        yield Line(f"Record {problem.record} ({found.log.record(problem.record).line}): {problem.message}.", depth=1)
        now = "now" if problem.kind == "changed-rules" else "should be"
        yield from (Line(difference.told("recorded", now), "detail", 2) for difference in problem.fields)
    else:
        yield Line(f"{problem.message[0].upper()}{problem.message[1:]}.", depth=1)


def _listed(found: Audit, numbers: Sequence[int], what: str) -> list[Line]:
    lines = [
        Line(f"Record {n}: {text}", depth=1) for n in numbers[:_LISTED] for text in _told(found.log.record(n), what)
    ]
    more = len(numbers) - _LISTED
    return lines + ([Line(f"and {_count(more, 'more record')}, which --json lists", depth=1)] if more > 0 else [])


def _told(record: Record, what: str) -> list[str]:
    if what in ("reported", "rolled"):
        return list(dice_told([roll for roll in record.rolls if roll.source == what]))
    return [fact.text for fact in record.events if fact.name == what]


def _amendments(found: Audit) -> Iterator[Line]:
    for each in found.amendments:
        yield Line(f"Record {each.n}: A what-if is adopted, from record {each.first} on: {each.reason}", depth=1)
        yield from (Line(change, "detail", 2) for change in each.told())


def _rewinds(found: Audit) -> Iterator[Line]:
    adopting = {each.n for each in found.amendments}
    for n in [n for n in found.log.rewinds if n not in adopting][:_LISTED]:
        yield from (Line(f"Record {n}: {text}", depth=1) for text in _told(found.log.record(n), "rewound"))
        for record in found.discarded(n):
            yield from (
                Line(f"It discarded, from record {record.n}: {text}", "detail", 2) for text in dice_told(record.rolls)
            )
    if len(found.log.rewinds) > _LISTED:
        yield Line(f"and {len(found.log.rewinds) - _LISTED} more, which --json lists", depth=1)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
