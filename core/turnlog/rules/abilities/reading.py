"""Reading an ability's definition, and saying exactly what is wrong with one."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, get_args, get_origin, get_type_hints

import attrs

from turnlog import limits
from turnlog.errors import InputError
from turnlog.registry.abilities import Topic
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.expressions import Expression, Names
from turnlog.rules.abilities.model import (
    ANYONE,
    INSIDE,
    Ability,
    Arithmetic,
    Basics,
    Block,
    Instruction,
    Modifier,
    Trigger,
    roll_name,
)
from turnlog.rules.abilities.vocabulary import vocabulary
from turnlog.schema.data import Data, per_class, plain
from turnlog.schema.literals import quote, write
from turnlog.schema.names import fold, keyword, script_name, unknown
from turnlog.schema.shape import kind_of

Table = Mapping[str, Any]
_OWN_PARTS = ("modify", "on", "gives")
_PARTS_OF_AN_EFFECT = (*_OWN_PARTS, "after", "leaves-only")
KEPT_BY_TURNLOG = ("name", "game", "roll", "remembers")


class DefinitionError(InputError):
    """`keys` lead from the ability to what is wrong."""

    def __init__(self, keys: tuple[str, ...], problem: str) -> None:
        super().__init__(f"{'.'.join(keys)}: {problem}" if keys else problem)
        self.keys = keys


def source_of(game: Stack, name: str, table: Table, others: Table | None = None) -> str:
    """A definition as a log holds it, with whatever it is `like` filled in from `others` or the game's library."""
    for _ in range(limits.NESTING):
        if "like" not in table:
            return json.dumps({**table, "name": name, "game": game.name}, separators=(",", ":"), default=str)
        like, library = str(table["like"]), vocabulary(game).library
        near = next((each for key, each in (others or {}).items() if fold(key) == fold(like) != fold(name)), None)
        if (model := near or library.table(like)) is None:
            raise DefinitionError(("like",), unknown("ability", like, [*(others or ()), *library.names()]))
        own = {key: value for key, value in table.items() if key != "like"}
        if isinstance(model.get("values"), dict) and isinstance(own.get("values"), dict):
            own["values"] = model["values"] | own["values"]
        table = {**model, **own}
    raise DefinitionError(("like",), "it goes round in a ring")


@lru_cache(maxsize=4096)
def ability_from(stack: Stack, source: str) -> Ability:
    """`stack` is any of the log's games. An ability is read by the one that it was written for."""
    return _read(stack.first, source)


@lru_cache(maxsize=4096)
def _read(stack: Stack, source: str) -> Ability:
    table = json.loads(source)
    return _Reader(stack.games.get(table["game"], stack), table, source).ability()


