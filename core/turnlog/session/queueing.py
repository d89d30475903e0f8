"""Declaring queued lines when their turn comes."""

from pathlib import Path

from turnlog.errors import InputError, OutOfTime
from turnlog.kernel.look import Look
from turnlog.kernel.play import who_is_next
from turnlog.kernel.trying import THROWAWAY_DICE
from turnlog.kernel.vocabulary import Aside
from turnlog.log.record import Record
from turnlog.log.viewers import viewer_named
from turnlog.registry.specs import Next
from turnlog.rules.queues import QueueLines, Waiting, Withdraw
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.schema.names import fold, shorten
from turnlog.script.locating import confined_to
from turnlog.script.steps import read_line
from turnlog.script.words import Words, one_line
from turnlog.session.game import Game
from turnlog.session.seats import Seat, check_action, check_words
from turnlog.state.rows import whereabouts
from turnlog.visibility.posted import decide_for_the_record


def check_queue(game: Game, action: AnyAction, seat: Seat | None) -> None:
    """A queued line that cannot be read, or is past the seat's rights, is turned away at once."""
    for line in action.lines if isinstance(action, QueueLines) else ():
        _read(game, action.actor or "", line, seat, now=False)


def _read(game: Game, actor: str, line: str, seat: Seat | None, now: bool) -> tuple[AnyAction, Extras]:
    words = one_line(line)
    if seat:
        check_words(game.stack, game.world, seat, words)
    if fold(words.actor or actor) != fold(actor):
        raise InputError(f'{actor} can queue only their own actions, and not "{shorten(line)}"')
    with confined_to(None):
        action, extras = read_line(game.stack, game.world, Words(actor, words.verb, words.values, words.fields), Path())
    if isinstance(action, Aside):
        raise InputError("a queue cannot hold another queue, or its own withdrawal")
    if seat:
        check_action(game.stack, game.world, seat, action, extras, now)
    return action, extras


def run_queues(game: Game, posted: str = "") -> list[Record]:
    """After a rewind nothing runs, so that the GM can withdraw what it brought back."""
    records: list[Record] = []
    while game.world.count(Waiting) and len(game.log) not in game.log.rewinds and (due := _due(game)):
        actor, row = due
        stamp = NO_EXTRAS.but(seat=row.seat, by_player=row.by_player, posted=posted)
        if obstacle := _play_next(game, actor, row, stamp, records):
            reason = f'"{row.lines[0]}" cannot be played, because {obstacle.removesuffix(".")}.'
            records.append(game.declare(Withdraw(actor, stopped=True), stamp.but(reason=reason)))
            if records[-1].refused:
                break
    return records


def _due(game: Game) -> tuple[str, Waiting] | None:
    for actor, row in game.world.all(Waiting).items():
        look = Look(game.stack, game.world).at(whereabouts(game.world, actor).scene)
        if look.world.scene != row.scene or look.ended or not (look.in_play(actor) or look.is_down(actor)):
            return actor, row
        upcoming = None if look.open_window_row() else who_is_next(look)
        if (upcoming and actor in upcoming.actors) or _has_no_turns_for_actors(look, upcoming):
            return actor, row
    return None


def _has_no_turns_for_actors(look: Look, upcoming: Next | None) -> bool:
    """As on the road, where it is expeditions that take turns."""
    if not look.stack.routine:
        return True
    kinds = {look.world.kind_of(name) for name in upcoming.actors if name not in upcoming.optional} if upcoming else ()
    return not (look.stack.contest or look.open_window_row() or "actor" in kinds)


def _play_next(game: Game, actor: str, row: Waiting, stamp: Extras, records: list[Record]) -> str | None:
    """Returns what stands in its way. It is tried first, so that a line that is refused stays unseen by others."""
    look = Look(game.stack, game.world).at(whereabouts(game.world, actor).scene)
    if look.world.scene != row.scene or look.ended:
        return "the fight that it was for is over"
    try:
        # Whether its dice could be reported was settled when it was queued.
        action, extras = _read(game, actor, row.lines[0], Seat(row.seat, actor, True) if row.by_player else None, True)
        extras = extras.but(**stamp.given(), queued=True)
        trial = decide_for_the_record(game.stack, look.world.temporary_copy(), action, extras, THROWAWAY_DICE, 0, 0)
        if trial.decision.refusal:
            record = Record(len(game.log) + 1, game.encoder.encode(trial), game.encoder.schema)
        else:
            records.append(record := game.declare(action, extras))
    except (InputError, OutOfTime) as error:
        return str(error)
    if not record.refused:
        return None
    seen = Record(record.n, record.payload, record.schema, viewer_named(game.log, actor)).refused
    return seen.told if seen and seen.rule else "of something that you cannot see; ask the GM"


def withdraw_queues_of(game: Game, seat: str) -> None:
    for actor, row in list(game.world.all(Waiting).items()):
        if row.by_player and fold(row.seat) == fold(seat):
            game.declare(Withdraw(actor, stopped=True), NO_EXTRAS.but(reason=f"{row.seat} no longer has a seat."))
