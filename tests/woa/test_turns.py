import pytest

from turnlog import Encounter


def battle(terrain: str = "", stats: str = "", start: bool = True) -> Encounter:
    lines = ["use woa", "seed 1", f"terrain ground {terrain}", f"add Red pool=10 {stats}", "add Blue morale=99"]
    return Encounter.from_text(
        "\n".join([*lines, "Red: initiative total=9", "Blue: initiative dice=3", "start" * start])
    )


def refusal(game: Encounter, line: str) -> str | None:
    refused = game.declare(line).refused
    return refused and refused.rule


def dice(game: Encounter) -> int:
    return sum(len(roll.faces) for roll in game.declare("Red: attack Blue").rolls)


@pytest.mark.parametrize("action", ["move to=1", "dash to=1", "attack Red", "footing", "flurry 2", "do rally"])
def test_a_unit_acts_only_in_its_turn(action):
    game = battle()
    assert refusal(game, f"Blue: {action}") == "woa.turn"
    game.declare("Red: end")
    assert refusal(game, f"Blue: {action}") is None


@pytest.mark.parametrize("second", ["move to=1", "dash to=1", "attack Blue", "footing", "flurry 2", "do rally"])
def test_a_turn_holds_one_action(second):
    game = battle()
    assert dice(game) == 10
    assert refusal(game, f"Red: {second}") == "woa.turn"


@pytest.mark.parametrize(("length", "pools"), [(2, [8, 7]), (3, [7, 6, 5]), (6, [4, 3, 2, 1, 0, 0])])
def test_the_kth_action_of_a_flurry_of_n_loses_n_plus_k_less_one_dice(length, pools):
    game = battle()
    game.declare(f"Red: flurry {length}")
    assert [dice(game) for _ in pools] == pools
    assert refusal(game, "Red: attack Blue") == "woa.turn"


def test_a_flurry_lasts_one_turn():
    game = battle()
    for line in ["Red: flurry 3", "Red: end", "Blue: end"]:
        game.declare(line)
    assert dice(game) == 10


def test_a_flurry_has_at_least_two_actions_and_is_declared_once():
    game = battle()
    assert [refusal(game, f"Red: flurry {n}") for n in (0, 1, 2, 3)] == ["woa.turn", "woa.turn", None, "woa.turn"]


def test_do_spends_as_many_actions_as_it_costs():
    game = battle()
    assert refusal(game, "Red: do shout cost=0") is None
    assert refusal(game, "Red: do dig cost=2") == "woa.turn"
    game.declare("Red: flurry 3")
    game.declare("Red: do dig cost=2")
    assert dice(game) == 5


@pytest.mark.parametrize(("athletics", "rule"), [(1, "woa.footing"), (2, None), (3, None)])
@pytest.mark.parametrize("action", ["move to=1", "dash to=1", "attack Blue", "do rally"])
def test_athletics_below_the_instability_needs_footing_before_anything_else(athletics, rule, action):
    assert refusal(battle("instability=2", f"athletics={athletics}"), f"Red: {action}") == rule


def test_footing_opens_a_flurry_of_two_and_is_needed_again_next_turn():
    game = battle("instability=3")
    game.declare("Red: footing")
    assert dice(game) == 7
    assert refusal(game, "Red: move to=1") == "woa.turn"
    game.declare("Red: end")
    game.declare("Blue: end")
    assert refusal(game, "Red: move to=1") == "woa.footing"


def test_footing_is_the_first_action_of_a_longer_flurry():
    game = battle("instability=3")
    game.declare("Red: flurry 3")
    assert refusal(game, "Red: attack Blue") == "woa.footing"
    game.declare("Red: footing")
    assert [dice(game), dice(game)] == [6, 5]


def test_a_unit_that_steps_onto_unstable_ground_needs_footing_for_the_rest_of_its_flurry():
    game = battle("instability=3 from=1")
    game.declare("Red: flurry 3")
    assert [refusal(game, f"Red: {action}") for action in ("move to=1", "move to=2", "footing", "move to=2")] == [
        None,
        "woa.footing",
        None,
        None,
    ]


def test_the_gm_can_waive_footing_or_the_turn():
    game = battle("instability=3")
    assert refusal(game, "Red: move to=1 waive=woa.footing") is None
    assert refusal(game, "Red: move to=2 waive=woa.turn,woa.footing") is None


def test_before_the_start_a_unit_acts_freely_and_a_flurry_still_costs_dice():
    game = battle(start=False)
    assert [dice(game), dice(game)] == [10, 10]
    game.declare("Red: flurry 2")
    assert [dice(game), dice(game), dice(game)] == [8, 7, 10]


def test_before_the_start_one_footing_serves_for_any_number_of_actions():
    game = battle("instability=3", start=False)
    assert refusal(game, "Red: attack Blue") == "woa.footing"
    game.declare("Red: footing")
    assert [dice(game), dice(game)] == [7, 7]
    game.declare("start")
    assert refusal(game, "Red: attack Blue") == "woa.footing"


def test_a_script_can_begin_in_mid_flurry():
    game = battle("instability=3")
    game.declare("set Red flurry=3 acted=2 footing=yes")
    assert dice(game) == 5
