"""Using an ability in this game: what it takes, the moment at which a spell can be countered, and `cast`."""

from collections.abc import Mapping
from typing import Annotated, Any, cast

from turnlog import Action, Between, DiceExpression, Event, Fields, Look, Name, Turn, Unlisted
from turnlog.abilities import AbilityName, Frame, Moment, Usage, ability_named, can_change, declare_usage, modifiers
from turnlog.toolkit import require_fight
from turnlog.toolkit.squares import Square
from turnlog_srd5.actions import READY
from turnlog_srd5.arms import require_whole
from turnlog_srd5.attack_action import attack_left, is_in_a_routine, is_second_weapon, pay_for_attack
from turnlog_srd5.book import Build, rules
from turnlog_srd5.concentration import let_go
from turnlog_srd5.conditions import require_able
from turnlog_srd5.deeds import Deed, Takes, deed_of
from turnlog_srd5.hiding import give_away
from turnlog_srd5.recharge import discharge, is_charged
from turnlog_srd5.spellcasting import (
    SPELLS,
    casting_numbers,
    fits_this_turn,
    is_silenced,
    lowest_slot,
    note_casting,
    slots_left,
    spend_slot,
    takes_a_slot,
)
from turnlog_srd5.targets import CAST, aim
from turnlog_srd5.topics import ACTION, SPELL, Acting, Casting
from turnlog_srd5.turns import ORDER, TURN, Cost, cost_of, has, is_readied, pay, used
from turnlog_srd5.weapons import weapon_numbers


@rules.action("cast", rolls={"save": 20, "damage": None, "attack": 20, "healing": None}, anywhere=True)
class Cast(Action):
    """Use a spell, or an arm that is one: on creatures, at a square, or with neither on yourself."""

    name: AbilityName
    on: Annotated[tuple[Name, ...], "its targets; for an area, those whom the GM judges it to catch"] = ()
    at: Annotated[Square | None, "the centre of its area, or the square that it points at"] = None
    takes: Cost = None
    extra: Annotated[DiceExpression | None, "more damage or healing"] = None
    advantage: Annotated[tuple[Name, ...], "those who have it, on their save or on your attack"] = ()
    disadvantage: tuple[Name, ...] = ()
    level: Annotated[int | None, Between(1), "of the slot; by default, the lowest that will do"] = None
    choice: Annotated[str | None, "if it has several ways"] = None
    amount: Annotated[int | None, Between(1), "if its user says how much"] = None
    toward: Annotated[Square | None, "the way that a wall runs from at="] = None


@rules.extend("use")
class Taking(Fields):
    takes: Cost = None


@rules.moment("about-to-cast", "{actor} is casting a spell.", changes={"cancelled": "the spell fails"})
class AboutToCast(Moment):
    """A spell has been paid for and aimed. `spell_slot` is the level that it is cast at."""

    actor: Name
    name: str
    spell_level: int
    spell_slot: int
    school: str
    targets: tuple[str, ...]
    frame: Unlisted[Frame]
    harmful: bool = False
    area: bool = False
    attack: bool = False
    cancelled: bool = False

    def is_over(self, look: Look) -> bool:
        return self.cancelled


@rules.moment("has-cast", "{actor} has cast a spell.")
class HasCast(Moment):
    """A spell has had its effect, or has failed."""

    actor: Name
    name: str
    spell_level: int


@rules.event("spell-failed", "{actor}'s {name} comes to nothing.")
class SpellFailed(Event):
    actor: Name
    name: str


@rules.event("untouched", "{name} has no effect on {actor}.")
class Untouched(Event):
    actor: Name
    name: str


@rules.decide
def cast_(turn: Turn, action: Cast) -> None:
    held = ability_named(turn, action.actor, action.name, action.on)
    line = {name: vars(action)[name] for name in ("takes", "extra", "advantage", "disadvantage", "toward")}
    declare_usage(
        turn, Usage(held, action.on, action.at, action.level, action.choice, action.amount, line=line | {"cast": True})
    )


