"""A checkpoint only ever saves time."""

import pytest

from support import SCRIPTS, script_id
from turnlog import Encounter
from turnlog.log import replay
from turnlog.log.checkpoint import Checkpoint, _unpacked
from turnlog.state.rows import Standing

FIGHT = "use d616\nseed {}\nadd A side=a at=0,0\nadd B side=b at=1,0 resilience=999\n" + "A: attack B\n" * 30


@pytest.fixture(autouse=True)
def often(monkeypatch):
    monkeypatch.setattr(replay, "CHECKPOINT_EVERY", 4)
    monkeypatch.setattr(replay, "CHECKPOINT_BEHIND", 2)


def opened(path, game):
    """Saves and opens a game, and gives the file of its checkpoint."""
    game.save(path, overwrite=True)
    assert Encounter.load(path).world == game.world
    return path.with_name(f"{path.name}.checkpoint")


def folded(monkeypatch, path):
    """How many records opening it replays, and the world."""
    counts, fold = [], replay.Replayer._fold

    def counting(self, world, first, payloads, *rest):
        counts.append(len(payloads := list(payloads)))
        fold(self, world, first, iter(payloads), *rest)

    with monkeypatch.context() as patched:
        patched.setattr(replay.Replayer, "_fold", counting)
        world = Encounter.load(path).world
    return sum(counts), world


@pytest.mark.parametrize("script", SCRIPTS, ids=script_id)
def test_every_bundled_game_opens_from_its_checkpoint_to_the_same_world(script, tmp_path, monkeypatch):
    game = Encounter.from_script(script)
    for line in ("add Shade hidden=yes", "counter Shade Luck 3", "roll 1d6", "roll 1d6", "roll 1d6"):
        game.declare(line)
    opened(tmp_path / "game.turnlog", game)
    assert folded(monkeypatch, tmp_path / "game.turnlog") == (2, game.world)


@pytest.mark.parametrize(
    "spoil", [lambda old: b"", lambda old: old[:-9], lambda old: old[:-1] + b"?", lambda old: b"\x01"]
)
def test_a_damaged_one_is_made_again(spoil, tmp_path):
    game = Encounter.from_text(FIGHT.format(1))
    file = opened(tmp_path / "game.turnlog", game)
    whole = file.read_bytes()
    file.write_bytes(spoil(whole))
    assert Encounter.load(tmp_path / "game.turnlog").world == game.world and file.read_bytes() == whole


def test_that_of_another_game_is_ignored(tmp_path):
    first = opened(tmp_path / "game.turnlog", Encounter.from_text(FIGHT.format(1))).read_bytes()
    assert opened(tmp_path / "game.turnlog", Encounter.from_text(FIGHT.format(2))).read_bytes() != first


def test_that_of_other_rules_is_ignored(tmp_path):
    game = Encounter.from_text(FIGHT.format(1))
    Checkpoint(tmp_path / "game.turnlog", b"old rules").write(game.log, 9, game.world)
    assert Checkpoint(tmp_path / "game.turnlog", b"old rules").read(game.log)
    assert Checkpoint(tmp_path / "game.turnlog", b"new rules").read(game.log) is None


@pytest.mark.parametrize("to", [32, 31, 30, 5])
def test_a_rewind_to_either_side_of_it_gives_the_right_world(to, tmp_path):
    game = Encounter.from_text(FIGHT.format(1))
    opened(path := tmp_path / "game.turnlog", game)
    for line in (f"rewind {to}", "A: attack B", "rewind 33", *["A: attack B"] * 6):
        game.declare(line)
        Encounter.open(path).declare(line)
        assert Encounter.load(path).world == game.world


def test_an_audit_does_not_trust_it(tmp_path):
    game = Encounter.from_text(FIGHT.format(1) + "rewind 32\nA: attack B\nA: attack B")
    game.save(path := tmp_path / "game.turnlog")
    forged = game.look(31).world.fork()
    forged.update(Standing, "A", out=True)
    Checkpoint(path, game._game.encoder.schema.stored).write(game.log, 31, forged)
    assert Encounter.load(path).audit().ok


@pytest.mark.parametrize("name", ["os:system", "subprocess:Popen", "builtins:dict"])
def test_it_can_name_only_plain_data(name):
    with pytest.raises((TypeError, KeyError)):
        _unpacked(["instance", name, "true"])
