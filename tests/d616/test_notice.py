import pytest

from turnlog import Encounter, InputError


def game(*lines, options=""):
    return Encounter.from_text("\n".join([f"use d616 {options}", "seed 1", *lines]))


CAST = ("add A at=0,0 vigilance=2", "add B at=6,0 health=99")


@pytest.mark.parametrize(
    ("conditions", "gap", "audible"),
    [("", 100, True), ("", 101, False), ("earshot=4", 4, True), ("earshot=4", 5, False), ("sight=1", 100, True)],
)
def test_sound_carries_100_spaces_or_what_the_conditions_say_even_through_walls(conditions, gap, audible):
    fight = game("add A at=0,0", f"add B at={gap},0", "wall 2,-9 2,9", f"conditions {conditions}")
    assert fight.ask("earshot A B")["audible"] is audible


def test_conditions_change_only_what_is_named_and_a_bare_line_clears_them():
    fight = game(*CAST, "conditions sight=3", "conditions earshot=4")
    assert (fight.ask("sight A B")["limit"], fight.ask("earshot A B")["limit"]) == (3, 4)
    fight.declare("conditions")
    assert (fight.ask("sight A B")["limit"], fight.ask("earshot A B")["limit"]) == (200, 100)


def test_an_attack_that_needs_earshot_passes_a_wall_but_not_noise():
    fight = game(*CAST, "wall 2,-9 2,9")
    assert not fight.declare("A: attack B needs=earshot").refused
    fight.declare("conditions earshot=5")
    assert fight.declare("A: attack B needs=earshot").refused.rule == "d616.earshot"


@pytest.mark.parametrize(
    ("sense", "question", "field"), [("sight", "sight", "visible"), ("hearing", "earshot", "audible")]
)
def test_a_check_that_meets_the_tn_settles_it_for_the_roller_alone(sense, question, field):
    fight = game(*CAST)
    assert not fight.declare(f"A: notice B tn=12 sense={sense} dice=3,3,3").event("noticed")["success"]
    assert (fight.ask(f"{question} A B")[field], fight.ask(f"{question} B A")[field]) == (False, True)
    fight.declare("conditions sight=1 earshot=1")
    assert fight.declare(f"A: notice B tn=11 sense={sense} dice=3,3,3").event("noticed")["success"]
    assert (fight.ask(f"{question} A B")[field], fight.ask(f"{question} B A")[field]) == (True, False)


@pytest.mark.parametrize(
    ("between", "visible"), [("add C at=3,0", True), ("wall 2,0 2,1", False), ("door Gate 2,0 2,1", False)]
)
def test_a_check_sees_past_a_character_but_never_a_wall(between, visible):
    assert game(*CAST, between, "A: notice B tn=5 total=20").ask("sight A B")["visible"] is visible


def test_a_judgement_overrides_walls_conditions_and_checks_both_ways():
    fight = game(*CAST, "wall 2,0 2,1", "conditions sight=1", "judge A B sight=yes", "judge B A earshot=no")
    fight.declare("A: notice B tn=20 total=3")
    assert fight.ask("sight A B")["visible"] and fight.ask("sight B A")["visible"]
    assert not fight.ask("earshot A B")["audible"]


def test_judged_cover_belongs_to_the_second_named_and_overrides_a_place():
    fight = game(*CAST, "judge A B cover=yes")
    assert (fight.ask("sight A B")["cover"], fight.ask("sight B A")["cover"]) == (True, False)
    assert not game(*CAST, "place Car at=5,0", "judge A B cover=no").ask("sight A B")["cover"]


@pytest.mark.parametrize("ruling", ["judge A B sight=no", "A: notice B tn=20 total=3"])
@pytest.mark.parametrize(
    ("then", "lapses"),
    [
        ("A: move to=1,0", True),
        ("B: move to=6,0 height=1", True),
        ("push B to=7,0", True),
        ("set A at=0,1", True),
        ("C: move to=9,8", False),
        ("A: move to=0,0", False),
    ],
)
def test_a_ruling_stands_until_one_of_the_two_moves(ruling, then, lapses):
    assert game(*CAST, "add C at=9,9", ruling, then).ask("sight A B")["visible"] is lapses


def test_a_judgement_must_say_something():
    with pytest.raises(InputError, match="sight="):
        game(*CAST).declare("judge A B")


@pytest.mark.parametrize(
    "line", ["judge A A sight=no", "A: notice A tn=1", "distance A A spaces=1", "A: attack A", "A: approach A"]
)
def test_what_takes_two_characters_is_refused_for_one(line):
    assert game(*CAST).declare(line).refused.rule.startswith("d616.")