def acting_of(deed: Deed, takes: str, target: str | None = None) -> Acting:
    is_attack, level = deed.is_attack, deed.details.level or 0
    return Acting(
        deed.held.bearer,
        deed.name,
        takes,
        is_attack,
        deed.is_spell,
        level,
        deed.ability.basics.kind,
        target,
        deed.details.properties,
    )


def has_hands_for(look: Look, deed: Deed) -> bool:
    return not ("two-handed" in deed.details.properties and look.world.get(Build, deed.held.bearer).shield)


def can_pay(look: Look, deed: Deed) -> bool:
    """Whether all but the time for it is at hand. For a reaction, that counts too."""
    actor = deed.held.bearer
    if not is_charged(look, deed) or (takes_a_slot(deed) and not slots_left(look, actor, lowest_slot(deed))):
        return False
    if not has_hands_for(look, deed):
        return False
    if deed.cost == "minutes" or not fits_this_turn(look, deed, deed.cost) or is_silenced(look, deed):
        return False
    if look.effects(actor) and modifiers(look, ACTION, acting_of(deed, deed.cost)).giving("forbid"):
        return False
    return not deed.ability.is_a_reaction or deed.cost == "nothing" or has(look, actor, cast(Takes, deed.cost))


def pay_for_deed(turn: Turn, usage: Usage, frame: Frame) -> Frame:
    deed, actor, line = Deed(turn, usage.held), frame.actor, {"aimed": True, **usage.line}
    if deed.is_arm:
        require_whole(turn, actor, deed.name)
    if deed.is_harmful and not (usage.is_free or usage.facts):
        require_fight(turn)
    held = readied.values if (readied := turn.effect(actor, "readied")) and is_readied(turn, actor) else None
    is_released = held is not None and held.get("spell") == deed.name
    if held is not None and deed.cost == "action" and held.get("spell") and not usage.line.get("provoked"):
        turn.require(
            is_released or usage.is_free, READY, "{actor} has readied {spell}", actor=actor, spell=held["spell"]
        )
    elif held is not None and deed.is_spell and deed.cost == "action":
        turn.require_of_players(False, READY, "a readied spell is named beforehand, with ready spell=")
    turn.require_of_players(
        has_hands_for(turn, deed),
        TURN,
        "{name} takes both hands, and {actor} has a shield",
        name=deed.name,
        actor=actor,
    )
    spell = (
        modifiers(turn, SPELL, Casting(actor, None, deed.name, deed.details.level or 0, deed.details.school))
        if deed.is_spell
        else None
    )
    is_subtle = bool(spell and spell.giving("subtle"))
    turn.require(
        is_subtle or not is_silenced(turn, deed),
        SPELLS,
        "{name} has to be spoken, and no sound is made here",
        name=deed.name,
    )
    discharge(turn, deed)
    slot = held["slot"] if held and is_released else spend_slot(turn, deed, usage.level)
    if not usage.is_free:
        line |= _take_the_time(turn, usage, deed)
    if spell:
        farther = max(2 * (deed.limit or 0), 30) if spell.giving("distant") and deed.limit else None
        line |= {"subtle": is_subtle, "twinned": bool(spell.giving("twinned")), "limit": farther}
        spell.use_up(turn)
    values = numbers_of(turn, deed, slot, line)
    # What an effect gives is used with the numbers of the casting that gave it.
    values = {**values, **frame.values} if usage.held.effect and "dc" in frame.values else {**frame.values, **values}
    return frame.but(values=values, facts={**frame.facts, "line": line})


