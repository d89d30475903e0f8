"""Records and answers as a referee would tell them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from turnlog.kernel.questions import Reply
from turnlog.kernel.refusal import Refusal
from turnlog.log.record import Fact, Record, Roll
from turnlog.text.prose import Line

_INDENT = 3
_SAME_ROLL, _SAME_THROW = attrgetter("by", "name"), attrgetter("occurrence", "owner", "sides")
_SOURCES = {"rolled": "rolled", "reported": "reported", "carried": "carried over", "hypothetical": "hypothetical"}


class Remark(NamedTuple):
    """Something to tell the user that is neither a record nor an answer."""

    text: str


def narrate(record: Record) -> Iterator[Line]:
    """The line, and under it each thing that happened."""
    extras = record.extras
    origin = [f"{extras.bot} bot"] * bool(extras.bot) + [f"replays record {extras.replays}"] * bool(extras.replays)
    origin += [f"{extras.seat or 'a player'}{', queued' * extras.queued}"] * extras.by_player
    yield Line(record.line + (f"  # {', '.join(origin)}" if origin else ""), "line", label=str(record.n))
    for rolls, fact in story(record):
        for text in dice_told([roll for roll in rolls if roll.faces]) if rolls else ():
            yield Line(text, "detail", _INDENT)
        if fact and fact.text:
            yield Line(fact.text, depth=_INDENT, cite="" if fact.rule in ("core.roster", "core.do") else fact.rule)
    if record.refused:
        yield refusal_line(record.refused, _INDENT)


def narrate_reply(reply: Reply) -> Iterator[Line]:
    yield Line(reply.asked, "line", label="ask")
    if reply.refused:
        yield refusal_line(reply.refused, _INDENT)
        return
    yield Line(reply.text, depth=_INDENT, cite="" if reply.rule == "core.roster" else reply.rule)
    yield from (Line(step, "detail", _INDENT) for step in reply.working)


def refusal_line(refusal: Refusal, depth: int) -> Line:
    return Line(f"Refused: {refusal.sentence}", "refusal", depth, cite=refusal.rule)


def story(record: Record) -> Iterator[tuple[list[Roll], Fact | None]]:
    """Each event with the rolls that came before it."""
    rolls, told = record.rolls, 0
    for fact in record.events:
        start = told
        while told < len(rolls) and rolls[told].before_event <= fact.place:
            told += 1
        yield list(rolls[start:told]), fact
    if told < len(rolls):
        yield list(rolls[told:]), None


def dice_told(rolls: Sequence[Roll]) -> Iterator[str]:
    for (by, name), same in groupby(rolls, _SAME_ROLL):
        throws = [_throw(list(parts)) for _, parts in groupby(same, _SAME_THROW)]
        whose = f"{by}'s {name} roll" if by else "The roll" if name == "roll" else f"The {name} roll"
        yield f"{whose}: {'; then '.join(throws)}"


def _throw(parts: list[Roll]) -> str:
    first = parts[0]
    if first.result:
        field, number = first.result
        return (
            f"total {number}, reported"
            if field == "total"
            else f"{number} success{'' if number == 1 else 'es'}, reported"
        )
    if len(parts) == 1:
        return f"{len(first.faces)}d{first.sides} {_SOURCES[first.source]} {', '.join(map(str, first.faces))}"
    dice = f"{sum(len(part.faces) for part in parts)}d{first.sides}"
    told = [f"{_SOURCES[part.source]} {', '.join(map(str, part.faces))}" for part in parts]
    if first.source == "reported":
        return f"{dice} {told[0]}, and the missing faces were {' and '.join(told[1:])}"
    return f"{dice} {' and '.join(told)}"
