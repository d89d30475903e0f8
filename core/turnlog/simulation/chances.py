"""The events that a designer asks the chance of."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress

from turnlog.errors import InputError
from turnlog.registry.specs import Rule
from turnlog.registry.stack import Stack
from turnlog.schema.data import Event, plain
from turnlog.schema.names import fold, unknown
from turnlog.script.expectations import Expectation, read_expectation
from turnlog.script.words import one_line


class Chance:
    """`text` is what would follow `expect`. `names` are the scenario's, so that a slip is not taken for 0%."""

    def __init__(self, stack: Stack, text: str, names: Collection[str]) -> None:
        self.text, self._specs = text, stack.event_of
        try:
            self._wanted = _read(stack, text)
        except InputError as error:
            raise InputError(f'the chance "{text}": {error}') from None
        known = {fold(name) for name in names}
        for name in self._wanted.names:
            if fold(name) not in known and re.sub(r"\d+$", "", fold(name)) not in known:
                raise InputError(f'the chance "{text}" has an {unknown("name", name, names)}')

    def came_up(self, events: Iterable[tuple[Event, Rule]]) -> bool:
        name = self._wanted.name
        found = [(rule.id, plain(event)) for event, rule in events if self._specs[type(event)].name == name]
        return self._wanted.failure(found) is None


def _read(stack: Stack, text: str) -> Expectation:
    words, games = one_line(f"expect {text}"), list(stack.games.values())
    for game in games[:0:-1]:
        with suppress(InputError):
            return _of_an_event(read_expectation(game, words, None))
    return _of_an_event(read_expectation(games[0], words, None))


def _of_an_event(expectation: Expectation) -> Expectation:
    if expectation.of_answer or expectation.name == "refused":
        raise InputError(f"{expectation.name} is not an event")
    return expectation
