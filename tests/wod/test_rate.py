from fractions import Fraction

import pytest

from wod.scripts import dice, each, play, resolve


@pytest.mark.parametrize(
    ("stats", "rates"),
    [
        ("", (7, 14, 26)),
        ("dexterity=0", (7, 12, 20)),
        ("dexterity=9 celerity=3", (7, 24, 56)),
        ("load=25", (7, 14, 26)),
        ("load=25.5", (7, 14, 14)),
        ("health=bruised", (7, 14, 26)),
        ("health=hurt", (7, 14, 26)),
        ("health=injured", (7, 13, 13)),
        ("health=injured dexterity=3", (7, Fraction(29, 2), Fraction(29, 2))),
        ("health=wounded", (7, 7, 7)),
        ("health=mauled", (3, 3, 3)),
        ("health=crippled load=40", (1, 1, 1)),
        ("health=incapacitated", (0, 0, 0)),
    ],
)
def test_each_row_of_the_table_of_rates(stats, rates):
    game = play(f"add Red {stats}")
    assert tuple(game.ask(f"rate Red pace={pace}")["yards"] for pace in ("walk", "jog", "run")) == rates


@pytest.mark.parametrize(("move", "yards"), [("26,0", 26), ("27,0", 26), ("99,0 pace=jog", 14), ("99,0 pace=walk", 7)])
def test_a_move_stops_where_the_rate_runs_out(move, yards):
    moved = resolve("add Red", f"Red: move to={move}").event("moved")
    assert (moved["yards"], moved["to"]) == (yards, (yards, 0))


def test_a_turns_moves_share_one_rate():
    assert each(resolve("add Red", "Red: move to=20,0", "Red: move to=20,20"), "moved", "to") == [(20, 0), (20, 6)]


def test_positions_and_distances_are_rounded_down_to_hundredths():
    moved = resolve("add Red at=0.009,0", "Red: move to=1,1.009").event("moved")
    assert (moved["to"], moved["yards"]) == ((1, 1), Fraction("1.41"))


@pytest.mark.parametrize(("initiative", "x"), [(5, 15), (15, 10)])
def test_a_move_to_an_actor_follows_them_if_they_went_first(initiative, x):
    cast = (f"add Red initiative={initiative}", "add Blue at=10,0 initiative=10")
    game = play(*cast, "Blue: move to=15,0", "Red: move to=Blue", "resolve")
    assert game.ask("actor Red")["at"] == (x, 0)


SHOT = ("add Red initiative=16", "add Gunner at=0,9 initiative=10", "Red: move to=99,0")


def test_wounds_slow_from_the_next_turn():
    game = play(*SHOT, "Gunner: attack Red weapon=firearm successes=1 damage=5")
    assert game.declare("resolve").event("moved")["yards"] == 26
    game.declare("Red: move to=99,0")
    assert game.declare("resolve").event("moved")["yards"] == 3


def test_the_incapacitated_stop_where_they_were_shot():
    game = play(*SHOT, "Gunner: attack Red weapon=firearm successes=1 damage=7", "resolve")
    assert game.ask("actor Red")["at"] == (Fraction("10.4"), 0)


def test_the_gm_can_waive_or_adjust_the_rate():
    assert resolve("add Red", "Red: move to=99,0 waive=wod.rate").event("moved")["yards"] == 99
    assert resolve("add Red", "Red: move to=99,0 adjust.rate=+4").event("moved")["yards"] == 30


@pytest.mark.parametrize(
    ("health", "yards", "pool"),
    [
        ("healthy", 13, 10),
        ("healthy", 13.5, 10),
        ("healthy", 14, 9),
        ("healthy", 20, 3),
        ("injured", 13, 9),
        ("wounded", 1, 7),
        ("mauled", 3, 5),
    ],
)
def test_each_yard_past_half_the_run_costs_a_die_and_for_the_wounded_every_yard(health, yards, pool):
    cast = (f"add Red brawl=8 health={health}", f"add Blue at={yards},0")
    assert dice(resolve(*cast, "Red: move to=Blue", "Red: attack Blue"), "attack") == [pool]


def test_a_wound_taken_in_this_turn_costs_its_own_dice_but_not_the_free_move():
    cast = ("add Red brawl=8 initiative=5", "add Gunner at=10,0 initiative=9")
    shot = "Gunner: attack Red weapon=firearm successes=1 damage=4"
    record = resolve(*cast, shot, "Red: move to=Gunner", "Red: attack Gunner")
    assert [len(roll.faces) for roll in record.rolls if (roll.by, roll.name) == ("Red", "attack")] == [8]
