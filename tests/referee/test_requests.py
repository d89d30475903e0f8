"""A player goes as far as their sheet, and further by request."""

import pytest

from support.seating import ANNS_TURN, DUELS, game
from turnlog import Encounter, InputError, Seat

SRD5, D616 = DUELS["srd5"], DUELS["d616"]
SPELL = "add Cat side=blue at=2,2\narm Ann Jinx save=wis dc=13 damage=1 range=60\n"
WISH = "use wish\nseed 1\nplace Alley\nadd Ann side=red at=Alley\nadd Bob side=blue near=Ann\n"
LEVER = "objective Lever blue agility 25\n" + ANNS_TURN + "Ann: end\nBob: attempt Lever total=30\nBob: end"
OVERREACH = {
    **{f"{name} before start": (DUELS[name], "", "attack Bob") for name in ("d616", "srd5", "fengshui")},
    "wish before start": (WISH + "Ann: engage Bob\n", "", "attack Bob"),
    "woa before start": (DUELS["woa"] + "set Bob at=0\n", "", "attack Bob"),
    "a grapple before start": (SRD5, "", "grapple Bob"),
    "a spell before start": (SRD5 + SPELL, "", "cast Jinx on=Bob"),
    "many targets": (SRD5 + SPELL + ANNS_TURN, "", "cast Jinx on=Bob,Cat"),
    "a late Shield": (SRD5 + "arm Ann Shield ac=5\n" + ANNS_TURN, "", "cast Shield"),
    "a far door": (SRD5 + "door Gate 60,0 60,1\n", "", "open Gate"),
    "flight": (D616, "", "move to=0,1 height=2 mode=fly"),
    "running up": (D616, "", "move to=0,1 height=2"),
    "a brawler's shot": (D616 + "set Ann weapon=melee\n" + ANNS_TURN, "", "attack Bob weapon=ranged"),
    "a second reflex": (DUELS["wod"], "Ann: reflex to=0,1", "reflex to=0,2"),
    "no gun": (DUELS["wod"], "", "attack Bob weapon=firearm"),
    "a long flurry": (DUELS["woa"] + ANNS_TURN, "", "flurry 31"),
    "many maneuvers": (WISH + ANNS_TURN, "Ann: move away=Bob\n" * 3, "move toward=Bob"),
    "an easier interruption": (DUELS["objectives"] + LEVER, "", "interrupt Bob using=speed"),
    "another skill": (DUELS["objectives"] + LEVER, "", "interrupt Bob skill=melee"),
    "a second search": (DUELS["hexcrawl"], "Ann: search", "search"),
    "a second nap": (DUELS["hexcrawl"], "Ann: nap 3", "nap 3"),
}


@pytest.mark.parametrize("case", OVERREACH)
def test_what_the_sheet_does_not_settle_takes_a_request(case):
    script, first, line = OVERREACH[case]
    encounter = game(script)
    assert not any(record.refused for record in (encounter.post(first, seat="Ann") if first else ()))
    assert "on request" in encounter.declare(f"Ann: {line}", seat="Ann").refused.text
    asked = encounter.declare(f'Ann: request "{line}"', seat="Ann")
    approval, played = encounter.post(f"approve {asked.n}")
    assert approval.event("request-answered")["approved"] and played.actor == "Ann" and not played.refused
    assert encounter.audit().ok
    assert Encounter.from_text(encounter.script()).state() == encounter.state()


def test_a_request_and_its_answer_are_for_the_asker_alone():
    encounter = game(SRD5)
    n = encounter.declare('Ann: request "attack Bob advantage=yes" reason=rafters', seat="Ann").n
    encounter.declare(f'decline {n} reason="they are rotten"')
    assert "they are rotten" in encounter.show(viewer="Ann")
    assert not [record for record in encounter.records(n, viewer="Bob") if record.seen]
    assert encounter.post(f"approve {n}")[0].refused.rule == "core.request"


@pytest.mark.parametrize("line", ["Bob: end", "hurt Bob 9", "nonsense", "queue end", "attack"])
def test_a_request_holds_a_readable_action_of_ones_own(line):
    encounter = game(SRD5)
    before = len(encounter)
    with pytest.raises(InputError):
        encounter.declare(f'Ann: request "{line}"', seat="Ann")
    assert len(encounter) == before


@pytest.mark.parametrize("line", ["approve 4", "decline 4", "undo"])
def test_only_the_gm_answers_or_undoes(line):
    encounter = game(SRD5 + 'Ann: request "attack Bob"')
    with pytest.raises(InputError, match="the GM's"):
        encounter.post(line, seat="Ann")


def test_a_request_outlives_an_adopted_whatif():
    encounter = game(SRD5 + 'Ann: move to=0,1\nAnn: request "attack Bob advantage=yes"')
    encounter.whatif(replace={4: "Ann: move to=1,1"}, adopt=True, reason="a slip")
    assert encounter.post("approve 5")[-1].event("attacked")
    assert Encounter.from_text(encounter.script()).state() == encounter.state()


def test_undo_takes_back_a_whole_post_with_the_queue_that_it_set_off():
    encounter = game(SRD5 + ANNS_TURN)
    first = encounter.state()
    encounter.post('Bob: queue "attack Ann" "end"', seat="Bob")
    queued = encounter.state()
    encounter.post("Ann: attack Bob\nAnn: move to=0,1\nAnn: end", seat="Ann")
    assert encounter.post("Ann: attack Nobody", seat="Ann")[0].refused
    assert encounter.post('undo reason="a slip"')[0].event("rewound")["reason"] == "a slip"
    assert encounter.state() == queued
    assert encounter.post("undo")[0].fields["to"] == 7 and encounter.state() == first and encounter.audit().ok


def test_there_may_be_nothing_to_undo():
    with pytest.raises(InputError, match="nothing to undo"):
        game("use d616").post("undo")


def test_the_queue_of_a_player_who_has_left_is_not_played():
    encounter = game(SRD5 + ANNS_TURN)
    encounter.post('Bob: queue "attack Ann"', seat=Seat("Lee", "Bob"))
    encounter.unseat("lee")
    assert (
        [record.action for record in encounter.post("Ann: end")] == ["end"] == [encounter.record(len(encounter)).action]
    )


@pytest.mark.parametrize("ruleset", ["d616", "srd5", "wod", "woa", "wish", "fengshui"])
def test_a_group_off_the_map_rolls_one_initiative(ruleset):
    encounter = game(f"use {ruleset}\nseed 1\nadd Ann side=red\nadd Rat count=5 side=blue")
    record = encounter.declare("resolve" if ruleset == "wod" else "start")
    assert {roll.by for roll in record.rolls} == {"Ann", "Rat1"}
