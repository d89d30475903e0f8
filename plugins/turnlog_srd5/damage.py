"""Taking damage, and the moments on the way."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from turnlog import (
    Component,
    Effect,
    Event,
    Look,
    Name,
    Turn,
    TurnStarted,
    Unlisted,
    World,
    about_to_hurt,
    change_sheet,
    restore_health,
    start_effect,
    was_hurt,
)
from turnlog.abilities import Frame, Modifiers, Moment, modifiers
from turnlog_srd5.book import DAMAGE_TYPES, Vitals, creature, hp_of, rules, srd
from turnlog_srd5.dying import DYING, drop, max_hp
from turnlog_srd5.saves import shake
from turnlog_srd5.shapes import shed_shape
from turnlog_srd5.topics import DAMAGE_TAKEN, Suffering

DAMAGE = rules.rule(
    "damage",
    """A critical hit rolls all its damage dice twice. Each type is then taken apart, after any halving for a save and
    any other change: immunity leaves none, resistance halves it, rounding down, and vulnerability doubles it.
    Temporary hit points go first. They never add up: the larger amount stands (reading: the bearer may choose). Healing
    stops at the maximum.""",
    source=srd(
        "Damage Rolls", "Critical Hits", "Damage Resistance and Vulnerability", "Healing", "Temporary Hit Points"
    ),
    waivable=False,
)


class Harm(NamedTuple):
    type: str | None
    amount: int
    working: str = ""


@rules.event(
    "damaged",
    "{target} takes {damage?{damage}|no} damage{types? ({types:list})}"
    "{damage?, and has {hp:hit point/hit points}{temp-hp? and {temp-hp} temporary}}.",
    working=["{steps}", "{damage?Hit points: {before} - {damage}{absorbed? + {absorbed} temporary} leaves {hp}}"],
    public="{target} takes {damage} damage, and has {hp:hit point/hit points}.",
    private="{target} takes {damage?{damage}|no} damage{types? ({types:list})}{damage?{hp=none?|, and has {hp:hit"
    " point/hit points}}}.",
    whose={"target": ("hp", "temp-hp", "before", "absorbed", "types")},
)
class Damaged(Event):
    target: Name
    damage: int
    hp: int
    temp_hp: int
    types: tuple[str, ...]
    before: Unlisted[int]
    absorbed: Unlisted[int]
    steps: Unlisted[str]
    felt: Unlisted[tuple[str, ...]] = ()
    """The types that did any harm."""


@rules.calculation("damage-taken", DAMAGE)
def damage_taken(look: Look, target: str, amount: int) -> int:
    """What a creature takes from one blow, before its resistances."""
    return amount


def _by_type(harms: Sequence[Harm]) -> Mapping[str | None, Harm]:
    merged: dict[str | None, Harm] = {}
    for harm in harms:
        old = merged.get(harm.type)
        merged[harm.type] = (
            Harm(harm.type, old.amount + harm.amount, f"{old.working} + {harm.working}") if old else harm
        )
    return merged


class Wound(Moment):
    """`source` is None for damage that is no one's."""

    source: Name | None
    target: Name
    amount: int = 0
    types: tuple[str, ...] = ()
    name: str = ""
    magical: bool = False
    critical: bool = False
    attack: bool = False
    weapon: bool = False
    spell: bool = False
    melee: bool = False
    ranged: bool = False
    close: bool = False
    dropped: bool = False
    outright: bool = False
    hp_left: int = 0
    lingers: bool = False
    harms: Unlisted[tuple[tuple[str | None, int, str], ...]] = ()
    material: Unlisted[str] = ""
    knock_out: Unlisted[bool] = False
    over: Unlisted[int] = 0
    then: Unlisted[Frame | None] = None
    """The steps that follow, which are told what was dealt."""


@rules.moment(
    "about-to-hurt",
    "{target} is about to take {amount} damage.",
    about="target",
    changes={"amount": "the damage goes from {before} to {after}"},
)
class AboutToWound(Wound):
    """Damage has been rolled. `amount` is all of it, after any save and before resistance."""

    def is_over(self, look: Look) -> bool:
        return self.amount <= 0


