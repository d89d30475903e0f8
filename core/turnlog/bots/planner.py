"""The default bot: the game's own tactics, with any abilities that those know nothing of."""

from random import Random

import attrs

from turnlog.bots.choices import Bot, Legal, Spending, View, random_bot
from turnlog.bots.driver import Choices, choices_of, first_allowed
from turnlog.bots.futures import Futures
from turnlog.rules.abilities.holding import Held, abilities_of
from turnlog.rules.abilities.steps import EffectStep
from turnlog.rules.abilities.triggers import open_choice
from turnlog.rules.abilities.using import ability_named, costs_of, is_usable
from turnlog.rules.abilities.verbs import Use
from turnlog.schema.data import Action

NAMES: dict[Spending, str] = {"all": "default", "in-trouble": "hold-back", "nothing": "spend-nothing"}


@attrs.frozen
class Planner:
    spending: Spending = "all"
    tries_abilities: bool = True

    @property
    def __name__(self) -> str:
        return NAMES[self.spending]

    def __call__(self, view: View, legal: Legal, random: Random) -> Action | None:
        return first_allowed(view, self.choices(view, legal, random))

    def choices(self, view: View, legal: Legal, random: Random) -> Choices:
        view.spending = self.spending
        own_bot = view.stack.bot or random_bot
        # A game with verbs of its own for abilities weighs them itself.
        if view.stack.ability_rules.has_own_verbs or not view.has_abilities:
            return choices_of(own_bot, view, legal, random)
        usual = iter(()) if open_choice(view) else choices_of(own_bot, view, legal, random)
        if not (self.tries_abilities and view.stack.contest and (uses := _uses(view, legal))):
            return usual
        futures = Futures(view, without_trials(self), without_trials(default_bot))
        best = futures.best(first_allowed(view, usual), [*uses], random, lambda gains: sum(gains) > 0)
        return iter([(best, False)])


default_bot = Planner()


def without_trials(bot: Bot) -> Bot:
    """For a future, within which there is no time to play others."""
    return attrs.evolve(bot, tries_abilities=False) if isinstance(bot, Planner) else bot


def _uses(view: View, legal: Legal) -> list[Use]:
    if not (open_choice(view) or any(is_usable(each.ability) for each in abilities_of(view, view.actor))):
        return []
    named = ((each, ability_named(view, each.actor, each.name, each.on)) for each in legal.each(Use))
    return [use for use, held in named if not _is_in_force(view, held, use) and _is_affordable(view, held)]


def _is_in_force(view: View, held: Held, use: Use) -> bool:
    """Whether it only gives effects that its targets have. Trial games are too rough to show that it gains nothing."""
    lines, targets = held.ability.basics.do.lines, use.on or (use.actor,)
    return bool(lines) and all(
        type(line.step) is EffectStep
        and not (line.step.stacks or line.to)
        and all(view.effect(target, line.step.effect) for target in targets)
        for line in lines
    )


def _is_affordable(view: View, held: Held) -> bool:
    return all(map(view.may_spend, costs_of(view, held.ability, held.values(view))))
