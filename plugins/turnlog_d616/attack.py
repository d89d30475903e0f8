"""Attacks and their damage."""

from collections.abc import Mapping
from typing import Annotated, Literal

from turnlog import (
    Action,
    Component,
    Count,
    Data,
    Dictated,
    Event,
    FromSheet,
    Look,
    Name,
    Terms,
    Turn,
    Unlisted,
    Window,
    World,
    about_to_hit,
    about_to_hurt,
    was_hurt,
)
from turnlog_d616.book import BULK, Choices, Profile, Size, Weapon, rules
from turnlog_d616.conditions import EARSHOT, SIGHT, WHY_UNHEARD, earshot_limit, hearing, sight_limit
from turnlog_d616.dice import (
    MARVEL,
    REROLLS,
    ROLL,
    EdgeDie,
    Edges,
    Fantastic,
    Result,
    RollEvent,
    Troubles,
    ability_score,
    arithmetic,
    rerolled,
    result_of,
    roll_d616,
    throw,
)
from turnlog_d616.distances import require_distance
from turnlog_d616.health import ATTACK, Health, downfall
from turnlog_d616.places import COVER
from turnlog_d616.push import KNOCKBACK, knock_back
from turnlog_d616.ranges import RANGE, limits
from turnlog_d616.sight import WHY_UNSEEN, sighting
from turnlog_d616.spaces import Position
from turnlog_d616.turns import Spent, require_action

ABILITY: dict[Weapon, str] = {"melee": "melee", "ranged": "agility"}
BASE_DEFENSE = 10

_ABILITY_NAME = "{weapon=melee?Melee|Agility}"


@rules.action("attack", rolls={"attack": 6, **REROLLS, "damage": 6})
class Attack(Action):
    """Attack someone. Trouble for long range and cover is worked out for you."""

    target: Name
    weapon: Annotated[FromSheet[Weapon], "by default, that on their sheet"] = "ranged"
    edge: Edges = 0
    trouble: Troubles = 0
    edge_die: EdgeDie = ()
    needs: Annotated[Literal["sight", "earshot"], "the sense that must reach the target"] = "sight"
    fantastic: Fantastic = False
    damage: Annotated[Dictated[Count | None], "what a hit does in all, if that was worked out elsewhere"] = None
    knockback: Annotated[bool, "a Fantastic close hit also sends the target flying"] = False


@rules.action("reroll", rolls={"edge": 6})
class Reroll(Action):
    """With edges=after, name the die that an Edge throws again. To pass is to take the worst."""

    die: Literal[1, 2, 3]


class Aim(Data):
    """An attack as it stands before its dice. `trouble` is net of Edges."""

    action: Attack
    spaces: int
    trouble: int
    ability: int
    spends_action: bool


@rules.window("edge", "{attacker} has rolled {faces:list}, and has {edges:Edge/Edges} to spend.", answers=["reroll"])
class EdgeChoice(Window):
    attacker: Name
    faces: tuple[int, ...]
    edges: int
    aim: Unlisted[Aim]


class Kept(Component):
    faces: tuple[int, ...] = ()


@rules.event("die-kept", quiet=True)
class DieKept(Event):
    faces: tuple[int, ...]


@rules.event(
    "long-range",
    "{target} is {spaces:space/spaces} away, past {attacker}'s range of {range}, which means Trouble.",
    private="{target} is {spaces:space/spaces} away, past {attacker}'s range, which means Trouble.",
)
class LongRange(Event):
    attacker: Name
    target: Name
    spaces: int
    range: int


@rules.event(
    "covered",
    "{target} has cover {by=Narrator?by the Narrator's judgement|behind {by=wall?a wall|{by}}}, which means Trouble.",
)
class Covered(Event):
    target: Name
    by: str


@rules.event(
    "attacked",
    "{attacker} {weapon=melee?strikes|shoots} at {target} from {spaces:space/spaces}"
    "{trouble?, with {trouble} Trouble}{edge?, with {edge:Edge/Edges}}: "
    "{total} against TN {tn}, {fantastic?a Fantastic|a} {hit?hit for {damage} damage|miss}"
    "{ultimate?; 6-1-6 {trouble?ignores Trouble and }cannot miss}"
    "{helpless?; a close attack cannot miss the unconscious}.",
    working=[
        arithmetic(_ABILITY_NAME),
        "{target}'s TN: {terms?{terms:sum}|10 + " + _ABILITY_NAME + " {defense}"
        "{size=small? + size 1}{size=big? - size 1}{shift?, changed by {shift:+}}} = {tn}",
    ],
    shows=[Position],
    private="{attacker} {weapon=melee?strikes|shoots} at {target}: {total}{tn? against TN {tn}}, {fantastic?a "
    "Fantastic|a} {hit?hit for {damage} damage|miss}.",
    whose={"attacker": ("left", "middle", "right", "ability"), "target": ("tn", "defense", "size", "shift", "terms")},
)
class Attacked(RollEvent):
    attacker: Name
    target: Name
    weapon: Weapon
    spaces: int
    trouble: int
    edge: int
    defense: int
    size: Unlisted[Size]
    shift: Unlisted[int]
    tn: int
    hit: bool
    damage: int
    spends_action: Unlisted[bool]
    terms: Unlisted[Terms] = ()
    helpless: Unlisted[bool] = False


