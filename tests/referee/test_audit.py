import shutil

from support import COVER
from support.forgery import forge, frames_of, rechain
from turnlog import Encounter, Log
from turnlog.log import frames
from turnlog.log.keys import commitment
from turnlog.log.wire import pack

SECRET = "use wod\nadd A\nroll 3d6\nroll 1d100\n"


def problems(ran):
    return [(problem["kind"], problem["record"]) for problem in ran.json[0]["problems"]]


def test_the_key_stays_beside_the_log_and_is_private(played):
    log = played(SECRET)
    key_file = log.with_name("game.turnlog.key")
    key = bytes.fromhex(key_file.read_text().strip())
    assert key not in log.read_bytes() and commitment(key) in log.read_bytes()
    assert key_file.stat().st_mode & 0o077 == 0


def test_before_the_reveal_the_audit_passes_and_says_what_it_cannot_check(turnlog, played):
    ran = turnlog("audit", played(SECRET))
    assert ran.status == 0 and "The faces of 2 engine rolls, until the GM runs turnlog reveal" in ran.out
    assert "whoever held the key could foresee" in ran.out


def test_after_the_reveal_the_log_alone_proves_every_roll_and_later_rolls_have_a_fresh_key(turnlog, played):
    log = played(SECRET)
    revealed = turnlog("reveal", log, "--json").json[0]["revealed"]
    turnlog("act", log, "roll d6")
    shutil.copy(log, "alone.turnlog")
    assert turnlog("audit", "alone.turnlog", "--json").json[0]["rolls"] == {
        "checked": 2,
        "unchecked": 1,
        "hypothetical": 0,
    }
    assert turnlog("reveal", log, "--json").json[0]["revealed"] != revealed


def test_without_the_key_only_a_roll_is_impossible(turnlog, played):
    log = played(SECRET)
    log.with_name("game.turnlog.key").unlink()
    assert turnlog("act", log, "roll d6 dice=4").status == 0
    for command in (("act", log, "roll d6"), ("reveal", log)):
        ran = turnlog(*command)
        assert ran.status == 2 and "game.turnlog.key" in ran.err
    assert len(Log.read(log)) == 4


def test_a_receipt_holds_for_the_same_log_grown_longer(turnlog, played):
    log = played(SECRET)
    receipt = turnlog("receipt", log).out
    turnlog("reveal", log)
    turnlog("act", log, "roll d6")
    assert receipt.count("\n") == 1
    assert turnlog("audit", log, "--receipt", f"GM said: `{receipt.strip()}`").status == 0


def test_a_clean_cut_fails_against_the_receipt(turnlog, played):
    log = played(COVER)
    receipt = turnlog("receipt", log).out
    rechain(log, frames_of(log)[:-1])
    assert turnlog("audit", log).status == 0
    ran = turnlog("audit", log, "--receipt", receipt)
    assert ran.status == 1 and "cut short" in ran.out


def test_a_rewritten_tail_with_a_valid_chain_fails_against_the_receipt(turnlog, played):
    receipt = turnlog("receipt", played(COVER)).out
    log = played(COVER.partition("expect")[0].replace("damage=1", "damage=3"))
    assert problems(turnlog("audit", log, "--receipt", receipt, "--json")) == [("receipt", None)]


def raise_the_first_face(record):
    faces, total = record[3][0][3], record[4][0][3]
    faces[0] = faces[0] % 100 + 1
    total[1], total[2] = faces[0], f"({faces[0]})"


def test_a_forged_face_fails_once_the_key_is_revealed(turnlog, played):
    log = played(SECRET)
    forge(log, 3, raise_the_first_face)
    assert turnlog("audit", log).status == 0
    turnlog("reveal", log)
    ran = turnlog("audit", log, "--json")
    assert ran.status == 1 and problems(ran) == [("forged-dice", 3)]


def test_a_face_cannot_hide_as_hypothetical_or_under_another_id(turnlog, played):
    for change in (lambda record: record[3][0].__setitem__(4, 3), lambda record: record.__setitem__(7, 99)):
        log = played(SECRET)
        forge(log, 3, change)
        assert problems(turnlog("audit", log, "--json")) == [("forged-dice", 3)]


def test_revealing_another_key_than_the_one_committed_to_fails(turnlog, played):
    log = played(SECRET)
    rechain(log, [*frames_of(log), (frames.KEY, pack({"commitment": bytes(32), "reveals": bytes(32)}))])
    assert problems(turnlog("audit", log, "--json")) == [("key", 4)]


def test_a_forged_ruling_is_named_with_its_record_and_fields(turnlog, played):
    log = played(COVER)
    forge(log, 11, lambda record: record[4][0][3].__setitem__(6, False))
    ran = turnlog("audit", log)
    assert ran.status == 1 and "Record 11 (resolve)" in ran.out
    assert "shot-timed.exposed: recorded no, should be yes" in ran.out


def test_the_audit_lists_what_the_gm_did():
    game = Encounter.from_text(
        'use wod\nseed 1\nadd A\nadd B\nroll d20\nrewind 3 reason="too soon"\nset A wits=3\nlock\n'
        'A: move to=1,1 waive=wod.turn reason="lag"\nA: jump up=1 dice=3,4 adjust.jump-difficulty=+1\n'
    )
    found = game.audit()
    assert (found.ok, found.corrections, found.waivers, found.reported, found.adjustments) == (True, [5], [7], [8], [8])
    assert [record.n for record in found.discarded(4)] == [3]


def test_one_unreadable_log_does_not_stop_the_others(turnlog, played):
    ran = turnlog("audit", "missing.turnlog", played(COVER))
    assert ran.status == 2 and "passed" in ran.out and "missing.turnlog" in ran.err
