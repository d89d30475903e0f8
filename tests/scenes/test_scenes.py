"""Opening and ending scenes, what goes on between them, and everything else across them."""

import json
import threading

import pytest

from support import ROOT
from turnlog import Encounter, InputError

TWO = """use d616
seed 1
add Ann side=heroes rank=4 agility=5 resilience=3
add Bob side=heroes resilience=2
scene Roof with=Ann
set Ann at=0,0
wall 2,-3 2,3
add Boss side=villains at=4,0 resilience=2
scene Cellar
set Bob at=0,0
add Rat side=vermin at=4,0
"""


@pytest.fixture
def game():
    return Encounter.from_text(TWO)


def test_each_scene_has_its_own_map_turns_and_winner(game):
    assert not game.ask("sight Ann Boss")["visible"] and game.ask("sight Bob Rat")["visible"]
    game.declare("start scene=Roof")
    assert game.ask("turn scene=Roof")["round"] <= 1 and game.ask("turn")["actor"] is None
    game.declare("Bob: attack Rat dice=6,6,6 damage=10")
    scenes = game.state()["scenes"]
    assert (scenes["Cellar"]["winner"], scenes["Roof"]["ended"], game.winner) == ("heroes", False, "heroes")


@pytest.mark.parametrize(
    "line",
    [
        "Ann: attack Rat",
        "scene Third with=Ann",
        "scene roof",
        "end-scene Attic",
        "start scene=Attic",
        "set Ann health=1 scene=Cellar",
        "scene Third rules=wod",
    ],
)
def test_what_crosses_scenes_or_names_none_is_refused(game, line):
    before = game.world.fork()
    assert game.declare(line).refused.rule == "core.scene" and game.world == before


def test_a_gms_line_finds_those_whom_it_names(game):
    assert game.declare("set Boss health=5").scene == "Roof"
    assert game.declare("add Bat").scene == "Cellar"
    assert game.declare("add Cat scene=none").scene is None
    assert game.declare("join Cat scene=Roof").event("scene-joined")["actors"] == ("Cat",)


def test_an_actors_name_is_one_in_every_scene_but_a_places_is_its_scenes(game):
    assert game.declare("add boss").refused.rule == "core.name"
    assert not game.declare("place Car at=1,1").refused and not game.declare("place Car at=1,1 scene=Roof").refused


def test_wounds_go_on_and_positions_and_initiative_do_not(game):
    for line in ("set Ann health=12 initiative=9", "set Boss health=0", "end-scene Roof", "scene Street"):
        game.declare(line)
    ann, boss = (game.state()["actors"][name] for name in ("Ann", "Boss"))
    assert (ann["health"], ann["at"], ann["initiative"], ann["scene"]) == (12, None, None, "Street")
    assert (boss["out"], boss["down"]) == (True, True)
    assert game.declare("set Boss health=5").event("actor-returned")


def test_a_fight_outside_scenes_goes_on_without_whoever_leaves_it_and_takes_them_back():
    cast = "".join(f"add {name} side={name}\n{name}: initiative total={n}\n" for n, name in enumerate("CBA"))
    game = Encounter.from_text(f"use d616\n{cast}start\nscene Aside with=A")
    assert game.ask("turn scene=none")["actor"] == "B"
    for line in ("end-scene", "B: end", "C: end"):
        game.declare(line)
    assert game.ask("turn")["actor"] == "A"


def test_someone_removed_in_a_scene_is_gone_everywhere(game):
    for line in ("remove Ann", "remove Boss", "end-scene Roof"):
        game.declare(line)
    assert list(game.state()["actors"]) == ["Bob", "Rat"]


def test_a_rewind_crosses_a_scenes_start_and_its_end(game):
    before = game.world.fork()
    game.declare("end-scene Roof")
    game.declare(f"rewind {len(game)}")
    assert game.world == before
    game.declare("rewind 3")
    assert "scenes" not in game.state() and game.audit().ok


def test_a_what_if_reports_a_change_in_a_scene(game):
    game.declare("Bob: attack Rat dice=6,6,6 damage=10")
    result = game.whatif(replace={len(game): "Bob: attack Rat dice=2,2,2"})
    assert {"Rat.health", "Cellar: winner"} <= {each.field for each in result.ending}


def test_the_script_of_a_log_sends_each_line_to_the_same_scene(game):
    for line in ("start scene=Roof", "add Cat scene=none", "Ann: attack Rat"):
        game.declare(line)
    assert Encounter.from_text(game.script()).world == game.world


def test_someone_hidden_stays_so_from_scene_to_scene():
    game = Encounter.from_text("use d616\nadd Ann\nadd Zyx hidden=yes\nscene One\nend-scene\nscene Two with=Ann,Zyx")
    shown = game.show(viewer="Ann") + json.dumps(game.state(viewer="Ann")) + game.page(viewer="Ann")
    assert "Zyx" not in shown and "The scene Two opens" in shown


def test_a_secret_wound_stays_secret_after_its_scene(game):
    game.declare("set Boss health=7 secret=yes")
    game.declare("end-scene Roof")
    assert game.state(viewer="Ann")["actors"]["Boss"]["health"] == "unhurt"


def test_a_look_stays_as_it_was_and_leads_to_other_scenes(game):
    look = game.look(scene="roof")
    game.declare("set Boss health=1")
    assert (look.sheet("Boss")["health"], look.at("Cellar").actors()) == (60, ["Bob", "Rat"])
    with pytest.raises(InputError, match="Roof"):
        game.look(scene="Rof")


def test_threads_that_only_read_change_nothing():
    game = Encounter.from_script(ROOT / "replays/objectives/ritual.turns")
    actor, before, found = game.look().actors()[0], game.world.fork(), []
    threads = [threading.Thread(target=lambda: found.extend(game.legal(actor) for _ in range(30))) for _ in range(3)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert found == [game.legal(actor)] * 90 and game.world == before


def test_a_template_is_copied_whole_and_may_share_an_actors_name():
    game = Encounter.from_text("use d616\ntemplate Wolf side=pack rank=2 health=7\nadd Wolf like=wolf rank=5")
    game.declare("add Cub like=Wolf")
    cub = game.state()["actors"]["Cub"]
    assert (cub["side"], cub["rank"], cub["health"]) == ("pack", 2, 7)
    assert "template" not in game.show(viewer="Cub")


def test_the_commands_tell_scenes_apart(turnlog, played):
    log = played(TWO)
    assert "Scene Roof, under d616" in turnlog("state", log).out
    assert "In the scene Roof." in turnlog("explain", log, 6).out
    assert turnlog("show", log, "--json").json[5]["scene"] == "Roof"
    assert turnlog("act", log, "autoplay cap=2").out.count("# default bot") == 2