@rules.event(
    "damaged",
    "{damage?{target} is down to {health} Health|{target} is unhurt"
    "{die?{soaked?: a multiplier of {multiplier}{reduction?, less a reduction of {reduction},} is below 1}}}.",
    working=[
        "Damage: {die?{soaked?multiplier {multiplier} - reduction {reduction} is below 1, so none"
        "{change?, changed to {damage}}|{doubled?(}middle die {die} × "
        "{reduction?(multiplier {multiplier} - reduction {reduction})|multiplier {multiplier}} + ability {ability}"
        "{doubled?) × 2 for Fantastic}{change?, changed by {change:+},} gives {damage}}|{damage}, as reported}",
        "{terms?Changed: {terms:sum}}",
        "{damage?Health: {before} - {damage} = {health}}",
    ],
    public="{target} {damage?takes {damage} damage, and is down to {health} Health|is unhurt}.",
    private="{target} {damage?takes {damage} damage{health?, and is down to {health} Health}|is unhurt}.",
    whose={"target": ("before", "health")},
)
class Damaged(Event):
    target: Name
    die: int
    multiplier: int
    reduction: int
    soaked: Unlisted[bool]
    ability: int
    doubled: bool
    change: Unlisted[int]
    damage: int
    before: int
    health: int
    terms: Unlisted[Terms] = ()


@rules.sum("tn", ATTACK)
def target_number(look: Look, target: str, weapon: Weapon) -> Terms:
    """What an attack must roll."""
    profile, ability = look.world.get(Profile, target), ABILITY[weapon]
    if look.is_down(target):
        return (("unconscious", BASE_DEFENSE),)
    if (stated := profile.melee_defense if weapon == "melee" else profile.agility_defense) is not None:
        return ((f"{ability.capitalize()} defense", stated),)
    return ("", BASE_DEFENSE), (ability.capitalize(), getattr(profile, ability)), ("size", -BULK[profile.size])


@rules.calculation("trouble", COVER)
def situational_trouble(look: Look, attacker: str, target: str, far: bool, cover: bool) -> int:
    """The Trouble that long range and cover give an attack."""
    return far + cover


@rules.calculation("multiplier", ATTACK)
def damage_multiplier(look: Look, attacker: str) -> int:
    """What the middle die is multiplied by, before the target's reduction."""
    profile = look.world.get(Profile, attacker)
    return profile.rank if profile.multiplier is None else profile.multiplier


@rules.calculation("reduction", ATTACK)
def damage_reduction(look: Look, target: str) -> int:
    """What a target takes off an attacker's multiplier."""
    return look.world.get(Profile, target).reduction


@rules.calculation("damage", ATTACK)
def damage_dealt(look: Look, attacker: str, target: str, die: int, factor: int, ability: int, fantastic: bool) -> int:
    """The damage of a hit, where `factor` is the multiplier less the reduction."""
    return 0 if factor < 1 else max(die * factor + ability, 0) * (2 if fantastic else 1)


@rules.decide
def attack(turn: Turn, action: Attack) -> None:
    attacker, target, weapon = action.actor, action.target, action.weapon
    spends_action = require_action(turn, attacker)
    if attacker == target:
        turn.refuse(ATTACK, "{attacker} cannot attack themselves", attacker=attacker)
    is_brawler, is_typed = turn.world.get(Profile, attacker).weapon == "melee", "weapon" in turn.extras.explicit
    template = "{attacker} has no ranged attack on their sheet"
    turn.require_of_players(not (is_brawler and is_typed and weapon == "ranged"), RANGE, template, attacker=attacker)
    if action.knockback:
        turn.require(turn.world.get(Profile, attacker).mighty, KNOCKBACK, attacker=attacker)
    spaces = require_distance(turn, attacker, target)
    far = _require_range(turn, action, spaces)
    cover = _require_sense(turn, action, spaces)
    trouble = int(situational_trouble(turn, attacker, target, far, cover)) + action.trouble - action.edge
    aim = Aim(action, spaces, trouble, int(ability_score(turn, attacker, ABILITY[weapon])), spends_action)
    if trouble < 0 and turn.options(Choices).edges == "after" and not action.edge_die and not turn.has_result("attack"):
        faces = throw(turn, "attack", attacker, aim.ability, trouble, action)
        turn.open_window(EdgeChoice(attacker, faces, -trouble, aim), ROLL, [attacker])
    else:
        _land(turn, aim, roll_d616(turn, "attack", attacker, aim.ability, trouble, action))


@rules.decide
def reroll(turn: Turn, action: Reroll) -> None:
    if (window := turn.window(EdgeChoice)) is None:
        turn.refuse(ROLL, "no Edge is waiting to be spent; with edges=after, an attack that has one asks for its die")
    turn.emit(DieKept(rerolled(turn, action.actor, window.faces, -1, (action.die,))), ROLL)


