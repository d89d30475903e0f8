"""Putting actors in order of initiative."""

from collections.abc import Callable
from itertools import pairwise

from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.registry.specs import Rule
from turnlog.state.characters import Grouped
from turnlog.toolkit.rounds import Queue, Rank, TieBreaks, TieBroken, Ties


def by_initiative(turn: Turn, rule: Rule, ties: Callable[[Look, str], Ties] | None) -> tuple[str, ...]:
    """Everyone in play. It says how each new tie is broken."""
    world, actors = turn.world, turn.actors()
    ranks = {actor: _rank(turn, actor, ties) for actor in actors}
    longest = max(map(len, ranks.values()), default=0)
    keys = {actor: [-number for _, number in rank] + [0] * (longest - len(rank)) for actor, rank in ranks.items()}
    queue = tuple(sorted(actors, key=keys.__getitem__))
    settled = set(_neighbours(turn, world.get(Queue).names))
    for first, second in _neighbours(turn, queue):
        fellows = world.find(Grouped, first) and world.find(Grouped, first) == world.find(Grouped, second)
        if keys[first][0] == keys[second][0] and (first, second) not in settled and not fellows:
            fuller: Ties = max(ranks[first], ranks[second], key=len)
            labelled = zip(fuller, keys[first], keys[second], strict=False)
            by = next((label for (label, _), ours, theirs in labelled if ours != theirs), "the order of adding")
            turn.emit(TieBroken(first, second, -keys[first][0], by), rule)
    return queue


def _neighbours(look: Look, queue: tuple[str, ...]) -> list[tuple[str, str]]:
    """As players see the queue, and as it is."""
    in_the_open = (actor for actor in queue if not look.is_hidden(actor))
    return list(dict.fromkeys((*pairwise(in_the_open), *pairwise(queue))))


def _rank(look: Look, actor: str, ties: Callable[[Look, str], Ties] | None) -> Ties:
    rolled = look.world.find(TieBreaks, actor)
    breaks = rolled.ties if rolled else ties(look, actor) if ties else ()
    return ("initiative", look.world.get(Rank, actor).initiative or 0), *breaks
