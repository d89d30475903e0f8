"""A player's rights and view, in the Python API and with `act --as`."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

import pytest

from support.seating import ANNS_TURN, DUELS, GHOSTS, PARTY, game
from turnlog import (
    Action,
    Dictated,
    Encounter,
    GmAction,
    InputError,
    Loaded,
    Name,
    NotAllowedError,
    Ruleset,
    Seat,
    Turn,
)
from turnlog.log.viewers import ONLOOKER
from turnlog_wod.plans import Plan

strangers = Ruleset("strangers")
strangers.players_choose("zap.flourish")
FILES_READ = []


@strangers.action("smite")
class Smite(GmAction):
    target: Name


@strangers.action("zap")
class Zap(Action):
    target: Name
    flourish: bool = False
    power: int = 1
    burn: Dictated[int | None] = None


@strangers.action("recite")
class Recite(Action):
    file: str
    text: Annotated[str, Loaded("file", lambda path, fields: FILES_READ.append(path) or path.read_text())]


@strangers.decide
def anything(turn: Turn, action: Smite | Zap | Recite):
    pass


def denied(encounter, line, seat="Ann", **fields):
    before = len(encounter)
    with pytest.raises(NotAllowedError) as raised:
        encounter.declare(line, seat=seat, **fields)
    assert len(encounter) == before
    return str(raised.value)


def told(encounter, line, name):
    """Whatever Ann learns from a line, with the name that she tried taken out."""
    try:
        answers = [each.to_json() for each in encounter.fork().post(line.format(name), seat="Ann")]
    except InputError as error:
        answers = [type(error), str(error)]
    return repr([{k: v for k, v in a.items() if k != "posted"} if isinstance(a, dict) else a for a in answers]).replace(
        name, "X"
    )


@pytest.mark.parametrize("ruleset", DUELS)
def test_in_every_ruleset_a_player_has_their_own_actor_and_none_of_the_gms_powers(ruleset):
    encounter = game(DUELS[ruleset])
    for line in (
        *("Bob: do wave", "Nobody: do wave", "add Cat", "core.add Cat", "set Ann side=blue", "remove Bob", "rewind 1"),
        *(
            "hurt Bob 5",
            "heal Ann 5",
            "end-scene",
            "autoplay",
            "seed 4",
            "use wod",
            "scene Aside",
            "effect haste on=Ann",
        ),
        *("include other.turns", "roster cast.csv", "Ann: do wave waive=core.scene", "Ann: do wave WAIVE=x"),
        *("Ann: do wave adjust.anything=+5", "Ann: do wave secret=yes", "Ann: withdraw stopped=yes"),
        *("roll 1d6 dice=6", "Ann: roll 1d6 total=6", "Bob: roll 1d6", "Ann: do wave\nhurt Bob 5"),
    ):
        denied(encounter, line)
    assert encounter.declare("Ann: do wave", seat="Ann").actor == "Ann"
    assert encounter.declare("roll 1d6", seat="Ann").rolls[0].source == "rolled"
    assert encounter.declare("Ann: roll 1d6", seat="Ann").rolls


@pytest.mark.parametrize("ruleset", DUELS)
def test_a_player_may_do_whatever_is_offered_as_legal(ruleset):
    encounter, actor = game(DUELS[ruleset]), "Party" if ruleset == "hexcrawl" else "Ann"
    if ruleset not in ("hexcrawl", "wod"):
        encounter.declare("start")
        while "Ann" not in encounter.next().actors:
            assert not encounter.declare("Bob: end").refused
    offers = encounter.legal(actor)
    assert offers
    for offer in offers[:: len(offers) // 25 + 1]:
        record = encounter.fork().declare(offer, seat="Ann")
        assert not record.refused
        assert not encounter.fork().declare(record.line, seat="Ann").refused


@pytest.mark.parametrize(
    ("ruleset", "line"),
    [
        *((each, "Ann: attack Bob damage=9") for each in ("d616", "wish", "woa", "wod")),
        *(("srd5", f"Ann: attack Bob {each}") for each in ("damage=9", "bonus=20", "advantage=yes", "extra=9d6")),
        ("srd5", "bestiary monsters.json"),
        ("d616", "Ann: attack Bob edge=3"),
        ("d616", "Ann: attack Bob fantastic=yes"),
        ("wod", "Ann: attack Bob pool=30"),
        ("hexcrawl", "Party: fight like=Dragon"),
        ("hexcrawl", "map world.txt"),
    ],
)
def test_a_field_that_decides_the_result_is_the_gms(ruleset, line):
    assert "GM" in denied(game(DUELS[ruleset]), line)


@pytest.mark.parametrize("ruleset", sorted({*DUELS} - {"hexcrawl"}))
def test_only_the_gm_can_have_initiative_rolled_again(ruleset):
    encounter = game(DUELS[ruleset])
    assert not encounter.declare("Ann: initiative", seat="Ann").refused
    again = encounter.declare("Ann: initiative", seat="Ann")
    assert "only the GM" in again.refused.text and not again.rolls
    assert not encounter.declare("Ann: initiative").refused
    assert encounter.audit().ok


def test_a_player_rolls_initiative_afresh_when_the_last_has_lapsed():
    encounter = game(DUELS["wod"])
    for _ in range(2):
        assert not encounter.declare("Ann: initiative", seat="Ann").refused
        assert not encounter.declare("resolve").refused


def test_on_a_map_a_player_aims_an_area_and_does_not_pick_whom_it_catches():
    fireball = "arm Ann Fireball save=dex dc=15 damage=8d6 type=fire area=sphere:20 range=150"
    encounter = game(f"{DUELS['srd5']}add Far side=blue at=90,0\n{fireball}\n{ANNS_TURN}")
    assert "at=X,Y" in encounter.declare("Ann: cast Fireball on=Bob,Far", seat="Ann").refused.text
    assert not encounter.fork().declare("Ann: cast Fireball on=Bob,Far").refused
    assert not encounter.declare("Ann: cast Fireball at=5,0", seat="Ann").refused
    unmapped = game(f"use srd5\nadd Ann side=red\nadd Bob side=blue\nadd Cat side=blue\n{fireball}\n{ANNS_TURN}")
    assert "on request" in unmapped.declare("Ann: cast Fireball on=Bob,Cat", seat="Ann").refused.text
    assert not unmapped.declare("Ann: cast Fireball on=Bob", seat="Ann").refused


def test_a_player_can_spend_their_action_on_hiding():
    encounter = game(DUELS["srd5"] + "Ann: initiative total=20\nBob: initiative total=1\nstart")
    assert "a bonus action" in encounter.declare("Ann: attack Bob takes=bonus", seat="Ann").refused.text
    assert not encounter.declare("Ann: check stealth takes=action", seat="Ann").refused
    assert encounter.declare("Ann: attack Bob", seat="Ann").refused


def test_a_plan_declared_in_secret_stays_so_when_its_actor_ends_in_the_open():
    def pictured(plan):
        encounter = game(f"{DUELS['wod']}Ann: initiative total=20\nBob: initiative total=1\n{plan}\nBob: end")
        assert not any(record.refused for record in encounter.log.records())
        return encounter.look(viewer="Ann").world.get(Plan, "Bob"), encounter.look(viewer="Bob").world.get(Plan, "Bob")

    for plan in ("Bob: attack Ann secret=yes", "Bob: move to=3,3 secret=yes"):
        anns, bobs = pictured(plan)
        assert anns == Plan(done=True) and bobs.steps


def test_an_open_addition_to_a_list_does_not_give_away_a_secret_one():
    plans = game(DUELS["wod"] + "Bob: initiative total=1\nBob: attack Ann secret=yes\nBob: move to=1,1")
    seen, real = (plans.look(viewer=name).world.get(Plan, "Bob") for name in ("Ann", "Bob"))
    assert real.strikes and seen == Plan(tuple(real.legs))
    effects = game(DUELS["srd5"] + "effect curse on=Bob secret=yes\neffect haste on=Bob")
    assert [*effects.look(viewer="Ann").sheet("Bob")["effects"]] == ["haste"]


def test_a_strangers_plugin_hands_a_player_nothing(tmp_path):
    (scroll := tmp_path / "scroll.txt").write_text("swordfish")
    encounter = Encounter.from_text("use strangers\nadd Ann\nadd Bob", plugins=[strangers])
    FILES_READ.clear()
    for line in ("smite Bob", "strangers.smite Bob", "Ann: zap Bob power=9", "Ann: zap Bob burn=9"):
        denied(encounter, line)
    for line in (f"Ann: recite {scroll.as_posix()}", f'Ann: queue "recite {scroll.as_posix()}"'):
        denied(encounter, line)
    for action in (Smite("Bob"), Zap("Ann", "Bob", power=9), Zap("Bob", "Ann"), Recite("Ann", "scroll.txt", "made up")):
        denied(encounter, action)
    denied(encounter, Zap("Ann", "Bob"), waive="core.scene")
    assert not FILES_READ
    assert not encounter.declare("Ann: zap Bob flourish=yes", seat="Ann").refused
    assert not encounter.declare(f"Ann: recite {scroll.as_posix()}").refused


@pytest.mark.parametrize("report", ["dice=6,6,6", "dice.attack=6,6,6", "total=18", 'paste="3d6 (6, 6, 6) = 18"'])
def test_dice_are_reported_only_when_trusted(report):
    encounter = game(DUELS["d616"] + ANNS_TURN)
    assert "--trust-dice" in denied(encounter, f"Ann: attack Bob {report}")
    denied(encounter, "Ann: attack Bob", dice=[6, 6, 6])
    trusted = Seat("Kim", "Ann", trust_dice=True)
    assert encounter.declare(f"Ann: attack Bob {report}", seat=trusted).rolls[0].source == "reported"
    denied(encounter, "Ann: attack Bob damage=9", trusted)


def test_the_answer_is_the_players_view():
    encounter = game(DUELS["srd5"] + "add Ogre side=blue at=0,1 ac=1 hp=77790\n" + ANNS_TURN)
    record = encounter.declare("Ann: attack Ogre", seat=Seat("Kim", "Ann", True), dice=[15])
    assert record.to_json() == encounter.record(record.n, viewer="Ann").to_json()
    assert "777" in str(encounter.record(record.n).to_json())
    assert "777" not in str(record.to_json())


@pytest.mark.parametrize("ruleset", GHOSTS)
@pytest.mark.parametrize(
    "line",
    [
        *("Ann: attack {}", "{}: end", 'Ann: do wave note="is {} here?"', "Ann: do look for {}", "ask distance Ann {}"),
        *('Ann: do wave reason="{}"', 'Ann: queue "attack {}"', "Ann: attack {}x", "ask range Ann {}", "Ann: spend {}"),
        *('Ann: queue "attack {}"\nAnn: withdraw', 'Ann: queue "do seek {}"\nAnn: queue "end"'),
        *(
            "Ann: attack Bob using={}",
            "Ann: move to={}",
            'roll 1d6 note="{}"',
            "ask legal {}",
            "Ann: attack {} bonus=1",
        ),
    ],
)
def test_a_hidden_actors_name_is_answered_as_one_that_no_one_has(ruleset, line):
    encounter = game(GHOSTS[ruleset])
    assert told(encounter, line, "Ghost") == told(encounter, line, "Wight")


@pytest.mark.parametrize("line", ['Ann: do wave note="{}"', "Ann: do look for {}"])
def test_a_guess_at_a_hidden_name_is_as_public_as_any_other_words(line):
    encounter = game(GHOSTS["d616"] + "add Cat side=green at=5,5")
    guess, miss = (encounter.declare(line.format(name), seat="Ann").n for name in ("Ghost", "Wight"))
    assert encounter.record(guess, viewer="Cat").line.replace("Ghost", "Wight") == encounter.record(miss).line


def test_a_seat_with_two_actors_plays_both_and_sees_what_either_sees():
    encounter, kim = game(GHOSTS["d616"]), Seat("Kim", ["Ann", "Ghost"])
    assert [each.line for each in encounter.post("Ann: do wave\nghost: do lurk", seat=kim)] == [
        "Ann: do wave",
        "Ghost: do lurk",
    ]
    assert not encounter.post("ask range Ghost Ann", seat=kim)[0].refused
    denied(encounter, "Bob: do wave", kim)


def test_a_group_is_a_players_only_if_all_of_it_is():
    encounter = game("use d616\nadd Wolf count=2 side=red at=0,0")
    denied(encounter, "Wolf: do howl", "Wolf1")
    assert len(encounter.post("Wolf: do howl", seat=Seat("Kim", ["Wolf1", "Wolf2"]))) == 2


def test_a_member_steers_their_expedition_and_no_other():
    encounter = game(PARTY)
    assert not encounter.declare("Ann: duty forager", seat="Ann").refused
    assert encounter.declare("Party: travel north", seat="Ann").events
    assert encounter.declare("Party: travel to=Nowhere", seat="Ann").refused
    assert encounter.declare('Party: queue "travel north"', seat="Ann").refused
    denied(encounter, "Rivals: travel north")
    denied(encounter, "Cat: duty forager")


@pytest.mark.parametrize("way", ["to=Barrow", "follow=Barrow", "to=Barrow stealth=yes"])
def test_outsiders_cannot_tell_whether_a_player_guessed_a_locations_name(way):
    for keyed in ("Barrow", "Tower"):
        encounter = game(f"{PARTY}location {keyed} at=0909")
        guess = encounter.declare(f"Party: travel {way}", seat="Ann")
        assert guess.seen and guess.refused
        assert not encounter.log.record(guess.n, ONLOOKER).seen
        assert encounter.log.record(encounter.declare("Party: travel to=0101", seat="Ann").n, ONLOOKER).seen


def test_a_player_acts_in_their_own_scene():
    encounter = game("use d616\nadd Ann side=red\nadd Bob side=blue\nadd Cat side=red\nadd Dan side=blue")
    encounter.post("scene Roof with=Ann,Bob\nscene Cellar with=Cat,Dan")
    assert encounter.declare("Ann: attack Bob", seat="Ann").scene == "Roof"
    assert encounter.declare("Ann: attack Dan", seat="Ann").refused
    denied(encounter, "end-scene Roof")
    denied(encounter, "roll 1d6 scene=Cellar")


def test_a_post_holds_a_whole_turn_and_stops_at_a_refusal():
    encounter = game(DUELS["d616"] + "Ann: initiative total=20\nBob: initiative total=1\nstart")
    first, refused, remark = encounter.post("Ann: move to=0,1\nAnn: move to=90,90\nAnn: end", seat="Ann")
    assert not first.refused and refused.refused and "not played" in remark.text
    assert [each.action for each in encounter.post("Ann: attack Bob\r\n\n# so\nAnn: end", seat="Ann")] == [
        "attack",
        "end",
    ]
    assert encounter.next().actors == ("Bob",)


@pytest.mark.parametrize("last", ["Ann: atack Bob", "ask nonsense", "ask range", "Ann: attack Bob edge=3"])
def test_a_post_is_played_or_turned_away_but_never_both(last):
    """Otherwise a roll could be made, and then taken back."""
    encounter = game(DUELS["d616"] + ANNS_TURN)
    before = len(encounter)
    try:
        answers = encounter.post(f"Ann: attack Bob\n{last}", seat="Ann")
    except InputError:
        assert len(encounter) == before
    else:
        assert answers[0].event("attacked") and "not played" in answers[1].text


def test_a_record_says_which_seat_posted_it_and_when():
    encounter = game(DUELS["d616"] + ANNS_TURN)
    record = encounter.declare("Ann: attack Bob", seat=Seat("Kim", "Ann")).to_json()
    assert record["seat"] == "Kim"
    assert abs(datetime.now(UTC) - datetime.fromisoformat(record["posted"])) < timedelta(minutes=10)
    assert encounter.post("Bob: do wave")[0].to_json()["seat"] == "GM"
    assert record["events"] == encounter.record(record["n"], viewer="Ann").to_json()["events"] != []
    assert encounter.audit().ok


def test_act_as_has_a_players_rights_and_view(turnlog, played):
    log = played(GHOSTS["d616"] + "Ghost: initiative total=1\n" + ANNS_TURN)
    before = log.read_bytes()
    for line in ("Ann: attack Bob damage=99", "Bob: end", "hurt Bob 9", "Ann: attack Bob dice=6,6,6", "include x"):
        ran = turnlog("act", log, line, "--as", "Ann")
        assert (ran.status, ran.out) == (2, "") and "Traceback" not in ran.err
    assert turnlog("act", log, "roll 1d6", "--as", "Nobody").status == 2
    assert turnlog("act", log, "ask range Ann Ghost", "--as", "Ann").status == 1
    assert log.read_bytes() == before
    ran = turnlog("act", log, "Ann: attack Bob dice=6,6,6\nAnn: end", "--as", "ann", "--trust-dice", "--json")
    assert ran.status == 0
    assert ran.json == turnlog("show", log, "--as", "Ann", "--json").json[-2:]
    assert ran.json[0]["seat"] == "Ann"
