"""Blazing trails, finding their signs, and their decay."""

from fractions import Fraction
from typing import Annotated, Any, Literal, NamedTuple

from turnlog import Action, Between, Event, GmAction, Look, Name, Secret, Turn, Unlisted, World, only_once
from turnlog.toolkit.hexes import Hex, label
from turnlog_hexcrawl.book import ACTIONS, TRAVEL, WATCH_HOURS, Choices, alexander, rules
from turnlog_hexcrawl.land.atlas import grid_of
from turnlog_hexcrawl.land.compass import toward
from turnlog_hexcrawl.land.routes import Repair, Trail, trail_key, trails_through, way_between
from turnlog_hexcrawl.party.checks import best_at, check
from turnlog_hexcrawl.party.expedition import Party, party_of, position
from turnlog_hexcrawl.party.watch import Watch, this_watch
from turnlog_hexcrawl.wording import listed

TRAILBLAZING = rules.rule(
    "trailblazing",
    """Blazing a trail halves speed and needs a trailblazer, and the party knows the trail from then on. Stealth, with
    advantage from one helper, hides the signs: it then takes Perception or Investigation to find them, with
    advantage for those who have heard of the trail, and no check for those who have used it. Signs can turn up as
    an exploration encounter. Each season a trail has 1 chance in 6 to go from good to worn, worn to poor, or poor
    to gone. Passing at any pace but fast mends a worn trail; a poor one must be blazed again. Cairns last longer and
    are slow to build. (reading) They never decay, and take the hours of each watch that the GM gives as cairn-hours.
    Signs once found can be followed to the trail's end.""",
    source=f"{alexander(TRAVEL, 'Advanced Rule: Trailblazing')}; {alexander(ACTIONS, 'Trailblazer')}",
    refusal="no one in {party} is blazing the trail; give a member the duty trailblazer",
    options=("duties", "cairn-hours"),
)

Signs = Literal["plain", "hidden", "cairns"]
DECAY: dict[Repair, Repair | None] = {"good": "worn", "worn": "poor", "poor": None}

rules.roll("signs", 20)
rules.roll("decay", 6, secret=True)


class Blaze(NamedTuple):
    hidden: int | None
    lasting: bool
    moving: Fraction = Fraction(1)
    """The share of the watch that building leaves for travel."""


@rules.action("search", rolls={"search": 20})
class Search(Action):
    """Look for the signs of a trail in the party's hex."""

    skill: Literal["perception", "investigation"] = "perception"
    aware: Annotated[bool, "they have heard that a trail is here"] = False


@rules.action("season", rolls={"decay": 6}, positional=("count",), anytime=True)
class PassSeason(GmAction):
    """Let seasons pass over every trail."""

    count: Annotated[int, Between(1, 100)] = 1


@rules.event(
    "signs-hidden", "{actor?{actor}|{expedition}} hides the signs: it takes {dc} to find them.", working="{working}"
)
class SignsHidden(Event):
    expedition: Party
    actor: str | None
    dc: int
    working: Unlisted[str]


@rules.event(
    "cairns-built",
    "{expedition} builds cairns{hours?, which take {hours:hour/hours} of the watch|"
    ". They cost no more than other signs until the GM gives cairn-hours=}.",
)
class CairnsBuilt(Event):
    expedition: Party
    hours: Fraction


@rules.event(
    "trail-changed",
    "{expedition} {how} the trail from {from} to {to}.",
    public="{expedition} {how} a stretch of trail.",
)
class TrailChanged(Event):
    expedition: Party
    how: Literal["blazes", "mends", "learns"]
    from_: Secret[str]
    to: Secret[str]
    trail: Secret[Trail]


@rules.event(
    "searched",
    "{actor} finds {directions?signs of a trail leading {directions:list}|no signs of a new trail}, with {total}"
    "{dc? against DC {dc}}.",
    working="{working}",
    public="{actor} finds {directions?signs of a trail leading {directions:list}|no signs of a new trail}.",
)
class Searched(Event):
    actor: Name
    total: int
    directions: tuple[str, ...]
    dc: Secret[int | None]
    working: Unlisted[str]


@rules.event("season-passed", "{count=1?A season passes|{count} seasons pass}.")
class SeasonPassed(Event):
    count: int


@rules.event("trail-decayed", "Time tells on {name}: it is now {extent}.", gm_only=True)
class TrailDecayed(Event):
    name: str
    repair: Repair | None
    stretches: tuple[tuple[Hex, Hex, Repair | None], ...]
    extent: Unlisted[str]
    """How each part of it now is, in words."""


@rules.upgrade("trail-decayed", since=3)
def with_extent(fields: dict[str, Any]) -> dict[str, Any]:
    return {**fields, "extent": fields["repair"] or "gone"}


@rules.calculation("trailblazing-multiplier", TRAILBLAZING)
def trailblazing_multiplier(look: Look, party: str) -> Fraction:
    """What blazing a trail multiplies speed by."""
    return Fraction(1, 2)


@rules.calculation("decay-chance", TRAILBLAZING)
def decay_chance(look: Look) -> int:
    """The chances in 6 that a trail decays in a season."""
    return 1


def start_blazing(watch: Watch, signs: Signs, cairn_hours: Fraction | None) -> Blaze:
    if signs == "plain":
        return Blaze(None, False)
    if signs == "cairns":
        hours = Fraction(watch.turn.options(Choices).cairn_hours) if cairn_hours is None else cairn_hours
        watch.turn.emit(CairnsBuilt(watch.party, hours), TRAILBLAZING)
        return Blaze(None, True, 1 - hours / WATCH_HOURS)
    turn, blazers = watch.turn, watch.doing("trailblazer")
    actor = best_at(turn, blazers, "stealth")
    helped = {"a helper": len(blazers) > 1}
    total, working = check(turn, "signs", actor, "stealth", advantage=helped, repeats=watch.repeats)
    turn.emit(SignsHidden(watch.party, actor, total, working), TRAILBLAZING)
    return Blaze(total, False)


