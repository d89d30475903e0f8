"""The shot counter as the world keeps it: where everyone stands, and who is up.

A turn belongs to an actor. It stays open while a correction or a newcomer puts someone else ahead, and goes on when
they are highest again, so it is neither lost nor started twice.
"""

from typing import Annotated

from turnlog import (
    ActorAdded,
    ActorReturned,
    Component,
    Corrected,
    Count,
    EncounterEnded,
    Event,
    Index,
    Look,
    Name,
    Terms,
    TurnEnded,
    TurnStarted,
    Unlisted,
    World,
)
from turnlog_fengshui.book import BASE, is_hero, rules

SHOTS = rules.rule(
    "shots",
    """(base) An actor's first shot is their initiative, Speed + d6. Only whoever is on the highest shot may act, and
    the action's cost comes off their shot. On the same shot heroes go first, and then whoever was added first. When no
    one is above 0 the sequence is over, and the next begins with new initiatives. (reading) If an action of more than 3
    shots runs past 0, what is unpaid comes off the actor's next initiative; a shorter action owes nothing, and
    neither does waiting.""",
    source=f"{BASE}; Justin Alexander's summary of the shot counter",
    options=("carry-over",),
)

# How many empty shots are stepped through before it is quicker to look at everyone.
_LONGEST_GAP = 32


@rules.state(lasts=False)
class Shots(Component):
    overt = True
    shot: Annotated[int, "when they next act"] = 0
    initiative: Annotated[int, "their latest; changing it moves their shot by as much"] = 0
    carry: Annotated[Count, "shots that come off their next initiative"] = 0


class Entry(Component):
    """The sequence that an actor last had an initiative for, and that initiative."""

    overt = True
    sequence: int = 0
    initiative: int = 0


class Counter(Component):
    overt = True
    sequence: int = 0
    running: bool = False
    shot: int = 0
    current: str | None = None
    acted: bool = False
    open_turns: tuple[str, ...] = ()
    newcomers: bool = False
    halted: bool = False
    """The encounter has ended, and no one has played on since."""


class Lineup(Component):
    """Those who share the highest shot, in order. No one is above `shot`, and those before `cursor` have moved on."""

    overt = True
    shot: int = 0
    names: tuple[str, ...] = ()
    cursor: int = 0


BY_SHOT = Index(Shots, lambda shots: (shots.shot,) if shots.shot > 0 else ())


@rules.event(
    "initiative-rolled",
    "{actor}'s initiative is {total}"
    "{spent?, which puts them on shot {shot}}{carried?, less {carried:shot/shots} carried over: shot {shot}}.",
    working="{terms?{terms:sum} = {total}}",
)
class InitiativeRolled(Event):
    actor: Name
    total: int
    shot: int
    sequence: int
    carried: int
    spent: int
    terms: Terms


@rules.event("entered", quiet=True)
class Entered(Event):
    """The GM stated a shot, which stands in for an initiative."""

    actor: Name
    sequence: int
    initiative: int
    carry: int


@rules.event("sequence-started", "Sequence {sequence} begins.")
class SequenceStarted(Event):
    sequence: int


@rules.event("sequence-ended", "No one has a shot left, so sequence {sequence} ends.")
class SequenceEnded(Event):
    sequence: int


@rules.event("newcomers-entered", quiet=True, gm_only=True)
class NewcomersEntered(Event):
    pass


@rules.event("lined-up", quiet=True, gm_only=True)
class LinedUp(Event):
    shot: int
    names: tuple[str, ...]


@rules.event("turn-resumed", "Shot {shot}: {actor}'s turn goes on.")
class TurnResumed(Event):
    actor: Name
    shot: int


@rules.event("came-up", quiet=True, gm_only=True)
class CameUp(Event):
    actor: Name
    shot: int
    place: int
    """How far the lineup has been worked through."""


@rules.event(
    "shots-spent",
    "{actor} spends {cost:shot/shots}, from {before} to {shot}"
    "{carried?; {carried} will come off their next initiative}.",
    private="{actor} spends {cost:shot/shots}, and is on shot {shot}.",
)
class ShotsSpent(Event):
    actor: Name
    cost: int
    before: int
    shot: int
    carried: int
    ends_turn: Unlisted[bool]


@rules.event("shots-borrowed", "{actor} has no shots left, so {cost} will come off their next initiative.")
class ShotsBorrowed(Event):
    actor: Name
    cost: int


def shot_of(look: Look, actor: str) -> int:
    return look.world.get(Shots, actor).shot


