"""Ability checks and saving throws."""

from typing import Annotated, Any

from turnlog import (
    Action,
    ActorAdded,
    Checked,
    Corrected,
    Event,
    Fields,
    InputError,
    Look,
    Name,
    StartEffect,
    Terms,
    Turn,
    Unlisted,
    change_sheet,
    end_effect,
    keyword,
    unknown,
)
from turnlog.toolkit import d20
from turnlog.toolkit.d20 import POOR_CHECKS, POOR_SAVES, Ability, Causes, Scores
from turnlog_srd5.book import ABILITY_NAMES, Training, creature, exhaustion, rules, srd
from turnlog_srd5.conditions import HELD, HELPLESS, INCAPACITATING, conditions, is_afraid
from turnlog_srd5.speed import speed_of

CHECK = rules.rule(
    "check",
    """A check is a d20 and the modifier of a skill or an ability, and succeeds if it meets the DC. Advantage keeps the
    higher of two dice and disadvantage the lower; with any of both, one die is rolled.""",
    source=srd("Ability Checks", "Advantage and Disadvantage"),
    waivable=False,
)
SAVE = rules.rule(
    "save",
    """A saving throw is a d20 and the creature's bonus for that save, or else its ability modifier, and succeeds if it
    meets the DC. A 1 or a 20 means nothing special. Magic Resistance gives advantage against magic.""",
    source=srd("Saving Throws"),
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
    bonus: Annotated[int, "added to the roll"] = 0


PLAIN = Luck()


@rules.action("save", rolls={"save": 20}, anytime=True, when_down=True)
class Save(Action):
    """Make a saving throw. It takes no action."""

    ability: Ability
    dc: int
    advantage: bool = False
    disadvantage: bool = False
    bonus: int = 0
    magical: Annotated[bool, "it is against magic"] = False


_SAVED = "{actor} {success?makes|fails} {ability=int?an|a} {name} save{keeping? to keep up {keeping}}: "


@rules.event(
    "saved",
    _SAVED + "{automatic?the {automatic} always do|{total} against DC {dc}}{luck?, with {luck}}.",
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


@rules.sum("check", CHECK)
def check_bonus(look: Look, actor: str, skill: str) -> Terms:
    """What an actor adds to a check of a skill or an ability."""
    if skill in ABILITIES:
        return ((ABILITY_NAMES[ABILITIES[skill]], d20.ability_modifier(look, actor, ABILITIES[skill])),)
    if skill in d20.ABILITY_OF:
        return ((skill.capitalize(), d20.skill_modifier(look, actor, skill)),)
    trained = getattr(look.world.get(Training, actor), skill.replace("-", "_"))
    return (
        (skill.capitalize(), d20.ability_modifier(look, actor, TRAINED_WITH[skill]) if trained is None else trained),
    )


@rules.sum("save", SAVE)
def save_bonus(look: Look, actor: str, ability: Ability | None) -> Terms:
    """What an actor adds to a saving throw. A death save is of no ability."""
    if ability is None:
        return ()
    stated = look.world.get(Scores, actor).saves.get(ability)
    return ((ABILITY_NAMES[ability], d20.ability_modifier(look, actor, ability) if stated is None else stated),)


def skill_named(typed: str) -> str:
    name = keyword(typed).replace(" ", "-").removeprefix("animal-")
    if name not in SKILLS and name not in ABILITIES:
        raise InputError(unknown("skill or ability", typed, [*SKILLS, *ABILITY_NAMES]))
    return name


def with_bonus(terms: Terms, label: str, bonus: int) -> Terms:
    return (*terms, (label, bonus)) if bonus else terms


def is_dodging(look: Look, actor: str) -> bool:
    has = conditions(look, actor)
    return "dodging" in has and has.isdisjoint(INCAPACITATING | HELD) and speed_of(look, actor) > 0


def _luck_on_a_check(look: Look, roll: str, actor: str, luck: Luck) -> tuple[Causes, Causes]:
    has = conditions(look, actor)
    return {"the GM's word": luck.advantage, "help": "helped" in has and roll != "initiative"}, {
        "the GM's word": luck.disadvantage,
        "poison": "poisoned" in has,
        "fear": "frightened" in has and is_afraid(look, actor),
        "exhaustion": exhaustion(look, actor) >= POOR_CHECKS,
    }


def roll_check(turn: Turn, roll: str, actor: str, skill: str, luck: Luck = PLAIN, more: Terms = ()) -> d20.Rolled:
    helps, hinders = _luck_on_a_check(turn, roll, actor, luck)
    terms = with_bonus((*check_bonus.worked(turn, actor, skill).terms, *more), "bonus", luck.bonus)
    rolled = d20.roll(turn, roll, actor, terms, helps, hinders)
    if helps["help"]:
        end_effect(turn, actor, "helped", "it has been used", CHECK)
    return rolled


def make_check(turn: Turn, roll: str, actor: str, skill: str, dc: int | None, luck: Luck = PLAIN) -> CheckMade:
    why = d20.luck_in_words(*_luck_on_a_check(turn, roll, actor, luck))
    total, _, working = roll_check(turn, roll, actor, skill, luck)
    name = ABILITY_NAMES[ABILITIES[skill]] if skill in ABILITIES else skill
    made = CheckMade(actor, name, total, dc, None if dc is None else total >= dc, working, why)
    turn.emit(made, CHECK)
    return made


def make_save(
    turn: Turn,
    actor: str,
    ability: Ability,
    dc: int,
    *,
    roll: str = "save",
    luck: Luck = PLAIN,
    magical: bool = False,
    cover: int = 0,
    keeping: str = "",
) -> Saved:
    has = conditions(turn, actor)
    automatic = min(has & HELPLESS, default=None) if ability in ("str", "dex") else None
    total, working, helped_by = 0, "", ""
    if not automatic:
        helps: Causes = {
            "the GM's word": luck.advantage,
            "Magic Resistance": magical and creature(turn, actor).magic_resistance,
            "dodging": ability == "dex" and is_dodging(turn, actor),
        }
        hinders: Causes = {
            "the GM's word": luck.disadvantage,
            "being restrained": ability == "dex" and "restrained" in has,
            "exhaustion": exhaustion(turn, actor) >= POOR_SAVES,
        }
        terms = with_bonus(save_bonus.worked(turn, actor, ability).terms, "cover", cover if ability == "dex" else 0)
        terms = with_bonus(terms, "bonus", luck.bonus)
        total, _, working = d20.roll(turn, roll, actor, terms, helps, hinders, dc=dc, shown_in=("saved.total",))
        covered = [f"+{cover} for cover"] if cover and ability == "dex" else []
        helped_by = " and ".join(filter(None, (d20.luck_in_words(helps, hinders), *covered)))
    success = not automatic and total >= dc
    saved = Saved(actor, ability, total, dc, success, ABILITY_NAMES[ability], automatic, keeping, working, helped_by)
    turn.emit(saved, SAVE)
    return saved


@rules.decide
def save(turn: Turn, action: Save) -> None:
    luck = Luck(action.advantage, action.disadvantage, action.bonus)
    make_save(turn, action.actor, action.ability, action.dc, luck=luck, magical=action.magical)


@rules.makes_check
def usual_check(turn: Turn, actor: str, skill: str | None, difficulty: int | None, roll: str) -> Checked:
    """With no skill named, it is a Dexterity check."""
    luck = turn.fields(Luck) if turn.actor == actor else PLAIN
    made = make_check(
        turn, roll, actor, skill_named(skill or "dex"), USUAL_DC if difficulty is None else difficulty, luck
    )
    return Checked(made.total, bool(made.success))


@rules.makes_save
def save_to_end(turn: Turn, actor: str, skill: str | None, difficulty: int | None, roll: str) -> Checked:
    ability = ABILITIES.get(keyword(skill or ""))
    if ability is None:
        return usual_check(turn, actor, skill, difficulty, roll)
    magical = any(each.magical for each in turn.effects(actor) if (each.save, each.dc) == (skill, difficulty))
    saved = make_save(turn, actor, ability, USUAL_DC if difficulty is None else difficulty, roll=roll, magical=magical)
    return Checked(saved.total, saved.success)


@rules.before
def names_a_save(turn: Turn, action: StartEffect) -> None:
    if action.save:
        skill_named(action.save)


@rules.listen_in_every_game
def follow_the_scores(turn: Turn, event: ActorAdded | Corrected) -> None:
    """So that a hexcrawl, which knows only the modifiers, has the right ones."""
    actor = event.actor if isinstance(event, ActorAdded) else event.name
    changed = ABILITY_NAMES if isinstance(event, ActorAdded) else {field.rpartition(".")[2] for field in event.values}
    due = {
        skill: d20.ability_modifier(turn, actor, score) for skill, score in d20.ABILITY_OF.items() if score in changed
    }
    stale: dict[str, Any] = {
        skill: bonus
        for skill, bonus in due.items()
        if bonus != d20.skill_modifier(turn, actor, skill) and not turn.was_given(actor, skill)
    }
    change_sheet(turn, actor, CHECK, **stale)