@rules.closes
def edge_spent(turn: Turn, window: EdgeChoice, answers: Mapping[str, str]) -> None:
    attacker, action = window.attacker, window.aim.action
    if not (turn.in_play(attacker) and turn.world.kind_of(action.target)):
        return
    if answers.get(attacker) != "reroll":
        _land(
            turn, window.aim, result_of(rerolled(turn, attacker, window.faces, -window.edges, ()), window.aim.ability)
        )
    elif window.edges > 1:
        turn.open_window(window.but(faces=turn.world.get(Kept).faces, edges=window.edges - 1), ROLL, [attacker])
    else:
        _land(turn, window.aim, result_of(turn.world.get(Kept).faces, window.aim.ability))


def _land(turn: Turn, aim: Aim, result: Result) -> None:
    action, target, weapon = aim.action, aim.action.target, aim.action.weapon
    (tn, terms), defender = target_number.worked(turn, target, weapon), turn.world.get(Profile, target)
    helpless = weapon == "melee" and turn.is_down(target)
    hit = (helpless or result.meets(int(tn))) and about_to_hit(turn, action.actor, target)
    wound = _wound(turn, action, result, aim.ability) if hit else None
    situation = (action.actor, target, weapon, aim.spaces, max(aim.trouble, 0), max(-aim.trouble, 0))
    defence = (getattr(defender, ABILITY[weapon]), defender.size, 0, int(tn))
    outcome = (hit, wound.damage if wound else 0, aim.spends_action)
    turn.emit(Attacked(aim.ability, *result, *situation, *defence, *outcome, terms=terms, helpless=helpless), ATTACK)
    if wound:
        turn.emit(wound, ATTACK)
        if action.knockback and result.fantastic and weapon == "melee":
            knock_back(turn, action.actor, target, wound.multiplier - wound.reduction)
        downfall.check(turn, target)
        was_hurt(turn, action.actor, target, wound.damage)


def _require_range(turn: Turn, action: Attack, spaces: int) -> bool:
    """Whether it is long range."""
    attacker, weapon = action.actor, action.weapon
    normal, longest = limits(turn, attacker, weapon)
    if not turn.waives(RANGE) and spaces > longest:
        details = {"attacker": attacker, "target": action.target, "weapon": weapon}
        turn.refuse(RANGE, spaces=spaces, range=normal, longest=longest, **details)
    far = spaces > normal and longest > normal
    if far:
        turn.emit(LongRange(attacker, action.target, spaces, normal), RANGE)
    return far


def _require_sense(turn: Turn, action: Attack, spaces: int) -> bool:
    """Whether the target has cover."""
    attacker, target = action.actor, action.target
    seen = sighting(turn, attacker, target, spaces)
    if action.needs == "earshot":
        audible, cause = hearing(turn, attacker, target)
        details = {"attacker": attacker, "target": target, "spaces": spaces, "limit": earshot_limit(turn, attacker)}
        turn.require(audible, EARSHOT, "{attacker} cannot hear {target}: " + WHY_UNHEARD, cause=cause, **details)
    elif seen.cause:
        details = {"attacker": attacker, "target": target, "spaces": spaces, "limit": sight_limit(turn, attacker)}
        template = "{attacker} cannot see {target}: " + WHY_UNSEEN
        turn.require(False, SIGHT, template, cause=seen.cause, blocked_by=seen.blocked_by, **details)
    if seen.cover is None or turn.waives(COVER):
        return False
    turn.emit(Covered(target, seen.cover), COVER)
    return True


def _wound(turn: Turn, action: Attack, result: Result, ability: int) -> Damaged:
    attacker, target, doubled = action.actor, action.target, result.fantastic
    multiplier, reduction = int(damage_multiplier(turn, attacker)), int(damage_reduction(turn, target))
    factor, die, change, damage = multiplier - reduction, 0, 0, action.damage
    terms: Terms = ()
    if damage is None:
        die = result.middle or (6 if doubled else _unreported_middle_die(turn))
        dealt, terms = damage_dealt.worked(turn, attacker, target, die, factor, ability, doubled).within(0)
        damage, change = int(dealt), int(dealt - terms[0][1])
    taken = about_to_hurt(turn, attacker, target, damage)
    change, damage = change + taken - damage, taken
    before, soaked = turn.world.get(Health, target).health, factor < 1
    figures = (die, multiplier, reduction, soaked, ability, doubled, change, damage)
    return Damaged(target, *figures, before, before - damage, terms if terms[1:] else ())


def _unreported_middle_die(turn: Turn) -> int:
    """A total that was not Fantastic had no 1 on its middle die."""
    while (face := turn.roll("damage", 1, 6, repeats=True)[0]) == MARVEL:
        pass
    return face


@rules.evolve
def attacked(world: World, event: Attacked) -> None:
    if event.spends_action:
        world.update(Spent, event.attacker, action="spent")


@rules.evolve
def damaged(world: World, event: Damaged) -> None:
    world.put(Health(event.health), event.target)


@rules.evolve
def die_kept(world: World, event: DieKept) -> None:
    world.put(Kept(event.faces))
