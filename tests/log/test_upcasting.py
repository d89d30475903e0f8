"""A ruleset changes everything that it stores, and its old log plays on."""

from collections.abc import Mapping

import pytest

from turnlog import Action, Component, Encounter, Event, Name, Options, Ruleset, RulesetError, Turn, Window, World
from turnlog.toolkit import TurnOrder


def first_version():
    rules = Ruleset("darts")
    throwing = rules.rule("throw", "A dart scores its thrower's aim.")

    @rules.options
    class Choices(Options):
        far: int = 1

    @rules.stats
    class Hand(Component):
        aim: int = 0

    @rules.action("toss")
    class Toss(Action):
        at: Name

    @rules.window("duck", "{who} may duck.", answers=[])
    class Ducking(Window):
        who: str

    @rules.event("tossed", "{actor} scores {points}.")
    class Tossed(Event):
        actor: Name
        points: int

    @rules.event("cheered", "All cheer.")
    class Cheered(Event):
        pass

    @rules.decide
    def toss(turn: Turn, action: Toss):
        turn.emit(Tossed(action.actor, turn.world.get(Hand, action.actor).aim), throwing)
        turn.emit(Cheered(), throwing)
        turn.open_window(Ducking(action.at), throwing, [action.at])

    return rules


def second_version(without=()):
    rules = Ruleset("darts", 2)
    throwing = rules.rule("throw", "A dart scores its thrower's skill.")

    @rules.options
    class Choices(Options):
        distance: int = 1
        wind: bool = True

    @rules.stats
    class Hand(Component):
        skill: int = 0
        score: int = 0

    @rules.action("throw")
    class Throw(Action):
        target: Name

    @rules.window("dodge", "{target} may dodge.", answers=[])
    class Dodging(Window):
        target: str

    @rules.event("thrown", "{actor} scores {score}.")
    class Thrown(Event):
        actor: Name
        score: int

    @rules.decide
    def throw(turn: Turn, action: Throw):
        turn.emit(Thrown(action.actor, turn.world.get(Hand, action.actor).skill), throwing)
        turn.open_window(Dodging(action.target), throwing, [action.target])

    @rules.evolve
    def thrown(world: World, event: Thrown):
        world.update(Hand, event.actor, score=event.score)

    @rules.closes
    def dodged(turn: Turn, window: Dodging, answers: Mapping[str, str]):
        turn.emit(Thrown(window.target, turn.options(Choices).distance + turn.options(Choices).wind), throwing)

    renamed = {"event": ("tossed", "thrown"), "verb": ("toss", "throw"), "window": ("duck", "dodge")}
    for of, (old, new) in (renamed | {"stat": ("aim", "skill"), "option": ("far", "distance")}).items():
        rules.rename(old, new, since=2, of=of)
    rules.rename("cheered", None, since=2)
    rules.upgrade("thrown", since=2)(lambda old: {**old, "score": 10 * old["points"]})
    rules.upgrade("throw", since=2, of="verb")(lambda old: {**old, "target": old["at"]})
    rules.upgrade("dodge", since=2, of="window")(lambda old: {"target": old["who"]})
    rules.upgrade("skill", since=2, of="stat")(lambda aim: 10 * aim)
    rules.upgrade("wind", since=2, of="option")(lambda missing: False)
    rules.upgrades = [each for each in rules.upgrades if (each.of, bool(each.convert)) not in without]
    return rules


@pytest.fixture
def upgraded(tmp_path):
    script = "use darts far=7\ntemplate Pro aim=5\nadd A aim=2\nadd B\nset B aim=3\nA: toss B"
    Encounter.from_text(script, plugins=[first_version()]).save(tmp_path / "log")
    return Encounter.load(tmp_path / "log", plugins=[second_version()])


def test_stats_and_events_are_read_in_their_new_shapes(upgraded):
    upgraded.declare("add C like=Pro")
    sheets = upgraded.state()["actors"]
    assert [sheets[name]["skill"] for name in "ABC"] == [20, 30, 50] and sheets["A"]["score"] == 20


def test_an_open_window_closes_under_the_options_that_the_log_had(upgraded):
    assert upgraded.declare("B: pass").event("thrown", actor="B")["score"] == 7


def test_an_old_action_is_decided_again_as_the_new_verb(upgraded):
    assert upgraded.whatif().branch.record(5).line == "A: throw B"
    assert not upgraded.audit().tampered


NEEDED = {
    ("stat", False): 'rules.rename("aim", "NEW-NAME", since=2, of="stat")',
    ("option", False): 'rules.rename("far", "NEW-NAME", since=2, of="option")',
    ("window", False): 'rules.rename("duck", "NEW-NAME", since=2, of="window")',
    ("window", True): 'rules.upgrade("dodge", since=2, of="window")(lambda old: {**old, "target": old["who"]})',
    ("event", False): 'rules.rename("tossed", "NEW-NAME", since=2, of="event")',
    ("event", True): 'rules.upgrade("thrown", since=2, of="event")(lambda old: {**old, "score": old["points"]})',
}


@pytest.mark.parametrize("forgotten", NEEDED)
def test_without_an_upgrade_the_log_is_refused_with_the_line_to_write(forgotten, upgraded, tmp_path):
    before = (tmp_path / "log").read_bytes()
    with pytest.raises(RulesetError) as refused:
        Encounter.load(tmp_path / "log", plugins=[second_version([forgotten])]).audit()
    assert f"darts needs {NEEDED[forgotten]}" in str(refused.value) and (tmp_path / "log").read_bytes() == before


def ruleset_with(of, field):
    rules = Ruleset("darts")
    rules.state(of)(type("Sheet", (Component,), {"__annotations__": {field: int}, field: 0}))
    return rules


@pytest.mark.parametrize("lines", ["add A aim=2", "add A", "template Pro aim=5"])
def test_a_stat_that_is_renamed_with_no_new_version_refuses_play(lines, tmp_path):
    Encounter.from_text(f"use darts\n{lines}", plugins=[ruleset_with("actor", "aim")]).save(tmp_path / "log")
    with pytest.raises(RulesetError, match=r'darts needs version=2, and rules.rename."aim", "NEW-NAME", since=2'):
        Encounter.load(tmp_path / "log", plugins=[ruleset_with("actor", "skill")]).declare("add B")


def test_a_stat_can_be_left_out_on_purpose(tmp_path):
    Encounter.from_text("use darts\nadd A aim=2\nset A aim=3", plugins=[ruleset_with("actor", "aim")]).save(
        tmp_path / "l"
    )
    later = Ruleset("darts", 2)
    later.rename("aim", None, since=2, of="stat")
    assert "aim" not in Encounter.load(tmp_path / "l", plugins=[later]).state()["actors"]["A"]


def test_the_open_window_is_found_by_its_base_class(upgraded):
    assert upgraded.look().window(Window).target == "B"
    upgraded.declare("B: pass")
    assert upgraded.look().window(Window) is None


def test_two_games_may_each_have_a_window_of_one_name(tmp_path):
    other = Ruleset("quoits")
    other.window("duck", "{hoop} comes.", answers=[])(type("Hoop", (Window,), {"__annotations__": {"hoop": int}}))
    darts = first_version()
    TurnOrder(other, other.rule("turns", "In turn."), "1d6")
    TurnOrder(darts, darts.rule("turns", "In turn."), "1d6")
    script = "use quoits\nuse darts\nadd A\nadd B\nscene Pub rules=darts\nA: toss B"
    Encounter.from_text(script, plugins=[other, darts]).save(tmp_path / "log")
    assert Encounter.load(tmp_path / "log", plugins=[other, darts]).state()["awaiting"] == ("B",)
