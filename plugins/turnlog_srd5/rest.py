"""Short and long rests, and Hit Dice."""

from collections import Counter
from typing import Annotated

from turnlog import (
    Action,
    Between,
    Component,
    Event,
    HoursPassed,
    Look,
    Matters,
    Name,
    Recover,
    RestTaken,
    Turn,
    TurnStarted,
    Unlisted,
    World,
    change_sheet,
    end_effect,
    restore_health,
    retime_effect,
)
from turnlog.toolkit import d20
from turnlog_srd5.book import Vitals, creature, exhaustion, hp_of, rules, srd
from turnlog_srd5.concentration import let_go
from turnlog_srd5.dying import Dying, is_dying, max_hp, roll_death_save
from turnlog_srd5.recharge import recharge_all

REST = rules.rule(
    "rest",
    """After a short rest a character may spend Hit Dice, each healing its roll + their Constitution modifier. Say how
    many with recover's hit-dice=, or one at a time with spend-hit-dice. A long rest gives back all hit points and half
    their Hit Dice, at least one, and ends temporary hit points and a level of exhaustion. Someone who begins it at 0
    gains only the 1 hit point that comes to the stable after 1d4 hours, and the dying first roll out their death saves.
    (reading) Any rest ends effects that last for under an hour, and being prone. On the road there is one long rest a
    day; elsewhere there is no clock, and each is taken to be on a day of its own.""",
    source=srd("Short Rest", "Long Rest", "Stabilizing a Creature"),
    refusal="{actor} has {left:Hit Die/Hit Dice} left",
)
rules.roll("hit-dice", None)
rules.roll("waking", 4)

ROUNDS_AN_HOUR = 600
HOURS = {"short": 1, "long": 8}


class Rested(Component):
    """They have had a short rest, and no turn or travel since."""


@rules.action("spend-hit-dice", rolls={"hit-dice": None}, positional=("count",), anywhere=True)
class SpendHitDice(Action):
    """Heal with Hit Dice, after a short rest."""

    count: Annotated[int, Between(1)] = 1


@rules.event(
    "hit-dice-spent",
    "{actor} spends {count:Hit Die/Hit Dice} for {total}, and has {left} left.",
    working="{working}",
    private="{actor} spends Hit Dice.",
)
class HitDiceSpent(Event):
    actor: Name
    count: int
    total: int
    left: int
    working: Unlisted[str]


@rules.event("short-rested", quiet=True)
class ShortRested(Event):
    actor: Name


@rules.event("rest-over", quiet=True)
class RestOver(Event):
    actor: Name


@rules.event(
    "long-rest-gave",
    "{actor} {hit-dice?regains {hit-dice:Hit Die/Hit Dice}{eased? and }}{eased?loses a level of exhaustion}.",
    private="",
)
class LongRestGave(Event):
    actor: Name
    hit_dice: int
    eased: bool


def hit_dice(look: Look, actor: str) -> list[int]:
    """The sides of each. The largest are spent first."""
    pools = (each.split("d") for each in (creature(look, actor).hit_dice or "0d0").split("+"))
    return sorted((int(sides) for count, sides in pools for _ in range(int(count))), reverse=True)


def _dice_left(look: Look, actor: str) -> int:
    return max(len(hit_dice(look, actor)) - look.world.get(Vitals, actor).hit_dice_spent, 0)


def _spend(turn: Turn, actor: str, count: int) -> None:
    left, con = _dice_left(turn, actor), d20.ability_modifier(turn, actor, "con")
    if count > left:
        turn.refuse(REST, actor=actor, left=left)
    pools, matters = Counter(hit_dice(turn, actor)[-left:][:count]), Matters(lambda face: max(face + con, 0))
    faces = [face for sides, n in pools.items() for face in turn.roll("hit-dice", n, sides, by=actor, matters=matters)]
    total = sum(max(face + con, 0) for face in faces)
    working = f"{', '.join(map(str, faces))}, with Constitution {con:+} on each, is {total}"
    turn.emit(HitDiceSpent(actor, count, total, left - count, working), REST)
    restore_health(turn, actor, total, REST)


