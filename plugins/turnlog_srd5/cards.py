"""A creature as the table's page shows one: its gauges, its cards and its sheet."""

import re
from collections.abc import Iterator
from typing import Any

from turnlog import Card, Gauge, InputError, Look, Panel, Pick, Row, fold
from turnlog.abilities import Dice, Expression, Inventory, can_use, choices, open_choice
from turnlog.toolkit import d20
from turnlog.toolkit.d20 import Scores
from turnlog.toolkit.grid import Leaving
from turnlog_srd5.attack_action import can_take, is_second_weapon
from turnlog_srd5.book import ABILITY_NAMES, FEET_A_SQUARE, Vitals, exhaustion, rules
from turnlog_srd5.casting import numbers_of
from turnlog_srd5.checks import SKILLS, check_bonus
from turnlog_srd5.classes import names_to_choose_from
from turnlog_srd5.deeds import Deed, attacks_of, deeds_of, kinds_of_step
from turnlog_srd5.dying import Dying, is_dying, owes_a_save
from turnlog_srd5.imports.matching import names_of_kind
from turnlog_srd5.movement import MAP
from turnlog_srd5.saves import save_bonus
from turnlog_srd5.spellcasting import lowest_slot, slots_left, takes_a_slot
from turnlog_srd5.striking import usual_armor_class
from turnlog_srd5.tactics import can_attack, foes_of, in_reach, opportunities
from turnlog_srd5.targets import STEPS_AT_A_POINT, is_round_its_user
from turnlog_srd5.turns import ORDER, used

_COSTS = {"action": "Action", "bonus": "Bonus action", "reaction": "Reaction", "nothing": "Free", "minutes": "Minutes"}
_TOO_FAR = "No one in reach"
_USUAL_DCS = range(8, 21)


@rules.describes
def describe(look: Look, actor: str) -> Iterator[Gauge | Card | Panel]:
    yield from _gauges(look, actor)
    yield from _cards_of_deeds(look, actor)
    yield from (Card("", verb, group="") for verb in ("attack", "cast", "use"))
    yield from _cards_of_actions(look, actor)
    yield from _cards_of_rolls(look, actor)
    yield from _sheet(look, actor)


def _gauges(look: Look, actor: str) -> Iterator[Gauge]:
    if temporary := look.world.get(Vitals, actor).temp_hp:
        yield Gauge("Temp HP", temporary)
    yield Gauge("AC", usual_armor_class(look, actor))
    if is_dying(look, actor):
        tally = look.world.get(Dying, actor)
        yield from (Gauge("Successes", tally.death_successes, 3), Gauge("Failures", tally.death_failures, 3))
    elif ORDER.started(look) and not look.ended:
        spent = used(look, actor)
        yield Gauge("Move", f"{MAP.movement_left(look, actor) * FEET_A_SQUARE} ft")
        yield Gauge("Action", (not spent.action_used) + spent.extra_actions, 1)
        yield from (Gauge("Bonus", int(not spent.bonus_used), 1), Gauge("Reaction", int(not spent.reaction_used), 1))
    if level := exhaustion(look, actor):
        yield Gauge("Exhaustion", level)
    for counter in look.world.get(Inventory, actor).counters:
        if (slot := re.fullmatch(r"(slots|pact)(\d)", fold(counter.name))) and counter.most:
            yield Gauge(
                f"{'Slots' if slot[1] == 'slots' else 'Pact'} {slot[2]}", counter.left, counter.most, counter.name
            )


def _cards_of_deeds(look: Look, actor: str) -> Iterator[Card]:
    """In a window, only its answers."""
    if leaving := look.window(Leaving):
        for deed in opportunities(look, actor, leaving):
            given = {"using": deed.name, "target": leaving.mover}
            yield Card(f"Strike with {deed.name}", "attack", given, "Reactions", _numbers(look, deed), "Reaction")
    elif (window := open_choice(look)) and window.chooser == actor:
        for response in choices(look, window):
            card = _card(look, Deed(look, response.held), "Reactions", True)
            yield (
                card
                if response.needs_aiming
                else card._replace(asks={k: v for k, v in card.asks.items() if k == "level"})
            )
    if look.open_window_row():
        return
    is_up, usable = (
        ORDER.is_up(look, actor) and not look.is_down(actor),
        [each.name for each in attacks_of(look, actor)],
    )
    for deed in (each for each in deeds_of(look, actor) if not each.ability.is_a_reaction):
        if deed.is_attack and deed.name in usable:
            yield from _attack_cards(look, deed, is_up)
        elif deed.is_attack and deed.name != "Unarmed":
            obstacle = f"Needs {deed.ability.basics.needs}" if deed.ability.basics.needs else "Cannot be used now"
            card = Card(deed.name, "attack", {"using": deed.name}, "Attacks", _numbers(look, deed))
            yield card._replace(asks={"target": foes_of(look, actor)}, fits=False, obstacle=obstacle * is_up)
        elif not deed.is_attack:
            has_time = deed.cost == "minutes" and (look.ended or not ORDER.started(look))
            fits = is_up and (
                has_time or (deed.cost != "minutes" and can_take(look, deed) and can_use(look, deed.held))
            )
            yield _card(look, deed, "Spells" if deed.is_spell or deed.is_arm else "Features", fits)


