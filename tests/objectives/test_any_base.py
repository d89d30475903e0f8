"""The same script works over each bundled game of rounds, none of which knows of objectives."""

import pytest

from turnlog import Encounter, RulesetError, Scenario, simulate

ORDER = "Spy: initiative total=15\nGuard: initiative total=5\n"
# How each base reports a check that is good and one that is bad.
REPORTS = {
    "d616": ("total=20", "total=3"),
    "wish": ("successes=3", "successes=0"),
    "woa": ("successes=9", "successes=0"),
    "wod": ("successes=3", "successes=0"),
}


class Raid:
    def __init__(self, base, objective="", options=""):
        self.base, (self.good, self.bad) = base, REPORTS[base]
        difficulty = {"d616": 12, "wod": 6}.get(base, 2)
        self.fight = Encounter.from_text(
            f"""use {base}
            use objectives {options}
            seed 1
            add Spy side=raiders
            add Guard side=garrison
            objective gate side=raiders skill=athletics difficulty={difficulty} {objective}
            {ORDER}{"" if base == "wod" else "start"}"""
        )

    def play(self, line):
        record = self.fight.declare(line)
        assert record.refused is None, record.refused.text
        return [event.name for event in record.events]

    def refusal(self, line):
        refused = self.fight.declare(line).refused
        return refused.rule if refused else None

    def to_guard(self):
        return self.play("Spy: end")

    def to_spy(self):
        return self.play("resolve" if self.base == "wod" else "Guard: end")


@pytest.fixture(params=REPORTS)
def base(request):
    return request.param


def test_an_attempt_is_achieved_as_the_actors_next_turn_starts(base):
    raid = Raid(base)
    assert "achieved" not in raid.play(f"Spy: attempt gate {raid.good}") + raid.to_guard()
    assert "achieved" in raid.to_spy()
    assert raid.fight.winner == "raiders"


def test_a_failed_attempt_achieves_nothing_and_may_be_made_again(base):
    raid = Raid(base)
    assert "achieved" not in raid.play(f"Spy: attempt gate {raid.bad}") + raid.to_guard() + raid.to_spy()
    assert raid.refusal("Spy: attempt gate") is None


def test_an_attempt_uses_the_actors_action(base):
    raid = Raid(base)
    raid.play("Spy: attempt gate")
    assert raid.refusal("Spy: do reload").startswith(f"{base}.")


def test_an_interruption_uses_an_action_and_stops_the_attempt_if_its_check_succeeds(base):
    raid = Raid(base)
    raid.play(f"Spy: attempt gate {raid.good}")
    raid.to_guard()
    assert raid.fight.declare(f"Guard: interrupt Spy using=skill {raid.good}").event("interrupted")["stopped"]
    assert raid.refusal("Guard: do reload").startswith(f"{base}.")
    assert "achieved" not in raid.to_spy()


@pytest.mark.parametrize("option", ["achieves", "stands"])
def test_a_failed_interruption_completes_the_attempt_or_leaves_it_pending(base, option):
    raid = Raid(base, options=f"failed-interrupt={option}")
    raid.play(f"Spy: attempt gate {raid.good}")
    raid.to_guard()
    assert ("achieved" in raid.play(f"Guard: interrupt Spy {raid.bad}")) == (option == "achieves")
    assert ("achieved" in raid.to_spy()) == (option == "stands")


def test_there_must_be_an_attempt_to_interrupt(base):
    assert Raid(base).refusal("Spy: interrupt Guard using=stunt") == "objectives.interrupt"


def test_an_attempt_lapses_when_the_actor_is_put_out(base):
    raid = Raid(base)
    raid.play(f"Spy: attempt gate {raid.good}")
    assert "attempt-lapsed" in raid.play("set Spy out=yes")
    assert raid.fight.ask("objective gate")["attempted-by"] == ()


def test_one_chance_is_gone_after_a_failure(base):
    raid = Raid(base, "one-chance=yes")
    raid.play(f"Spy: attempt gate {raid.bad}")
    raid.to_guard()
    raid.to_spy()
    assert raid.refusal("Spy: attempt gate") == "objectives.one-chance"


def test_a_toggle_is_undone_as_the_other_sides_turn_starts(base):
    raid = Raid(base, "toggle=yes", "after-objective=fight-on")
    raid.play("set gate achieved=yes")
    raid.to_guard()
    raid.play(f"Guard: attempt gate {raid.good}")
    assert "undone" in raid.to_spy() + raid.to_guard()
    assert not raid.fight.ended


def test_bots_go_for_objectives_and_finish_their_games(base):
    script = f"use {base}\nuse objectives\nadd Spy side=a\nadd Scout side=a\nadd Guard side=b\nobjective gate side=a"
    study = simulate(Scenario(script), runs=10, seed=1, workers=1).to_json()
    assert (study["errors"], study["stalemates"]) == (0, 0)
    assert study["wins"]["a"] > 0


@pytest.mark.parametrize("rulesets", [("objectives",), ("fengshui", "objectives")])
def test_it_needs_a_game_with_turns_and_no_objectives_of_its_own(rulesets):
    with pytest.raises(RulesetError, match="objectives"):
        Encounter(*rulesets)
