import pytest

from srd5.table import play


@pytest.mark.parametrize("condition", ["paralyzed", "petrified", "stunned", "unconscious"])
@pytest.mark.parametrize("ability", ["str", "dex"])
def test_the_helpless_fail_bodily_saves(condition, ability):
    play(f"effect {condition} on=B", f"B: save {ability} dc=1\nexpect saved success=no")


def test_a_save_uses_its_whole_bonus():
    play("""
        set A saves=wis:4
        A: save wis dc=14 dice=10
        expect saved total=14 success=yes
        A: save con dc=23 dice=20
        expect saved total=22 success=no
    """)


def test_the_restrained_save_badly():
    play("""
        effect restrained on=B
        B: save dex dc=10 dice=2,15
        expect saved total=2
    """)


def test_a_save_is_repeated_as_the_turn_ends():
    play("""
        arm A Hold save=wis dc=13 effect=paralyzed rounds=10 repeat-save=yes
        start
        A: cast Hold on=B dice.save=2
        A: end
        B: end dice.save=13
        expect effect-ended name=paralyzed
    """)
