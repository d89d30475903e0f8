"""A bot for any ruleset, which looks for a better choice than another bot's."""

from random import Random

import attrs

from turnlog.bots.choices import Bot, Legal, View
from turnlog.bots.futures import BUDGET, Futures, is_clearly_positive
from turnlog.bots.planner import default_bot, without_trials
from turnlog.schema.data import Action


@attrs.frozen
class Lookahead:
    """It leaves the choice of its `base` only for one that did clearly better, so that noise does not make it worse."""

    budget: int = BUDGET
    base: Bot = default_bot
    __name__ = "lookahead"

    def __call__(self, view: View, legal: Legal, random: Random) -> Action | None:
        usual = self.base(view, legal, random)
        # On a journey, what is kept from the party is just what the rules would have to go by.
        if not (legal and view.stack.contest):
            return usual
        futures = Futures(view, without_trials(self.base), without_trials(default_bot), self.budget)
        return futures.best(usual, [*legal, None], random, is_clearly_positive)


lookahead_bot = Lookahead()
