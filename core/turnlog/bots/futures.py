"""Weighing choices in any ruleset, by playing short futures on copies of a view, with dice of the bot's own."""

from collections.abc import Callable
from random import Random

from turnlog.bots.choices import Bot, Legal, View
from turnlog.bots.driver import EVERYONE, Choices, Driver, choices_of
from turnlog.dice.sources import PairedDice
from turnlog.kernel.decision import Decision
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
Verdict = Callable[[list[float]], bool]
"""Whether a rival's gains over the usual choice, one for each future, are reason enough to take it."""


class Futures:
    """At most `budget` actions are played for one choice. `own` plays the chooser's side, and `others` the rest."""

    def __init__(self, view: View, own: Bot, others: Bot, budget: int = BUDGET) -> None:
        self._view, self._own, self._others = view, own, others
        ahead = min(_ACTIONS_AHEAD_FOR_EACH_ACTOR * max(len(view.actors()), 2), _MOST_ACTIONS_AHEAD)
        self._ahead = min(ahead, max(budget // (6 * _FEWEST_FUTURES), 2))
        self._count = budget // self._ahead

    def best(self, usual: Choice, rivals: list[Choice], random: Random, is_better: Verdict) -> Choice:
        """Every option meets the same dice, and each round of futures drops the worse half."""
        futures = self._count
        options = [usual, *_varied([each for each in rivals if each != usual], max(futures // 4, 1), random)]
        scores: dict[int, list[float]] = {place: [] for place in range(len(options))}
        seed = random.getrandbits(64)
        while futures >= len(scores) > 1:
            futures -= len(scores)
            for place, found in scores.items():
                found.append(self._play(options[place], PairedDice(seed, len(found))))
            scores = _better_half(scores)
        best = max(scores, key=lambda place: sum(scores[place]))
        gains = [theirs - usual for theirs, usual in zip(scores[best], scores[0], strict=True)]
        return options[best] if len(gains) >= _FEWEST_FUTURES and is_better(gains) else usual

    def _play(self, first: Choice, dice: PairedDice) -> float:
        view = self._view
        world = view.world.temporary_copy()

        def declare(action: AnyAction, extras: Extras, bot: Bot) -> Decision:
            number = FIRST_TRIAL_ID + driver.actions
            return decide(view.stack, world, action, extras, dice, number, number)

        bots = {EVERYONE: self._others, view.side(view.actor): self._own}
        bots[view.actor] = _Opening(first, self._own)
        driver = Driver(view.stack, world, bots, dice.stream, declare, unrecorded=True)
        driver.play(world.scene, self._ahead, first=view.actor)
        return _standing(Look(view.stack, world), view)


class _Opening:
    """Makes one choice, and then plays as another bot does."""

    def __init__(self, first: Choice, then: Bot) -> None:
        self._waiting, self._then, self.__name__ = [first], then, "lookahead"

    def __call__(self, view: View, legal: Legal, random: Random) -> Choice:
        return self._waiting.pop() if self._waiting else self._then(view, legal, random)

    def choices(self, view: View, legal: Legal, random: Random) -> Choices:
        if self._waiting:
            yield self._waiting.pop(), True
        yield from choices_of(self._then, view, legal, random)


def is_clearly_positive(gains: list[float]) -> bool:
    """Whether their mean is more than its standard error."""
    count, mean = len(gains), sum(gains) / len(gains)
    return mean > 0 and mean**2 > sum((gain - mean) ** 2 for gain in gains) / (count * (count - 1))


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
