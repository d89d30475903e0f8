"""Wounds, and the impairment that they bring."""

from turnlog import Component, Count, Event, Look, Name, World
from turnlog_fengshui.book import BASE, Kind, rules, traits

ATTACK = rules.rule(
    "attack",
    """(base) An attack takes 3 shots, and hits if attack + swerve reaches the Defense. The outcome is the margin, and
    the target takes outcome + damage - Toughness in wounds. A stunt comes off on an outcome of 4 or more. Against two
    or more targets, their number is added to the best Defense among them. At 25 wounds, and again at 30, an actor loses
    1 from attack, Defense and skills; a boss does at 40 and 45. A hero wounded to 35 or more must make a Toughness
    check against 5 or fall. (reading) An attack whose stunt fails is a miss. Any hit fells a mook, a foe falls at 35,
    and a boss wounded to 50 or more falls unless a d6 is odd.""",
    source=BASE,
    options=("failed-stunt",),
)

IMPAIRED_AT: dict[Kind, tuple[int, int]] = {"hero": (25, 30), "foe": (25, 30), "boss": (40, 45), "mook": (25, 30)}
FALLS_AT: dict[Kind, int] = {"hero": 35, "foe": 35, "boss": 50, "mook": 0}


@rules.state(lasts=True)
class Body(Component):
    wounds: Count = 0


@rules.event("wounds-taken", "{actor} now has {wounds:wound/wounds}.", private="")
class WoundsTaken(Event):
    actor: Name
    wounds: int


@rules.evolve
def wounds_taken(world: World, event: WoundsTaken) -> None:
    world.put(Body(event.wounds), event.actor)


def wounds_of(look: Look, actor: str) -> int:
    return look.world.get(Body, actor).wounds


@rules.calculation("impairment", ATTACK)
def impairment_of(look: Look, actor: str) -> int:
    """What an actor's wounds take from attack, Defense and skills."""
    wounds, (first, second) = wounds_of(look, actor), IMPAIRED_AT[traits(look, actor).kind]
    return (wounds >= first) + (wounds >= second)


@rules.calculation("wound-limit", ATTACK)
def wound_limit(look: Look, actor: str) -> int:
    """The wounds at which a foe or a mook falls, and from which a hero or a boss must roll to stay up."""
    return FALLS_AT[traits(look, actor).kind]


@rules.readout()
def impairment(look: Look, actor: str) -> int:
    """What their wounds take from attack, Defense and skills."""
    return impairment_of(look, actor)
