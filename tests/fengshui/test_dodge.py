import pytest

from fengshui.table import duel, game, refusal, stat, told, up

ATTACK = "Guard: attack Hero dice=4,2"


def test_a_hero_is_asked_and_the_attack_waits_unrolled():
    fight = duel(shots=(9, 13))
    record = fight.declare("Guard: attack Hero")
    assert (record.event("window-opened")["awaiting"], record.rolls) == (("Hero",), ())
    assert {refusal(fight, line) for line in ("Guard: wait", "Guard: dodge", "Hero: wait", "start")} == {"core.waiting"}


@pytest.mark.parametrize(("answer", "defense", "shot"), [("dodge", 16, 8), ("pass", 13, 9)])
def test_a_dodge_costs_a_shot_and_adds_three(answer, defense, shot):
    fight = duel(shots=(9, 13), then=ATTACK)
    assert fight.declare(f"Hero: {answer}").event("attacked")["defense"] == defense
    assert stat(fight, "Hero", "shot") == shot


def test_a_dodge_covers_one_attack():
    fight = duel(shots=(9, 13), then=f"{ATTACK}\nHero: dodge\n{ATTACK}")
    assert fight.declare("Hero: pass").event("attacked")["defense"] == 13


@pytest.mark.parametrize(("orders", "defense"), [("always", 16), ("never", 13)])
def test_orders_answer_at_once_or_answer_a_window_already_open(orders, defense):
    beforehand = duel(shots=(9, 13), then=f"Hero: orders dodge={orders}").declare(ATTACK)
    meanwhile = duel(shots=(9, 13), then=ATTACK).declare(f"Hero: orders dodge={orders}")
    assert beforehand.event("attacked")["defense"] == meanwhile.event("attacked")["defense"] == defense


def test_the_gms_characters_dodge_only_if_their_orders_say_so():
    assert "attacked" in told(duel(), "Hero: attack Guard")
    assert "window-opened" in told(duel(then="Guard: orders dodge=ask"), "Hero: attack Guard")


def test_there_is_nothing_to_dodge_outside_a_window():
    assert refusal(duel(), "Hero: dodge") == "fengshui.dodge"


@pytest.mark.parametrize(
    ("option", "shot", "carry"), [("borrow", 1, 0), ("borrow", 0, 1), ("free", 0, 0), ("refused", 1, 0)]
)
def test_a_dodge_with_no_shots_left_may_borrow_one(option, shot, carry):
    fight = duel(shots=(shot, 3), options=f"dodge-at-zero={option}", then=ATTACK)
    assert fight.declare("Hero: dodge").event("attacked")["defense"] == 16
    fight.declare("Hero: initiative total=10")
    assert stat(fight, "Hero", "shot") == 10 - carry


def test_a_dodge_at_zero_may_be_refused_and_then_standing_orders_pass():
    fight = duel(shots=(0, 9), options="dodge-at-zero=refused", then=ATTACK)
    assert refusal(fight, "Hero: dodge") == "fengshui.dodge"
    assert [type(action).__name__ for action in fight.legal("Hero")] == ["Pass"]
    assert fight.declare("Hero: orders dodge=always").event("attacked")["defense"] == 13


def test_a_dodge_can_change_who_is_up_next():
    assert up(duel(shots=(10, 13), then=f"{ATTACK}\nHero: pass")) == "Hero"
    assert up(duel(shots=(10, 13), then=f"{ATTACK}\nHero: dodge")) == "Guard"


TWO_TARGETS = "add Boss\nadd Cop side=h kind=hero\nadd Spy side=h kind=hero defense=12\nBoss: attack Cop,Spy dice=4,2\n"


def test_every_target_answers_before_the_one_roll():
    fight = game(TWO_TARGETS)
    assert "attacked" not in told(fight, "Spy: dodge")
    assert [event["defense"] for event in fight.declare("Cop: pass").events if event.name == "attacked"] == [17, 17]


def test_the_attack_goes_on_against_those_who_are_left():
    attacked = game(TWO_TARGETS + "remove Cop").declare("Spy: pass").event("attacked")
    assert (attacked["target"], attacked["defense"]) == ("Spy", 12)


@pytest.mark.parametrize("ruling", ["remove Boss", "set Boss out=yes"])
def test_an_attack_whose_attacker_is_gone_wounds_no_one(ruling):
    fight = game(TWO_TARGETS + ruling)
    fight.declare("Cop: pass")
    fight.declare("Spy: pass")
    assert (stat(fight, "Cop", "wounds"), fight.state()["awaiting"]) == (0, ())


def test_an_attack_that_waives_the_dodge_is_rolled_at_once():
    events = told(duel(shots=(5, 11)), 'Guard: attack Hero waive=fengshui.dodge reason="from behind"')
    assert ("attacked" in events, "window-opened" in events) == (True, False)
