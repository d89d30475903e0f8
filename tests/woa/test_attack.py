import pytest

from support.errands import errands
from turnlog import Encounter


def field(terrain: str = "", at: int = 0) -> Encounter:
    lines = ["use woa", "seed 1", f"terrain ground from={at} {terrain}", "add Red range=100", f"add Blue at={at}"]
    return Encounter.from_text("\n".join(lines))


@pytest.mark.parametrize(("face", "successes"), list(enumerate([0, 0, 0, 0, 0, 0, 1, 1, 1, 2], start=1)))
def test_seven_and_up_succeed_and_a_ten_counts_twice(face, successes):
    assert field().declare(f"Red: attack Blue pool=1 dice={face}").event("attacked")["successes"] == successes


def test_ones_cancel_nothing():
    assert field().declare("Red: attack Blue dice=7,8,1,1,1,1").event("attacked")["successes"] == 2


def test_the_wrong_number_of_faces_is_refused():
    assert field().declare("Red: attack Blue dice=7,8").refused.rule == "core.dice"


@pytest.mark.parametrize(("successes", "morale"), [(0, 5), (1, 5), (2, 4), (5, 1), (6, 0), (20, 0)])
def test_successes_over_the_difficulty_cost_morale_and_at_none_the_unit_routs(successes, morale):
    game = field()
    game.declare(f"Red: attack Blue successes={successes}")
    sheet = game.ask("actor Blue")
    assert (sheet["morale"], sheet["out"], game.winner) == (morale, not morale, None if morale else "Red")


@pytest.mark.parametrize(("cover", "difficulty"), [(0, 1), (24, 1), (25, 2), (49, 2), (50, 3), (74, 3), (75, 4)])
def test_each_full_quarter_of_cover_adds_one_to_the_difficulty_of_missiles(cover, difficulty):
    game = field(f"density=extreme cover={cover}", at=1)
    assert game.declare("Red: attack Blue successes=0").event("attacked")["difficulty"] == difficulty


def test_cover_is_no_help_to_an_engaged_unit_or_when_waived():
    for at, ruling in [(0, ""), (1, "waive=woa.cover")]:
        record = field("cover=25", at).declare(f"Red: attack Blue successes=0 {ruling}")
        assert record.event("attacked")["difficulty"] == 1


@pytest.mark.parametrize(
    ("report", "morale"), [("total=3", 3), ("successes=6 difficulty=4", 3), ("damage=2", 3), ("damage=0", 5)]
)
def test_a_table_with_the_real_dice_reports_any_part_of_the_result(report, morale):
    game = field()
    assert not any(roll.faces for roll in game.declare(f"Red: attack Blue {report}").rolls)
    assert game.ask("actor Blue")["morale"] == morale


def test_a_unit_attacks_neither_itself_nor_one_that_has_routed():
    game = field()
    game.declare("add Broken morale=0")
    assert [game.declare(f"Red: attack {name}").refused.rule for name in ("Red", "Broken")] == ["woa.attack"] * 2


def test_setting_morale_routs_and_rallies_but_does_not_return_a_unit_that_left():
    game = field()
    for change, out in [("morale=0", True), ("morale=2", False), ("out=yes", True), ("morale=3", True)]:
        game.declare(f"set Blue {change}")
        assert game.ask("actor Blue")["out"] is out


@pytest.mark.parametrize("line", ["Red: attack Blue", "Red: attack Blue damage=1", "Red: dash to=1", "Red: initiative"])
def test_every_stand_in_is_marked_in_its_explanation(line):
    game = field()
    assert "(stand-in)" in game.explain(game.declare(line).n)


@pytest.mark.parametrize(
    ("lines", "success"),
    [
        (["try Athletics dice=7,1"], True),
        (["try athletics difficulty=2 dice=7,1"], False),
        (["try sabotage dice=1,2,3,4,5,6"], False),
        (["try sabotage difficulty=3 successes=3"], True),
        (["flurry 2", "try sabotage difficulty=2 dice=10,1,1,1"], True),
    ],
)
def test_an_add_on_can_make_a_check(lines, success):
    game = Encounter("woa", errands)
    game.declare("add Red")
    records = [game.declare(f"Red: {line}") for line in lines]
    assert records[-1].event("checked")["success"] is success


def test_an_explanation_has_the_sums_for_difficulty_and_morale():
    game = field("density=difficult cover=50", at=1)
    text = game.explain(game.declare("Red: attack Blue successes=5").n)
    assert "base 1 + cover 2 = 3" in text and "5 - 3 = 2" in text


def test_a_flurry_that_leaves_no_dice_says_so():
    game = field()
    game.declare("Red: flurry 7")
    text = game.explain(game.declare("Red: attack Blue").n)
    assert "it has no dice to roll" in text and "that roll lost 7 dice" in text
