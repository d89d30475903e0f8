"""Checking the abilities that a ruleset comes with."""

from collections.abc import Iterator
from random import Random

from turnlog.errors import InputError
from turnlog.registry.ruleset import Ruleset
from turnlog.rules.abilities.library import Library
from turnlog.rules.abilities.reading import ability_from, source_of
from turnlog.schema.literals import quote, write
from turnlog.testing.trial import Found, Trial

GIVEN_IN_A_GAME = 4


def names_in(ruleset: Ruleset) -> list[str]:
    return Library(ruleset.for_abilities.library).names()


def unreadable(ruleset: Ruleset, setup: Trial) -> Iterator[tuple[Trial, Found]]:
    stack = setup.script().stack
    game = stack.game_of(ruleset.name) or stack
    for name in names_in(ruleset):
        try:
            ability_from(game, source_of(game, name, {"like": name}))
        except (InputError, ValueError) as error:
            yield _giving(setup, [name], 1), ("abilities", f"the ability {name} cannot be read: {error}")


def with_abilities(ruleset: Ruleset, setup: Trial, games: int, random: Random) -> Iterator[Trial]:
    """Games in which everyone has a few. A large library is only sampled."""
    names = names_in(ruleset)
    names = random.sample(names, min(len(names), games * GIVEN_IN_A_GAME))
    for first in range(0, len(names), GIVEN_IN_A_GAME):
        yield _giving(setup, names[first : first + GIVEN_IN_A_GAME])


def _giving(setup: Trial, names: list[str], most: int | None = None) -> Trial:
    actors = setup.play().world.names("actor")[:most]
    return setup.with_lines([*setup.lines, *(f"core.give {write(a)} {quote(name)}" for a in actors for name in names)])
