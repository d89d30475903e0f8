import json
import subprocess
import sys

from support import TOY_FILE
from support.toy import Parry, toy
from turnlog import Encounter, Pass

ASKING = "add Ann side=red parries=ask\nadd Bob side=blue parries=ask\nadd Cy side=blue\n"


def opened():
    return toy("Ann: strike Bob\nexpect window-opened awaiting=Bob\nexpect no struck\n", cast=ASKING)


def test_only_the_awaited_may_act_and_only_with_an_answer():
    game = opened()
    assert [game.declare(line).refused.rule for line in ("Ann: step 1", "Cy: parry", "Bob: step 1", "start")] == [
        "core.waiting"
    ] * 4
    assert game.state()["awaiting"] == ("Bob",)
    assert game.declare("Bob: parry").event("struck", needed=10)


def test_the_gm_can_still_roll_and_correct():
    game = opened()
    assert not any(game.declare(line).refused for line in ("roll d6", "set Cy health=1", "add Di"))
    assert game.state()["awaiting"] == ("Bob",)


def test_standing_orders_answer_without_opening_the_window():
    record = toy("set Bob parries=always\n").declare("Ann: strike Bob")
    assert [fact.name for fact in record.events] == ["parried", "struck"]


def test_new_orders_answer_a_window_that_is_already_open():
    assert opened().declare("set Bob parries=always").event("struck", needed=10)


def test_pass_needs_a_window():
    assert toy().declare("Ann: pass").refused.rule == "core.waiting"


def test_an_inner_window_is_settled_first():
    game = opened()
    assert game.declare("Bob: counter").event("window-opened", awaiting=("Ann",))
    assert [fact["actor"] for fact in game.declare("Ann: pass").events if fact.name == "struck"] == ["Bob", "Ann"]


def test_nesting_stops_at_its_limit_and_can_still_unwind():
    game = opened()
    records = [game.declare(f"{('Bob', 'Ann')[depth % 2]}: counter") for depth in range(32)]
    assert [bool(record.refused) for record in records] == [False] * 31 + [True]
    assert records[-1].refused.rule == "core.limit" and "32" in records[-1].refused.text
    assert sum(fact.name == "struck" for fact in game.declare("Ann: pass").events) == 32


def test_a_window_lapses_when_someone_it_concerns_is_removed():
    game = opened()
    assert game.declare("remove Bob").event("window-lapsed")
    assert not game.declare("Ann: step 1").refused


def test_a_window_goes_on_when_the_awaited_falls():
    assert opened().declare("set Bob out=yes").event("struck")


def test_the_awaited_is_offered_a_pass_and_others_nothing():
    game = opened()
    assert (game.legal("Bob"), game.legal("Ann")) == ([Pass("Bob")], [])


def test_a_log_saved_in_a_window_resumes_in_another_process(tmp_path):
    game = toy("Ann: strike Bob dice.damage=3 adjust.needed=-20\n", cast=ASKING)
    game.save(tmp_path / "log")
    command = [sys.executable, "-m", "turnlog", "act", tmp_path / "log", "Bob: parry", "--json", "--plugin", TOY_FILE]
    there = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert there == game.declare(Parry("Bob")).to_json()
    assert there["events"][-1]["damage"] == 3


def test_a_rewind_can_leave_a_window_or_return_to_one():
    game = opened()
    game.declare("rewind 4")
    assert game.state()["awaiting"] == ()
    game.declare("rewind 5")
    assert game.declare("Bob: pass").event("struck")
    assert game.audit().ok


def test_the_awaited_is_told_even_when_the_attacker_is_hidden():
    game = toy("add Spy side=red hidden=yes\nSpy: strike Bob\n", cast=ASKING)
    assert "Waiting for Bob" in game.show(viewer="Bob") and "Spy" not in game.show(viewer="Bob")
    assert game.state(viewer="Bob")["awaiting"] == ("Bob",)


def test_an_adjustment_used_before_a_window_is_not_called_unused_after_it():
    script = "use fengshui\nadd H kind=hero shot=1\nadd G shot=9\nstart\nG: attack H adjust.shot-cost=-1\n"
    assert not Encounter.from_text(script).declare("H: pass").event("adjust-unused")
