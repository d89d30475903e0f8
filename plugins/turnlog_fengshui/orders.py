"""Standing orders, which answer a reaction window for a player who is away."""

from typing import Annotated, Literal

from turnlog import Action, Component, Derived, Event, Look, Name, Pass, Turn, World
from turnlog_fengshui.book import BASE, rules

DODGE = rules.rule(
    "dodge",
    """(base) The target of an attack may pay 1 shot, out of turn, for +3 Defense against it. They decide before it is
    rolled: by default a hero is asked and the GM's characters never dodge, and orders can change that at any time, for
    free. (reading) Someone with no shots left pays from their next initiative.""",
    source=BASE,
    options=("dodge-at-zero",),
)

Order = Literal["ask", "always", "never"]


@rules.stats
class StandingOrders(Component):
    dodge: Annotated[
        Order, Derived(lambda stats: "ask" if stats.kind == "hero" else "never"), "orders; never, or ask for a hero"
    ] = "never"
    chase: Annotated[Order, "orders"] = "ask"
    spend: Annotated[Order, "orders for Fortune after a roll"] = "ask"


@rules.action("orders", anytime=True, when_out=True)
class Orders(Action):
    """Say in advance how you react. It is free, and answers a window that is already waiting for you."""

    dodge: Order | None = None
    chase: Order | None = None
    spend: Annotated[Order | None, "Fortune after a roll; always means on every check that falls short"] = None


@rules.event(
    "orders-given",
    "{actor}'s orders are now to {dodge=ask?ask before dodging|{dodge} dodge}, "
    "{chase=ask?ask before chasing|{chase} chase} and {spend=ask?ask before spending|{spend} spend} Fortune.",
)
class OrdersGiven(Event):
    actor: Name
    dodge: Order
    chase: Order
    spend: Order


def orders_of(look: Look, actor: str) -> StandingOrders:
    return look.world.get(StandingOrders, actor)


def obey(order: Order, reaction: Action) -> Action | None:
    """The answer that an order gives, or None to ask."""
    return None if order == "ask" else reaction if order == "always" else Pass(reaction.actor)


@rules.decide
def give_orders(turn: Turn, action: Orders) -> None:
    old = orders_of(turn, action.actor)
    orders = (action.dodge or old.dodge, action.chase or old.chase, action.spend or old.spend)
    turn.emit(OrdersGiven(action.actor, *orders), DODGE)


@rules.evolve
def orders_given(world: World, event: OrdersGiven) -> None:
    world.put(StandingOrders(event.dodge, event.chase, event.spend), event.actor)
