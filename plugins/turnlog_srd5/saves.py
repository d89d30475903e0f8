"""Saving throws."""

from typing import Annotated, cast

from turnlog import (
    Action,
    Checked,
    Effect,
    Event,
    Look,
    Name,
    StartEffect,
    Terms,
    Turn,
    Unlisted,
    end_effect,
    fold,
    keyword,
)
from turnlog.abilities import Frame, Moment, Task, can_change, modifiers
from turnlog.toolkit import d20
from turnlog.toolkit.d20 import POOR_SAVES, Ability, Scores
from turnlog_srd5.book import ABILITY_NAMES, exhaustion, rules, srd
from turnlog_srd5.checks import ABILITIES, PLAIN, USUAL_DC, Luck, skill_named, usual_check
from turnlog_srd5.concentration import LEAST_DC, Focus, let_go
from turnlog_srd5.rolling import Bonus, bonus_terms, luck_of, roll_d20
from turnlog_srd5.topics import SAVING_THROW, SaveFacts

SAVE = rules.rule(
    "save",
    """A saving throw is a d20 and the creature's bonus for that save, or else its ability modifier, and succeeds if it
    meets the DC. A 1 or a 20 means nothing special. Someone who fails may be asked about an
    ability that would change that.""",
    source=srd("Saving Throws"),
    waivable=False,
)


@rules.action("save", rolls={"save": 20}, anytime=True, when_down=True)
class Save(Action):
    """Make a saving throw. It takes no action."""

    ability: Ability
    dc: int
    advantage: bool = False
    disadvantage: bool = False
    bonus: Bonus = 0
    magical: Annotated[bool, "it is against magic"] = False
    against: Annotated[tuple[str, ...], "the conditions or types of damage at stake, as poison"] = ()


_SAVED = "{actor} {success?makes|fails} {ability=int?an|a} {name} save{keeping? to keep up {keeping}}: "


@rules.event(
    "saved",
    _SAVED
    + "{automatic?{success?by {automatic}|the {automatic} always do}|{total} against DC {dc}}{luck?, with {luck}}.",
    working="{working}",
    private="{actor} {success?makes|fails} {ability=int?an|a} {name} save{keeping? to keep up {keeping}}: "
    "{total?{total} against }DC {dc}{luck?, with {luck}}.",
    whose={"actor": ("total", "working", "luck")},
)
class Saved(Event):
    actor: Name
    ability: Ability
    total: int
    dc: int
    success: bool
    name: Unlisted[str]
    automatic: Unlisted[str | None]
    keeping: Unlisted[str]
    working: Unlisted[str]
    luck: Unlisted[str] = ""


@rules.sum("save", SAVE)
def save_bonus(look: Look, actor: str, ability: Ability | None) -> Terms:
    """What an actor adds to a saving throw. A death save is of no ability."""
    if ability is None:
        return ()
    stated = look.world.get(Scores, actor).saves.get(ability)
    return ((ABILITY_NAMES[ability], d20.ability_modifier(look, actor, ability) if stated is None else stated),)


@rules.moment(
    "about-to-fail",
    "{actor} is failing a save.",
    changes={
        "success": "the save {after?succeeds|fails} instead",
        "total": "the total goes from {before} to {after}",
        "reroll": "the save is rolled again",
    },
)
class Saving(SaveFacts, Moment):
    """A saving throw has been rolled, and fails."""

    total: int = 0
    success: bool = False
    reroll: bool = False
    rolled: Unlisted[int] = 0
    roll: Unlisted[str] = "save"
    luck: Unlisted[Luck] = PLAIN
    cover: Unlisted[int] = 0
    keeping: Unlisted[str] = ""
    """The spell that is lost on a failure."""
    ends: Unlisted[Effect | None] = None
    """The effect that is shaken off on a success."""
    share: Unlisted[tuple[str, str]] = ("all", "none")
    """Of its damage, what is taken on a failure and on a success."""
    is_for_a_step: Unlisted[bool] = False

    def is_over(self, look: Look) -> bool:
        return self.success or self.reroll or (self.total != self.rolled and self.total >= self.save_dc)


class RollSave(Task):
    saving: Saving


class AfterSaves(Task):
    """What a step goes on with, once each target has saved."""

    frame: Frame
    results: tuple[tuple[str, bool, str, int], ...] = ()
    """Each target, whether they succeeded, their share of the damage, and by how much they failed."""


