"""What deciding one action produces, and the one way in which an event changes the world."""

from types import EllipsisType
from typing import NamedTuple

from turnlog.dice.sources import REPORTED, Faces
from turnlog.kernel import vocabulary as core
from turnlog.kernel.look import Refused
from turnlog.registry.specs import ActionSpec, Rule
from turnlog.registry.stack import Stack
from turnlog.schema.data import AnyAction, Event
from turnlog.schema.extras import Extras
from turnlog.state.world import World, Write
from turnlog.visibility.audience import GM_ONLY, Audience, audience_of, entities_in
from turnlog.visibility.last_seen import unveil, veil


class StoredRoll(NamedTuple):
    """A roll, as a log stores it. With 0 sides it was reported as a result, which stands in place of the faces."""

    name: str
    roller: str
    sides: int
    faces: Faces
    source: int
    events_before: int
    occurrence: int
    owner: int
    """The id of the earlier action that it belongs to, or 0."""
    audience: Audience


Savepoint = tuple[int, int, int]


class Decision:
    """An action with its rolls, and its events or its refusal. `journal` holds what undoes it."""

    # Most actions are allowed and hide nothing, so these start as class-level defaults.
    refusal: Refused | None = None
    audience: Audience = None
    refusal_audience: Audience = None
    for_gm = False
    """The line itself is the GM's alone."""
    confined: Audience = None
    """The only players who are told of the record."""
    evolved = 0
    """How many of the journal's writes were made by events. A replay would miss any other."""
    needs_victory_check: frozenset[str] = frozenset()
    """The scenes in which a side may have lost its last actor."""
    waits = False
    """The action goes on in a later record."""
    scene = ""
    """Where the latest event happened."""

    def __init__(
        self, world: World, spec: ActionSpec, action: AnyAction, extras: Extras, number: int, action_id: int
    ) -> None:
        self.world, self.spec, self.action, self.extras = world, spec, action, extras
        self.number, self.id = number, action_id
        self.events: list[tuple[Event, Rule, Audience]] = []
        self.rolls: list[StoredRoll] = []
        self.journal: list[Write] = []

    def savepoint(self) -> Savepoint:
        return len(self.journal), len(self.events), self.evolved

    def undo(self, to: Savepoint = (0, 0, 0)) -> None:
        """Takes back everything since a savepoint, or since the start.

        Dice that the engine threw stay on the record: the refusal may rest on them, and no one may try again unseen.
        """
        writes, events, self.evolved = to
        self.world.roll_back(self.journal, writes)
        del self.events[events:]
        if events or any(roll.source != REPORTED for roll in self.rolls):
            self.rolls = [roll._replace(events_before=min(roll.events_before, events)) for roll in self.rolls]
        else:
            self.rolls = []
        self.scene = next((event.scene for event, _, _ in reversed(self.events) if type(event) is core.InScene), "")

    def enter(self, scene: str) -> None:
        """Notes that the next events happen in another scene."""
        self.scene = scene
        self.events.append((core.InScene(scene), core.SCENE, GM_ONLY))


def apply(
    stack: Stack, world: World, event: Event, audience: Audience | EllipsisType, privy: Audience = None
) -> Audience:
    """Changes the world by an event, live or in a replay, and returns its audience.

    A replay gives the audience that was recorded. With `...` it is worked out, within those who are `privy`.
    """
    shared, cls = world.shared, type(event)
    if audience is None and not shared.secretive:
        for evolve in stack.evolvers.get(cls, ()):
            evolve(world, event)
        return None
    outer = journal = shared.journal
    if journal is None and (shared.secretive or audience is not None):
        journal = shared.journal = []
    mark = len(journal) if journal else 0
    try:
        for evolve in stack.evolvers.get(cls, ()):
            if evolve(world, event) is not None and audience is ...:
                name = stack.event_of[cls].name
                raise TypeError(f"an evolve handler for {name} returned a value; it calls world.put or update")
        gm_only = stack.event_of[cls].gm_only
        if journal is None or not (gm_only or shared.secretive or privy or audience is not ...):
            return None
        if audience is ...:
            audience = GM_ONLY if gm_only else audience_of(world, event, privy) if shared.secretive else privy
        # What a GM-only event may show of its changes, their components decide.
        whose_secret = None if audience is None or gm_only else audience[0]
        if shared.secretive or whose_secret is not None:
            shared.secretive = True
            veil(journal[mark:], whose_secret)
            for component in stack.event_of[cls].shows if audience is None else ():
                for name in entities_in(world, event):
                    unveil(world, component, name)
        return audience
    finally:
        shared.journal = outer
