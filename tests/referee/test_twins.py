"""A secret changes nothing that a player sees, until it acts on them."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import SCRIPTS, script_id
from turnlog import Encounter
from turnlog.log.seen import worlds_seen
from turnlog.log.viewers import viewer_named
from turnlog.viewer.page import page_data
from turnlog.visibility.redaction import redact_for_player


def play(text):
    game = Encounter.from_text("\n".join(line for line in text.splitlines() if line.startswith(("use", "seed"))))
    for line in text.splitlines():
        if line and not line.startswith(("use", "seed")):
            game.enter(line)
    return game


def seen(game, viewer):
    """Every output that takes --as. A gap in the records' numbers is allowed."""
    data, blocks = page_data(game._game, game._viewer(viewer))
    for name in (name for name in blocks if name.startswith("main-")):
        blocks[name]["steps"] = [
            [*step[1:7], [line for _, line in step[7]], *step[8:]] for step in blocks[name]["steps"]
        ]
    return (
        re.sub(r"(?m)^ *\d+  ", "", game.show(viewer=viewer)),
        [game.explain(record.n, viewer=viewer).partition(":")[2] for record in game.records(viewer=viewer)],
        game.state(viewer=viewer),
        game.script(viewer=viewer),
        data["main"] | {"opening": 0, "firsts": 0, "last": 0},
        blocks,
    )


@settings(max_examples=25)
@given(st.sampled_from(["d616", "woa", "wish", "fengshui"]), st.lists(st.integers(1, 25), min_size=2, max_size=2))
def test_a_hidden_actors_place_in_the_order_does_not_show(rules, totals):
    def twin(total):
        game = play(
            f"use {rules}\nseed 1\nadd Archer side=a\nadd Thug side=b\nadd Imp side=b\nadd Sniper side=b hidden=yes"
        )
        for name, rolled in (("Archer", 20), ("Thug", 15), ("Imp", 15), ("Sniper", total)):
            rules == "d616" and game.declare(f"set {name} at={len(name)},{name == 'Sniper':d}")
            game.declare(f"{name}: initiative total={rolled}")
        views = []
        for _ in range(4 if rules == "fengshui" else 8):
            game.declare(game.next().then)
            views.append((game.state(viewer="Archer")["status"], game.ask("turn", viewer="Archer").text))
            while game.next().actors == ("Sniper",):
                game.declare(game.next().then)
            views.append(seen(game, "Archer"))
        return views

    assert twin(totals[0]) == twin(totals[1])


def test_play_seems_to_pass_straight_over_a_hidden_turn_and_the_gm_is_told_the_truth():
    cast = "add Archer initiative=20\nadd Sniper initiative=18 hidden=yes\nadd Thug initiative=15"
    game = play(f"use d616\n{cast}\nstart\nArcher: end")
    assert "Thug's turn" in game.show(5, viewer="Archer") and game.state(viewer="Archer")["next"] == ("Thug",)
    assert "Thug's turn" not in game.show(5) and game.audit().ok


@settings(max_examples=15)
@given(st.integers(1, 3), st.integers(-1, 1), st.integers(0, 9))
def test_a_hidden_actors_square_and_stats_do_not_bend_a_move(x, y, agility):
    def twin(sniper):
        return seen(play(f"use d616\nseed 1\nadd Ann at=0,0\nadd Sniper hidden=yes {sniper}\nAnn: move to=4,0"), "Ann")

    assert twin(f"at={x},{y} agility={agility}") == twin("at=9,9")


def test_a_hidden_attacker_shows_the_damage_and_not_how_it_came_about():
    def twin(stats, dice):
        cast = f"add Ann at=0,0 resilience=2\nadd Sniper hidden=yes at=5,0 {stats}"
        return play(f"use d616\nseed 1\n{cast}\nSniper: attack Ann dice={dice}")

    first = twin("rank=3 agility=4", "5,4,5")
    assert seen(first, "Ann") == seen(twin("rank=2 agility=6", "5,5,5"), "Ann")
    assert first.record(3, viewer="Ann").event("damaged").fields == {"target": "Ann", "damage": 16, "health": 44}