def make_save(turn: Turn, saving: Saving) -> Saving:
    """Rolls it and tells of it, with no chance to react."""
    actor, ability, luck = saving.actor, cast(Ability, saving.ability), saving.luck
    found = modifiers(turn, SAVING_THROW, saving)
    spared = found.giving("spare")
    passes, fails = min({**spared, **found.giving("succeed")}, default=None), min(found.giving("fail"), default=None)
    share = ("all", "half" if saving.half or found.giving("half") else "none")
    share = ("none", "none") if spared else ("half", "none") if saving.half and found.giving("evasion") else share
    total, working, helped_by = 0, "", ""
    if not (passes or fails):
        tired = exhaustion(turn, actor) >= POOR_SAVES
        causes = luck_of(
            found, {"the GM's word": luck.advantage}, {"the GM's word": luck.disadvantage, "exhaustion": tired}
        )
        cover: Terms = (("cover", saving.cover),) if saving.cover and ability == "dex" else ()
        terms = (
            *save_bonus.worked(turn, actor, ability).terms,
            *cover,
            *bonus_terms(turn, saving.roll, actor, luck.bonus),
        )
        is_plain = not (can_change(turn, saving) or (saving.is_for_a_step and _asks_by_how_much(turn)))
        how = {"dc": saving.save_dc, "shown_in": ("saved.total",)} if is_plain else {}
        total, _, working = roll_d20(turn, saving.roll, actor, terms, found, causes, **how)
        helped_by = " and ".join(filter(None, (d20.luck_in_words(*causes), *(f"+{n} for cover" for _, n in cover))))
    success = bool(passes) or (not fails and total >= saving.save_dc)
    told = (ABILITY_NAMES[ability], passes or fails, saving.keeping, working, helped_by)
    turn.emit(Saved(actor, ability, total, saving.save_dc, success, *told), SAVE)
    return saving.but(total=total, rolled=total, success=success, share=share)


def _asks_by_how_much(turn: Turn) -> bool:
    after = turn.next_task(AfterSaves)
    return after is not None and "failed_badly" in after.frame.source


@rules.task("roll-save")
def roll_save(turn: Turn, task: RollSave) -> None:
    if turn.world.kind_of(task.saving.actor):
        saving = make_save(turn, task.saving)
        if saving.success:
            _follow(turn, saving)
        else:
            turn.reach(saving)


@rules.task("about-to-fail")
def save_stands(turn: Turn, task: Saving) -> None:
    ability = cast(Ability, task.ability)
    if task.reroll:
        task = make_save(turn, task.but(reroll=False))
    elif task.success or task.total != task.rolled:
        cause = "choice" if task.success else None
        task = task.but(success=task.success or task.total >= task.save_dc)
        told = (ABILITY_NAMES[ability], cause, task.keeping, "")
        turn.emit(Saved(task.actor, ability, task.total, task.save_dc, task.success, *told), SAVE)
    _follow(turn, task)


def _follow(turn: Turn, saving: Saving) -> None:
    actor = saving.actor
    if saving.is_for_a_step and (after := turn.next_task(AfterSaves)):
        result = (actor, saving.success, saving.share[saving.success], saving.save_dc - saving.total)
        turn.change_task(AfterSaves, results=(*after.results, result))
    if saving.keeping and not saving.success:
        let_go(turn, actor, f"{actor} loses concentration")
    if saving.ends and saving.success:
        end_effect(turn, actor, saving.ends.name, "they shake it off", only=saving.ends)


def shake(turn: Turn, caster: str, damage: int) -> None:
    """The save that damage calls for from someone who is concentrating."""
    focus = turn.world.get(Focus, caster)
    if focus.held and damage:
        dc = max(damage // 2, LEAST_DC)
        turn.then(
            RollSave(Saving(caster, None, "con", dc, to_concentrate=True, roll="concentration", keeping=focus.spell))
        )


def against_effect(bearer: str, effect: Effect) -> Saving:
    ability, dc = ABILITIES[keyword(effect.save or "")], USUAL_DC if effect.dc is None else effect.dc
    is_spell = bool(effect.values.get("slot"))
    saving = Saving(bearer, effect.by, ability, dc, effect.name, (effect.name,), effect.magical, is_spell)
    return saving.but(ends=Effect(effect.name, effect.by))


@rules.makes_save
def usual_save(turn: Turn, actor: str, skill: str | None, difficulty: int | None, roll: str) -> Checked:
    if (ability := ABILITIES.get(keyword(skill or ""))) is None:
        return usual_check(turn, actor, skill, difficulty, roll)
    saved = make_save(turn, Saving(actor, None, ability, USUAL_DC if difficulty is None else difficulty, roll=roll))
    return Checked(saved.total, saved.success)


@rules.decide
def save(turn: Turn, action: Save) -> None:
    luck, against = Luck(action.advantage, action.disadvantage, action.bonus), tuple(map(fold, action.against))
    turn.then(RollSave(Saving(action.actor, None, action.ability, action.dc, "", against, action.magical, luck=luck)))


@rules.before
def names_a_save(turn: Turn, action: StartEffect) -> None:
    if action.save:
        skill_named(action.save)
