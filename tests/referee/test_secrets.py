from pathlib import Path

import pytest

from support import SCRIPTS, TOY_FILE, script_id
from support.toy import toy
from turnlog import Encounter

PLANTED = """
use toy
seed 1
add Ann side=red
add Bob side=blue parries=ask
add Xanthe side=blue hidden=yes skill=987
add Ally side=red
Xanthe: step 1 note="MARK-note"
Xanthe: strike Ann dice=6,6 dice.damage=2
Bob: step 77/13 secret=yes note="MARK-secret"
Bob: whisper MARK-word
Ann: strike Xanth
expect refused rule=core.name
Ann: strike Xanthe
roll d6 note="for xanthe's ambush"
roll 1d1000 secret=yes dice=654
set Bob password=MARK-set
add xanthe
expect refused rule=core.name
Xanthe: initiative total=30
start
Ann: strike Ally
expect refused rule=toy.turn
"""
MARKS = ("xanthe", "mark-", "987", "77/13", "5 12/13", "654")


def test_no_output_shows_a_player_any_planted_secret(turnlog, played):
    log = played(PLANTED, "--plugin", TOY_FILE)
    commands = [
        ("show",),
        ("show", "--json"),
        ("show", "--markdown"),
        ("show", "--script"),
        ("state",),
        ("state", "--json"),
    ]
    commands += [("state", "--at", n) for n in range(1, 18)] + [
        ("explain", n, *form) for n in range(1, 18) for form in ((), ("--json",))
    ]
    outputs = [turnlog(name, log, *rest, "--as", "Ann", "--plugin", TOY_FILE) for name, *rest in commands]
    assert turnlog("view", log, "--as", "Ann", "-o", "ann.html", "--plugin", TOY_FILE).status == 0
    assert all(ran.status == 0 for ran in outputs)
    page = Path("ann.html").read_text("utf-8").replace(turnlog("receipt", log).out.strip(), "")
    everything = (
        "".join(ran.out + ran.err for ran in outputs) + page.partition('id="data"')[2].partition("</script>")[0]
    )
    assert [mark for mark in MARKS if mark in everything.lower()] == []
    assert [mark for mark in MARKS if mark not in turnlog("show", log).out.lower()] == []
    assert "Xanthe" not in turnlog("show", log, "--as", "Xanth").err


def test_a_refusal_that_names_a_hidden_actor_reads_ask_the_gm():
    game = toy("add Spy side=blue hidden=yes\nSpy: initiative total=99\nstart\n")
    n = game.declare("Ann: strike Bob").n
    assert (game.record(n, viewer="Ann").refused.text, game.record(n, viewer="Bob").refused.rule) == (
        "ask the GM",
        "toy.turn",
    )


def test_a_hidden_actors_side_sees_them_and_everyone_does_after_unhide():
    game = toy("add Spy side=blue hidden=yes\nSpy: step 1\n")
    assert ["Spy" in game.state(viewer=name)["actors"] for name in ("Ann", "Bob", "Spy")] == [False, True, True]
    game.declare("unhide Spy")
    assert game.state(viewer="Ann")["actors"]["Spy"]["at"] == 1
    assert [record.n for record in game.records(viewer="Ann")] == [1, 2, 5]


def test_a_hidden_actor_stays_secret_after_being_removed():
    assert "Spy" not in toy('add Spy hidden=yes\nremove Spy\nroll d6 note="Spy fled"\n').show(viewer="Ann")


def test_others_see_where_a_secret_mover_was_last_seen_until_they_move_openly():
    game = toy("Bob: step 1\nBob: step 2 secret=yes\nAnn: strike Bob dice=6,6 dice.damage=1\n")
    seen = game.state(viewer="Ann")["actors"]["Bob"]
    assert (seen["at"], seen["health"], game.state(viewer="Bob")["actors"]["Bob"]["at"]) == (1, 5, 2)
    game.declare("Bob: step 3")
    assert game.state(viewer="Ann")["actors"]["Bob"]["at"] == 3