def sequence_at_hand(look: Look) -> int:
    """The sequence that is running, or else the one that `start` would open."""
    counter = look.world.get(Counter)
    return counter.sequence + (not counter.running)


def has_initiative(look: Look, actor: str) -> bool:
    return look.world.get(Entry, actor).sequence == sequence_at_hand(look)


def stands_on(look: Look, actor: str, shot: int) -> bool:
    return shot_of(look, actor) == shot and look.in_play(actor) and has_initiative(look, actor)


def lineup(look: Look) -> Lineup:
    """Those on the highest shot, with the cursor on the first. It has no names once everyone is at 0 or below."""
    known = look.world.get(Lineup)
    for cursor in range(known.cursor, len(known.names)):
        if stands_on(look, known.names[cursor], known.shot):
            return known if cursor == known.cursor else Lineup(known.shot, known.names, cursor)
    floor = max(known.shot - _LONGEST_GAP, 0)
    for shot in range(known.shot, floor, -1):
        if names := _on_shot(look, shot):
            return Lineup(shot, names)
    entered = (actor for actor in look.actors() if has_initiative(look, actor))
    highest = max((shot_of(look, actor) for actor in entered), default=0)
    return Lineup(highest, _on_shot(look, highest))


def _on_shot(look: Look, shot: int) -> tuple[str, ...]:
    there = (actor for actor in look.world.lookup(BY_SHOT, shot) if stands_on(look, actor, shot))
    return tuple(sorted(there, key=lambda actor: not is_hero(look, actor)))


def _reconsider(world: World, actor: str) -> None:
    """Paying only ever moves an actor down. Anything else may put them in the lineup, or above it."""
    shot = world.get(Shots, actor).shot
    if shot >= world.get(Lineup).shot:
        world.put(Lineup(shot))


@rules.evolve
def rolled(world: World, event: InitiativeRolled) -> None:
    world.put(Shots(event.shot, event.total, world.get(Shots, event.actor).carry - event.carried), event.actor)
    world.put(Entry(event.sequence, event.total), event.actor)
    _reconsider(world, event.actor)


@rules.evolve
def entered(world: World, event: Entered) -> None:
    world.update(Shots, event.actor, initiative=event.initiative, carry=event.carry)
    world.put(Entry(event.sequence, event.initiative), event.actor)
    _reconsider(world, event.actor)


@rules.evolve
def joined(world: World, event: ActorAdded | ActorReturned) -> None:
    world.update(Counter, newcomers=True)
    _reconsider(world, event.actor)


@rules.evolve
def corrected(world: World, event: Corrected) -> None:
    if "kind" in event.values:
        _reconsider(world, event.name)


@rules.evolve
def sequence_started(world: World, event: SequenceStarted) -> None:
    world.put(Counter(event.sequence, running=True, newcomers=True))


@rules.evolve
def sequence_ended(world: World, event: SequenceEnded) -> None:
    world.put(Counter(event.sequence))
    world.put(Lineup())


@rules.evolve
def newcomers_entered(world: World, event: NewcomersEntered) -> None:
    world.update(Counter, newcomers=False)


@rules.evolve
def lined_up(world: World, event: LinedUp) -> None:
    world.put(Lineup(event.shot, event.names))


@rules.evolve
def came_up(world: World, event: CameUp) -> None:
    world.update(Counter, current=event.actor, shot=event.shot, acted=False, halted=False)
    world.update(Lineup, cursor=event.place)


@rules.evolve
def turn_started(world: World, event: TurnStarted) -> None:
    world.update(Counter, open_turns=(*world.get(Counter).open_turns, event.actor))


@rules.evolve
def turn_ended(world: World, event: TurnEnded) -> None:
    counter = world.get(Counter)
    still_open = tuple(actor for actor in counter.open_turns if actor != event.actor)
    if counter.current == event.actor:
        counter = counter.but(current=None, acted=False)
    world.put(counter.but(open_turns=still_open))


@rules.evolve
def spent(world: World, event: ShotsSpent) -> None:
    shots = world.get(Shots, event.actor)
    world.put(Shots(event.shot, shots.initiative, shots.carry + event.carried), event.actor)
    if event.ends_turn:
        world.update(Counter, acted=True)


@rules.evolve
def borrowed(world: World, event: ShotsBorrowed) -> None:
    world.update(Shots, event.actor, carry=world.get(Shots, event.actor).carry + event.cost)


@rules.evolve
def halted(world: World, event: EncounterEnded) -> None:
    world.update(Counter, halted=True)
