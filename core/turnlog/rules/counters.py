"""Counters, and the rests that refresh them."""

from collections.abc import Container
from typing import Annotated, Any, Literal

from turnlog.kernel.look import Look, Refused
from turnlog.kernel.naming import actors_named
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import COUNTER, TurnStarted, rules
from turnlog.schema.data import Action, Event, GmAction
from turnlog.schema.markers import Between, Count, Name, NewName, Refers, Unlisted
from turnlog.schema.names import nearest
from turnlog.state.characters import CounterRow, Inventory, Refresh, TemplateInventory, inventory_key, sheet_key
from turnlog.state.world import World

rules.players_choose("spend.amount")
rules.carry(Inventory)

Holder = Annotated[str, Refers("actor", "template")]
REFRESHED_BY: dict[str, tuple[Refresh, ...]] = {
    "short": ("turn", "scene", "short-rest"),
    "long": ("turn", "scene", "short-rest", "long-rest"),
}


@rules.action("counter", anytime=True)
class SetCounter(GmAction):
    """Give an actor or a template something that is counted, such as Focus, blood, arrows or spell slots."""

    holder: Holder
    name: NewName
    amount: Count
    max: Annotated[Count | None, "what a refresh brings it back to; by default, the amount"] = None
    refresh: Refresh | None = None


@rules.action("spend", positional=("counter", "amount"), anytime=True)
class Spend(Action):
    """Use up some of a counter."""

    counter: str
    amount: Annotated[int, Between(1)] = 1


@rules.action("recover")
class Recover(GmAction):
    """Take a short or a long rest. It refreshes counters, and does whatever else the game's own rests do."""

    rest: Literal["short", "long"]
    with_: Annotated[tuple[str, ...] | None, "actors, sides and expeditions; by default, everyone here"] = None
    hit_dice: Annotated[Count, "in a game that has them, the most that each spends on a short rest, while hurt"] = 0


@rules.event(
    "counter-set",
    "{actor} has {left} {counter}{most? of {most}}{refresh?, refreshed {refresh=turn?each turn|"
    "{refresh=scene?after each scene|by a {refresh=short-rest?short|long} rest}}}.",
    private="",
)
class CounterSet(Event):
    actor: str
    counter: str
    left: int
    most: int | None
    refresh: Refresh | None
    template: Unlisted[bool] = False


@rules.event("counter-sized", quiet=True)
class CounterSized(CounterSet):
    """One that follows from the sheet, and needs no telling."""


@rules.event("counter-spent", "{actor} spends {amount} {counter}, and has {left} left.", private="")
class CounterSpent(Event):
    actor: Name
    counter: str
    amount: int
    left: int


@rules.event("counter-refreshed", "{actor} has {left} {counter} again.", private="")
class CounterRefreshed(Event):
    actor: Name
    counter: str
    left: int


@rules.event("kit-given", quiet=True, gm_only=True)
class InventoryGiven(Event):
    key: str
    kit: Inventory


@rules.event("rest-taken", "{told?{actor} takes a {rest} rest.}")
class RestTaken(Event):
    actor: Name
    rest: Literal["short", "long"]
    told: Unlisted[bool] = True


@rules.event("hours-passed", quiet=True, gm_only=True)
class HoursPassed(Event):
    """Time goes by outside a fight, as on the road."""

    actors: tuple[Name, ...]
    hours: int


def inventory_of(look: Look, holder: str) -> tuple[Inventory, bool]:
    """An actor's or else a template's, and whether it is a template's."""
    if look.world.kind_of(holder) == "actor":
        return look.world.get(Inventory, holder), False
    return look.world.home.get(TemplateInventory, inventory_key(holder)), True


def require_free_on_the_sheet(look: Look, name: str) -> None:
    if line := look.stack.sheet("actor").find(sheet_key(name)):
        template = '{owner} already has "{name}" on the sheet; change it with set, or give the counter another name'
        look.refuse(COUNTER, template, owner=line.owner, name=line.name)


