"""The short cut to a record's audiences gives the very bytes that the full way does."""

from pathlib import Path

import pytest

from turnlog import Scenario, simulate
from turnlog.visibility import posted

REPLAYS = Path(__file__).parents[2] / "replays"
SETUPS = ["d616/skirmish", "fengshui/launch-pad", "objectives/ritual", "srd5/five", "wish/ambush", "wod/ambush"]


@pytest.mark.parametrize("setup", SETUPS)
def test_a_fight_is_stored_the_same_either_way(setup, monkeypatch):
    path = REPLAYS / f"{setup}.turns"
    lines = path.read_text().splitlines()
    lines = lines[: lines.index("start")] if "start" in lines else lines
    scenario = Scenario("\n".join(line for line in lines if not line.startswith(("wall", "door", "expect", "ask"))))
    taken, short_cut = [], posted.labelled_in_the_open
    monkeypatch.setattr(posted, "labelled_in_the_open", lambda *given: taken.append(short_cut(*given)) or taken[-1])
    quickly = [record.payload for record in simulate(scenario, 0).keep(1).records()]
    monkeypatch.setattr(posted, "is_in_the_open", lambda *given: False)
    assert quickly == [record.payload for record in simulate(scenario, 0).keep(1).records()]
    assert sum(map(bool, taken)) > 5
