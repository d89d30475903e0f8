"""How far a creature moves in a turn."""

from turnlog import Look
from turnlog.toolkit.d20 import HALF_SPEED, NO_SPEED, Traits
from turnlog_srd5.book import exhaustion, rules, srd

MOVE = rules.rule(
    "move",
    """A square is 5 feet, and so is a diagonal. A large creature is 2 squares across, a huge one 3 and a gargantuan one
    4. A step costs 5 feet more on difficult ground or through another creature, and 5 more when crawling. An opponent
    can be passed only if they are two sizes larger or smaller, or down (reading), and no move ends in another's square.
    Standing up takes half one's speed. Dash adds the speed again. Walls and doors have no thickness.""",
    source=srd("Movement and Position", "Difficult Terrain", "Being Prone", "Creature Size", "Dash"),
)


@rules.calculation("speed", MOVE)
def speed_of(look: Look, actor: str) -> int:
    """Feet in a turn, before any Dash."""
    speed, tired = look.world.get(Traits, actor).speed, exhaustion(look, actor)
    return 0 if tired >= NO_SPEED else speed // 2 if tired >= HALF_SPEED else speed
