"""What stands between an attacker and a target: range, cover, advantage and disadvantage."""

from fractions import Fraction
from typing import Literal

from turnlog import Look
from turnlog.toolkit.d20 import POOR_SAVES, Causes
from turnlog.toolkit.grid import Sight
from turnlog_srd5.arms import Armament
from turnlog_srd5.book import FEET_A_SQUARE, creature, exhaustion, rules, srd
from turnlog_srd5.checks import is_dodging
from turnlog_srd5.conditions import HELPLESS, INCAPACITATING, conditions, is_afraid, sources_of
from turnlog_srd5.movement import MAP, can_see, is_beside

COVER = rules.rule(
    "cover",
    """Half cover adds 2 to Armor Class and Dexterity saves, three-quarters cover adds 5, and someone with total cover
    cannot be targeted. Only the best counts. (reading) On the map, lines run from the middle of the attacker's best
    square to the corners of the target's: walls that stop half, three quarters or all of them give that cover. Another
    creature in the way gives half cover.""",
    source=srd("Cover"),
    refusal="{target} has total cover from {actor}{by?, behind {by=wall?a wall|{by}}}",
)

Cover = Literal["none", "half", "three-quarters", "total"]
COVER_BONUS: dict[Cover, int] = {"none": 0, "half": 2, "three-quarters": 5, "total": 5}


def cover_of(sight: Sight) -> Cover:
    if sight.blocked_by:
        return "total"
    if sight.hidden and sight.hidden >= Fraction(1, 2):
        return "three-quarters" if sight.hidden >= Fraction(3, 4) else "half"
    return "half" if sight.behind else "none"


def is_melee(does: Armament, feet: int | None) -> bool:
    """An arm that can be either is a melee attack within its reach."""
    return does.melee_reach > 0 and (does.range is None or (feet or 0) <= does.melee_reach)


def is_close(does: Armament, feet: int | None) -> bool:
    """Within 5 feet. If no distance is known, a melee attack is taken to be."""
    return is_melee(does, feet) if feet is None else feet <= FEET_A_SQUARE


def _alert_beside(look: Look, actor: str) -> list[str]:
    """Those within 5 feet on the map who are in a state to fight."""
    filled = MAP.squares_of(look, actor)
    if not filled:
        return []
    (left, top), (right, bottom) = filled[0], filled[-1]
    return [
        other
        for other in MAP.near(look, (left - 1, top - 1), (right + 1, bottom + 1))
        if other != actor and look.in_play(other) and conditions(look, other).isdisjoint(INCAPACITATING)
        if MAP.sees(look, other, actor)
    ]


def advantages(look: Look, attacker: str, target: str, does: Armament, feet: int | None) -> Causes:
    theirs, side = conditions(look, target), look.side(attacker)
    pack = creature(look, attacker).pack_tactics and any(
        other != attacker and look.side(other) == side for other in _alert_beside(look, target)
    )
    distraction = look.effect(target, "distracted") if theirs else None
    distracted = distraction and distraction.by and distraction.by != attacker and look.side(distraction.by) == side
    causes = {
        "Pack Tactics": pack,
        "being unseen": not can_see(look, target, attacker),
        "help": distracted or _has_a_helper_at(look, attacker, target),
    }
    if theirs:
        causes["a prone target"] = "prone" in theirs and is_close(does, feet)
        causes |= {f"a target who is {name}": True for name in sorted(theirs & (HELPLESS | {"restrained"}))}
    return causes


def _has_a_helper_at(look: Look, attacker: str, target: str) -> bool:
    return any(by is None or is_beside(look, by, target) for by in sources_of(look, attacker, "helped"))


def disadvantages(look: Look, attacker: str, target: str, does: Armament, feet: int | None) -> Causes:
    ours, side, ranged = conditions(look, attacker), look.side(attacker), not is_melee(does, feet)
    crowded = ranged and (
        any(look.side(other) != side and can_see(look, other, attacker) for other in _alert_beside(look, attacker))
        or (
            feet is not None
            and feet <= FEET_A_SQUARE
            and MAP.at(look, attacker) is None
            and conditions(look, target).isdisjoint(INCAPACITATING)
        )
    )
    theirs = conditions(look, target)
    return {
        "long range": ranged and (feet or 0) > (does.range or 0),
        "a foe within 5 feet": crowded,
        "an unseen target": not can_see(look, attacker, target),
        "a dodging target": theirs and is_dodging(look, target) and can_see(look, target, attacker),
        "a prone target at a distance": "prone" in theirs and not is_close(does, feet),
        "fear": ours and is_afraid(look, attacker),
        "exhaustion": exhaustion(look, attacker) >= POOR_SAVES,
        **{f"being {name}": True for name in sorted(ours & {"poisoned", "prone", "restrained"})},
    }
