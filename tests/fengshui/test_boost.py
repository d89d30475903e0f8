import pytest

from fengshui.table import duel, refusal, stat
from turnlog import Encounter

CAST = "add Friend side=heroes kind=hero fortune=2 shot=1\nobjective virus side=heroes skill=intrusion difficulty=20\n"


def total(fight, line="Hero: attempt virus dice=3,3"):
    return fight.declare(line).event("attempted")["total"]


def test_a_boost_costs_fortune_and_no_shots_and_lasts_for_one_check():
    fight = duel(shots=(14, 2), then=CAST + "Friend: boost Hero bonus=3")
    assert (stat(fight, "Friend", "fortune"), stat(fight, "Friend", "shot")) == (1, 1)
    assert (total(fight), total(fight)) == (10, 7)


@pytest.mark.parametrize(("on_boost", "on_attempt"), [("dice=6", ""), ("", "dice.fortune=6")])
def test_its_die_can_be_reported_with_the_boost_or_with_the_check(on_boost, on_attempt):
    fight = duel(then=CAST + f"Friend: boost Hero bonus=die {on_boost}")
    assert total(fight, f"Hero: attempt virus dice=3,3 {on_attempt}") == 13


def test_boosts_add_up():
    assert total(duel(then=CAST + "Friend: boost Hero bonus=die dice=2\nFriend: boost Hero bonus=3")) == 12


def test_a_boost_can_be_set():
    fight = duel(then=CAST + "set Hero boost=3 boost-dice=2")
    assert total(fight, "Hero: attempt virus dice=3,3 dice.fortune=1,4") == 15


def test_an_attack_neither_gains_from_it_nor_uses_it_up():
    fight = duel(then=CAST + "Friend: boost Hero bonus=3")
    assert fight.declare("Hero: attack Guard dice=3,3").event("attacked")["total"] == 13
    assert total(fight) == 10


def test_it_helps_to_keep_an_attempt_going():
    fight = duel(then=CAST + "Hero: attempt virus total=20\nFriend: boost Hero bonus=3")
    assert fight.declare("Guard: interrupt Hero dice=1,4").event("interrupted")["total"] == 7


def test_it_can_be_given_while_a_window_is_open():
    assert refusal(duel(shots=(9, 13), then=CAST + "Guard: attack Hero"), "Friend: boost Hero bonus=3") is None


def test_it_needs_a_point_of_fortune():
    assert refusal(duel(then=CAST), "Hero: boost Friend bonus=3") == "fengshui.boost"


def test_the_face_of_a_boost_is_unused_if_its_target_is_removed():
    fight = duel("fortune=1", then="Hero: boost Guard bonus=die dice=4")
    assert list(fight.declare("remove Guard").event("dice-unused")["faces"]) == [4]


def test_the_script_of_a_what_if_plays_to_the_same_events():
    lines = "objective door side=heroes difficulty=5\nHero: boost Hero bonus=die\nHero: attempt door"
    branch = duel("fortune=1", then=lines).whatif(insert=[(3, "roll 1d6")]).branch
    again = Encounter.from_text(branch.script())
    assert [each.to_json()["events"] for each in again.records()] == [
        each.to_json()["events"] for each in branch.records()
    ]
