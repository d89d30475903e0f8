"""What abilities do to a number or a roll."""

import operator
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, cast

from turnlog.dice.expressions import most_of
from turnlog.kernel import vocabulary as core
from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import ABILITY
from turnlog.registry.abilities import Topic
from turnlog.registry.calculations import Calculation
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.expressions import Dice, Values
from turnlog.rules.abilities.holding import Held, bearing_on, first_actor
from turnlog.rules.abilities.model import Ability, Modifier
from turnlog.rules.abilities.vocabulary import vocabulary
from turnlog.rules.effects import end_effect
from turnlog.schema.data import Data
from turnlog.schema.markers import Terms

_SUMS: dict[str, Callable[[Any, Any], Any]] = {
    "set": lambda value, by: by,
    "add": operator.add,
    "multiply": operator.mul,
    "divide": lambda value, by: value // by if by else value,
    "at_least": max,
    "at_most": min,
}


class Modifiers:
    """Those that hold for one calculation or roll. An ability counts once, at its most potent."""

    def __init__(self, look: Look, found: Iterable[tuple[Held, Modifier, Values]] = ()) -> None:
        self._look, self._found = look, list(found)

    def __bool__(self) -> bool:
        return bool(self._found)

    def giving(self, option: str) -> dict[str, Any]:
        """The value of an option, by the label of each modifier that switches it on."""
        given = {}
        for _, each, values in self._found:
            if option in each.options and (value := each.options[option](self._look, values)):
                given[each.label] = value
        return given

    def terms(self, base: Any = 0) -> Terms:
        """How far each changes a number, in the order of set, add, multiply, divide, at-least and at-most."""
        if not self._found:
            return ()
        terms, done = [], {name for _, modifier, _ in self._found for name, _ in modifier.arithmetic}
        for name, work in (each for each in _SUMS.items() if each[0] in done):
            for _, label, by in self._amounts(name):
                if not isinstance(by, Dice) and (changed := work(base, by)) != base:
                    terms.append((label, changed - base))
                    base = changed
        return tuple(terms)

    def applied_to(self, base: int) -> int:
        return int(base + sum(number for _, number in self.terms(base))) if self._found else base

    def dice(self) -> list[tuple[Held, str, Dice]]:
        """Those that are added, each after its ability and label."""
        return [each for each in self._amounts("add") if isinstance(each[2], Dice)] if self._found else []

    def rolled(self, turn: Turn, roller: str, base: Any = 0) -> Terms:
        """`terms`, with the dice rolled under their abilities' names. What lasts for one roll is used up."""
        if not self._found:
            return ()
        added = [
            (f"{label} {dice.text.lstrip('-')}", roll_for(turn, held.ability, dice, roller)[0])
            for held, label, dice in self.dice()
        ]
        terms = (*self.terms(base), *added)
        self.use_up(turn)
        return terms

    def use_up(self, turn: Turn) -> None:
        for held, modifier, _ in self._found:
            if modifier.ends and held.effect:
                end_effect(turn, held.bearer, held.effect.name, "it has been used", ABILITY, only=held.effect)

    def _amounts(self, sum_name: str) -> Iterator[tuple[Held, str, Any]]:
        for held, modifier, values in self._found:
            for name, expression in modifier.arithmetic:
                if name == sum_name:
                    yield held, modifier.label, expression.amount(self._look, values)


NO_MODIFIERS = Modifiers(cast(Look, None))


def modifiers(look: Look, topic: Topic, facts: Data | Values) -> Modifiers:
    """`facts` is an instance of the class that the topic was declared with."""
    known = vars(facts) if isinstance(facts, Data) else facts
    if not (parts := bearing_on(look, topic, known)):
        return NO_MODIFIERS
    found: dict[tuple[str, int], tuple[Held, Modifier, Values]] = {}
    for held, modifier in parts:
        values = {**known, **held.values(look)}
        if modifier.when is None or modifier.when(look, values):
            place = list(map(id, held.ability.modifiers)).index(id(modifier))
            key, new = (held.ability.name + held.ability.roll, place), (held, modifier, values)
            found[key] = max(found[key], new, key=lambda each: _potency(look, *each[1:])) if key in found else new
    return Modifiers(look, found.values())


def _potency(look: Look, modifier: Modifier, values: Values) -> int:
    amounts = (expression.amount(look, values) for _, expression in modifier.arithmetic)
    return sum(most_of(each.text.lstrip("-")) if isinstance(each, Dice) else abs(each) for each in amounts)


def roll_for(turn: Turn, ability: Ability, dice: Dice, roller: str, name: str = "") -> tuple[int, str]:
    """The total and its working. The dice are reported under the ability's own name, unless another is given."""
    turn.more_rolls |= {name or ability.roll}
    return turn.roll_expression(name or ability.roll, dice.text, by=roller)


@lru_cache(maxsize=1024)
def _topic_of(stack: Stack, calculation: Calculation[..., Any]) -> Topic | None:
    return vocabulary(stack.game_of(calculation.id.partition(".")[0]) or stack).calculations.get(calculation)


def modified_calculation(
    look: Look, calculation: Calculation[..., Any], value: Any, arguments: tuple[Any, ...], terms: list[Any] | None
) -> Any:
    if (topic := _topic_of(look.stack, calculation)) is None:
        return value
    facts = dict(zip(topic.facts, arguments, strict=True))
    found = modifiers(look, topic, facts)
    for label, change in found.terms(value):
        before, value = value, value + change
        if terms is None:
            shifted = core.Shifted(
                calculation.id, label, first_actor(look, facts) or "", Fraction(change), before, value
            )
            look.note(shifted, ABILITY, calculation.secret)
        else:
            terms.append((label, change))
    if isinstance(look, Turn):
        found.use_up(look)
    return value
