"""Attacks, and the dodge that may come before one is rolled."""

from collections.abc import Mapping
from typing import Annotated

from turnlog import Action, Event, Look, Name, Terms, Turn, Window, World, about_to_hit, about_to_hurt, was_hurt
from turnlog.toolkit import require_target
from turnlog_fengshui.book import Choices, rules, traits
from turnlog_fengshui.counter import Counter, ShotsBorrowed, shot_of
from turnlog_fengshui.falling import check_heroes, take_hit, toughness
from turnlog_fengshui.fortune import WithFortune, conclude, spend_fortune
from turnlog_fengshui.orders import DODGE, obey, orders_of
from turnlog_fengshui.shots import pay, reaction_cost, require_shot, shot_cost
from turnlog_fengshui.stakes import CalledOff, Stake, concludes
from turnlog_fengshui.swerve import Check, roll_check, telling
from turnlog_fengshui.wounds import ATTACK, Body, impairment_of, wounds_of


@rules.action("attack", rolls={"attack": 6, "fortune": 6, "up": 6})
class Attack(Action):
    """Attack one target, or several with one roll."""

    targets: tuple[Name, ...]
    stunt: Annotated[bool, "try for some effect beside the wounds; it needs an outcome of 4"] = False
    fortune: WithFortune = False


@rules.action("dodge", rolls={"attack": 6})
class Dodge(Action):
    """Answer an attack before it is rolled: 1 shot for +3 Defense."""


@rules.window("dodge", "{attacker} attacks {targets:list}.", answers=("dodge",))
class Incoming(Window):
    attacker: Name
    targets: tuple[str, ...]
    stake: Stake
    fortune: bool


@rules.event("dodged", "{actor} dodges.")
class Dodged(Event):
    actor: Name


@rules.event(
    "attacked",
    "{attacker} {hit?hits|misses} {target}, {total} against Defense {defense}"
    "{hit?, for {wounds:wound/wounds}{before? ({after} in all)}}."
    "{exceptional? The result is exceptional.}"
    "{stunt=none?| The stunt {stunt?comes off|fails: it had to beat the Defense by {stunt-needs}}.}",
    working=(
        "Attack: {terms?{terms:sum} = {total}|{total}, as reported}",
        "Defense: {defense-terms:sum} = {defense}",
        "Outcome: {total} - {defense} = {outcome}{stunt=none?|, and a stunt needs {stunt-needs}}",
        "{hit?Wounds: outcome {outcome} + damage {damage} - Toughness {toughness}{wounds? = {wounds}| leaves none}}",
    ),
    private="{attacker} {hit?hits|misses} {target} with {total}{defense? against Defense {defense}}{hit?, for "
    "{wounds:wound/wounds}}.",
    whose={"attacker": ("terms",), "target": ("defense", "defense-terms")},
)
class Attacked(Event):
    attacker: Name
    target: Name
    total: int
    defense: int
    hit: bool
    wounds: int
    outcome: int
    stunt: bool | None
    """Whether the stunt came off, if one was tried."""
    stunt_needs: int | None
    exceptional: bool
    damage: int
    toughness: int
    before: int
    after: int
    terms: Terms
    defense_terms: Terms


@rules.sum("attack", ATTACK)
def attack_value(look: Look, actor: str) -> Terms:
    """What an attacker adds to the swerve."""
    return ("attack", traits(look, actor).attack), ("impairment", -impairment_of(look, actor))


@rules.sum("defense", ATTACK)
def defense_value(look: Look, actor: str) -> Terms:
    """What an attack on this actor alone must reach, if they do not dodge."""
    return (f"{actor}'s", traits(look, actor).defense), ("impairment", -impairment_of(look, actor))


@rules.calculation("damage", ATTACK)
def damage(look: Look, actor: str) -> int:
    """What an attacker adds to the outcome of a hit."""
    return traits(look, actor).damage


@rules.calculation("several-targets", ATTACK)
def several_targets(look: Look, count: int) -> int:
    """What attacking two or more at once adds to the best Defense among them."""
    return count


@rules.calculation("stunt-outcome", ATTACK)
def stunt_outcome(look: Look, actor: str) -> int:
    """The outcome that a stunt needs."""
    return 4


@rules.calculation("dodge-bonus", DODGE)
def dodge_bonus(look: Look, actor: str) -> int:
    """What a dodge adds to Defense."""
    return 3


@rules.decide
def attack(turn: Turn, action: Attack) -> None:
    actor, targets = action.actor, action.targets
    require_shot(turn, actor)
    if not targets or len(set(targets)) < len(targets):
        turn.refuse(ATTACK, "an attack needs at least one target, and names each only once")
    for target in targets:
        require_target(turn, ATTACK, actor, target)
    pay(turn, actor, shot_cost(turn, actor, "attack"))
    if action.fortune:
        spend_fortune(turn, actor)
    launch(turn, Stake("attack", actor, targets, using="stunt" if action.stunt else None), action.fortune)


