"""Navigating, getting lost, and finding the way again."""

from fractions import Fraction

from turnlog import Component, Event, Look, Secret, Unlisted, World
from turnlog_hexcrawl.book import ACTIONS, TRAVEL, Choices, alexander, rules
from turnlog_hexcrawl.land.compass import HexLabel
from turnlog_hexcrawl.land.routes import Way
from turnlog_hexcrawl.land.terrain import terrain_named
from turnlog_hexcrawl.party.checks import Result, best_at, check
from turnlog_hexcrawl.party.expedition import Belief, Party, Reckoning, Straying, in_the_know, move, position
from turnlog_hexcrawl.party.watch import Watch
from turnlog_hexcrawl.travel.progress import Position

NAVIGATION = rules.rule(
    "navigation",
    """As each travel watch begins, the navigator checks Survival against the terrain's DC (table), which is 2 higher
    on trackless ground. A trail in poor repair is DC 10. There is no check on a road or a known trail, or while
    following a river or a landmark. A second navigator gives advantage, and a party with none checks at +0
    (reading).""",
    source=f"{alexander(TRAVEL, 'Advanced Rule: Terrain')}; {alexander(ACTIONS, 'Navigator')}; "
    "his part on navigation, as other copies give it",
    options=("navigation",),
)
LOST = rules.rule(
    "lost",
    """(table) A party that fails to navigate is lost, and a d10 bends its course: one face left on 1 to 4, not at
    all on 5 or 6, one face right on 7 to 10. The veer stays, and further failures can only widen it. Players see
    only where they believe they are. A success, or a place that they know, shows them that they are lost. A total
    of 10 finds the compass, which ends the veer, and 10 over the navigation DC finds their true course; the check
    that shows them lost counts for both (reading).""",
    source="Justin Alexander, 5E Hexcrawl, on navigation, as other copies give it",
    options=("navigation", "veer_left", "veer_right"),
    secret=True,
)
ACTUAL_DISTANCE = rules.rule(
    "actual-distance",
    """A watch really covers (2d6 + 3) × 10% of the listed distance. A Survival check against the navigation DC tells
    the party how far it went; if that fails, it reckons on the listed distance.""",
    source=alexander(TRAVEL, "Advanced Rule: Actual Distance Traveled"),
    options=("actual_distance",),
)

WIDEST_VEER = 3

for secret_roll, sides in {"navigation": 20, "veer": 10, "reckoning": 20, "stray": 6, "distance": None}.items():
    rules.roll(secret_roll, sides, secret=True)


@rules.state(of="expedition")
class Scouted(Component):
    """What scouts have done for the next travel watch."""

    report: bool = False
    path: bool = False


@rules.event(
    "navigated",
    "{actor?{actor}|With no navigator, {expedition}} {success?holds|loses} the course: {total} against DC {dc}.",
    working=("{difficulty}", "{working}"),
    public="{actor?{actor}|With no navigator, {expedition}} picks the way.",
)
class Navigated(Event):
    expedition: Party
    actor: str | None
    dc: Secret[int]
    total: Secret[int]
    success: Secret[bool]
    difficulty: Secret[str]
    working: Secret[str]


@rules.event(
    "veered",
    "{expedition} is {already?still |}lost, and {faces?heads {faces:words} {faces=1?face|faces} to the {side} of its "
    "course|by luck goes straight}.",
    working="The d10 says {rolled}{ignored?, which cannot lessen the veer that it already has}.",
    gm_only=True,
)
class Veered(Event):
    expedition: Party
    veer: int
    faces: int
    side: str
    rolled: str
    ignored: bool
    already: bool


@rules.event(
    "realised", "{expedition} realises that it is lost: {cause}. It no longer veers, but cannot say where it is."
)
class Realised(Event):
    expedition: Party
    cause: str


@rules.event("bearings-found", "{expedition} finds its bearings {how}: it is in {at}.")
class BearingsFound(Event):
    expedition: Party
    at: HexLabel
    how: str
    position: Secret[Position]


@rules.event(
    "oriented",
    "{actor?{actor}|{expedition}} {course?works out the true course|{compass?finds north, but not the true course|"
    "mistakes north}}: {total} against DC {compass-dc} for the compass and DC {course-dc} for the course.",
    working="{working}",
    public="{actor?{actor}|{expedition}} studies the sky and the land.",
)
class Oriented(Event):
    expedition: Party
    actor: str | None
    total: Secret[int]
    compass_dc: Secret[int]
    course_dc: Secret[int]
    compass: Secret[bool]
    course: Secret[bool]
    working: Secret[str]


@rules.event(
    "distance-judged",
    "This watch covers {percent}% of the usual distance, and {actor?{actor}|{expedition}} "
    "{success?can tell|cannot tell}: {total} against DC {dc}.",
    working=("(2d6 + 3) × 10% = {percent}%", "{working}"),
    gm_only=True,
)
class DistanceJudged(Event):
    expedition: Party
    actor: str | None
    percent: int
    dc: int
    total: int
    success: bool
    working: Unlisted[str]


@rules.calculation("navigation-dc", NAVIGATION)
def navigation_dc(look: Look, terrain: str, way: Way) -> int:
    """The DC to navigate."""
    return 10 if way.poor else terrain_named(look, terrain).navigation + (2 if way.going == "trackless" else 0)


@rules.calculation("navigation-bonus", NAVIGATION)
def navigation_bonus(look: Look, party: str, fast: bool) -> int:
    """What is added to a navigation check beside Survival."""
    return -5 if fast else 0


