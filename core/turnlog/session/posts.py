"""A post: one line or a whole turn's, from a seat or the GM, and what its poster is told."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from hashlib import blake2b
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

import attrs

from turnlog.errors import InputError, LimitError, OutOfTime, StalePostError
from turnlog.kernel.questions import Reply, answer
from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.log.viewers import viewer_named
from turnlog.rules.rulings import RollDice
from turnlog.schema.data import AnyAction, Question
from turnlog.schema.extras import Extras
from turnlog.schema.names import fold, keyword
from turnlog.script.expectations import Expectation
from turnlog.script.locating import confined_to
from turnlog.script.reader import read_into
from turnlog.script.steps import Step, read_line, read_step
from turnlog.script.words import Words, split_line
from turnlog.session.game import Game
from turnlog.session.groups import declare_for_each
from turnlog.session.playthrough import Told, play_step
from turnlog.session.queueing import check_queue, run_queues
from turnlog.session.requesting import check_request
from turnlog.session.seats import Seat, check_action, check_words, speaks_for, stamp
from turnlog.text.narration import Remark
from turnlog.visibility import views
from turnlog.visibility.audience import Viewer

MOST_LINES = 50

Line = Words | Step
"""As it was typed, or an action that was made in Python."""

_NOT_PLAYED = Remark("The lines after that were not played.")


def lines_of(text: str) -> list[Words]:
    if not isinstance(text, str):
        raise InputError(f"a line is given as text, not as {type(text).__name__}")
    lines = [words for line in text.replace("\r", "\n").split("\n") if (words := split_line(line))]
    if len(lines) > MOST_LINES:
        raise LimitError(f"a post is limited to {MOST_LINES} lines")
    if not lines:
        raise InputError("the line is empty")
    return lines


class Submitted(NamedTuple):
    told: list[Told]
    """What came of the lines themselves, as their poster may read it."""
    queued: list[Record]
    """The queued lines that they made due."""


def submit(
    game: Game, lines: Sequence[Line], seat: Seat | None, after: int | None, post_id: str | None = None, *, signed: bool
) -> Submitted:
    """Declares lines in order, as far as the first that is refused. Then any queue that is due runs.

    The records of `signed` lines say who posted them, and when.
    """
    if seat:
        viewers_of(game.log, seat)
    key = "" if post_id is None else _key(seat, post_id)
    if key and (earlier := game.log.records_of_post(key)):
        answered: list[Told] = [_as_answered(game, n, seat) for n in earlier]
        was_cut_short = len(earlier) < sum(isinstance(line, Words) and line.actor is not None for line in lines)
        return Submitted([*answered, _NOT_PLAYED] if was_cut_short else answered, [])
    if after is not None:
        require_fresh(game.log, seat, after)
    if seat:
        for line in filterfalse(_is_question, lines):
            _read(game, line, seat, now=False)
    posted = _the_time() if signed else ""
    game.stamp = stamp(seat, posted, key).given() if signed else {}
    with game.one_post():
        try:
            told = _play(game, lines, seat)
        finally:
            game.stamp = {}
        queued = run_queues(game, posted) if any(isinstance(each, Record) for each in told) else []
    if seat:
        told = [_as_answered(game, each.n, seat) if isinstance(each, Record) else each for each in told]
    return Submitted(told, queued)


def _play(game: Game, lines: Sequence[Line], seat: Seat | None) -> list[Told]:
    told: list[Told] = []
    for place, line in enumerate(lines, 1):
        try:
            told += _enter(game, line, seat)
        except (InputError, OutOfTime) as error:
            # A player's dice stand once they are rolled, or a later line could be made to take a bad roll back.
            if not (seat and any(isinstance(each, Record) for each in told)):
                raise
            return [*told, Remark(f"Line {place} and any after it were not played: {error}.")]
        if (
            place < len(lines)
            and told
            and isinstance(last := told[-1], Record)
            and last.refused
            and not last.extras.bot
        ):
            return [*told, _NOT_PLAYED]
    return told


def _as_answered(game: Game, n: int, seat: Seat | None) -> Record:
    """What is for an expedition's eyes alone, such as a slip in a name, is told to the member who posted it."""
    seen = seen_by(game.log, n, seat)
    if seat and not seen.seen and (actor := game.log.record(n).actor) and actor not in seat.plays:
        own = {fold(name): name for name in speaks_for(game.stack, game.world, seat)}
        return game.log.record(n, viewer_named(game.log, own[fold(actor)])) if fold(actor) in own else seen
    return seen


