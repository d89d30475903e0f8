"""What stands between an attacker and a target: range, cover, advantage and disadvantage."""

from fractions import Fraction
from typing import Annotated, Literal

from turnlog import Count, Fields, Look
from turnlog.abilities import modifiers
from turnlog.toolkit.d20 import POOR_SAVES, Causes, Traits
from turnlog.toolkit.grid import Sight
from turnlog_srd5.book import FEET_A_SQUARE, SCOPE, exhaustion, rules, srd
from turnlog_srd5.conditions import INCAPACITATING, conditions, sources_of
from turnlog_srd5.deeds import Deed
from turnlog_srd5.movement import MAP, is_beside
from turnlog_srd5.sight import can_see
from turnlog_srd5.space import Unjudged, feet_between
from turnlog_srd5.topics import ATTACK_ROLL, Swing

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
        if MAP.sees(look, other, actor) and (feet_between(look, other, actor) or 0) <= FEET_A_SQUARE
    ]


@rules.extend("attack")
class Judged(Fields):
    ally_near: Annotated[bool, "with no map: an able ally of the attacker's is beside the target"] = False
    charged: Annotated[Count, "with no map: the feet that the attacker has just come straight at the target"] = 0


@rules.word
def ally_near(look: Look, actor: str, target: str) -> bool:
    """Whether another on the actor's side, who can act, is within 5 feet of the target."""
    side = look.side(actor)
    if MAP.at(look, target) is None and not look.fields(Judged).ally_near:
        if any(other != actor and look.side(other) == side for other in look.actors()):
            look.note(Unjudged("whether an ally is beside the target (ally-near=yes)"), SCOPE)
        return False
    beside = _alert_beside(look, target)
    return look.fields(Judged).ally_near or any(other != actor and look.side(other) == side for other in beside)


def advantages(look: Look, swing: Swing) -> Causes:
    """Those that no ability or condition gives."""
    attacker, target = swing.attacker, swing.target
    distraction = look.effect(target, "distracted")
    by = distraction and distraction.by
    is_distracted = by and by != attacker and look.side(by) == look.side(attacker)
    has_a_helper = any(by is None or is_beside(look, by, target) for by in sources_of(look, attacker, "helped"))
    is_unseen = not can_see(look, target, attacker) and conditions(look, target).isdisjoint(
        ("unconscious", "petrified")
    )
    return {"being unseen": is_unseen, "help": is_distracted or has_a_helper}


def disadvantages(look: Look, swing: Swing, deed: Deed, feet: int | None) -> Causes:
    attacker, target, side = swing.attacker, swing.target, look.side(swing.attacker)
    crowded = swing.ranged and (
        any(look.side(other) != side and can_see(look, other, attacker) for other in _alert_beside(look, attacker))
        or (
            feet is not None
            and feet <= FEET_A_SQUARE
            and MAP.at(look, attacker) is None
            and conditions(look, target).isdisjoint(INCAPACITATING)
        )
    )
    return {
        "long range": swing.ranged and bool(deed.details.long_range) and swing.feet > (deed.range or 0),
        "a foe within 5 feet": crowded,
        "an unseen target": not (
            can_see(look, attacker, target) or modifiers(look, ATTACK_ROLL, swing).giving("senses")
        ),
        "a heavy weapon": "heavy" in swing.properties and look.world.get(Traits, attacker).size in ("tiny", "small"),
        "a lance at close quarters": "lance" in swing.properties and feet is not None and swing.close,
        "exhaustion": exhaustion(look, attacker) >= POOR_SAVES,
    }
