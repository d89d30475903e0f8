"""The ruleset, its sources and options, and the character sheet."""

from fractions import Fraction
from typing import Annotated, Literal

from turnlog import Between, Component, Look, Options, Ruleset
from turnlog.toolkit.d20 import Traits
from turnlog.toolkit.hexes import Layout
from turnlog_hexcrawl.wording import listed

rules = Ruleset("hexcrawl", version=3, title="Hexcrawl: wilderness travel by watches", contest=False)
rules.in_plain_sight("dc", "feet", "rolled")

BASE = "The Dungeons & Dragons 5th edition and 3.5 System Reference Documents (Wizards of the Coast)"
TRAVEL, ACTIONS, SPOTTING = "Wilderness Travel", "Watch Actions", "Spot Distances"


def alexander(article: str, *sections: str) -> str:
    headings = listed([f'"{section}"' for section in sections if section])
    return f'Justin Alexander, 5E Hexcrawl, "{article}"' + (f", under {headings}" if headings else "")


WATCH_HOURS = 4
WATCHES_A_DAY = 6
HEX_MILES = 12
WIDEST_HEX = 1000

Amount = Annotated[Fraction, Between(0)]
Skill = Literal["constitution", "survival", "perception", "stealth", "handling", "investigation", "athletics"]


@rules.options
class Choices(Options):
    speed: Annotated[Literal["basic", "expedition", "flat"], "by pace, by the slowest member, or always 12"] = "basic"
    actual_distance: Annotated[bool, "roll for how far each watch really goes"] = False
    terrain: Annotated[bool, "terrain changes speed"] = True
    conditions: Annotated[bool, "weather and the like change speed"] = True
    march: Annotated[bool, "a forced march tires"] = True
    sleep: Annotated[bool, "a day without rest tires"] = True
    supplies: Annotated[bool, "food and water are used up"] = True
    duties: Annotated[bool, "members carry out their duties"] = True
    navigation: Annotated[bool, "a party can get lost"] = True
    encounters: Annotated[bool, "each watch has an encounter check"] = True
    encounter_die: Annotated[int, Between(2, 1000), "its sides"] = 12
    veer_left: Annotated[int, Between(0, 10), "how many of the d10's low faces veer left"] = 4
    veer_right: Annotated[int, Between(0, 10), "how many of its high faces veer right"] = 4
    tracking: Annotated[Literal["each-hex", "once", "on-change"], "when a tracker checks again"] = "each-hex"
    haze: Annotated[int, Between(3, 5), "the hexes at which haze ends sight"] = 5
    layout: Annotated[Layout, "q: flat tops, with those columns lower; r: pointed, with those rows right"] = "even-q"
    hex_miles: Annotated[int, Between(1, WIDEST_HEX), "from face to face"] = HEX_MILES
    first_turn_costs: Annotated[bool, "the first change of direction in a hex costs 2 miles, as later ones do"] = False
    cairn_hours: Annotated[int, Between(0, WATCH_HOURS - 1), "of each watch, spent building a trail's cairns"] = 0


def hex_miles(look: Look) -> int:
    return look.options(Choices).hex_miles


rules.stats(Traits)


@rules.stats
class Beast(Component):
    grazer: Annotated[bool, "feeds itself in active watches"] = False
    pack_animal: Annotated[bool, "must be led by a pack-puller"] = False


rules.players_choose("seeking", "task", "group", "during", "skill", "food", "water", "watches", "daily", "hours")
rules.players_choose(
    "direction", "to", "follow", "pace", "gallop", "trailblaze", "signs", "stealth", "retrace", "upstream"
)
