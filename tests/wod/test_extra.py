import pytest

from wod.scripts import dice, each, facts, play, refusal, resolve


@pytest.mark.parametrize("trait", ["celerity", "rage"])
@pytest.mark.parametrize("dots", [0, 2])
def test_extra_actions_are_limited_by_their_trait_each_turn(trait, dots):
    game = play(f"add Red {trait}={dots}", "add Blue")
    for _ in range(2):
        refusals = [refusal(game, f"Red: attack Blue extra={trait} successes=0") for _ in range(dots + 1)]
        assert refusals == [None] * dots + ["wod.extra"]
        game.declare("resolve")


def test_extra_actions_follow_every_ordinary_one_in_order_of_initiative():
    blows = [f"{a}: attack {b} successes=0 {extra}" for extra in ("extra=rage", "") for a, b in ("BA", "AB")]
    record = resolve("add A rage=1 initiative=9", "add B rage=1 initiative=5", *blows)
    assert each(record, "attacked", "attacker") == ["A", "B", "A", "B"]


def test_an_extra_action_finds_its_target_where_all_movement_left_them():
    cast = ("add Red rage=1 initiative=30", "add Blue at=9,0 initiative=1", "place wall at=20,0 cover=yes")
    assert len(facts(resolve(*cast, "Red: attack Blue extra=rage", "Blue: move to=1,0"), "attacked")) == 1
    record = resolve(*cast, "Red: attack Blue extra=rage weapon=firearm", "Blue: move to=wall")
    assert record.event("attack-lapsed").rule == "wod.extra"


@pytest.mark.parametrize(("extra", "pool", "yards"), [("rage", 5, 35), ("celerity", 4, 32)])
def test_a_dot_of_celerity_spent_stops_counting_as_dexterity_for_the_turn(extra, pool, yards):
    game = play("add Red celerity=3 rage=1", "add Blue", "Red: attack Blue damage=0")
    game.declare(f"Red: attack Blue damage=0 extra={extra}")
    assert game.ask("rate Red")["yards"] == yards
    assert dice(game.declare("resolve"), "attack") == [pool, pool]
    assert game.ask("rate Red")["yards"] == 35
