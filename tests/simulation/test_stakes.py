"""What a fight costs each side, which abilities went unused, and playing until the answer is sure."""

import pytest

from turnlog import Encounter, simulate

ROUT = """use srd5
add Ann side=party class=wizard level=1 spells="Magic Missile","Mage Armor" hp=1 initiative=20
add Giant side=foes hp=500 initiative=1
arm Giant Club to-hit=99 damage=100
"""
DUEL = "use d616\nadd A side=a at=0,0\nadd B side=b at=1,0"


def test_a_rout_costs_what_it_must():
    study = simulate(Encounter.from_text(ROUT), 10, workers=1)
    found = study.to_json()
    assert [each["value"] for each in found["risks"]["party"].values()] == [1, 1, 1]
    assert [each["value"] for each in found["risks"]["foes"].values()] == [0, 0, 0]
    assert found["costs"]["party"]["health lost"]["value"] == 1
    assert found["costs"]["party"]["slots1 spent"]["value"] >= 1
    assert found["uses"]["Ann"]["Magic Missile"] == 10
    assert "Mage Armor" in found["never_used"]["Ann"] and "Magic Missile" not in found["never_used"]["Ann"]
    assert "Never used by the bots" in str(study)


@pytest.mark.parametrize("chunk", [None, 7])
def test_within_stops_at_the_first_look_that_is_sure_enough(chunk):
    study = simulate(Encounter.from_text(DUEL), 5000, within=12, workers=1, chunk=chunk)
    value, low, high = study.win_rate("a")
    assert study.runs == 100 and max(high - value, value - low) <= 0.12
