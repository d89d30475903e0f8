"""5e-database's other shapes, put into the one that the readers know: that of its 2014 monsters today."""

import re
from typing import Any

_LISTS = ("special_abilities", "actions", "reactions", "legendary_actions")
_SAVE = re.compile(
    r"\s*(?P<ability>\w+) Saving Throw: DC (?P<dc>\d+), ?each creature in an? (?P<feet>\d+)-foot"
    r"(?:[ -]?(?P<cone>Cone)|-long, (?P<width>\d+)-foot-?wide Line)\. Failure: (?P<damage>[^.]+ damage)\."
    r"(?P<half> Success: Half damage\.?)?"
)
_REWORDINGS = (
    (r"(Melee or Ranged|Melee|Ranged) Attack Roll: ([+-]\d+)(?: to hit)?", r"\1 Weapon Attack: \2 to hit"),
    (r"(?<=ft\.) Hit:", ", one target. Hit:"),
    (r", it has the Grappled condition \(escape", ", it is grappled (escape"),
)


def other_format(data: Any) -> str | None:
    """What a file is, if it is another well-known kind."""
    first = data[0] if isinstance(data, list) and data else data
    keys = set(first) if isinstance(first, dict) else set()
    if {"model", "fields"} <= keys:
        return "one table of Open5e's database, whose attacks are in other tables"
    if {"count", "results"} <= keys or {"slug", "document__slug"} <= keys:
        return "Open5e's list of monsters"
    if "monster" in keys:
        return "a 5etools bestiary"
    return "a Foundry actor; roster reads those that are characters" if {"system", "items"} <= keys else None


def in_todays_shape(entry: Any) -> Any:
    if not isinstance(entry, dict):
        return entry
    entry = dict(entry)
    if type(entry.get("armor_class")) is int:
        entry["armor_class"] = [{"value": entry["armor_class"]}]
    for key in (each for each in _LISTS if isinstance(entry.get(each), list)):
        entry[key] = [_reworded(each) for each in entry[key]]
    return entry


def _reworded(action: Any) -> Any:
    """The 2024 rules word an attack and a breath in their own way."""
    if not isinstance(action, dict) or not isinstance(text := action.get("desc"), str):
        return action
    if save := _SAVE.match(text):
        shape = "cone" if save["cone"] else f"line that is {save['width']} feet wide"
        half = f", taking {save['damage']} on a failed save, or half as much damage on a successful one"
        outcome = half if save["half"] else f" or take {save['damage']}"
        text = (
            f"The creature exhales a {save['feet']}-foot {shape}. Each creature in that area must make a "
            f"DC {save['dc']} {save['ability']} saving throw{outcome}.{text[save.end() :]}"
        )
    for old, new in _REWORDINGS:
        text = re.sub(old, new, text)
    name = action.get("name")
    return action | {"desc": text, "name": name.rstrip(".") if isinstance(name, str) else name}
