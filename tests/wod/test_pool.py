import pytest

from turnlog import Encounter
from wod.scripts import dice, play, resolve


def attack(fields: str):
    return resolve("add Red", "add Blue", f"Red: attack Blue damage=0 {fields}").event("attacked")


@pytest.mark.parametrize(
    ("faces", "extra", "successes", "botch"),
    [
        ("5,5,5", "", 0, False),
        ("6,5,10", "", 2, False),
        ("6,7,1", "", 1, False),
        ("6,1,1", "", 0, False),
        ("5,2,1", "", 0, True),
        ("10,9,2", "specialty=yes", 3, False),
        ("10,1,2", "specialty=yes", 1, False),
        ("6,2,2", "willpower=yes", 2, False),
        ("1,1,1", "willpower=yes", 1, False),
    ],
)
def test_faces_count_against_the_difficulty(faces, extra, successes, botch):
    attacked = attack(f"pool=3 dice={faces} {extra}")
    assert (attacked["successes"], attacked["botch"], attacked["hit"]) == (successes, botch, successes > 0)


@pytest.mark.parametrize("field", ["successes", "total"])
def test_a_result_can_be_reported_without_faces(field):
    assert attack(f"{field}=4")["successes"] == 4


def test_an_empty_pool_rolls_nothing_and_fails():
    assert attack("pool=0")["successes"] == 0


def test_a_pool_can_be_adjusted():
    assert dice(resolve("add Red", "add Blue", "Red: attack Blue adjust.pool=+3"), "attack") == [5]


def test_a_pool_past_the_limit_is_refused():
    assert play("add Red").declare("Red: jump up=1 pool=1001").refused.rule == "core.limit"


@pytest.mark.parametrize(("skill", "size"), [("dexterity", 5), ("locks", 5), ("athletics", 6), ("wits", 2)])
def test_celerity_adds_to_an_add_ons_check_wherever_dexterity_does(skill, size):
    game = Encounter.from_text(
        f"use wod\nuse objectives\nadd Red celerity=3 athletics=1\nobjective door side=Red skill={skill}"
    )
    assert dice(game.declare("Red: attempt door"), "attempt") == [size]
