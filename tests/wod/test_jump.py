from fractions import Fraction

import pytest

from turnlog import InputError
from wod.scripts import play


@pytest.mark.parametrize(
    ("form", "up", "across"), [("humanoid", 0.5, 1), ("crinos", 1, 1.5), ("hispo", 1.5, 2), ("lupus", 1, 2.5)]
)
def test_each_row_of_the_jumping_table(form, up, across):
    game = play(f"add Red form={form}")
    for way, yards in [("up", up), ("across", across)]:
        for distance, needed in [(3 * yards, 3), (3 * yards + 0.25, 4)]:
            jumped = game.declare(f"Red: jump {way}={distance} successes=3").event("jumped")
            assert (jumped[way], jumped["cleared"]) == (Fraction(3 * yards), needed == 3)
            assert game.ask(f"jump form={form} {way}={distance}")["successes"] == needed


def test_a_jump_is_dexterity_and_athletics_at_difficulty_three():
    assert play("add Red athletics=2").declare("Red: jump up=1 dice=2,3,3,2").event("jumped")["successes"] == 2


def test_a_jump_needs_a_height_or_a_length():
    with pytest.raises(InputError, match="up=N or across=N"):
        play("add Red").declare("Red: jump")
