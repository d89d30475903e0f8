"""A stat is its base value read through modifiers: an arm in use sets it, and effects and abilities add to it.

The sheet holds the result, so a ruleset reads a stat as it stands and needs no code for any of this. The base is kept
here, and the result is worked out from it afresh whenever a modifier comes or goes.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

import attrs

from turnlog import limits
from turnlog.kernel import vocabulary as core
from turnlog.kernel.look import Look, exact
from turnlog.kernel.play import who_is_next
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import rules
from turnlog.registry.namespace import qualified
from turnlog.registry.specs import SheetField
from turnlog.registry.stack import Stack
from turnlog.rules import sheets
from turnlog.schema.data import Component, Event
from turnlog.schema.markers import Between, Name, Terms, Unlisted
from turnlog.state.characters import Effects, Inventory, in_force
from turnlog.state.secrets import entities_in, hidden_in, last_seen_row
from turnlog.state.world import World


class InHand(Component):
    """The arm that an actor is attacking with, and the stats that it sets."""

    personal = True
    arm: str = ""
    stats: Mapping[str, Any] = attrs.field(factory=dict)


class Bases(Component):
    """For each of an actor's stats that has a modifier: its base, and what the modifiers made of that."""

    personal = True
    stats: Mapping[str, tuple[Any, Any]] = attrs.field(factory=dict)


@rules.event(
    "modified",
    "{told?{actor}'s {stat} stands at {value}: {terms:sum}.}",
    working="{told?|{actor}'s {stat} is {value}{terms?: {terms:sum}|, from {source}}}",
    private="",
)
class Modified(Event):
    """It only explains."""

    actor: Name
    stat: str
    value: Any
    source: Unlisted[str]
    terms: Terms
    told: Unlisted[bool] = False


def base_values(world: World, actor: str, standing: sheets.Values) -> sheets.Values:
    """The bases of some stats, given how they stand."""
    bases = world.get(Bases, actor).stats
    return {line: _base(line, value, bases.get(qualified(line))) for line, value in standing.items()}


def _base(line: SheetField, standing: Any, known: tuple[Any, Any] | None) -> Any:
    """What play has done to a stat since it was last worked out, such as a wound, was done to its base."""
    if known is None:
        return standing
    base, result = known
    if standing == result:
        return base
    if not all(map(_is_number, (base, standing, result))):
        return standing
    rungs = line.field.kind.rungs
    return line.field.kind.moved(base, rungs.index(standing) - rungs.index(result) if rungs else standing - result)


def recompute(stack: Stack, world: World, actor: str, stats: Iterable[str], corrected: bool = False) -> None:
    """Works these stats out again. If they were `corrected`, what the sheet now holds is their new base."""
    bases = dict(world.get(Bases, actor).stats)
    results = {}
    for line, standing in sheets.read(world, actor, sheets.by_line(stack, "actor", dict.fromkeys(stats))).items():
        stat = qualified(line)
        known = bases.pop(stat, None)
        base = standing if corrected else _base(line, standing, known)
        source, start, added = _modifiers(world, actor, stat, base)
        results[line] = _changed(line, start, sum(added.values())) if _is_number(start) else start
        if source or added:
            bases[stat] = (base, results[line])
    sheets.fill(world, actor, results)
    if bases:
        world.put(Bases(bases), actor)
    else:
        world.drop(Bases, actor)


def strip(stack: Stack, world: World, actor: str) -> None:
    """Leaves the bases on a sheet that is about to be copied."""
    if row := world.find(Bases, actor):
        standing = sheets.read(world, actor, sheets.by_line(stack, "actor", row.stats))
        sheets.fill(world, actor, base_values(world, actor, standing))
        world.drop(Bases, actor)


def _modifiers(world: World, actor: str, stat: str, base: Any) -> tuple[str, Any, dict[str, Fraction]]:
    """The arm that sets a stat, if one does; the value to start from; and what each effect adds."""
    held, effects = world.get(InHand, actor), in_force(world.get(Effects, actor).active)
    sources = {**world.get(Inventory, actor).changes, **{effect.name: effect.changes for effect in effects}}
    added = {name: changes[stat] for name, changes in sources.items() if stat in changes}
    return (held.arm, held.stats[stat], added) if stat in held.stats else ("", base, added)


def _changed(line: SheetField, start: Any, by: Any) -> Any:
    bounds = line.field.marker(Between) or Between()
    low = -limits.NUMBER if bounds.low is None else bounds.low
    high = limits.NUMBER if bounds.high is None else bounds.high
    return exact(min(max(line.field.kind.moved(start, by), low), high))


def _is_number(value: Any) -> bool:
    return type(value) in (int, Fraction)


def workings(look: Look, actor: str) -> Iterator[Modified]:
    """How each of an actor's modified stats comes to stand where it does."""
    world, stack = look.world, look.stack
    standing = sheets.read(world, actor, sheets.by_line(stack, "actor", world.get(Bases, actor).stats))
    for line, base in base_values(world, actor, sheets.public(standing)).items():
        source, start, added = _modifiers(world, actor, qualified(line), base)
        terms: Terms = ()
        if line.field.kind.rungs and added:
            terms = ((source or "base", start), (" and ".join(added), standing[line] - start))
        elif _is_number(start) and added:
            terms = ((source or "base", start), *((name, exact(change)) for name, change in added.items()))
            if past_the_limit := sum(number for _, number in terms) - standing[line]:
                terms += (("limit", -past_the_limit),)
        if source or terms:
            yield Modified(actor, stack.stored_name(line), standing[line], source, terms)


def explain_stats(turn: Turn, actor: str, stats: Container[str] | None = None, told: bool = False) -> None:
    """Puts the working of an actor's modified stats, or of some of them, on the record."""
    # An effect that was put on them in secret, or by someone hidden, must not show here.
    is_secret = last_seen_row(turn.world, Effects, actor) or hidden_in(turn.world, turn.effects(actor))
    seen_by = [actor] if is_secret else None
    lines = turn.stack.sheet("actor")
    for event in workings(turn, actor):
        if stats is None or qualified(lines[lines.spelling(event.stat) or ""]) in stats:
            turn.emit(event.but(told=told), core.MODIFIER, seen_by=seen_by)


def explain(turn: Turn) -> None:
    """A ruling on an actor's line may rest on any stat of those whom it names."""
    if Bases in turn.world.tables and turn.actor and turn.decision.spec.owner != "core":
        upcoming = who_is_next(turn)
        if upcoming is None or upcoming.then != turn.action:
            for actor in entities_in(turn.world, turn.action):
                explain_stats(turn, actor)


def explain_the_rest(turn: Turn) -> None:
    """A roll may also rest on the stats of others, as when a declared attack is resolved."""
    decision = turn.decision
    if Bases in turn.world.tables and decision.rolls:
        events = [event for event, _, _ in decision.events]
        explained = {event.actor for event in events if isinstance(event, Modified)}
        rulings = [event for event in events if turn.stack.event_of[type(event)].working]
        for actor in entities_in(turn.world, (*(roll.roller for roll in decision.rolls), *rulings)):
            if actor not in explained:
                explain_stats(turn, actor)
