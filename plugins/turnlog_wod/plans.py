"""A turn's declarations, which wait in each actor's plan until `resolve`."""

from fractions import Fraction
from typing import Literal

from turnlog import Action, Answer, Component, Data, Event, GmAction, Look, Name, Question, Rule, Turn, World
from turnlog.toolkit.plane import Point
from turnlog_wod.book import BASE, Traits, rules
from turnlog_wod.pool import Effort

TURN = rules.rule(
    "turn",
    """(base) A turn of 3 seconds is declared and then resolved, from the highest initiative down. Nothing more is
    declared after the lock. Several actions in one turn split their dice: evenly, unless each states its pool
    (reading). Something with no roll to split takes the whole turn's action.""",
    source=BASE,
    refusal="declarations are locked until this turn is resolved",
    options=("declare-order",),
)

Pace = Literal["walk", "jog", "run"]
Weapon = Literal["brawl", "melee", "firearm"]


class Leg(Data):
    ticket: int
    to: Point | str
    pace: Pace
    reflex: Fraction | None = None
    """The yards that a reflex move allows."""


class Strike(Data):
    ticket: int
    target: str
    weapon: Weapon
    effort: Effort
    flank: bool
    ally: str | None
    extra: Literal["celerity", "rage"] | None
    damage: int | None


class Guard(Data):
    ticket: int
    kind: Literal["dodge", "block", "parry"]
    against: str | None
    effort: Effort


class Plan(Component):
    steps: tuple[Leg | Strike, ...] = ()
    guards: tuple[Guard, ...] = ()
    busy: bool = False
    """The turn's action went on something that the ruleset has no verb for."""
    done: bool = False

    @property
    def legs(self) -> list[Leg]:
        return [step for step in self.steps if isinstance(step, Leg)]

    @property
    def strikes(self) -> list[Strike]:
        return [step for step in self.steps if isinstance(step, Strike)]

    @property
    def declared(self) -> bool:
        """False for someone who has only passed."""
        return bool(self.steps or self.guards or self.busy)

    @property
    def actions(self) -> int:
        """How many ways the turn's dice are split."""
        return sum(strike.extra is None for strike in self.strikes) + len(self.guards)


@rules.state(of="")
class Clock(Component):
    overt = True
    turn: int = 1
    locked: bool = False


@rules.action("lock")
class Lock(GmAction):
    """Close this turn's declarations."""


@rules.action("end")
class End(Action):
    """Have nothing more to declare this turn."""


@rules.event("locked", "Declarations are closed.")
class Locked(Event):
    pass


@rules.event("finished-declaring", "{actor} has nothing more to declare.")
class FinishedDeclaring(Event):
    actor: Name


@rules.event("action-spent", quiet=True)
class ActionSpent(Event):
    actor: Name


@rules.question("turn")
class AskTurn(Question):
    """Which turn is being declared."""


class WhichTurn(Answer):
    actor: Name | None
    round: int
    locked: bool


@rules.decide
def lock(turn: Turn, action: Lock) -> None:
    turn.emit(Locked(), TURN)


@rules.evolve
def locked(world: World, event: Locked) -> None:
    world.update(Clock, locked=True)


@rules.evolve
def finished(world: World, event: FinishedDeclaring) -> None:
    world.update(Plan, event.actor, done=True)


@rules.evolve
def spent(world: World, event: ActionSpent) -> None:
    world.update(Plan, event.actor, busy=True)


def require_unlocked(turn: Turn, rule: Rule = TURN) -> None:
    turn.require(not turn.world.get(Clock).locked, rule, TURN.refusal)


def require_not_busy(turn: Turn, actor: str) -> None:
    turn.require(
        not turn.world.get(Plan, actor).busy, TURN, "{actor} has already spent this turn's action", actor=actor
    )


def add_step(world: World, actor: str, step: Leg | Strike) -> None:
    world.update(Plan, actor, steps=(*world.get(Plan, actor).steps, step))


def unspent_celerity(look: Look, actor: str) -> int:
    """The dots that count as Dexterity: those not spent on extra actions this turn."""
    spent = sum(strike.extra == "celerity" for strike in look.world.get(Plan, actor).strikes)
    return max(look.world.get(Traits, actor).celerity - spent, 0)
