"""A log as a script that plays to the same events."""

from collections.abc import Iterator

from turnlog.log.lines import write_line
from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.schema.extras import Extras
from turnlog.schema.literals import with_escapes, write
from turnlog.visibility.audience import Viewer


def as_script(log: Log, first: int = 1, last: int | None = None, viewer: Viewer | None = None) -> Iterator[str]:
    schema = log.schema
    for ruleset in schema.games:
        options = {
            name.partition(".")[2]: value
            for name, value in schema.options.items()
            if name.startswith(f"{ruleset.name}.")
        }
        yield " ".join(["use", ruleset.name, *(f"{name}={write(value)}" for name, value in options.items())])
    key = log.keys[0][1] if log.keys else None
    # The seed gives the same faces only to the same records under the same numbers.
    seed = key.seed if key and key.run is None and not log.branch and first == 1 and viewer is None else None
    if seed is not None:
        yield f"seed {seed}"
    replayed: set[int] = set()
    requests: dict[int, int] = {}
    for record in log.records(first, last, viewer):
        if record.declaration_seen:
            if record.extras.replays is not None:
                replayed.add(record.id)
            seeded = seed is not None and log.keys[log.key_at(record.n)][1] == key
            # A replayed action keeps its first number as its id, which its dice go by and a script cannot give it.
            seeded = seeded and replayed.isdisjoint((record.id, *(roll.owner for roll in record.rolls)))
            with record.decoding():
                line = with_escapes(
                    write_line(record.verb, record.fields, record.extras if seeded else _with_faces(record))
                )
            if record.extras.by_player and record.refused and viewer is None:
                line += " core.by-player=yes"
            if record.extras.non_strict:
                line += " core.non-strict=yes"
            if (record.verb.ruleset, record.verb.name) == ("core", "queue") and not record.refused:
                # What was queued is written out where it was played, so here a line only keeps the numbering.
                line = f"{write(record.actor)}: core.withdraw  # {line}"
            if record.verb.ruleset == "core" and record.verb.name == "request":
                requests[record.id] = record.n
            elif record.verb.ruleset == "core" and record.verb.name in ("approve", "decline") and not record.refused:
                # Likewise, what was approved is the next line.
                line = f"core.decline {requests.get(record.fields['request'], record.fields['request'])}  # {line}"
            yield f"{line}  # {record.extras.bot} bot" if record.extras.bot else line
            if record.refused:
                yield f"expect refused rule={record.refused.rule}" if record.refused.rule else "expect refused"


def _with_faces(record: Record) -> Extras:
    """The record's own reports, followed by the faces that the engine supplied."""
    main, actor = record.verb.main_roll, record.actor or ""
    queues = {(name or main, roller): list(faces) for name, roller, faces in record.extras.dice}
    lone_roller = {roll.name for roll in record.rolls} - {roll.name for roll in record.rolls if roll.by != actor}
    for roll in record.rolls:
        if roll.source != "reported":
            shared = (
                (roll.name, "") in queues
                or not roll.by
                or (roll.name in lone_roller and (roll.name, actor) not in queues)
            )
            queues.setdefault((roll.name, "" if shared else roll.by), []).extend(roll.faces)
    dice = tuple(
        ("" if name == main and not roller else name, roller, tuple(faces)) for (name, roller), faces in queues.items()
    )
    return record.extras.but(dice=dice)
