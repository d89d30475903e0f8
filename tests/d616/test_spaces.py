import pytest

from turnlog import Encounter


def game(*lines, options=""):
    return Encounter.from_text("\n".join([f"use d616 {options}", "seed 1", *lines]))


@pytest.mark.parametrize("line", ["add C at=1,0", "A: move to=1,0", "push A to=1,0", "set A at=1,0"])
def test_a_space_holds_one_character_unless_they_may_stack(line):
    cast = ("add A at=0,0", "add B at=1,0")
    assert game(*cast).declare(line).refused.rule == "d616.space"
    assert not game(*cast, options="stacking=yes").declare(line).refused
    assert not game(*cast).declare(f"{line} waive=d616.space").refused


def test_a_space_is_free_once_left_and_at_another_height_but_not_under_the_fallen():
    fight = game("add A at=0,0", "add B at=1,0 health=0", "add Hawk at=0,0 height=3", "A: move to=0,1", "add C at=0,0")
    assert fight.declare("A: move to=1,0").refused.rule == "d616.space"


@pytest.mark.parametrize(
    ("where", "one", "alternating", "true"),
    [
        ("at=1,1", 1, 1, 2),
        ("at=-2,2", 2, 3, 3),
        ("at=3,-4", 4, 5, 5),
        ("at=0,7", 7, 7, 7),
        ("at=0,0 height=6", 6, 6, 6),
        ("at=2,3 height=6", 6, 7, 7),
        ("at=1000000000,1", 10**9, 10**9, 10**9 + 1),
    ],
)
def test_distance_under_each_way_of_counting_diagonals(where, one, alternating, true):
    for diagonal, spaces in {"one": one, "alternating": alternating, "true": true}.items():
        fight = game("add A at=0,0", f"add B {where}", options=f"diagonal={diagonal}")
        assert fight.ask("range A B")["spaces"] == fight.ask("range B A")["spaces"] == spaces


def test_a_missing_distance_is_refused_with_what_to_state_but_sight_is_clear():
    fight = game("add A", "add B at=0,0")
    refused = fight.declare("A: attack B").refused
    assert refused.rule == "d616.distance"
    assert "distance A B spaces=N" in refused.text
    assert fight.ask("range A B").refused.rule == fight.ask("earshot A B").refused.rule == "d616.distance"
    assert fight.ask("sight A B")["visible"]


def test_a_stated_distance_holds_both_ways_and_can_be_restated():
    fight = game("add A", "add B", "distance A B spaces=9", "distance B A spaces=0")
    assert fight.ask("range A B")["spaces"] == 0


def test_a_stated_distance_overrides_the_map_until_either_moves():
    fight = game("add A at=0,0", "add B at=3,0", "add C", "distance A B spaces=30", "distance A C spaces=8")
    assert fight.ask("range B A")["spaces"] == 30
    fight.declare("A: move to=1,0")
    assert (fight.ask("range B A")["spaces"], fight.ask("range A C")["spaces"]) == (2, 8)


def test_a_newcomer_does_not_inherit_the_distances_of_a_removed_namesake():
    assert game("add A", "add B", "distance A B spaces=2", "remove B", "add B").ask("range A B").refused


def test_a_push_ignores_walls_and_can_put_someone_on_the_map():
    fight = game("add A at=0,0", "add B", "wall 2,-50 2,50", "push A to=30,0", "push B to=-1,-1")
    assert (fight.ask("actor A")["at"], fight.ask("actor B")["at"]) == ((30, 0), (-1, -1))
