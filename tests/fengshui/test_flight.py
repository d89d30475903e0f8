import pytest

from fengshui.table import duel, game, refusal, stat, told

CHASERS = "add Thug side=villains shot=2\nHero: flee"


def test_the_runner_pays_three_shots_and_gets_away_once_every_opponent_passes():
    fight = duel(then="add Thug side=villains shot=2")
    assert fight.declare("Hero: flee").event("window-opened")["awaiting"] == ("Guard", "Thug")
    assert "actor-out" not in told(fight, "Thug: pass")
    assert "actor-out" in told(fight, "Guard: pass")
    assert (stat(fight, "Hero", "shot"), fight.winner) == (11, "villains")


@pytest.mark.parametrize(("faces", "out"), [("3,2", False), ("2,2", True)])
def test_one_chaser_pays_three_shots_and_must_meet_the_runners_speed(faces, out):
    fight = duel("speed=8", then=f"{CHASERS}\nGuard: chase dice={faces}")
    assert (stat(fight, "Hero", "out"), stat(fight, "Guard", "shot")) == (out, 8)
    assert refusal(fight, "Thug: chase") == "fengshui.flee"


def test_an_ally_cannot_chase():
    assert refusal(duel(then="add Spy side=heroes\nHero: flee"), "Spy: chase") == "core.waiting"


def test_with_no_opponents_the_runner_just_leaves():
    assert "actor-out" in told(game("add Hero"), "Hero: flee")


def test_orders_can_chase_for_an_absent_player():
    fight = duel(then="Guard: orders chase=always")
    assert fight.declare("Hero: flee dice.chase=5,1").event("chased")["stopped"]


@pytest.mark.parametrize(("answer", "out"), [("fortune dice=3", False), ("pass", True)])
def test_a_fortune_window_nests_inside_the_chase(answer, out):
    fight = duel(foe="fortune=1", options="fortune=after", then=f"{CHASERS}\nGuard: chase dice=1,4\nGuard: {answer}")
    assert (stat(fight, "Hero", "out"), fight.state()["awaiting"]) == (out, ())


def test_correcting_wounds_does_not_bring_back_someone_who_fled():
    assert stat(duel(then="Hero: flee\nGuard: pass\nset Hero wounds=0"), "Hero", "out")


def test_a_flight_that_waives_the_chase_succeeds_at_once():
    fight = duel(then='Hero: flee waive=fengshui.flee reason="a waiting car"')
    assert stat(fight, "Hero", "out") is True