class _Reader:
    def __init__(self, game: Stack, table: Table, source: str, keys: tuple[str, ...] = ()) -> None:
        self.game, self.table, self.source, self.keys = game, table, source, keys
        self.name, self.words = table["name"], vocabulary(game)
        self.blocks: dict[str, Block] = {}
        self.remembered = {*table.get("remembers", ()), *_names_given(table)}
        self.moments: tuple[Topic, ...] = ()
        """Those whose facts the steps being read can use."""

    def ability(self) -> Ability:
        table, details_class = self.table, self.game.ability_rules.details
        modifiers = [each for keys, part in self._tables(("modify",), table) for each in self._modifiers(keys, part)]
        triggers = [each for keys, part in self._tables(("on",), table) for each in self._triggers(keys, part)]
        self.moments = tuple(trigger.topic for trigger in triggers if not trigger.do)
        known = (*_keys_of(Basics), *_keys_of(details_class), *_OWN_PARTS)
        self._require_known((), [key for key in table if key not in KEPT_BY_TURNLOG], known)
        basics, details = self._fields(Basics, (), table), self._fields(details_class, (), table)
        if basics.refresh and not basics.uses:
            raise self._fault(("refresh",), "it needs uses, to say how many come back")
        if not isinstance(given := table.get("gives", {}), dict):
            raise self._fault(("gives",), "it should be a table of abilities by name")
        gives = [self._inner(("gives", name), name, part) for name, part in given.items()]
        roll = table.get("roll") or roll_name(self.name)
        parts = (tuple(modifiers), tuple(triggers), tuple(gives), self.blocks, roll)
        ability = Ability(self.name, self.source, self.game, basics, details, *parts)
        with self._at(()):
            self.game.ability_rules.check(ability)
        return ability

    def _inner(self, keys: tuple[str, ...], name: str, table: Any) -> Ability:
        """An effect's, or one that is given for a while. It knows what this one remembers."""
        if not isinstance(table, dict):
            raise self._fault(keys, "it should be a table")
        roll = self.table.get("roll") or roll_name(self.name)
        with self._at(keys):
            source = source_of(self.game, name, {**table, "roll": roll, "remembers": sorted(self.remembered)})
        return _Reader(self.game, json.loads(source), source, (*self.keys, *keys)).ability()

    def _modifiers(self, keys: tuple[str, ...], table: Table) -> Iterator[Modifier]:
        for topic, role in self._topics(keys, table, "of", self.words.modifiable, "thing to modify"):
            self.moments = (topic,)
            self._require_known(
                keys, table, ("of", "as", "when", "label", "ends", *_keys_of(Arithmetic), *topic.options)
            )
            sums = vars(self._fields(Arithmetic, keys, table))
            arithmetic = tuple((name, expression) for name, expression in sums.items() if expression)
            options = {key: self._expression((*keys, key), table[key]) for key in topic.options if key in table}
            if not arithmetic and not options:
                raise self._fault(keys, f"it needs one of {', '.join((*_keys_of(Arithmetic), *topic.options))}")
            if not topic.is_rolled and re.search(r"(?<![a-z_])d[\d(]", str(table.get("add", ""))):
                raise self._fault((*keys, "add"), f"{topic.name} is not a roll, so dice cannot be added to it")
            when = self._expression((*keys, "when"), table["when"]) if "when" in table else None
            label, ends = str(table.get("label", self.name)), bool(table.get("ends"))
            yield Modifier(topic, role, when, label, arithmetic, options, ends)

    def _triggers(self, keys: tuple[str, ...], table: Table) -> Iterator[Trigger]:
        for topic, role in self._topics(keys, table, "event", self.words.moments, "moment or event"):
            self.moments = (topic,)
            self._require_known(keys, table, ("event", "as", *_keys_of(Trigger)[2:]))
            yield self._fields(Trigger, keys, table, topic=topic, role=role)

    def _topics(
        self, keys: tuple[str, ...], table: Table, key: str, known: Mapping[str, Topic], what: str
    ) -> Iterator[tuple[Topic, str]]:
        if key not in table:
            raise self._fault(keys, f'it needs "{key}", the {what}')
        for name in map(str, table[key] if isinstance(table[key], list) else [table[key]]):
            if (topic := known.get(keyword(name))) is None:
                raise self._fault((*keys, key), unknown(what, name, known))
            roles = (*topic.roles, ANYONE, INSIDE)
            if (role := table.get("as", roles[0])) not in roles:
                raise self._fault(
                    (*keys, "as"), f"{topic.name} has an {unknown('role', str(role), filter(None, roles))}"
                )
            yield topic, role

    def _block(self, keys: tuple[str, ...], table: Table) -> Block:
        lines = tuple(self._instruction(inner, part) for inner, part in self._tables(keys, table))
        block = self.blocks[".".join(keys)] = Block(".".join(keys), lines)
        return block

    def _instruction(self, keys: tuple[str, ...], table: Table) -> Instruction:
        named = [self.words.steps[key][0] for key in table if key in self.words.steps]
        if not named:
            first = next((key for key in table if key not in ("when", "to")), "")
            raise self._fault((*keys, first), unknown("step", first, self.words.steps))
        # One step's name may be another's key, as damage is an attack's.
        cls = max(named, key=lambda each: len(set(_keys_of(each)) & set(table)))
        has_parts = "does" in _keys_of(cls)
        known = (
            "when",
            "to",
            *(key for key in _keys_of(cls) if key != "does"),
            *(_PARTS_OF_AN_EFFECT if has_parts else ()),
        )
        self._require_known(keys, table, known)
        step = self._fields(cls, keys, table)
        if has_parts and (parts := {key: table[key] for key in _PARTS_OF_AN_EFFECT if key in table}):
            step = step.but(does=self._inner(keys, next(iter(vars(step).values())), parts).source)
        for name in table["change"] if isinstance(table.get("change"), dict) else ():
            changeable = [option for topic in self.moments for option in topic.options]
            if name not in changeable:
                raise self._fault((*keys, "change", name), unknown("thing to change here", name, changeable))
        when, to = (self._expression((*keys, key), table[key]) if key in table else None for key in ("when", "to"))
        return Instruction(step, when, to)

    def _fields(self, cls: type[Data], keys: tuple[str, ...], table: Table, **given: Any) -> Any:
        for attribute, hint in _hints_of(cls).items():
            if (key := script_name(attribute)) in table and attribute not in given:
                given[attribute] = self._value((*keys, key), table, hint)
        return cls(**given)

    def _value(self, keys: tuple[str, ...], table: Table, hint: Any) -> Any:
        written = table[keys[-1]]
        if hint is Block:
            return self._block(keys, table)
        if hint in (Expression, Expression | None):
            return self._expression(keys, written)
        if get_args(hint)[-1:] == (Expression,):
            if not isinstance(written, dict):
                name = next(iter(kind_of(get_args(hint)[0], False).choices), "NAME")
                raise self._fault(keys, f'it should be a table, as in {keys[-1]} = {{ {name} = "2d6" }}')
            with self._at(keys):
                names = [kind_of(get_args(hint)[0], False).read(quote(key)) for key in written]
            return {
                name: self._expression((*keys, key), written[key]) for name, key in zip(names, written, strict=True)
            }
        kind, value = kind_of(hint, False), plain(written)
        if get_origin(hint) is tuple and not isinstance(value, tuple):
            value = (value,)
        with self._at(keys):
            return value if kind.valid(value) else kind.read(value if isinstance(value, str) else write(value))

    def _expression(self, keys: tuple[str, ...], written: object) -> Expression:
        variables = {*self.words.variables, *self.remembered, *(fact for each in self.moments for fact in each.facts)}
        with self._at(keys):
            return Expression(
                written, Names(variables, self.words.words, self.words.of_actors), f"{self.name}'s {keys[-1]}"
            )

    def _tables(self, keys: tuple[str, ...], table: Table) -> Iterator[tuple[tuple[str, ...], Table]]:
        """One table may stand for a list of one."""
        written = table.get(keys[-1], [])
        if len(keys) > limits.NESTING:
            raise self._fault(keys, f"it is nested past the limit of {limits.NESTING}")
        for number, part in enumerate(written if isinstance(written, list) else [written], 1):
            if not isinstance(part, dict):
                raise self._fault(keys, "it should be a table in { }, or a list of them")
            yield ((*keys, str(number)) if isinstance(written, list) else keys), part

    def _require_known(self, keys: tuple[str, ...], written: Iterable[str], known: Sequence[str]) -> None:
        for key in written:
            if key not in known:
                problem = unknown("key", key, known)
                if key in self.words.steps and "to" in known:
                    problem = f"{key} is a step of its own; list the steps, as in do = [{{ ... }}, {{ {key} = ... }}]"
                elif key in self.words.steps and not keys:
                    problem = f"{key} is a step, so it is written do.{key}"
                raise self._fault((*keys, key), problem)

    def _fault(self, keys: tuple[str, ...], problem: str) -> DefinitionError:
        return DefinitionError((*self.keys, *keys), problem)

    @contextmanager
    def _at(self, keys: tuple[str, ...]) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self._fault(keys, str(error)) from None


@per_class
def _hints_of(cls: Any) -> dict[str, Any]:
    hints = get_type_hints(cls)
    return {field.name: hints[field.name] for field in attrs.fields(cls)}


def _keys_of(cls: Any) -> tuple[str, ...]:
    return tuple(map(script_name, _hints_of(cls)))


def _names_given(written: Any) -> Iterator[str]:
    """The variables that a definition brings in, anywhere within it."""
    if isinstance(written, dict):
        for key, value in written.items():
            is_naming = key in ("values", "let", "remember") and isinstance(value, dict)
            yield from value if is_naming else _names_given(value)
    elif isinstance(written, list):
        for item in written:
            yield from _names_given(item)
