"""A plugin's second version, against logs that its first version wrote."""

from pathlib import Path

import pytest

from support.forgery import forge
from turnlog import Encounter

PLUGIN = """
import turnlog
from turnlog import Action, Component, Event, Ruleset, Turn, World

rules = Ruleset("darts", version={version})
THROW = rules.rule("throw", "A throw scores a d20.")

@rules.state()
class Board(Component):
    score: int = 0

@rules.action("throw", rolls={{"throw": 20}})
class Throw(Action):
    pass

@rules.event("thrown", "{{actor}} scores {{{field}}}.")
class Thrown(Event):
    actor: str
    {field}: int

@rules.decide
def throw(turn: Turn, action: Throw):
    turn.emit(Thrown(action.actor, min(turn.roll("throw", 1, 20)[0], {most})), THROW)

@rules.evolve
def thrown(world: World, event: Thrown):
    world.update(Board, event.actor, score=world.get(Board, event.actor).score + event.{field})

@turnlog.hookimpl
def turnlog_ruleset():
    return rules
{more}
"""
UPGRADE = """
@rules.upgrade("thrown", since=2)
def renamed(fields):
    return {"actor": fields["actor"], "points": fields["score"]}
"""


def plugin(name, version=1, field="score", most=20, more=""):
    Path(name).write_text(PLUGIN.format(version=version, field=field, most=most, more=more))
    return "--plugin", name


@pytest.fixture
def log(played):
    return played(
        "use darts\nseed 1\nadd A\nA: throw dice=3\nA: throw dice=19\nA: throw dice=4\nA: throw\n", *plugin("one.py")
    )


@pytest.mark.parametrize("version", [1, 2])
def test_just_the_rulings_that_would_differ_are_reported_and_not_as_tampering(turnlog, log, version):
    newer = plugin("two.py", version=version, most=18)
    (found,) = turnlog("audit", log, "--json", *newer).json
    assert (found["ok"], found["tampered"]) == (False, False)
    assert (found["problems"][0]["record"], found["problems"][0]["fields"]) == (
        3,
        [{"field": "thrown.score", "before": 19, "after": 18}],
    )
    assert {problem["record"] for problem in found["problems"]} <= {3, 5}
    assert turnlog("state", log, "--at", 4, "--json", *newer).json[0]["actors"]["A"]["score"] == 26


def test_changed_rules_excuse_no_forged_face(turnlog, log):
    forge(log, 5, lambda record: record[3][0][3].__setitem__(0, record[3][0][3][0] % 20 + 1))
    assert turnlog("audit", log, "--json", *plugin("two.py", version=2)).json[0]["tampered"]


def test_a_log_goes_on_under_newer_rules_and_each_record_keeps_its_own_words(turnlog, log):
    newer = plugin("two.py", version=2, field="points", more=UPGRADE)
    assert turnlog("act", log, "A: throw dice=1", *newer).status == 0
    assert [list(record["events"][0])[-1] for record in turnlog("show", log, "--from", 5, "--json").json] == [
        "score",
        "points",
    ]
    assert turnlog("audit", log, *newer).status == 0


def test_an_event_whose_shape_changed_is_upgraded_on_reading(turnlog, log):
    ran = turnlog("state", log, "--at", 4, "--json", *plugin("two.py", version=2, field="points", more=UPGRADE))
    assert ran.json[0]["actors"]["A"]["score"] == 26


def test_an_upgraded_event_is_still_compared(turnlog, log):
    ran = turnlog("audit", log, *plugin("two.py", version=2, field="points", most=18, more=UPGRADE))
    assert "thrown.points: recorded 19, now 18" in ran.out


def test_a_missing_upgrade_is_named(turnlog, log):
    ran = turnlog("state", log, *plugin("two.py", version=2, field="points"))
    assert ran.status == 2 and "darts needs rules.upgrade(" in ran.err


def test_without_its_plugin_a_log_shows_and_explains_and_says_what_the_rest_needs(turnlog, log):
    assert "A scores 19." in turnlog("show", log).out
    assert "A throw scores a d20." in turnlog("explain", log, 3).out
    ran = turnlog("state", log)
    assert ran.status == 2 and "needs the ruleset darts, version 1 (--plugin one.py)" in ran.err


def test_an_older_plugin_does_not_open_a_newer_log(turnlog, played):
    log = played("use darts\nadd A\n", *plugin("two.py", version=2))
    assert "version 1 is installed" in turnlog("state", log, *plugin("one.py")).err


def test_a_whatif_on_an_older_log_says_that_the_rules_have_changed():
    old = Encounter.load(Path(__file__).parents[2] / "replays/frozen/hexcrawl.turnlog")
    assert "The rules have changed" in str(old.whatif(drop=[len(old)]))
    assert "rules have changed" not in str(Encounter.from_text("use d616\nadd A\nadd B").whatif(drop=[2]))
