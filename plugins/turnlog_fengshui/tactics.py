"""What an actor may do, and what a sensible one does."""

from collections.abc import Iterator, Sequence
from random import Random

from turnlog import Action, Event, Legal, Look, Next, View
from turnlog.toolkit import attack_figures
from turnlog_fengshui.attack import (
    Attack,
    Attacked,
    Dodge,
    Dodged,
    Incoming,
    attack_value,
    defense_value,
    may_dodge,
    stunt_outcome,
)
from turnlog_fengshui.book import Choices, is_hero, rules, traits
from turnlog_fengshui.boost import Boost, Boosts
from turnlog_fengshui.counter import Counter, has_initiative
from turnlog_fengshui.flight import Chase, Flee, Fleeing
from turnlog_fengshui.fortune import Rolled, SpendFortune
from turnlog_fengshui.initiative import RollInitiative
from turnlog_fengshui.objectives import Attempt, Interrupt, skill_for, stated_difficulty, ways_to_interrupt
from turnlog_fengshui.shots import End, Start, Wait, as_seen, may_act, who_is_up
from turnlog_fengshui.swerve import value_of
from turnlog_fengshui.wounds import wound_limit, wounds_of
from turnlog_objectives.goals import Goal, Using, attempters, open_to, pending, rivals_attempting, victor
from turnlog_objectives.mission import tally

# A swerve makes up this much about one time in six.
LONG_SHOT = 4
# Below 1, so that an even tug-of-war still leaves some fighting to end the game.
ZEAL = 0.9

CAST = """
add Cop side=heroes kind=hero speed=8 attack=14 damage=11 fortune=3 skills=sabotage:11 wounds=20
add Thief side=heroes kind=hero speed=9 fortune=2 skills=sabotage:13,intrusion:14 wounds=28
add Warlord side=villains kind=boss attack=15 damage=12 wounds=38
add Guard side=villains skills=sabotage:11 dodge=ask
add Thug side=villains kind=mook
add Goon side=villains kind=mook
objective fuel-line side=heroes skill=sabotage difficulty=11 toggle=yes
objective vault side=heroes skill=intrusion difficulty=13
objective alarm side=villains critical=no one-chance=yes
"""
rules.setup(f"use fengshui\n{CAST}")
rules.setup(f"use fengshui fortune=after carry-over=all dodge-at-zero=refused failed-interrupt=stands\n{CAST}")
rules.setup(f"use fengshui after-objective=fight-on carry-over=none dodge-at-zero=free\n{CAST}")


@rules.routine
def routine(look: Look) -> Next | None:
    counter = as_seen(look)
    if actor := who_is_up(look):
        return Next((actor,), End(actor), f"sequence {counter.sequence}, shot {counter.shot}")
    if counter.running or not look.actors():
        return None
    status = f"sequence {counter.sequence} is over" if counter.sequence else "not started: anyone may act"
    return Next((), Start(), status)


@rules.legal
def legal(look: Look, actor: str) -> Iterator[Action]:
    """Orders are left out, since they can be given without end."""
    if not look.in_play(actor):
        return
    lucky = traits(look, actor).fortune > 0
    if look.window(Incoming):
        yield from [Dodge(actor)] * may_dodge(look, actor)
    elif look.window(Rolled):
        yield from [SpendFortune(actor)] * lucky
    elif fleeing := look.window(Fleeing):
        yield from [Chase(actor)] * look.in_play(fleeing.runner)
    else:
        if may_act(look, actor):
            yield from _on_their_shot(look, actor, (False, True) if lucky else (False,))
        if not has_initiative(look, actor):
            yield RollInitiative(actor)
        if lucky and look.world.count(Goal):
            allies = [other for other in look.actors() if look.side(other) == look.side(actor)]
            yield from (Boost(actor, ally, bonus) for ally in allies for bonus in ("3", "die"))


def _on_their_shot(look: Look, actor: str, fortunes: tuple[bool, ...]) -> Iterator[Action]:
    yield Wait(actor)
    for rival in rivals_attempting(look, actor):
        yield from (Interrupt(actor, rival, using) for using in ways_to_interrupt(look, actor, rival))
    yield from (Attempt(actor, objective, fortune) for objective in open_to(look, actor) for fortune in fortunes)
    opponents = look.opponents(actor)
    yield from (Attack(actor, (target,), fortune=fortune) for fortune in fortunes for target in opponents)
    mooks = tuple(other for other in opponents if traits(look, other).kind == "mook")
    yield from (Attack(actor, mooks[:count]) for count in (2, 3) if count <= len(mooks))
    yield from (Attack(actor, (target,), stunt=True) for target in opponents)
    yield Flee(actor)
    yield End(actor)


