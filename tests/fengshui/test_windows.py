"""A window is part of the world: it survives a save, and a rewind leaves or enters it."""

import json
import subprocess
import sys

import pytest

from fengshui.table import duel, refusal
from turnlog import Encounter

FUEL = "objective fuel side=villains skill=sabotage difficulty=9\n"
WINDOWS = {
    "dodge, with held faces": ("Guard: attack Hero dice=4,2 adjust.damage=+2", "Hero: dodge"),
    "dodge, with the engine's dice": ("Guard: attack Hero fortune=yes", "Hero: orders dodge=never"),
    "chase": ("Guard: flee", "Hero: chase fortune=yes"),
    "fortune": (FUEL + "Guard: attempt fuel dice=2,3", "Guard: fortune"),
    "fortune, after a dodge": ("Guard: attack Hero dice=2,3\nHero: dodge", "Guard: fortune"),
    "fortune, inside a chase": ("Guard: flee\nHero: chase dice=1,4", "Hero: fortune"),
}
each_window = pytest.mark.parametrize(("opening", "answer"), WINDOWS.values(), ids=WINDOWS)

RESUME = """
import json, sys, turnlog
for path, answer in json.load(sys.stdin):
    turnlog.Encounter.open(path).declare(answer)
"""


def waiting(opening):
    return duel("fortune=1", "fortune=1", (9, 13), "fortune=after", opening)


def test_a_log_saved_mid_window_resumes_in_another_process_with_the_same_result(tmp_path):
    fights = {
        str(tmp_path / f"{n}.log"): (waiting(opening), answer) for n, (opening, answer) in enumerate(WINDOWS.values())
    }
    for path, (fight, _) in fights.items():
        assert fight.state()["awaiting"]
        fight.save(path)
    answers = json.dumps([(path, answer) for path, (_, answer) in fights.items()])
    subprocess.run([sys.executable, "-c", RESUME], input=answers, text=True, check=True)
    for path, (fight, answer) in fights.items():
        assert fight.declare(answer).refused is None
        resumed = Encounter.load(path)
        assert (resumed.receipt(), resumed.world) == (fight.receipt(), fight.world)


@each_window
def test_a_rewind_from_inside_a_window_leaves_no_trace_of_it(opening, answer):
    fight = waiting(opening)
    fight.declare("rewind 6")
    assert fight.world == waiting("").world
    assert refusal(fight, "Guard: wait") is None


@each_window
def test_a_rewind_into_a_window_asks_again(opening, answer):
    fight = waiting(opening)
    fight.declare(f"rewind {fight.declare(answer).n}")
    assert fight.world == waiting(opening).world
    assert refusal(fight, answer) is None
    assert "Hero" not in fight.state()["awaiting"]


def test_faces_held_for_a_window_are_still_there_after_a_rewind_into_it():
    fight = duel(shots=(9, 13), then="Guard: attack Hero dice=4,2\nHero: dodge\nrewind 7")
    attacked = fight.declare("Hero: pass").event("attacked")
    assert (attacked["total"], attacked["hit"]) == (15, True)
