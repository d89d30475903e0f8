"""Settling what the map leaves unclear: by a Vigilance check, or by the Narrator's word."""

from typing import Annotated, Literal

from turnlog import Action, Event, GmAction, InputError, Name, Turn, World
from turnlog_d616.book import marvel, rules
from turnlog_d616.dice import (
    REROLLS,
    EdgeDie,
    Edges,
    Fantastic,
    RollEvent,
    Troubles,
    ability_score,
    arithmetic,
    roll_d616,
)
from turnlog_d616.rulings import add_ruling
from turnlog_d616.spaces import MAP, Position

NOTICE = rules.rule(
    "notice",
    """When in doubt, the Narrator sets a target number, and a Vigilance check decides if the one who rolls sees or
    hears the other. No roll sees through a wall or a closed door (reading). The Narrator may instead simply rule, which
    outranks the map and any check: on sight and earshot for both characters, and on cover for the second from the
    first. A check or a ruling lapses when one of the two moves (reading).""",
    source=marvel("Line of Sight and Earshot"),
    refusal="that takes two characters, and {actor} is named twice",
    waivable=False,
)

Sense = Literal["sight", "hearing"]


@rules.action("notice", rolls={"notice": 6, **REROLLS}, positional=("target",))
class Notice(Action):
    """Make a Vigilance check to see or hear someone. It is free, and need not wait for your turn."""

    target: Name
    tn: Annotated[int, "the Narrator's target number"]
    sense: Sense = "sight"
    edge: Edges = 0
    trouble: Troubles = 0
    edge_die: EdgeDie = ()
    fantastic: Fantastic = False


@rules.event(
    "noticed",
    "{actor} {sense=sight?looks|listens} for {target}: {total} against TN {tn}, "
    "{fantastic?a Fantastic|a} {success?success|failure}{ultimate?, as 6-1-6 cannot fail}"
    "{success?{barrier?, but no one sees through {barrier=wall?a wall|{barrier} while it is closed}}}.",
    working=arithmetic("Vigilance"),
    private="{actor} {sense=sight?looks|listens} for {target}: {total}, {fantastic?a Fantastic|a} "
    "{success?success|failure}.",
)
class Noticed(RollEvent):
    actor: Name
    target: Name
    success: bool
    sense: Sense
    tn: int
    barrier: str | None


@rules.decide
def notice(turn: Turn, action: Notice) -> None:
    actor, target, world = action.actor, action.target, turn.world
    if actor == target:
        turn.refuse(NOTICE, actor=actor)
    vigilance = int(ability_score(turn, actor, "vigilance"))
    result = roll_d616(turn, "notice", actor, vigilance, action.trouble - action.edge, action)
    start, end = world.get(Position, actor).at, world.get(Position, target).at
    barrier = MAP.obstruction(turn, start, end, sight=True) if start and end and action.sense == "sight" else None
    event = Noticed(vigilance, *result, actor, target, result.meets(action.tn), action.sense, action.tn, barrier)
    turn.emit(event, NOTICE)


@rules.evolve
def noticed(world: World, event: Noticed) -> None:
    add_ruling(world, event.actor, event.target, **{"seen" if event.sense == "sight" else "heard": event.success})


@rules.action("judge", anytime=True)
class Judge(GmAction):
    """Rule on sight, earshot or cover between two characters, whatever the map says, until either moves."""

    first: Name
    second: Name
    sight: bool | None = None
    earshot: bool | None = None
    cover: Annotated[bool | None, "whether the second has cover from the first"] = None


@rules.event(
    "judged",
    "The Narrator rules that {sight=none?|{first} and {second} {sight?can|cannot} see each other}"
    "{earshot=none?|{sight=none?{first} and {second}|, and} {earshot?can|cannot} hear each other}"
    "{cover=none?|{sight=none?{earshot=none?|, and that }|, and that }{second} has {cover?|no }cover from {first}}.",
)
class Judged(Event):
    first: Name
    second: Name
    sight: bool | None
    earshot: bool | None
    cover: bool | None


@rules.decide
def judge(turn: Turn, action: Judge) -> None:
    if action.sight is None and action.earshot is None and action.cover is None:
        raise InputError("judge needs at least one of sight=, earshot= and cover=")
    if action.first == action.second:
        turn.refuse(NOTICE, actor=action.first)
    turn.emit(Judged(action.first, action.second, action.sight, action.earshot, action.cover), NOTICE)


@rules.evolve
def judged(world: World, event: Judged) -> None:
    add_ruling(world, event.first, event.second, sight=event.sight, earshot=event.earshot, cover=event.cover)
    add_ruling(world, event.second, event.first, sight=event.sight, earshot=event.earshot)
