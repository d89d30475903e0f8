"""What holds for every game, tried on random games of the toy ruleset and on every bundled script."""

import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import SCRIPTS, script_id
from support.toy import rules, toy
from turnlog import Encounter

NAMES = st.sampled_from(["Ann", "Bob", "Cy", "Di"])
EXTRAS = st.sampled_from(
    ["", "", "", "dice=6,5", "dice=3", "dice.damage=2", "total=9", "secret=yes", "adjust.needed=-2", "waive=toy.reach"]
)
LINES = st.lists(
    st.one_of(
        st.builds("{}: strike {} {}".format, NAMES, NAMES, EXTRAS),
        st.builds(
            "{}: {}".format,
            NAMES,
            st.sampled_from(
                ["parry", "pass", "counter", "end", "initiative", "step 1/3 secret=yes", "step 4", "step 200"]
            ),
        ),
        st.builds("{} {}".format, st.sampled_from(["add", "remove", "unhide"]), NAMES),
        st.builds("rewind {}".format, st.integers(0, 12)),
        st.sampled_from(
            ["start", "roll 2d6!", "add Di hidden=yes parries=ask", "set Bob parries=ask", "set Cy out=yes"]
        ),
    ),
    max_size=25,
)
CAST = "add Ann side=red\nadd Bob side=blue parries=ask\nadd Cy side=blue parries=always\n"


def events(game):
    return [(record.to_json()["events"], record.refused) for record in game.records()]


@given(LINES)
def test_live_state_equals_replayed_state_and_the_audit_agrees(tmp_path_factory, lines):
    game, path = toy(cast=CAST), tmp_path_factory.mktemp("log") / "log"
    worlds = []
    for line in lines:
        game.declare(line)
        worlds.append(game.world.fork())
    game.save(path)
    loaded = Encounter.load(path, plugins=[rules])
    assert [loaded.look(n).world for n in range(4, len(game) + 1)] == worlds
    assert loaded.world == game.world and loaded.audit().problems == []


@given(LINES)
def test_a_refusal_changes_nothing(lines):
    game = toy(cast=CAST)
    for line in lines:
        before = game.world.fork()
        record = game.declare(line)
        assert not record.refused or (game.world == before and not record.events and not record.rolls)


@given(LINES, st.sampled_from(["seed 1", ""]))
def test_the_exported_script_plays_to_the_same_events(lines, seed):
    game = toy(cast=CAST, seed=seed)
    for line in lines:
        game.declare(line)
    assert events(Encounter.from_text(game.script(), plugins=[rules])) == events(game)


@given(LINES)
def test_a_what_if_that_changes_nothing_differs_nowhere(lines):
    game = toy(cast=CAST)
    for line in lines:
        game.declare(line)
    result = game.whatif()
    assert (result.first_difference, result.ending) == (None, ())
    assert result.branch.audit().problems == []


@pytest.mark.parametrize("path", SCRIPTS, ids=script_id)
def test_a_bundled_script_replays_audits_and_exports(path, tmp_path):
    game = Encounter.from_script(path)
    game.save(tmp_path / "log")
    loaded = Encounter.load(tmp_path / "log")
    assert loaded.world == game.world and loaded.audit().problems == []
    assert events(Encounter.from_text(game.script())) == events(game)
    branch = game.whatif().branch
    assert events(Encounter.from_text(branch.script())) == events(branch)


def test_the_same_script_and_seed_give_the_same_bytes_in_any_process():
    seeded = [str(path) for path in SCRIPTS if "\nseed " in path.read_text("utf-8")]
    program = "import sys, turnlog\nfor path in sys.argv[1:]: print(turnlog.Encounter.from_script(path).receipt())"
    receipts = {
        subprocess.run(
            [sys.executable, "-c", program, *seeded],
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
            text=True,
            check=True,
        ).stdout
        for seed in ("1", "2", "3")
    }
    assert receipts == {"".join(f"{Encounter.from_script(path).receipt()}\n" for path in seeded)}