@rules.wishes
def wishes(view: View, legal: Legal, random: Random) -> Iterator[Action]:
    """Interrupts, attempts what it has a fair chance at, and otherwise fights. Once its side has won, it leaves."""
    actor = view.actor
    if incoming := view.window(Incoming):
        if _worth_dodging(view, incoming.attacker):
            yield Dodge(actor)
    elif rolled := view.window(Rolled):
        if -LONG_SHOT <= rolled.check.outcome < 0 and view.may_spend():
            yield SpendFortune(actor)
    elif view.window(Fleeing):
        yield Chase(actor)
    elif victor(view) == view.side(actor):
        yield Flee(actor)
    else:
        if view.world.count(Goal) and (not view.opponents(actor) or random.random() < ZEAL):
            yield from _for_the_mission(view)
        yield from _attacks(view, random)


def _worth_dodging(view: View, attacker: str) -> bool:
    """A shot is worth paying against a likely hit, or against any real threat when one more may be the last."""
    actor = view.actor
    edge = attack_value(view, attacker) - defense_value(view, actor) if view.in_play(attacker) else 0
    return edge >= (-3 if wound_limit(view, actor) - wounds_of(view, actor) <= 10 else 0)


def _spends_beforehand(view: View) -> bool:
    return traits(view, view.actor).fortune > 0 and view.options(Choices).fortune == "before" and view.may_spend()


def _for_the_mission(view: View) -> Iterator[Action]:
    actor, goals = view.actor, view.world.all(Goal)
    for rival in rivals_attempting(view, actor):
        edges = {using: _edge(view, rival, using) for using in ways_to_interrupt(view, actor, rival)}
        using = max(edges, key=edges.__getitem__)
        if edges[using] >= -LONG_SHOT:
            yield Interrupt(actor, rival, using)
    margins = {name: _margin(view, goals[name]) for name in open_to(view, actor) if not attempters(view, name)}
    for name in sorted(margins, key=lambda name: (not goals[name].critical, -margins[name])):
        if margins[name] >= -LONG_SHOT:
            if goals[name].one_chance and margins[name] < LONG_SHOT and view.may_spend():
                yield Boost(actor, actor, "3")
            yield Attempt(actor, name, fortune=margins[name] < 2 and _spends_beforehand(view))


def _margin(view: View, goal: Goal) -> int:
    """By how much an attempt would succeed on a swerve of 0."""
    if not goal.needs_check:
        return LONG_SHOT
    boost = view.world.get(Boosts, view.actor).boost
    return value_of(view, view.actor, skill_for(goal)) + boost - stated_difficulty(goal)


def _edge(view: View, rival: str, using: Using) -> int:
    """How far ahead of the rival an interruption would start."""
    actor, skill = view.actor, skill_for(view.world.get(Goal, pending(view, rival)[0]))
    if using == "stunt":
        return attack_value(view, actor) - defense_value(view, rival) - stunt_outcome(view, actor)
    ours = "Speed" if using == "speed" else skill
    theirs = skill if is_hero(view, rival) and not is_hero(view, actor) else ours
    return value_of(view, actor, ours) - value_of(view, rival, theirs)


def _attacks(view: View, random: Random) -> Iterator[Action]:
    actor, opponents = view.actor, view.opponents(view.actor)
    if not opponents:
        return
    target = max(random.sample(opponents, min(len(opponents), 2)), key=lambda other: wounds_of(view, other))
    edge = attack_value(view, actor) - defense_value(view, target)
    if traits(view, target).kind == "mook" and edge >= 1:
        mooks = tuple(other for other in opponents if traits(view, other).kind == "mook")
        yield Attack(actor, mooks[: 3 if edge >= 2 else 2])
    saving = bool(open_to(view, actor))
    yield Attack(actor, (target,), fortune=edge <= 0 and not saving and _spends_beforehand(view))


@rules.figures
def figures(look: Look, events: Sequence[Event]) -> dict[str, int]:
    return {
        "sequences": look.world.get(Counter).sequence,
        **attack_figures(events, Attacked),
        "dodges": list(map(type, events)).count(Dodged),
        **(tally(events) if look.world.count(Goal) else {}),
    }
