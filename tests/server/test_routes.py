"""What each route answers, and to whom."""

import subprocess
import sys
from itertools import islice

import pytest

from support.seating import ANNS_TURN
from support.serving import environment, eventually, in_a_thread, ok
from turnlog import Encounter
from turnlog.script import examples
from turnlog.server.preparing import _setup_of
from turnlog.server.table import Table

ANYONES = [("GET", each) for each in ("state", "records", "stream", "view", "feed")]
ANYONES += [("POST", each) for each in ("act", "preview", "complete")]
GMS = [
    ("GET", "starts"),
    ("GET", "seats"),
    ("GET", "creatures"),
    ("GET", "editable"),
    ("GET", "network"),
    ("PUT", "files/cast.csv"),
]
GMS += [
    ("POST", each)
    for each in ("start", "seats", "revoke", "receipt", "reveal", "whatif", "trial", "invitations", "network")
]


def test_a_post_is_answered_with_its_record_even_if_it_is_refused(ann, log, turnlog):
    done, refused = ok(ann.act("Ann: do wave")), ok(ann.act("Ann: attack Nobody"))
    assert "wave" in done.pop("text") and "Refused" in refused.pop("text")
    assert done["seat"] == "Kim" and done["posted"] and not done["refused"] and refused["refused"]
    shown = turnlog("show", log, "--as", "Ann", "--json").json
    assert ann.records() == shown and ann.records(after=3) == shown[-2:] == [done, refused]
    assert ann.records(after=5) == ann.records(after=999) == []
    assert ok(ann.get("state")) == turnlog("state", log, "--as", "Ann", "--json").json[0]
    assert ok(ann.act("ask range Ann Bob"))["answers"]


def test_what_is_turned_away_writes_nothing(gm, ann, log):
    before = log.read_bytes()
    for body in (b"", b"{", b"[]", b"\xff", b"[" * 50_000, b'{"line": 5}', b'{"line": "\\ud800"}', b'{"line": " "}'):
        assert ann.post("act", content=body).status_code == 400
    for status, line, more in [
        (400, "Ann: atack Bob", {}),
        (400, "roll 1d6", {"after": "3"}),
        (400, "roll 1d6", {"id": []}),
        (403, "Bob: end", {}),
        (403, "Ann: attack Bob damage=99", {}),
        (403, "Ann: attack Bob dice=6,6,6", {}),
        (403, "Ann: do wave\nhurt Bob 9", {}),
        (409, "roll 1d6", {"after": 1}),
        (409, "roll 1d6", {"after": 99}),
        (413, "x" * 70_000, {}),
        (413, "roll 1d6\n" * 51, {}),
    ]:
        answer = ann.act(line, **more)
        assert answer.status_code == status and answer.json()["error"], line[:40]
    assert ann.post("act", content=iter([b" " * 10_000] * 7)).status_code == 413
    assert gm.act("Bob: attack Ann\nnonsense").status_code == 400
    assert {ann.get(route, params={"after": "-1"}).status_code for route in ("records", "stream", "feed")} == {400}
    assert log.read_bytes() == before and len(gm.records()) == 3


def test_a_record_that_a_seat_cannot_see_does_not_make_its_post_stale(ann):
    assert ok(ann.act("roll 1d6", after=2))["n"] == 4


def test_every_route_needs_a_seat_and_some_the_gms(gm, ann):
    for stranger in (gm.holding(""), gm.holding("0" * 40), gm.holding(ann.token[:-1])):
        assert {stranger.request(*route).status_code for route in ANYONES + GMS} == {401}
    assert gm.holding("").get("state", params={"token": ann.token}).status_code == 401
    assert {ann.request(*route, json={}).status_code for route in GMS} == {403}


def test_dice_are_reported_at_a_table_that_trusts_them(log):
    with in_a_thread(log, trust_dice=True) as gm:
        ok(gm.act("Ghost: initiative total=1\n" + ANNS_TURN))
        assert ok(gm.seat("Kim", "Ann").act("Ann: attack Bob dice=6,6,6"))["rolls"][0]["source"] == "reported"


