import pytest

from turnlog import Encounter


def duel(maneuvers, lines="", options=""):
    cast = f"place Alley\nadd Hero side=heroes at=Alley\nadd Thug near=Hero maneuvers={maneuvers}"
    return Encounter.from_text(f"use wish {options}\n{cast}\n{lines}")


def gap(game):
    return game.ask("range Hero Thug")["maneuvers"]


@pytest.mark.parametrize("line", ["engage Thug", "move toward=Thug"])
def test_one_maneuver_from_close_range_engages(line):
    assert gap(duel(1, f"Hero: {line}")) == 0


@pytest.mark.parametrize("maneuvers", [0, 2])
def test_engaging_is_from_close_range_only(maneuvers):
    assert duel(maneuvers).declare("Hero: engage Thug").refused.rule == "wish.engage"


def test_engaging_is_no_way_round_the_cost_of_a_link():
    game = duel(1, "place Ledge\nlink Alley Ledge maneuvers=1 ground=2\nset Thug at=Ledge")
    assert "takes 2 maneuvers" in game.declare("Hero: engage Thug").refused.text


@pytest.mark.parametrize("line", ["move away=Thug", "move toward=Bystander", "engage Bystander", "hover"])
def test_someone_engaged_with_an_opponent_must_disengage_first(line):
    game = duel(0, "add Bystander near=Hero\nset Hero travel=flight")
    assert game.declare(f"Hero: {line}").refused.rule == "wish.engage"
    assert not game.declare(f"Hero: {line} waive=wish.engage reason=stunt").refused


@pytest.mark.parametrize(("option", "held"), [("opponent", False), ("anyone", True)])
def test_an_ally_holds_only_if_the_table_says_so(option, held):
    game = duel(3, "add Ally side=heroes at=Alley", f"engaged-with={option}")
    assert bool(game.declare("Hero: move toward=Thug").refused) == held


def test_a_fallen_opponent_holds_no_one():
    assert gap(duel(0, "set Thug wounds=8\nHero: move away=Thug")) == 1


def test_disengaging_goes_to_close_range_back_the_way_one_came():
    game = duel(1, "Hero: engage Thug\nHero: disengage")
    assert (gap(game), game.ask("actor Hero")["at"]) == (1, "Alley")


@pytest.mark.parametrize("costs", ["ground=1", "ground=9", "obscured=2"])
@pytest.mark.parametrize("along", [0, 2])
def test_disengaging_ends_at_close_range_whatever_the_ground(costs, along):
    lines = f"place Far\nlink Alley Far maneuvers=4 {costs}\nset Hero near=Alley toward=Far maneuvers={along}\n"
    assert gap(duel(0, lines + "set Thug near=Hero maneuvers=0\nHero: disengage")) == 1


def test_there_is_no_disengaging_without_an_engagement():
    assert duel(1).declare("Hero: disengage").refused.rule == "wish.engage"


def test_the_gm_can_let_someone_engage_from_afar():
    assert gap(duel(4, "Hero: engage Thug waive=wish.engage reason=leap")) == 0
