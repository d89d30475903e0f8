"""Today's turnlog against the last release, which is taken out of the repository's history."""

import subprocess
from functools import partial
from pathlib import Path

from measuring import HERE, command, heading, python, speed_row, turn_about

COMMIT = "1d0ddc4"

# Each setup, with the runs that take a few seconds.
SIMULATIONS = {
    "srd5/skirmish.turns": 60,
    "srd5/street.turns": 60,
    "d616/skirmish.turns": 300,
    "wod/ambush.turns": 250,
    "fengshui/launch-pad.turns": 200,
    "wish/ambush.turns": 120,
    "woa/skirmish.turns": 300,
    "objectives/ritual.turns": 250,
    "hexcrawl/crossing.turns": 60,
}
_SIMULATE = """
import sys, time, turnlog
turnlog.simulate(sys.argv[1], 2, workers=1)
start = time.process_time()
study = turnlog.simulate(sys.argv[1], int(sys.argv[2]), workers=1)
assert not study.errors
print((time.process_time() - start) / study.runs)
"""
_LONG_LOG = "import real, sys; real.long_d616_fight(int(sys.argv[1])).save(sys.argv[2])"


def compare(folder: Path, quick: bool) -> None:
    heading(f"Against the last release, commit {COMMIT}")
    archive = subprocess.run(["git", "-C", HERE.parent, "archive", COMMIT], capture_output=True)
    if archive.returncode:
        print("| Not measured: this copy of the repository does not hold that commit | | |")
        return
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    sources, rounds = {"now": HERE.parent, "then": folder}, 1 if quick else 5
    for setup, runs in SIMULATIONS.items():
        rivals = {
            when: partial(_a_fight, source, folder / "replays" / setup, 2 if quick else runs)
            for when, source in sources.items()
        }
        seconds = turn_about(rounds, rivals)
        speed_row(f"A simulated fight of that release's `{setup}`", seconds["now"], seconds["then"])
    log, records = folder / "long.turnlog", 200 if quick else 20_000
    python(_LONG_LOG, records, log, source=folder)
    for work, arguments, times in (
        (f"`show` on {records:,} records, whole process", ("show", log), rounds),
        ("`play` on a small script, whole process", ("play", folder / "replays/wod/cover.turns"), 3 * rounds),
    ):
        seconds = turn_about(times, {when: partial(_process, source, arguments) for when, source in sources.items()})
        speed_row(work, seconds["now"], seconds["then"])


def _a_fight(source: Path, setup: Path, runs: int) -> float:
    return float(python(_SIMULATE, setup, runs, source=source))


def _process(source: Path, arguments: tuple[object, ...]) -> float:
    return command(*arguments, source=source).seconds
