import pytest

from turnlog import Encounter

START = "Hero: initiative total=2\nThug: initiative total=1\nstart\n"


def duel(maneuvers, lines="", travel="running"):
    return Encounter.from_text(f"use wish\nadd Hero travel={travel}\nadd Thug near=Hero maneuvers={maneuvers}\n{lines}")


def moves(record):
    return [fact["maneuvers"] for fact in record.events if fact.name == "moved"]


@pytest.mark.parametrize(("successes", "moved"), [(-2, 1), (0, 1), (1, 1), (3, 3), (6, 6), (9, 6)])
def test_a_travel_check_moves_its_successes_at_least_one_and_never_past_the_goal(successes, moved):
    game = duel(6, START)
    assert moves(game.declare(f"Hero: reposition toward=Thug successes={successes}")) == [moved]
    assert game.ask("actor Hero")["fatigue"] == 0


@pytest.mark.parametrize(("travel", "fields"), [("none", ""), ("running", "check=no"), ("flight", "mode=ground")])
def test_without_a_check_it_is_one_maneuver(travel, fields):
    record = duel(6, travel=travel).declare(f"Hero: reposition toward=Thug {fields}")
    assert (moves(record), len(record.rolls)) == ([1], 0)


def test_it_leaves_the_free_maneuver():
    game = duel(6, START + "Hero: reposition toward=Thug successes=2\nHero: move toward=Thug")
    assert game.ask("actor Hero")["fatigue"] == 0


@pytest.mark.parametrize("second", ["reposition away=Thug", "attack Thug", "do reload"])
def test_it_is_the_turns_one_action(second):
    game = duel(2, START + "Hero: reposition toward=Thug successes=2")
    assert game.declare(f"Hero: {second}").refused.rule == "wish.reposition"


def test_being_engaged_needs_no_disengaging_but_adds_a_challenge_die():
    record = duel(0).declare("Hero: reposition away=Thug challenge=1 dice=8,8,8 dice.challenge=5,1")
    assert (record.event("checked")["challenge"], moves(record)) == (2, [2])
    assert duel(1).declare("Hero: reposition away=Thug successes=1").event("checked")["challenge"] == 0


@pytest.mark.parametrize(("successes", "gone"), [(8, False), (9, True)])
def test_ending_eleven_from_everyone_leaves_the_scene(successes, gone):
    game = duel(2, START + f"Hero: reposition away=Thug successes={successes}")
    assert (game.ask("actor Hero")["out"], game.winner) == (gone, "Thug" if gone else None)


def test_an_ally_in_range_keeps_one_in_the_scene():
    game = duel(2, "add Ally side=Hero near=Hero maneuvers=0\nHero: reposition away=Thug successes=10")
    assert not game.ask("actor Hero")["out"]


@pytest.mark.parametrize(
    "line", ["move away=Thug", "reposition away=Thug successes=5 waive=wish.reposition reason=circling"]
)
def test_neither_a_plain_move_nor_a_waived_reposition_leaves_the_scene(line):
    assert not duel(10, f"Hero: {line}").ask("actor Hero")["out"]


def test_the_gm_can_adjust_how_far_it_goes():
    assert moves(duel(6).declare("Hero: reposition toward=Thug successes=2 adjust.reposition=+1 reason=wind")) == [3]


@pytest.mark.parametrize(
    ("travel", "fields", "reason"),
    [
        ("none", "", "more would take a Travel skill"),
        ("running", "check=no", "no check is made"),
        ("running", "successes=0", "the check fails"),
    ],
)
def test_a_reposition_of_one_maneuver_says_why(travel, fields, reason):
    game = Encounter.from_text(f"use wish\nadd Hero travel={travel}\nadd Thug near=Hero maneuvers=4")
    assert reason in game.declare(f"Hero: reposition toward=Thug {fields}").event("repositioned").text
