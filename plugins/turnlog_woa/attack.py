"""The stand-in for combat: a pool of d10s that wears down Morale. The same pool makes checks for add-ons."""

from typing import Annotated, NamedTuple

from turnlog import (
    Action,
    Checked,
    Count,
    Dictated,
    Event,
    Look,
    Name,
    Terms,
    Turn,
    Unlisted,
    about_to_hit,
    about_to_hurt,
    sum_in_words,
    was_hurt,
)
from turnlog.toolkit import Skills, pools, require_target, squares
from turnlog_woa.book import BASE, STAND_IN, Position, Square, Unit, position, rules
from turnlog_woa.missiles import RANGE, require_in_range
from turnlog_woa.morale import lose_morale
from turnlog_woa.terrain import COVER, ground_under
from turnlog_woa.turns import TURN, Flurried, dice_lost, spend_action

ATTACK = rules.rule(
    "attack",
    """(base) Roll the pool in d10s: each 7 or more is a success, and a 10 is two. (stand-in) The difficulty is 1 before
    cover, each success over it costs the target 1 Morale, and at 0 Morale a unit routs. A table that rolls the real
    attack reports it with successes= and difficulty=, or its outcome with damage=.""",
    source=f"{STAND_IN}. The dice are from {BASE}",
    waivable=False,
)
CHECK = rules.rule(
    "check",
    """(stand-in) A check rolls Athletics, Ride, Morale or Magnitude if it names one, and otherwise the unit's pool,
    counted as for an attack. It passes with as many successes as the difficulty, which is 1 unless stated.""",
    source=STAND_IN,
    waivable=False,
)

TARGET_NUMBER = 7
USUAL_DIFFICULTY = 1
COVER_A_POINT = 25
SKILLS = ("athletics", "ride", "morale", "magnitude")


@rules.action("attack", rolls={"attack": 10})
class Attack(Action):
    """Attack a unit within reach. The dice are a stand-in, so any part of the real result can be reported."""

    target: Name
    pool: Annotated[Dictated[Count | None], "the dice before any flurry, if not the unit's usual pool"] = None
    difficulty: Annotated[Dictated[Count | None], "the table's own, cover included"] = None
    damage: Annotated[Dictated[Count | None], "the Morale lost, if the table resolved the whole attack"] = None


@rules.event(
    "attacked",
    "{attacker} {squares?shoots at {target} from {squares:square/squares}|attacks {target}}"
    "{reported?, and the table reports {hit?a hit|no harm done}"
    "|: {successes:success/successes} against difficulty {difficulty}, {hit?a hit|no harm done}}"
    "{dice=0?, as it has no dice to roll}.",
    working=[
        "{working}",
        "{terms?Difficulty (stand-in): {terms:sum} = {difficulty}}",
        "{over?Each success over the difficulty costs 1 Morale (stand-in): {successes} - {difficulty} = {over}}",
    ],
    shows=[Position],
    private="{attacker} {squares?shoots at {target} from {squares:square/squares}|attacks {target}}: "
    "{reported?|{successes:success/successes}, }{hit?a hit|no harm done}.",
)
class Attacked(Event):
    attacker: Name
    target: Name
    successes: int | None
    difficulty: int | None
    hit: bool
    damage: int
    squares: int
    from_: Square
    at: Square
    reported: bool
    dice: int | None = None
    over: Unlisted[int] = 0
    terms: Unlisted[Terms] = ()
    working: Unlisted[str] = ""


@rules.event("covered", working="{cover}% cover in {terrain} adds {difficulty} to the difficulty (stand-in)")
class Covered(Event):
    target: Name
    terrain: str
    cover: int
    difficulty: int


@rules.event(
    "checked",
    "{actor} rolls {successes:success/successes} against difficulty {difficulty}, and {success?passes|fails}.",
    working="{working}",
)
class PoolChecked(Event):
    actor: Name
    successes: int
    difficulty: int
    success: bool
    working: Unlisted[str]


@rules.calculation("pool", ATTACK)
def pool_size(look: Look, actor: str, dice: int) -> int:
    """The dice that a unit rolls, given its pool less any flurry (stand-in)."""
    return dice


@rules.calculation("cover", COVER)
def cover_difficulty(look: Look, target: str) -> int:
    """What a unit's cover adds to the difficulty of missiles (stand-in)."""
    return ground_under(look, target).cover // COVER_A_POINT


@rules.sum("difficulty", ATTACK)
def difficulty(look: Look, attacker: str, target: str, cover: int) -> Terms:
    """The difficulty of an attack, given what cover adds (stand-in)."""
    return ("base", USUAL_DIFFICULTY), ("cover", cover)


