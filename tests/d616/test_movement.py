import pytest

from turnlog import Encounter, InputError
from turnlog_d616 import Move


def game(*lines, options=""):
    return Encounter.from_text("\n".join([f"use d616 {options}", "seed 1", *lines]))


@pytest.mark.parametrize(
    ("stats", "mode", "farthest"),
    [
        ("agility=4", "run", 5),
        ("agility=5", "run", 6),
        ("agility=10", "fly", 7),
        ("agility=-1", "run", 4),
        ("size=big", "run", 6),
        ("size=small", "run", 4),
        ("speed=9 size=big agility=5", "run", 9),
        ("speed=6", "climb", 3),
        ("speed=6", "jump", 3),
        ("", "swim", 2),
    ],
)
def test_how_far_one_move_goes(stats, mode, farthest):
    fight = game(f"add A at=0,0 {stats}")
    assert fight.declare(f"A: move to={farthest + 1},0 mode={mode}").refused.rule == "d616.move"
    assert fight.declare(f"A: move to={farthest},{-farthest} mode={mode}").event("moved")["spaces"] == farthest


@pytest.mark.parametrize(
    ("obstacle", "spaces"),
    [
        ([], 2),
        (["wall 1,-1 1,2"], 5),
        (["door Gate 1,-1 1,2"], 5),
        (["door Gate 1,-1 1,2 open=yes"], 2),
        ([f"add B{y} side=y at=1,{y}" for y in (-1, 0, 1)], 4),
        ([f"add B{y} side=x at=1,{y}" for y in (-1, 0, 1)], 2),
        ([f"add B{y} side=y at=1,{y} health=0" for y in (-1, 0, 1)], 2),
        ([f"add B{y} side=y at=1,{y} height=1" for y in (-1, 0, 1)], 2),
    ],
)
def test_a_move_goes_round_walls_closed_doors_and_opponents_who_stand(obstacle, spaces):
    fight = game("add A side=x at=0,0 speed=9", *obstacle)
    assert fight.declare("A: move to=2,0").event("moved")["spaces"] == spaces


def test_a_refusal_gives_the_length_of_the_way_round():
    assert "round is 7 spaces" in game("add A at=0,0", "wall 1,-2 1,3").declare("A: move to=2,0").refused.text


def test_no_one_leaves_a_sealed_room_unless_the_rule_is_waived():
    fight = game("add A at=0,0", "wall 0,0 1,0 1,1 0,1 0,0")
    assert fight.declare("A: move to=1,1").refused.rule == "d616.move"
    assert fight.declare("A: move to=9,1 waive=d616.move").event("moved")["spaces"] == 9


@pytest.mark.parametrize(("diagonal", "open_", "round_"), [("one", 4, 5), ("alternating", 5, 6), ("true", 5, 7)])
def test_a_move_counts_diagonals_as_distance_does(diagonal, open_, round_):
    fight = game("add A at=0,0 speed=9", "add B at=20,0 speed=9", "wall 22,-1 22,2", options=f"diagonal={diagonal}")
    assert fight.declare("A: move to=3,4").event("moved")["spaces"] == open_
    assert fight.declare("B: move to=24,0").event("moved")["spaces"] == round_


def test_height_counts_and_is_kept():
    fight = game("add A at=0,0")
    assert fight.declare("A: move to=1,0 height=6 mode=fly").refused.rule == "d616.move"
    assert fight.declare("A: move to=1,0 height=5 mode=fly").event("moved")["spaces"] == 5
    assert fight.declare("A: move to=2,0 mode=fly").event("moved")["height"] == 5


def test_a_vast_move_names_the_limit():
    with pytest.raises(InputError, match="10,000"):
        game("add A at=0,0 speed=1000000000").declare("A: move to=1000000000,0")


def test_off_the_map_a_character_approaches_instead_of_moving():
    fight = game("add A", "add B", "distance A B spaces=8", "judge A B sight=no")
    assert "push A" in fight.declare("A: move to=1,0").refused.text
    assert fight.declare("A: approach B spaces=6").refused.rule == "d616.move"
    assert [fight.declare("A: approach B").event("approached")["apart"] for _ in range(2)] == [3, 1]
    assert fight.ask("sight B A")["visible"]


def test_a_goal_in_a_closed_room_is_refused_however_fast_the_mover():
    fight = game("add A at=0,0 speed=5000", "wall 6,4 6,3 3,3 3,6 6,6 6,5", "door Gate 6,4 6,5")
    assert fight.declare("A: move to=4,4").refused.rule == "d616.move"
    fight.declare("A: open Gate")
    assert fight.declare("A: move to=4,4").event("moved")["spaces"] == 10


def test_a_fast_mover_finds_the_same_ways_as_a_slow_one():
    for goal in [(x, y) for x in range(2, 8) for y in range(2, 8)]:
        scene = ("wall 6,4 6,3 3,3 3,6 6,6 6,5", "wall 4,3 4,5 3,5", "add B at=6,3")
        slow, fast = (game(*scene, f"add A at=0,0 speed={n}").declare(Move("A", goal)) for n in (20, 5000))
        assert bool(slow.refused) == bool(fast.refused)
        assert slow.refused or slow.event("moved")["via"] == fast.event("moved")["via"]
