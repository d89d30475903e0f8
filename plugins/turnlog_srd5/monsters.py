"""The SRD's monsters, which `like=` finds with no file."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from turnlog.abilities import CounterRow, Inventory, Library, Stack, StockCreature, ability_from, source_of
from turnlog_srd5.book import LIBRARY, rules

_FILES = sorted(LIBRARY.glob("monsters/*.toml"))
MONSTERS = Library(_FILES)
rules.data_files(*_FILES)
_NOT_STATS = ("abilities", "traits", "notes", "slots", "spells", "innate")


@lru_cache(maxsize=512)
def monster(game: Stack, name: str) -> StockCreature:
    table = MONSTERS.table(name)
    assert table is not None
    stats = {
        f"srd5.{key}": tuple(value) if isinstance(value, list) else value
        for key, value in table.items()
        if key not in _NOT_STATS
    }
    tables = abilities_in(table)
    abilities = tuple((title, source_of(game, title, each)) for title, each in tables.items())
    slots = tuple(
        CounterRow(f"slots{n}", count, count, "long-rest") for n, count in enumerate(table.get("slots", ()), 1) if count
    )
    left = [
        title for title, source in abilities if (basics := ability_from(game, source).basics).left and not basics.note
    ]
    if manual := (*table.get("manual", ()), *left):
        stats["srd5.manual"] = manual
    notes = {"traits": ", ".join(table["notes"])} if "notes" in table else {}
    return StockCreature("monsters", stats, Inventory(slots, (), notes, abilities), MONSTERS.text(name))


def abilities_in(table: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """A monster's own come first, so that its first attack is its usual one."""
    found = {name: {**_usual_kind(each), **each} for name, each in table.get("abilities", {}).items()}
    found |= {name: {"like": name} for name in (*table.get("traits", ()), *table.get("spells", ()))}
    for uses, spells in table.get("innate", {}).items():
        limit = {} if uses == "at-will" else {"uses": int(uses), "refresh": "long-rest"}
        found |= {name: {"like": name, "innate": True, **limit} for name in spells}
    return found


def _usual_kind(table: Mapping[str, Any]) -> dict[str, str]:
    steps = table.get("do", [])
    first: Any = next(iter(steps), {}) if isinstance(steps, list) else steps
    return {} if "like" in table else {"kind": "attack" if "attack" in first else "action" if first else "trait"}


@cache
def names_of_abilities() -> frozenset[str]:
    """Of all that any monster has of its own."""
    text = "".join(map(MONSTERS.text, MONSTERS.names()))
    return frozenset(first or second for first, second in re.findall(r'\.abilities\.(?:"([^"]+)"|([\w-]+))', text))