@rules.moment(
    "about-to-drop",
    "{target} is about to drop.",
    about="target",
    changes={"hp-left": "they are left with {after:hit point/hit points}", "lingers": "they do not die yet"},
)
class AboutToDrop(Wound):
    """The `amount` that was taken has left no hit points. It is `outright` if it would kill a hero at once."""

    def is_over(self, look: Look) -> bool:
        return self.hp_left > 0


@rules.moment("was-hurt", "{target} has taken damage.", about="target")
class Wounded(Wound):
    """The `amount` has been taken, and anyone whom it `dropped` has fallen."""


class Taken(Component):
    """The types of damage that someone has taken since their latest turn began, and in the round before that."""

    fleeting = True
    lately: tuple[str, ...] = ()
    before: tuple[str, ...] = ()


def guard_against(look: Look, facts: Suffering) -> tuple[Modifiers, bool, bool, bool]:
    """What abilities do to it, and whether they are immune, resistant and vulnerable."""
    sheet, found = creature(look, facts.target), modifiers(look, DAMAGE_TAKEN, facts)
    lacks = (
        () if facts.magical else ("magical", *(each for each in ("silvered", "adamantine") if each != facts.material))
    )
    names = {facts.type, *(f"non{each}-{facts.type}" for each in lacks)}
    guards = ((sheet.immune, "immune"), (sheet.resist, "resist"), (sheet.vulnerable, "vulnerable"))
    immune, resists, vulnerable = (not names.isdisjoint(own) or bool(found.giving(option)) for own, option in guards)
    return found, immune, resists, vulnerable


