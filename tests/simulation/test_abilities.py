"""In a game whose own bot knows nothing of abilities, they are weighed by trial."""

import pytest

import turnlog
from turnlog import Scenario, simulate

ABILITIES = """
[Blast]
range = 30
uses = 2
do.hurt = 25

[Folly]
do.hurt = 25

[Sting]
uses = 1
on = { event = "was-hurt", target = "source" }
do.hurt = 15
"""


@pytest.fixture
def duel(tmp_path):
    (tmp_path / "own.toml").write_text(ABILITIES)
    text = "use d616\nabilities own.toml\nadd A side=a at=0,0 health=40\nadd B side=b at=1,0 health=40 melee=2\n"
    return Scenario(text + "give A Blast,Folly,Sting", folder=tmp_path)


def test_what_helps_is_used_and_what_harms_is_not(duel):
    study = simulate(duel, 6, workers=1)
    assert study.never_used == {"A": ["Folly"]} and not study.errors


def test_a_side_that_spends_nothing_does_worse(duel):
    study = simulate(duel, 12, vary={"a.bot": ["default", "spend-nothing"]}, workers=1)
    assert study.difference("a").high < 0 and not any(study.uses(1)["A"].values())


@pytest.mark.parametrize("seed", [3, 7])
def test_a_bot_does_not_pay_again_for_an_effect_that_it_has(seed):
    cast = 'add A side=a\nadd B side=b at=1,0\ncounter A Willpower 3\ngive A "Resist Pain"\nhurt A 3'
    game = turnlog.Encounter.from_text(f"use wod\nseed {seed}\n{cast}\nautoplay cap=4")
    assert game.state()["actors"]["A"]["willpower"] >= 2
