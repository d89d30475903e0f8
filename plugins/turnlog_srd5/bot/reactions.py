"""Whether to answer a window, and with what."""

from collections.abc import Iterator
from operator import itemgetter

from turnlog import Action, View
from turnlog.abilities import Response, choices, frame_for, open_choice
from turnlog.toolkit.grid import Leaving
from turnlog_srd5.attack import Attack
from turnlog_srd5.book import DAMAGE_TYPES
from turnlog_srd5.bot.aiming import uses_of
from turnlog_srd5.bot.field import Field
from turnlog_srd5.bot.lasting import Outlook, outlook_of
from turnlog_srd5.bot.promises import frame_of, promise_of
from turnlog_srd5.bot.ways import Option, options_for, options_of
from turnlog_srd5.deeds import Deed
from turnlog_srd5.dying import max_hp
from turnlog_srd5.striking import armor_against
from turnlog_srd5.tactics import opportunities
from turnlog_srd5.topics import Swing

NEAR_ENOUGH = 1.5
"""A die that is yet to be rolled may do so much better than its mean."""
WORTH_OF_A_TURNED_BLOW = 20


def reactions(view: View) -> Iterator[Action]:
    if leaving := view.window(Leaving):
        yield from _opportunities(Field(view), leaving)
    elif (window := open_choice(view)) and window.chooser == view.actor:
        field = Field(view)
        answers = [each for response in choices(view, window) for each in _answers(field, response)]
        yield from (line for worth, line in sorted(answers, key=itemgetter(0), reverse=True) if worth > 0)


def _opportunities(field: Field, leaving: Leaving) -> Iterator[Action]:
    names = {each.name for each in opportunities(field.view, field.actor, leaving) if each.is_free}
    blows = [each for each in options_of(field.view, field.actor) if each.deed.name in names and each.way.melee]
    blows.sort(key=lambda each: -field.outlook(each, leaving.mover).promise.harm)
    return (Attack(field.actor, leaving.mover, each.deed.name) for each in blows)


def _answers(field: Field, response: Response) -> Iterator[tuple[float, Action]]:
    view = field.view
    for option in options_for(view, Deed(view, response.held)):
        if not all(map(view.may_spend, option.counters)):
            continue
        if response.trigger.topic.name == "turn-ended" and not response.trigger.do:
            costs = (each.whole(view, response.held.values(view)) for each in option.way.ability.basics.costs.values())
            share = 1 / max(sum(costs), 1)
            yield from ((each.worth * share, each.line) for each in uses_of(field, option, 0) if field.foes)
        elif response.needs_aiming and not response.trigger.target and option.feet:
            found = ((_judged(field, response, option, each), each) for each in (*field.foes, *field.friends))
            yield from ((worth, option.line((each,))) for worth, each in found)
        else:
            yield _judged(field, response, option, next(iter(response.targets(view)), field.actor)), option.line()


def _judged(field: Field, response: Response, option: Option, target: str) -> float:
    view, facts, trigger = field.view, response.facts, response.trigger
    frame = frame_of(view, option.deed, option.way, target, **facts)
    if trigger.do:
        frame = frame_for(response.held, trigger.do, (target,), facts)
    frame = frame.but(values={name: each for name, each in frame.values.items() if name not in facts})
    promise = promise_of(view, frame)
    if promise.changes:
        return _worth_of_changing(field, response, promise.changes) - option.price
    if trigger.topic.name == "about-to-cast":
        return WORTH_OF_A_TURNED_BLOW if facts["harmful"] else 0
    rival = field.rival_of(target).name
    outlook = outlook_of(view, frame, True, rival) if promise.others else Outlook(promise, view)
    if trigger.topic.name == "about-to-hit" and outlook.look:
        armor = armor_against(outlook.look, Swing(facts["attacker"], facts["target"], melee=facts["melee"]))
        usual = armor_against(view, Swing(facts["attacker"], facts["target"], melee=facts["melee"]))
        return WORTH_OF_A_TURNED_BLOW - option.price if facts["total"] < facts["ac"] + armor - usual else 0
    return field.worth(outlook, target) + field.own_gain(outlook) - option.price if target in field.hp else 0


def _worth_of_changing(field: Field, response: Response, wanted: dict[str, float]) -> float:
    topic, facts = response.trigger.topic, response.facts
    changes = {name: value for name, value in wanted.items() if name in topic.options}
    if "amount" in changes:
        return float(abs(facts["amount"] - changes["amount"]))
    if topic.name == "about-to-hit" and "hits" not in changes:
        total = changes["total"] - NEAR_ENOUGH if "total" in changes else facts["total"]
        is_worth_it = total < facts["ac"] + changes.get("parry", 0)
    elif "total" in changes:
        needed = facts.get("ac") or facts.get("save_dc") or facts.get("check_dc") or 0
        is_worth_it = changes["total"] + NEAR_ENOUGH >= needed
    elif topic.name == "about-to-cast":
        is_worth_it = facts["spell_level"] >= (1 if facts["harmful"] else 3)
    elif topic.name == "about-to-fail":
        is_only_damage = facts["against"] and set(facts["against"]) <= set(DAMAGE_TYPES)
        is_worth_it = not is_only_damage or 2 * field.hp[field.actor] < max_hp(field.view, field.actor)
    else:
        is_worth_it = bool(changes)
    return WORTH_OF_A_TURNED_BLOW if is_worth_it else 0
