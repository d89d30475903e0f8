"""One ruling in full."""

from turnlog.kernel.refusal import to_json
from turnlog.log.log import Log
from turnlog.log.record import Record, Roll
from turnlog.log.schema import RuleEntry
from turnlog.schema.literals import write
from turnlog.text.narration import dice_told, refusal_line, story
from turnlog.text.prose import BLANK, Line, as_text
from turnlog.toolkit.caveats import NOT_AUTOMATED
from turnlog.visibility.audience import Viewer


def explain(log: Log, n: int, viewer: Viewer | None = None, brief: bool = False) -> list[Line]:
    """One ruling, complete enough to paste into a chat: inputs, dice, arithmetic, rules, sources and options."""
    record = log.record(n, viewer)
    if not record.seen:
        return [Line(f"Record {n} is not for {viewer.name if viewer else 'you'} to see; ask the GM.")]
    undone = [rewind for first, rewind in log.undone() if first <= n < rewind]
    lines = [Line(f"Record {n}: {record.line}", "heading")]
    if brief:
        return [*lines, *_in_brief(record), *(Line(f"Undone by record {at}.", "refusal") for at in undone)]
    lines += [Line(f"In the scene {record.scene}.", "detail")] if record.scene else []
    lines += [Line(f"The {record.extras.bot} bot chose this.", "detail")] if record.extras.bot else []
    lines += (
        [Line(f"Posted by {record.extras.seat} at {record.extras.posted}.", "detail")] if record.extras.posted else []
    )
    lines += [Line(f"It replays record {record.extras.replays}.", "detail")] if record.extras.replays else []
    lines += [Line(f"Record {at} later rewound the game to before this.", "refusal") for at in undone]
    if earlier := declarations(log, record):
        lines += [BLANK, Line("Declared earlier", "heading")]
        lines += [Line(f"Record {each.n}: {each.line}", depth=1) for each in earlier]
    lines += [BLANK, Line("Ruling", "heading"), *ruling(record)]
    if caveats := _not_automated(log, record, viewer):
        lines += [BLANK, Line("Left to the GM", "heading"), *(Line(text, depth=1) for text in caveats)]
    rules = cited(record)
    if rules:
        lines += [BLANK, Line("Rules", "heading")]
    for rule in rules:
        lines.append(Line(f"{rule.id}: {rule.text}", depth=1))
        lines += [Line(f"Source: {rule.source}", "detail", 2)] if rule.source else []
    if options := options_bearing(record):
        lines += [BLANK, Line("Options in force", "heading")]
        lines += [Line(f"{name}={write(value)}", depth=1) for name, value in options.items()]
    return lines


def _in_brief(record: Record) -> list[Line]:
    """The dice and what came of them, without the working or the rules' texts."""
    lines = [Line(text, depth=1) for text in dice_told(record.rolls)]
    lines += [Line(fact.text, depth=1, cite=fact.rule) for fact in record.events if fact.text]
    return lines + ([refusal_line(record.refused, 1)] if record.refused else [])


def _not_automated(log: Log, record: Record, viewer: Viewer | None) -> list[str]:
    """What was last said of those whom a record names, looking back as far as their being added."""
    if not any(entry.name == NOT_AUTOMATED for entry in log.schema.events):
        return []
    roles = (fact.fields.get(role) for fact in record.events for role in ("actor", "attacker", "target"))
    sought, said = {name for name in (record.actor, *roles) if isinstance(name, str)}, []
    undone = log.undone_records()
    for n in range(record.n - 1, 0, -1):
        for fact in reversed(log.record(n, viewer).events) if sought and n not in undone else ():
            if fact.name == NOT_AUTOMATED and fact.fields.get("actor") in sought:
                said.append(fact.text)
            if fact.name in (NOT_AUTOMATED, "actor-added"):
                sought.discard(fact.fields.get("actor"))
    return said


def ruling(record: Record, places: range | None = None) -> list[Line]:
    """With `places`, only the events at those places in the record."""
    lines = [refusal_line(record.refused, 1)] if record.refused else []
    pending: list[Roll] = []
    for rolls, fact in story(record):
        if places and (fact.place if fact else len(record.stored.events) - 1) not in places:
            continue
        pending += rolls
        if fact and (fact.text or fact.working):
            lines += [Line(fact.text, depth=1, cite=fact.rule)] if fact.text else []
            if fact.name not in ("amended", "adjusted"):
                lines += [Line(step, "detail", 2) for step in (*dice_told(pending), *fact.working)]
                pending = []
    lines += [Line(text, depth=1) for text in dice_told(pending)]
    return lines or [Line("It was allowed.", depth=1)]


def cited(record: Record) -> list[RuleEntry]:
    """The rules behind a ruling, in the order it cites them."""
    rules = [fact.rule for fact in record.events if fact.text or fact.working] or [fact.rule for fact in record.events]
    ids = dict.fromkeys([record.refused.rule] if record.refused else rules)
    return [rule for rule_id in ids if (rule := record.schema.rule(rule_id))]


def options_bearing(record: Record) -> dict[str, object]:
    rules = cited(record)
    return {name: record.schema.options.get(name) for rule in rules for name in rule.options}


def declarations(log: Log, record: Record) -> list[Record]:
    """The earlier records whose actions this one plays out."""
    tickets, found = set(record.resumes), list[Record]()
    # Backwards, because a replayed action has the id of the one that it stands for.
    for n in range(record.n - 1, 0, -1):
        if not tickets:
            break
        if (earlier := log.record(n, record.viewer)).id in tickets:
            tickets.remove(earlier.id)
            found.insert(0, earlier)
    return [each for each in found if each.declaration_seen]


def explanation_json(log: Log, n: int, viewer: Viewer | None = None) -> dict[str, object]:
    record = log.record(n, viewer)
    rules = cited(record)
    return record.to_json() | {
        "declared": [{"n": each.n, "line": each.line} for each in declarations(log, record)] if record.seen else [],
        "working": [{"event": fact.name, "text": fact.text, "steps": list(fact.working)} for fact in record.events],
        "rules": [{"id": rule.id, "text": rule.text, "source": rule.source} for rule in rules],
        "options": to_json(options_bearing(record)),
        "text": as_text(explain(log, n, viewer)),
    }