def _take_the_time(turn: Turn, usage: Usage, deed: Deed) -> dict[str, Any]:
    """Returns what that says of the line."""
    actor, declared = (
        deed.held.bearer,
        usage.line.get("takes")
        or (turn.fields(Taking).takes if turn.action.actor == deed.held.bearer and not usage.facts else None),
    )
    if deed.cost == "minutes":
        turn.require(not ORDER.started(turn) or turn.ended, SPELLS, "{name} takes too long for a fight", name=deed.name)
        require_able(turn, actor)
        return {}
    if usage.facts and deed.cost == "nothing":
        return {}
    is_offhand = declared == "bonus" and is_second_weapon(turn, deed)
    usual = "reaction" if usage.line.get("provoked") else deed.cost
    takes = cost_of(
        turn, acting_of(deed, usual, next(iter(usage.on), None)), None if usual != deed.cost else declared, is_offhand
    )
    if deed.is_spell:
        note_casting(turn, deed, takes)
    is_attack = deed.is_attack and not (deed.is_arm and usage.line.get("cast"))
    if "loading" in deed.details.properties and takes == "action" and attack_left(turn, actor, deed.name):
        is_loaded = deed.name not in used(turn, actor).struck_with or has(turn, actor, "action")
        turn.require(is_loaded, TURN, "{name} has to be loaded, so it shoots once in an action", name=deed.name)
    if is_attack or (takes == "action" and not deed.is_arm and is_in_a_routine(turn, actor, deed.name)):
        pay_for_attack(turn, actor, deed.name, takes, is_attack)
    else:
        pay(turn, actor, takes)
    return {"offhand": is_offhand}


def numbers_of(look: Look, deed: Deed, slot: int, line: Mapping[str, Any]) -> dict[str, Any]:
    """The values of one use. Those with a hyphen are the rules' own, which no expression can read."""
    details, is_cast = deed.details, bool(line.get("cast"))
    is_magical = (deed.is_spell or (deed.is_arm and is_cast)) if details.magical is None else details.magical
    values: dict[str, Any] = {
        "is-magical": is_magical,
        "is-magic": is_magical and (not deed.is_attack or (deed.is_arm and is_cast)),
    }
    if deed.is_attack:
        values |= weapon_numbers(look, deed, bool(line.get("two-handed")), bool(line.get("offhand")))
    elif not deed.is_arm:
        values |= casting_numbers(look, deed.held.bearer, details)
    if deed.is_spell:
        values |= {"spell-level": details.level, "spell-school": details.school}
    if details.concentration and slot < (details.concentration_below or slot + 1):
        values["concentration"] = deed.name
    return values | ({"slot": slot} if slot or deed.is_spell else {})


def begin_deed(turn: Turn, usage: Usage, frame: Frame) -> None:
    frame, told = aim(turn, usage, frame)
    deed, actor, line = deed_of(turn, frame), frame.actor, frame.facts["line"]
    if not deed.is_attack or (deed.is_arm and line.get("cast")):
        turn.emit(told.but(spell=deed.is_spell), CAST)
    if deed.is_spell and not (deed.details.silent or line.get("subtle") or deed.rolls_to_hit):
        give_away(turn, actor)
    if frame.values.get("concentration") == deed.name and deed.details.concentration:
        let_go(turn, actor, f"{actor} turns to {deed.name}")
    if not deed.is_spell:
        turn.then(_sparing_the_immune(turn, frame) if deed.is_harmful else frame)
        return
    moment = AboutToCast(
        actor, deed.name, deed.details.level or 0, frame.values["slot"], deed.details.school, frame.targets, frame
    ).but(harmful=deed.is_harmful, area=bool(deed.area), attack=deed.rolls_to_hit)
    if line.get("subtle"):
        turn.then(moment)
    else:
        turn.reach(moment)
    if can_change(turn, done := HasCast(actor, deed.name, moment.spell_level)):
        turn.reach(done)


@rules.task("about-to-cast")
def spell_takes_effect(turn: Turn, task: AboutToCast) -> None:
    if task.cancelled:
        turn.emit(SpellFailed(task.actor, task.name), CAST)
    if task.cancelled or not turn.in_play(task.actor):
        return
    turn.then(_sparing_the_immune(turn, task.frame))


def _sparing_the_immune(turn: Turn, frame: Frame) -> Frame:
    """For a spell, and for what one gives."""
    if (level := frame.values.get("spell-level")) is None:
        return frame
    name, school = frame.ability(turn).name, frame.values.get("spell-school", "")
    facts = (Casting(frame.actor, each, name, level, school) for each in dict.fromkeys(frame.targets))
    immune = [each.target for each in facts if each.target and modifiers(turn, SPELL, each).giving("immune")]
    for target in immune:
        turn.emit(Untouched(target, name), CAST)
    return frame.but(targets=tuple(each for each in frame.targets if each not in immune))
