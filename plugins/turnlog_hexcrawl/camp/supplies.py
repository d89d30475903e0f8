"""Food and water, settled at the end of each day."""

from collections.abc import Container
from fractions import Fraction
from math import floor
from typing import Annotated

from turnlog import Action, Component, Event, Look, Name, Turn, Unlisted, World
from turnlog.toolkit.d20 import Fatigue, Size, Traits, skill_modifier
from turnlog_hexcrawl.book import ACTIONS, Amount, Choices, alexander, rules
from turnlog_hexcrawl.camp.foraging import Pasture, Scrub, grazed_share
from turnlog_hexcrawl.party.checks import check
from turnlog_hexcrawl.party.exhaustion import exhaust, exhaustion
from turnlog_hexcrawl.party.expedition import Party, Share, Stores, conditions_for, living
from turnlog_hexcrawl.party.watch import Watch

FOOD = rules.rule(
    "food",
    """As each day ends, every member needs a ration and a gallon: a quarter as much if tiny, and four times as much
    if large. They can go 3 + Constitution days without food (never fewer than 1), and each whole day beyond that is
    a level of exhaustion. A day on half rations counts as half a day without, and a full day's food clears the
    count. (reading) Each size above large needs four times as much again. Short stores give everyone half before
    anyone has more, in the order of the members.""",
    source=alexander(ACTIONS, "Food & Water"),
    options=("supplies",),
)
WATER = rules.rule(
    "water",
    """Hot weather doubles the need for water. On half, a member checks Constitution against DC 15 or gains a level of
    exhaustion; on less, there is no check. Someone already exhausted gains two levels instead. A skin holds half a
    day's water, taken as half a gallon (reading). Levels gained from hunger or thirst stay until a day with full food
    and water.""",
    source=alexander(ACTIONS, "Food & Water"),
    options=("supplies",),
)

APPETITES: dict[Size, Fraction] = {
    "tiny": Fraction(1, 4),
    "small": Fraction(1),
    "medium": Fraction(1),
    "large": Fraction(4),
    "huge": Fraction(16),
    "gargantuan": Fraction(64),
}
NONE, HALF, FULL = Fraction(0), Fraction(1, 2), Fraction(1)

rules.roll("thirst", 20)


@rules.state(lasts=True)
class Belly(Component):
    hunger: Annotated[Amount, "days without food"] = Fraction(0)
    nourished: Annotated[bool, "had some food and water at the end of yesterday"] = False


@rules.action("ration", by="expedition", positional=())
class Ration(Action):
    """Go on half rations of food or water, or back to full."""

    food: Share | None = None
    water: Share | None = None


@rules.event("rationed", "{expedition} is on {food} food and {water} water.")
class Rationed(Event):
    expedition: Party
    food: Share
    water: Share


@rules.event(
    "supplies-used",
    "Day {day} ends: {expedition} eats {eaten:ration/rations} and drinks {watered?from a source|{drunk:gallon/gallons}}"
    ", leaving {rations:ration/rations} and {water:gallon/gallons}.",
    working="A full day is {rations-needed:ration/rations} and {gallons-needed:gallon/gallons}{hot?, in the heat}.",
)
class SuppliesUsed(Event):
    expedition: Party
    day: int
    eaten: Fraction
    drunk: Fraction
    rations: Fraction
    water: Fraction
    rations_needed: Fraction
    gallons_needed: Fraction
    watered: bool
    hot: bool
    meals: tuple[tuple[Name, Belly, bool], ...]
    """Each member, how the day leaves them, and whether they had their fill of both."""


@rules.event(
    "hungered",
    "{actor} {half?is on half rations|has nothing to eat}: {days:day/days} without food, and can bear {limit}.",
    working="3 + Constitution {constitution}, and at least 1",
    private="",
)
class Hungered(Event):
    actor: Name
    days: Fraction
    limit: int
    half: bool
    constitution: int


@rules.event(
    "thirsted",
    "{actor} has {half?half the water they need, and {success?bears it|suffers}: {total} against DC {dc}|"
    "less than half the water they need}.",
    working="{working}",
)
class Thirsted(Event):
    actor: Name
    half: bool
    dc: int | None
    total: int | None
    success: bool
    working: Unlisted[str]


@rules.decide
def ration(turn: Turn, action: Ration) -> None:
    stores = turn.world.get(Stores, action.actor)
    turn.emit(Rationed(action.actor, action.food or stores.eating, action.water or stores.drinking), FOOD)


@rules.calculation("rations-needed", FOOD)
def rations_needed(look: Look, actor: str) -> Fraction:
    """The rations that an actor eats in a day."""
    return APPETITES[look.world.get(Traits, actor).size]


@rules.calculation("gallons-needed", WATER)
def gallons_needed(look: Look, actor: str, hot: bool) -> Fraction:
    """The gallons that an actor drinks in a day."""
    return APPETITES[look.world.get(Traits, actor).size] * (2 if hot else 1)


