import pytest

from fengshui.table import duel, game, refusal, stat, told

FUEL = "objective fuel side=heroes skill=sabotage difficulty=9"
SABOTEUR = "skills=Sabotage:13"


@pytest.mark.parametrize(("critical", "shot"), [("yes", 9), ("no", 11)])
def test_an_attempt_costs_five_shots_or_three_if_not_critical(critical, shot):
    fight = duel(shots=(14, 13), then=f"objective gate side=heroes critical={critical}")
    attempted = fight.declare("Hero: attempt gate").event("attempted")
    assert (attempted["shot"], attempted["success"], attempted["total"]) == (shot, True, None)


@pytest.mark.parametrize(("hero", "faces", "success"), [(SABOTEUR, "1,5", True), ("", "3,1", True), ("", "2,1", False)])
def test_the_check_must_meet_the_difficulty_and_an_unlisted_skill_is_seven(hero, faces, success):
    assert duel(hero, then=FUEL).declare(f"Hero: attempt fuel dice={faces}").event("attempted")["success"] == success


def test_it_is_achieved_for_free_in_the_record_that_brings_the_actor_up():
    fight = duel(then=f"{FUEL}\nHero: attempt fuel total=9")
    assert "achieved" not in told(fight, "Guard: wait")
    assert fight.declare("Guard: wait").event("achieved")["actor"] == "Hero"
    assert (stat(fight, "Hero", "shot"), fight.winner) == (9, "heroes")


def test_that_record_may_be_the_attempt_itself():
    assert "achieved" in told(duel(shots=(14, 9), then=FUEL), "Hero: attempt fuel total=9")


def test_it_may_wait_for_the_next_sequence():
    fight = duel(shots=(4, 0), then=f"{FUEL}\nHero: attempt fuel total=9\nHero: initiative total=10")
    assert not fight.ended
    assert "achieved" in told(fight, "start dice=1")
    assert stat(fight, "Hero", "shot") == 9


def test_a_failed_attempt_achieves_nothing_and_may_be_tried_again():
    fight = duel(shots=(14, 2), then=FUEL)
    assert "achieved" not in told(fight, "Hero: attempt fuel total=8")
    assert "achieved" in told(fight, "Hero: attempt fuel total=9")


def test_it_lapses_when_the_actor_is_put_out_and_does_not_come_back_with_them():
    fight = duel(then=f"{FUEL}\nHero: attempt fuel total=9")
    assert "attempt-lapsed" in told(fight, "set Hero out=yes")
    fight.declare("set Hero out=no")
    assert "achieved" not in told(fight, "Guard: end")


def test_a_script_can_begin_with_an_attempt_pending():
    assert "achieved" in told(duel(shots=(9, 11), then=f"{FUEL}\nset Hero attempting=FUEL"), "Guard: end")


def test_a_side_wins_only_when_all_its_critical_objectives_are_achieved():
    goals = "objective a side=heroes\nobjective b side=HEROES\nobjective c side=heroes critical=no"
    fight = duel(shots=(30, 1), then=f"{goals}\nobjective d side=heroes critical=no\nHero: attempt c\nHero: attempt a")
    assert not fight.ended
    last = fight.declare("Hero: attempt b")
    assert last.event("mission-accomplished").rule == "fengshui.multi-step"
    assert last.event("encounter-ended").rule == "fengshui.ending"


def test_lesser_objectives_alone_win_nothing():
    assert not duel(shots=(30, 1), then="objective c side=heroes critical=no\nHero: attempt c").ended


def test_the_gm_can_declare_an_objective_achieved():
    assert duel(then=f"{FUEL}\nset fuel achieved=yes").winner == "heroes"


@pytest.mark.parametrize(
    ("state", "actor", "rule"),
    [
        ("achieved=no", "Guard", "fengshui.objective"),
        ("achieved=yes", "Hero", "fengshui.objective"),
        ("achieved=yes", "Guard", "fengshui.toggle"),
        ("toggle=yes", "Guard", "fengshui.toggle"),
        ("toggle=yes achieved=yes", "Guard", None),
    ],
)
def test_an_objective_is_its_own_sides_to_achieve_and_only_a_toggle_is_anothers_to_undo(state, actor, rule):
    fight = game(f"add Hero side=heroes\nadd Guard\nobjective line side=heroes critical=no\nset line {state}")
    assert refusal(fight, f"{actor}: attempt line") == rule


def test_an_undone_toggle_must_be_achieved_again():
    goals = "objective a side=heroes toggle=yes\nobjective b side=heroes\nset a achieved=yes"
    fight = duel(shots=(20, 26), then=goals)
    assert fight.declare("Guard: attempt a").event("undone")["actor"] == "Guard"
    fight.declare("Guard: end")
    assert "encounter-ended" not in told(fight, "Hero: attempt b")
    assert "encounter-ended" in told(fight, "Hero: attempt a")


def test_the_second_of_two_attempts_lapses_when_the_first_is_done():
    fight = duel(then="add Spy like=Hero shot=13\nobjective a side=heroes\nHero: attempt a\nSpy: attempt a")
    assert fight.declare("Guard: end").event("attempt-lapsed")["actor"] == "Spy"


@pytest.mark.parametrize(
    "loss", ["Hero: attempt fuel total=8", "Hero: attempt fuel total=9\nGuard: interrupt Hero total=1"]
)
def test_one_chance_is_gone_once_failed_or_stopped(loss):
    fight = duel(then=f"{FUEL} one-chance=yes\n{loss}\nset Hero shot=20")
    assert refusal(fight, "Hero: attempt fuel") == "fengshui.one-chance"
    assert "achieved" in told(fight, "Hero: attempt fuel total=9 waive=fengshui.one-chance")


def test_fighting_on_the_winners_keep_their_win_when_they_get_away():
    fight = duel(shots=(14, 2), options="after-objective=fight-on", then=FUEL)
    assert "mission-accomplished" in told(fight, "Hero: attempt fuel total=9")
    assert not fight.ended
    fight.declare("Hero: flee")
    assert [event["winner"] for event in fight.declare("Guard: pass").events if event.name == "encounter-ended"] == [
        "heroes"
    ]


def test_fighting_on_a_win_is_lost_with_an_undone_toggle():
    script = "objective a side=heroes toggle=yes\nset a achieved=yes\nGuard: attempt a\nset Hero out=yes"
    assert duel(shots=(1, 14), options="after-objective=fight-on", then=script).winner == "villains"


@pytest.mark.parametrize("line", ["Hero: attempt fule", "Hero: attempt Guard", "objective hero side=heroes"])
def test_an_objective_has_a_name_of_its_own(line):
    assert refusal(duel(then=FUEL), line) == "core.name"
