import pytest

from turnlog import Encounter

STREET = """
use wish
place Street
place Roof access=air
link Street Roof maneuvers=1
add Flier side=x at=Street travel=flight
add Runner side=x at=Street travel=running
add Thug near=Street maneuvers=2
"""


def play(lines=""):
    return Encounter.from_text(STREET + lines)


def test_a_flier_reaches_a_roof_without_a_check():
    game = play()
    assert not game.declare("Flier: move toward=Roof").rolls
    assert game.ask("actor Flier")["at"] == "Roof"


@pytest.mark.parametrize(
    "line",
    [
        "Runner: move toward=Roof",
        "Runner: reposition toward=Roof",
        "Runner: move toward=Thug mode=air",
        "Runner: hover",
        "Flier: move toward=Roof mode=ground",
    ],
)
def test_the_air_is_closed_to_those_on_foot(line):
    game = play()
    assert game.declare(line).refused.rule == "wish.travel"
    assert not game.declare(f"{line} waive=wish.travel reason=ladder").refused


def test_a_route_is_asked_in_the_actors_own_mode():
    assert [play().ask(f"route {actor} Roof")["maneuvers"] for actor in ("Flier", "Runner")] == [1, None]


def test_hovering_is_one_maneuver_up_each_time():
    assert play("Flier: hover").ask("range Flier Thug")["maneuvers"] == 3
    assert play("Flier: hover\nFlier: hover").ask("actor Flier")["aloft"] == 2


def test_a_walker_can_get_beneath_a_hovering_flier_and_no_nearer():
    game = play("Flier: hover\nremove Runner\nThug: move toward=Flier\nThug: move toward=Flier")
    refused = [
        game.declare(f"Thug: {line}").refused.rule for line in ("move toward=Flier", "engage Flier", "attack Flier")
    ]
    assert refused == ["wish.travel", "wish.travel", "wish.engage"]


def test_a_flier_can_come_down_or_be_joined_by_another():
    game = play("add Hawk at=Street side=x travel=flight\nFlier: hover\nHawk: hover")
    assert game.ask("range Flier Hawk")["maneuvers"] == 0
    game.declare("Flier: move toward=Street")
    assert (game.ask("actor Flier")["at"], game.ask("actor Flier")["aloft"]) == ("Street", 0)


def test_walkers_put_on_a_roof_can_fight_there_and_climb_down():
    lines = "set Runner at=Roof\nset Thug at=Roof\nremove Flier\nadd Guard at=Street\nRunner: disengage\n"
    game = play(lines + "Runner: engage Thug\nRunner: disengage toward=Street")
    assert game.ask("actor Runner")["at"] == "Street"


def test_standing_near_a_roof_is_no_way_onto_it():
    assert play("set Runner near=Roof").declare("Runner: move toward=Roof").refused.rule == "wish.travel"


@pytest.mark.parametrize(("successes", "at"), [(1, "Roof"), (0, "Street")])
def test_a_check_that_the_gm_asks_for_must_succeed(successes, at):
    assert play(f"Flier: move toward=Roof check=yes successes={successes}").ask("actor Flier")["at"] == at
