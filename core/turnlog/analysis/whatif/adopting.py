"""Making a what-if the real game: a rewind, and then each later post again on its own dice."""

from collections.abc import Iterator
from itertools import takewhile

from turnlog.analysis.differences import differences
from turnlog.analysis.known_dice import CarriedDice
from turnlog.analysis.whatif.replaying import Change, Outcome, Replayed, ending_differences
from turnlog.errors import IllegalPostsError, InputError
from turnlog.log.log import Log
from turnlog.log.upcast import restore_action
from turnlog.rules.rulings import Rewind
from turnlog.schema.extras import Extras
from turnlog.session.game import Game


def adopted(game: Game, what_if: Outcome, reason: str) -> Outcome:
    """The outcome on the real dice. Its game is a longer copy of the one that is given, which stays as it is."""
    if not reason.strip():
        raise InputError("adopting a what-if needs a reason, which goes on the record")
    first, posts = _to_replay(game, what_if)
    real_dice = game.dice
    twin = game.fork(stack=what_if.game.stack)
    dice = CarriedDice(game.log.records(first), real_dice)
    twin.declare(Rewind(first), Extras(reason=" ".join(reason.split()), adopts=len(posts)))
    changes = [change for change in what_if.changes if change.after is None]
    for post in posts:
        before = post.before
        extras = post.extras.but(replays=before.n if before else 0)
        after = twin.declare(post.action, extras, dice.first_from(before), before.id if before else None)
        if (fields := tuple(differences(before, after)) if before else ()) or before is None:
            changes.append(Change(post.n, before, after, fields))
    edited = {*what_if.edits.replace}
    if illegal := [each for each in changes if each.became_illegal or _is_refused_edit(each, edited)]:
        raise IllegalPostsError("\n".join(_objections(illegal, what_if)), tuple(each.n for each in illegal))
    changes.sort(key=lambda change: change.n)
    return Outcome(what_if.edits, twin, tuple(changes), ending_differences(game, twin, changes), (), len(game.log) + 1)


def _to_replay(game: Game, what_if: Outcome) -> tuple[int, list[Replayed]]:
    """The record to go back before, and the posts that stand from there on. Whatever was rewound stays so."""
    log, changed = game.log, what_if.game.log
    shared = len(changed) - len(what_if.replayed)
    # Before the first edit, the two games differ only in what a later rewind undoes in one of them.
    rewound_to = (to for each in (log, changed) for n, to in each.rewinds.items() if n > shared)
    since = min(_undone_from(log, to) for to in (shared + 1, *rewound_to))
    standing = _standing(log, since)
    posts = [what_if.replayed[n - shared - 1] if n > shared else _as_it_was(game, n) for n in _standing(changed, since)]
    if what_if.game.encoder.schema.stored != game.encoder.schema.stored:
        return standing[0] if standing else _nothing_to_adopt(), posts
    same = (
        post.before is not None and post.n == n not in what_if.edits.replace
        for post, n in zip(posts, standing, strict=False)
    )
    kept = sum(takewhile(bool, same))
    if kept == len(standing) == len(posts) or not standing:
        _nothing_to_adopt()
    kept = min(kept, len(standing) - 1)
    return standing[kept], posts[kept:]


def _undone_from(log: Log, n: int) -> int:
    """The last record before n that is sure to stand in both games: no rewind from n on goes back past it."""
    while (earlier := min((to for at, to in log.rewinds.items() if at >= n - 1), default=n)) < n:
        n = earlier
    return max(n - 1, 1)


def _as_it_was(game: Game, n: int) -> Replayed:
    record = game.log.record(n)
    extras = record.extras.but(adopts=None, replays=None)
    return Replayed(n, record, restore_action(game.stack, record)[0], extras)


def _standing(log: Log, since: int) -> list[int]:
    runs = reversed(list(log.lineage(len(log))))
    return [n for first, last in runs for n in range(max(first, since), last + 1)]


def _nothing_to_adopt() -> int:
    raise InputError("there is nothing to adopt: the what-if changes no record that still stands")


def _is_refused_edit(change: Change, edited: set[int]) -> bool:
    return bool(change.after and change.after.refused and (change.before is None or change.n in edited))


def _objections(illegal: list[Change], what_if: Outcome) -> Iterator[str]:
    """A refusal that only the real dice bring about is not spelt out, since it would show them."""
    foreseen = {each.n: each.after.refused for each in what_if.changes if each.after}
    yield f"Nothing was written, because {'this post' if len(illegal) == 1 else 'these posts'} would be refused:"
    for change in illegal:
        assert change.after is not None and change.after.refused is not None
        is_known = foreseen.get(change.n) == change.after.refused
        why = change.after.refused.told if is_known else "it follows from a roll that the original never made"
        yield f"  Record {change.n} ({change.after.line}): {why}"
    yield 'Leave each out with --drop N, or change it with --replace N "LINE".'