@pytest.mark.parametrize("slip", ['Snipr: move to=2,3 note="lining up on Ann"', "set Snipr health=1"])
def test_a_line_that_names_no_one_known_is_not_for_players(slip):
    assert not play(f"use d616\nadd Ann\nadd Sniper hidden=yes\n{slip}").record(3, viewer="Ann").seen


LAND = "use hexcrawl encounters=no navigation=no\nseed 1\nregion from=0101 to=0909 terrain=plains\nadd Ann\n"
PARTY = "expedition Party at=0505 members=Ann\n"


def test_a_party_of_the_hidden_is_hidden_until_one_of_them_is_shown():
    def twin(rival):
        return play(f"{LAND}{PARTY}add Bandit hidden=yes\nexpedition Raiders members=Bandit {rival}\nParty: camp")

    game = twin("at=0702 goal=0101 rations=7\nRaiders: travel southwest")
    assert seen(game, "Ann") == seen(twin("at=0202\nRaiders: camp"), "Ann")
    assert "Raiders" in game.show(viewer="Bandit")
    game.declare("unhide Bandit")
    assert "Raiders" in game.state(viewer="Ann")["expeditions"]


def test_only_those_who_found_a_location_read_of_it():
    rival = "add Bob\nexpedition Rivals at=0202 members=Bob\nlocation Hoard at=0201 visible=yes\n"
    trip = "Rivals: travel north watches=2\nRivals: travel south\nRivals: travel to=Hoard"
    game = play(LAND.replace("encounters=no ", "encounter-die=1000 ") + PARTY + rival + trip)
    assert "Hoard" in game.show(viewer="Bob") and "Hoard" not in repr(seen(game, "Ann"))


def test_a_lost_partys_foraging_does_not_tell_its_true_hex():
    def twin(at, die):
        lost = f"hex 0808 terrain=forest\n{PARTY}set Party at={at} believed=0505 lost=yes\nAnn: duty forager"
        return seen(play(f"{LAND}{lost}\nParty: camp dice={die}"), "Ann")

    assert twin("0808", 1) == twin("0707", 2)


def test_changing_sides_opens_no_past_secret_and_closes_none():
    game = play("use d616\nadd Ann side=a\nadd Spy side=a hidden=yes\nadd Mole side=b hidden=yes\nset Ann side=b")
    assert [record.n for record in game.records(viewer="Ann")] == [1, 2, 4]


def test_once_a_ruling_shows_where_someone_is_the_state_agrees():
    game = play("use d616\nseed 1\nadd Archer at=0,0\nadd Thug at=5,6 resilience=9\nThug: move to=8,9 secret=yes")
    assert game.state(viewer="Archer")["actors"]["Thug"]["at"] == (5, 6)
    refused = game.declare("Archer: attack Thug weapon=melee")
    assert game.record(refused.n, viewer="Archer").refused.text == "ask the GM"
    game.declare("Archer: attack Thug")
    assert game.state(viewer="Archer")["actors"]["Thug"]["at"] == (8, 9)
    assert game.state(at=len(game), viewer="Archer") == game.state(viewer="Archer")


@pytest.mark.parametrize("script", SCRIPTS, ids=script_id)
def test_a_view_that_follows_the_records_is_the_one_worked_out_afresh(script):
    game = Encounter.from_script(script)
    first = next(iter(game.state()["actors"]), None) or game.declare("add Ann").fields["name"]
    for line in ("add Shade hidden=yes count=2", "unhide Shade1", "remove Shade2"):
        game.declare(line)
    viewer = viewer_named(game.log, first)
    for record, world in worlds_seen(game._game.replayer, viewer):
        assert world == redact_for_player(game._game.stack, game.look(record.n).world, record.viewer).home
