"""Tokens, other sites, the server's files, and the limits."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import quote

import pytest

from support.serving import eventually, in_a_process, in_a_thread, ok
from turnlog import Action, Encounter, Event, Ruleset, Turn
from turnlog.server import limits

slow = Ruleset("slow")
PONDER = slow.rule("ponder", "It takes a minute.")


@slow.action("ponder")
class Ponder(Action):
    pass


@slow.event("pondered", "Hm.")
class Pondered(Event):
    pass


@slow.decide
def ponder(turn: Turn, action: Ponder):
    for _ in range(60_000):
        until = time.thread_time() + 0.001
        while time.thread_time() < until:
            pass
        turn.emit(Pondered(), PONDER)


def test_tokens_are_kept_nowhere(log):
    with in_a_process(log) as gm:
        assert gm.url.startswith("http://127.0.0.1:")
        ann, bob = gm.seat("Kim", "Ann"), gm.seat("Lee", "Bob")
        told = [ann.act("roll 1d6", id=ann.token).text, ann.act("nonsense").text, gm.get("seats").text]
        told += [bob.get(route).text for route in ("state", "records", "view", "feed", f"nothing?{ann.token}")]
    kept = [each.read_bytes().decode("latin-1") for each in log.parent.iterdir() if each.is_file()]
    tokens = {gm.token, ann.token, bob.token}
    assert len(tokens) == 3 and min(map(len, tokens)) >= 32
    assert not [text for text in (*told, *kept, gm.output) if any(token in text for token in tokens)]
    assert "Traceback" not in gm.output
    assert os.name != "posix" or log.with_name("game.turnlog.seats").stat().st_mode & 0o077 == 0


def test_another_sites_name_or_page_is_turned_away(gm):
    port = gm.base_url.port
    for host in ("other.test", f"other.test:{port}", "localhost.other.test", "other.test@localhost", "[", ""):
        assert {gm.get(url, headers={"Host": host}).status_code for url in ("state", gm.url)} == {403}
    for origin in ("http://other.test", "null", f"http://127.0.0.1:{port + 1}", f"{gm.url}.other.test"):
        answer = gm.post("act", json={"line": "roll 1d6"}, headers={"Origin": origin})
        assert answer.status_code == 403 and "access-control-allow-origin" not in answer.headers
    assert len(gm.records()) == 3
    ok(gm.get("state", headers={"Origin": gm.url}))
    ok(gm.get("state", headers={"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}))


def test_behind_a_proxy_the_tables_own_name_is_let_in(log):
    with in_a_thread(log, url="https://table.test") as gm:
        ok(gm.get("state", headers={"Host": "table.test", "Origin": "https://table.test"}))
        ok(gm.get("state", headers={"Origin": "https://table.test"}))
        assert ok(gm.post("seats", json={"name": "Kim", "plays": ["Ann"]}))["link"].startswith("https://table.test/#")


def test_every_answer_has_a_content_security_policy(gm):
    for answer in (gm.get(gm.url), gm.get("state"), gm.get("nothing"), gm.holding("").get("state")):
        policy = answer.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        assert answer.headers["x-content-type-options"] == "nosniff"
    assert gm.act("Ann: do <script>").headers["content-type"] == "application/json"


@pytest.mark.parametrize("place", ["{}/", "", "../", "../../"])
def test_not_even_the_gm_reads_a_file_that_was_not_uploaded(empty, tmp_path, monkeypatch, place):
    monkeypatch.chdir(tmp_path / "empty")
    for folder in (tmp_path, tmp_path / "empty"):
        (folder / "own.turns").write_text("add Swordfish")
        (folder / "own.csv").write_text("name\nSwordfish\n")
        (folder / "own.txt").write_text('0101 forest "Swordfish"\n')
        (folder / "own.json").write_text('[{"name": "Swordfish"}]')
    reading = {"include": "turns", "roster": "csv", "hexcrawl.map": "txt", "bestiary": "json", "srd5.map": "json"}
    lines = [f'{verb} "{place.format(tmp_path.as_posix())}own.{kind}"' for verb, kind in reading.items()]
    uses = "use hexcrawl\nuse srd5\n"
    answers = [empty.post("start", json={"script": uses + line}) for line in lines]
    ok(empty.post("start", json={"script": uses + "add Ann"}))
    for line in lines:
        ok(empty.put("files/outer.turns", content=line))
        answers += [empty.act(line), empty.act("include outer.turns"), empty.act(f"Ann: queue {json.dumps(line)}")]
        for adopt in (False, True):
            answers += [empty.post("whatif", json={"replace": {"1": line}, "adopt": adopt, "reason": "to see"})]
        assert "obstacle" in ok(empty.post("preview", json={"line": line, "odds": True}))
    assert {each.status_code for each in answers} <= {400, 403}
    assert not any("swordfish" in each.text.lower() for each in answers) and len(empty.records()) == 1


def test_a_player_cannot_read_even_an_upload(gm, ann):
    ok(gm.put("files/cast.turns", content="add Cat"))
    assert ann.act("include cast.turns").status_code == 403
    assert "Cat" not in ann.post("preview", json={"line": "include cast.turns", "odds": True}).text
    assert ann.get("files/cast.turns").status_code == 405
    assert ok(gm.act("include cast.turns"))["line"] == "add Cat"


def test_an_uploaded_map_reaches_only_an_uploaded_tileset(empty, tmp_path):
    (tileset := tmp_path / "own.tsj").write_text(json.dumps({"tiles": [{"id": 0, "type": "swamp"}]}))
    layer = {"type": "tilelayer", "data": [1]}
    tiled = {"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "odd", "width": 1, "height": 1}
    tiled |= {"layers": [layer], "tilesets": [{"firstgid": 1, "source": str(tileset)}]}
    ok(empty.put("files/world.tmj", json=tiled))
    ok(empty.post("start", json={"script": "use hexcrawl"}))
    assert "swamp" not in str(ok(empty.act("map world.tmj other=forest\nask hex 0101")))
    ok(empty.put("files/own.tsj", content=tileset.read_bytes()))
    assert "swamp" in str(ok(empty.act("map world.tmj other=forest\nask hex 0101")))


def test_no_request_loads_code(empty, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w').close()"
    (plugin := tmp_path / "own.py").write_text(code)
    ok(empty.put("files/own.py", content=code))
    names = ("own", "own.py", plugin.as_posix(), f"{plugin.as_posix()}:bot")
    assert {empty.post("start", json={"script": f'use "{name}"'}).status_code for name in names} == {400}
    ok(empty.post("start", json={"script": "use d616\nadd Ann side=red\nadd Bob side=blue"}))
    for name in names:
        assert {empty.act(line).status_code for line in (f'use "{name}"', f'autoplay bot="{name}"')} == {400}
        empty.post("whatif", json={"drop": [1], "use": [name], "plugins": [name]})
    assert not (tmp_path / "ran").exists()


def test_an_uploads_name_stays_in_its_folder(gm, log, tmp_path):
    before = {each: each.read_bytes() for each in tmp_path.rglob("*") if each.is_file()}
    for name in ("../game.turnlog", "..\\x.csv", str(tmp_path / "x.csv"), ".x", "a\0b", "a\n", "x" * 300, "字" * 100):
        assert gm.put(f"files/{quote(name, safe='')}", content="x").status_code in (400, 404), name
    assert {each: each.read_bytes() for each in tmp_path.rglob("*") if each.is_file()} == before


def test_uploads_are_limited_in_size_and_number(log, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 100)
    monkeypatch.setattr(limits, "UPLOADS", 2)
    with in_a_thread(log) as gm:
        sent = [("a.csv", 101), ("a.csv", 100), ("b.csv", 1), ("c.csv", 1), ("a.csv", 1)]
        assert [gm.put(f"files/{name}", content="x" * size).status_code for name, size in sent] == [
            *(413, 200, 200, 413, 200)
        ]


def test_a_burst_of_50_posts_is_ordinary(ann):
    with ThreadPoolExecutor(10) as pool:
        assert sorted(pool.map(lambda _: ok(ann.act("roll 1d6"))["n"], range(50))) == list(range(4, 54))


def test_a_flood_is_told_to_wait_while_another_seat_plays_on(gm, ann, bob, monkeypatch):
    monkeypatch.setattr(limits, "PLAYERS_BURST", 10)
    monkeypatch.setattr(limits, "PLAYERS_RATE", 0.01)
    answers = [ann.act("roll 1d6") for _ in range(20)]
    assert answers[-1].status_code == 429 and int(answers[-1].headers["retry-after"]) > 0
    assert len(gm.records(after=3)) == sum(each.status_code == 200 for each in answers)
    ok(bob.act("roll 1d6"))
    ok(ann.get("state"))


def test_a_slow_line_is_stopped_while_another_seat_plays_on(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PLAYERS_SECONDS", 0.2)
    Encounter.from_text("use slow\nadd Ann\nadd Bob", plugins=[slow]).save(log := tmp_path / "game.turnlog")
    with in_a_thread(log, (slow,)) as gm, ThreadPoolExecutor() as pool:
        ann, bob = gm.seat("Kim", "Ann"), gm.seat("Lee", "Bob")
        pondering = pool.submit(ann.act, "Ann: ponder")
        ok(bob.act("roll 1d6"))
        assert pondering.result().status_code == 413 and "limit" in pondering.result().text
        assert ok(ann.post("preview", json={"line": "Ann: ponder", "odds": True})) == {}
        assert "limit" in ok(ann.act("roll 1d6\nAnn: ponder"))["remarks"][0]
        ok(ann.act('Ann: queue "ponder"'))
        assert [each["action"] for each in gm.records(after=2)] == ["roll", "roll", "queue", "withdraw"]
    assert Encounter.load(log, plugins=[slow]).audit().ok


def test_a_body_that_is_slow_to_come_holds_no_one_up(ann, bob, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_TO_SEND", 0.2)

    def dawdling():
        yield b'{"line": '
        ok(bob.act("roll 1d6"))
        time.sleep(0.4)

    assert ann.post("act", content=dawdling()).status_code in (400, 408)


def test_streams_are_limited_for_each_seat_and_in_all_but_never_keep_the_gm_out(gm, ann, bob, monkeypatch):
    monkeypatch.setattr(limits, "STREAMS_FOR_A_SEAT", 2)
    monkeypatch.setattr(limits, "STREAMS", 3)

    def status(client):
        with client.stream("GET", "stream") as answer:
            return answer.status_code

    with ExitStack() as held:
        for client in (ann, ann, bob):
            events = held.enter_context(client.listening())
            held.callback(events.close)
            next(events)
        assert [status(each) for each in (ann, bob, gm)] == [429, 429, 200]
    eventually(lambda: status(ann) == 200)