def _after_any_save(harm: Harm, halved: bool) -> Harm:
    amount = max(harm.amount, 0)
    rolled = f"{harm.working} = {amount}" if harm.working else str(amount)
    working = f"{(harm.type or 'damage').capitalize()}: {rolled}"
    if halved:
        return Harm(harm.type, amount // 2, f"{working}, halved by the save to {amount // 2}")
    return Harm(harm.type, amount, working)


def take_damage(turn: Turn, wound: Wound, harms: Sequence[Harm], halved: bool = False) -> None:
    """It asks for tasks, so the damage is not yet taken when it returns."""
    parts = [_after_any_save(harm, halved) for harm in _by_type(harms).values()]
    types, amount = tuple(part.type for part in parts if part.type), sum(part.amount for part in parts)
    turn.reach(AboutToWound(**vars(wound.but(amount=amount, types=types, harms=tuple(map(tuple, parts))))))


def _guard(look: Look, wound: Wound, type_: str | None) -> tuple[Modifiers, bool, bool, bool]:
    facts = Suffering(
        wound.target, wound.source, type_ or "", wound.magical, wound.attack, wound.spell, wound.material or ""
    )
    return guard_against(look, facts)


def _scaled(parts: list[Harm], amount: int) -> list[Harm]:
    """What an ability has done to the whole is shared among its types."""
    total = sum(part.amount for part in parts)
    if amount == total:
        return parts
    shares = [part.amount * amount // total if total else 0 for part in parts]
    shares[0] += amount - sum(shares)
    return [Harm(part.type, n, f"{part.working}, changed to {n}") for part, n in zip(parts, shares, strict=True)]


def _changed(look: Look, wound: Wound, parts: list[Harm]) -> Iterator[Harm]:
    """A change to the whole blow falls on its first type that can hurt, and any rest of a reduction on the next."""
    total = sum(part.amount for part in parts)
    change = int(damage_taken(look, wound.target, total)) - total
    for part in parts:
        if change and not _guard(look, wound, part.type)[1]:
            amount = max(part.amount + change, 0)
            change -= amount - part.amount
            yield Harm(part.type, amount, f"{part.working}, changed to {amount}")
        else:
            yield part


def _suffered(turn: Turn, wound: Wound, harm: Harm) -> Harm:
    found, immune, resists, vulnerable = _guard(turn, wound, harm.type)
    amount, steps = harm.amount, [harm.working]
    if absorbs := next(iter(found.giving("absorb")), None):
        restore_health(turn, wound.target, amount, DAMAGE)
        return Harm(harm.type, 0, f"{harm.working}, which {absorbs} turns to healing")
    if immune:
        return Harm(harm.type, 0, f"{harm.working}, to which {wound.target} is immune")
    for label, change in found.terms(amount):
        steps.append(f"changed by {label} to {(amount := max(amount + int(change), 0))}")
    if resists:
        cause = "".join(f" from {label}" for label in list(found.giving("resist"))[:1])
        steps.append(f"halved by resistance{cause} to {(amount := amount // 2)}")
    if vulnerable:
        steps.append(f"doubled by vulnerability to {(amount := amount * 2)}")
    found.use_up(turn)
    return Harm(harm.type, amount, ", ".join(steps))


@rules.task("about-to-hurt")
def wound_lands(turn: Turn, task: AboutToWound) -> None:
    source, target = task.source, task.target
    if not turn.world.kind_of(target):
        return
    parts = _scaled([Harm(*each) for each in task.harms], max(task.amount, 0))
    parts = [_suffered(turn, task, part) for part in _changed(turn, task, parts)]
    parts = [part._replace(amount=about_to_hurt(turn, source, target, part.amount, part.type)) for part in parts]
    damage, vitals = sum(part.amount for part in parts), turn.world.get(Vitals, target)
    absorbed = min(vitals.temp_hp, damage)
    left, steps = vitals.hp - (damage - absorbed), "; ".join(part.working for part in parts)
    felt = tuple(part.type for part in parts if part.type and part.amount)
    turn.emit(
        Damaged(target, damage, max(left, 0), vitals.temp_hp - absorbed, task.types, vitals.hp, absorbed, steps, felt),
        DAMAGE,
    )
    then = task.then and task.then.but(facts={**task.then.facts, "dealt": damage, "last_dealt": parts[-1].amount})
    wound = vars(task.but(amount=damage, types=felt, then=then, over=max(-left, 0), dropped=left <= 0 < vitals.hp))
    if left <= 0 < damage and (turn.in_play(target) or turn.is_down(target)):
        if turn.is_down(target):
            _fall(turn, Wound(**wound))
        elif shed_shape(turn, target):
            _go_on(turn, Wound(**wound).but(dropped=False))
            if left:
                take_damage(turn, Wound(source, target, magical=True), [Harm(None, -left, f"{-left} left over")])
        else:
            turn.reach(AboutToDrop(**wound).but(outright=-left >= max_hp(turn, target)))
    else:
        _go_on(turn, Wound(**wound))


@rules.task("about-to-drop")
def drop_stands(turn: Turn, task: AboutToDrop) -> None:
    if task.hp_left > 0:
        change_sheet(turn, task.target, DYING, hp=task.hp_left)
        _go_on(turn, task.but(dropped=False))
    elif task.lingers and not task.knock_out:
        if not turn.effect(task.target, "unconscious"):
            start_effect(turn, task.target, Effect("unconscious", task.target), DYING)
        _go_on(turn, task)
    else:
        _fall(turn, task)


def _fall(turn: Turn, wound: Wound) -> None:
    drop(turn, wound.target, wound.over, was_up=wound.dropped, critical=wound.critical, knock_out=wound.knock_out)
    _go_on(turn, wound)


def _go_on(turn: Turn, wound: Wound) -> None:
    if wound.amount:
        shake(turn, wound.target, wound.amount if hp_of(turn, wound.target) else 0)
        was_hurt(turn, wound.source, wound.target, wound.amount, next(iter(wound.types), None))
        turn.reach(Wounded(**vars(wound.but(then=None))))
    if wound.then:
        turn.then(wound.then)


def _hurt(turn: Turn, target: str, amount: int, type_: str | None) -> None:
    take_damage(turn, Wound(None, target, magical=True), [Harm(type_, amount)])


rules.health("hp", max_hp, hurts=_hurt, types=DAMAGE_TYPES, mortal=True, exact=True, told_by=Damaged)


@rules.upgrade("damaged", since=3)
def with_what_was_felt(old: dict[str, Any]) -> dict[str, Any]:
    return {**old, "felt": old["types"] if old["scorched"] else ()}


@rules.evolve
def damaged(world: World, event: Damaged) -> None:
    world.update(Vitals, event.target, hp=event.hp, temp_hp=event.temp_hp)
    taken = world.get(Taken, event.target)
    if new := tuple(each for each in event.felt if each not in taken.lately):
        world.put(taken.but(lately=taken.lately + new), event.target)


@rules.evolve
def new_round_of_wounds(world: World, event: TurnStarted) -> None:
    if taken := world.find(Taken, event.actor):
        world.drop(Taken, event.actor)
        if taken.lately:
            world.put(Taken((), taken.lately), event.actor)
