import pytest

from wod.scripts import dice, each, facts, play, resolve

CAST = ("add Red initiative=9", "add Green initiative=7", "add Blue initiative=5 athletics=1 brawl=2 melee=3")


@pytest.mark.parametrize(("kind", "pool"), [("dodge", 3), ("block", 4), ("parry", 5)])
def test_each_defence_rolls_dexterity_and_its_ability(kind, pool):
    assert dice(resolve(*CAST, "Red: attack Blue successes=1", f"Blue: defend kind={kind}"), "defence") == [pool]


@pytest.mark.parametrize(("faces", "left"), [("5,5,5", 2), ("6,5,5", 1), ("6,6,5", 0), ("6,6,6", 0)])
def test_each_success_cancels_one_of_the_attacks(faces, left):
    attacked = resolve(*CAST, "Red: attack Blue successes=2", f"Blue: defend dice={faces}").event("attacked")
    assert (attacked["successes"], attacked["hit"]) == (left, left > 0)


@pytest.mark.parametrize(("against", "left"), [("", [0, 1]), ("against=Green", [2, 0])])
def test_a_defence_meets_attacks_in_turn_or_only_the_one_that_it_names(against, left):
    blows = [f"{attacker}: attack Blue successes=2 damage=0" for attacker in ("Red", "Green")]
    assert each(resolve(*CAST, *blows, f"Blue: defend successes=3 {against}"), "attacked", "successes") == left


@pytest.mark.parametrize("lock", [[], ["lock"]])
def test_aborting_swaps_a_declared_attack_for_a_whole_defence_even_after_the_lock(lock):
    game = play(*CAST, "Red: attack Blue successes=1 damage=0", "Blue: attack Red", *lock)
    assert "gives up the attack." in game.declare("Blue: defend abort=yes").event("defence-declared").text
    record = game.declare("resolve")
    assert (each(record, "attacked", "attacker"), dice(record, "defence")) == (["Red"], [3])


def test_a_defence_that_nothing_tests_is_not_rolled():
    assert not facts(resolve(*CAST, "Red: attack Blue successes=0", "Blue: defend"), "defended")
