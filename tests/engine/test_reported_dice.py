import pytest

from support.toy import toy

ASKING = "add Ann side=red\nadd Bob side=blue parries=ask\n"


def sources(record):
    return [(roll.name, roll.source) for roll in record.rolls]


def test_the_engine_rolls_what_is_not_reported():
    record = toy().declare("Ann: strike Bob dice=6,5")
    assert sources(record) == [("attack", "reported"), ("damage", "rolled")]
    assert record.event("struck")["total"] == 11


@pytest.mark.parametrize(
    ("dice", "told"),
    [
        ("dice=6", "the attack roll needs 2 faces from 1 to 6, and 1 was reported"),
        ("dice=6,1,1", "the attack roll needs 2 faces from 1 to 6, and 3 were reported"),
        ("dice=7,1", "the attack roll needs faces from 1 to 6, and 7 was reported"),
        ("dice=0,1", "the attack roll needs faces from 1 to 6, and 0 was reported"),
        ("dice=1,1 dice.damage=5", "the damage roll needs faces from 1 to 4, and 5 was reported"),
    ],
)
def test_wrong_faces_are_refused_with_what_the_roll_needs(dice, told):
    refused = toy().declare(f"Ann: strike Bob {dice}").refused
    assert refused.rule == "core.dice" and refused.text == told


def test_faces_that_no_roll_takes_are_noted():
    assert toy().declare("Ann: strike Bob dice=1,1 dice.damage=3").event("dice-unused", roll="damage", faces=(3,))


def test_a_total_stands_in_for_faces():
    record = toy().declare("Ann: strike Bob total=2")
    assert record.event("struck", total=2)
    assert record.to_json()["rolls"] == [{"name": "attack", "faces": [], "source": "reported", "total": 2}]


def test_faces_are_held_until_the_roll_comes():
    game = toy("Ann: strike Bob dice=6,5 dice.damage=4\nexpect no struck\n", cast=ASKING)
    assert game.declare("Bob: pass").event("struck", total=11, damage=4)


def test_too_few_held_faces_are_made_up_and_the_narration_says_so():
    game = toy("Ann: strike Bob dice=6\nBob: pass\n", cast=ASKING)
    assert sources(game.record(4))[:2] == [("attack", "reported"), ("attack", "rolled")]
    assert "the missing faces were rolled" in game.show(4)


def test_too_many_held_faces_refuse_nothing():
    assert toy("Ann: strike Bob dice=1,1,5\n", cast=ASKING).declare("Bob: pass").event("dice-unused", faces=(5,))


def test_each_of_several_rollers_can_be_reported():
    record = toy().declare("start dice.initiative.bob=19 dice.initiative.Ann=3")
    assert [(fact["actor"], fact["total"]) for fact in record.events[:2]] == [("Ann", 3), ("Bob", 19)]


def test_an_unknown_roller_is_refused():
    assert toy().declare("start dice.initiative.Bobb=19").refused.rule == "core.name"
