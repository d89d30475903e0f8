"""What is acknowledged is kept, and is done once."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from types import SimpleNamespace

import httpx
import pytest

from support.seating import ANNS_TURN
from support.serving import eventually, in_a_process, in_a_thread, ok
from turnlog import DamagedLogError, Encounter, InputError, TurnlogWarning
from turnlog.log import files
from turnlog.server.table import Table


def test_a_repeated_id_gives_the_first_answer(gm, ann, bob):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: ok(ann.act("Ann: attack Bob", id="tap", after=3)), range(8)))
    assert answers == answers[:1] * 8 and len(gm.records()) == 4
    assert ok(bob.act("roll 1d6", id="tap"))["n"] == 5
    assert ok(gm.act("roll 1d6", id="tap"))["n"] == 6
    ok(gm.act('rewind 4 reason="a slip"'))
    assert ok(ann.act("Ann: attack Bob", id="tap", after=3)) == answers[0]


def test_an_id_that_was_turned_away_can_be_used_again(ann):
    assert ann.act("Ann: atack Bob", id=1).status_code == 400
    assert ok(ann.act("Ann: attack Bob", id=1))["n"] == 4


def test_a_retry_after_a_restart_gives_the_first_answer(log):
    turn = "Ann: initiative\nAnn: attack Nobody\nAnn: do bow"
    with in_a_thread(log) as gm:
        ann = gm.seat("Kim", "Ann")
        first = ok(ann.act(turn, id="swordfish"))
    with in_a_thread(log) as gm:
        assert ok(gm.holding(ann.token).act(turn, id="swordfish")) == first
        assert len(gm.records()) == 5 and first["remarks"]
    assert b"swordfish" not in log.read_bytes()


def test_killing_the_server_loses_nothing_that_was_acknowledged(log):
    acknowledged, unanswered = {}, []

    def post_until_it_dies(client, prefix):
        with suppress(httpx.TransportError):
            for n in count():
                post = f"{prefix}{n}"
                if (answer := client.act(f"roll 1d20 note={post}", id=post)).status_code != 429:
                    acknowledged[post] = ok(answer)
        unanswered.append((client.token, post))

    with in_a_process(log) as gm, ThreadPoolExecutor() as pool:
        clients = {"a": gm.seat("Kim", "Ann"), "b": gm.seat("Lee", "Bob"), "g": gm}
        running = [pool.submit(post_until_it_dies, client, prefix) for prefix, client in clients.items()]
        try:
            eventually(lambda: len(acknowledged) >= 60)
        finally:
            gm.process.kill()
        for each in running:
            each.result()
    with in_a_thread(log) as gm:
        for token, post in unanswered:
            acknowledged[post] = ok(gm.holding(token).act(f"roll 1d20 note={post}", id=post))
        answered = ({name: each[name] for name in each.keys() - {"text"}} for each in acknowledged.values())
        assert gm.records(after=3) == sorted(answered, key=lambda record: record["n"])
    assert Encounter.load(log).audit().ok


def test_act_and_seat_work_beside_a_running_server(gm, log, turnlog):
    made = turnlog("seat", log, "Kim", "--plays", "Ann,Bob", "--json").json[0]
    kim = gm.holding(made["token"])
    assert made["link"].startswith(gm.url)
    with kim.listening(params={"after": 3}) as events:
        assert turnlog("act", log, "Bob: do wave").status == 0
        assert next(events)["line"] == "Bob: do wave"
        with ThreadPoolExecutor() as pool:
            posted = pool.submit(lambda: [ok(kim.act("Ann: do bow"))["n"] for _ in range(15)])
            acted = [turnlog("act", log, "roll 1d6", "--json").json[0]["n"] for _ in range(15)]
        assert sorted(posted.result() + acted) == [next(events)["n"] for _ in range(30)] == list(range(5, 35))
        assert turnlog("seat", log, "Kim", "--revoke").status == 0
        assert list(events) == []
    assert kim.get("state").status_code == 401 and turnlog("audit", log).status == 0


def test_a_queue_survives_a_restart(log):
    with in_a_thread(log) as gm:
        ok(gm.act("remove Ghost\nBob: initiative total=20\nAnn: initiative total=1\nstart"))
        ok(gm.seat("Kim", "Ann").act('Ann: queue "attack Bob" "end"'))
    with in_a_thread(log) as gm:
        n = ok(gm.seat("Lee", "Bob").act("Bob: end"))["n"]
        assert [(each["action"], each["seat"]) for each in gm.records(n)] == [("attack", "Kim"), ("end", "Kim")]


def test_a_post_that_cannot_be_saved_is_not_told_to_anyone(gm, ann, log, monkeypatch):
    def full(descriptor, chunks):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr("turnlog.log.files._write", full)
        answer = ann.act("Ann: attack Bob", id="tap")
    assert answer.status_code == 500 and log.name not in answer.text and gm.records(after=3) == []
    assert ok(ann.act("Ann: attack Bob", id="tap"))["n"] == len(Encounter.load(log)) == 4


@pytest.mark.parametrize("cut", [lambda whole: whole[:-7], lambda whole: whole + bytes(90)], ids=["torn", "zeros"])
def test_a_torn_tail_is_set_aside_and_the_seats_go_on(log, cut):
    with in_a_thread(log) as gm:
        ann = gm.seat("Kim", "Ann")
        ok(ann.act("Ann: do wave"))
    log.write_bytes(damaged := cut(log.read_bytes()))
    with pytest.warns(TurnlogWarning, match="mid-write"), in_a_thread(log) as gm:
        (aside,) = log.parent.glob("*.torn-*")
        assert log.read_bytes() + aside.read_bytes() == damaged
        assert ok(gm.holding(ann.token).act("roll 1d6"))["rolls"]
    assert Encounter.load(log).audit().ok


def test_damage_in_the_middle_is_refused_and_left_as_it_is(log):
    damaged = bytearray(log.read_bytes())
    damaged[-300] ^= 1
    log.write_bytes(damaged)
    with pytest.raises(DamagedLogError):
        Table(log)
    assert log.read_bytes() == damaged


def test_a_served_game_does_not_roll_from_its_seed(tmp_path):
    seeded = Encounter.from_text("use d616\nseed 1\nroll 1d6")
    seeded.save(log := tmp_path / "game.turnlog")
    with in_a_thread(log) as gm:
        rolled = ok(gm.act("roll 10d1000"))["rolls"][0]["faces"]
        ok(gm.post("reveal"))
    assert rolled != list(seeded.declare("roll 10d1000").rolls[0].faces)
    served = Encounter.load(log)
    assert served.audit().ok and served.audit().rolls_checked == 2
    assert list(Encounter.from_text(served.script()).record(2).rolls[0].faces) == rolled


def test_a_reveal_that_cannot_be_written_raises_no_alarm_later(log, monkeypatch, recwarn):
    append = files.append

    def full_for_the_log(path, *rest, **named):
        if path == log:
            raise InputError("the disk is full")
        append(path, *rest, **named)

    with monkeypatch.context() as patched, pytest.raises(InputError):
        patched.setattr(files, "append", full_for_the_log)
        Encounter.open(log).reveal()
    assert Encounter.open(log).declare("roll 1d6").rolls and not recwarn.list


def test_on_windows_a_replacement_waits_for_a_reader(tmp_path, monkeypatch):
    replace, refusals = os.replace, [PermissionError(), PermissionError()]

    def in_use(draft, path):
        if refusals:
            raise refusals.pop()
        replace(draft, path)

    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(os, "replace", in_use)
    files.write_whole(tmp_path / "file", [b"new"])
    assert (tmp_path / "file").read_bytes() == b"new"


def test_on_macos_a_write_is_flushed_past_the_drives_cache(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda _, call: asked.append(call)))
    files.append(tmp_path / "file", [b"new"])
    assert asked == [51, 51]


def test_a_revoked_seats_queue_is_withdrawn(gm, bob):
    ok(gm.act("Ghost: initiative total=1\n" + ANNS_TURN))
    ok(bob.act('Bob: queue "attack Ann"'))
    ok(gm.post("revoke", json={"name": "Lee"}))
    assert gm.records()[-1]["action"] == "withdraw"


def test_the_gm_is_shown_what_is_requested(gm, ann):
    n = ok(ann.act('Ann: request "attack Bob edge=1"'))["n"]
    assert [each["n"] for each in ok(gm.get("view"))["gm"]["requests"]] == [n]
    ok(gm.act(f"core.approve {n}"))
    assert not ok(gm.get("view"))["gm"]["requests"]
