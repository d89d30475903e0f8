"""From a travel watch into a fight, and back."""

import pytest

from turnlog import Encounter
from turnlog.script import examples
from turnlog.server.preparing import _setup_of
from turnlog.text.briefs import brief_state

ROAD = """use hexcrawl navigation=no
use {game}
seed 1
region from=0101 to=1010 terrain=forest
template Wolf
wandering Wolves like=Wolf number=1d4 {habits}
add Ann side=heroes
add Bob side={side}
expedition Party at=0505 members=Ann,Bob rations=10 water=10
{before}
Party: travel north dice.encounter=1 dice.number=2 dice.distance=7,8
"""


def road(game="d616", side="heroes", before="", habits=""):
    return Encounter.from_text(ROAD.format(game=game, side=side, before=before, habits=habits))


@pytest.mark.parametrize(
    ("game", "question", "field", "distance"),
    [
        ("d616", "range Ann Wolf1", "spaces", 30),
        ("wod", "actor Wolf1", "at", (50, 0)),
        ("woa", "actor Wolf1", "at", (1, 0)),
        ("wish", "range Ann Wolf2", "band", "long"),
        ("wish tracking=tape", "range Ann Wolf2", "band", "long"),
        ("fengshui", "actor Wolf2", "side", "Wolves"),
    ],
)
def test_each_game_turns_150_feet_into_its_own_distance_and_bots_fight_it_out(game, question, field, distance):
    party = road(game)
    assert party.declare("Party: fight").event("deployed")["feet"] == 150
    assert party.ask(question)[field] == distance
    party.enter("autoplay")
    assert party.ended
    party.declare("end-scene")
    assert list(party.state()["actors"]) == ["Ann", "Bob"] and party.audit().ok


def test_creatures_are_numbered_past_any_name_in_use():
    party = road(before="add Wolf1")
    party.declare("Party: fight")
    assert party.look().actors() == ["Ann", "Bob", "Wolf2", "Wolf3"]


def test_members_of_different_sides_fight_as_the_party_and_get_their_sides_back():
    party = road(side="hirelings")
    party.declare("Party: fight")
    assert [party.look().side(name) for name in ("Ann", "Bob")] == ["Party", "Party"]
    party.declare("end-scene")
    assert [party.look().side(name) for name in ("Ann", "Bob")] == ["heroes", "hirelings"]


def test_an_encounter_is_fought_once_and_tracks_not_at_all():
    party = road()
    for line in ("Party: fight", "end-scene"):
        party.declare(line)
    assert party.declare("Party: fight").refused.rule == "hexcrawl.fight"
    assert "only tracks" in road(habits="tracks=100").declare("Party: fight").refused.text


def test_surprise_is_said_even_where_the_game_has_no_rule_for_it():
    deployed = road(habits="stealth=4").declare("Party: fight").event("deployed")
    assert deployed["surprised"] == "heroes" and "no rule for surprise" in deployed.text


@pytest.mark.parametrize(("health", "eaten", "miles"), [(10, 2, 6), (0, 2, 3), (-10, 1, 6)])
def test_the_dead_do_not_eat_and_those_who_are_down_slow_the_party(health, eaten, miles):
    party = road()
    for line in ("Party: fight", f"set Bob health={health}", "end-scene"):
        party.declare(line)
    assert party.declare("Party: travel north dice.encounter=5").event("travelled")["miles"] == miles
    assert party.declare("Party: rest watches=4 dice.encounter=5,5,5,5").event("supplies-used")["eaten"] == eaten


def test_mending_a_wound_on_the_road_brings_a_member_back():
    party = road()
    for line in ("Party: fight", "set Bob health=0", "end-scene"):
        party.declare(line)
    assert party.declare("set Bob health=4").event("actor-returned") and party.look().actors() == ["Ann", "Bob"]


def test_a_party_that_falls_in_a_fight_ends_the_journey():
    party = road()
    for line in ("Party: fight", "set Bob health=0", "set Ann health=0"):
        party.declare(line)
    assert party.declare("end-scene").event("encounter-ended")["winner"] is None


WOUNDED = """use hexcrawl navigation=no supplies=no sleep=no
use srd5
seed 1
region from=0101 to=1010 terrain=plains
add Ann side=heroes hero=yes hp=9 max-hp=28 hit-dice=3d10
counter Ann Wind 0 max=1 refresh=short-rest
expedition Party at=0505 members=Ann
"""


def test_a_watch_of_rest_is_a_short_rest_until_the_party_moves_on():
    game = Encounter.from_text(WOUNDED + "Party: rest\nAnn: spend-hit-dice dice=4\nParty: travel north")
    assert (game.state()["actors"]["Ann"]["hp"], game.state()["actors"]["Ann"]["wind"]) == (13, 1)
    assert game.declare("Ann: spend-hit-dice").refused.rule == "srd5.rest"


def test_effects_wear_off_with_the_hours():
    game = Encounter.from_text(WOUNDED + "effect Brief on=Ann rounds=10\neffect Long on=Ann rounds=4800")
    game.declare("Party: travel north")
    assert game.state()["actors"]["Ann"]["effects"] == ("Long",)
    game.declare("Party: travel north")
    assert "effects" not in game.state()["actors"]["Ann"]


def test_the_road_allows_one_long_rest_a_day():
    game = Encounter.from_text(WOUNDED + "recover long\nParty: travel north")
    assert game.declare("recover long").refused.rule == "hexcrawl.rest"
    assert game.declare("Party: rest watches=2").event("rested-too-soon")
    game.declare("Party: travel north watches=2")
    game.declare("Party: travel north")
    assert not game.declare("recover long").refused


def test_the_brief_state_tells_of_wounds_on_the_road_and_awaits_only_the_party():
    game = Encounter.from_text(WOUNDED + "add Bob side=heroes\nset Party members=Ann,Bob goal=0101")
    assert "Ann: hp 9/28" in [line.text for line in brief_state(game.look(), len(game), ())]
    assert game.state()["next"] == ("Party",)


def test_a_queued_duty_is_taken_up():
    game = Encounter.from_text(WOUNDED + 'Ann: queue "duty forager"')
    assert game.state()["actors"]["Ann"]["duty"] == "forager"


def test_a_save_from_another_game_does_not_stop_play():
    game = Encounter.from_text(
        "use srd5\nuse wod\nseed 1\nadd A side=a\neffect Hex on=A save=wis dc=30\nscene s rules=wod\nadd V side=v"
    )
    assert game.declare("resolve").event("save-left-to-gm", name="Hex")


def test_a_journey_that_is_started_from_the_page_keeps_its_duties():
    game = Encounter.from_text(_setup_of(examples.find("hexcrawl/crossing")[1]))
    assert game.state()["actors"]["Guide"]["duty"] == "navigator"