def _attack_cards(look: Look, deed: Deed, is_up: bool) -> Iterator[Card]:
    foes = foes_of(look, deed.held.bearer)
    reached = [each for each in foes if can_attack(look, deed, each)]
    card = Card(deed.name, "attack", {"using": deed.name}, "Attacks", _numbers(look, deed), _COSTS[deed.cost])
    card = card._replace(asks={"target": reached or foes})
    if deed.name == "Unarmed" and len(deeds_of(look, deed.held.bearer)) > 1:
        card = card._replace(group="Actions", detail="", cost="", about=card.detail)
    is_offhand = (
        is_up
        and not can_take(look, deed)
        and is_second_weapon(look, deed)
        and not used(look, deed.held.bearer).bonus_used
    )
    if is_offhand:
        card = card._replace(given={**card.given, "takes": "bonus"}, cost=_COSTS["bonus"])
    has_time = is_up and (is_offhand or can_take(look, deed))
    is_too_far = has_time and not reached and card.group == "Attacks"
    yield card._replace(fits=has_time and bool(reached), obstacle=_TOO_FAR * is_too_far)


def _card(look: Look, deed: Deed, group: str, fits: bool) -> Card:
    actor, basics, steps, asks = deed.held.bearer, deed.ability.basics, kinds_of_step(deed.ability), dict[str, Any]()
    obstacle = ""
    is_at_a_point = not steps.isdisjoint(set(STEPS_AT_A_POINT) - {"use", "dispel", "move_area"})
    if MAP.at(look, actor) and ((deed.area and not is_round_its_user(deed)) or is_at_a_point):
        asks["at"] = ()
    elif not (deed.area and MAP.at(look, actor)) and (deed.limit != 0 or deed.area or "use" in steps):
        others = foes_of(look, actor) if deed.is_harmful else list(look.actors())
        limit = None if deed.area or not deed.limit else deed.limit
        reached = [each for each in others if in_reach(look, actor, each, limit)]
        friends = [each for each in others if look.side(each) == look.side(actor)]
        asks["on"] = list(dict.fromkeys((*reached, *friends))) or others
        obstacle, fits = _TOO_FAR * (fits and not reached), fits and bool(reached)
    if listed := [each for each in basics.choices if each != "..."]:
        asks["choice"] = listed
    slots = list(slots_left(look, actor, lowest_slot(deed))) if takes_a_slot(deed) else []
    asks |= {"level": slots} if slots[1:] else {}
    costs = [
        _COSTS[deed.cost],
        f"level {lowest_slot(deed)}" * takes_a_slot(deed),
        "concentration" * deed.details.concentration,
    ]
    most = (
        basics.targets.whole(look, {**deed.held.values(look), "slot": max(slots, default=lowest_slot(deed))})
        if basics.targets
        else 1
    )
    verb = "cast" if deed.is_spell or deed.is_arm else "use"
    about = " ".join(filter(None, (basics.about, basics.left and f"Left to the GM: {basics.left}")))
    return Card(
        deed.name,
        verb,
        {"name": deed.name},
        group,
        _numbers(look, deed),
        ", ".join(filter(None, costs)),
        asks,
        most,
        fits,
        about,
        obstacle,
    )


