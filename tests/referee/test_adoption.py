import pytest

from support import COVER
from support.forgery import forge, frames_of, rechain
from support.toy import rules, toy
from turnlog import Encounter, IllegalPostsError, InputError, Ruleset, StalePostError

PLAY = "Bob: step 1\nroll 9d20\nAnn: strike Bob dice=4,4\nroll 9d20\n"
EDITS = [
    {"replace": {3: "Bob: step 2"}},
    {"replace": {5: "Ann: strike Bob dice=1,1"}},
    {"insert": {4: "Ann: step 1"}},
    {"insert": {7: "Ann: step 1"}},
    {"drop": [3]},
    {"drop": [6]},
    {"options": {"toy.reach": 5}},
    {"replace": {3: "Bob: step 4"}, "options": {"toy.reach": 5}},
]


def adopt(game, **edits):
    return game.whatif(**edits, adopt=True, reason="a slip")


def faces(record):
    return [face for roll in record.rolls for face in roll.faces]


def events(game):
    return [
        (fact.name, dict(fact.fields)) for record in game.records() for fact in record.events if fact.name != "adopted"
    ]


def actors(game):
    return game.state()["actors"]


@pytest.mark.parametrize("seed", ["seed 1", ""])
@pytest.mark.parametrize("edits", EDITS, ids=str)
def test_the_game_becomes_the_what_if_and_nothing_is_erased(edits, seed, tmp_path):
    path = tmp_path / "game.turnlog"
    toy(PLAY, seed=seed).save(path)
    game, before = Encounter.open(path, plugins=[rules]), path.read_bytes()
    receipt, wanted = game.receipt(), actors(game.whatif(**edits).branch)
    adopt(game, **edits)
    game.declare("roll 1d6")
    if not seed:
        game.reveal()
    again = Encounter.load(path, plugins=[rules])
    assert actors(game) == actors(again) == wanted
    assert path.read_bytes().startswith(before) and again.audit(receipt).ok


def test_a_house_rule_can_be_adopted_and_stays_in_force():
    house = Ruleset("house", title="Hard to hit")
    rule = house.rule("hard", "A blow needs 2 more.")

    @house.amend("toy.needed", rule)
    def harder(look, value, target):
        return value + 2

    game = toy(PLAY)
    adopt(game, use=house)
    assert actors(game)["Bob"]["health"] == 6
    assert game.declare("Ann: strike Bob").event("struck")["needed"] == 9
    assert game.audit().ok


@pytest.mark.parametrize("reveal", [False, True])
def test_later_posts_keep_their_dice_and_new_rolls_are_not_those_that_the_what_if_showed(reveal):
    game, edits = toy(PLAY, seed=""), {"insert": {4: "roll 20d12"}, "replace": {6: "roll 29d20"}}
    if reveal:
        game.reveal()
    foreseen = game.whatif(**edits).branch
    adopt(game, **edits)
    inserted, kept, _, grown = game.records(8)
    assert faces(kept) == faces(game.record(4)) and faces(grown)[:9] == faces(game.record(6))
    assert [roll.source for roll in (*inserted.rolls, *grown.rolls)] == ["rolled", "carried", "rolled"]
    assert faces(inserted) != faces(foreseen.record(4)) and faces(grown) != faces(foreseen.record(7))
    assert game.audit().ok
    game.reveal()
    assert game.audit().ok


def test_the_command_adopts_and_the_audit_lists_the_amendment(turnlog, played):
    log = played(COVER)
    last = len(Encounter.load(log))
    ran = turnlog("whatif", log, "--replace", 6, "Gunner: initiative total=27", "--adopt", "--reason", "a wound")
    audit = turnlog("audit", log, "--json")
    (amendment,) = audit.json[0]["amendments"]
    assert (ran.status, audit.status, amendment["n"], amendment["reason"]) == (0, 0, last + 1, "a wound")
    assert len(amendment["changes"]) == 1 and "total=27" in amendment["changes"][0]
    assert "a wound" in turnlog("audit", log).out


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["--drop", 4], 2),
        (["--drop", 4, "--reason", " "], 2),
        (["--reason", "x"], 2),
        (["--drop", 4, "--reason", "x", "--after", 3], 1),
        (["--drop", 2, "--reason", "x"], 1),
    ],
)
def test_an_adoption_that_stops_writes_nothing(turnlog, played, arguments, status):
    log = played("use srd5\nadd Ann\nadd Bob\nBob: dodge\nroll 1d6\n")
    before = log.read_bytes()
    assert turnlog("whatif", log, "--adopt", *arguments).status == status
    assert log.read_bytes() == before


@pytest.mark.parametrize("mend", [{"drop": [5]}, {"replace": {3: "Bob: step 9", 5: "Ann: step 8"}}])
def test_a_post_that_becomes_illegal_stops_it_until_it_is_dropped_or_replaced(mend):
    game, edits = toy(PLAY), {"replace": {3: "Bob: step 9"}}
    receipt = game.receipt()
    with pytest.raises(IllegalPostsError, match="Bob is 9 away") as stopped:
        adopt(game, **edits)
    assert (stopped.value.records, game.receipt()) == ((5,), receipt)
    adopt(game, **edits | mend)
    assert actors(game)["Bob"]["at"] == 9


def test_a_post_that_was_refused_all_along_does_not_stop_it():
    game = toy("Bob: step 9\nAnn: strike Bob\nexpect refused\n")
    adopt(game, replace={3: "Bob: step 8"})
    assert game.record(len(game)).refused and game.audit().ok


