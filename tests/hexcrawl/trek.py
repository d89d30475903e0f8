"""A small game to test on: one party at 0505, in the middle of ten hexes by ten."""

from turnlog import Encounter, Record

MODULES = ("navigation", "encounters", "supplies", "sleep", "march")


def trek(
    *lines: str,
    on: str = "",
    options: str = "",
    terrain: str = "plains",
    cast: tuple[str, ...] = ("Ranger",),
    party: str = "",
) -> Encounter:
    """Only the modules named in `on` are switched on."""
    off = " ".join(f"{module}=no" for module in MODULES if module not in on.split())
    members = ",".join(actor.split()[0] for actor in cast)
    script = [
        f"use hexcrawl {off} {options}",
        "seed 1",
        f"region from=0101 to=1010 terrain={terrain}",
        *(f"add {actor}" for actor in cast),
        f"expedition Party at=0505 members={members} {party}",
        *lines,
    ]
    return Encounter.from_text("\n".join(script))


def field(record: Record, event: str, *names: str):
    """One or several fields of the first such event."""
    assert record.refused is None, record.refused
    fact = record.event(event)
    assert fact is not None, [each.name for each in record.events]
    return fact[names[0]] if len(names) == 1 else tuple(fact[name] for name in names)


def miles(game: Encounter, how: str = "north"):
    return field(game.declare(f"Party: travel {how}"), "travelled", "miles")


def where(game: Encounter, how: str):
    return field(game.declare(f"Party: travel {how}"), "travelled", "at", "progress")


def sheet(game: Encounter, *names: str):
    answer = game.ask("expedition Party")
    return answer[names[0]] if len(names) == 1 else tuple(answer[name] for name in names)


def level(game: Encounter, actor: str = "Ranger") -> int:
    return game.ask(f"actor {actor}")["exhaustion"]


def count(record: Record, event: str) -> int:
    return sum(fact.name == event for fact in record.events)