def pass_along(watch: Watch, here: Hex, there: Hex, blaze: Blaze | None) -> None:
    """What a party's crossing from one hex to the next does to the trail between them."""
    turn, party = watch.turn, watch.party
    going, old = way_between(turn, party, here, there).going, turn.world.find(Trail, trail_key(here, there))
    if going in ("highway", "road"):
        return
    if blaze and old:
        trail = _learnt(old, party).but(repair="good", hidden=blaze.hidden, lasting=old.lasting or blaze.lasting)
        _change(turn, party, "blazes", trail)
    elif blaze:
        own = [
            trail.name for trail in trails_through(turn, here) if trail.known_to[:1] == (party,) and not trail.common
        ]
        name = own[0] if own else f"{party}'s trail from {label(here)}"
        _change(turn, party, "blazes", Trail((here, there), name, "good", False, (party,), blaze.hidden, blaze.lasting))
    elif old and going == "trail" and old.repair == "worn" and watch.pace != "fast":
        _change(turn, party, "mends", _learnt(old, party).but(repair="good"))
    elif old and going == "trail" and not old.known(party):
        _change(turn, party, "learns", _learnt(old, party))


def strange_trails(look: Look, party: str) -> list[Trail]:
    """Those through the party's hex that it does not know."""
    return [trail for trail in trails_through(look, position(look, party).hex) if not trail.known(party)]


def look_for_signs(turn: Turn, party: str, actor: str, total: int, working: str) -> list[Trail]:
    here, strange = position(turn, party).hex, strange_trails(turn, party)
    found = [trail for trail in strange if trail.hidden is None or total >= trail.hidden]
    directions = tuple(toward(grid_of(turn), here, end) for trail in found for end in trail.ends if end != here)
    dc = min((trail.hidden for trail in strange if trail.hidden is not None), default=None)
    turn.emit(Searched(actor, total, directions, dc, working), TRAILBLAZING)
    return found


def learn(turn: Turn, party: str, trails: list[Trail]) -> None:
    """Signs once found can be followed to the trail's end."""
    ahead = list(trails)
    while ahead:
        trail = turn.world.get(Trail, trail_key(*ahead.pop().ends))
        if not trail.known(party):
            turn.emit(SignsLearnt(_learnt(trail, party)), TRAILBLAZING)
            ahead += [other for end in trail.ends for other in trails_through(turn, end) if other.name == trail.name]


@rules.event("signs-learnt", quiet=True, gm_only=True)
class SignsLearnt(Event):
    trail: Trail


def _learnt(trail: Trail, party: str) -> Trail:
    return trail if trail.known(party) else trail.but(known_to=(*trail.known_to, party))


def _change(turn: Turn, party: str, how: Literal["blazes", "mends", "learns"], trail: Trail) -> None:
    turn.emit(TrailChanged(party, how, label(trail.ends[0]), label(trail.ends[1]), trail), TRAILBLAZING)


@rules.decide
def search(turn: Turn, action: Search) -> None:
    party = party_of(turn, action.actor)
    if party is None:
        turn.refuse(TRAILBLAZING, "{actor} is in no expedition, and so in no hex", actor=action.actor)
    only_once(turn, TRAILBLAZING, this_watch(turn, party))
    result = check(turn, "search", action.actor, action.skill, advantage={"knowing of the trail": action.aware})
    learn(turn, party, look_for_signs(turn, party, action.actor, *result))


@rules.decide
def pass_season(turn: Turn, action: PassSeason) -> None:
    turn.emit(SeasonPassed(action.count), TRAILBLAZING)
    for _ in range(action.count):
        by_name: dict[str, list[Trail]] = {}
        for trail in turn.world.all(Trail).values():
            if not trail.lasting:
                by_name.setdefault(trail.name, []).append(trail)
        for name, trails in by_name.items():
            if turn.roll("decay", 1, 6, repeats=True)[0] <= decay_chance(turn):
                stretches = tuple((*trail.ends, DECAY[trail.repair]) for trail in trails)
                best = min((trail.repair for trail in trails), key=list(DECAY).index)
                turn.emit(TrailDecayed(name, DECAY[best], stretches, _extent(trails)), TRAILBLAZING)


def _extent(trails: list[Trail]) -> str:
    """Each unbroken run of stretches that decay alike, as in "worn from 0505 to 0503"."""
    runs = []
    for old, new in DECAY.items():
        onward: dict[Hex, list[Hex]] = {}
        for start, end in (trail.ends for trail in trails if trail.repair == old):
            onward.setdefault(start, []).append(end)
        reached = {end for ends in onward.values() for end in ends}
        for start in sorted(onward, key=lambda at: at in reached):
            while onward[start]:
                end = start
                while onward.get(end):
                    end = onward[end].pop()
                runs.append(f"{new or 'gone'} from {label(start)} to {label(end)}")
    return listed(runs)


@rules.evolve
def trail_changed(world: World, event: TrailChanged | SignsLearnt) -> None:
    world.put(event.trail, trail_key(*event.trail.ends))


@rules.evolve
def trail_decayed(world: World, event: TrailDecayed) -> None:
    for here, there, repair in event.stretches:
        if repair:
            world.update(Trail, trail_key(here, there), repair=repair)
        else:
            world.drop(Trail, trail_key(here, there))
