"""A pack that holds only data is started, installed and played."""

import subprocess
import sys

import pytest

from turnlog import Encounter
from turnlog.state.characters import Inventory

MORE = """
[Bless]
do.heal = 99

[Hex]
range = 30
do = { effect = "Hexed", modify = { of = "attack", add = "-1d4" } }
"""


@pytest.fixture
def installed(turnlog, tmp_path, monkeypatch):
    """Gives a function that runs Python's modules with the pack in reach."""
    assert turnlog("new-ruleset", "bog", "--pack-for", "srd5").status == 0
    assert not list((tmp_path / "turnlog-bog").rglob("*.py"))
    (tmp_path / "turnlog-bog/turnlog_bog/more.toml").write_text(MORE)
    pip = "pip install -q --no-index --no-deps --no-build-isolation --target site ./turnlog-bog"
    subprocess.run([sys.executable, "-m", *pip.split()], check=True, capture_output=True)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    return lambda *words: subprocess.run([sys.executable, "-m", *words], capture_output=True, text=True)


def test_a_new_pack_passes_its_own_tests_and_is_listed(installed):
    assert "1 passed" in installed("pytest", "-q", "turnlog-bog").stdout
    assert "Second Breath: Twice" in installed("turnlog", "abilities", "srd5").stdout
    assert 'do.heal = "1d4"' in installed("turnlog", "abilities", "srd5", "second breath").stdout
    assert "Second Breath" not in installed("turnlog", "abilities", "wod").stdout


def test_the_log_keeps_what_a_pack_gave_and_the_library_keeps_its_names(installed, tmp_path):
    lines = ["use srd5", "add Hag class=cleric level=1 wis=12", "add Orc like=Orc", "give Hag Hex", "give Hag Bless"]
    lines += ["Hag: use Hex on=Orc", "Orc: attack Hag dice=10 dice.hex=4", "expect attacked total=11"]
    (tmp_path / "bog.turns").write_text("\n".join(lines))
    played = installed("turnlog", "play", "bog.turns", "-o", "bog.turnlog")
    assert played.returncode == 0, played.stderr + played.stdout
    without_the_pack = Encounter.load(tmp_path / "bog.turnlog")
    assert without_the_pack.audit().ok
    held = dict(without_the_pack.world.get(Inventory, "Hag").abilities)
    assert "Hexed" in held["Hex"] and "99" not in held["Bless"]
    assert not without_the_pack.declare("give Orc Hex").refused


def test_two_files_with_one_name_are_not_chosen_between(installed, tmp_path):
    (tmp_path / "site/turnlog_bog/again.toml").write_text(MORE)
    (tmp_path / "bog.turns").write_text("use srd5\nadd Hag\ngive Hag Hex")
    assert "turnlog_bog/again.toml and turnlog_bog/more.toml both" in installed("turnlog", "play", "bog.turns").stderr


def test_a_faulty_pack_troubles_only_those_who_reach_for_it(installed, tmp_path):
    (tmp_path / "site/turnlog_bog/more.toml").write_text("[Hex")
    for name, status in (("Bless", 0), ("Hex", 2)):
        (tmp_path / "bog.turns").write_text(f"use srd5\nadd Hag\ngive Hag {name}")
        played = installed("turnlog", "play", "bog.turns")
        assert played.returncode == status
    assert "turnlog_bog/more.toml cannot be read" in played.stderr