def launch(turn: Turn, stake: Stake, fortune: bool) -> None:
    """Lets the targets dodge, and then rolls. The roll is named after the kind of stake."""
    wary = [target for target in stake.targets if orders_of(turn, target).dodge != "never"]
    if wary and not turn.waives(DODGE):
        turn.open_window(Incoming(stake.actor, stake.targets, stake, fortune), DODGE, wary)
    else:
        _roll(turn, stake, fortune)


def may_dodge(look: Look, actor: str) -> bool:
    return not _out_of_shots(look, actor) or look.options(Choices).dodge_at_zero != "refused"


def _out_of_shots(look: Look, actor: str) -> bool:
    return look.world.get(Counter).running and shot_of(look, actor) <= 0


@rules.decide
def dodge(turn: Turn, action: Dodge) -> None:
    actor = action.actor
    if turn.window(Incoming) is None:
        template = 'no attack is waiting for {actor} to dodge; to be asked, give "orders dodge=ask" beforehand'
        turn.refuse(DODGE, template, actor=actor)
    template = "{actor} is on shot {shot}, with none left to dodge with; pass instead"
    turn.require(may_dodge(turn, actor), DODGE, template, actor=actor, shot=shot_of(turn, actor))
    turn.emit(Dodged(actor), DODGE)
    if not _out_of_shots(turn, actor):
        pay(turn, actor, reaction_cost(turn, actor, "dodge"), reaction=True)
    elif turn.options(Choices).dodge_at_zero == "borrow":
        turn.emit(ShotsBorrowed(actor, max(reaction_cost(turn, actor, "dodge"), 0)), DODGE)


@rules.standing_order
def dodge_as_ordered(look: Look, window: Incoming, actor: str) -> Action | None:
    return obey(orders_of(look, actor).dodge, Dodge(actor))


@rules.closes
def roll_once_answered(turn: Turn, window: Incoming, answers: Mapping[str, str]) -> None:
    dodging = tuple(actor for actor, verb in answers.items() if verb == "dodge")
    if stake := _still_on(turn, window.stake.but(dodging=dodging)):
        _roll(turn, stake, window.fortune)


def _still_on(turn: Turn, stake: Stake) -> Stake | None:
    """The attack without any target who left the game while a window was open."""
    targets = tuple(target for target in stake.targets if turn.world.kind_of(target) == "actor")
    if targets and (turn.in_play(stake.actor) or turn.action.actor == stake.actor):
        return stake if targets == stake.targets else stake.but(targets=targets)
    turn.emit(CalledOff(stake.actor, "attack"), ATTACK)
    return None


def _defense(look: Look, stake: Stake) -> tuple[int, Terms]:
    dodges = {actor: dodge_bonus(look, actor) for actor in stake.targets if actor in stake.dodging}
    values = {actor: defense_value.worked(look, actor) for actor in stake.targets}
    best = max(stake.targets, key=lambda actor: values[actor].total + dodges.get(actor, 0))
    count = len(stake.targets)
    crowd = several_targets(look, count) if count > 1 else 0
    dodge = dodges.get(best, 0)
    return values[best].total + dodge + crowd, telling((*values[best].terms, ("dodge", dodge), ("targets", crowd)))


def _roll(turn: Turn, stake: Stake, fortune: bool) -> None:
    actor = stake.actor
    defense, defense_terms = _defense(turn, stake)
    check = roll_check(turn, stake.kind, actor, telling(attack_value.worked(turn, actor).terms), defense)
    conclude(turn, stake.but(defense=defense_terms), check, fortune=fortune)


def land(turn: Turn, stake: Stake, check: Check) -> list[Attacked]:
    """Deals the wounds of an attack whose roll is final."""
    blows = []
    needs = stunt_outcome(turn, stake.actor) if stake.using == "stunt" else None
    stunt = None if needs is None else check.success and check.outcome >= needs
    would_hit = check.success and (stunt is not False or turn.options(Choices).failed_stunt == "hits")
    still_on = _still_on(turn, stake)
    for target in still_on.targets if still_on else ():
        harm, resisted, before = damage(turn, stake.actor), toughness(turn, target), wounds_of(turn, target)
        hit = would_hit and about_to_hit(turn, stake.actor, target)
        wounds = about_to_hurt(turn, stake.actor, target, max(check.outcome + harm - resisted, 0)) if hit else 0
        blow = Attacked(
            attacker=stake.actor,
            target=target,
            total=check.total,
            defense=check.difficulty,
            hit=hit,
            wounds=wounds,
            outcome=check.outcome,
            stunt=stunt,
            stunt_needs=needs,
            exceptional=check.exceptional,
            damage=harm,
            toughness=resisted,
            before=before,
            after=before + wounds,
            terms=check.terms,
            defense_terms=stake.defense,
        )
        turn.emit(blow, ATTACK)
        blows.append(blow)
        if blow.hit:
            take_hit(turn, target, wounds)
            was_hurt(turn, stake.actor, target, wounds)
    return blows


@concludes("attack")
def _attack_landed(turn: Turn, stake: Stake, check: Check) -> None:
    check_heroes(turn, [blow.target for blow in land(turn, stake, check) if blow.wounds])


@rules.evolve
def attacked(world: World, event: Attacked) -> None:
    if event.wounds:
        world.put(Body(event.after), event.target)
