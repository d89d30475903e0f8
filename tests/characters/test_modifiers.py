"""A stat is its base value read through modifiers."""

import pytest

from turnlog import Encounter

ARCHER = """use d616
seed 1
add Archer side=a at=0,0 rank=2 agility=1
add Thug side=b at=2,0 health=1
add Boss side=b at=9,9
"""


def play(*lines):
    return Encounter.from_text(ARCHER + "\n".join(lines))


def stat(game, name="agility", actor="Archer"):
    return game.ask(f"actor {actor}")[name]


def test_an_effect_adds_to_an_arm_and_may_end_in_the_middle_of_its_attack(tmp_path):
    game = play("arm Archer Bow agility=6", "effect Inspired on=Archer until=end of=Thug agility+=2")
    record = game.declare("Archer: attack Thug using=Bow dice=5,5,5")
    game.save(tmp_path / "log")
    again = Encounter.load(tmp_path / "log")
    assert (record.event("attacked")["total"], stat(game)) == (23, 1)
    assert again.world == game.world and again.audit().ok
    assert "Archer's agility is 8: Bow 6 + Inspired 2" in game.explain(record.n)


@pytest.mark.parametrize(("correction", "base"), [("agility=2", 2), ("agility+=3", 4)])
def test_set_corrects_the_base(correction, base):
    game = play("effect Up on=Archer agility+=2", f"set Archer {correction}")
    assert stat(game) == game.state()["actors"]["Archer"]["agility"] == base + 2
    assert f"stands at {base + 2}: base {base} + Up 2" in game.show(5)
    game.declare("end-effect Up")
    assert stat(game) == base


def test_a_wound_under_an_effect_is_to_the_base_and_the_effects_end_can_fell():
    game = play("effect Aid on=Boss health+=5", "hurt Boss 12")
    assert (stat(game, "health", "Boss"), stat(game, "out", "Boss")) == (3, False)
    game.declare("end-effect Aid")
    assert (stat(game, "health", "Boss"), stat(game, "out", "Boss")) == (-2, True)


def test_a_limit_holds_the_result_and_loses_none_of_the_base():
    game = play("effect Weak on=Archer rank-=5", "effect Strong on=Archer rank+=1")
    assert stat(game, "rank") == 0
    game.declare("end-effect Weak")
    assert stat(game, "rank") == 3


def test_a_copy_takes_the_base_and_a_scene_takes_the_effect():
    game = play("effect Up on=Archer agility+=2", "add Twin like=Archer", "scene Roof with=Archer")
    assert (stat(game), stat(game, actor="Twin")) == (3, 1)
    game.declare("end-effect Up")
    game.declare("end-scene")
    assert stat(game) == 1


def test_the_working_names_a_targets_modifiers_but_not_a_secret_one():
    game = play("effect Slow on=Thug agility-=1", "effect Charm on=Archer agility+=2 secret=yes")
    n = game.declare("Archer: attack Thug dice=1,2,2").n
    assert "Slow" in game.explain(n, viewer="Boss") and "Charm" not in game.explain(n, viewer="Boss")
    assert "Charm" in game.explain(n) and "Charm" in " ".join(game.ask("actor Archer").working)
