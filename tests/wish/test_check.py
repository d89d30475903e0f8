import pytest

import turnlog
from turnlog import Encounter

FACES = {
    "pool": [0, 0, 0, 0, 1, 1, 1, 1],
    "expertise": [0, 0, 0, 1, 1, 1],
    "fortune": [0, 0, 0, 0, 1, 1],
    "challenge": [0, 0, 0, 0, -1, -1, -2, -2],
    "misfortune": [0, 0, 0, 0, -1, -1],
}


def journey(stats, fields=""):
    return Encounter.from_text(f"use wish\nadd Hero {stats}").declare(f"Hero: journey {fields}")


@pytest.mark.parametrize(
    ("die", "face", "worth"), [(die, face, n) for die, row in FACES.items() for face, n in enumerate(row, 1)]
)
def test_each_face_of_each_die_has_its_worth(die, face, worth):
    stats = "pool=1" if die == "pool" else f"pool=0 {die}=1" if die in ("expertise", "fortune") else "pool=0"
    situation = f"{die}=1" if die in ("challenge", "misfortune") else ""
    faces = "6,1" if (die, face) == ("expertise", 6) else face
    assert journey(stats, f"{situation} dice.{die}={faces}").event("checked")["successes"] == worth


def test_a_six_on_an_expertise_die_rolls_again_for_as_long_as_it_comes_up():
    assert journey("pool=0 expertise=2", "dice.expertise=6,1,6,5").event("checked")["successes"] == 3


def test_failures_are_taken_from_successes_and_may_outnumber_them():
    record = journey("pool=2", "challenge=1 misfortune=1 dice=8,1 dice.challenge=8 dice.misfortune=5")
    assert record.event("journeyed")["successes"] == -2


@pytest.mark.parametrize(
    ("stats", "fields"),
    [("pool=1001", ""), ("", "challenge=1000000000"), ("expertise=1000", "dice.expertise=" + ",".join("6" * 1000))],
)
def test_a_roll_past_the_limit_is_refused(stats, fields):
    assert journey(stats, fields).refused.rule == "core.limit"


def test_initiative_is_the_same_check():
    game = Encounter.from_text("use wish\nadd Hero")
    assert (
        game.declare("Hero: initiative challenge=1 dice=5,6,7 dice.challenge=5").event("initiative-rolled")["total"]
        == 2
    )
    assert game.declare("Hero: initiative successes=-1").event("initiative-rolled")["total"] == -1


def test_the_stand_in_is_named_where_it_is_rolled_and_not_where_a_result_is_reported():
    assert "stand-in" in journey("", "dice=1,2,3").event("checked").text
    assert "stand-in" not in journey("", "successes=2").event("checked").text


def test_an_add_on_can_spend_the_action_on_a_check_whose_difficulty_is_challenge_dice():
    locks = turnlog.Ruleset("locks", needs_turns=True)

    @locks.action("pick", rolls=["lock"])
    class Pick(turnlog.Action):
        pass

    @locks.decide
    def pick(turn: turnlog.Turn, action: Pick) -> None:
        turn.spend_action(action.actor)
        turn.make_check(action.actor, "burglary", 2, "lock")

    game = Encounter("wish", locks, seed=1)
    game.declare("add Thief")
    game.declare("start")
    assert game.declare("Thief: pick dice=5,6,7 dice.challenge=7,1").event("checked")["successes"] == 1
    assert game.declare("Thief: pick").refused.rule == "wish.turn"