def test_no_route_tells_a_player_of_the_hidden(gm, ann, bob):
    ok(gm.act('Ghost: move to=0,2\nBob: queue "do swordfish"\nroll 1d6 secret=yes note="swordfish"'))
    for params in ({}, {"as": "Bob"}, {"actor": "Ghost"}, {"actor": "Bob"}, {"scene": ""}):
        for route in ("state", "records", "view", "feed"):
            seen = str(ok(ann.get(route, params=params)))
            assert "Ghost" not in seen and "swordfish" not in seen
    for line in ("", "G", "Ann: attack ", "Bob: attack ", "Ghost: attack ", "ask range Ann "):
        assert "Ghost" not in str(ok(ann.post("complete", json={"line": line})))
    for line in ("Ann: attack {}", "{}: attack Ann", "Ann: attack {}x", "remove {}"):
        for route, more in (("preview", {"odds": True}), ("preview", {}), ("complete", {})):
            ghost, wight = (
                ann.post(route, json={"line": line.format(name), "actor": name, **more}).text.replace(name, "X")
                for name in ("Ghost", "Wight")
            )
            assert ghost == wight
    assert "Ghost" in bob.get("state").text
    assert ok(gm.get("records", params={"as": "Ann"})) == ann.records()
    asking = {"line": "Ann: attack Bob", "odds": True}
    assert "to hit" not in ok(ann.post("preview", json=asking)).get("odds", "")
    ok(gm.act("set Bob private=no"))
    assert "to hit" in ok(ann.post("preview", json=asking))["odds"]


def test_a_stream_resumes_by_number_and_leaks_nothing(gm, ann):
    with ann.listening() as events:
        assert [each["n"] for each in islice(events, 2)] == [1, 2]
        ok(gm.act('Ghost: do lurk\nBob: queue "do swordfish"\nBob: withdraw\nBob: do wave'))
        ok(gm.act("roll 1d6\n" * 50))
        ok(gm.act("roll 1d6\n" * 10))
        expected = ann.records(after=2)
        assert list(islice(events, len(expected))) == expected
    assert "Ghost" not in str(expected) and "swordfish" not in str(expected)
    for resuming in ({"params": {"after": 7}}, {"params": {"after": 1}, "headers": {"Last-Event-ID": "7"}}):
        with ann.listening(**resuming) as events:
            assert list(islice(events, 60)) == ann.records(after=7)


def test_revoking_or_replacing_a_seat_ends_its_stream(gm, ann, bob):
    with ann.listening(params={"after": 3}) as anns, bob.listening(params={"after": 3}) as bobs:
        assert ok(gm.post("revoke", json={"name": "kim"})) == [{"name": "Lee", "plays": ["Bob"]}]
        again = gm.seat("Lee", "Bob")
        ok(gm.act("roll 1d6"))
        assert list(anns) == list(bobs) == []
    assert [each.act("roll 1d6").status_code for each in (ann, bob, again)] == [401, 401, 200]


def test_a_seat_has_a_link_and_a_qr_code_and_is_never_the_gms(gm):
    made = ok(gm.post("seats", json={"name": "Kim", "plays": ["ann"]}))
    assert made["link"] == f"{gm.url}/#{made['token']}" and made["qr"].startswith("data:image/svg")
    for name, plays in [("GM", ["Ann"]), (" gm ", ["Ann"]), ("", ["Ann"]), ("Lee", []), ("Lee", ["Nobody"])]:
        assert gm.post("seats", json={"name": name, "plays": plays}).status_code == 400
    assert gm.post("revoke", json={"name": "Nobody"}).status_code == 400


def test_a_bot_takes_an_absent_players_turn(gm):
    ok(gm.act("remove Ghost\nAnn: initiative total=20\nBob: initiative total=1\nstart"))
    assert ok(gm.act("autoplay Ann"))["bot"]
    assert ok(gm.get("state"))["next"] == ["Bob"]


def test_a_receipt_and_the_revealed_key_bear_the_log_out(gm, ann, log):
    ok(ann.act("roll 3d6"))
    receipt = ok(gm.post("receipt"))["receipt"]
    assert ok(gm.post("reveal"))["revealed"]
    ok(ann.act("roll 1d6"))
    audit = Encounter.load(log).audit(receipt)
    assert audit.ok and (audit.rolls_checked, audit.rolls_unchecked) == (1, 1)


