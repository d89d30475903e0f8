"""A post: one line or a whole turn's, from a seat or the GM, and what its poster is told."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from threading import Lock
from weakref import WeakKeyDictionary

from turnlog.errors import InputError, LimitError, OutOfTime, StalePostError
from turnlog.kernel.questions import Reply, answer
from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.log.viewers import viewer_named
from turnlog.rules.rulings import RollDice
from turnlog.schema.data import AnyAction, Question
from turnlog.schema.extras import Extras
from turnlog.schema.names import fold, keyword
from turnlog.script.locating import confined_to
from turnlog.script.steps import read_line, read_step
from turnlog.script.words import Words, split_line
from turnlog.session.game import Game
from turnlog.session.groups import declare_for_each
from turnlog.session.playthrough import Told, perform_line
from turnlog.session.queueing import check_queue, run_queues
from turnlog.session.seats import Seat, check_action, check_words, speaks_for, stamp
from turnlog.text.narration import Remark
from turnlog.visibility import views
from turnlog.visibility.audience import Viewer

MOST_LINES = 50
ONLOOKER = Viewer("\n", None)
"""Someone on no side, who sees only what every player may."""

_NOT_PLAYED = Remark("The lines after that were not played.")
_indexes: "WeakKeyDictionary[Log, tuple[int, dict[str, list[int]]]]" = WeakKeyDictionary()
_indexing = Lock()


def lines_of(text: str) -> list[Words]:
    if not isinstance(text, str):
        raise InputError(f"a line is given as text, not as {type(text).__name__}")
    lines = [words for line in text.replace("\r", "\n").split("\n") if (words := split_line(line))]
    if len(lines) > MOST_LINES:
        raise LimitError(f"a post is limited to {MOST_LINES} lines")
    if not lines:
        raise InputError("the line is empty")
    return lines


def post(game: Game, lines: list[Words], seat: Seat | None, after: int | None, post_id: str | None) -> list[Told]:
    """Its lines are declared in order, as far as the first that is refused. Then any queue that is due runs."""
    if seat:
        viewers_of(game.log, seat)
    key = "" if post_id is None else _key(seat, post_id)
    if earlier := key and _posts_in(game.log).get(key):
        was_cut_short = len(earlier) < sum(words.actor is not None for words in lines)
        return [*(_as_answered(game, n, seat) for n in earlier), *[_NOT_PLAYED] * was_cut_short]
    require_fresh(game.log, seat, after)
    for words in lines:
        if seat and not _is_question(words):
            _read(game, words, seat, now=False)
    marks = stamp(seat, _the_time(), key)
    told: list[Told] = []
    with game.stamping(marks):
        for place, words in enumerate(lines, 1):
            try:
                told += _enter(game, words, seat)
            except (InputError, OutOfTime) as error:
                # A player's dice stand once they are rolled, or a later line could be made to take a bad roll back.
                if not (seat and any(isinstance(each, Record) for each in told)):
                    raise
                told.append(Remark(f"Line {place} and any after it were not played: {error}."))
                break
            if told and isinstance(told[-1], Record) and told[-1].refused and not told[-1].extras.bot:
                told += [_NOT_PLAYED] * (place < len(lines))
                break
    if any(isinstance(each, Record) for each in told):
        run_queues(game, marks.posted)
    return [_as_answered(game, each.n, seat) if isinstance(each, Record) else each for each in told]


def post_action(game: Game, action: AnyAction, extras: Extras, seat: Seat, after: int | None) -> Record:
    viewers_of(game.log, seat)
    require_fresh(game.log, seat, after)
    check_action(game.stack, game.world, seat, action, extras)
    check_queue(game, action, seat)
    with game.stamping(marks := stamp(seat, _the_time())):
        record = declare_for_each(game, action, extras)[-1]
    run_queues(game, marks.posted)
    return _as_answered(game, record.n, seat)


def _as_answered(game: Game, n: int, seat: Seat | None) -> Record:
    """What is for an expedition's eyes alone, such as a slip in a name, is told to the member who posted it."""
    seen = seen_by(game.log, n, seat)
    if seat and not seen.seen and (actor := game.log.record(n).actor) and actor not in seat.plays:
        own = {fold(name): name for name in speaks_for(game.stack, game.world, seat)}
        return game.log.record(n, Viewer(own[fold(actor)], None)) if fold(actor) in own else seen
    return seen


def _the_time() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _key(seat: Seat | None, post_id: str) -> str:
    """One seat's ids are no other's, and what was typed as one stays out of the log."""
    return blake2b(f"{fold(seat.name) if seat else ''}\0{post_id}".encode(errors="replace"), digest_size=12).hexdigest()


def _posts_in(log: Log) -> dict[str, list[int]]:
    """The records of each post that had an id. Each record is read once, however often this is asked."""
    with _indexing:
        read, found = _indexes.get(log, (0, {}))
        for record in log.records(read + 1):
            if b"\xa4post" in record.payload and record.extras.post and record.extras.replays is None:
                found.setdefault(record.extras.post, []).append(record.n)
        _indexes[log] = len(log), found
        return found


def require_fresh(log: Log, seat: Seat | None, after: int | None) -> None:
    """A record that the seat cannot see does not make its post stale."""
    if after is None or after == len(log):
        return
    if not 0 <= after < len(log) or any(seen_by(log, n, seat).seen for n in range(len(log), after, -1)):
        raise StalePostError(f"this post answers record {after}, and play has gone on since; nothing was added")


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


def _is_question(words: Words) -> bool:
    return words.actor is None and keyword(words.verb) == "ask"


def _read(game: Game, words: Words, seat: Seat, now: bool) -> tuple[AnyAction, Extras]:
    check_words(game.stack, game.world, seat, words)
    if (spec := game.stack.verbs.find(words.verb)) and spec.shape.cls is RollDice:
        words = Words(None, words.verb, words.values, words.fields)
    with confined_to(None):
        action, extras = read_line(game.stack, game.world, words, Path())
    check_action(game.stack, game.world, seat, action, extras, now)
    check_queue(game, action, seat)
    return action, extras


def _enter(game: Game, words: Words, seat: Seat | None) -> list[Told]:
    if seat is None:
        return perform_line(game, words, runs_queues=False)
    if not _is_question(words):
        return [*declare_for_each(game, *_read(game, words, seat, now=True))]
    replies = [_ask(game, words, viewer) for viewer in viewers_of(game.log, seat)]
    return [next((reply for reply in replies if not reply.refused), replies[0])]


def _ask(game: Game, words: Words, viewer: Viewer) -> Reply:
    look = views.look_as(game.stack, game.world, viewer)
    step = read_step(game.stack, 0, words, Path()).addressed(game.stack, look.world)
    assert isinstance(step.what, Question)
    return answer(look, step.what, step.extras)