@rules.calculation("compass-dc", LOST)
def compass_dc(look: Look) -> int:
    """The DC to find north."""
    return 10


@rules.calculation("course-dc", LOST)
def course_dc(look: Look, navigation: int) -> int:
    """The DC for a lost party to work out its true course."""
    return navigation + 10


def navigator(watch: Watch) -> str | None:
    return best_at(watch.turn, watch.doing("navigator"), "survival")


def _navigation_check(watch: Watch) -> Result:
    turn, fast = watch.turn, watch.pace == "fast"
    advantage = {
        f"{watch.pace} pace": watch.pace in ("slow", "exploration"),
        "a second navigator": len(watch.doing("navigator")) > 1,
        "a scout's report": watch.kind == "travel" and turn.world.get(Scouted, watch.party).report,
    }
    return check(
        turn,
        "navigation",
        navigator(watch),
        "survival",
        terms=[("fast pace" if fast else "bonus", navigation_bonus(turn, watch.party, fast))],
        advantage=advantage,
        disadvantage={"poor visibility": watch.poor_visibility},
        repeats=watch.repeats,
    )


def navigate(watch: Watch, way: Way) -> None:
    turn, party, terrain = watch.turn, watch.party, watch.terrain
    if not turn.options(Choices).navigation or way.sure or turn.waives(NAVIGATION):
        return
    dc = navigation_dc(turn, terrain.name, way)
    trackless = " + trackless 2" * (way.going == "trackless")
    difficulty = "a trail in poor repair" if way.poor else f"{terrain.name} {terrain.navigation}{trackless}"
    total, working = _navigation_check(watch)
    turn.emit(Navigated(party, navigator(watch), dc, total, total >= dc, f"DC {dc}: {difficulty}", working), NAVIGATION)
    if total < dc:
        _veer(watch)
    elif turn.world.get(Straying, party).lost:
        if total >= course_dc(turn, dc) or position(turn, party).at == turn.world.get(Belief, party).believed:
            find_bearings(watch, "from the lie of the land")
        else:
            realise(watch, "the land is not as it should be")


def orient(watch: Watch) -> None:
    turn, party = watch.turn, watch.party
    compass, course = compass_dc(turn), course_dc(turn, navigation_dc(turn, watch.terrain.name, Way("trackless")))
    total, working = _navigation_check(watch)
    results = (total >= compass, total >= course)
    turn.emit(Oriented(party, navigator(watch), total, compass, course, *results, working), LOST)
    if total >= course:
        find_bearings(watch, "by careful reckoning")
    elif total < compass and turn.options(Choices).navigation:
        _veer(watch)


def _veer(watch: Watch) -> None:
    turn, options = watch.turn, watch.turn.options(Choices)
    if turn.waives(LOST):
        return
    straying = turn.world.get(Straying, watch.party)
    (face,) = turn.roll("veer", 1, 10, repeats=watch.repeats)
    pull = -1 if face <= options.veer_left else 1 if face > 10 - options.veer_right else 0
    ignored = pull * straying.veer < 0
    veer = straying.veer if ignored else max(-WIDEST_VEER, min(straying.veer + pull, WIDEST_VEER))
    side, rolled = "left" if veer < 0 else "right", ("straight on", "right", "left")[pull]
    turn.emit(Veered(watch.party, veer, abs(veer), side, rolled, ignored, straying.lost), LOST)


def realise(watch: Watch, cause: str) -> None:
    world, party = watch.turn.world, watch.party
    if world.get(Straying, party).veer or not world.get(Belief, party).knows_lost:
        watch.turn.emit(Realised(party, cause), LOST)


def is_astray(look: Look, party: str) -> bool:
    """Lost, or merely wrong about how far it has come."""
    return look.world.get(Straying, party).lost or look.world.get(Reckoning, party).position != position(look, party)


def find_bearings(watch: Watch, how: str) -> None:
    true = position(watch.turn, watch.party)
    watch.turn.emit(BearingsFound(watch.party, true.at, how, true), LOST, seen_by=in_the_know(watch.turn, watch.party))


def judge_distance(watch: Watch, way: Way) -> tuple[Fraction, bool]:
    """The share of the usual distance that this watch covers, and whether the party knows it."""
    turn, options = watch.turn, watch.turn.options(Choices)
    if not options.actual_distance or options.speed == "flat" or turn.waives(ACTUAL_DISTANCE):
        return Fraction(1), True
    tenths = sum(turn.roll("distance", 2, 6, repeats=watch.repeats)) + 3
    dc, actor = navigation_dc(turn, watch.terrain.name, way._replace(poor=False)), navigator(watch)
    total, working = check(turn, "reckoning", actor, "survival", repeats=watch.repeats)
    turn.emit(DistanceJudged(watch.party, actor, tenths * 10, dc, total, total >= dc, working), ACTUAL_DISTANCE)
    return Fraction(tenths, 10), total >= dc


@rules.evolve
def veered(world: World, event: Veered) -> None:
    world.put(Straying(True, event.veer), event.expedition)


@rules.evolve
def realised(world: World, event: Realised) -> None:
    world.put(Straying(True, 0), event.expedition)
    world.update(Belief, event.expedition, knows_lost=True)


@rules.evolve
def oriented(world: World, event: Oriented) -> None:
    if event.compass:
        world.update(Straying, event.expedition, veer=0)


@rules.evolve
def bearings_found(world: World, event: BearingsFound) -> None:
    world.put(Straying(), event.expedition)
    world.update(Belief, event.expedition, knows_lost=False)
    move(world, event.expedition, event.position, event.position)
