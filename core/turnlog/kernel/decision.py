"""What deciding one action produces, and the one way in which an event changes the world."""

from functools import lru_cache
from typing import NamedTuple

from turnlog.dice.sources import REPORTED, Faces
from turnlog.kernel import vocabulary as core
from turnlog.kernel.look import Refused
from turnlog.registry.specs import ActionSpec, Rule
from turnlog.registry.stack import Stack
from turnlog.schema.data import AnyAction, Event
from turnlog.schema.extras import Extras
from turnlog.state.world import World, Write


class Origin(NamedTuple):
    """Whose doing an event is, and what the rules said of who is to know. `turnlog.visibility` does the rest."""

    actor: str | None = None
    secret_of: str | None = None
    """The one actor whose secret it is, or "" for the GM."""
    seen_by: tuple[str, ...] | None = None
    """The only players who are told, although what it changes is no secret."""
    side: str | None = None
    """The only side that is told, because the others were told already."""
    decoys: tuple[Event, ...] = ()
    """What other sides are told in its place."""


IN_THE_OPEN = Origin()
GMS_SECRET = Origin(secret_of="")


@lru_cache(maxsize=1024)
def origin_of(actor: str | None, is_secret: bool) -> Origin:
    return Origin(actor, (actor or "") if is_secret else None)


class Throw(NamedTuple):
    """A roll. With 0 sides it was reported as a result, which stands in place of the faces."""

    name: str
    roller: str
    sides: int
    faces: Faces
    source: int
    events_before: int
    occurrence: int
    owner: int
    """The id of the earlier action that it belongs to, or 0."""
    secret_of: str | None


Savepoint = tuple[int, int, int]


class Decision:
    """An action with its rolls, and its events or its refusal. `journal` holds what undoes it."""

    # Most actions are allowed and plain, so these start as class-level defaults.
    refusal: Refused | None = None
    has_secrets = False
    """Whether anything in it is not for everyone, beyond what hidden and private actors bring about."""
    line_is_for_gm = False
    confined_to: tuple[str, ...] | None = None
    """The only players who are told of the record."""
    evolved = 0
    """How many of the journal's writes were made by events. A replay would miss any other."""
    needs_victory_check: frozenset[str] = frozenset()
    """The scenes in which a side may have lost its last actor."""
    waits: frozenset[int] = frozenset()
    """The tickets of the actions that it leaves to go on in a later record."""
    """The action goes on in a later record."""
    scene = ""
    """Where the latest event happened."""

    def __init__(
        self, world: World, spec: ActionSpec, action: AnyAction, extras: Extras, number: int, action_id: int
    ) -> None:
        self.world, self.spec, self.action, self.extras = world, spec, action, extras
        self.number, self.id = number, action_id
        self.events: list[tuple[Event, Rule, Origin]] = []
        self.rolls: list[Throw] = []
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

    def refuse(self, refusal: Refused) -> None:
        self.undo()
        self.refusal = refusal
        if self.world.scene:
            self.enter(self.world.scene)

    def enter(self, scene: str) -> None:
        """Notes that the next events happen in another scene."""
        self.scene = scene
        self.events.append((core.InScene(scene), core.SCENE, IN_THE_OPEN))


def apply(stack: Stack, world: World, event: Event) -> None:
    """Changes the world by an event, in play and in a replay alike."""
    for evolve in stack.evolvers.get(type(event), ()):
        if evolve(world, event) is not None:
            name = stack.event_of[type(event)].name
            raise TypeError(f"an evolve handler for {name} returned a value; it calls world.put or update")