def test_a_secret_declaration_stays_secret_when_it_is_resolved():
    game = Encounter.from_text("use wod\nadd A\nadd B\nB: move to=11.11,0 secret=yes\nresolve\n")
    assert "11.11" not in game.show(viewer="A") + game.explain(4, viewer="A") + game.page(viewer="A") + str(
        game.state(viewer="A")
    )
    assert "11.11" in game.explain(4, viewer="B")


@pytest.mark.parametrize("path", SCRIPTS, ids=script_id)
def test_every_actor_of_every_bundled_script_has_a_view(path):
    game = Encounter.from_script(path)
    for name in list(game.state()["actors"])[:2]:
        assert name in game.state(viewer=name)["actors"] and name in game.show(viewer=name)


def test_the_line_that_adds_hidden_actors_is_secret_even_with_a_count_or_when_refused():
    game = toy("add Spy count=2 side=blue hidden=yes\nadd Mole like=Nobody hidden=yes\nexpect refused\n")
    assert [record.n for record in game.records(viewer="Ann")] == [1, 2]
    assert "Spy" in game.show(viewer="Bob")


def test_a_change_of_side_that_was_rewound_shows_nothing():
    game = toy("add Spy side=blue hidden=yes\nset Ann side=blue\nrewind 4\n")
    assert "Spy" not in game.show(viewer="Ann") + str(game.state(viewer="Ann"))


def test_a_hidden_groups_name_and_its_copies_are_hidden_too():
    game = toy('add Spy count=2 side=blue hidden=yes\nadd Twin like=Spy1\nroll d6 note="Spy checks"\n')
    assert "Spy" not in game.show(viewer="Ann") and "Twin" not in game.show(viewer="Ann")
    assert "Spy flees" in toy('add Spy count=2 hidden=yes\nunhide Spy1\nunhide Spy2\nroll d6 note="Spy flees"\n').show(
        viewer="Ann"
    )


def test_a_thing_that_was_placed_in_secret_is_never_suggested():
    game = Encounter.from_text("use wod\nadd A\nplace Trapdoor at=1,1 secret=yes\nA: move to=Trapdor\nexpect refused\n")
    assert "Trapdoor" not in game.show(viewer="A")


def test_a_set_with_one_secret_field_still_shows_players_the_others():
    game = toy("set Bob password=swordfish health=2\n")
    assert game.state(viewer="Ann")["actors"]["Bob"]["health"] == 2
    assert "swordfish" not in f"{game.state(viewer='Ann')}{game.show(viewer='Ann')}"


def test_a_hidden_name_that_is_an_everyday_word_withholds_nothing_that_others_do():
    game = toy('add Wolf side=blue hidden=yes\nAnn: do cry wolf\nAnn: do wolf\nroll d6 note="wolf pelts"\n')
    assert [record.line for record in game.records(4, viewer="Ann")] == [
        'Ann: do "cry wolf"',
        "Ann: do wolf",
        "roll d6",
    ]


@pytest.mark.parametrize("line", ["set Ann health=2", "Ann: strike Bob adjust.needed=+1", "rewind 2"])
def test_what_the_gm_writes_is_for_no_side_that_someone_is_hidden_from(line):
    game = toy(f'set Ann private=no\nadd Spy side=blue hidden=yes\n{line} reason="the one in the rafters"\n')
    told = {name: game.explain(5, viewer=name) + str(game.record(5, viewer=name).to_json()) for name in ("Ann", "Bob")}
    assert "rafters" not in told["Ann"] and "rafters" in told["Bob"] and game.record(5, viewer="Ann").events


def test_the_gms_overrides_on_a_hidden_actors_line_are_not_told():
    game = toy("add Spy side=blue hidden=yes\nSpy: step 1 waive=core.out dice.damage=3\n")
    assert not game.record(4, viewer="Ann").seen
