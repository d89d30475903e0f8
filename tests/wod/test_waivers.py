import pytest

from wod.scripts import dice, each, facts, resolve

WAIVE = 'waive=wod.{} reason="a ruling"'
DUEL = ("add Red initiative=40 melee=9", "add Blue initiative=10 at=1,0")


@pytest.mark.parametrize("waived", range(3))
@pytest.mark.parametrize("weapon", ["melee", "firearm"])
def test_hit_and_run_is_waived_on_the_runners_lines_or_on_the_answering_attack(waived, weapon):
    lines = ["Red: attack Blue successes=0", "Red: move to=wall", f"Blue: attack Red weapon={weapon} successes=0"]
    cast = ("place wall at=-9,0 cover=yes", *DUEL)
    assert each(resolve(*cast, *lines), "attacked", "attacker") == ["Red", "Blue"]
    lines[waived] += " " + WAIVE.format("hit-and-run")
    assert each(resolve(*cast, *lines), "attacked", "attacker") == ["Red"]


def test_a_head_start_waived_on_the_move_is_none_against_any_shot():
    move = f"Red: move to=-9,0 {WAIVE.format('head-start')}"
    assert resolve(*DUEL, move, "Blue: attack Red weapon=firearm").event("shot-timed")["fifths"] == 0


@pytest.mark.parametrize("waived", range(2))
def test_the_cost_of_moving_is_waived_on_the_move_or_on_the_action(waived):
    lines = ["Red: move to=Blue", "Red: attack Blue weapon=melee damage=0"]
    lines[waived] += " " + WAIVE.format("move-and-act")
    assert dice(resolve("add Red melee=9", "add Blue at=20,0", *lines), "attack") == [11]


@pytest.mark.parametrize("favour", [WAIVE.format("move-and-act"), 'adjust.move-penalty=-2 reason="a ruling"'])
def test_a_favour_to_the_attacker_does_not_spare_the_defender(favour):
    cast = ("add Red", "add Blue at=9,0 athletics=4", "Blue: move to=24,0", "Blue: defend")
    record = resolve(*cast, f"Red: attack Blue weapon=firearm successes=1 damage=0 {favour}")
    assert dice(record, "defence") == [4]


def test_a_defence_may_be_allowed_to_someone_still_on_the_way():
    allowed = WAIVE.format("arrival")
    lines = (f"Blue: defend successes=1 {allowed}", f"Red: attack Blue successes=1 {allowed}")
    record = resolve("add Red", "add Blue away=2", *lines)
    assert (len(facts(record, "defended")), each(record, "attacked", "hit")) == (1, [False])
