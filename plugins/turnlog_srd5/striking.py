"""Attack rolls, the moments at which they can be changed, and what a hit does."""

from typing import ClassVar

import attrs

from turnlog import Event, Look, Name, Sum, Terms, Turn, Unhide, Unlisted, about_to_hit, end_effect
from turnlog.abilities import NO_STEPS, AbilityStep, Block, Expression, Frame, Moment, Task, modifiers
from turnlog.toolkit import d20
from turnlog.toolkit.grid import Placed
from turnlog_srd5.aim import COVER_BONUS, Cover, Judged, advantages, cover_of, disadvantages
from turnlog_srd5.book import FEET_A_SQUARE, creature, rules, srd
from turnlog_srd5.damage import Harm, Wound, take_damage
from turnlog_srd5.damage_rolls import Damage, dealing_for, parts_of, roll_damage, roll_more
from turnlog_srd5.deeds import deed_of
from turnlog_srd5.movement import MAP, feet_charged
from turnlog_srd5.rolling import bonus_terms, luck_of, roll_d20
from turnlog_srd5.space import feet_between
from turnlog_srd5.topics import ARMOR_CLASS, ATTACK_ROLL, Dealing, Swing

ATTACK = rules.rule(
    "attack",
    """An attack is a d20 and the arm's bonus, and hits if it meets Armor Class. A 20 always hits, and is critical; a 1
    always misses. A ranged attack has disadvantage past its normal range, and when a foe who can see the attacker and
    can act is within 5 feet. An attacker who cannot be seen has advantage and gives themselves away, and one who cannot
    see the target has disadvantage. One Attack action holds as many attacks as the sheet says. After one with a light
    melee weapon, a bonus action can strike with another, which adds no ability modifier to its damage.""",
    source=srd("Attack Rolls", "Rolling 1 or 20", "Unseen Attackers and Targets", "Ranged Attacks", "Attack"),
)


_TOLD = "{attacker} attacks {target} with {arm}: {total} against AC {ac}, {critical?a critical hit|{hit?a hit|a miss}}"


_JUDGED = (
    "{face=1?, as a 1 always is}{luck?, with {luck}}."
    "{feet=none? With no map, reach, range and cover are the GM's to judge.}"
)


@rules.event(
    "attacked",
    _TOLD + _JUDGED,
    working=[
        "Attack: {working}",
        "AC: {terms:sum}{feet=none?|, from {feet} feet}",
        "{critical-by?Critical, as {critical-by}}",
    ],
    shows=[Placed],
    private="{attacker} attacks {target} with {arm}: {total}{ac? against AC {ac}}, {critical?a critical "
    "hit|{hit?a hit|a miss}}{luck?, with {luck}}.",
    whose={"attacker": ("working", "face", "luck"), "target": ("ac", "terms")},
)
class Attacked(Event):
    attacker: Name
    target: Name
    total: int
    ac: int
    hit: bool
    critical: bool
    arm: str
    feet: int | None
    cover: Cover
    face: Unlisted[int]
    terms: Unlisted[Terms]
    working: Unlisted[str]
    critical_by: Unlisted[str]
    luck: Unlisted[str] = ""


@rules.sum("attack", ATTACK)
def attack_bonus(look: Look, attacker: str, arm: str, to_hit: int) -> Terms:
    """What is added to an attack roll."""
    return ((arm, to_hit),)


@rules.sum("ac", ATTACK)
def armor_class(look: Look, target: str, cover: Cover) -> Terms:
    """What an attack must roll."""
    return ("", creature(look, target).ac), (f"{cover} cover", COVER_BONUS[cover])


class AttackStep(AbilityStep):
    """One attack roll against each target, with this bonus."""

    attack: Expression
    damage: Damage = attrs.field(factory=dict)
    critical_on: int = 20
    hit: Block = NO_STEPS
    miss: Block = NO_STEPS

    @property
    def main_roll(self) -> str:
        return "attack"


class Strike(Task):
    frame: Frame
    is_last: bool


class Blow(Swing, Moment):
    frame: Unlisted[Frame | None] = None
    cover: Unlisted[Cover] = "none"
    distance: Unlisted[int | None] = None
    is_last: Unlisted[bool] = True
    advantage: bool = False
    disadvantage: bool = False
    cancelled: bool = False
    total: int = 0
    face: int = 0
    ac: int = 0
    parry: int = 0
    hits: bool = False
    critical: bool = False
    is_sure: Unlisted[bool] = False
    """An ability has made it a hit, whatever the total."""
    working: Unlisted[str] = ""
    luck: Unlisted[str] = ""
    critical_by: Unlisted[str] = ""
    extra: Unlisted[tuple[tuple[str | None, int, str], ...]] = ()

    def steps(self) -> Frame:
        assert self.frame is not None
        return self.frame


_TOTAL = "the attack goes from {before} to {after}"


@rules.moment(
    "about-to-attack",
    "{attacker} is about to attack {target}.",
    changes={
        "advantage": "the attack has advantage",
        "disadvantage": "the attack has disadvantage",
        "cancelled": "the attack is lost",
    },
)
class AboutToAttack(Blow):
    """An attack is about to be rolled."""

    def is_over(self, look: Look) -> bool:
        return self.cancelled