@rules.decide
def set_counter(turn: Turn, action: SetCounter) -> None:
    require_free_on_the_sheet(turn, action.name)
    if action.max is not None and action.amount > action.max:
        turn.refuse(COUNTER, "{amount} is more than the max of {most}", amount=action.amount, most=action.max)
    template = inventory_of(turn, action.holder)[1]
    if template:
        turn.conceal()
    turn.emit(CounterSet(action.holder, action.name, action.amount, action.max, action.refresh, template), COUNTER)


@rules.decide
def spend(turn: Turn, action: Spend) -> None:
    spend_counter(turn, action.actor, action.counter, action.amount)


def spend_counter(turn: Turn, actor: str, name: str, amount: int = 1) -> None:
    """Refuses under `core.counter` unless the actor has so much of it."""
    counter = known_counter(turn, actor, turn.world.get(Inventory, actor), name)
    turn.require(amount <= counter.left, COUNTER, actor=actor, counter=counter.name, amount=amount, left=counter.left)
    turn.emit(CounterSpent(actor, counter.name, amount, max(counter.left - amount, 0)), COUNTER)


def known_counter(look: Look, holder: str, kit: Inventory, name: str) -> CounterRow:
    if counter := kit.counter(name):
        return counter
    template = '{actor} has no counter named "{name}"{nearest?; did you mean "{nearest}"?}'
    raise Refused(
        COUNTER, template, {"actor": holder, "name": name, "nearest": nearest(name, (c.name for c in kit.counters))}
    )


def refresh_counters(turn: Turn, actor: str, kinds: Container[str | None]) -> None:
    for counter in turn.world.get(Inventory, actor).counters:
        if counter.refresh in kinds and counter.left < counter.most:
            turn.emit(CounterRefreshed(actor, counter.name, counter.most), COUNTER)


def take_rest(turn: Turn, actor: str, rest: Literal["short", "long"], *, told: bool = True) -> None:
    """Refreshes an actor's counters, and lets every game do what its own rests do."""
    turn.emit(RestTaken(actor, rest, told), COUNTER)
    refresh_counters(turn, actor, REFRESHED_BY[rest])


@rules.decide
def recover(turn: Turn, action: Recover) -> None:
    here = [actor for actor in turn.world.names("actor") if turn.scene_of(actor) == turn.scene]
    named = here if action.with_ is None else [actor for each in action.with_ for actor in actors_named(turn, each)]
    for actor in map(turn.resolve, dict.fromkeys(named)):
        if turn.in_play(actor) or turn.is_down(actor):
            take_rest(turn, actor, action.rest)


@rules.listen
def refresh_each_turn(turn: Turn, event: TurnStarted) -> None:
    if turn.world.find(Inventory, event.actor):
        refresh_counters(turn, event.actor, ("turn",))


def inventory_row(world: World, holder: str, is_template: bool) -> tuple[World, type[Inventory], str]:
    return (world.home, TemplateInventory, inventory_key(holder)) if is_template else (world, Inventory, holder)


def replacing(items: tuple[Any, ...], new: Any) -> tuple[Any, ...]:
    """In place of the one of its name, or else at the end."""
    replaced = tuple(new if sheet_key(each.name) == sheet_key(new.name) else each for each in items)
    return replaced if new in replaced else (*items, new)


@rules.evolve
def counter_set(world: World, event: CounterSet | CounterSized) -> None:
    world, row, key = inventory_row(world, event.actor, event.template)
    counter = CounterRow(event.counter, event.left, event.left if event.most is None else event.most, event.refresh)
    world.update(row, key, counters=replacing(world.get(row, key).counters, counter))


@rules.evolve
def counter_changed(world: World, event: CounterSpent | CounterRefreshed) -> None:
    set_left(world, event.actor, event.counter, event.left)


def set_left(world: World, actor: str, name: str, left: int) -> None:
    kit = world.get(Inventory, actor)
    if counter := kit.counter(name):
        world.update(Inventory, actor, counters=replacing(kit.counters, counter.but(left=left)))


@rules.evolve
def inventory_given(world: World, event: InventoryGiven) -> None:
    if world.kind_of(event.key):
        world.put(event.kit, event.key)
    else:
        world.home.put(TemplateInventory(**vars(event.kit)), event.key)
