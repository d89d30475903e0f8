"""A script, or a game in progress, with some stats or numbers changed."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from turnlog.dice.sources import PairedDice
from turnlog.errors import InputError
from turnlog.kernel.look import Look, Refused
from turnlog.kernel.naming import actors_named
from turnlog.kernel.reducer import decide
from turnlog.kernel.refusal import Refusal
from turnlog.registry.namespace import qualified
from turnlog.registry.specs import SheetField
from turnlog.registry.stack import Stack
from turnlog.rules import sheets
from turnlog.rules.corrections import Set
from turnlog.rules.roster import Add
from turnlog.rules.templates import MakeTemplate
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.schema.names import fold, keyword, unknown
from turnlog.schema.shape import shape_of
from turnlog.script.reader import Script
from turnlog.script.steps import Step
from turnlog.session.groups import supplied
from turnlog.state.rows import Standing, whereabouts
from turnlog.state.world import World

Changes = Sequence[tuple[str, Any]]
MOST_IN_A_RANGE = 100_000

_VARIED = Extras(reason="varied")


class More(NamedTuple):
    """In place of a stat's value: so much more than each actor has."""

    by: int


def explicit(name: str, values: Any) -> list[Any]:
    """The values to vary over, with each range such as "12..15" made whole."""
    if isinstance(values, str) and ".." in values:
        values = [values]
    if isinstance(values, str) or not hasattr(values, "__len__") or not len(values):
        raise InputError(f"{name} needs a list of values to vary over")
    return [each for value in values for each in _range(name, value)]


def _range(name: str, value: Any) -> Sequence[Any]:
    if not (isinstance(value, str) and (ends := re.fullmatch(r"\s*(-?\d{1,10})\s*\.\.\s*(-?\d{1,10})\s*", value))):
        return [value]
    low, high = int(ends[1]), int(ends[2])
    if not 0 <= high - low < MOST_IN_A_RANGE:
        raise InputError(f"{name}={value} should run from low to high, over at most {MOST_IN_A_RANGE:,} values")
    return range(low, high + 1)


def sort_changes(stack: Stack, changes: Changes) -> tuple[dict[str, Any], list[tuple[str, str, Any]], Changes]:
    """The options; the stats, each after whose it is; and the bots, each after its side."""
    offered, rulesets = stack.book.option_values(), [each.name for each in stack.book.used]
    options, stats, bots = {}, [], []
    for name, value in changes:
        who, _, stat = name.rpartition(".")
        if "." in who and keyword(owner := who.rpartition(".")[2]) in rulesets:
            who, stat = who.rpartition(".")[0], f"{owner}.{stat}"
        if keyword(name) in offered:
            options[name] = value
        elif not who or keyword(who) in rulesets:
            raise InputError(f"{unknown('option', name, offered)} (a stat is varied as ACTOR.STAT)")
        elif _is_own_word(stack, stat, "bot"):
            bots.append((who, value))
        else:
            stats.append((who, stat, value))
    return options, stats, bots


def _is_own_word(stack: Stack, typed: str, word: str) -> bool:
    """A ruleset that has a stat of this name keeps it."""
    return keyword(typed) == word and word not in stack.sheet("actor")


def _line(stack: Stack, who: str, typed: str) -> tuple[str, SheetField]:
    lines = stack.sheet("actor")
    line = lines.find(typed)
    if line is None or line.component in (None, Standing):
        stats = [name for name, each in lines.items() if each.component not in (None, Standing)]
        problem = unknown("stat", typed, [*stats, "count", "bot"])
        raise InputError(f"{who}.{typed} cannot be varied: an actor has an {problem}")
    sheets.require_one_meaning(stack, "actor", keyword(typed))
    return keyword(typed if len(stack.games) == 1 else qualified(line)), line


def _new_value(line: SheetField, value: Any, old: Any) -> Any:
    if not isinstance(value, More):
        return line.field.coerce(value)
    if old is None:
        raise InputError("there is no value on the sheet to add to")
    return line.field.coerce(line.field.kind.moved(old, value.by))


def corrections(stack: Stack, world: World, who: str, typed: str, value: Any) -> Iterator[Step]:
    """The `set` lines that vary a game in progress."""
    if _is_own_word(stack, typed, "count"):
        raise InputError(f"{who}.count can be varied in a script, and not in a log")
    name, line = _line(stack, who, typed)
    try:
        actors = actors_named(Look(stack, world), who)
    except Refused as refused:
        raise InputError(Refusal.of(refused).text) from None
    for actor in actors:
        old = sheets.read(whereabouts(world, actor), actor, [line])[line]
        yield Step(0, Set(actor, {name: _new_value(line, value, old)}), _VARIED)


