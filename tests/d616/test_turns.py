import pytest

from turnlog import Encounter


def game(*lines, options=""):
    return Encounter.from_text("\n".join([f"use d616 {options}", "seed 1", *lines]))


def started(*lines):
    cast = ("add A at=0,0", "add B at=0,12 health=999", "A: initiative total=9", "B: initiative total=8", "start")
    return game(*cast, "door Gate 5,5 5,6", *lines)


def turns(fight, count):
    taken = []
    for _ in range(count):
        now = fight.ask("turn")
        taken.append(f"{now['actor']}{now['round']}")
        fight.declare(f"{now['actor']}: end")
    return " ".join(taken)


def test_initiative_is_the_roll_and_vigilance_with_any_edge():
    record = game("add A vigilance=3").declare("A: initiative edge=1 dice=2,3,4 dice.edge=6")
    assert record.event("initiative-rolled")["total"] == 16


@pytest.mark.parametrize(
    ("first", "second", "roll", "by"),
    [
        ("vigilance=3 player=yes", "", "fantastic=yes", "a Fantastic roll"),
        ("player=yes", "vigilance=1", "", "Vigilance"),
        ("", "player=yes", "", "being a player's character"),
    ],
)
def test_what_breaks_a_tie(first, second, roll, by):
    fight = game(f"add A {first}", f"add B {second}", "A: initiative total=12", f"B: initiative total=12 {roll}")
    tie = fight.declare("start").event("tie-broken")
    assert (tie["first"], tie["by"]) == ("B", by)


def test_only_fantastic_rolls_act_in_round_0_and_the_order_then_holds():
    fight = game("add A", "add B", "start dice.initiative.A=6,6,6 dice.initiative.B=1,1,1")
    assert turns(fight, 5) == "B0 A1 B1 A2 B2"


@pytest.mark.parametrize(
    ("done", "line", "rule"),
    [
        (["move to=2,0", "attack B"], "move to=5,0", None),
        (["move to=2,0", "attack B"], "move to=6,0", "d616.move"),
        (["move to=5,0"], "attack B", None),
        (["move to=5,0"], "move to=10,0", None),
        (["move to=5,0", "move to=6,0"], "move to=10,0", None),
        (["move to=5,0", "move to=6,0"], "attack B", "d616.turn"),
        (["move to=10,0"], "move to=11,0", "d616.turn"),
        (["move to=10,0"], "move to=15,0 waive=d616.turn", None),
        (["move to=10,0"], "move to=19,0 waive=d616.move", None),
        ([], "move to=11,0", "d616.move"),
        (["move to=2,0 mode=climb", "attack B"], "move to=4,0", "d616.move"),
        (["attack B"], "attack B", "d616.turn"),
        (["attack B"], "attack B waive=d616.turn", None),
        (["do reload"], "attack B", "d616.turn"),
        (["attack B"], "do reload", "d616.turn"),
        (["do shout cost=0", "open Gate", "notice B tn=1"], "attack B", None),
    ],
)
def test_a_turn_has_one_move_and_one_action(done, line, rule):
    refused = started(*(f"A: {each}" for each in done)).declare(f"A: {line}").refused
    assert (refused and refused.rule) == rule


@pytest.mark.parametrize("line", ["attack A", "move to=0,11", "open Gate", "do reload"])
def test_others_wait_for_their_turn_and_a_waiver_does_not_cost_them_it(line):
    fight = started("set A health=999")
    assert fight.declare(f"B: {line}").refused.rule == "d616.turn"
    for each in (f"B: {line} waive=d616.turn", "A: end", "B: attack A", "B: move to=0,16"):
        assert not fight.declare(each).refused


def test_each_turn_starts_afresh():
    assert not started("A: move to=10,0", "A: end", "B: end").declare("A: move to=20,0").refused


def test_before_the_start_anyone_acts_again_and_again():
    fight = game("add A at=0,0", "add B at=0,1 health=999")
    assert not any(fight.declare(line).refused for line in ["A: attack B", "A: move to=5,0", "A: move to=0,0"] * 2)


def test_a_script_can_begin_in_the_middle_of_a_turn():
    fight = started("set A moved=4 action=spent")
    assert fight.declare("A: move to=2,0").refused.rule == "d616.move"


@pytest.mark.parametrize(("skill", "total"), [("Agility", 12), ("lockpicking", 9)])
def test_an_add_on_makes_checks_with_the_ability_that_its_skill_names(skill, total):
    fight = game("use objectives", "add A side=x agility=3", f"objective Safe side=x skill={skill} difficulty=12")
    checked = fight.declare("A: attempt Safe dice=3,3,3").event("checked")
    assert (checked["total"], checked["success"]) == (total, total == 12)


def test_a_latecomer_is_not_promised_a_bonus_round_that_has_passed():
    fight = started("add C at=9,9")
    assert not fight.declare("C: initiative dice=3,1,3").event("initiative-rolled")["bonus"]
