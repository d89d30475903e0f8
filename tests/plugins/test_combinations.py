"""Arms, effects, counters, scenes, secrets, windows, queues, rewinds and adoptions, all in one game."""

import os
from pathlib import Path

import pytest

from turnlog.catalog import Catalog
from turnlog.testing.combinations import play_combinations
from turnlog.testing.trial import Trial

GAMES = int(os.environ.get("TURNLOG_COMBINATIONS", 10))
RULESETS = ("d616", "fengshui", "hexcrawl", "objectives", "srd5", "wish", "woa", "wod")
WITH_WINDOWS = {"d616": "edges=after", "fengshui": "fortune=after"}


def trials(name):
    for text in Catalog().load(name).setups:
        lines = [line for line in text.splitlines() if line.strip() and not line.startswith("seed")]
        uses = sum(line.startswith("use ") for line in lines)
        if lines[0] == f"use {name}":
            lines[0] += f" {WITH_WINDOWS.get(name, '')}"
        yield Trial((*lines[:uses], "seed 1", *lines[uses:]), Path(), ())


@pytest.mark.parametrize("name", RULESETS)
def test_live_play_equals_its_replay_its_audit_and_its_exported_script(name):
    met = play_combinations(list(trials(name)), GAMES, GAMES)
    assert met is None, f"{met[1]}\n{met[0].text}"