@rules.calculation("damage", ATTACK)
def damage(look: Look, attacker: str, target: str, over: int) -> int:
    """The Morale that an attack with this many successes over the difficulty costs (stand-in)."""
    return over


class Rolled(NamedTuple):
    successes: int
    working: str = ""
    flurried: Flurried | None = None
    dice: int | None = None


def reported_successes(turn: Turn, roll: str) -> int | None:
    reported = pools.reported(turn, roll)
    return None if reported is None else max(reported, 0)


def roll_pool(turn: Turn, roll: str, actor: str, label: str, pool: int) -> Rolled:
    flurried = dice_lost(turn, actor)
    usual = pool - (flurried.dice if flurried else 0)
    dice, (_, *changes) = pool_size.worked(turn, actor, usual)
    faces = turn.roll(roll, max(dice, 0), 10, by=actor, matters=pools.counting(TARGET_NUMBER, doubles=10))
    successes, tens = pools.successes(faces, TARGET_NUMBER, doubles=10), faces.count(10)
    turn.came_to(roll, successes=successes)
    size = sum_in_words(((label, pool), ("flurry", usual - pool), *changes))
    counted = f"{successes - tens} showing {TARGET_NUMBER} or more" + f", + {tens} as 10s count twice" * bool(tens)
    outcome = f"{f' = {dice}' * (dice != pool)}; {counted if faces else 'none to roll'}"
    return Rolled(successes, f"Dice (stand-in): {size}{outcome}", flurried, len(faces))


@rules.decide
def attack(turn: Turn, action: Attack) -> None:
    actor, target = action.actor, action.target
    spend_action(turn, actor)
    require_target(turn, ATTACK, actor, target)
    in_range = require_in_range(turn, actor, target)
    line = position(turn, actor), position(turn, target)
    gap, reported = squares.gap(*line), reported_successes(turn, "attack")
    if action.damage is not None:
        lost, flurried = action.damage if action.damage and about_to_hit(turn, actor, target) else 0, None
        turn.emit(Attacked(actor, target, reported, action.difficulty, lost > 0, lost, gap, *line, True), ATTACK)
    else:
        pool = turn.world.get(Unit, actor).pool if action.pool is None else action.pool
        rolled = roll_pool(turn, "attack", actor, "pool", pool) if reported is None else Rolled(reported)
        lost, flurried = _judge(turn, action, rolled, line), rolled.flurried
    if 0 < gap <= in_range.reach:
        turn.emit(in_range, RANGE)
    if flurried:
        turn.emit(flurried, TURN)
    lost = about_to_hurt(turn, actor, target, lost)
    lose_morale(turn, target, lost, ATTACK)
    was_hurt(turn, actor, target, lost)


def _judge(turn: Turn, action: Attack, rolled: Rolled, line: tuple[Square, Square]) -> int:
    """Sets the successes against the difficulty, and returns the Morale that they cost."""
    actor, target, gap = action.actor, action.target, squares.gap(*line)
    terms: Terms = ()
    needed, cover = action.difficulty, 0
    if needed is None:
        cover = cover_difficulty(turn, target) if gap and not turn.waives(COVER) else 0
        needed, terms = difficulty.worked(turn, actor, target, cover).within(0)
    over = rolled.successes - needed
    hit = over > 0 and about_to_hit(turn, actor, target)
    lost = max(damage(turn, actor, target, over), 0) if hit else 0
    outcome = Attacked(actor, target, rolled.successes, needed, hit, lost, gap, *line, False)
    turn.emit(outcome.but(dice=rolled.dice, over=max(over, 0), terms=terms, working=rolled.working), ATTACK)
    if cover:
        ground = ground_under(turn, target)
        turn.emit(Covered(target, ground.name, ground.cover, cover), COVER)
    return lost


KNOWN_SKILLS = Skills(rules, CHECK, SKILLS, "rolls the unit's attack pool")


@rules.makes_check
def make_check(turn: Turn, actor: str, skill: str | None, needed: int | None, roll: str) -> Checked:
    stat = KNOWN_SKILLS.named(turn, skill) or "pool"
    reported, dice = reported_successes(turn, roll), getattr(turn.world.get(Unit, actor), stat)
    rolled = roll_pool(turn, roll, actor, stat, dice) if reported is None else Rolled(reported)
    needed = USUAL_DIFFICULTY if needed is None else needed
    turn.emit(PoolChecked(actor, rolled.successes, needed, rolled.successes >= needed, rolled.working), CHECK)
    if rolled.flurried:
        turn.emit(rolled.flurried, TURN)
    return Checked(rolled.successes, rolled.successes >= needed)
