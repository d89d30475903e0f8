"""The table in a real browser: reactions, queues, requests, disputes, secrets and lost connections."""

import re

import pytest
from playwright.sync_api import expect

from support.browsing import YARD, drag, go, main_button, press, require_usable, settle, square, token, unfold


def type_line(page, line):
    settle(page)
    if not page.locator("#line").is_visible():
        unfold(page, "Type a line")
    page.fill("#line", line)
    page.press("#line", "Enter")
    expect(page.locator("#line")).to_have_value("")


def test_odds_a_double_tap_and_a_move_that_provokes(table):
    table.serve().api("start", script=YARD + "Ann: move to=3,1\n")
    ann, bob, gm = table.player("Ann"), table.player("Bob"), table.gm()
    before = table.lines()
    ann.touchscreen.tap(*token(ann, "Ogre"))
    expect(ann.locator("#form output")).to_have_text("75% to hit, about 6 damage")
    expect(ann.locator("#form output")).to_be_in_viewport(ratio=1)
    assert table.lines() == before
    ann.locator("#form .go .main").dblclick()
    expect(ann.locator("#latest")).to_contain_text("Ann attacks Ogre")
    main_button(ann, "End turn")
    assert table.lines()[len(before) :] == ["Ann: attack Ogre using=Sword", "Ann: end"]

    expect(gm.locator("#who")).to_have_text("Ogre")
    expect(gm.locator("#story")).to_contain_text("Ogre's turn")
    drag(gm, token(gm, "Ogre"), square(gm, 6, 0))
    expect(gm.locator("#form output")).to_contain_text("Provokes Ann and Bob")
    go(gm)
    for phone, answer in ((ann, "Pass"), (bob, "Strike with Axe")):
        expect(phone.locator("#turn")).to_have_text("Your reaction")
        press(phone, answer)
    expect(ann.locator("#story")).to_contain_text("Bob attacks Ogre")
    press(gm, "Players")
    press(gm, "Revoke Bob's player")
    expect(bob.locator("#trouble")).to_contain_text("no seat")
    expect(bob.locator("#playing")).to_be_hidden()


def test_a_door_opens_at_a_tap_and_a_weapon_out_of_reach_says_so(table):
    table.serve().api("start", script=YARD + "door Gate 1,0 1,1")
    ann = table.player("Ann")
    expect(ann.locator("#cards [data-obstacle]")).to_contain_text("No one in reach")
    ann.touchscreen.tap(*square(ann, 0.5, 0))
    go(ann)
    assert table.lines()[-1] == "Ann: open Gate"


def test_a_hidden_actor_is_in_nothing_that_a_players_page_is_sent(table):
    table.serve().api("start", script=YARD)
    ann, answers = table.player("Ann"), []
    ann.on("requestfinished", lambda request: "stream" in request.url or answers.append(request.response()))
    unfold(ann, "Type a line")
    ann.fill("#line", "attack ")
    expect(ann.locator("#completions")).to_contain_text("Ogre")
    table.api("act", line="Ann: end\nOgre: end\nBob: end\nLurker: move to=6,6")
    expect(ann.locator("#story")).to_contain_text("Bob's turn")
    assert answers
    assert [answer.url for answer in [*answers] if "Lurker" in answer.text()] == []
    assert "Lurker" not in ann.content()
    table.api("act", line="unhide Lurker")
    expect(ann.locator("#map")).to_contain_text("Lurker")


def test_a_player_queues_for_their_second_actor_and_is_told_when_the_queue_stops(table):
    table.serve().api("start", script=YARD)
    pat = table.open(table.api("seats", name="Pat", plays=["Ann", "Bob"])["link"])
    press(pat, "Bob", "#who")
    for then in ("Withdraw", None):
        expect(pat.locator("#hint")).to_contain_text("waits for your turn")
        settle(pat)
        pat.touchscreen.tap(*token(pat, "Ogre"))
        go(pat)
        expect(pat.locator("#queued")).to_contain_text("Attack using Axe Ogre")
        if then:
            press(pat, then)
            expect(pat.locator("#queued")).to_be_empty()
    table.api("act", line="Ann: end\nset Ogre at=9,1\nOgre: end")
    expect(pat.locator("#notices")).to_contain_text("Bob's queue stops")
    pat.evaluate("localStorage.clear(); sessionStorage.clear()")
    pat.reload()
    expect(pat.locator("#notices p")).to_be_in_viewport()
    press(pat, "Dodge")
    go(pat)
    expect(pat.locator("#notices")).to_be_empty()


