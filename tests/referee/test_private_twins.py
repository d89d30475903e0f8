"""Two games that differ only in what a player's character could not know give that player the same everything."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.test_twins import seen
from support.seating import DUELS
from turnlog import Encounter, InputError

NUMBERS = {
    "d616": "agility={} rank={}",
    "objectives": "melee={} reduction={}",
    "fengshui": "defense=1{} toughness={}",
    "srd5": "ac=1{} wis=1{}",
    "wish": "toughness={} wound-threshold=1{}",
    "woa": "morale=1{} athletics={}",
    "wod": "stamina={} athletics={}",
    "hexcrawl": "survival={} perception={}",
}
LINES = (
    "Ann: attack Bob",
    "Ann: attack Shade",
    "Ann: move to=9,9",
    "Ann: move to=90,90",
    "Ann: do wave",
    "Ann: search",
)
QUESTIONS = ("actor Bob", "actor Shade", "range Ann Bob", "range Bob Ann", "distance Ann Bob", "turn")
SECRETS = st.tuples(st.integers(1, 5), st.integers(1, 5), st.integers(1, 5))


def answer(ask):
    try:
        return ask()
    except InputError as error:
        return str(error)


def all_that_ann_gets(game):
    look = game.look(viewer="Ann")
    return (
        seen(game, "Ann"),
        [answer(lambda each=each: game.ask(each, viewer="Ann")) for each in QUESTIONS],
        [answer(lambda each=each: str(game.odds(each, viewer="Ann", runs=20))) for each in LINES[:2]],
        [answer(lambda each=each: game.fork().declare(each, seat="Ann").refused) for each in LINES],
        look.actors(),
    )


@pytest.mark.parametrize("ruleset", DUELS)
@settings(max_examples=4)
@given(SECRETS, SECRETS)
def test_other_sides_numbers_the_hidden_and_the_gms_overrides_do_not_show(ruleset, first, second):
    def twin(secret):
        game, numbers = Encounter.from_text(DUELS[ruleset]), NUMBERS[ruleset].format(*secret)
        for line in (
            f"set Bob {numbers}",
            f"add Shade side=blue hidden=yes {numbers}",
            f"counter Bob Luck {secret[2]}",
            f"counter Shade Luck {secret[2]}",
            f'Shade: do lurk waive=core.down reason="plan {secret[2]}"',
        ):
            assert not game.declare(line).refused
        return all_that_ann_gets(game)

    assert twin(first) == twin(second)


@pytest.mark.parametrize("ruleset", ["d616", "srd5"])
def test_what_is_behind_a_wall_does_not_show_until_the_door_opens(ruleset):
    def twin(name, y):
        walls = "wall 4,-20 4,0\ndoor Gate 4,0 4,1\nwall 4,1 4,20\n"
        return Encounter.from_text(f"{DUELS[ruleset]}{walls}add {name} side=blue at=8,{y}\n{name}: move to=7,0")

    first, second = twin("Mimic", 0), twin("Troll", 3)
    assert all_that_ann_gets(first) == all_that_ann_gets(second)
    first.declare("Bob: open Gate")
    assert first.state(viewer="Ann")["actors"]["Mimic"]["at"] == (7, 0)


def test_another_scene_does_not_show():
    def twin(name, line):
        cast = f"add Ann\nadd Bob\nadd Cat\nscene Roof with=Ann,Bob\nscene {name} with=Cat"
        return Encounter.from_text(f"use srd5\nseed 1\n{cast}\n{line}")

    assert all_that_ann_gets(twin("Cellar", "hurt Cat 3")) == all_that_ann_gets(twin("Vault", "Cat: do dig"))


def test_a_players_odds_and_answers_never_rest_on_a_stand_in():
    game = Encounter.from_text(DUELS["srd5"] + "set Bob ac=20")
    assert "attacked.hit" not in game.odds("Ann: attack Bob", viewer="Ann").spreads
    assert game.odds("Ann: attack Bob", of=["attacked.total"], viewer="Ann").spreads
    assert game.ask("distance Bob Ann", viewer="Ann")["feet"] == 5
    game.declare("set Bob private=no")
    assert game.odds("Ann: attack Bob", viewer="Ann")["attacked.hit"] == game.odds("Ann: attack Bob")["attacked.hit"]


def test_a_line_that_reads_a_file_is_the_gms(tmp_path):
    (lair := tmp_path / "lair.dd2vtt").write_text('{"resolution": {"map_size": {"x": 5, "y": 5}}, "line_of_sight": []}')
    game = Encounter.from_text(DUELS["srd5"])
    assert not game.declare(f'map "{lair}"').refused
    assert "lair" not in game.show(viewer="Ann") + game.page(viewer="Ann")


DOORWAY = DUELS["srd5"] + "wall 2,-20 2,0\ndoor Gate 2,0 2,1 open=yes\nwall 2,1 2,20\nadd Imp side=blue at=3,9\n"


def test_whoever_shuts_a_door_is_seen_to_do_it():
    game = Encounter.from_text(DOORWAY + "set Bob at=2,0\nBob: close Gate")
    record = game.record(len(game), viewer="Ann")
    assert record.line == "Bob: close Gate" and record.event("door-worked")
    assert "Bob" not in game.state(viewer="Ann")["actors"]


def test_a_condition_shows_although_its_source_does_not():
    state = Encounter.from_text(DOORWAY + "effect prone on=Bob by=Imp").state(viewer="Ann")
    assert "prone" in str(state["actors"]["Bob"]) and "Imp" not in str(state)
