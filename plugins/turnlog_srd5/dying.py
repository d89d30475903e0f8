"""What happens at 0 hit points."""

from typing import Annotated

from turnlog import (
    Action,
    ActorAdded,
    ActorDown,
    ActorReturned,
    ActorUp,
    Between,
    Component,
    Corrected,
    Count,
    Effect,
    Event,
    Look,
    Name,
    Sparse,
    Terms,
    Turn,
    TurnStarted,
    Unlisted,
    World,
    change_sheet,
    end_effect,
    start_effect,
)
from turnlog.abilities import modifiers
from turnlog.toolkit import Downfall
from turnlog.toolkit.d20 import HALF_HEALTH, POOR_SAVES
from turnlog_srd5.book import Build, Vitals, creature, exhaustion, hp_of, rules, srd
from turnlog_srd5.checks import make_check
from turnlog_srd5.movement import require_beside
from turnlog_srd5.rolling import Bonus, bonus_terms, luck_of, roll_d20
from turnlog_srd5.saves import save_bonus
from turnlog_srd5.topics import SAVING_THROW, SaveFacts
from turnlog_srd5.turns import ORDER, pay

DYING = rules.rule(
    "dying",
    """At 0 hit points a hero falls unconscious and anyone else dies, unless a melee attacker chose to knock them out.
    Damage left over that reaches the hit point maximum kills outright. Each turn, a dying hero rolls a d20: 10 or more
    is a success, a 1 is two failures, and a 20 gives back 1 hit point. Three successes make them stable, as does a DC
    10 Medicine check, and three failures kill. Damage is a failure, or two from a critical hit. Any healing wakes them.
    A save that is not declared is rolled by their `end`, and on a 20 their turn goes on.""",
    source=srd("Dropping to 0 Hit Points", "Death Saving Throws", "Stabilizing a Creature", "Knocking a Creature Out"),
    refusal="{actor} is not dying",
)

DC, ENOUGH = 10, 3
Tally = Annotated[int, Between(0, ENOUGH)]


@rules.state(lasts=True)
class Dying(Component):
    fleeting = True
    death_successes: Sparse[Tally] = 0
    death_failures: Sparse[Tally] = 0
    stable: Sparse[bool] = False
    wakes_in: Sparse[Annotated[Count, "hours until someone stable regains 1 hit point, once that is rolled"]] = 0


class RolledThisTurn(Component):
    fleeting = True


@rules.action("death-save", rolls={"death-save": 20}, when_down=True)
class DeathSave(Action):
    """Make this turn's death saving throw."""

    advantage: bool = False
    bonus: Bonus = 0


@rules.action("stabilize", rolls={"check": 20}, anywhere=True)
class Stabilize(Action):
    """Use your action on first aid for someone beside you who is dying."""

    target: Name


_TALLY = "{successes:success/successes} and {failures:failure/failures}"


@rules.event(
    "death-saved",
    "{actor} rolls {total} on a death save{revived?, and regains 1 hit point|, which makes " + _TALLY + "}.",
    working="{working}",
    private="{actor} makes a death save.",
)
class DeathSaved(Event):
    actor: Name
    successes: int
    failures: int
    total: int
    revived: bool
    working: Unlisted[str]


@rules.event("nearer-death", "Hurt at 0 hit points, {actor} now has " + _TALLY + ".", private="")
class NearerDeath(Event):
    actor: Name
    successes: int
    failures: int


@rules.event("stabilized", "{actor} is stable.")
class Stabilized(Event):
    actor: Name


@rules.event("killed-outright", "The {over} damage left over reaches {actor}'s maximum of {most}.", private="")
class KilledOutright(Event):
    actor: Name
    over: int
    most: int


@rules.event("held-to-maximum", "{actor}'s hit points are held to their maximum of {hp}.", private="")
class HeldToMaximum(Event):
    actor: Name
    hp: int