def test_a_stale_adoption_is_turned_away():
    with pytest.raises(StalePostError):
        adopt(toy(PLAY), drop=3, after=5)


def other_face(record):
    record[3][0][3][0] = record[3][0][3][0] % 20 + 1


def other_id(record):
    record[7] = 6


def other_original(record):
    record[2]["replays"] = 6


def no_original(record):
    del record[2]["replays"]


@pytest.mark.parametrize("seed", ["seed 1", ""])
@pytest.mark.parametrize("change", [other_face, other_id, other_original, no_original])
def test_a_forged_replay_fails_the_audit(change, seed, tmp_path):
    game, path = toy(PLAY, seed=seed), tmp_path / "game.turnlog"
    adopt(game, replace={3: "Bob: step 2"})
    game.save(path)
    forge(path, 9, change)
    assert not Encounter.load(path, plugins=[rules]).audit().ok


def test_an_adoption_that_is_cut_short_fails_the_audit(tmp_path):
    game, path = toy(PLAY), tmp_path / "game.turnlog"
    adopt(game, replace={3: "Bob: step 2"})
    game.save(path)
    rechain(path, frames_of(path)[:-1])
    assert not Encounter.load(path, plugins=[rules]).audit().ok


def test_adopting_twice_keeps_the_first_dice():
    game = toy(PLAY, seed="")
    adopt(game, replace={3: "Bob: step 2"}, insert={4: "roll 9d12"})
    adopt(game, replace={8: "Bob: step -1"})
    assert [faces(each) for each in game.records(15)] == [faces(game.record(n)) for n in (9, 4, 5, 6)]
    game.reveal()
    assert actors(game)["Bob"]["at"] == -1 and game.audit().ok


def test_a_dropped_roll_does_not_come_back_as_the_next_one():
    game = toy(PLAY)
    adopt(game, drop=6)
    assert faces(game.declare("roll 9d20")) != faces(game.record(6))


@pytest.mark.parametrize("edits", [{"replace": {3: "Bob: step 2"}}, {"drop": [7]}, {"options": {"toy.reach": 3}}])
def test_what_was_rewound_stays_so(edits):
    game = toy('Bob: step 1\nAnn: step 50\nrewind 4 reason="no"\nAnn: strike Bob dice=6,6\nroll 1d6\n')
    wanted = actors(game.whatif(**edits).branch)
    adopt(game, **edits)
    assert actors(game) == wanted and wanted["Ann"]["at"] == 0 and game.audit().ok


def test_a_change_to_a_rewound_record_is_nothing_to_adopt():
    with pytest.raises(InputError, match="nothing to adopt"):
        adopt(toy('Ann: step 50\nrewind 3 reason="no"\nroll 1d6\n'), replace={3: "Ann: step 1"})


@pytest.mark.parametrize("edits", [{"replace": {5: "Bob: parry"}}, {"insert": {4: "Bob: step 1"}}, {"drop": [3, 5]}])
def test_an_attack_keeps_its_dice_across_a_window(edits):
    game = toy("set Bob parries=ask\nAnn: strike Bob\nBob: pass\n", seed="")
    adopt(game, **edits)
    assert faces(game.record(len(game)))[:2] == faces(game.record(5))[:2]
    game.reveal()
    assert game.audit().ok


def test_a_turn_that_is_adopted_half_declared_can_be_resolved():
    game = Encounter.from_text(
        "use wod\nseed 1\nadd A side=a at=0,0\nadd B side=b at=0,9\nA: initiative total=9\nB: initiative total=3\n"
        'A: attack B weapon=firearm paste="2d10 (8, 9)"\n'
    )
    adopt(game, replace={3: "A: initiative total=12"})
    assert game.declare("resolve").event("attacked", successes=2) and game.audit().ok


@pytest.mark.parametrize("seed", ["seed 1", ""])
@pytest.mark.parametrize("edits", EDITS[:6], ids=str)
def test_an_adopted_log_replays_as_a_what_if_and_as_a_script(edits, seed):
    game = toy(PLAY, seed=seed)
    adopt(game, **edits)
    game.declare("roll 9d20")
    assert game.whatif(options={"toy.reach": 7}).first_difference is None
    assert events(Encounter.from_text(game.script(), plugins=[rules])) == events(game)


def test_a_player_sees_the_adoption_and_none_of_the_secrets_that_it_replays():
    game = toy("Bob: step 1\nadd Lurker side=blue hidden=yes\nBob: whisper swordfish\nLurker: step 2\n")
    adopt(game, replace={3: "Bob: step 2"})
    seen = game.show(viewer="Ann") + game.script(viewer="Ann") + game.page(viewer="Ann")
    assert "adopts a what-if" in seen and "Lurker" not in seen and "swordfish" not in seen
    assert game.state(viewer="Ann")["actors"]["Bob"]["at"] == 2


def test_taking_back_a_rewind_passes_the_audit():
    game = toy("Ann: strike Bob\nrewind 3\nAnn: step 1\n")
    rolled = game.record(3).rolls[0].faces
    adopt(game, drop=4)
    assert game.audit().ok and game.record(7).rolls[0].faces == rolled


def test_a_script_exported_after_an_adoption_rolls_a_declared_attack_the_same():
    game = Encounter.from_text("use wod\nseed 1\nadd A\nadd B at=1,0\nB: do wait\nA: attack B")
    adopt(game, drop=3)
    game.declare("resolve")
    again = Encounter.from_text(game.script())
    assert again.record(len(game)).events == game.record(len(game)).events
