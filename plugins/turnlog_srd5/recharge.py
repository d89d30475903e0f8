"""Abilities that come back on a die."""

from turnlog import Component, Event, Look, Name, Turn, TurnStarted, World, fold
from turnlog_srd5.arms import ARM
from turnlog_srd5.book import rules
from turnlog_srd5.deeds import Deed

rules.roll("recharge", 6)


@rules.carry
class Discharged(Component):
    fleeting = True
    arms: tuple[tuple[str, int], ...] = ()
    """Each with the face that recharges it."""


@rules.event("discharged", quiet=True)
class ArmDischarged(Event):
    actor: Name
    arms: tuple[tuple[str, int], ...]


@rules.event(
    "recharge-rolled", "{actor}'s {arm} {ready?recharges|does not recharge}: {die}, and it needs {needs}.", private=""
)
class RechargeRolled(Event):
    actor: Name
    arm: str
    die: int
    needs: int
    ready: bool


def is_charged(look: Look, deed: Deed) -> bool:
    spent = look.world.get(Discharged, deed.held.bearer).arms if deed.details.recharge else ()
    return all(fold(name) != fold(deed.details.recharges_with or deed.name) for name, _ in spent)


def discharge(turn: Turn, deed: Deed) -> None:
    if needs := deed.details.recharge:
        actor = deed.held.bearer
        turn.require(is_charged(turn, deed), ARM, actor=actor, arm=deed.name)
        spent = {**dict(turn.world.get(Discharged, actor).arms), deed.details.recharges_with or deed.name: needs}
        turn.emit(ArmDischarged(actor, tuple(spent.items())), ARM)


def recharge_all(turn: Turn, actor: str) -> None:
    if turn.world.get(Discharged, actor).arms:
        turn.emit(ArmDischarged(actor, ()), ARM)


@rules.listen
def roll_to_recharge(turn: Turn, event: TurnStarted) -> None:
    actor = event.actor
    for name, needs in turn.world.get(Discharged, actor).arms:
        (die,) = turn.roll("recharge", 1, 6, by=actor)
        turn.emit(RechargeRolled(actor, name, die, needs, die >= needs), ARM)


@rules.evolve
def discharged(world: World, event: ArmDischarged) -> None:
    world.put(Discharged(event.arms), event.actor)


@rules.evolve
def recharged(world: World, event: RechargeRolled) -> None:
    if event.ready:
        world.put(
            Discharged(tuple(each for each in world.get(Discharged, event.actor).arms if each[0] != event.arm)),
            event.actor,
        )
