import pytest

from turnlog import Scenario, simulate

HEROES = "add Spy side=a kind=hero fortune=2 skills=sabotage:13\nadd Guard side=b toughness=4\n"


def ten_runs(script, options=""):
    return simulate(Scenario(f"use fengshui {options}\n{script}"), runs=10, seed=1, workers=1).to_json()


@pytest.mark.parametrize(
    ("script", "options"),
    [
        ("add A side=a\nadd B side=b", ""),
        ("add A side=a kind=mook count=3\nadd B side=b kind=mook count=3", ""),
        (HEROES + "objective door side=a skill=sabotage difficulty=99", "fortune=after"),
        (HEROES + "objective door side=a toggle=yes\nobjective gate side=a toggle=yes", "failed-interrupt=stands"),
        (HEROES + "objective door side=a skill=sabotage difficulty=12 one-chance=yes", "after-objective=fight-on"),
    ],
)
def test_bots_finish_their_games(script, options):
    study = ten_runs(script, options)
    assert (study["errors"], study["stalemates"], sum(study["wins"].values())) == (0, 0, 10)


def test_a_side_that_cannot_wound_wins_by_its_objective():
    study = ten_runs(HEROES + "set Spy damage=-100\nobjective door side=a skill=sabotage difficulty=9")
    assert study["wins"]["a"] == 10
