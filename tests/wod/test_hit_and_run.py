import pytest

from wod.scripts import each, facts, resolve

CAST = ("add Sniper initiative=60 celerity=1", "add Rookie at=10,0 initiative=10")
FIRE = "Sniper: attack Rookie weapon=firearm successes=0"
REPLY = "Rookie: attack Sniper weapon=firearm successes=0"


@pytest.mark.parametrize(
    ("crate", "lines", "spot"),
    [
        ("0,5", [FIRE, "Sniper: move to=crate"], (0, 0)),
        ("0,0", ["Sniper: move to=0,2", FIRE, "Sniper: move to=crate"], (0, 2)),
        ("0,0", ["Sniper: move to=0,2", FIRE], (0, 2)),
        ("0,0", [FIRE], (0, 0)),
        ("0,0", [f"{FIRE} extra=celerity"], (0, 0)),
    ],
)
def test_whoever_attacks_and_runs_or_leaves_cover_is_shot_where_they_attack_from(crate, lines, spot):
    record = resolve(*CAST, f"place crate at={crate} cover=yes", *lines, REPLY)
    timed = record.event("shot-timed")
    assert (timed.rule, timed["exposed"], timed["at"]) == ("wod.hit-and-run", True, spot)
    assert "Rookie" in each(record, "attacked", "attacker")


def test_running_to_cover_and_only_then_attacking_keeps_the_head_start():
    timed = resolve(*CAST, "place crate at=0,5 cover=yes", "Sniper: move to=crate", FIRE, REPLY).event("shot-timed")
    assert (timed.rule, timed["exposed"]) == ("wod.head-start", False)


@pytest.mark.parametrize("chase", [[], ["Rookie: move to=Sniper"]])
def test_a_stab_and_a_retreat_can_be_answered_whether_or_not_the_victim_gives_chase(chase):
    stab = ("Sniper: move to=9,0", "Sniper: attack Rookie weapon=melee successes=0", "Sniper: move to=0,0")
    record = resolve(*CAST, *stab, *chase, "Rookie: attack Sniper successes=0")
    assert each(record, "attacked", "attacker") == ["Sniper", "Rookie"]


def test_a_retreat_without_an_attack_gets_away():
    record = resolve(*CAST, "set Sniper at=9,0", "Sniper: move to=0,0", "Rookie: attack Sniper")
    assert (len(facts(record, "out-of-reach")), facts(record, "attacked")) == (1, [])


def test_someone_felled_as_they_attack_never_runs():
    record = resolve(*CAST, FIRE, "Sniper: move to=0,9", "Rookie: attack Sniper weapon=firearm successes=1 damage=7")
    assert (each(record, "actor-out", "actor"), facts(record, "moved")) == (["Sniper"], [])


def test_the_gm_can_allow_it():
    record = resolve(
        *CAST, "place crate at=0,5 cover=yes", FIRE, "Sniper: move to=crate", f"{REPLY} waive=wod.hit-and-run"
    )
    assert not record.event("shot-timed")["exposed"]
