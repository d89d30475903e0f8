"""Joining, leaving, falling and corrections cost no one a turn."""

from hypothesis import given, settings
from hypothesis import strategies as st

from fengshui.table import duel, game, refusal, stat, told, up

THREE = "add Cop side=a kind=hero shot=12\nadd Guard side=b shot=10\nadd Thug side=b shot=8\nstart\n"


def test_a_turn_that_is_overtaken_goes_on_later_without_starting_again():
    fight = duel()
    assert fight.declare("set Guard shot=15").event("turn-started")["actor"] == "Guard"
    assert "turn-started" not in told(fight, "Guard: wait shots=2")
    assert (up(fight), stat(fight, "Hero", "shot")) == ("Hero", 14)


def test_a_new_initiative_keeps_the_shots_already_spent():
    fight = duel(then="Hero: wait shots=5\nHero: initiative total=18")
    assert (up(fight), stat(fight, "Hero", "shot")) == ("Hero", 13)
    fight.declare("set Hero initiative=10")
    assert (up(fight), stat(fight, "Hero", "shot")) == ("Guard", 5)


def test_a_newcomer_may_state_an_initiative():
    fight = duel(then="add Thug side=villains")
    assert refusal(fight, "Thug: wait") == "fengshui.shots"
    fight.declare("Thug: initiative total=12")
    assert up(fight) == "Hero"
    fight.declare("Hero: wait shots=3")
    assert up(fight) == "Thug"


def test_a_newcomer_who_states_none_is_rolled_for_when_the_turn_passes():
    fight = duel(then="add Thug side=villains\nHero: wait dice.initiative=2")
    assert stat(fight, "Thug", "shot") == 9


def test_removing_whoever_is_up_brings_up_the_next():
    fight = game(THREE + "Cop: end")
    assert fight.declare("remove Guard").event("turn-ended")["actor"] == "Guard"
    assert up(fight) == "Thug"


def test_someone_who_falls_and_returns_keeps_their_shot():
    fight = game(THREE + "set Guard out=yes\nCop: wait shots=3")
    assert up(fight) == "Cop"
    fight.declare("set Guard out=no")
    assert (up(fight), stat(fight, "Guard", "shot")) == ("Guard", 10)


def test_someone_who_returns_in_a_later_sequence_needs_a_new_initiative():
    fight = game(THREE + "set Guard out=yes\nCop: end\nThug: end\nstart dice=2,1\nset Guard out=no")
    assert up(fight) == "Cop"


def test_taking_away_the_last_shot_closes_the_turn_and_the_sequence():
    assert told(duel(shots=(5, 0)), "set Hero shot=0")[-2:] == ["turn-ended", "sequence-ended"]


NAMES = ("Cop", "Guard", "Thug", "Spy")
STEPS = (
    "{up}: wait shots={n}",
    "{up}: wait",
    "{up}: attack {name}",
    "{name}: dodge",
    "{name}: pass",
    "set {name} shot={n}",
    "set {name} initiative={n}",
    "set {name} out=yes",
    "set {name} out=no",
    "set {name} kind=hero",
    "{name}: initiative total={n}",
    "remove {name}",
    "add {name} shot={n}",
    "start",
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(st.sampled_from(STEPS), st.sampled_from(NAMES), st.integers(1, 12)), min_size=15, max_size=40)
)
def test_the_highest_shot_is_always_up_and_each_turn_starts_and_ends_once(steps):
    fight, begun = game(THREE), {"Cop"}
    for step, name, n in steps:
        record = fight.declare(step.format(up=up(fight) or name, name=name, n=n))
        for event in record.events:
            if event.name in ("turn-started", "turn-ended"):
                assert (event["actor"] in begun) == (event.name == "turn-ended")
                begun ^= {event["actor"]}
            assert event.name != "sequence-ended" or not begun
        state = fight.state()
        if up(fight) and not state["awaiting"]:
            sheets = {name: sheet for name, sheet in state["actors"].items() if not sheet["out"]}
            # Someone back from an earlier sequence keeps a stale shot until they are rolled for.
            if fight.ask("turn")["round"] == 1:
                assert up(fight) == max(sheets, key=lambda name: (sheets[name]["shot"], sheets[name]["kind"] == "hero"))
    assert fight.look(len(fight)).world == fight.world
