"""Getting round a defender, and round a shield."""

from turnlog import Event, Look, Name, Terms, Turn
from turnlog_wod.book import Traits, raven, rules
from turnlog_wod.health import Body
from turnlog_wod.initiative import Rank, initiative
from turnlog_wod.plans import Plan, Strike, Weapon

FLANK = rules.rule(
    "flank",
    """A defender can always turn to face one attacker. Flanking needs a target who is stunned or held, or an attacker
    who yields to an ally of lower initiative on the same target and strikes at that ally's moment. The flanker ignores
    a shield, which otherwise adds 2 to the difficulty (reading), and in close combat has difficulty 2 lower. That does
    not add to the 2 (reading) for a stunned or held target.""",
    source=raven("Flanked Strikes"),
    refusal="{target} is neither stunned nor held, and would turn to face {actor}; "
    "to strike together with a slower ally, add with=ALLY",
)

SHIELD = 2
OPENING = 2


@rules.event("yielded", "{actor} yields, to strike {target} together with {ally}.")
class Yielded(Event):
    actor: Name
    target: Name
    ally: Name


@rules.event("flank-lapsed", "{actor} does not flank {target}, because {why}; it is an ordinary attack.")
class FlankLapsed(Event):
    actor: Name
    target: Name
    why: str


def is_helpless(look: Look, target: str) -> bool:
    return look.world.get(Body, target).status != "free"


def require_opening(turn: Turn, actor: str, target: str, ally: str | None) -> None:
    if ally is None:
        turn.require(is_helpless(turn, target), FLANK, actor=actor, target=target)
        return
    if ally in (actor, target):
        turn.refuse(FLANK, "{actor} must yield to a third party, not to {ally}", actor=actor, ally=ally)
    turn.require(turn.side(ally) == turn.side(actor), FLANK, "{ally} is not on {actor}'s side", actor=actor, ally=ally)
    own, theirs = turn.world.get(Rank, actor).initiative, turn.world.get(Rank, ally).initiative
    template = "{actor} can yield only to a lower initiative, and has {own} to {ally}'s {theirs}"
    slower = own is None or theirs is None or theirs < own
    turn.require(slower or is_helpless(turn, target), FLANK, template, actor=actor, ally=ally, own=own, theirs=theirs)


def why_no_partner(look: Look, actor: str, strike: Strike, ally: str) -> str | None:
    """What, if anything, keeps the ally from being the other half of the flank."""
    attacks = look.world.get(Plan, ally).strikes if look.in_play(ally) else []
    if not any(each.target == strike.target and each.extra is None for each in attacks):
        return "their ally makes no attack on them"
    if initiative(look, ally) >= initiative(look, actor):
        return "their ally's initiative is not lower"
    return None


def guard_terms(look: Look, target: str, weapon: Weapon, flanking: bool) -> Terms:
    """What the target's shield and footing do to the difficulty."""
    shield = SHIELD if look.world.get(Traits, target).shield and not flanking else 0
    if is_helpless(look, target):
        return ("shield", shield), (look.world.get(Body, target).status, -OPENING)
    return ("shield", shield), ("flank", -OPENING if flanking and weapon != "firearm" else 0)
