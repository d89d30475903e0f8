import pytest

from fengshui.table import duel, game, refusal, stat, told, up


def test_initiative_is_speed_and_a_die_that_does_not_explode():
    fight = game("add Hero speed=8\nHero: initiative dice=6")
    assert stat(fight, "Hero", "shot") == 14


def test_start_rolls_only_for_those_who_have_no_initiative():
    fight = game("add Hero\nadd Mook kind=mook\nHero: initiative total=3\nstart dice=2")
    assert (stat(fight, "Hero", "shot"), stat(fight, "Mook", "shot")) == (3, 7)


def test_before_start_anyone_acts_and_no_shots_are_counted():
    fight = game("add Hero\nadd Guard\nHero: initiative total=9\nGuard: wait\nHero: attack Guard\nHero: attack Guard")
    assert (stat(fight, "Hero", "shot"), fight.ask("turn")["round"]) == (9, 0)


def test_only_the_highest_shot_acts_unless_the_gm_allows_it():
    fight = duel()
    assert refusal(fight, "Guard: wait") == "fengshui.shots"
    assert refusal(fight, "Guard: wait waive=fengshui.shots") is None
    assert (up(fight), stat(fight, "Guard", "shot")) == ("Hero", 10)


@pytest.mark.parametrize(
    ("line", "shot"),
    [
        ("wait", 13),
        ("wait shots=4", 10),
        ("do reload", 11),
        ("do reload cost=1", 13),
        ("do shout cost=0", 14),
        ("end", 0),
    ],
)
def test_an_action_costs_its_shots(line, shot):
    assert stat(duel(then=f"Hero: {line}"), "Hero", "shot") == shot


def test_ask_turn_gives_the_actor_the_sequence_and_the_shot():
    answer = duel(then="Hero: wait shots=4").ask("turn")
    assert (answer["actor"], answer["round"], answer["shot"]) == ("Guard", 1, 11)


def test_a_tie_goes_to_heroes_and_then_to_the_order_of_adding():
    fight = game("add Boss kind=boss shot=9\nadd Guard shot=9\nadd Hero kind=hero shot=9")
    ties = [fight.declare(line).event("tie-broken") for line in ("start", "Hero: wait")]
    assert [(tie["first"], tie["second"], tie["by"]) for tie in ties] == [
        ("Hero", "Boss", "being a hero"),
        ("Boss", "Guard", "the order of adding"),
    ]
    assert "tie-broken" not in told(fight, "Boss: wait")


def test_the_sequence_ends_when_no_one_is_above_zero_and_start_opens_the_next():
    fight = duel(shots=(3, 1), then="Hero: wait shots=3")
    assert refusal(fight, "start") == "fengshui.shots"
    assert fight.declare("Guard: wait").event("sequence-ended")["sequence"] == 1
    assert (up(fight), refusal(fight, "Hero: wait")) == (None, "fengshui.shots")
    fight.declare("Guard: initiative total=20")
    assert fight.declare("start dice=1").event("turn-started")["round"] == 2
    assert (up(fight), stat(fight, "Hero", "shot")) == ("Guard", 8)


@pytest.mark.parametrize(
    ("option", "shot", "cost", "carried"),
    [
        ("long", 1, 3, 0),
        ("long", 1, 4, 3),
        ("long", 2, 5, 3),
        ("long", 5, 5, 0),
        ("all", 1, 3, 2),
        ("all", 2, 5, 3),
        ("none", 2, 5, 0),
    ],
)
def test_what_an_action_runs_past_zero_may_lower_the_next_initiative(option, shot, cost, carried):
    fight = duel(shots=(shot, 0), options=f"carry-over={option}", then=f"Hero: do climb cost={cost}")
    for line in ("Hero: initiative total=12", "Hero: initiative total=10", "Guard: initiative total=1", "start"):
        told(fight, line)
    assert (stat(fight, "Hero", "shot"), stat(fight, "Hero", "carry")) == (10 - carried, 0)


def test_a_debt_larger_than_the_initiative_costs_that_sequence_only():
    fight = duel(shots=(1, 0), then="Hero: do sulk cost=1000000000\nstart\nGuard: end\nstart dice=6,1")
    assert (up(fight), stat(fight, "Hero", "shot")) == ("Hero", 13)


def test_shots_may_lie_any_distance_apart():
    assert up(duel(shots=(1_000_000_000, 500), then="Hero: end")) == "Guard"


def test_start_needs_someone_to_act():
    assert refusal(game(""), "start") == "fengshui.shots"


def test_the_counter_stops_with_the_encounter_but_the_table_may_play_on():
    fight = duel(foe="kind=mook")
    assert "turn-started" not in told(fight, "Hero: attack Guard dice=4,1")
    assert (fight.winner, up(fight)) == ("heroes", "Hero")
    assert told(fight, "Hero: wait").count("turn-ended") == 1


@pytest.mark.parametrize("carry", ["long", "all"])
def test_waiting_past_zero_owes_nothing(carry):
    fight = duel(shots=(4, 1), options=f"carry-over={carry}", then="Hero: wait shots=10")
    assert (stat(fight, "Hero", "shot"), stat(fight, "Hero", "carry")) == (-6, 0)