@rules.calculation("fasting-days", FOOD)
def fasting_days(look: Look, actor: str) -> int:
    """The days that an actor can go without food unharmed."""
    return max(3 + skill_modifier(look, actor, "constitution"), 1)


@rules.calculation("thirst-dc", WATER)
def thirst_dc(look: Look, actor: str) -> int:
    """The DC to bear a day on half water."""
    return 15


def needs(watch: Watch, actor: str) -> tuple[Fraction, Fraction]:
    """The rations and gallons that the stores owe an actor today."""
    turn = watch.turn
    watered = turn.world.get(Stores, watch.party).watered or grazed_share(turn, actor, lush_only=True) == FULL
    gallons = NONE if watered else gallons_needed(turn, actor, "hot" in conditions_for(turn, watch.party))
    return max(rations_needed(turn, actor), NONE) * (FULL - grazed_share(turn, actor)), max(gallons, NONE)


def _shared(
    stock: Fraction, wanted: dict[str, Fraction], policy: Share, half_fed: Container[str] = ()
) -> tuple[dict[str, Fraction], Fraction]:
    """Each one's share of a day's need, and what is left. It is handed out half a day at a time."""
    shares = {actor: FULL if not need else HALF if actor in half_fed else NONE for actor, need in wanted.items()}
    for had in (NONE, HALF) if policy == "full" else (NONE,):
        for actor, need in wanted.items():
            portion = need if actor in half_fed else need * HALF
            if shares[actor] == had and stock >= portion:
                shares[actor], stock = had + HALF, stock - portion
    return shares, stock


def eat_and_drink(watch: Watch) -> None:
    turn, party = watch.turn, watch.party
    if not turn.options(Choices).supplies:
        return
    stores, wanted = turn.world.get(Stores, party), {actor: needs(watch, actor) for actor in living(turn, party)}
    hungry = {actor: NONE if turn.waives(FOOD) else need for actor, (need, _) in wanted.items()}
    thirsty = {actor: NONE if turn.waives(WATER) else need for actor, (_, need) in wanted.items()}
    (food, rations), (drink, water) = (
        _shared(stores.rations, hungry, stores.eating, {actor for actor in wanted if grazed_share(turn, actor)}),
        _shared(stores.water, thirsty, stores.drinking),
    )
    before = {actor: turn.world.get(Belly, actor).hunger for actor in wanted}
    meals = tuple(
        (
            actor,
            Belly(NONE if food[actor] == FULL else before[actor] + 1 - food[actor], bool(food[actor] and drink[actor])),
            food[actor] == drink[actor] == FULL,
        )
        for actor in wanted
    )
    used = (stores.rations - rations, stores.water - water, rations, water)
    needed = (sum(hungry.values(), NONE), sum(thirsty.values(), NONE))
    hot = "hot" in conditions_for(turn, party)
    turn.emit(SuppliesUsed(party, watch.clock.day, *used, *needed, stores.watered, hot, meals), FOOD)
    for actor in wanted:
        if drink[actor] < FULL:
            _thirst(watch, actor, drink[actor] == HALF)
        if food[actor] < FULL and (turn.in_play(actor) or turn.is_down(actor)):
            _hunger(turn, actor, before[actor], food[actor] == HALF)


def _thirst(watch: Watch, actor: str, half: bool) -> None:
    turn, event = watch.turn, Thirsted(actor, False, None, None, False, "")
    if half:
        dc = thirst_dc(turn, actor)
        total, working = check(turn, "thirst", actor, "constitution", repeats=watch.repeats)
        event = Thirsted(actor, True, dc, total, total >= dc, working)
    turn.emit(event, WATER)
    if not event.success:
        exhaust(turn, actor, WATER, "thirst", 2 if exhaustion(turn, actor) else 1, from_want=True)


def _hunger(turn: Turn, actor: str, before: Fraction, half: bool) -> None:
    days, limit = turn.world.get(Belly, actor).hunger, fasting_days(turn, actor)
    turn.emit(Hungered(actor, days, limit, half, skill_modifier(turn, actor, "constitution")), FOOD)
    if floor(days) > max(floor(before), limit):
        exhaust(turn, actor, FOOD, "hunger", from_want=True)


@rules.evolve
def rationed(world: World, event: Rationed) -> None:
    world.update(Stores, event.expedition, eating=event.food, drinking=event.water)


@rules.evolve
def supplies_used(world: World, event: SuppliesUsed) -> None:
    world.update(Stores, event.expedition, rations=event.rations, water=event.water, watered=False)
    for actor, belly, sated in event.meals:
        world.put(belly, actor)
        world.put(Pasture(), actor)
        world.drop(Scrub, actor)
        if sated:
            world.update(Fatigue, actor, want=0)
