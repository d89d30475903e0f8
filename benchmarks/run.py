"""Every figure in docs/performance.md: python benchmarks/run.py [--quick] [PART ...]"""

import argparse
import os
import platform
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import arena
import bots
import last_release
import pages
import peer
import real
import serving
from measuring import REPLAYS, command, cost_row, heading, row, speed_row, timed, turn_about

from turnlog import Encounter, simulate

PLUGIN = "import arena, turnlog\n@turnlog.hookimpl\ndef turnlog_ruleset():\n    return arena.rules\n"


def against_eventsourcing(folder: Path, quick: bool) -> None:
    heading("Against `eventsourcing`")
    actions = 1000 if quick else 50_000
    log, fight, app = folder / "arena.turnlog", folder / "d616.turnlog", arena.application(str(folder / "arena.db"))
    arena.play_turnlog(arena.new_encounter(8), actions, 8).save(log)
    real.long_d616_fight(actions).save(fight)
    stored = arena.play_eventsourcing(app, actions, 8).id
    assert Encounter.load(log, plugins=[arena.rules]).audit().ok

    def afresh(path: Path) -> Path:
        """A checkpoint would spare it the replay."""
        path.with_name(f"{path.name}.checkpoint").unlink(missing_ok=True)
        return path

    seconds = turn_about(
        1 if quick else 5,
        {
            "replay": lambda: timed(lambda: Encounter.load(afresh(log), plugins=[arena.rules]).world),
            "their replay": lambda: timed(lambda: app.repository.get(stored)),
            "audit": lambda: timed(lambda: Encounter.load(log, plugins=[arena.rules]).audit()),
            "state": lambda: command("state", afresh(fight)).seconds,
            "live": lambda: timed(lambda: arena.play_turnlog(arena.new_encounter(8), actions, 8)),
            "their live": lambda: timed(lambda: arena.play_eventsourcing(arena.application(None), actions, 8)),
            "bare": lambda: timed(lambda: arena.play_bare(actions, 8)),
        },
    )
    each = {name: [time / actions for time in times] for name, times in seconds.items()}
    for work, ours, theirs in (
        ("Replay from a file, against its replay from SQLite", "replay", "their replay"),
        ("Audit, against the same", "audit", "their replay"),
        ("`turnlog state` on real `d616` actions, whole process, against the same", "state", "their replay"),
        ("Live play in memory, against its saves in batches of 100", "live", "their live"),
    ):
        speed_row(work, each[ours], each[theirs])
    row("A bare loop, with no log, rules or checks", f"{median(each['bare']) * 1e6:.1f} µs")
    size = log.stat().st_size / actions
    row("Log size", f"{size:.0f} bytes an action ({fight.stat().st_size / actions:.0f} for `d616`)")


def growth(folder: Path, quick: bool) -> None:
    heading("As a game grows")

    def arena_action(actors: int) -> Callable[[], float]:
        encounter = arena.new_encounter(actors)
        return lambda: timed(lambda: arena.play_turnlog(encounter, 10_000, actors)) / 10_000

    for work, small, large in (
        ("An action among 1,000 actors, against 8", arena_action(8), arena_action(1000)),
        (
            "A `d616` attack among 1,000 actors, against 8",
            real.d616_attack_seconds(8, 0),
            real.d616_attack_seconds(1000, 0),
        ),
        ("The same among 10,000 walls too", real.d616_attack_seconds(8, 0), real.d616_attack_seconds(1000, 10_000)),
        (
            "An action among 1,000 effects, against 8",
            real.action_among_effects_seconds(8),
            real.action_among_effects_seconds(1000),
        ),
        (
            "An action after 1,000 closed scenes, against one",
            real.action_after_scenes_seconds(1),
            real.action_after_scenes_seconds(1000),
        ),
        *(
            (
                f"{told} at 20,000 records, against 200",
                real.player_seconds(folder, 200, work),
                real.player_seconds(folder, 400 if quick else 20_000, work),
            )
            for work, told in (("state", "A player's `state()`"), ("refresh", "`refresh()` after another writer"))
        ),
        (
            "A watch on 100,000 hexes, against 100",
            real.hexcrawl_watch_seconds(10, 10),
            real.hexcrawl_watch_seconds(10 if quick else 250, 400),
        ),
    ):
        seconds = turn_about(1 if quick else 5, {"small": small, "large": large})
        cost_row(work, seconds["large"], seconds["small"])


def long_logs(folder: Path, quick: bool) -> None:
    heading("Long logs")
    actions, plugin = 1000 if quick else 100_000, folder / "arena_plugin.py"
    plugin.write_text(PLUGIN)
    logs = [folder / "short.turnlog", folder / "long.turnlog"]
    for log, count in zip(logs, (actions, 10 * actions), strict=True):
        arena.play_turnlog(arena.new_encounter(8), count, 8).save(log)
    for name in ("audit", "state", "show"):
        (short, _), (long, peak) = (command(name, log, "--plugin", plugin) for log in logs)
        measured = f"{long / short:.1f} times: {long:.1f} against {short:.1f} s, in {peak:.0f} MB"
        row(
            f"`{name}` on {10 * actions:,} records, against {actions:,}",
            measured,
        )


