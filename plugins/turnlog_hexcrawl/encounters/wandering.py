"""The GM's table of wandering creatures."""

from typing import Annotated, Literal

from turnlog import (
    Between,
    Component,
    DiceExpression,
    Event,
    GmAction,
    NewName,
    TemplateName,
    Turn,
    World,
    fold,
    row_key,
)
from turnlog.toolkit import d20
from turnlog_hexcrawl.book import SPOTTING, alexander, rules
from turnlog_hexcrawl.land.terrain import TerrainName, terrain_named

ENCOUNTER = rules.rule(
    "encounter",
    """(table) Every watch, a d12: on 1, something from the GM's table wanders by; on 12, a travelling party comes on
    the location of the hex where its watch ends. Exploring, 2 and 11 count as well (reading). A visible or familiar
    location is found just by entering its hex. A creature's percentages can turn the meeting into its tracks or its
    lair. The distance in feet is rolled by terrain (base), and the GM may lengthen it for a lookout. If neither side
    notices the other, they may pass unawares.""",
    source="Justin Alexander, 5E Hexcrawl, on encounters, as other copies give it; "
    f"{alexander(SPOTTING, 'Encounter Distance')}; distances from the 3.5 SRD",
    options=("encounters", "encounter_die"),
)

Percent = Annotated[int, Between(0, 100)]
Form = Literal["creature", "tracks", "lair"]

for secret_roll, sides in {"creature": None, "number": None, "tracks": 100, "lair": 100}.items():
    rules.roll(secret_roll, sides, secret=True)


class Creature(Component):
    gm_only = True
    name: str
    place: int
    """Its place on the table, which is the order of adding."""
    terrains: tuple[str, ...]
    weight: int
    number: str | None
    tracks: int
    lair: int
    stealth: int | None
    perception: int
    like: str | None = None


@rules.action("wandering", anytime=True, secret=True)
class AddWandering(GmAction):
    """Put a creature on the encounter table, or change its entry. Players do not see this line."""

    name: NewName
    terrain: Annotated[tuple[TerrainName, ...], "where it is met; anywhere if not given"] = ()
    weight: Annotated[int, Between(0, 1000), "its faces on the table's die; 0 takes it off"] = 1
    number: Annotated[DiceExpression | None, "how many appear"] = None
    tracks: Annotated[Percent, "chance that only its tracks are met"] = 0
    lair: Annotated[Percent, "chance, failing that, that its lair is"] = 0
    stealth: Annotated[int | None, "its modifier, if it sneaks; by default, any that its template states"] = None
    perception: Annotated[int, "its modifier; by default, its template's"] = 0
    like: Annotated[TemplateName | None, "the template that a fight copies"] = None


@rules.event(
    "wandering-added", "The encounter table has {name} {terrains?in {terrains:list}|everywhere}, at weight {weight}."
)
class WanderingAdded(Event):
    name: str
    terrains: tuple[str, ...]
    weight: int
    creature: Creature


def _key(name: str, terrains: tuple[str, ...]) -> str:
    return row_key(fold(name), *sorted(terrains))


@rules.decide
def add_wandering(turn: Turn, action: AddWandering) -> None:
    terrains = tuple(dict.fromkeys(terrain_named(turn, word).name for word in action.terrain))
    old = turn.world.find(Creature, _key(action.name, terrains))
    place = old.place if old else turn.world.count(Creature)
    sheet = turn.template(action.like) if action.like else {}
    stealth = sheet.get("stealth") if action.stealth is None else action.stealth
    stated = action.perception or "perception" in turn.extras.explicit
    perception = action.perception if stated else sheet.get("perception", d20.modifier(sheet.get("wis", 10)))
    habits = (action.weight, action.number, action.tracks, action.lair, stealth, perception)
    creature = Creature(action.name, place, terrains, *habits, action.like)
    turn.emit(WanderingAdded(action.name, terrains, action.weight, creature), ENCOUNTER)


@rules.evolve
def wandering_added(world: World, event: WanderingAdded) -> None:
    world.put(event.creature, _key(event.name, event.terrains))


def _in_order(rows: dict[str, Creature]) -> list[Creature]:
    return sorted(rows.values(), key=lambda creature: creature.place)


def draw_creature(turn: Turn, terrain: str, roller: str | None) -> Creature | None:
    """None if the table has nothing for this terrain, which leaves it to the GM."""
    everything = turn.world.derived(Creature, _in_order)
    table = [each for each in everything if each.weight and (not each.terrains or terrain in each.terrains)]
    if len(table) < 2:
        return next(iter(table), None)
    (face,) = turn.roll("creature", 1, sum(each.weight for each in table), by=roller, repeats=True)
    for creature in table:
        face -= creature.weight
        if face <= 0:
            break
    return creature


def draw_form(turn: Turn, creature: Creature, roller: str | None) -> Form:
    chances: dict[Form, int] = {"tracks": creature.tracks, "lair": creature.lair}
    for form, chance in chances.items():
        if chance and turn.roll(form, 1, 100, by=roller, repeats=True)[0] <= chance:
            return form
    return "creature"