def test_a_whatif_is_seen_and_then_adopted_with_a_reason(gm, ann, log):
    n = ok(gm.act("Ann: attack Bob dice=6,6,6"))["n"]
    before, edit = log.read_bytes(), {"replace": {str(n): "Ann: do wave"}}
    seen = ok(gm.post("whatif", json=edit))
    assert seen["changes"][0]["now"]["line"] == "Ann: do wave" and seen["ending"]
    assert gm.post("whatif", json=edit | {"adopt": True}).status_code == 400
    adoption = edit | {"adopt": True, "reason": "a slip"}
    assert gm.post("whatif", json=adoption | {"after": n - 1}).status_code == 409
    for bad in ({}, {"drop": [99]}, {"drop": [None]}, {"replace": {"x": "roll 1d6"}}, {"insert": {"0": "roll 1d6"}}):
        assert gm.post("whatif", json=bad).status_code == 400
    for line in ("", "nonsense", "autoplay", "ask range Ann Bob", "expect refused", "seed 2", None):
        assert gm.post("whatif", json={"replace": {str(n): line}}).status_code == 400, line
    assert log.read_bytes() == before
    with ann.listening(params={"after": n}) as events:
        ok(gm.post("whatif", json=adoption | {"after": seen["after"]}))
        assert [each["action"] for each in islice(events, 2)] == ["rewind", "do"]
    ok(ann.act("roll 1d6"))
    assert log.read_bytes().startswith(before) and Encounter.load(log).audit().ok


def test_a_whatif_that_makes_a_later_post_illegal_is_not_adopted(gm, ann):
    ok(gm.act("Ghost: initiative total=1\n" + ANNS_TURN))
    n = ok(ann.act("Ann: attack Bob"))["n"]
    answer = gm.post("whatif", json={"insert": {str(n): "remove Bob"}, "adopt": True, "reason": "he had left"})
    assert (answer.status_code, answer.json()["records"]) == (409, [n])


@pytest.mark.parametrize("example", examples.bundled())
def test_every_example_can_be_started_from(tmp_path, example):

    assert Table(tmp_path / "game.turnlog").start(_setup_of(examples.bundled()[example])) == []


def test_a_game_starts_from_an_example_with_secret_dice(empty):
    assert empty.act("roll 1d6").status_code == 409 and not ok(empty.get("view"))["started"]
    assert "d616/skirmish" in [each["name"] for each in ok(empty.get("starts"))["examples"]]
    assert empty.post("start", json={"example": "nothing"}).status_code == 400
    with empty.listening() as events:
        ok(empty.post("start", json={"example": "d616/skirmish"}))
        assert next(events)["n"] == 1
    assert "Archer" in ok(empty.get("state"))["actors"]
    assert empty.post("start", json={"script": "use wod"}).status_code == 409


def test_a_game_starts_from_a_script_and_an_upload(empty):
    for script in ("", "add Ann", "use nothing", "use d616\nnonsense"):
        assert empty.post("start", json={"script": script}).status_code == 400
    assert ok(empty.put("files/my cast.csv", content='name,side,at\nAnn,red,"0,0"\nBob,blue,"1,0"\n'))["files"] == [
        "my cast.csv"
    ]
    ok(empty.post("start", json={"script": 'use d616\nroster "my cast.csv"\n' + ANNS_TURN}))
    assert ok(empty.seat("Kim", "Ann").act("Ann: attack Bob"))["events"]


def test_a_log_that_appears_beside_the_server_is_served(empty, tmp_path):
    Encounter.from_text("use d616\nadd Ann").save(tmp_path / "empty" / "game.turnlog")
    eventually(lambda: ok(empty.get("view"))["started"])


def test_no_other_command_imports_the_server(log):
    program = """import sys
from turnlog.cli import main
for words in (["--help"], ["show"], ["act", "roll 1d6", "--as", "Ann"], ["seat", "Kim", "--plays", "Ann"]):
    sys.argv = ["turnlog", words[0], "game.turnlog", *words[1:]]
    try:
        main()
    except SystemExit as leaving:
        assert not leaving.code
assert not {"starlette", "uvicorn", "segno"} & {*sys.modules}
"""
    subprocess.run([sys.executable, "-c", program], cwd=log.parent, env=environment(), check=True, capture_output=True)


def test_a_seat_is_shown_its_own_queue_and_not_one_that_the_gm_left(gm, ann):
    for line in ("Bob: initiative total=20", "Ann: initiative total=2", "Ghost: initiative total=1", "start"):
        ok(gm.act(line))
    ok(gm.act('Ann: queue "attack Ghost"'))
    assert "Ghost" not in ann.get("view").text
    ok(ann.act('Ann: queue "attack Bob"'))
    assert ok(ann.get("view"))["actor"]["queued"] == ["attack Bob"]