class Entry(NamedTuple):
    """An `add` or `template` line, with what it makes."""

    place: int
    what: Add | MakeTemplate
    side: str | None
    actors: tuple[str, ...]
    world: World
    """As it stood after the line."""


def entries(script: Script) -> list[Entry]:
    """Found by playing the script's own lines once, without its bots."""
    world, dice, found = World(), PairedDice(0, 0), []
    for place, step in enumerate(script.steps):
        if not step.is_action:
            continue
        step = step.addressed(script.stack, world)
        what = step.what
        assert isinstance(what, AnyAction)
        for action in supplied(script.stack, world, what):
            decide(script.stack, world, action, NO_EXTRAS, dice, place + 1, place + 1)
        decision = decide(script.stack, world, what, step.extras, dice, place + 1, place + 1)
        if isinstance(what, Add):
            actors = tuple(f"{what.name}{n}" for n in range(1, what.count + 1)) if what.count else (what.name,)
            side = decision.world.get(Standing, actors[0]).side or what.side
            found.append(Entry(place, what, side, actors, decision.world.fork()))
        elif isinstance(what, MakeTemplate):
            found.append(Entry(place, what, what.side, (), world.fork()))
    return found


def meant(script: Script, known: list[Entry], who: str) -> list[Entry]:
    """The line that adds an actor, a group or a template of this name, or else those of a side."""
    named = [each for each in known if fold(who) in map(fold, (each.what.name, *each.actors))]
    if found := named[:1] or [each for each in known if fold(each.side or "") == fold(who)]:
        return found
    names = {name for each in known for name in (each.what.name, *each.actors, each.side) if name}
    raise InputError(f"{script.name} has an {unknown('actor, side or ruleset', who, names)}")


def with_stat(script: Script, who: str, typed: str, value: Any) -> tuple[Step, ...]:
    """The stat goes on the `add` line, so that what derives from it follows."""
    known, steps = entries(script), [[step] for step in script.steps]
    chosen = meant(script, known, who)
    if _is_own_word(script.stack, typed, "count"):
        return _with_count(script, who, chosen, value)
    name, line = _line(script.stack, who, typed)
    lines, varied = script.stack.sheet("actor"), set[str]()

    def given(values: Any, new: Any) -> dict[str, Any]:
        return {key: old for key, old in values.items() if lines.find(key) is not line} | {name: new}

    def state(entry: Entry, new: Any) -> None:
        steps[entry.place][0] = steps[entry.place][0].changed(lambda add: add.but(stats=given(add.stats, new)))  # type: ignore[union-attr]

    def restated(what: Any) -> Any:
        """A later `set` of the same stat would undo the change."""
        if isinstance(what, Set) and fold(what.name) in varied:
            for key in (key for key in what.values if lines.find(key) is line):
                return what.but(values=given(what.values, _new_value(line, value, what.values[key])))
        return what

    for entry in known:
        old = sheets.read(entry.world, entry.actors[0], [line])[line] if entry.actors else None
        if entry.place in [each.place for each in chosen] and (entry.actors or not isinstance(value, More)):
            is_one_of_several = fold(who) in map(fold, entry.actors) and fold(who) != fold(entry.what.name)
            varied |= {fold(who)} if is_one_of_several else {*map(fold, entry.actors)}
            if is_one_of_several:
                steps[entry.place].append(
                    Step(steps[entry.place][0].line, Set(who, {name: _new_value(line, value, old)}), _VARIED)
                )
            else:
                state(entry, _new_value(line, value, old))
        elif isinstance(value, More) and old is not None and fold(entry.what.like or "") in varied:
            state(entry, old)
    return tuple(each for first, *added in steps for each in (first.changed(restated), *added))


def _with_count(script: Script, who: str, chosen: list[Entry], value: Any) -> tuple[Step, ...]:
    adds = [each for each in entries(script) if each.actors and fold(each.what.name) == fold(who)]
    adds = adds or [each for each in chosen if each.actors]
    if len(adds) != 1:
        names = " or ".join(f"{each.what.name}.count" for each in adds)
        raise InputError(f"{who}.count needs one add line to change" + f"; say which, as {names}" * bool(adds))
    count, place = shape_of(Add).by_name["count"].coerce(value), adds[0].place
    changed = script.steps[place].changed(lambda add: add.but(count=count))  # type: ignore[union-attr]
    return (*script.steps[:place], changed, *script.steps[place + 1 :])
