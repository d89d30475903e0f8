"""Ability checks."""

from typing import Any

from turnlog import (
    ActorAdded,
    Checked,
    Corrected,
    Event,
    Fields,
    InputError,
    Look,
    Name,
    Terms,
    Turn,
    Unlisted,
    change_sheet,
    end_effect,
    keyword,
    unknown,
)
from turnlog.abilities import CheckStep, Frame, Moment, modifiers
from turnlog.toolkit import d20
from turnlog.toolkit.d20 import POOR_CHECKS, Ability
from turnlog_srd5.book import ABILITY_NAMES, Build, Training, creature, exhaustion, rules, srd
from turnlog_srd5.conditions import conditions
from turnlog_srd5.rolling import Bonus, bonus_terms, luck_of, roll_d20
from turnlog_srd5.topics import ABILITY_CHECK, CheckFacts

CHECK = rules.rule(
    "check",
    """A check is a d20 and the modifier of a skill or an ability, and succeeds if it meets the DC. Advantage keeps the
    higher of two dice and disadvantage the lower; with any of both, one die is rolled.""",
    source=srd("Ability Checks", "Advantage and Disadvantage"),
    waivable=False,
)

USUAL_DC = 10
TRAINED_WITH: dict[str, Ability] = {
    "acrobatics": "dex",
    "arcana": "int",
    "deception": "cha",
    "history": "int",
    "insight": "wis",
    "intimidation": "cha",
    "medicine": "wis",
    "nature": "int",
    "performance": "cha",
    "persuasion": "cha",
    "religion": "int",
    "sleight-of-hand": "dex",
}
ABILITIES: dict[str, Ability] = {
    spelling: each for each, name in ABILITY_NAMES.items() for spelling in (each, name.lower())
}
SKILLS = (*(skill for skill in d20.ABILITY_OF if skill != "constitution"), *TRAINED_WITH)


@rules.extend_checks
class Luck(Fields):
    advantage: bool = False
    disadvantage: bool = False
    bonus: Bonus = 0


PLAIN = Luck()


@rules.event(
    "checked",
    "{actor} rolls {total} for {skill}{luck? (with {luck})}{dc=none?| against DC {dc}: a {success?success|failure}}.",
    working="{working}",
    private="{actor} rolls {total} for {skill}{dc=none?| against DC {dc}: a {success?success|failure}}.",
)
class CheckMade(Event):
    actor: Name
    skill: str
    total: int
    dc: int | None
    success: bool | None
    working: Unlisted[str]
    luck: Unlisted[str] = ""


def skill_named(typed: str) -> str:
    name = keyword(typed).replace(" ", "-").removeprefix("animal-")
    if name not in SKILLS and name not in ABILITIES:
        raise InputError(unknown("skill or ability", typed, [*SKILLS, *ABILITY_NAMES]))
    return name


@rules.makes_check
def usual_check(turn: Turn, actor: str, skill: str | None, difficulty: int | None, roll: str) -> Checked:
    """With no skill named, it is a Dexterity check."""
    luck = turn.fields(Luck) if turn.actor == actor else PLAIN
    made = make_check(
        turn, roll, actor, skill_named(skill or "dex"), USUAL_DC if difficulty is None else difficulty, luck
    )
    return Checked(made.total, bool(made.success))


@rules.moment(
    "check-rolled",
    "{actor} has rolled {total} for {skill}.",
    changes={"total": "the total goes from {before} to {after}"},
)
class CheckRolled(Moment):
    """A check that was declared for its own sake. With no DC, `success` is false."""

    actor: Name
    skill: str
    total: int
    check_dc: int | None
    success: bool
    rolled: Unlisted[int]


@rules.task("check-rolled")
def check_stands(turn: Turn, task: CheckRolled) -> None:
    if task.total != task.rolled:
        success = None if task.check_dc is None else task.total >= task.check_dc
        turn.emit(CheckMade(task.actor, task.skill, task.total, task.check_dc, success, ""), CHECK)


def ability_of(skill: str) -> Ability:
    return ABILITIES.get(skill) or d20.ABILITY_OF.get(skill) or TRAINED_WITH[skill]


def training(look: Look, actor: str, skill: str) -> int:
    """What proficiency or expertise adds."""
    build = look.world.get(Build, actor)
    if not (build.proficient or build.expertise):
        return 0
    times = 2 if skill in map(skill_named, build.expertise) else int(skill in map(skill_named, build.proficient))
    return times * creature(look, actor).proficiency


