import pytest

from fengshui.table import duel, refusal, stat, told

HERO, GUARD = "speed=8 skills=sabotage:13,driving:9 fortune=1", "speed=6 skills=sabotage:11,driving:15"


def hero_attempts(objective="skill=sabotage difficulty=9", options="", guard=GUARD):
    script = f"objective fuel side=heroes {objective}\nHero: attempt fuel total=20"
    return duel(HERO, guard, (14, 13), options, script)


def guard_attempts(guard=GUARD, objective="skill=sabotage difficulty=9", options=""):
    script = f"objective fuel side=villains {objective}\nGuard: attempt fuel total=20"
    return duel(HERO, guard, (13, 14), options, script)


@pytest.mark.parametrize(
    ("how", "total", "difficulty", "stopped"),
    [
        ("using=skill dice=1,3", 11, 11, False),
        ("using=skill dice=1,4", 10, 11, True),
        ("using=speed dice=1,6,2", 6, 6, False),
        ("using=speed dice=1,6,3", 5, 6, True),
        ("using=skill skill=driving dice=3,3", 9, 15, True),
        ("using=skill fortune=yes dice=1,4 dice.fortune=1", 11, 11, False),
    ],
)
def test_a_gm_character_makes_the_hero_roll(how, total, difficulty, stopped):
    event = hero_attempts().declare(f"Guard: interrupt Hero {how}").event("interrupted")
    fields = ("roller", "total", "difficulty", "stopped", "shot")
    assert [event[field] for field in fields] == ["Hero", total, difficulty, stopped, 10]


@pytest.mark.parametrize(
    ("how", "stopped"),
    [("skill dice=1,3", True), ("skill dice=1,4", False), ("stunt dice=5,1", True), ("stunt dice=4,1", False)],
)
def test_a_hero_rolls_a_skill_or_a_stunt_against_a_gm_character(how, stopped):
    event = guard_attempts().declare(f"Hero: interrupt Guard using={how}").event("interrupted")
    assert (event["roller"], event["stopped"]) == ("Hero", stopped)


def test_a_stunt_is_an_attack_which_wounds_and_can_be_dodged():
    fight = guard_attempts("dodge=ask", options="failed-stunt=hits")
    assert "interrupted" not in told(fight, "Hero: interrupt Guard using=stunt dice=5,1")
    assert not fight.declare("Guard: dodge").event("interrupted")["stopped"]
    assert stat(fight, "Guard", "wounds") == 3


def test_a_stunt_that_falls_short_does_not_stop_even_a_mook():
    fight = guard_attempts("kind=mook")
    assert not fight.declare("Hero: interrupt Guard using=stunt total=16").event("interrupted")["stopped"]
    assert fight.winner == "villains"


def test_where_a_failed_stunt_still_hits_felling_the_target_stops_them():
    fight = guard_attempts("kind=mook", options="failed-stunt=hits")
    assert fight.declare("Hero: interrupt Guard using=stunt dice=2,2").event("interrupted")["stopped"]
    assert fight.winner == "heroes"


def test_with_no_skill_it_is_speed_against_speed():
    event = hero_attempts("").declare("Guard: interrupt Hero using=skill dice=2,2").event("interrupted")
    assert (event["total"], event["difficulty"]) == (8, 6)
    assert refusal(guard_attempts(objective=""), "Hero: interrupt Guard using=speed") is None


def test_impairment_lowers_the_value_to_beat():
    fight = hero_attempts(guard=f"{GUARD} wounds=30")
    assert fight.declare("Guard: interrupt Hero").event("interrupted")["difficulty"] == 9


def test_a_stopped_attempt_is_not_achieved():
    fight = hero_attempts()
    fight.declare("Guard: interrupt Hero total=1")
    assert "achieved" not in told(fight, "Guard: end")


def test_a_failed_interruption_completes_the_attempt_at_once():
    assert "achieved" in told(hero_attempts(), "Guard: interrupt Hero total=11")


def test_or_it_leaves_the_attempt_standing_to_be_interrupted_again():
    fight = hero_attempts(options="failed-interrupt=stands")
    assert "achieved" not in told(fight, "Guard: interrupt Hero total=11")
    assert "achieved" in told(fight, "Guard: interrupt Hero total=11")


def test_it_is_made_on_the_interrupters_own_shot():
    fight = hero_attempts()
    fight.declare("add Thug side=villains shot=12")
    assert refusal(fight, "Thug: interrupt Hero") == "fengshui.shots"


def test_there_must_be_an_attempt_to_interrupt():
    assert refusal(duel(), "Hero: interrupt Guard using=skill") == "fengshui.interrupt"


def test_each_kind_keeps_to_its_own_ways_unless_the_gm_allows_another():
    assert refusal(guard_attempts(), "Hero: interrupt Guard using=speed") == "fengshui.interrupt"
    assert refusal(hero_attempts(), "Guard: interrupt Hero using=stunt") == "fengshui.interrupt"
    assert refusal(hero_attempts(), "Guard: interrupt Hero using=stunt waive=fengshui.interrupt") is None


def test_between_gm_characters_the_interrupter_rolls():
    fight = guard_attempts()
    fight.declare("set Hero kind=boss")
    assert fight.declare("Hero: interrupt Guard total=11").event("interrupted")["stopped"]


def test_with_fortune_after_the_hero_may_save_the_attempt():
    fight = hero_attempts("", options="fortune=after")
    assert fight.declare("Guard: interrupt Hero dice=1,4").event("window-opened")["awaiting"] == ("Hero",)
    assert "achieved" in told(fight, "Hero: fortune dice=1")
