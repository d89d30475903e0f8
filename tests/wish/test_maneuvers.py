import pytest

from turnlog import Encounter, InputError

START = "Hero: initiative total=2\nThug: initiative total=1\nstart\n"


def duel(maneuvers, lines="", options=""):
    return Encounter.from_text(f"use wish {options}\nadd Hero\nadd Thug near=Hero maneuvers={maneuvers}\n{lines}")


def gap(game, other="Thug"):
    return game.ask(f"range Hero {other}")["maneuvers"]


def fatigue(game):
    return game.ask("actor Hero")["fatigue"]


@pytest.mark.parametrize(("direction", "after"), [("toward", 2), ("away", 4)])
def test_a_move_is_one_maneuver(direction, after):
    game = duel(3)
    assert game.declare(f"Hero: move {direction}=Thug").event("moved")["maneuvers"] == 1
    assert gap(game) == after


@pytest.mark.parametrize(("free", "costs"), [(0, [1, 2, 3]), (1, [0, 1, 2]), (2, [0, 0, 1])])
def test_each_maneuver_past_the_free_ones_costs_one_fatigue(free, costs):
    game, seen = duel(9, START, f"free-maneuvers={free}"), []
    for _ in costs:
        game.declare("Hero: move toward=Thug")
        seen.append(fatigue(game))
    assert seen == costs


def test_each_turn_has_its_own_free_maneuver():
    assert fatigue(duel(9, START + "Hero: move toward=Thug\nHero: end\nThug: end\nHero: move toward=Thug")) == 0


def test_engaging_and_disengaging_are_maneuvers_too():
    assert fatigue(duel(2, START + "Hero: move toward=Thug\nHero: engage Thug\nHero: disengage")) == 2


def test_nothing_is_counted_before_the_start():
    assert fatigue(duel(9, "Hero: move toward=Thug\n" * 3 + START + "Hero: move toward=Thug")) == 0


@pytest.mark.parametrize("line", ["move toward=Hero", "engage Hero", "reposition away=Hero", "attack Hero", "do wave"])
def test_no_one_acts_out_of_turn(line):
    assert duel(1, START).declare(f"Thug: {line}").refused.rule == "wish.turn"


def test_a_retreat_keeps_to_a_link_that_leads_away():
    lines = "place A\nplace B\nlink A B maneuvers=2\nset Hero at=A\nset Thug near=A\n" + "Hero: move away=Thug\n" * 2
    assert duel(1, lines).ask("actor Hero")["at"] == "B"


def test_a_retreat_leaves_a_ring_where_it_would_start_to_lead_back():
    ring = "place A\nplace B\nplace C\nlink A B maneuvers=2\nlink B C maneuvers=4\nlink C A maneuvers=2\n"
    game = duel(1, ring + "set Thug at=A\nset Hero at=B travel=running\nHero: reposition away=Thug successes=6")
    assert gap(game) == 8


def test_a_retreat_does_not_blunder_into_another_opponent():
    game = duel(1, "place A\nplace B\nlink A B\nset Hero at=A\nset Thug near=A\nadd Lurker at=B\nHero: move away=Thug")
    assert (gap(game), gap(game, "Lurker")) == (2, 2)


@pytest.mark.parametrize("line", ["move", "move toward=Thug away=Thug", "reposition"])
def test_a_move_has_exactly_one_direction(line):
    with pytest.raises(InputError, match="toward=NAME or away=NAME"):
        duel(2).declare(f"Hero: {line}")


@pytest.mark.parametrize("direction", ["toward", "away"])
def test_no_one_moves_relative_to_themselves(direction):
    assert duel(2).declare(f"Hero: move {direction}=Hero").refused.rule == "wish.maneuver"
