import pytest

from turnlog import Encounter


def duel(hero="", thug="maneuvers=0", lines=""):
    return Encounter.from_text(f"use wish\nadd Hero {hero}\nadd Thug near=Hero {thug}\n{lines}")


@pytest.mark.parametrize(
    ("reach", "most", "rule"),
    [
        ("engaged", 0, "engage"),
        ("close", 1, "range"),
        ("medium", 3, "range"),
        ("long", 6, "range"),
        ("extreme", 10, "range"),
    ],
)
def test_an_attack_reaches_to_the_end_of_its_band(reach, most, rule):
    assert not duel(f"reach={reach}", f"maneuvers={most}").declare("Hero: attack Thug").refused
    assert duel(f"reach={reach}", f"maneuvers={most + 1}").declare("Hero: attack Thug").refused.rule == f"wish.{rule}"


def test_obscurity_can_put_a_target_out_of_reach():
    game = duel("reach=medium", lines="place A\nplace B\nlink A B maneuvers=3 obscured=1\nset Hero at=A\nset Thug at=B")
    assert game.declare("Hero: attack Thug").refused.rule == "wish.range"


@pytest.mark.parametrize(
    ("toughness", "fields", "wounds"),
    [
        (2, "successes=0", 0),
        (2, "successes=1", 2),
        (2, "successes=3", 4),
        (9, "successes=1", 1),
        (9, "damage=5", 5),
        (2, "successes=2 damage=0", 0),
    ],
)
def test_a_hit_wounds_by_the_stand_in_or_as_reported(toughness, fields, wounds):
    game = duel(thug=f"maneuvers=0 toughness={toughness}", lines=f"Hero: attack Thug {fields}")
    assert game.ask("actor Thug")["wounds"] == wounds


@pytest.mark.parametrize(("damage", "winner"), [(7, None), (8, "Hero")])
def test_reaching_the_wound_threshold_puts_one_out(damage, winner):
    assert duel(lines=f"Hero: attack Thug damage={damage}").winner == winner


def test_correcting_wounds_brings_back_the_fallen_but_not_the_departed():
    assert not duel(lines="set Thug wounds=8\nset Thug wounds=7").ask("actor Thug")["out"]
    fled = duel(thug="maneuvers=10", lines="Thug: reposition away=Hero\nset Thug wounds=0")
    assert fled.ask("actor Thug")["out"]


@pytest.mark.parametrize("target", ["Hero", "Thug"])
def test_the_target_is_someone_else_who_is_still_fighting(target):
    assert duel(thug="maneuvers=0 wounds=8").declare(f"Hero: attack {target}").refused.rule == "wish.attack"
