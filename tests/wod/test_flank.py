from itertools import pairwise

import pytest

from wod.scripts import each, facts, play, refusal, resolve

CAST = (
    "add Guard side=red shield=yes initiative=15",
    "add Left side=blue at=-1,0 initiative=20",
    "add Right side=blue at=1,0 initiative=10",
)
FLANK = "Left: attack Guard flank=yes with=Right successes=0"
PARTNER = "Right: attack Guard successes=0"


@pytest.mark.parametrize(
    "line",
    [
        "Left: attack Guard flank=yes",
        "Right: attack Guard flank=yes with=Left",
        "Left: attack Guard flank=yes with=Left",
        "Left: attack Right flank=yes with=Guard",
    ],
)
def test_a_flank_needs_a_helpless_target_or_a_slower_ally(line):
    assert refusal(play(*CAST), line) == "wod.flank"


def test_an_equal_initiative_is_not_lower():
    assert refusal(play(*CAST, "set Right initiative=20"), FLANK) == "wod.flank"


@pytest.mark.parametrize(
    ("guard", "attack", "difficulty"),
    [
        ("shield=no", "", 6),
        ("shield=yes", "", 8),
        ("shield=no status=stunned", "", 4),
        ("shield=no status=held", "flank=yes", 4),
        ("status=stunned", "", 6),
        ("status=stunned", "flank=yes", 4),
        ("shield=no", "flank=yes with=Right", 4),
        ("shield=yes", "flank=yes with=Right", 4),
        ("status=held", "flank=yes with=Right", 4),
        ("shield=yes", "flank=yes waive=wod.flank", 4),
    ],
)
def test_a_flank_ignores_a_shield_and_does_not_add_to_a_stun(guard, attack, difficulty):
    record = resolve(*CAST, f"set Guard {guard}", f"Left: attack Guard successes=0 {attack}", PARTNER)
    assert each(record, "attacked", "difficulty")[0] == difficulty


def test_a_flanking_shot_gets_past_the_shield_and_no_more():
    record = resolve(*CAST, "set Left at=-9,0", f"{FLANK} weapon=firearm", PARTNER)
    assert each(record, "attacked", "difficulty") == [6, 8]


def test_the_flanker_strikes_at_the_allys_moment():
    record = resolve(*CAST, FLANK, PARTNER, "Guard: attack Left successes=0")
    assert each(record, "attacked", "attacker") == ["Guard", "Left", "Right"]


@pytest.mark.parametrize("ally", [[], ["add Other", "Right: attack Other"], [PARTNER, "set Right initiative=25"]])
def test_without_the_allys_later_blow_the_attack_is_an_ordinary_one(ally):
    record = resolve(*CAST, FLANK, *ally)
    assert [fact["difficulty"] for fact in facts(record, "attacked") if fact["attacker"] == "Left"] == [8]
    assert len(facts(record, "flank-lapsed")) == 1


def test_a_flanker_whose_ally_falls_first_strikes_alone():
    record = resolve(*CAST, FLANK, PARTNER, "Guard: attack Right successes=1 damage=7")
    assert each(record, "attacked", "difficulty") == [6, 8]


def test_a_waived_flank_holds_even_with_a_faster_ally():
    record = resolve(*CAST, "Right: attack Guard with=Left successes=0 waive=wod.flank")
    assert each(record, "attacked", "difficulty") == [4]


def test_in_a_chain_of_yields_each_blow_is_struck_once():
    second = "Right: attack Guard with=Third successes=0"
    record = resolve(
        *CAST, "add Third side=blue initiative=5", FLANK, second, second, "Third: attack Guard successes=0"
    )
    assert each(record, "attacked", "attacker") == ["Left", "Right", "Right", "Third"]


def test_a_chain_of_yields_may_be_of_any_length():
    names = [f"Mook{number}" for number in range(1, 1101)]
    blows = [f"{name}: attack Guard successes=0 with={ally}" for ally, name in pairwise(names)]
    ranks = [f"set {name} initiative={rank}" for rank, name in enumerate(names)]
    record = resolve("add Guard", "add Mook side=mob count=1100", *ranks, "Mook1: attack Guard successes=0", *blows)
    assert each(record, "attacked", "attacker") == names[::-1]


def test_the_declaration_says_whom_the_flanker_waits_for():
    game = play("add Guard", "add Left side=blue", "add Right side=blue")
    assert "together with Right" in game.declare("Left: attack Guard with=Right").event("attack-declared").text


def test_a_flank_lapses_if_the_target_is_free_by_the_time_it_resolves():
    lines = ("add Red", "add Blue status=held", "Red: attack Blue flank=yes", "set Blue status=free")
    record = resolve(*lines)
    assert (each(record, "flank-lapsed", "actor"), each(record, "attacked", "difficulty")) == (["Red"], [6])


def test_a_held_target_is_flanked_even_if_the_named_ally_is_faster():
    cast = ("add Red initiative=5", "add Pink side=Red initiative=9", "add Blue status=held shield=yes")
    assert each(resolve(*cast, "Red: attack Blue flank=yes with=Pink"), "attacked", "difficulty") == [4]
