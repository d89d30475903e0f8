"""Several games in one log, and what a bare name means."""

from itertools import permutations

import pytest

import turnlog
from support import ROOT, toy
from turnlog import Encounter, InputError, Ruleset, ScriptError

FIGHTS = ("d616", "fengshui", "wish", "woa", "wod")
ZONES = ROOT / "tests/released/plugins/zones.py"


@pytest.mark.parametrize(("first", "second"), list(permutations(("hexcrawl", *FIGHTS), 2)))
def test_any_two_games_share_a_log_and_the_second_rules_its_own_scene(first, second, tmp_path):
    game = Encounter.from_text(
        f"use {first}\nuse {second}\nseed 1\nadd A side=a\nadd B side=b\nscene One rules={second}\nautoplay cap=25"
    )
    rules = {fact.rule.partition(".")[0] for record in game.records(4) for fact in record.events}
    assert rules - {"core"} == {second}
    game.declare("end-scene")
    game.save(tmp_path / "log")
    again = Encounter.load(tmp_path / "log")
    assert again.world == game.world and again.audit().ok and again.whatif().first_difference is None
    assert Encounter.from_text(game.script()).world == game.world


def test_a_released_plugin_plays_in_a_scene_and_keeps_all_but_what_names_something_there():
    text = "use d616\nuse zones\nseed 1\nadd A side=a\nadd B side=b\nscene Yard rules=zones\nzone Gate\n"
    game = Encounter.from_text(text + "set A zone=Gate stress=2\nend-scene\nscene Hall rules=zones", plugins=[ZONES])
    assert (game.look().sheet("A")["stress"], game.look().sheet("A")["zone"]) == (2, None)


def test_a_verb_of_another_game_is_refused_outside_its_scenes():
    game = Encounter.from_text("use hexcrawl\nuse d616\nadd A\nadd B")
    refused = game.declare("A: attack B").refused
    assert refused.rule == "core.scene" and "scene NAME rules=d616" in refused.text


def test_a_bare_verb_is_the_scenes_and_a_qualified_one_says_whose():
    game = Encounter.from_text("use d616\nuse wod\nadd A\nadd B\nscene Dark rules=wod")
    assert game.declare("A: attack B weapon=brawl").events[0].rule.startswith("wod.")
    record = game.declare("A: d616.attack B")
    assert (record.line, record.refused.rule) == ("A: d616.attack B", "core.scene")
    with pytest.raises(InputError, match="ranged"):
        game.declare("A: attack B weapon=ranged")


def test_a_gms_verb_that_only_the_first_game_has_reaches_it_during_a_fight():
    game = Encounter.from_text("use hexcrawl\nuse d616\nadd A\nscene Fight\nweather storm")
    assert game.record(3).scene is None and game.state()["world"]["weather"] == ("storm",)


@pytest.mark.parametrize("line", ["add B speed=30", "set A speed=30", "template T speed=30"])
def test_a_stat_that_two_games_read_differently_must_be_qualified(line):
    with pytest.raises(ScriptError, match=r"hexcrawl\.speed= or d616\.speed="):
        Encounter.from_text(f"use hexcrawl\nuse d616\nadd A\n{line}")


def test_each_game_reads_its_own_stat():
    game = Encounter.from_text("use hexcrawl\nuse d616\nadd A hexcrawl.speed=25 d616.speed=7")
    assert (game.look().sheet("A")["speed"], game.look().sheet("A")["d616.speed"]) == (25, 7)
    game.declare("scene Fight")
    assert (game.look().sheet("A")["speed"], game.look().sheet("A")["hexcrawl.speed"]) == (7, 25)


def test_an_add_on_goes_with_the_game_before_it():
    game = Encounter.from_text("use wod\nuse d616\nuse objectives\nadd A")
    assert game.declare("objective gate A").refused.rule == "core.scene"
    game.declare("scene Raid rules=d616")
    assert game.declare("objective gate A").event("objective-set")


def claimant(name, *verbs):
    rules = Ruleset(name)
    for verb in verbs:
        action = rules.action(verb)(type(verb.title(), (turnlog.GmAction,), {}))

        def decide(turn, action):
            turn.refuse(turn.stack.book.rules["core.do"], "theirs")

        decide.__annotations__["action"] = action
        rules.decide(decide)
    return rules


def test_a_ruleset_shadows_a_verb_of_the_cores_which_is_still_reached():
    game = Encounter("hexcrawl", claimant("old", "scene", "autoplay", "fight"), "d616")
    assert [game.declare(verb).refused.text for verb in ("scene", "fight")] == ["theirs", "theirs"]
    assert game.enter("autoplay")[0].refused.text == "theirs"
    assert game.declare("core.scene One").line == "core.scene One" and game.look().scene == "One"


def test_a_second_game_rules_only_in_its_scenes():
    game = Encounter.from_text("use hexcrawl\nuse toy\nadd A\nadd B", plugins=[toy.rules])
    assert game.declare("A: step 1").refused.rule == "core.scene"
    game.declare("scene Duel rules=toy")
    assert game.declare("A: step 1").event("stepped")
