"""Reading and filling in sheets, whose fields may belong to any game in the log."""

from collections.abc import Iterable, Mapping
from types import SimpleNamespace
from typing import Any

from turnlog.errors import ForgottenStat, InputError
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import CORRECTION, rules
from turnlog.registry.namespace import qualified
from turnlog.registry.specs import SheetField
from turnlog.registry.stack import Stack
from turnlog.schema.data import plain
from turnlog.schema.markers import Derived
from turnlog.schema.names import unknown
from turnlog.state.characters import Given
from turnlog.state.world import World

Values = dict[SheetField, Any]


rules.carry(Given)


def checked(turn: Turn, kind: str, typed: Mapping[str, Any]) -> Values:
    """The values of an `add` or a `set`, by the line of the sheet that each is for."""
    lines, values = turn.stack.sheet(kind), Values()
    for name, value in typed.items():
        line = lines.find(name)
        if line is None or line.component is None:
            settable = [name for name, each in lines.items() if each.component]
            turn.refuse(CORRECTION, "{problem}", problem=unknown("field", name, settable))
        require_one_meaning(turn.stack, kind, name)
        if line in values:
            raise InputError(f"{line.name}= is given twice")
        values[line] = line.field.kind.rename(line.field.coerce(value), turn.resolve)
    return values


def require_one_meaning(stack: Stack, kind: str, name: str) -> None:
    """A stat follows an actor into every game's scenes, so where two games have one of a name, it must say whose."""
    lines = [line for line in stack.sheet(kind).values() if line.name == name and line.component]
    rivals = [line for each in stack.book.used for line in lines if line.owner == each.name]
    if len(rivals) > 1 and any(line.is_stat and line.lasts for line in rivals):
        owners = " and ".join(line.owner for line in rivals)
        spellings = " or ".join(f"{qualified(line)}=" for line in rivals)
        raise InputError(f'{owners} read "{name}" differently; write {spellings}')


def by_name(stack: Stack, values: Values) -> dict[str, Any]:
    """The values as an event holds them."""
    return {stack.stored_name(line): value for line, value in values.items()}


def by_line(stack: Stack, kind: str, stored: Mapping[str, Any]) -> Values:
    """Those of an event's values that are on the sheet."""
    lines = stack.sheet(kind)
    return {line: value for name, value in stored.items() if (line := lines.find(name)) and line.component}


def all_by_line(stack: Stack, kind: str, stored: Mapping[str, Any]) -> Values:
    """An event's values, none of which may be lost."""
    lines, values = stack.sheet(kind), Values()
    for name, value in stored.items():
        line = lines.find(name)
        if line is None or line.component is None:
            raise ForgottenStat(name)
        values[line] = value
    return values


def read(world: World, name: str, lines: Iterable[SheetField]) -> Values:
    rows = ((line, world.get(line.component, name)) for line in lines if line.component)
    return {line: plain(getattr(row, line.field.attribute)) for line, row in rows}


def stated(stack: Stack, world: World, actor: str) -> Values:
    """What an actor was given on `add` and `set`, as it stands now."""
    return read(world, actor, by_line(stack, "actor", dict.fromkeys(world.get(Given, actor).stats)))


def note_stated(world: World, actor: str, lines: Iterable[SheetField]) -> None:
    world.put(Given(tuple(dict.fromkeys((*world.get(Given, actor).stats, *map(qualified, lines))))), actor)


def fill(world: World, name: str, values: Values) -> None:
    changes: dict[Any, dict[str, Any]] = {}
    for line, value in values.items():
        changes.setdefault(line.component, {})[line.field.attribute] = line.field.kind.restore(value)
    for component, fields in changes.items():
        world.update(component, name, **fields)


def with_defaults(stack: Stack, given: Values) -> Values:
    """An actor's whole sheet. A derived stat follows from those of its own game."""
    lines, values = stack.sheets["actor"], Values()
    for game in stack.games.values():
        declared = (line for each in game.rulesets[1:] for line in each.sheet if line.of == "actor" and line.component)
        own = [line for each in declared if (line := lines.find(qualified(each)))]
        stats = SimpleNamespace(**{line.field.attribute: given.get(line, line.field.default) for line in own})
        for line in own:
            if line not in given and (derived := line.field.marker(Derived)):
                setattr(stats, line.field.attribute, derived.compute(stats))
        values |= {line: plain(getattr(stats, line.field.attribute)) for line in own}
    return values | given


def public(values: Values) -> Values:
    return {line: value for line, value in values.items() if not line.secret}
