"""Measurements on the bundled rulesets."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

from measuring import REPLAYS, timed

from turnlog import Encounter, Scenario, simulate
from turnlog_d616 import Attack, End

SETUPS = (
    "wod/ambush.turns",
    "fengshui/launch-pad.turns",
    "d616/skirmish.turns",
    "srd5/street.turns",
    "srd5/skirmish.turns",
    "srd5/deadly.turns",
    "wish/ambush.turns",
    "woa/skirmish.turns",
    "objectives/ritual.turns",
    "hexcrawl/crossing.turns",
)


def long_d616_fight(actions: int) -> Encounter:
    """Four against four, played by the default bots, with health that never runs out."""
    cast = "".join(f"add A{n} side=s{n % 2} at={n % 2 * 9},{n} agility=2 resilience=1000000\n" for n in range(8))
    return simulate(Scenario(f"use d616\n{cast}"), 0, cap=actions).keep(1)


def d616_attack_seconds(actors: int, walls: int) -> Callable[[], float]:
    """The same shot along a clear lane, with everything else scattered round it."""
    random = Random(1)
    spots = random.sample([(x, y) for x in range(-100, 100) for y in range(-100, 100) if abs(y) > 2], actors + walls)
    lines = ["use d616", "seed 1", "add Archer side=a at=0,0", "add Brute side=b at=12,1 resilience=1000000"]
    lines += [f"add N{n} side=c at={x},{y}" for n, (x, y) in enumerate(spots[: actors - 2])]
    lines += [f"wall {x},{y} {x + 1},{y}" for x, y in spots[actors:]]
    encounter, shot = Encounter.from_text("\n".join(lines)), Attack("Archer", "Brute")
    assert encounter.declare(shot).event("attacked")
    return lambda: timed(lambda: [encounter.declare(shot) for _ in range(2000)]) / 2000


def action_among_effects_seconds(effects: int) -> Callable[[], float]:
    """Attacks and turns between two who each bear an effect. Bystanders, who have no turns, bear the rest."""
    lines = ["use d616", "seed 1", "add Archer side=a at=0,0", "add Brute side=b at=9,0 resilience=1000000"]
    lines += ["effect Aimed on=Archer shift.ability=+1", "effect Braced on=Brute shift.tn=+1"]
    lines += [
        f"add N{n} side=c at={n},9\nset N{n} out=yes\neffect E{n} on=N{n} shift.tn=+1 until=scene"
        for n in range(effects - 2)
    ]
    encounter = Encounter.from_text(
        "\n".join([*lines, "Archer: initiative total=9", "Brute: initiative total=1", "start"])
    )
    one_round = [Attack("Archer", "Brute"), End("Archer"), End("Brute")]
    assert not any(encounter.declare(action).refused for action in one_round)
    return lambda: timed(lambda: [encounter.declare(action) for action in one_round * 700]) / 2100


def hexcrawl_watch_seconds(columns: int, rows: int) -> Callable[[], float]:
    """A watch's travel to and fro, on a map that is stated hex by hex."""
    lines = ["use hexcrawl supplies=no encounters=no sleep=no navigation=no", "seed 1"]
    lines += [f"hex {x}.{y} terrain=plains" for x in range(1, columns + 1) for y in range(1, rows + 1)]
    encounter = Encounter.from_text(
        "\n".join([*lines, "add Ranger constitution=99", "expedition Party at=0505 members=Ranger"])
    )
    there_and_back = ["Party: travel north", "Party: travel south"] * 250
    return lambda: timed(lambda: [encounter.declare(line) for line in there_and_back]) / len(there_and_back)


def ruleset_rates(runs: int) -> Iterator[tuple[str, float, float]]:
    """Each ruleset's setup, with the fights and actions a second that its default bots play on one core."""
    for setup in SETUPS:
        start = process_time()
        tally = simulate(REPLAYS / setup, runs, workers=1).tallies[0]
        seconds = process_time() - start
        assert not tally.errors, tally.first_errors
        yield setup, runs / seconds, tally.figures["actions"].total / seconds


def action_after_scenes_seconds(closed: int) -> Callable[[], float]:
    """An attack in a scene, after so many others have come and gone."""
    encounter = Encounter("d616", seed=1)
    encounter.declare("add Hero side=heroes health=1000000000")
    for number in range(closed):
        for line in (f"scene Fight{number}", "wall 2,0 2,3", "add Thug side=thugs", "remove Thug", "end-scene"):
            encounter.declare(line)
    for line in ("scene Last", "set Hero at=0,0", "add Thug side=thugs at=3,0 health=1000000000"):
        encounter.declare(line)
    attack = Attack("Hero", "Thug")
    return lambda: timed(lambda: [encounter.declare(attack) for _ in range(2000)]) / 2000


def player_seconds(folder: Path, records: int, work: str) -> Callable[[], float]:
    """A player's `state` after one more action, or a `refresh` after another writer's."""
    path = folder / f"{work}{records}.turnlog"
    fight = long_d616_fight(records)
    viewer = fight.look().actors()[0]
    fight.declare("add Sniper hidden=yes")
    fight.save(path)
    writer, reader = Encounter.open(path), Encounter.open(path)
    reader.state(viewer=viewer)

    def once() -> float:
        writer.declare("roll d6")
        refreshing = timed(reader.refresh)
        looking = timed(lambda: reader.state(viewer=viewer))
        return refreshing if work == "refresh" else looking

    return lambda: median(once() for _ in range(30))
