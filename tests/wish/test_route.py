import pytest

from turnlog import Encounter


def slope(costs, walker="at=Foot"):
    return Encounter.from_text(f"use wish\nplace Top\nplace Foot\nlink Top Foot {costs}\nadd Walker {walker}")


@pytest.mark.parametrize(
    ("costs", "down", "up", "down_by_air", "up_by_air"),
    [
        ("", 3, 3, 3, 3),
        ("back=5", 3, 5, 3, 5),
        ("back=2", 3, 2, 3, 2),
        ("ground=4", 4, 4, 3, 3),
        ("air=4", 3, 3, 4, 4),
        ("air=1", 3, 3, 1, 1),
        ("back=5 ground=4", 4, 5, 3, 5),
        ("back=4 ground=6 air=5", 6, 6, 5, 5),
    ],
)
def test_the_largest_cost_that_applies_is_paid(costs, down, up, down_by_air, up_by_air):
    game = slope(f"maneuvers=3 {costs}")
    asked = ("Top Foot", "Foot Top", "Top Foot mode=air", "Foot Top mode=air")
    assert [game.ask(f"route {way}")["maneuvers"] for way in asked] == [down, up, down_by_air, up_by_air]
    assert game.ask("range Foot Top")["maneuvers"] == 3


def test_a_climb_takes_as_many_moves_as_it_costs():
    game, left = slope("maneuvers=3 back=5"), []
    for _ in range(5):
        game.declare("Walker: move toward=Top")
        left.append((game.ask("route Walker Top")["maneuvers"], game.ask("range Walker Top")["maneuvers"]))
    assert left == [(4, 3), (3, 2), (2, 2), (1, 1), (0, 0)]


def test_a_walker_goes_round_when_that_is_quicker():
    game = slope("maneuvers=2 back=9")
    for line in ("place Path", "link Foot Path maneuvers=1", "link Path Top maneuvers=3", "Walker: move toward=Top"):
        game.declare(line)
    assert game.ask("actor Walker")["at"] == "Path"


def test_linking_two_places_afresh_changes_the_link_and_keeps_those_on_it():
    game = slope("maneuvers=4", "near=Foot toward=Top maneuvers=1")
    game.declare("link Foot Top maneuvers=4 ground=8")
    assert (game.ask("range Walker Top")["maneuvers"], game.ask("route Walker Top")["maneuvers"]) == (3, 6)


def test_a_slope_tires_once_and_only_on_the_way_up_on_foot():
    game = slope("maneuvers=2 fatigue=2")
    game.declare("add Flier at=Foot side=Walker travel=flight")
    for line in ["Walker: move toward=Top"] * 2 + ["Walker: move toward=Foot"] * 2 + ["Flier: move toward=Top"]:
        assert not game.declare(line).refused
    assert [game.ask(f"actor {actor}")["fatigue"] for actor in ("Walker", "Flier")] == [2, 0]


@pytest.mark.parametrize(
    ("check", "start", "goal", "successes", "left"),
    [
        ("up", "Foot", "Top", 0, 2),
        ("up", "Foot", "Top", 1, 1),
        ("up", "Top", "Foot", 0, 1),
        ("down", "Top", "Foot", 0, 2),
        ("down", "Foot", "Top", 0, 1),
        ("yes", "Top", "Foot", 0, 2),
    ],
)
def test_a_failed_check_keeps_a_walker_off_a_slope(check, start, goal, successes, left):
    game = slope(f"maneuvers=2 check={check}", f"at={start}")
    game.declare(f"Walker: move toward={goal} successes={successes}")
    assert game.ask(f"range Walker {goal}")["maneuvers"] == left


def test_a_reposition_stops_at_the_foot_of_a_slope_whose_check_fails():
    game = slope("maneuvers=2 check=up", "near=Foot maneuvers=2 travel=running")
    record = game.declare("Walker: reposition toward=Top successes=4 slope-successes=0")
    assert (record.event("moved")["maneuvers"], game.ask("actor Walker")["at"]) == (2, "Foot")


@pytest.mark.parametrize("line", ["link Top Top", "Walker: move toward=Island"])
def test_there_must_be_a_way_between_two_places(line):
    game = slope("maneuvers=2")
    game.declare("place Island")
    assert game.declare(line).refused.rule == "wish.route"


def test_ways_of_a_billion_maneuvers_are_travelled_at_once():
    game = slope("maneuvers=1000000000", "at=Foot travel=running")
    game.declare("Walker: reposition toward=Top successes=999999990")
    assert game.ask("range Walker Top")["maneuvers"] == 10
    game.declare("Walker: reposition away=Foot successes=1000000000")
    assert game.ask("range Walker Foot")["maneuvers"] == 1_999_999_990


@pytest.mark.parametrize(("costs", "told"), [("back=5", True), ("obscured=2", True), ("", False)])
def test_a_move_gives_the_rest_of_the_way_when_that_is_not_the_range(costs, told):
    game = slope(f"maneuvers=3 {costs}")
    text = game.explain(game.declare("Walker: move toward=Top").n)
    assert (f"with {game.ask('route Walker Top')['maneuvers']} still to travel" in text) == told
