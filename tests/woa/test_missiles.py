import pytest

from turnlog import Encounter

ROWS = [(0, 0), (49, 0), (50, 1), (200, 1), (201, 2), (500, 2), (501, 3), (750, 3), (751, 4), (1000, 4)]


def field(stats: str, gap: int) -> Encounter:
    return Encounter.from_text(f"use woa\nadd Archers {stats}\nadd Near at={gap},{gap}\nadd Far at={gap + 1}")


@pytest.mark.parametrize(("weapon", "squares"), ROWS)
def test_both_ends_of_each_row_of_the_range_table(weapon, squares):
    game = field(f"range={weapon}", squares)
    assert game.ask(f"reach range={weapon}")["squares"] == squares
    assert game.declare("Archers: attack Near successes=0").event("attacked")["squares"] == squares
    assert game.declare("Archers: attack Far successes=0").refused.rule == "woa.range"


def test_beyond_the_table_the_script_must_give_the_reach():
    game = field("range=1001", 5)
    assert "reach=N" in game.record(1).event("reach-needed").text
    assert game.ask("reach range=1001").refused.rule == "woa.range"
    assert "reach=N" in game.declare("Archers: attack Near").refused.text
    game.declare("set Archers reach=5")
    assert not game.declare("Archers: attack Near successes=0").refused
    assert game.declare("Archers: attack Far").refused.rule == "woa.range"
    assert game.ask("reach range=1001 reach=5")["squares"] == 5


@pytest.mark.parametrize("ruling", ["waive=woa.range", "adjust.reach=+1"])
def test_the_gm_can_stretch_a_shot(ruling):
    assert not field("range=50", 1).declare(f"Archers: attack Far successes=0 {ruling}").refused