def _the_time() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _key(seat: Seat | None, post_id: str) -> str:
    """One seat's ids are no other's, and what was typed as one stays out of the log."""
    return blake2b(f"{fold(seat.name) if seat else ''}\0{post_id}".encode(errors="replace"), digest_size=12).hexdigest()


def require_fresh(log: Log, seat: Seat | None, after: int | None) -> None:
    """A record that the seat cannot see does not make its post stale."""
    if after is None or after == len(log):
        return
    if seat is None or not 0 <= after < len(log) or any(seen_by(log, n, seat).seen for n in range(len(log), after, -1)):
        since = "play has gone on since" if seat else f"the last record is now {len(log)}"
        raise StalePostError(f"this post answers record {after}, but {since}; nothing was added")


def viewers_of(log: Log, seat: Seat) -> list[Viewer]:
    """Raises InputError if the game has never had one of the seat's actors."""
    return [viewer_named(log, name) for name in seat.plays]


def seen_by(log: Log, n: int, seat: Seat | None) -> Record:
    return next(as_seen(log, [log.record(n)], seat))


def as_seen(log: Log, records: Iterable[Record], seat: Seat | None) -> Iterator[Record]:
    """Each as whichever of the seat's actors sees most of it."""
    viewers = viewers_of(log, seat) if seat else []
    for record in records:
        copies = [Record(record.n, record.payload, record.schema, viewer) for viewer in viewers] or [record]
        yield max(copies, key=_how_much) if copies[1:] else copies[0]


def _how_much(record: Record) -> tuple[int, ...]:
    is_explained = bool(record.refused and record.refused.rule)
    return record.declaration_seen, is_explained, sum(1 + len(fact.fields) for fact in record.events), len(record.rolls)


def _is_question(line: Line) -> bool:
    return isinstance(line, Words) and line.actor is None and keyword(line.verb) == "ask"


def require_right(game: Game, line: str, seat: Seat, now: bool) -> None:
    """Raises NotAllowedError unless the seat may post the line, or else queue it."""
    _read(game, lines_of(line)[0], seat, now)


def _read(game: Game, line: Line, seat: Seat, now: bool) -> tuple[AnyAction, Extras]:
    if isinstance(line, Step):
        assert isinstance(line.what, AnyAction)
        action, extras = line.what, line.extras
    else:
        check_words(game.stack, game.world, seat, line)
        if (spec := game.stack.verbs.find(line.verb)) and spec.shape.cls is RollDice:
            line = attrs.evolve(line, actor=None)
        with confined_to(None):
            action, extras = read_line(game.stack, game.world, line, Path())
    check_action(game.stack, game.world, seat, action, extras, now)
    check_queue(game, action, seat)
    check_request(game, action)
    return action, extras


def _enter(game: Game, line: Line, seat: Seat | None) -> list[Told]:
    if seat is None:
        steps = [line] if isinstance(line, Step) else read_into(game.stack, game.world, line)
        return [told for step in steps if not isinstance(step.what, Expectation) for told in play_step(game, step)]
    if isinstance(line, Step) or not _is_question(line):
        return [*declare_for_each(game, *_read(game, line, seat, now=True))]
    replies = [_ask(game, line, viewer) for viewer in viewers_of(game.log, seat)]
    return [next((reply for reply in replies if not reply.refused), replies[0])]


def _ask(game: Game, words: Words, viewer: Viewer) -> Reply:
    look = views.look_as(game.stack, game.world, viewer)
    step = read_step(game.stack, 0, words, Path()).addressed(game.stack, look.world)
    assert isinstance(step.what, Question)
    return answer(look, step.what, step.extras)