def _numbers(look: Look, deed: Deed) -> str:
    """Its bonus or its DC, its first dice, and how far it reaches."""
    values = {**numbers_of(look, deed, lowest_slot(deed), {}), **deed.held.values(look), "target": deed.held.bearer}

    def amount(expression: Expression) -> str:
        try:
            found = expression.amount(look, values)
        except InputError:  # It needs a fact of the moment.
            return ""
        return found.text if isinstance(found, Dice) else str(found)

    parts = []
    for step in map(vars, deed.ability.basics.do.steps()):
        if "attack" in step and (bonus := amount(step["attack"])):
            parts.append(f"{bonus if bonus.startswith('-') else '+' + bonus} to hit")
        elif "save" in step:
            parts.append(f"DC {amount(step['dc']) if step['dc'] else values.get('dc', '')} {step['save'].title()}")
        dice = {
            **step.get("damage", {}),
            **step.get("extra", {}),
            **({"healing": step["heal"]} if "heal" in step else {}),
        }
        parts += [f"{text} {kind}" for kind, each in dice.items() if (text := amount(each)) not in ("", "0")]
        if dice:
            break
    parts += [f"{deed.area[deed.shape]} ft {deed.shape}"] if deed.area else []
    parts += [f"{deed.range or deed.reach} ft"] if (deed.range or deed.reach) > FEET_A_SQUARE else []
    return ", ".join(parts)


def _cards_of_actions(look: Look, actor: str) -> Iterator[Card]:
    """Those that anyone has, and that bots are not offered."""
    is_free = ORDER.is_up(look, actor) and not (
        look.open_window_row() or look.is_down(actor) or used(look, actor).action_used
    )
    beside = [each for each in foes_of(look, actor) if in_reach(look, actor, each, FEET_A_SQUARE)]
    if is_free and ORDER.started(look):
        yield from (Card("Hide", "hide"), Card("Ready", "ready", asks={"trigger": ()}))
        yield from (
            Card(verb.title(), verb, asks={"target": beside}) for verb in ("grapple", "shove", "help") if beside
        )


def _cards_of_rolls(look: Look, actor: str) -> Iterator[Card]:
    yield Card("Death save", "death-save", fits=owes_a_save(look, actor), group="Actions" * is_dying(look, actor))
    for ability, name in ABILITY_NAMES.items():
        bonus = f"{save_bonus(look, actor, ability):+}"
        yield Card(f"{name} save", "save", {"ability": ability}, "Rolls", bonus, asks={"dc": _USUAL_DCS})
    skills = {each: each.replace("-", " ").capitalize() for each in sorted(SKILLS)} | {"handling": "Animal handling"}
    for skill, name in (*ABILITY_NAMES.items(), *skills.items()):
        yield Card(name, "check", {"skill": skill}, "Rolls", f"{check_bonus(look, actor, skill):+}")


def _sheet(look: Look, actor: str) -> Iterator[Panel]:
    sheet, scores = look.sheet(actor), look.world.get(Scores, actor)

    def rows(*fields: str) -> tuple[Row, ...]:
        stated = ((each, value) for each in fields if (value := sheet.get(each)))
        return tuple(
            Row(each.replace("-", " ").capitalize(), ", ".join(value) if isinstance(value, tuple) else str(value))
            for each, value in stated
        )

    yield Panel("Who", rows("class", "level", "race", "creature-type", "size", "challenge", "armor"))
    modifiers = (
        (name, getattr(scores, each), d20.ability_modifier(look, actor, each)) for each, name in ABILITY_NAMES.items()
    )
    yield Panel("Scores", tuple(Row(name, f"{score} ({modifier:+})") for name, score, modifier in modifiers))
    yield Panel(
        "Speeds and senses", rows("speed", "fly", "swim", "climb", "burrow", "darkvision", "blindsight", "truesight")
    )
    yield Panel("Defences", rows("resist", "immune", "vulnerable"))
    deeds = {each.name: _numbers(look, each) for each in deeds_of(look, actor)}
    yield Panel(
        "Abilities",
        tuple(Row(name, deeds.get(name, "")) for name in (*sheet.get("arms", ()), *sheet.get("abilities", ()))),
    )
    yield Panel("Left to the GM", tuple(sheet.get("manual", ())))


@rules.builds
def build(look: Look) -> Iterator[Pick]:
    classes, races, armor = names_to_choose_from()
    yield from (
        Pick("class", "Class", classes),
        Pick("level", "Level", [*map(str, range(1, 21))]),
        Pick("race", "Race", races),
    )
    yield from (Pick(each, name) for each, name in ABILITY_NAMES.items())
    yield from (Pick("armor", "Armour", armor), Pick("shield", "Shield", ("yes",)))
    yield Pick("weapons", "Weapons", names_of_kind("weapon"), several=True)
    yield Pick("spells", "Spells", names_of_kind("spell"), several=True)
    yield Pick("features", "Chosen features", names_of_kind("feature", "feat", "invocation"), several=True)
    yield Pick("proficient", "Skills", sorted(SKILLS), several=True)