def test_a_phone_catches_up_and_its_post_lands_once_after_the_server_is_killed(table):
    table.serve().api("start", script=YARD)
    ann, bob = table.player("Ann"), table.player("Bob")
    expect(ann.locator("#turn")).to_have_text("Your turn")
    expect(bob.locator("#turn")).to_contain_text("Ann to act")
    table.kill()
    expect(bob.locator("#trouble")).to_be_in_viewport()
    press(ann, "End turn")
    expect(ann.locator("#said")).to_contain_text("Still trying")
    table.serve()
    expect(bob.locator("#turn")).to_contain_text("Ogre to act")
    expect(bob.locator("#trouble")).to_be_hidden()
    assert table.lines().count("Ann: end") == 1


@pytest.mark.parametrize("meanwhile", ["roll d6", "Ann: end\nOgre: end\nBob: end\nLurker: end"])
def test_a_tap_made_offline_is_played_only_into_the_same_situation(table, meanwhile):
    table.serve().api("start", script=YARD)
    ann = table.player("Ann")
    expect(ann.locator("#turn")).to_have_text("Your turn")
    ann.route("**/api/act*", lambda route: route.abort())
    press(ann, "End turn")
    expect(ann.get_by_role("button", name="Stop trying")).to_be_visible()
    table.api("act", line=meanwhile)
    expect(ann.locator("#story")).to_contain_text(re.compile("d6|Round 2"))
    ann.unroute("**/api/act*")
    settle(ann)
    assert table.lines().count("Ann: end") == 1
    assert table.api("view")["up"] == ["Ogre" if "roll" in meanwhile else "Ann"]


def test_hostile_names_stay_text(table):
    name, foe, seat = "<img src=x onerror=alert(1)>", "</script><i>" + "W" * 40, "<u onclick=alert(2)>Pat</u>"
    script = f'use d616\nadd "{name}" side="<s>us" at=0,0\nadd "{foe}" side=them at=1,0 private=no\n'
    order = f'"{name}": initiative total=20\n"{foe}": initiative total=2\nstart\n'
    table.serve().api("start", script=script + order)
    phone, gm = table.player(name, seat), table.gm()
    phone.touchscreen.tap(*token(phone, "WWW"))
    expect(phone.locator("#form output")).to_contain_text("to hit")
    go(phone)
    type_line(phone, 'roll 1d6 note="<script>alert(3)</script>"')
    expect(gm.locator("#story")).to_contain_text("<script>alert(3)</script>")
    press(gm, "Players")
    expect(gm.locator("#dialog")).to_contain_text(f"{seat} plays {name}")
    for page in (phone, gm):
        assert page.locator("img, i, u, s, main script").count() == 0
        require_usable(page)


def test_a_request_is_made_and_approved_by_taps(table):
    table.serve().api("start", script=YARD + "Ann: move to=3,1\n")
    gm, ann = table.gm(), table.player("Ann")
    press(ann, "Sword")
    unfold(ann, "More choices")
    ann.select_option("#form [name=advantage]", "yes")
    press(ann, "Ask the GM")
    expect(gm.locator("#requests")).to_contain_text("Ann asks: Attack using Sword Ogre advantage")
    press(gm, "Approve")
    expect(ann.locator("#latest")).to_contain_text("Ann attacks Ogre")
    expect(gm.locator("#requests")).to_be_empty()


def test_a_dispute_is_adopted_as_its_controls_last_stood(table):
    table.serve().api("start", script=YARD + "unhide Lurker\nAnn: move to=3,1\nAnn: attack Ogre dice=2\n")
    gm, ann = table.gm(), table.player("Ann")
    unfold(gm, "Ann attacks Ogre")
    press(gm, "What if…")
    gm.get_by_label("The reason").fill("the die was a 12")
    for face in ("3", "12"):
        gm.get_by_label("Attack dice").fill(face)
        expect(gm.locator("#dialog .beside")).to_contain_text(f"reported {face}")
    expect(gm.locator("#dialog .beside")).to_contain_text(re.compile("a miss.*would be.*a hit"))
    assert table.api("state")["actors"]["Ogre"]["hp"] == 90
    press(gm, "Adopt this ruling")
    expect(ann.locator("#notices")).to_contain_text("the die was a 12")
    assert table.api("state")["actors"]["Ogre"]["hp"] < 90
    expect(ann.locator("#story .undone")).to_contain_text("a miss")
    assert ann.get_by_text("What if…").count() == 0
