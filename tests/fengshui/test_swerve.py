import pytest

from fengshui.table import duel, game, refusal, stat, told

PAIR = "add Hero kind=hero fortune=2\nadd Guard"


@pytest.mark.parametrize(
    ("faces", "swerve", "exceptional"),
    [
        ("3,3", 0, False),
        ("5,1", 4, False),
        ("1,5", -4, False),
        ("6,2,3", 7, False),
        ("2,6,3", -7, False),
        ("6,1,6,6,2", 19, False),
        ("6,6,4,1", 3, True),
        ("6,6,1,6,2", -7, True),
        ("6,6,6,6,2,2", 0, True),
    ],
)
def test_the_swerve_is_one_exploding_die_less_another(faces, swerve, exceptional):
    attacked = game(PAIR).declare(f"Hero: attack Guard dice={faces}").event("attacked")
    assert (attacked["total"], attacked["exceptional"]) == (13 + swerve, exceptional)


@pytest.mark.parametrize("faces", ["4", "4,2,3", "7,1", "6,6,3"])
def test_faces_that_cannot_be_a_swerve_are_refused(faces):
    assert refusal(game(PAIR), f"Hero: attack Guard dice={faces}") == "core.dice"


def test_a_reroll_that_was_not_reported_is_rolled():
    record = game(PAIR).declare("Hero: attack Guard dice=6,2")
    assert [roll.source for roll in record.rolls][:2] == ["reported", "rolled"]


def test_explosions_stop_at_the_limit_on_dice():
    assert refusal(game(PAIR), f"Hero: attack Guard dice=6,1,{'6,' * 1000}1") == "core.limit"


def test_a_fortune_die_costs_a_point_and_does_not_explode():
    fight = game(PAIR)
    assert fight.declare("Hero: attack Guard fortune=yes dice=3,3 dice.fortune=6").event("attacked")["total"] == 19
    assert stat(fight, "Hero", "fortune") == 1


def test_fortune_cannot_be_spent_without_a_point_unless_the_gm_allows_it():
    fight = game(PAIR)
    assert refusal(fight, "Guard: attack Hero fortune=yes") == "fengshui.swerve"
    assert refusal(fight, "Guard: attack Hero fortune=yes waive=fengshui.swerve") is None
    assert stat(fight, "Guard", "fortune") == 0


def test_a_reported_total_already_holds_the_fortune_die():
    assert game(PAIR).declare("Hero: attack Guard fortune=yes total=15").event("attacked")["total"] == 15


def test_by_default_fortune_cannot_follow_the_roll():
    fight = game(PAIR)
    assert "window-opened" not in told(fight, "Hero: attack Guard dice=1,3")
    assert refusal(fight, "Hero: fortune") == "fengshui.swerve"


@pytest.mark.parametrize(("answer", "total", "left"), [("fortune dice=4", 15, 0), ("pass", 11, 1)])
def test_with_fortune_after_the_roller_decides_in_a_window(answer, total, left):
    fight = duel("fortune=1", options="fortune=after")
    assert "attacked" not in told(fight, "Hero: attack Guard dice=1,3")
    assert refusal(fight, "Guard: wait") == "core.waiting"
    assert fight.declare(f"Hero: {answer}").event("attacked")["total"] == total
    assert stat(fight, "Hero", "fortune") == left


@pytest.mark.parametrize(
    ("hero", "attack"),
    [("fortune=0", "dice=1,3"), ("fortune=2", "fortune=yes dice=1,3"), ("fortune=2 spend=never", "dice=1,3")],
)
def test_no_window_opens_for_fortune_that_is_lacking_spent_or_declined(hero, attack):
    assert "attacked" in told(duel(hero, options="fortune=after"), f"Hero: attack Guard {attack}")


@pytest.mark.parametrize(("faces", "total"), [("2,3", 14), ("3,3", 13)])
def test_orders_to_always_spend_fortune_apply_to_checks_that_fall_short(faces, total):
    fight = duel("fortune=1 spend=always", options="fortune=after")
    assert fight.declare(f"Hero: attack Guard dice={faces} dice.fortune=2").event("attacked")["total"] == total
