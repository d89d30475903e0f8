from fractions import Fraction as F

import pytest

from hexcrawl.trek import count, field, level, sheet, trek, where
from turnlog import InputError


def open_ground(*lines, **more):
    """Three miles an hour."""
    return trek(*lines, options="terrain=no", **more)


def test_six_miles_leave_the_starting_hex():
    assert where(open_ground(), "north hours=1.9") == ("0505", F(57, 10))
    assert where(open_ground(), "north hours=2") == ("0504", 0)


@pytest.mark.parametrize(
    ("direction", "expected"),
    [("n", ("0504", 0)), ("ne", ("0604", 0)), ("north-west", ("0404", 0)), ("se", ("0605", 6)), ("SW", ("0405", 6))],
)
def test_far_faces_take_twelve_miles_and_near_ones_six(direction, expected):
    assert where(open_ground("set Party entered=south"), direction) == expected


def test_a_start_near_an_edge_is_nearer_that_side_and_further_from_the_other():
    assert where(open_ground(party="near=west"), "northwest") == ("0404", 10)
    assert where(open_ground(party="near=north near-miles=1"), "south") == ("0506", 1)


def test_the_first_turn_in_a_hex_is_free_and_each_later_one_loses_two_miles():
    game = open_ground("set Party entered=south", "Party: travel north hours=1")
    assert [where(game, f"{direction} hours=1")[1] for direction in ("ne", "n", "nw")] == [6, 7, 8]


def test_turning_to_a_near_face_carries_the_spare_miles_over():
    assert where(open_ground("set Party entered=south heading=north progress=9"), "southeast hours=1") == ("0605", 6)


def test_doubling_back_undoes_progress():
    game = open_ground("set Party entered=south heading=north progress=9")
    assert where(game, "south hours=2") == ("0505", 3)
    assert where(game, "south hours=2") == ("0506", 3)


def test_doubling_back_in_the_starting_hex_passes_through_the_start():
    assert where(open_ground("Party: travel north hours=1"), "south") == ("0506", 3)


@pytest.mark.parametrize(("face", "progress"), [(1, 12), (6, 7)])
def test_leaving_by_the_entry_face_otherwise_costs_a_die_less_one(face, progress):
    game = open_ground("set Party entered=south heading=north progress=9")
    expected = ("0507", 0) if progress == 12 else ("0506", progress)
    assert where(game, f"south retrace=no dice.stray={face}") == expected


def test_the_edge_of_the_map_stops_the_party_and_the_run():
    record = trek("set Party at=0501").declare("Party: travel north watches=5")
    assert field(record, "travelled", "at", "miles") == ("0501", 6)
    assert (count(record, "travelled"), count(record, "stopped")) == (1, 1)


def test_water_stops_walkers():
    assert field(trek("hex 0504 terrain=sea").declare("Party: travel north"), "stopped", "cause") == "open water"


def test_a_direction_that_the_layout_lacks_is_refused():
    assert trek().declare("Party: travel east").refused.rule == "hexcrawl.progress"
    assert where(trek(options="layout=odd-r"), "east")[0] == "0605"


def test_a_journey_ends_on_entering_its_hex():
    game = trek("Party: travel to=0804 watches=6")
    assert sheet(game, "at", "progress", "watch") == ("0804", 0, 5)


def test_a_journey_of_more_than_a_day_camps_and_rests_by_itself():
    game = trek("set Party at=0110", "Party: travel to=1001 watches=30", on="march sleep")
    assert (sheet(game, "at"), level(game)) == ("1001", 0)


def test_a_journey_along_the_top_row_stays_on_the_map():
    assert sheet(trek("set Party at=0201", "Party: travel to=1001 watches=30"), "at") == "1001"


def test_each_expedition_has_its_own_clock():
    game = trek("add Other", "expedition Rivals at=0101 members=Other", "Rivals: camp watches=7")
    assert (sheet(game, "day", "watch"), game.ask("expedition Rivals")["day"]) == ((1, 1), 2)


def test_a_member_of_a_new_expedition_leaves_the_old_one():
    game = trek("expedition Rivals at=0101 members=Druid", cast=("Ranger", "Druid"))
    assert sheet(game, "members") == ("Ranger",)


def test_entering_the_goal_ends_the_game():
    assert trek("Party: travel north watches=6", party="goal=0503").winner == "Party"


@pytest.mark.parametrize("line", ["expedition Rivals at=1111", "Party: travel to=1111", "set Party at=1111"])
def test_a_hex_off_the_map_is_refused(line):
    assert trek().declare(line).refused.rule == "hexcrawl.map"


@pytest.mark.parametrize(
    "line",
    ["Party: camp watches=1000000000", "region from=0.0 to=1000.1000 terrain=hills", "route 0101 999999999.1"],
)
def test_a_size_past_a_limit_is_named(line):
    with pytest.raises(InputError, match="limit"):
        trek().declare(line)


def test_a_moment_is_a_half_hour_and_a_minute():
    assert field(trek().declare("moment dice=4 dice.minute=7"), "timed", "hours", "minutes") == (1, 37)
