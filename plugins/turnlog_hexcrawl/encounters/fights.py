"""From a wandering encounter to a fight, under whichever other game the log uses."""

from typing import Annotated

from turnlog import (
    Action,
    Between,
    Component,
    Count,
    Dictated,
    Event,
    Foes,
    Look,
    TemplateName,
    Turn,
    World,
    fold,
    open_fight,
)
from turnlog_hexcrawl.book import ACTIONS, alexander, rules
from turnlog_hexcrawl.encounters.checking import Encountered
from turnlog_hexcrawl.encounters.sentinels import PassedBy, Sneaked, Spotted
from turnlog_hexcrawl.encounters.wandering import Creature, Form
from turnlog_hexcrawl.party.expedition import EXPEDITION, MEMBER_OF, Party, living, members
from turnlog_hexcrawl.party.watch import WatchBegan

FIGHT = rules.rule(
    "fight",
    """(reading) A party's last wandering encounter can be fought, once: the rolled number of creatures, at the rolled
    distance. The party is surprised if no one on watch noticed them, and they were sneaking or someone on watch had
    missed them. They are surprised if the party went unseen.""",
    source=alexander(ACTIONS, "Sentinel") + "; joining it to a fight is turnlog's own",
    waivable=False,
)


class Met(Component):
    """A party's last wandering encounter, until it is fought."""

    gm_only = True
    name: str | None
    form: Form | None
    number: int
    feet: int
    pressing: bool
    """The party itself met it, in the watch just gone, and they did not pass unawares."""
    noticed: bool | None = None
    """None if no one was on watch."""
    unseen: bool = False
    stale: bool = False


@rules.action("fight", by="expedition")
class Fight(Action):
    """Open a scene from the party's last wandering encounter. The creatures leave when it ends."""

    rules: Annotated[str | None, "the game to fight under; by default, the first in use that has fights"] = None
    like: Annotated[Dictated[TemplateName | None], "their template, if not the one on their wandering line"] = None
    number: Annotated[Dictated[int | None], Between(1), "how many, if not as rolled"] = None
    feet: Annotated[Dictated[Count | None], "how far away, if not as rolled"] = None


@rules.event("fight-taken-up", "{expedition} fights{stale? what it met in an earlier watch, and had left behind}.")
class FightTakenUp(Event):
    expedition: Party
    stale: bool


def _entry(look: Look, met: Met) -> Creature | None:
    """The creature's line on the table: for choice, one that names a template."""
    entries = [each for each in look.world.all(Creature).values() if fold(each.name) == fold(met.name or "")]
    return max(entries, key=lambda each: each.like is not None, default=None)


def awaits_fight(look: Look, party: str) -> bool:
    """Whether bots should fight what the party has just met."""
    met = look.world.find(Met, party)
    if met is None or not met.pressing or met.form == "tracks" or not members(look, party):
        return False
    return bool((creature := _entry(look, met)) and creature.like and look.fight_rules())


@rules.decide
def fight(turn: Turn, action: Fight) -> None:
    party, met = action.actor, turn.world.find(Met, action.actor)
    if met is None:
        turn.refuse(
            FIGHT, '{party} has no wandering encounter to fight; "scene NAME" opens any other fight', party=party
        )
    if met.form == "tracks":
        turn.refuse(FIGHT, "{party} has found only tracks, so there is no one to fight", party=party)
    if not members(turn, party):
        turn.refuse(EXPEDITION, party=party)
    creature = _entry(turn, met)
    like = action.like or (creature and creature.like)
    if not like:
        template = 'what {party} met has no sheet; make one with "template NAME ...", and fight with like=NAME'
        turn.refuse(FIGHT, template, party=party)
    turn.emit(FightTakenUp(party, met.stale), FIGHT)
    feet = met.feet if action.feet is None else action.feet
    foes = Foes(met.name or like, like, action.number or met.number, feet, met.unseen)
    ambushed = met.noticed is False or (met.noticed is None and creature is not None and creature.stealth is not None)
    open_fight(turn, party, living(turn, party), foes, surprised=ambushed, under=action.rules)


@rules.evolve
def met(world: World, event: Encountered) -> None:
    if event.kind == "wandering":
        pressing = event.who == event.expedition
        number = max(event.number or 1, 1)
        world.put(Met(event.name, event.form, number, event.feet, pressing, event.forewarned), event.expedition)


@rules.evolve
def watched_for(world: World, event: Spotted) -> None:
    for party in world.lookup(MEMBER_OF, event.actor):
        if (last := world.find(Met, party)) and last.pressing:
            world.update(Met, party, noticed=bool(last.noticed) or event.success)


@rules.evolve
def sneaked(world: World, event: Sneaked) -> None:
    if world.find(Met, event.expedition):
        world.update(Met, event.expedition, unseen=event.success)


@rules.evolve
def let_go(world: World, event: PassedBy | WatchBegan) -> None:
    if (last := world.find(Met, event.expedition)) and not last.stale:
        world.update(Met, event.expedition, pressing=False, stale=isinstance(event, WatchBegan))


@rules.evolve
def taken_up(world: World, event: FightTakenUp) -> None:
    world.drop(Met, event.expedition)
