import pytest

from turnlog import Encounter, InputError

FAST = "magnitude=1 mobility=0"


def field(stats: str, *lines: str) -> Encounter:
    return Encounter.from_text("\n".join(["use woa", *lines, f"add Unit {stats}"]))


def at(game: Encounter) -> tuple[int, int]:
    return game.ask("actor Unit")["at"]


@pytest.mark.parametrize(("to", "square"), [("3", (3, 0)), ("3,3", (3, 3)), ("-3,2", (-3, 2)), ("0,1", (0, 1))])
def test_a_move_covers_up_to_its_movement_and_a_diagonal_counts_one(to, square):
    assert field(FAST).declare(f"Unit: move to={to}").event("moved")["to"] == square


@pytest.mark.parametrize("to", ["4", "4,4", "1000000000"])
def test_a_move_past_the_movement_is_refused_with_how_far_it_could_go(to):
    refused = field(FAST).declare(f"Unit: move to={to}").refused
    assert refused.rule == "woa.pace"
    assert "the farthest it can make for is 3," in refused.text


def test_a_move_to_where_the_unit_stands_is_refused():
    assert field("").declare("Unit: move to=0").refused.rule == "woa.pace"


@pytest.mark.parametrize(("rating", "actions"), [(1, 1), (0, 1), (-1, 2), (-2, 3), (-3, 4)])
def test_a_slow_unit_enters_each_square_on_its_last_action(rating, actions):
    game = field(f"vehicle={rating}")
    for square in (1, 2):
        for _ in range(actions):
            assert at(game) == (square - 1, 0)
            game.declare(f"Unit: move to={square}")
        assert at(game) == (square, 0)


def test_a_slow_unit_makes_for_one_square_at_a_time():
    assert field("vehicle=-1").declare("Unit: move to=2").refused.rule == "woa.pace"


def test_progress_is_kept_between_turns_and_through_other_actions():
    game = field("vehicle=-1")
    for line in ["start", "Unit: move to=1", "Unit: end", "Unit: do rest", "Unit: end"]:
        game.declare(line)
    assert game.declare("Unit: move to=1").event("moved")["to"] == (1, 0)


@pytest.mark.parametrize("interruption", ["Unit: move to=0,1", "set Unit at=1,1"])
def test_progress_is_lost_by_turning_aside_or_being_put_elsewhere(interruption):
    game = field("vehicle=-1")
    game.declare("Unit: move to=1")
    game.declare(interruption)
    assert game.declare("Unit: move to=1").event("progressed")["progress"] == 1


def test_progress_can_be_set_to_begin_in_mid_battle():
    game = field("vehicle=-3")
    game.declare("set Unit progress=3")
    assert game.declare("Unit: move to=1").event("moved")["to"] == (1, 0)


def test_the_square_being_entered_counts_and_not_the_one_being_left():
    game = field("mobility=-3", "terrain mud density=difficult from=0")
    assert game.declare("Unit: move to=1").event("progressed")["actions"] == 2
    game.declare("Unit: move to=1")
    assert game.declare("Unit: move to=0").event("progressed")["actions"] == 3


def test_on_mixed_ground_each_square_takes_its_share_of_the_action():
    lines = ("use woa difficult-mounts=once", "terrain mud density=difficult from=3,-9 to=9,9")
    game = Encounter.from_text("\n".join([*lines, "add Unit mounted=yes magnitude=1 ride=1"]))
    assert game.declare("Unit: move to=4").refused.rule == "woa.pace"
    assert game.declare("Unit: move to=3").event("moved").working == (
        "Move actions needed: 2 open squares × 1/4 + 1 difficult square × 1/2 = 1",
    )


def test_a_unit_goes_round_what_it_cannot_cross_if_it_has_the_movement():
    game = field("vehicle=3", "terrain bog density=difficult from=1,-1 to=1,0")
    assert game.declare("Unit: move to=2").event("moved")["way"] == ((1, 1), (2, 0))


def test_a_unit_cannot_jump_ground_that_bars_it():
    game = field("vehicle=3", "terrain bog density=difficult from=1,-9 to=1,9")
    assert game.declare("Unit: move to=2").refused.rule == "woa.density"


def test_waiving_the_pace_puts_the_unit_there():
    assert field("vehicle=-3").declare("Unit: move to=50 waive=woa.pace").event("moved")["squares"] == 50


def test_movement_can_be_adjusted_for_one_action():
    game = field("")
    assert not game.declare("Unit: move to=3 adjust.movement=+2").refused
    assert game.declare("Unit: move to=6").refused


def test_an_enormous_move_names_the_limit():
    with pytest.raises(InputError, match="limit of 1,000 squares"):
        field("vehicle=1000000000").declare("Unit: move to=1000000000")


def test_a_refusal_on_mixed_ground_gives_both_movements():
    game = field(FAST, "terrain Bog density=difficult from=2,-5 to=4,5")
    assert "Movement 1 on difficult ground and 3 on open ground" in game.declare("Unit: move to=2").refused.text
