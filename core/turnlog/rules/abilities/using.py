"""Using an ability: what it needs, what it costs, and what is left to the GM."""

from collections.abc import Iterable

from turnlog.kernel import vocabulary as core
from turnlog.kernel.look import Look, Refused
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import ABILITY, rules
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.expressions import Values
from turnlog.rules.abilities.frames import frame_for
from turnlog.rules.abilities.game import Usage
from turnlog.rules.abilities.holding import Held, abilities_of
from turnlog.rules.abilities.model import Ability
from turnlog.rules.counters import spend_counter
from turnlog.schema.data import Component, Event
from turnlog.schema.markers import FreeText, Name
from turnlog.schema.names import fold, nearest
from turnlog.state.characters import sheet_key
from turnlog.state.rows import Clock
from turnlog.state.world import World


class UsedThisTurn(Component):
    fleeting = True
    personal = True
    marks: tuple[str, ...] = ()


@rules.event("used-this-turn", quiet=True, gm_only=True)
class WasUsedThisTurn(Event):
    actor: str
    mark: str


@rules.event("left-to-gm", "Of {name}, this is left to the GM: {left}", private="")
class LeftToGm(Event):
    actor: Name
    name: str
    left: FreeText


def is_spent(look: Look, actor: str, mark: str) -> bool:
    return mark in look.world.get(UsedThisTurn, actor).marks


def mark_spent(turn: Turn, actor: str, mark: str) -> None:
    """Until turns begin, nothing is counted."""
    if turn.world.get(Clock).round and not turn.ended:
        turn.emit(WasUsedThisTurn(actor, mark), ABILITY)


def _mark_of(ability: Ability) -> str:
    """Abilities that give `once-a-turn` one name share the limit."""
    once = ability.basics.once_a_turn
    return once if isinstance(once, str) else ability.name if once else ""


def counter_for(stack: Stack, ability: str) -> str:
    """The name of the counter that holds its uses."""
    return f"{ability} uses" if stack.sheet("actor").find(sheet_key(ability)) else ability


def costs_of(look: Look, ability: Ability, values: Values) -> dict[str, int]:
    basics = ability.basics
    if basics.uses and not basics.costs:
        return {counter_for(look.stack, ability.name): 1}
    return {name: amount.whole(look, values) for name, amount in basics.costs.items()}


def is_usable(ability: Ability) -> bool:
    """As against one that is only ever active."""
    basics = ability.basics
    is_only_told = (basics.left or basics.note) and not (ability.modifiers or ability.triggers or ability.gives)
    return bool(basics.do or ability.is_a_reaction or is_only_told)


def can_use(look: Look, held: Held, facts: Values | None = None) -> bool:
    """Whether they could pay for it now."""
    ability, actor = held.ability, held.bearer
    basics = ability.basics
    if basics.when or basics.costs or basics.uses:
        values = {**(facts or {}), **held.values(look)}
        if basics.when and not basics.when(look, values):
            return False
        if any((look.counter(actor, name) or 0) < max(n, 1) for name, n in costs_of(look, ability, values).items()):
            return False
    is_fresh = not (basics.once_a_turn and is_spent(look, actor, _mark_of(ability)))
    return is_fresh and ability.game.ability_rules.can_pay(look, held)


def shared_with(look: Look, actor: str, other: str) -> list[Held]:
    """What the other has that the actor may use on them, as to shake them awake."""
    return [each._replace(bearer=actor) for each in abilities_of(look, other) if each.ability.basics.shared]


def ability_named(look: Look, actor: str, typed: str, on: Iterable[str] = ()) -> Held:
    """Refuses if the actor has none of that name. One that can be used comes before one that cannot."""
    held = [*abilities_of(look, actor), *(each for other in on for each in shared_with(look, actor, other))]
    named = [each for each in held if fold(each.ability.name) == fold(typed)]
    if named:
        return next((each for each in reversed(named) if is_usable(each.ability)), named[0])
    usable = tuple(dict.fromkeys(each.ability.name for each in held if is_usable(each.ability)))
    guess = nearest(typed, usable, 0.7)
    template = (
        '{actor} has nothing named "{name}"{nearest?; did you mean "{nearest}"?|{known?; they have {known:list}}}'
    )
    raise Refused(
        core.ARM, template, {"actor": actor, "name": typed, "nearest": guess, "known": () if guess else usable}
    )


def choose_main_roll(turn: Turn, ability: Ability) -> None:
    first = next(filter(None, (step.main_roll for step in ability.basics.do.steps())), "")
    turn.choose_main_roll(first or ability.roll)


def use(turn: Turn, usage: Usage) -> None:
    """Pays for an ability and asks for its steps, or refuses."""
    held = usage.held
    ability, actor, basics = held.ability, held.bearer, held.ability.basics
    if not is_usable(ability):
        turn.refuse(ABILITY, "{name} applies itself, so there is no need to use it", name=ability.name)
    frame = frame_for(held, basics.do, usage.on or (actor,), usage.facts)
    chosen = {"choice": _choice(turn, usage)} if basics.choices or usage.choice else {}
    frame = frame.but(
        values={**frame.values, **chosen, **({"amount": usage.amount} if usage.amount else {})}, at=usage.at
    )
    values, details = frame.variables(turn), {"actor": actor, "name": ability.name}
    if basics.when:
        template = "{actor} cannot use {name} now: it needs {needs}"
        turn.require(basics.when(turn, values), ABILITY, template, needs=basics.needs or basics.when.written, **details)
    if mark := _mark_of(ability):
        turn.require(
            not is_spent(turn, actor, mark), ABILITY, "{actor} has used {mark} in this turn", actor=actor, mark=mark
        )
        mark_spent(turn, actor, mark)
    for counter, amount in costs_of(turn, ability, values).items():
        if amount > 0:
            spend_counter(turn, actor, counter, amount)
    game = ability.game.ability_rules
    game.begin(turn, usage, game.pay(turn, usage, frame))
    if basics.left:
        turn.emit(LeftToGm(actor, ability.name, basics.left), ABILITY)


def _choice(turn: Turn, usage: Usage) -> str | None:
    """A list that ends in "..." only gives examples."""
    ability, typed = usage.held.ability, usage.choice
    choices = tuple(each for each in ability.basics.choices if each != "...")
    if typed is None and (len(choices) <= 1 or ability.basics.first_by_default):
        return next(iter(choices), None)
    known = next((each for each in choices if fold(each) == fold(typed or "")), None)
    if known or (typed and "..." in ability.basics.choices):
        return known or typed
    template = "{name} {choices?needs choice=, one of {choices:list}|has no choice to make}"
    raise Refused(ABILITY, template, {"name": ability.name, "choices": choices})


@rules.evolve
def used_this_turn(world: World, event: WasUsedThisTurn) -> None:
    world.put(UsedThisTurn((*world.get(UsedThisTurn, event.actor).marks, event.mark)), event.actor)


@rules.evolve
def new_turn(world: World, event: core.TurnStarted | core.EncounterEnded) -> None:
    for actor in list(world.tables.get(UsedThisTurn, ())):
        world.drop(UsedThisTurn, actor)
