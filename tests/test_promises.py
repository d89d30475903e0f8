"""What a release offered keeps working: its logs, and the plugins, scripts and programs written for it."""

import hashlib
import json
import runpy
import shutil

import pytest

from support import ROOT
from turnlog import Encounter
from turnlog.testing import check_ruleset

FROZEN = ROOT / "replays/frozen"
KEPT = ROOT / "tests/released"
PLUGINS = sorted(KEPT.glob("plugins/*.py"))


def within(old, new):
    """A later version may add fields, and nothing else."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: within(value, new[name]) for name, value in old.items() if name in new}
    return new


def frozen(name):
    """The log, what the release that wrote it made of it, and the plugins that it needs."""
    stored = json.loads((FROZEN / f"{name}.json").read_text("utf-8"))
    return FROZEN / f"{name}.turnlog", stored, [plugin for plugin in PLUGINS if plugin.stem == stored.get("plugin")]


NAMES = sorted(path.stem for path in FROZEN.glob("*.turnlog"))


@pytest.mark.parametrize("name", NAMES)
def test_a_frozen_log_opens_whole_to_the_state_stored_beside_it(turnlog, name):
    log, stored, plugins = frozen(name)
    flags = ["--json", *(f"--plugin={plugin}" for plugin in plugins)]
    assert within(stored["state"], turnlog("state", log, *flags).json[0]) == stored["state"]
    assert [record["line"] for record in turnlog("show", log, *flags).json] == stored["lines"]
    (audit,) = turnlog("audit", log, *flags, "--receipt", stored["receipt"]).json
    assert not audit["tampered"] and audit["receipt"] == stored["receipt"]


@pytest.mark.parametrize("name", [name for name in NAMES if "then" in frozen(name)[1]])
def test_a_game_frozen_in_mid_play_goes_on_as_it_would_have(turnlog, tmp_path, name):
    log, stored, plugins = frozen(name)
    copy = shutil.copy(log, tmp_path)
    game = Encounter.open(copy, plugins=plugins)
    assert [game.declare(line).refused for line in stored["then"]] == [None] * len(stored["then"])
    again = Encounter.load(copy, plugins=plugins)
    (state,) = turnlog("state", copy, "--json", *(f"--plugin={plugin}" for plugin in plugins)).json
    assert within(stored["state_then"], state) == stored["state_then"]
    assert again.world == game.world and not again.audit().tampered


@pytest.mark.parametrize("script", sorted(KEPT.glob("scripts/*.turns")), ids=lambda path: path.stem)
def test_a_released_script_still_plays(script):
    Encounter.from_script(script, plugins=[plugin for plugin in PLUGINS if plugin.stem == script.stem])


@pytest.mark.parametrize("plugin", PLUGINS, ids=lambda path: path.stem)
def test_a_released_plugin_still_passes_the_kit(plugin):
    report = check_ruleset(plugin.stem.replace("_", "-"), games=1, plugins=[plugin])
    assert report.ok, str(report)


def test_a_released_program_still_runs(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(KEPT / "program.py"))


def test_the_released_files_are_unedited():
    """If one of them fails, mend the engine: its users cannot edit their copies. New files may join SHA256SUMS."""
    lines = (KEPT / "SHA256SUMS").read_text("utf-8").splitlines()
    files = [*KEPT.rglob("*.py"), *KEPT.rglob("*.turns")]
    assert {path.relative_to(KEPT).as_posix(): checksum(path) for path in files} == {
        name: digest for digest, name in map(str.split, lines)
    }


def checksum(path):
    # Read as text, so that a checkout's line endings make no difference.
    return hashlib.sha256(path.read_text("utf-8").encode()).hexdigest()