def campaigns(folder: Path, quick: bool) -> None:
    heading("A long campaign")
    logs = {"small": folder / "short.turnlog", "large": folder / "long.turnlog"}
    sizes = {"small": 1_000, "large": 2_000 if quick else 100_000}
    for size, log in logs.items():
        game = Encounter.from_text("use d616\nseed 1\nadd A side=a at=0,0\nadd B side=b at=1,0 resilience=1000000")
        while len(game) < sizes[size]:
            game.declare("A: attack B")
        game.save(log)
        command("state", log)  # The first opening makes the checkpoint.
    for work, arguments in {
        "`state`": lambda size: ("state", logs[size]),
        "`act`": lambda size: ("act", logs[size], "A: attack B"),
        "`state --as`": lambda size: ("state", logs[size], "--as", "A"),
        "A what-if of the last 30 records": lambda size: ("whatif", logs[size], "--drop", str(sizes[size] - 30)),
        "A rewind of 30 records": lambda size: ("act", logs[size], f"rewind {sizes[size] - 30}"),
    }.items():
        costs = [{size: command(*arguments(size)) for size in logs} for _ in range(1 if quick else 5)]
        large, small = ([each[size][0] for each in costs] for size in ("large", "small"))
        memory = f"{costs[0]['large'][1]:.0f} against {costs[0]['small'][1]:.0f} MB"
        cost_row(f"{work} at {sizes['large']:,} records, against 1,000 ({memory})", large, small)
    costs = [{size: serving.first_request(log, "A") for size, log in logs.items()} for _ in range(1 if quick else 5)]
    large, small = ([each[size][0] for each in costs] for size in ("large", "small"))
    memory = f"{costs[0]['large'][1]:.0f} against {costs[0]['small'][1]:.0f} MB"
    cost_row(f"`serve`, until a seat's first request is answered ({memory})", large, small)

    def start(actors: int) -> Callable[[], float]:
        setup = Encounter.from_text(f"use srd5\nseed 1\nadd Hero\nadd Rat side=rats count={actors}")
        return lambda: timed(lambda: setup.fork().declare("start")) / actors

    seconds = turn_about(
        1 if quick else 5, {"small": start(100 if quick else 1000), "large": start(300 if quick else 3000)}
    )
    cost_row("`start`, for each of 3,000 actors, against 1,000", seconds["large"], seconds["small"])


def batches(folder: Path, quick: bool) -> None:
    def on_the_clock(setup: str, runs: int, workers: int) -> float:
        start = perf_counter()
        simulate(REPLAYS / setup, runs, workers=workers)
        return perf_counter() - start

    heading("Simulation")
    fights, party = (200, 10) if quick else (10_000, 1000)
    seconds = on_the_clock("srd5/deadly.turns", party, 2)
    row(f"{party:,} runs of `srd5/deadly.turns` on two workers", f"{seconds:.0f} s")
    one, two = 5 * on_the_clock("d616/skirmish.turns", fights // 5, 1), on_the_clock("d616/skirmish.turns", fights, 2)
    row(
        f"{fights:,} runs of `d616/skirmish.turns` on two workers", f"{two:.0f} s, {one / two:.1f} times as fast as one"
    )
    for setup, few in (("d616/skirmish.turns", fights // 20), ("srd5/deadly.turns", party // 5)):
        small, large = (command("simulate", REPLAYS / setup, "--runs", n, "--workers", 1) for n in (few, 5 * few))
        row(f"Memory for {5 * few:,} runs of `{setup}`, against {few:,}", f"{large[1]:.0f} against {small[1]:.0f} MB")
    heading("The default bots, on one core", "Setup", "Fights a second", "Actions a second")
    for setup, fights_a_second, actions_a_second in real.ruleset_rates(fights // 100):
        print(f"| `{setup}` | {fights_a_second:,.0f} | {actions_a_second:,.0f} |", flush=True)


def browser(folder: Path, quick: bool) -> None:
    heading("Pages and the table")
    (few, short), (many, long) = pages.opening_times((100, 200), 1) if quick else pages.opening_times()
    row(
        f"Opening a page of {many:,} records, against {few}",
        f"{long / short:.2f} times: {long:.2f} against {short:.2f} s",
    )
    for work, ratio, figures in serving.serving(quick):
        row(work, f"{ratio:.2f} times: {figures}")


PARTS: dict[str, Callable[[Path, bool], None]] = {
    "release": last_release.compare,
    "eventsourcing": against_eventsourcing,
    "dnd5e-engine": peer.compare,
    "growth": growth,
    "logs": long_logs,
    "campaigns": campaigns,
    "simulation": batches,
    "browser": browser,
    "bots": lambda _, quick: bots.compare(quick),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a sliver of the work, to see that it all runs")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all, if none is named")
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}")
    print(f"Python {platform.python_version()}, eventsourcing {version('eventsourcing')}, {os.cpu_count()} cores")
    for part in asked.parts or PARTS:
        with TemporaryDirectory() as folder:
            PARTS[part](Path(folder), asked.quick)


if __name__ == "__main__":
    main()
