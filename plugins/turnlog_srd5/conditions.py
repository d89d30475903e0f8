"""The conditions: effects whose names the rules know."""

from turnlog import (
    Effect,
    EffectStarted,
    Event,
    Look,
    Name,
    Rule,
    StartEffect,
    Turn,
    Unlisted,
    fold,
    remembered,
    start_effect,
)
from turnlog.abilities import modifiers
from turnlog.toolkit import Downfall
from turnlog.toolkit.d20 import DEATH
from turnlog_srd5.book import creature, exhaustion, rules, srd
from turnlog_srd5.space import BOARD
from turnlog_srd5.topics import CONDITION_TAKEN, Afflicting

CONDITION = rules.rule(
    "condition",
    """An effect that bears a condition's name has its rules. The incapacitated take no action or reaction, and the
    paralyzed, petrified, stunned and unconscious are that too: they cannot move, fail Strength and Dexterity saves, and
    are attacked with advantage. From within 5 feet, a hit on the paralyzed or unconscious is critical. The petrified
    resist all damage, and poison cannot touch them. The grappled and restrained have no speed. The blinded, restrained,
    poisoned and prone attack with disadvantage. The blinded and restrained are attacked with advantage, as are the
    prone from within 5 feet; from farther, the prone and always the invisible are attacked with disadvantage. The
    restrained have disadvantage on Dexterity saves, and the poisoned on checks. The charmed cannot harm their charmer.
    The frightened cannot near what they fear, and have disadvantage on attacks and checks while it is in their line of
    sight. Whether a check needs sight or hearing is the GM's to judge.""",
    source=srd("Conditions"),
    refusal="{actor} is {condition}, and cannot {what}",
)
EXHAUSTION = rules.rule(
    "exhaustion",
    """Each level adds to those below: disadvantage on checks, half speed, disadvantage on attacks and saves, half the
    hit point maximum, no speed, and at the sixth, death.""",
    source=srd("Conditions", "Exhaustion"),
    waivable=False,
)

HELPLESS = frozenset({"paralyzed", "petrified", "stunned", "unconscious"})
INCAPACITATING = HELPLESS | {"incapacitated"}
HELD = HELPLESS | {"grappled", "restrained"}
NONE = frozenset[str]()

Downfall(rules, EXHAUSTION, "exhaustion", lambda look, actor: exhaustion(look, actor) >= DEATH, "dies of exhaustion")


@rules.event("unaffected", "{actor} {adjective?cannot be|is immune to} {condition}.")
class Unaffected(Event):
    actor: Name
    condition: str
    adjective: Unlisted[bool] = True


@remembered
def conditions(look: Look, actor: str) -> frozenset[str]:
    """The names of all their effects, in lower case."""
    effects = look.effects(actor)
    names = frozenset([fold(effect.name) for effect in effects]) if effects else NONE
    return names | {"unconscious"} if look.is_down(actor) else names


def first_of(look: Look, actor: str, names: frozenset[str]) -> str | None:
    return min(conditions(look, actor) & names, default=None)


def require_able(turn: Turn, actor: str) -> None:
    condition = first_of(turn, actor, INCAPACITATING)
    turn.require(condition is None, CONDITION, actor=actor, condition=condition, what="act")


def sources_of(look: Look, actor: str, condition: str) -> list[str | None]:
    return [effect.by for effect in look.effects(actor) if fold(effect.name) == condition]


@rules.word
def is_afraid(look: Look, actor: str) -> bool:
    """Whether something that frightens them is in their line of sight. Fear of nothing in particular always is."""
    sources = sources_of(look, actor, "frightened")
    return any(by is None or (look.in_play(by) and BOARD.sees(look, actor, by)) for by in sources)


def is_charmed_by(look: Look, actor: str, other: str) -> bool:
    return other in sources_of(look, actor, "charmed")


def require_uncharmed(turn: Turn, actor: str, target: str) -> None:
    turn.require(
        not is_charmed_by(turn, actor, target), CONDITION, actor=actor, condition="charmed", what=f"harm {target}"
    )


def is_immune(look: Look, actor: str, condition: str, cause: Afflicting | None = None) -> bool:
    facts = cause or Afflicting(actor, None, condition)
    return fold(condition) in creature(look, actor).immune or bool(
        modifiers(look, CONDITION_TAKEN, facts).giving("immune")
    )


def inflict(turn: Turn, target: str, effect: Effect, rule: Rule, name: str = "") -> bool:
    """Whether it took. `name` is the ability's."""
    if is_immune(turn, target, effect.name, Afflicting(target, effect.by, effect.name, name, effect.magical)):
        turn.emit(Unaffected(target, effect.name, effect.name.islower()), CONDITION)
        return False
    if not (effect.name == "prone" and turn.effect(target, "prone")):
        start_effect(turn, target, effect, rule)
    return True


@rules.before
def not_on_the_immune(turn: Turn, action: StartEffect) -> None:
    for bearer in action.on:
        template = "{bearer} is immune to being {name}"
        turn.require(not is_immune(turn, bearer, action.name), CONDITION, template, bearer=bearer, name=action.name)


@rules.listen
def falls_prone(turn: Turn, event: EffectStarted) -> None:
    if (
        fold(event.name) == "unconscious"
        and not turn.effect(event.on, "prone")
        and not is_immune(turn, event.on, "prone")
    ):
        start_effect(turn, event.on, Effect("prone"), CONDITION)
