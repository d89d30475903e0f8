from random import Random

import pytest

import turnlog
from turnlog import Encounter
from turnlog_wish import rules

CASTS = [
    "use wish\nadd A side=x\nadd B side=y",
    "use wish velocity=yes\nadd A travel=running\nadd B near=A maneuvers=14 travel=flight aloft=2",
    "use wish free-maneuvers=0\nadd A\nadd B near=A maneuvers=5",
]


@pytest.mark.parametrize("setup", [*CASTS, *rules.setups])
def test_every_offer_is_accepted_through_a_random_game(setup):
    game, random = Encounter.from_text(setup.replace("\n", "\nseed 1\n", 1)), Random(1)
    game.declare("start")
    for _ in range(25):
        if upcoming := game.next():
            offers = game.legal(upcoming.actors[0])
            assert [offer for offer in offers if not game.look().allows(offer)] == []
            game.declare(random.choice(offers))


@pytest.mark.parametrize("setup", CASTS)
def test_bots_fight_to_a_finish(setup, tmp_path):
    script = tmp_path / "setup.turns"
    script.write_text(setup, encoding="utf-8")
    study = turnlog.simulate(script, runs=4, seed=1, workers=1).to_json()
    assert (study["stalemates"], study["errors"], sum(study["wins"].values())) == (0, 0, 4)