@rules.sum("check", CHECK)
def check_bonus(look: Look, actor: str, skill: str) -> Terms:
    """What an actor adds to a check of a skill or an ability."""
    if skill in ABILITIES:
        return ((ABILITY_NAMES[ABILITIES[skill]], d20.ability_modifier(look, actor, ABILITIES[skill])),)
    if skill in d20.ABILITY_OF:
        return ((skill.capitalize(), d20.skill_modifier(look, actor, skill)),)
    stated = getattr(look.world.get(Training, actor), skill.replace("-", "_"))
    usual = d20.ability_modifier(look, actor, TRAINED_WITH[skill]) + training(look, actor, skill)
    return ((skill.capitalize(), usual if stated is None else stated),)


def roll_check(turn: Turn, roll: str, actor: str, skill: str, luck: Luck = PLAIN) -> tuple[d20.Rolled, str]:
    """The roll, and why it had advantage or disadvantage."""
    terms, ability = check_bonus.worked(turn, actor, skill).terms, ability_of(skill)
    if roll == "initiative" and (stated := creature(turn, actor).initiative_bonus) is not None:
        terms = (("initiative bonus", stated), *terms[1:])
    is_trained = terms[0][1] > d20.ability_modifier(turn, actor, ability)
    facts = CheckFacts(actor, "initiative" if roll == "initiative" else skill, ability, is_trained)
    found, is_helped = (
        modifiers(turn, ABILITY_CHECK, facts),
        "helped" in conditions(turn, actor) and roll != "initiative",
    )
    causes = luck_of(
        found,
        {"the GM's word": luck.advantage, "help": is_helped},
        {"the GM's word": luck.disadvantage, "exhaustion": exhaustion(turn, actor) >= POOR_CHECKS},
    )
    floors = found.giving("total-at-least")
    rolled = roll_d20(turn, roll, actor, (*terms, *bonus_terms(turn, roll, actor, luck.bonus)), found, causes)
    for label, least in floors.items():
        if rolled.total < least:
            rolled = rolled._replace(total=least, working=f"{rolled.working}; {label} makes it {least}")
    if is_helped:
        end_effect(turn, actor, "helped", "it has been used", CHECK)
    return rolled, d20.luck_in_words(*causes)


def make_check(turn: Turn, roll: str, actor: str, skill: str, dc: int | None, luck: Luck = PLAIN) -> CheckMade:
    (total, _, working), why = roll_check(turn, roll, actor, skill, luck)
    name = ABILITY_NAMES[ABILITIES[skill]] if skill in ABILITIES else skill
    made = CheckMade(actor, name, total, dc, None if dc is None else total >= dc, working, why)
    turn.emit(made, CHECK)
    return made


@rules.step("check")
def check_step(turn: Turn, step: CheckStep, frame: Frame) -> None:
    """The skill "spell" is the ability that its user casts with."""
    for target in frame.targets:
        skill = skill_named(
            frame.values.get("casts-with", "int") if step.check == "spell" else frame.chosen(step.check)
        )
        dc = step.dc.whole(turn, frame.variables(turn, target)) if step.dc else frame.values.get("dc", USUAL_DC)
        turn.then(
            frame.going_on(step.pass_ if make_check(turn, "check", target, skill, dc).success else step.fail, [target])
        )


@rules.listen_in_every_game
def follow_the_scores(turn: Turn, event: ActorAdded | Corrected) -> None:
    """So that a hexcrawl, which knows only the modifiers, has the right ones."""
    actor = event.actor if isinstance(event, ActorAdded) else event.name
    changed = {field.rpartition(".")[2] for field in event.values} if isinstance(event, Corrected) else {"proficient"}
    is_all = not changed.isdisjoint(("proficient", "expertise", "proficiency"))
    due = {
        skill: d20.ability_modifier(turn, actor, score) + training(turn, actor, skill)
        for skill, score in d20.ABILITY_OF.items()
        if is_all or score in changed
    }
    stale: dict[str, Any] = {
        skill: bonus
        for skill, bonus in due.items()
        if bonus != d20.skill_modifier(turn, actor, skill) and not turn.was_given(actor, skill)
    }
    change_sheet(turn, actor, CHECK, **stale)
