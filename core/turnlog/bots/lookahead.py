"""A bot for any ruleset: it tries its choices on copies of its own view, with dice of its own."""

from random import Random

import attrs

from turnlog.bots.choices import Bot, Legal, View, default_bot
from turnlog.bots.driver import EVERYONE, Driver
from turnlog.dice.sources import PairedDice
from turnlog.errors import TurnlogError
from turnlog.kernel.look import Look
from turnlog.kernel.reducer import decide
from turnlog.kernel.trying import FIRST_TRIAL_ID
from turnlog.schema.data import Action, AnyAction
from turnlog.schema.extras import Extras

BUDGET = 400
_ACTIONS_AHEAD_FOR_EACH_ACTOR = 3
_MOST_ACTIONS_AHEAD = 40
_FEWEST_FUTURES = 3
_WIN = 2.0

Choice = Action | None


@attrs.frozen
class Lookahead:
    """For each choice it plays at most `budget` actions, in short futures in which the default bot plays everyone.

    Each round of futures drops the worse half of its options. It leaves the default bot's choice only for one that did
    clearly better on the same dice, so that noise does not make it the worse player.
    """

    budget: int = BUDGET
    __name__ = "lookahead"

    def __call__(self, view: View, legal: Legal, random: Random) -> Choice:
        usual = default_bot(view, legal, random)
        if not legal:
            return usual
        ahead = min(_ACTIONS_AHEAD_FOR_EACH_ACTOR * max(len(view.actors()), 2), _MOST_ACTIONS_AHEAD)
        ahead = min(ahead, max(self.budget // (6 * _FEWEST_FUTURES), 2))
        futures = self.budget // ahead
        rivals = _varied([each for each in (*legal, None) if each != usual], max(futures // 4, 1), random)
        scores: dict[int, list[float]] = {place: [] for place in range(len(rivals) + 1)}
        options, seed = [usual, *rivals], random.getrandbits(64)
        try:
            while futures >= len(scores) > 1:
                futures -= len(scores)
                for place, found in scores.items():
                    found.append(_future(view, options[place], PairedDice(seed, len(found)), ahead))
                scores = _better_half(scores)
        except TurnlogError:
            # The rules cannot be played on what this actor knows, as when a party is lost.
            return usual
        return options[_clear_winner(scores)]


def _varied(options: list[Choice], most: int, random: Random) -> list[Choice]:
    """One of each verb before a second of any, so that a hundred moves do not crowd out one attack."""
    random.shuffle(options)
    met: dict[type, int] = {}
    places = []
    for option in options:
        places.append(met.get(type(option), 0))
        met[type(option)] = places[-1] + 1
    return [options[n] for n in sorted(range(len(options)), key=places.__getitem__)[:most]]


def _better_half(scores: dict[int, list[float]]) -> dict[int, list[float]]:
    rivals = sorted((place for place in scores if place), key=lambda place: -sum(scores[place]))
    return {place: scores[place] for place in (0, *rivals[: (len(rivals) + 1) // 2])}


def _clear_winner(scores: dict[int, list[float]]) -> int:
    best = max(scores, key=lambda place: sum(scores[place]))
    gains = [theirs - usual for theirs, usual in zip(scores[best], scores[0], strict=True)]
    return best if len(gains) >= _FEWEST_FUTURES and _is_clearly_positive(gains) else 0


def _is_clearly_positive(gains: list[float]) -> bool:
    """Whether their mean is more than its standard error."""
    count, mean = len(gains), sum(gains) / len(gains)
    return mean > 0 and mean**2 > sum((gain - mean) ** 2 for gain in gains) / (count * (count - 1))


def _future(view: View, first: Choice, dice: PairedDice, ahead: int) -> float:
    world, waiting = view.world.temporary_copy(), [first]

    def own_bot(seen: View, legal: Legal, random: Random) -> Choice:
        return waiting.pop() if waiting else default_bot(seen, legal, random)

    def declare(action: AnyAction, extras: Extras, bot: Bot) -> None:
        number = FIRST_TRIAL_ID + driver.actions
        decide(view.stack, world, action, extras, dice, number, number)

    driver = Driver(view.stack, world, {EVERYONE: default_bot, view.actor: own_bot}, dice.stream, declare)
    driver.play(world.scene, ahead, first=view.actor)
    return _standing(Look(view.stack, world), view)


def _standing(look: Look, view: View) -> float:
    """A win or a loss, and the share of strength that its side has left less that of the others."""
    side, own, other = view.side(view.actor), list[float](), list[float]()
    for actor in look.world.names("actor"):
        (own if look.side(actor) == side else other).append(_strength(look, actor))
    ending = 0 if look.winner is None else _WIN if look.winner in (side, view.actor) else -_WIN
    return ending + sum(own) / max(len(own), 1) - sum(other) / max(len(other), 1)


def _strength(look: Look, actor: str) -> float:
    """Half of it is being on one's feet."""
    if not look.in_play(actor) or look.is_down(actor):
        return 0
    left, full = look.health(actor) or (1, 1)
    return 0.5 + 0.5 * left / max(full, left, 1)


lookahead_bot = Lookahead()
