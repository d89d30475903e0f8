import errno
import os
import random
import resource
import signal
import subprocess
import sys
import time
from itertools import count

import pytest

from turnlog import Encounter, InputError, Log, StalePostError


@pytest.fixture
def log(tmp_path):
    Encounter.from_text("add Ann\n").save(tmp_path / "log")
    return tmp_path / "log"


class Failing:
    """Makes the nth write or sync fail. Writes go a few bytes at a time, so that some fail in mid-frame."""

    def __init__(self, patch, nth):
        self.left, self.failed = nth, False
        write, fsync = os.write, os.fsync
        patch.setattr(
            os, "write", lambda file, content: self.step() or write(file, content[: max(40, len(content) // 3)])
        )
        patch.setattr(os, "fsync", lambda file: self.step() or fsync(file))

    def step(self):
        self.left -= 1
        if self.left == -1:
            self.failed = True
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize("change", [lambda game: game.declare("roll 3d6"), Encounter.reveal], ids=["act", "reveal"])
def test_whichever_write_or_sync_fails_nothing_is_half_there_and_play_goes_on(log, change):
    game = Encounter.open(log)
    for nth in count():
        before = log.read_bytes()
        with pytest.MonkeyPatch.context() as patch:
            failing = Failing(patch, nth)
            try:
                change(game)
            except InputError as error:
                assert "No space left" in str(error)
                assert log.read_bytes() == before
        assert not game.declare("roll d6").refused
        assert game.receipt() == Log.read(log).receipt()
        if not failing.failed:
            break
    Encounter.open(log).reveal()
    found = Encounter.load(log).audit()
    assert nth > 2 and found.ok and not found.rolls_unchecked


def test_whichever_write_or_sync_fails_a_save_leaves_the_old_log_or_the_new_one_usable(log):
    new = Encounter.from_text("add Bob\nadd Cy\n")
    for nth in count():
        with pytest.MonkeyPatch.context() as patch:
            failing = Failing(patch, nth)
            try:
                new.save(log, overwrite=True)
            except InputError as error:
                assert "No space left" in str(error)
        assert len(Encounter.load(log)) in (1, 2) and Encounter.load(log).declare("roll d6").rolls
        assert not list(log.parent.glob("*.part"))
        if not failing.failed:
            break
    assert len(Log.read(log)) == 2


def test_a_full_disk_loses_nothing(log):
    before = log.read_bytes()

    def fill():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 20, len(before) + 20))

    ran = subprocess.run(
        [sys.executable, "-B", "-m", "turnlog", "act", log, "roll 3d6"], preexec_fn=fill, capture_output=True, text=True
    )
    assert (ran.returncode, ran.stdout, log.read_bytes()) == (2, "", before)
    assert "cannot be written" in ran.stderr and "Traceback" not in ran.stderr


WRITER = """
import sys, turnlog
game = turnlog.Encounter.open(sys.argv[1])
for _ in range(int(sys.argv[2])):
    print(game.declare("roll 3d6", note=sys.argv[3]).n, flush=True)
"""


def test_a_writer_killed_at_any_moment_loses_no_acknowledged_action(log):
    chance = random.Random(1)
    for _ in range(5):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, log, "100000", "x"], stdout=subprocess.PIPE, text=True
        ) as writer:
            first = writer.stdout.readline()
            time.sleep(chance.random() / 20)
            writer.kill()
            acknowledged = int((first + writer.stdout.read()).split()[-1])
        game = Encounter.load(log)
        assert acknowledged <= len(game) <= acknowledged + 1
        assert game.log.fault is None or game.log.fault.torn
        game.save(log, overwrite=True)
    assert Encounter.load(log).audit().ok


def test_concurrent_writers_all_land(log):
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, log, "10", name], stdout=subprocess.PIPE, text=True)
        for name in "abcd"
    ]
    numbers = [int(n) for writer in writers for n in writer.communicate()[0].split()]
    game = Encounter.load(log)
    assert sorted(numbers) == list(range(2, 42)) and game.audit().ok
    assert sorted(record.extras.note for record in game.records(2)) == sorted("abcd" * 10)


def test_a_stale_post_is_turned_away(log):
    ours, theirs = Encounter.open(log), Encounter.open(log)
    theirs.declare("roll d6", after=1)
    with pytest.raises(StalePostError, match="the last record is now 2"):
        ours.declare("roll d6", after=1)
    assert ours.declare("roll d6", after=2).n == 3