@rules.moment(
    "about-to-hit",
    "{attacker}'s {total} would hit {target}.",
    changes={"total": _TOTAL, "parry": "Armor Class is {after} higher against it", "hits": "the attack misses"},
)
class AboutToLand(Blow):
    """An attack has been rolled, and would hit. It is `critical` only if the die says so."""

    def is_over(self, look: Look) -> bool:
        return not (self.hits and _lands(self, _armor(look, self).total))


@rules.moment(
    "about-to-miss", "{attacker}'s {total} would miss {target}.", changes={"total": _TOTAL, "hits": "the attack hits"}
)
class AboutToMiss(Blow):
    """An attack has been rolled, and would miss."""

    def is_over(self, look: Look) -> bool:
        return self.hits or _lands(self, self.ac)


@rules.moment("hit", "{attacker} has hit {target}.")
class Hit(Blow):
    """An attack has hit, and its damage is yet to be rolled. The step `extra` adds to that."""


def _armor(look: Look, blow: Blow) -> Sum:
    ac, terms = armor_class.worked(look, blow.target, blow.cover)
    cover = COVER_BONUS[blow.cover]
    more = (*modifiers(look, ARMOR_CLASS, blow).terms(ac - cover), *([("a parry", blow.parry)] if blow.parry else []))
    return Sum(ac + sum(number for _, number in more), (*terms, *more))


def armor_against(look: Look, swing: Swing) -> int:
    """With no cover."""
    return modifiers(look, ARMOR_CLASS, swing).applied_to(armor_class(look, swing.target, "none"))


@rules.stands("ac")
def usual_armor_class(look: Look, actor: str) -> int:
    return modifiers(look, ARMOR_CLASS, Swing("", actor)).applied_to(creature(look, actor).ac)


def _lands(blow: Blow, ac: int) -> bool:
    return blow.is_sure or blow.critical or (blow.face != 1 and blow.total >= ac)


@rules.step("attack")
def attack_each(turn: Turn, step: AttackStep, frame: Frame) -> None:
    last = len(frame.targets)
    turn.then(*(Strike(frame.but(targets=(each,)), n == last) for n, each in enumerate(frame.targets, 1)))


def ability_behind(look: Look, frame: Frame, melee: bool) -> d20.Ability:
    """A stat block gives only the bonus, so it is whichever ability explains that."""
    bonus = frame.step(look).attack.written
    likely: tuple[d20.Ability, d20.Ability] = ("str", "dex") if melee else ("dex", "str")
    if type(bonus) is not int:
        return likely[0]
    modifier = bonus - creature(look, frame.actor).proficiency
    return min(likely, key=lambda each: d20.ability_modifier(look, frame.actor, each) != modifier)


@rules.task("strike")
def strike(turn: Turn, task: Strike) -> None:
    frame, (target,) = task.frame, task.frame.targets
    actor, line, deed = frame.actor, frame.facts.get("line", {}), deed_of(turn, task.frame)
    if not (turn.in_play(actor) and (turn.in_play(target) or turn.is_down(target))):
        return
    feet = feet_between(turn, actor, target) if line.get("feet") is None else line["feet"]
    melee, is_spell = deed.is_melee(feet), not deed.is_attack or (deed.is_arm and bool(line.get("cast")))
    is_from_elsewhere = deed.details.remote
    blow = AboutToAttack(
        actor,
        target,
        deed.name,
        weapon=not is_spell and "spell" not in deed.details.properties,
        spell=is_spell or "spell" in deed.details.properties,
        melee=melee or is_from_elsewhere,
        ranged=not (melee or is_from_elsewhere),
        feet=feet or 0,
        close=melee if feet is None else feet <= FEET_A_SQUARE,
        ability=frame.values.get("strikes-with") or ability_behind(turn, frame, melee),
        properties=deed.details.properties,
        two_handed="two-handed" in deed.details.properties or bool(line.get("two-handed")),
        offhand=bool(line.get("offhand")),
        opportunity=bool(line.get("opportunity")),
        magical=bool(frame.values.get("is-magical")),
        charged=turn.fields(Judged).charged or feet_charged(turn, actor, target),
        frame=frame,
        cover=line.get("cover") or ("none" if is_from_elsewhere else cover_of(MAP.sight(turn, actor, target))),
        distance=feet,
        is_last=task.is_last,
    )
    turn.reach(blow)


