from fractions import Fraction

import pytest

from support.toy import Body, Step, Strike, toy
from turnlog import InputError, PluginError


def test_an_event_takes_effect_and_cites_its_rule():
    game = toy()
    record = game.declare("Ann: step 3/2")
    assert [(fact.name, fact.rule, fact["to"]) for fact in record.events] == [("stepped", "toy.turn", Fraction(3, 2))]
    assert game.world.get(Body, "Ann").at == Fraction(3, 2)


def test_a_refusal_undoes_what_was_already_emitted_and_is_recorded():
    game = toy()
    before = game.world.fork()
    record = game.declare("Ann: step 101")
    assert (record.n, record.refused.rule, record.events, record.rolls) == (3, "toy.reach", (), ())
    assert game.world == before


def test_a_refusal_holds_its_arithmetic():
    refused = toy("Bob: step 4.5\n").declare("Ann: strike Bob").refused
    assert (refused.text, refused.details) == ("Bob is 4.5 away", {"target": "Bob", "gap": Fraction(9, 2)})


def test_a_plugins_exception_is_rolled_back_and_nothing_is_recorded():
    game = toy()
    before = game.world.fork()
    with pytest.raises(PluginError, match=r"the ruleset toy raised ZeroDivisionError .* \(toy.py:\d+, in break_down\)"):
        game.declare("Ann: break")
    assert (len(game), game.world) == (2, before)


def test_a_typed_action_gives_the_same_record_as_its_line():
    typed = toy().declare(Strike("ann", "BOB"), dice={"attack": [4, 5], "damage": [2]}, note="post 12")
    assert typed.payload == toy().declare('Ann: strike Bob dice.attack=4,5 dice.damage=2 note="post 12"').payload


@pytest.mark.parametrize("value", [1.5, "far", 10**9 + 1, None])
def test_a_typed_action_is_checked_like_a_line(value):
    with pytest.raises(InputError, match="to: "):
        toy().declare(Step("Ann", value))


def test_an_unknown_name_is_refused_with_the_nearest():
    refused = toy().declare("Ann: strike Bbo").refused
    assert (refused.rule, refused.details["nearest"]) == ("core.name", "Bob")


def test_an_actor_who_is_out_cannot_act():
    assert toy("set Ann out=yes\n").declare("Ann: step 1").refused.rule == "core.out"


def test_the_encounter_ends_once_when_one_side_is_left():
    game = toy(
        "add Cy side=blue\nset Bob out=yes\nexpect no encounter-ended\nremove Cy\nexpect encounter-ended winner=red\n"
    )
    assert game.winner == "red"
    assert not game.declare("Ann: step 1").event("encounter-ended")
    game.declare("add Di side=blue")
    assert not game.ended


def test_a_lone_side_wins_nothing():
    assert not toy("remove Bob\n", cast="add Ann side=red\nadd Bob side=RED\n").ended


def test_a_fork_is_independent_both_ways():
    game = toy()
    twin = game.fork()
    twin.declare("Ann: step 1")
    game.declare("Ann: step 2")
    assert [each.state()["actors"]["Ann"]["at"] for each in (twin, game, game.fork(2))] == [1, 2, 0]
    assert twin.audit().ok and game.audit().ok
