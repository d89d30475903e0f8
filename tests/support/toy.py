"""A small game that uses every part of the engine, for the engine's own tests."""

from fractions import Fraction
from typing import Literal

import turnlog
from turnlog import (
    Action,
    ActorOut,
    Component,
    Encounter,
    Event,
    Look,
    Name,
    Options,
    Ruleset,
    Secret,
    Turn,
    Window,
    World,
)
from turnlog.toolkit import Initiative, TurnOrder

rules = Ruleset("toy", title="A toy")
TURN = rules.rule("turn", "One blow a turn.", source="Toy, p. 1")
REACH = rules.rule(
    "reach", "A blow needs a near target.", source="Toy, p. 2", refusal="{target} is {gap} away", options=["reach"]
)
BLOW = rules.rule("blow", "2d6 of 7 or more deals a d4.", source="Toy, p. 3")
PARRY = rules.rule("parry", "A parry spoils a blow, and may be countered.", waivable=False)


@rules.options
class Choices(Options):
    reach: int = 2


@rules.stats
class Fighter(Component):
    skill: int = 0
    parries: Literal["never", "ask", "always"] = "never"


@rules.state()
class Body(Component):
    at: Fraction = Fraction(0)
    health: int = 6
    password: Secret[str] = ""


@rules.action("strike", rolls={"attack": 6, "damage": 4})
class Strike(Action):
    target: Name


@rules.action("step")
class Step(Action):
    to: Fraction


@rules.action("parry")
class Parry(Action):
    pass


@rules.action("counter")
class Counter(Action):
    pass


@rules.action("whisper")
class Whisper(Action):
    word: Secret[str]


@rules.action("break")
class Break(Action):
    pass


@rules.event("stepped", "{actor} steps to {to}.")
class Stepped(Event):
    actor: Name
    to: Fraction


@rules.event("struck", "{actor} {hit?hits|misses} {target} with {total}.", working="{total} against {needed}")
class Struck(Event):
    actor: Name
    target: Name
    total: int
    needed: int
    hit: bool
    damage: int


@rules.event("parried", "{actor} parries.")
class Parried(Event):
    actor: Name


@rules.event("whispered", "{actor} whispers {word}.", public="{actor} whispers.")
class Whispered(Event):
    actor: Name
    word: Secret[str]


@rules.window("parry", "{target} may parry {attacker}.", answers=["parry", "counter"])
class Blow(Window):
    attacker: Name
    target: Name


def initiative(turn, actor):
    total = turn.reported_total("initiative")
    skill = turn.world.get(Fighter, actor).skill
    return Initiative(
        turn.roll("initiative", 1, 20, by=actor)[0] if total is None else total,
        ties=(("skill", skill),),
        bonus=total == 100,
    )


order = TurnOrder(rules, TURN, initiative, {"initiative": 20})


@rules.calculation("needed", BLOW)
def needed(look: Look, target: str) -> int:
    return 7


@rules.spends_action
def spend(turn, actor, cost):
    order.require_turn(turn, actor)


@rules.decide
def step(turn: Turn, action: Step):
    turn.emit(Stepped(action.actor, action.to), TURN)
    turn.require(abs(action.to) <= 100, REACH, "that is off the board")


@rules.decide
def strike(turn: Turn, action: Strike):
    order.require_turn(turn, action.actor)
    gap = abs(turn.world.get(Body, action.actor).at - turn.world.get(Body, action.target).at)
    turn.require(gap <= turn.options(Choices).reach, REACH, target=action.target, gap=gap)
    turn.open_window(Blow(action.actor, action.target), PARRY, [action.target])


@rules.standing_order
def orders(look: Look, window: Blow, actor):
    return {"never": turnlog.Pass(actor), "always": Parry(actor)}.get(look.world.get(Fighter, actor).parries)


@rules.decide
def parry(turn: Turn, action: Parry):
    turn.require(turn.window(Blow), PARRY, "there is no blow to parry")
    turn.emit(Parried(action.actor), PARRY)


@rules.decide
def counter(turn: Turn, action: Counter):
    blow = turn.window(Blow)
    turn.require(blow, PARRY, "there is no blow to counter")
    turn.open_window(Blow(action.actor, blow.attacker), PARRY, [blow.attacker])


@rules.closes
def land(turn: Turn, window: Blow, answers):
    total = turn.reported_total("attack")
    if total is None:
        total = sum(turn.roll("attack", 2, 6)) + turn.world.get(Fighter, window.attacker).skill
    target = needed(turn, window.target) + 3 * ("parry" in answers.values())
    damage = turn.roll("damage", 1, 4)[0] if total >= target else 0
    turn.emit(Struck(window.attacker, window.target, total, target, total >= target, damage), BLOW)
    if turn.world.get(Body, window.target).health <= 0 and turn.in_play(window.target):
        turn.emit(ActorOut(window.target), BLOW)


@rules.decide
def whisper(turn: Turn, action: Whisper):
    turn.emit(Whispered(action.actor, action.word), TURN)


@rules.decide
def break_down(turn: Turn, action: Break):
    turn.emit(Stepped(action.actor, Fraction(9)), TURN)
    raise ZeroDivisionError("on purpose")


@rules.evolve
def stepped(world: World, event: Stepped):
    world.update(Body, event.actor, at=event.to)


@rules.evolve
def struck(world: World, event: Struck):
    world.update(Body, event.target, health=world.get(Body, event.target).health - event.damage)


@rules.evolve
def whispered(world: World, event: Whispered):
    world.update(Body, event.actor, password=event.word)


@turnlog.hookimpl
def turnlog_ruleset():
    return rules


CAST = "add Ann side=red\nadd Bob side=blue\n"


def toy(script="", *, cast=CAST, seed="seed 1", plugins=()):
    uses = "".join(f"use {each.name}\n" for each in plugins)
    return Encounter.from_text(f"use toy\n{uses}{seed}\n{cast}{script}", plugins=[rules, *plugins])


rules.in_plain_sight(on_sheet=("at", "health"))