@rules.task("about-to-attack")
def roll_to_hit(turn: Turn, task: AboutToAttack) -> None:
    actor, target, frame = task.attacker, task.target, task.steps()
    if task.cancelled or not turn.in_play(actor) or turn.is_down(actor):
        return
    step, line, found = frame.step(turn), frame.facts.get("line", {}), modifiers(turn, ATTACK_ROLL, task)
    helps = {
        "the GM's word": target in line.get("advantage", ()),
        "an ability": task.advantage,
        **advantages(turn, task),
    }
    hinders = {"the GM's word": target in line.get("disadvantage", ()), "an ability": task.disadvantage}
    luck = luck_of(found, helps, hinders | dict(disadvantages(turn, task, deed_of(turn, frame), task.distance)))
    lowest, always = min((step.critical_on, *found.giving("critical-on").values())), found.giving("critical")
    terms = attack_bonus.worked(turn, actor, task.name, step.attack.whole(turn, frame.variables(turn))).terms
    terms = (*terms, *bonus_terms(turn, "attack", actor, line.get("bonus", 0)))
    total, face, working = roll_d20(turn, "attack", actor, terms, found, luck, repeats=not task.is_last)
    face = face or total - int(sum(number for _, number in terms))
    if helps["help"]:
        end_effect(turn, actor, "helped", "it has been used", ATTACK)
        end_effect(turn, target, "distracted", "it has been used", ATTACK)
    if turn.is_hidden(actor):
        turn.carry_out(Unhide(actor))
    is_natural, has, lacks = lowest <= face <= 20, any(luck[0].values()), any(luck[1].values())
    why = f"the die is a {face}" if is_natural else next((_critical_cause(target, each) for each in always), "")
    blow = task.but(
        total=total, face=face, working=working, luck=d20.luck_in_words(*luck), critical=is_natural, critical_by=why
    )
    blow = blow.but(advantage=has and not lacks, disadvantage=lacks and not has, ac=int(_armor(turn, blow).total))
    turn.reach(AboutToLand(**vars(blow.but(hits=True))) if _lands(blow, blow.ac) else AboutToMiss(**vars(blow)))


def _critical_cause(target: str, label: str) -> str:
    return f"{target} is {label}, and within 5 feet" if label.islower() else f"{label} makes it so"


@rules.task("about-to-miss")
def miss_stands(turn: Turn, task: AboutToMiss) -> None:
    if task.is_over(turn):
        turn.reach(AboutToLand(**vars(task.but(is_sure=task.hits, hits=True))))
    else:
        _tell(turn, task, hit=False)


@rules.task("about-to-hit")
def hit_stands(turn: Turn, task: AboutToLand) -> None:
    _tell(turn, task, not task.is_over(turn) and about_to_hit(turn, task.attacker, task.target))


def _tell(turn: Turn, blow: Blow, hit: bool) -> None:
    (ac, terms), why, frame = _armor(turn, blow), blow.critical_by if hit else "", blow.steps()
    told = (blow.name, blow.distance, blow.cover, blow.face, terms, blow.working, why, blow.luck)
    turn.emit(Attacked(blow.attacker, blow.target, blow.total, int(ac), hit, bool(why), *told), ATTACK)
    if hit:
        turn.reach(Hit(**vars(blow.but(critical=bool(why)))))
    elif steps := frame.step(turn).miss:
        turn.then(frame.going_on(steps, line={}))


def dealing_of(look: Look, blow: Blow) -> Dealing:
    shared = {name: vars(blow)[name] for name in ("weapon", "spell", "melee", "ranged", "ability", "properties")}
    held = {"two_handed": blow.two_handed, "offhand": blow.offhand, "critical": blow.critical}
    return dealing_for(look, blow.steps(), blow.target).but(attack=True, **shared, **held)


@rules.task("hit")
def deal_damage(turn: Turn, task: Hit) -> None:
    frame = task.steps()
    step, line = frame.step(turn), frame.facts.get("line", {})
    if line.get("damage") is None:
        harms = roll_damage(turn, frame, step.damage, dealing_of(turn, task), line.get("extra"))
    else:
        harms = [Harm(_own_type(turn, task), line["damage"], "")]
    harms += [Harm(*each) for each in task.extra]
    then = frame.going_on(step.hit, line={}, critical=task.critical, charged=task.charged) if step.hit else None
    if not harms:
        turn.then(*filter(None, [then]))
        return
    shared = {name: vars(task)[name] for name in ("critical", "weapon", "spell", "melee", "ranged", "close", "magical")}
    wound = Wound(task.attacker, task.target, name=task.name, attack=True, then=then, **shared)
    material = deed_of(turn, frame).details.material
    take_damage(turn, wound.but(material=material, knock_out=bool(line.get("knock-out")) and task.melee), harms)


def _own_type(look: Look, blow: Blow) -> str | None:
    parts = parts_of(look, blow.steps(), blow.steps().step(look).damage)
    return parts[0][0] if parts else None


class ExtraStep(AbilityStep):
    """At the moment `hit`: more damage, whose dice a critical hit doubles too."""

    needs_a_moment: ClassVar[bool] = True
    extra: Damage


@rules.step("extra")
def add_damage(turn: Turn, step: ExtraStep, frame: Frame) -> None:
    ability, hit = frame.ability(turn), turn.next_task(Hit)
    # Damage that was rolled elsewhere has in it all that applies itself.
    if hit is None or (hit.steps().facts.get("line", {}).get("damage") is not None and not ability.is_a_reaction):
        return
    parts, dealing = parts_of(turn, frame, step.extra, _own_type(turn, hit)), dealing_of(turn, hit)
    harms = [tuple(roll_more(turn, ability, dealing, type_, dice)) for type_, dice in parts]
    turn.change_task(Hit, extra=(*hit.extra, *harms))
