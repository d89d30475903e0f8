import pytest

from srd5.table import play


@pytest.mark.parametrize("condition", ["grappled by=B", "restrained", "paralyzed", "petrified", "stunned"])
def test_the_held_cannot_move(condition):
    play(f"effect {condition} on=A", "start\nA: move to=0,1\nexpect refused rule=srd5.condition")


def test_difficult_ground_costs_double():
    play("""
        difficult -9,-9 -1,9
        set B at=20,0
        start
        A: move to=-4,0
        expect refused rule=srd5.move
        A: move to=-3,0
        expect moved feet=30
    """)


def test_crawling_on_difficult_ground_costs_triple():
    play("""
        difficult -9,-9 -1,9
        set B at=20,0
        A: drop-prone
        start
        A: move to=-2,0
        expect moved feet=30
    """)


def test_standing_takes_half_the_speed():
    play("""
        set B at=20,0
        A: drop-prone
        start
        A: stand
        A: move to=4,0
        expect refused rule=srd5.move
        A: move to=3,0
    """)


def test_standing_with_a_speed_of_25_leaves_two_squares():
    play("""
        set B at=20,0
        set A speed=25
        A: drop-prone
        start
        A: stand
        A: move to=3,0
        expect refused rule=srd5.move
        A: move to=2,0
    """)


def test_standing_with_a_speed_of_35_leaves_three_squares():
    play("""
        set B at=20,0
        set A speed=35
        A: drop-prone
        start
        A: stand
        A: move to=3,0
        A: move to=4,0
        expect refused rule=srd5.move
    """)


def test_a_friends_square_is_difficult_and_a_foes_is_barred():
    play("""
        wall -9,0 9,0
        wall -9,1 9,1
        set C at=-1,0
        start
        A: disengage
        A: move to=2,0
        expect refused rule=srd5.move
        A: move to=-2,0
        expect moved feet=15
    """)
