import pytest

from turnlog import Encounter


def duel(*lines, a="", b="", options=""):
    cast = [f"add A side=a at=0,0 {a}", f"add B side=b at=1,0 resilience=9 {b}", "add C side=b at=0,9"]
    return Encounter.from_text("\n".join([f"use d616 {options}", "seed 1", *cast, *lines]))


@pytest.mark.parametrize(("weapon", "tn"), [("melee", 17), ("ranged", 19)])
def test_a_stated_defense_is_the_whole_target_number(weapon, tn):
    game = duel(b="melee-defense=17 agility-defense=19 agility=3 size=small")
    assert game.declare(f"A: attack B weapon={weapon}").event("attacked")["tn"] == tn


def test_the_sheets_weapon_is_the_default_even_after_an_export():
    game = duel("A: attack B", "A: attack B weapon=ranged", a="weapon=melee")
    for each in (game, Encounter.from_text(game.script())):
        assert [record.event("attacked")["weapon"] for record in each.records(4)] == ["melee", "ranged"]


@pytest.mark.parametrize(("skill", "total"), [("ego", 10), ("logic", 11)])
def test_ego_and_logic_add_to_checks(skill, total):
    game = Encounter.from_text(f"use d616\nuse objectives\nadd A ego=4 logic=5\nobjective x side=A skill={skill}")
    assert game.declare("A: attempt x dice=2,2,2").event("attempted")["total"] == total


@pytest.mark.parametrize(
    ("how", "hit"), [("dice=3,3,4", True), ("dice=3,3,3", False), ("weapon=melee dice=1,2,1", True)]
)
def test_the_unconscious_have_defense_ten_at_range_and_none_up_close(how, hit):
    game = duel("hurt B 270", b="agility-defense=19 melee=7")
    assert game.declare(f"A: attack B {how}").event("attacked")["hit"] == hit


def test_the_unconscious_can_be_killed():
    game = duel("hurt B 270", "A: attack B weapon=melee damage=270")
    assert game.declare("heal B 1").refused


@pytest.mark.parametrize(
    ("setup", "how", "x"),
    [
        ("", "weapon=melee knockback=yes dice=6,1,5", 16),
        ("set B reduction=2", "weapon=melee knockback=yes dice=6,1,5", 6),
        ("set B reduction=3", "weapon=melee knockback=yes dice=6,1,5", 1),
        ("add D at=5,0", "weapon=melee knockback=yes dice=6,1,5", 4),
        ("arm A Slam weapon=melee knockback=yes multiplier=1", "using=Slam dice=6,1,5", 6),
        ("", "weapon=melee knockback=yes dice=6,6,5", 1),
        ("", "weapon=melee dice=6,1,5", 1),
        ("", "knockback=yes dice=6,1,5", 1),
    ],
)
def test_knockback_is_five_spaces_a_point(setup, how, x):
    assert duel(setup, f"A: attack B {how}", a="rank=3 mighty=yes").ask("actor B")["at"] == (x, 0)


def test_knockback_stops_at_a_wall():
    game = duel("wall 5,-3 5,3", "A: attack B weapon=melee knockback=yes dice=6,1,5", a="rank=3 mighty=yes")
    assert game.ask("actor B")["at"] == (4, 0)


def test_with_edges_after_the_die_is_chosen_once_the_roll_is_seen(tmp_path):
    game = duel(options="edges=after")
    assert game.declare("A: attack B edge=2 dice=2,3,4").event("attacked") is None
    assert game.declare("B: reroll 1").refused
    assert game.declare("A: reroll 3 dice=6").event("attacked") is None
    game.save(tmp_path / "log")
    game = Encounter.load(tmp_path / "log")
    attacked = game.declare("A: reroll 2 dice=1").event("attacked")
    assert (attacked["total"], attacked["fantastic"], attacked["damage"]) == (14, True, 12)
    assert game.audit().ok and game.whatif().first_difference is None
    assert game.declare("A: reroll 1").refused


def test_passing_rerolls_the_worst_die():
    game = duel("A: attack B edge=1 dice=5,3,4 dice.edge=6", options="edges=after")
    assert game.declare("A: pass").event("attacked")["total"] == 15


@pytest.mark.parametrize("edges", [1, 2])
def test_an_arm_and_an_adjustment_hold_until_the_last_edge_is_spent(edges):
    lines = ("arm A Gun multiplier=5", f"A: attack B using=Gun edge={edges} dice=4,4,4 adjust.tn=+1")
    game = duel(*lines, options="edges=after")
    attacked = [game.declare("A: reroll 1 dice=1") for _ in range(edges)][-1].event("attacked")
    assert (attacked["damage"], attacked["tn"]) == (20, 11)


def test_an_attack_that_waited_for_its_edge_still_spends_the_action():
    lines = ("A: initiative total=99", "start", "A: attack B edge=1", "A: reroll 1")
    assert duel(*lines, options="edges=after").declare("A: attack B").refused.rule == "d616.turn"


def test_bots_answer_the_edge_window():
    game = duel("arm A Gun edge=1", "autoplay cap=30", options="edges=after")
    assert any(record.event("rerolled") for record in game.records())