@rules.decide
def spend_hit_dice(turn: Turn, action: SpendHitDice) -> None:
    template = 'Hit Dice are spent after a short rest; the GM declares "recover short" first'
    turn.require(turn.world.find(Rested, action.actor), REST, template)
    _spend(turn, action.actor, action.count)


@rules.listen_in_every_game
def rested(turn: Turn, event: RestTaken) -> None:
    actor = event.actor
    while is_dying(turn, actor):
        roll_death_save(turn, actor)
    if not (turn.in_play(actor) or turn.is_down(actor)):
        return
    was_up = hp_of(turn, actor) > 0
    if event.rest == "long":
        _sleep(turn, actor, eases=event.told) if was_up else restore_health(turn, actor, 1, REST)
    else:
        turn.emit(ShortRested(actor), REST)
        if event.told:  # On the road, the hours have been counted.
            _lie_stable(turn, actor, HOURS["short"])
        _spend_as_told(turn, actor)
    recharge_all(turn, actor)
    if event.told:
        _wear_off(turn, actor, HOURS[event.rest], "it does not outlast the rest")


@rules.listen_in_every_game
def time_goes_by(turn: Turn, event: HoursPassed) -> None:
    for actor in event.actors:
        while is_dying(turn, actor):
            roll_death_save(turn, actor)
        _lie_stable(turn, actor, event.hours)
        _wear_off(turn, actor, event.hours, "its time is up")
        if turn.world.find(Rested, actor):
            turn.emit(RestOver(actor), REST)


def _wear_off(turn: Turn, actor: str, hours: int, why: str) -> None:
    for effect in turn.effects(actor):
        is_prone = effect.name == "prone" and not turn.is_down(actor)
        if is_prone or 0 < (effect.rounds or 0) <= ROUNDS_AN_HOUR * hours:
            end_effect(turn, actor, effect.name, why, REST, only=effect)
        elif effect.rounds:
            retime_effect(turn, actor, effect.but(rounds=effect.rounds - ROUNDS_AN_HOUR * hours))


def _lie_stable(turn: Turn, actor: str, hours: int) -> None:
    if hp_of(turn, actor) or not turn.is_down(actor):
        return
    left = turn.world.get(Dying, actor).wakes_in
    if not left and hours < 4:
        (left,) = turn.roll("waking", 1, 4, by=actor)
    if left > hours:
        change_sheet(turn, actor, REST, wakes_in=left - hours)
    else:
        restore_health(turn, actor, 1, REST)


def _spend_as_told(turn: Turn, actor: str) -> None:
    most = turn.action.hit_dice if isinstance(turn.action, Recover) else 0
    for _ in range(min(most, _dice_left(turn, actor))):
        if 0 < hp_of(turn, actor) < max_hp(turn, actor):
            _spend(turn, actor, 1)


def _sleep(turn: Turn, actor: str, eases: bool) -> None:
    """A hexcrawl decides for itself whether exhaustion eases, as that takes food and water."""
    vitals, eased = turn.world.get(Vitals, actor), eases and exhaustion(turn, actor) > 0
    regained = min(vitals.hit_dice_spent, max(len(hit_dice(turn, actor)) // 2, 1))
    let_go(turn, actor, f"{actor} sleeps")
    if regained or eased:
        turn.emit(LongRestGave(actor, regained, eased), REST)
    if regained or eased or vitals.temp_hp:
        level = exhaustion(turn, actor) - eased
        change_sheet(turn, actor, REST, temp_hp=0, hit_dice_spent=vitals.hit_dice_spent - regained, exhaustion=level)
    if vitals.hp < max_hp(turn, actor):
        restore_health(turn, actor, max_hp(turn, actor) - vitals.hp, REST)


@rules.evolve
def short_rested(world: World, event: ShortRested) -> None:
    world.put(Rested(), event.actor)


@rules.evolve
def fighting_again(world: World, event: TurnStarted | RestOver) -> None:
    if world.find(Rested, event.actor):
        world.drop(Rested, event.actor)


@rules.evolve
def spent(world: World, event: HitDiceSpent) -> None:
    world.update(Vitals, event.actor, hit_dice_spent=world.get(Vitals, event.actor).hit_dice_spent + event.count)
