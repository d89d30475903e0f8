from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from support.toy import toy
from turnlog import Encounter

FOUR = "".join(
    f"add {name} side={name}\n{name}: initiative total={total}\n"
    for name, total in zip("ABCD", (40, 30, 20, 10), strict=True)
)


def next_turns(game, count):
    turns = []
    for _ in range(count):
        turns.append(game.ask("turn")["actor"])
        game.declare(f"{turns[-1]}: end")
    return "".join(turns)


def test_turns_run_from_the_highest_initiative_round_after_round():
    game = toy("start\n", cast=FOUR)
    assert next_turns(game, 9) == "ABCDABCDA"
    assert game.ask("turn")["round"] == 3


def test_before_start_anyone_may_act_and_afterwards_only_the_current():
    toy(
        "D: strike A\nD: strike B\nstart\nD: strike A\nexpect refused rule=toy.turn\n"
        "D: end\nexpect refused\nstart\nexpect refused\n",
        cast=FOUR,
    )


def test_a_tie_records_what_broke_it():
    toy(
        "set B initiative=40 skill=2\nB: initiative total=40\nstart\nexpect tie-broken first=B second=A by=skill\n",
        cast=FOUR,
    )


def test_a_bonus_round_comes_first_and_costs_no_turn():
    game = toy("C: initiative total=100\nstart\nask turn\nexpect turn actor=C round=0\n", cast=FOUR)
    assert next_turns(game, 5) == "CCABD"


def test_someone_who_has_acted_gains_no_turn_by_dropping_in_the_order():
    assert next_turns(toy("start\nA: end\nA: initiative total=1\n", cast=FOUR), 7) == "BCDBCDA"


def test_someone_who_has_not_acted_loses_no_turn_by_rising_in_the_order():
    assert next_turns(toy("start\nA: end\nset D initiative=99\n", cast=FOUR), 7) == "BDCDABC"


def test_a_newcomer_acts_this_round_only_if_their_moment_is_still_to_come():
    joining = "start\nA: end\nadd E initiative=35\nadd F initiative=15\n"
    assert next_turns(toy(joining, cast=FOUR), 10) == "BCFDAEBCFD"


def test_the_turn_passes_on_when_its_owner_is_removed():
    toy("start\nremove A\nexpect turn-ended actor=A\nexpect turn-started actor=B\n", cast=FOUR)


CHANGES = st.lists(
    st.tuples(st.sampled_from(["end", "end", "end", "add", "remove", "fall", "rank"]), st.integers(0, 50)), max_size=40
)


@given(CHANGES)
@settings(max_examples=80)
def test_whatever_happens_each_actor_has_one_turn_a_round_and_each_turn_starts_and_ends_once(changes):
    game = toy("start\n", cast=FOUR)
    at_opening, gone = {1: set("ABCD")}, {}
    for number, (change, value) in enumerate(changes):
        names, now = game.look().actors(), game.ask("turn")
        name = names[value % len(names)]
        if change in ("remove", "fall") and len(names) > 1:
            gone[name] = now["round"]
            game.declare(f"remove {name}" if change == "remove" else f"set {name} out=yes")
        else:
            lines = {"add": f"add N{number}", "rank": f"{name}: initiative total={value}"}
            assert not game.declare(lines.get(change, f"{now['actor']}: end")).refused
        at_opening.setdefault(game.ask("turn")["round"], set(game.look().actors()))
    turns = [
        (fact.name, fact["actor"], fact["round"])
        for each in game.records()
        for fact in each.events
        if fact.name.startswith("turn-")
    ]
    starts = [turn[1:] for turn in turns[::2]]
    assert [turn[0] for turn in turns] == (["turn-started", "turn-ended"] * len(turns))[: len(turns)]
    assert [turn[1:] for turn in turns[1::2]] == starts[:-1]
    assert set(Counter(starts).values()) == {1}
    for finished in range(1, game.ask("turn")["round"]):
        assert {name for name in at_opening[finished] if gone.get(name, 99) > finished} <= {
            name for name, at in starts if at == finished
        }


def test_an_initiative_that_was_set_breaks_ties_like_one_that_was_rolled():
    script = "use d616\nadd B\nB: initiative total=12\nadd C vigilance=-1 initiative=12\n"
    assert Encounter.from_text(script).declare("start").event("tie-broken", first="B", by="Vigilance")
