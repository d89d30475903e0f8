from fractions import Fraction

import pytest

from wod.scripts import each, facts, play, refusal, resolve


@pytest.mark.parametrize(("faces", "success"), [("8,2", True), ("7,7", False), ("8,1", False)])
def test_a_reflex_is_wits_at_difficulty_eight(faces, success):
    game = play("add Red")
    assert game.declare(f"Red: reflex to=99,0 dice={faces}").event("reflex-checked")["success"] is success
    assert each(game.declare("resolve"), "moved", "yards") == [13] * success


@pytest.mark.parametrize(("stats", "yards"), [("dexterity=3", "14.5"), ("load=30", "7"), ("health=mauled", "1.5")])
def test_success_gives_half_the_best_rate_allowed(stats, yards):
    record = play(f"add Red {stats}").declare("Red: reflex to=99,0 successes=1")
    assert record.event("reflex-checked")["yards"] == Fraction(yards)


def test_neither_willpower_nor_a_late_try_is_allowed():
    game = play("add Red")
    assert refusal(game, "Red: reflex to=1,1 willpower=yes") == "wod.reflex"
    game.declare("lock")
    assert refusal(game, "Red: reflex to=1,1") == "wod.reflex"


def test_a_reflex_carries_an_attack_already_declared_after_a_fleeing_target():
    cast = ("add Red initiative=5", "add Blue at=1,0 initiative=9")
    record = resolve(*cast, "Red: attack Blue successes=0", "Blue: move to=13,0", "Red: reflex to=Blue successes=1")
    assert len(facts(record, "attacked")) == 1


def test_a_reflex_shares_the_turns_rate_and_a_second_replaces_the_first():
    reflexes = [f"Red: reflex to={to} successes=1" for to in ("20,-99", "20,99")]
    assert each(resolve("add Red", "Red: move to=20,0", *reflexes), "moved", "to") == [(20, 0), (20, 6)]
