import pytest

from turnlog import Encounter
from turnlog_objectives import Attempt, Interrupt


def raid(script):
    cast = "add Spy side=raiders agility=2\nadd Guard side=garrison agility=3 vigilance=1"
    return Encounter.from_text(f"use d616\nuse objectives\nseed 1\n{cast}\n{script}")


def test_an_objective_with_no_skill_needs_no_check():
    record = raid("objective gate side=raiders").declare("Spy: attempt gate")
    assert (record.event("attempted")["success"], record.rolls) == (True, ())


@pytest.mark.parametrize(
    ("how", "total", "stopped"),
    [
        ("", 12, True),
        ("skill=vigilance", 10, False),
        ("difficulty=13", 12, False),
        ("adjust.objective-difficulty=+1", 12, False),
    ],
)
def test_an_interruption_has_the_objectives_skill_and_difficulty_unless_others_are_named(how, total, stopped):
    fight = raid("objective gate side=raiders skill=agility difficulty=12\nSpy: attempt gate total=12")
    event = fight.declare(f"Guard: interrupt Spy dice=3,3,3 {how}").event("interrupted")
    assert (event["total"], event["stopped"]) == (total, stopped)


def test_of_several_pending_attempts_the_earliest_is_interrupted_unless_another_is_named():
    fight = raid(
        "objective a side=raiders\nobjective b side=raiders\nobjective c side=raiders\nset Spy attempting=a,b,c"
    )
    lines = ("Guard: interrupt Spy objective=b total=30", "Guard: interrupt Spy total=30")
    assert [fight.declare(line).event("interrupted")["objective"] for line in lines] == ["b", "a"]
    assert fight.ask("actor Spy")["attempting"] == ("c",)


def test_an_attempt_made_before_start_waits_for_the_actors_first_turn():
    fight = raid("objective gate side=raiders\nSpy: attempt gate\nSpy: initiative total=20\nGuard: initiative total=5")
    assert fight.declare("start").event("encounter-ended")["winner"] == "raiders"


@pytest.mark.parametrize(
    "ruling", ["set Spy side=garrison", "set gate side=garrison", "set gate achieved=yes", "remove Spy"]
)
def test_a_ruling_that_makes_an_attempt_pointless_ends_it(ruling):
    assert raid(f"objective gate side=raiders\nSpy: attempt gate\n{ruling}").ask("objective gate")["attempted-by"] == ()


def test_no_one_interrupts_themselves():
    fight = raid("objective gate side=raiders\nSpy: attempt gate")
    assert fight.declare("Spy: interrupt Spy").refused.rule == "objectives.interrupt"


def test_attempts_and_interruptions_are_offered_only_to_whoever_can_pay_for_them():
    fight = raid("objective gate side=raiders\nSpy: initiative total=20\nGuard: initiative total=5\nstart")
    assert Attempt("Spy", "gate") in fight.legal("Spy")
    fight.declare(Attempt("Spy", "gate"))
    assert Attempt("Spy", "gate") not in fight.legal("Spy")
    assert Interrupt("Guard", "Spy") not in fight.legal("Guard")
    fight.declare("Spy: end")
    assert Interrupt("Guard", "Spy") in fight.legal("Guard")


def test_when_two_sides_finish_in_one_record_only_the_first_wins():
    script = "use wod\nuse objectives\nadd Spy\nadd Guard\nobjective a side=Spy\nobjective b side=Guard\n"
    record = Encounter.from_text(script + "Guard: attempt b\nSpy: attempt a").declare("resolve")
    assert [event["winner"] for event in record.events if event.name == "encounter-ended"] == ["Spy"]


def test_the_gm_is_told_of_an_objective_whose_side_has_no_one():
    game = raid("objective gate side=RAIDERS\nobjective keep side=raidres")
    assert game.show().count("No one is on the side") == 1 and "side raidres yet" in game.show()
    assert "No one" not in game.show(viewer="Spy")