@rules.calculation("max-hp", DYING)
def max_hp(look: Look, actor: str) -> int:
    """The hit point maximum."""
    most = creature(look, actor).max_hp or hp_of(look, actor)
    return max(most // 2, 1) if exhaustion(look, actor) >= HALF_HEALTH else most


@rules.sum("death-save", DYING)
def death_save_bonus(look: Look, actor: str) -> Terms:
    """What is added to a death saving throw."""
    return ()


def is_dying(look: Look, actor: str) -> bool:
    is_helpless = look.in_play(actor) and not hp_of(look, actor) and creature(look, actor).hero
    return is_helpless and not look.world.get(Dying, actor).stable


def owes_a_save(look: Look, actor: str) -> bool:
    return is_dying(look, actor) and not look.world.find(RolledThisTurn, actor)


def _is_dead(look: Look, actor: str) -> bool:
    return not look.world.get(Dying, actor).stable


downfall = Downfall(
    rules,
    DYING,
    "hp",
    lambda look, actor: not hp_of(look, actor) and not (creature(look, actor).hero and look.in_play(actor)),
    lambda look, actor: "dies" if _is_dead(look, actor) else "is knocked out",
    is_dead=_is_dead,
)


def drop(turn: Turn, actor: str, over: int, *, was_up: bool, critical: bool = False, knock_out: bool = False) -> None:
    """What damage does to someone whom it leaves at 0, with `over` to spare."""
    hero, most, dying = creature(turn, actor).hero, max_hp(turn, actor), turn.world.get(Dying, actor)
    if knock_out and was_up:
        turn.emit(Stabilized(actor), DYING)
    elif hero and over >= most:
        turn.emit(KilledOutright(actor, over, most), DYING)
        hero = False
    elif hero and not was_up:
        failures = min(dying.death_failures + 1 + critical, ENOUGH)
        turn.emit(NearerDeath(actor, dying.death_successes, failures), DYING)
        hero = failures < ENOUGH
    elif dying.stable:
        change_sheet(turn, actor, DYING, stable=False)
    if not hero:
        downfall.fall(turn, actor)
    elif was_up:
        _fall_unconscious(turn, actor)


def _fall_unconscious(turn: Turn, actor: str) -> None:
    turn.emit(ActorDown(actor, "drops to 0 hit points"), DYING)
    start_effect(turn, actor, Effect("unconscious"), DYING)


def roll_death_save(turn: Turn, actor: str, advantage: bool = False, bonus: int | str = 0) -> None:
    terms = (*save_bonus.worked(turn, actor, None).terms, *death_save_bonus.worked(turn, actor).terms)
    terms = (*terms, *bonus_terms(turn, "death-save", actor, bonus))
    found = modifiers(turn, SAVING_THROW, SaveFacts(actor, None, "death", DC))
    luck = luck_of(found, {"the GM's word": advantage}, {"exhaustion": exhaustion(turn, actor) >= POOR_SAVES})
    total, face, working = roll_d20(turn, "death-save", actor, terms, found, luck)
    face, dying = face or total - int(sum(number for _, number in terms)), turn.world.get(Dying, actor)
    if face == 20:
        turn.emit(DeathSaved(actor, 0, 0, total, True, working), DYING)
        change_sheet(turn, actor, DYING, hp=1)
        return
    lost = 2 if face == 1 else int(total < DC)
    successes, failures = min(dying.death_successes + (not lost), ENOUGH), min(dying.death_failures + lost, ENOUGH)
    turn.emit(DeathSaved(actor, successes, failures, total, False, working), DYING)
    if failures == ENOUGH:
        downfall.fall(turn, actor)
    elif successes == ENOUGH:
        turn.emit(Stabilized(actor), DYING)


@rules.decide
def death_save(turn: Turn, action: DeathSave) -> None:
    actor = action.actor
    if not is_dying(turn, actor):
        turn.refuse(DYING, actor=actor)
    if ORDER.started(turn) and not turn.ended:
        ORDER.require_turn(turn, actor)
        turn.require(owes_a_save(turn, actor), DYING, "{actor} has no death save to make in this turn", actor=actor)
    roll_death_save(turn, actor, action.advantage, action.bonus)


@rules.decide
def stabilize(turn: Turn, action: Stabilize) -> None:
    if not is_dying(turn, action.target):
        turn.refuse(DYING, actor=action.target)
    require_beside(turn, action.actor, action.target)
    pay(turn, action.actor, "action")
    if make_check(turn, "check", action.actor, "medicine", DC).success:
        turn.emit(Stabilized(action.target), DYING)


@ORDER.before_end
def _revives_on_an_owed_save(turn: Turn, actor: str) -> bool:
    if not owes_a_save(turn, actor):
        return False
    roll_death_save(turn, actor)
    return hp_of(turn, actor) > 0


@rules.listen_in_every_game
def added(turn: Turn, event: ActorAdded) -> None:
    actor, most = event.actor, creature(turn, event.actor).max_hp
    if turn.world.get(Build, actor).class_:
        return  # The class gives them their hit points.
    if most is None:
        change_sheet(turn, actor, DYING, given=True, max_hp=max(hp_of(turn, actor), 1))
    elif not turn.was_given(actor, "hp"):
        change_sheet(turn, actor, DYING, hp=most)
    elif hp_of(turn, actor) > most:
        turn.refuse(DYING, "{actor}'s hp is above their max-hp of {most}", actor=actor, most=most)
    keep_in_step(turn, actor)


@rules.listen_in_every_game
def corrected(turn: Turn, event: Corrected) -> None:
    changed = {field.rpartition(".")[2] for field in event.values}
    if turn.world.kind_of(event.name) == "actor" and changed & {"hp", "max-hp", "exhaustion"}:
        keep_in_step(turn, event.name)


@rules.listen_in_every_game
def raised(turn: Turn, event: ActorReturned) -> None:
    end_effect(turn, event.actor, "unconscious", rule=DYING)


def keep_in_step(turn: Turn, actor: str) -> None:
    """Hit points are held to their maximum, and a hero is unconscious just while they have none."""
    hp = hp_of(turn, actor)
    if hp > (most := max_hp(turn, actor)):
        turn.emit(HeldToMaximum(actor, most), DYING)
    if hp and turn.world.get(Dying, actor) != Dying():
        change_sheet(turn, actor, DYING, death_successes=0, death_failures=0, stable=False, wakes_in=0)
    if hp and turn.in_play(actor) and turn.is_down(actor):
        turn.emit(ActorUp(actor, "comes to"), DYING)
        end_effect(turn, actor, "unconscious", rule=DYING)
    if hp and turn.effects(actor):
        end_effect(turn, actor, "unconscious", "they have hit points again", DYING, only=Effect("unconscious", actor))
    if not hp and creature(turn, actor).hero and turn.in_play(actor) and not turn.is_down(actor):
        _fall_unconscious(turn, actor)


@rules.evolve
def held(world: World, event: HeldToMaximum) -> None:
    world.update(Vitals, event.actor, hp=event.hp)


@rules.evolve
def tallied(world: World, event: DeathSaved | NearerDeath) -> None:
    world.put(Dying(event.successes, event.failures), event.actor)
    if isinstance(event, DeathSaved):
        world.put(RolledThisTurn(), event.actor)


@rules.evolve
def stable(world: World, event: Stabilized) -> None:
    world.put(Dying(stable=True), event.actor)


@rules.evolve
def killed(world: World, event: KilledOutright) -> None:
    world.drop(Dying, event.actor)


@rules.evolve
def fell(world: World, event: ActorDown) -> None:
    """The first save is for the next turn that they start at 0."""
    world.put(RolledThisTurn(), event.actor)


@rules.evolve
def new_turn(world: World, event: TurnStarted) -> None:
    if world.find(RolledThisTurn, event.actor):
        world.drop(RolledThisTurn, event.actor)
