"""A checkpoint only ever saves time."""

import pytest

from support import SCRIPTS, script_id
from turnlog import DamagedLogError, Encounter
from turnlog.log import index, replay
from turnlog.log.checkpoint import Checkpoint, _unpacked
from turnlog.log.frames import Bytes
from turnlog.log.log import Log
from turnlog.session import game as session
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


@pytest.fixture
def indexing(monkeypatch):
    monkeypatch.setattr(index, "INDEX_EVERY", 4)


@pytest.mark.parametrize("script", SCRIPTS, ids=script_id)
def test_a_log_reads_the_same_from_its_index(script, indexing, tmp_path):
    path, game = tmp_path / "game.turnlog", Encounter.from_script(script)
    for number, line in enumerate(("add Shade hidden=yes", "roll 1d6", "roll 1d6", "undo", "roll 1d6")):
        game.post(line, id=str(number))
    game.save(path)
    Log.read(path, indexed=True)
    Encounter.open(path).post("roll 1d8", id="later")
    whole, quick = Log.read(path), Log.read(path, indexed=True)
    assert len(index.read_index(path, whole.bytes).starts) == len(whole) - 1
    assert quick.index() == whole.index()
    assert (quick.keys, quick.rewinds, quick.receipt()) == (whole.keys, whole.rewinds, whole.receipt())
    assert len(Encounter.open(path).post("roll 1d6", id="1")) == 1 and len(Log.read(path)) == len(whole)


def test_damage_under_an_index_is_still_refused(indexing, tmp_path):
    path = tmp_path / "game.turnlog"
    opened(path, Encounter.from_text(FIGHT.format(1)))
    content = bytearray(path.read_bytes())
    content[-900] ^= 1
    path.write_bytes(content)
    with pytest.raises(DamagedLogError, match="the hash chain breaks"):
        Encounter.open(path).declare("roll 1d6")


def test_an_audit_does_not_trust_a_forged_index(indexing, tmp_path):
    path = tmp_path / "game.turnlog"
    opened(path, Encounter.from_text(FIGHT.format(1)))
    honest, content = Log.read(path), bytearray(path.read_bytes())
    content[content.index(honest.link(10))] ^= 1
    path.write_bytes(content)
    index.write_index(path, Bytes.of(path), honest.index())
    game = Encounter.load(path)
    assert game.log.fault is None and not game.audit().ok


def test_a_what_if_decides_only_the_records_from_its_first_edit_on(monkeypatch):
    game, decided = Encounter.from_text(FIGHT.format(1)), []
    decide = session.decide_for_the_record
    monkeypatch.setattr(session, "decide_for_the_record", lambda *given: decided.append(given[5]) or decide(*given))
    result = game.whatif(replace={30: "A: attack B dice=6,6,6"})
    assert decided == [30, 31, 32] and result.first_difference == 30
    assert result.branch.audit().ok and result.branch.record(29).payload == game.record(29).payload
