"""The table in a real browser: a GM at a desk, and players on phones."""

import json
import os
import re
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from support import ROOT

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
DESK = {"viewport": {"width": 1280, "height": 800}}
PATIENCE = 20_000
WATCH_THE_POLICY = "addEventListener('securitypolicyviolation', (e) => console.error('CSP', e.violatedDirective))"
# Pieces are drawn afresh at all news, so one is found and measured in one step.
WHERE_IS = """(name) => {
    scrollTo(0, 0);
    const title = [...document.querySelectorAll("#map .piece title")].find((each) => each.textContent.includes(name));
    const box = title?.closest(".piece").querySelector(".token").getBoundingClientRect();
    return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""
SMALL_TEXT = """() => [...document.querySelectorAll("body *")]
    .filter((node) => !node.children.length && node.textContent && node.checkVisibility())
    .filter((node) => parseFloat(getComputedStyle(node).fontSize) < 11).map((node) => node.outerHTML)"""

YARD = """use srd5
seed 1
add Ann side=heroes ac=15 hp=40 at=0,0
add Bob side=heroes ac=15 hp=40 at=4,2
add Ogre side=raiders ac=11 hp=90 at=4,1 private=no
add Lurker side=raiders hp=9 at=6,5 hidden=yes
arm Ann Sword to-hit=5 damage=1d8+3 type=slashing
arm Bob Axe to-hit=5 damage=1d8+3 type=slashing
Ann: initiative total=20
Ogre: initiative total=15
Bob: initiative total=10
Lurker: initiative total=5
start
"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("there is no chromium on the PATH")
    assert chromium, "CI must install chromium"
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
    expect.set_options(timeout=None)


class Served:
    """A server on loopback, and the pages that are open at it."""

    def __init__(self, browser, log):
        self.browser, self.log = browser, log
        self.process, self.url, self.contexts, self.trouble = None, "http://127.0.0.1:0", [], []

    def serve(self, *arguments):
        port = str(urlsplit(self.url).port)
        command = [sys.executable, "-m", "turnlog", "serve", self.log, "--port", port, "--json", *arguments]
        environment = {name: value for name, value in os.environ.items() if name != "TURNLOG_WEBHOOK"}
        environment["PYTHONPATH"] = os.pathsep.join(map(str, (ROOT / "core", ROOT / "plugins")))
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        ready = json.loads(self.process.stdout.readline())
        self.url, self.token = ready["url"], ready["token"]
        return self

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def api(self, route, **body):
        headers = {"Authorization": f"Bearer {self.token}"}
        method, address = "POST" if body else "GET", f"{self.url}/api/{route}"
        answer = httpx.request(method, address, headers=headers, json=body or None, timeout=30, trust_env=False)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def lines(self):
        return [record["line"] for record in self.api("records")]

    def open(self, link, device=PHONE):
        self.contexts.append(self.browser.new_context(**device))
        page = self.contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.add_init_script(WATCH_THE_POLICY)
        page.on("pageerror", self.trouble.append)
        page.on("dialog", self.trouble.append)
        page.on("console", self._note)
        page.on("request", lambda request: request.url.startswith((self.url, "data:")) or self.trouble.append(request))
        page.goto(link)
        return page

    def gm(self):
        return self.open(f"{self.url}/#{self.token}", DESK)

    def player(self, actor, name=None):
        return self.open(self.api("seats", name=name or f"{actor}'s player", plays=[actor])["link"])

    def _note(self, message):
        """A request fails when the server is killed or the seat revoked, and the page is meant to cope."""
        if message.type == "error" and not re.search(r"net::ERR_|status of 401", message.text):
            self.trouble.append(message.text)


@pytest.fixture
def table(browser, tmp_path):
    """Any script error, or breach of the content security policy, fails the test."""
    served = Served(browser, tmp_path / "game.turnlog")
    yield served
    for context in served.contexts:
        context.close()
    if served.process:
        served.kill()
    assert served.trouble == []


def press(page, name, within="body"):
    settle(page)
    page.locator(within).get_by_role("button", name=name, exact=True).click()


def declare(page, name="Declare"):
    press(page, name, "#form")
    expect(page.locator("#form")).to_be_hidden()
    settle(page)


def settle(page):
    expect(page.locator("#acting")).not_to_have_attribute("aria-busy", "true")


def type_line(page, line):
    settle(page)
    page.fill("#line", line)
    page.press("#line", "Enter")
    expect(page.locator("#line")).to_have_value("")


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def token(page, name):
    expect(page.locator("#map .piece", has_text=name).first).to_be_attached()
    return page.evaluate(WHERE_IS, name)


def require_fit(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert page.evaluate(SMALL_TEXT) == []


def test_a_gm_and_two_players_play_a_round(table):
    gm = table.serve().gm()
    gm.get_by_label("The opening script").fill(YARD)
    press(gm, "Start the game")
    phones = []
    for player, actor in (("Pat", "Ann"), ("Sam", "Bob")):
        gm.get_by_label("Player", exact=True).fill(player)
        gm.get_by_role("checkbox", name=actor).check()
        press(gm, "Make a seat")
        phones.append(table.open(gm.get_by_label(f"{player}'s link", exact=True).input_value()))
    ann, bob = phones
    expect(ann.locator("#turn")).to_have_text("Your turn")
    expect(bob.locator("#turn")).to_contain_text("Ann to act")
    assert "#" not in ann.url

    (left, _), (right, y) = token(ann, "Ann"), token(ann, "Ogre")
    ann.touchscreen.tap(right - (right - left) / 4, y)
    expect(ann.locator("#form > b")).to_have_text("Ann: move to=3,1")
    assert middle(ann.locator("#map .picked")) == pytest.approx((right - (right - left) / 4, y), abs=3)
    declare(ann)
    expect(bob.locator("#latest")).to_contain_text("Ann moves")

    before = table.lines()
    ann.touchscreen.tap(*token(ann, "Ogre"))
    expect(ann.locator("#form output")).to_contain_text("Ann hits Ogre: 75.0%")
    expect(ann.locator("#form output")).to_be_in_viewport(ratio=1)
    require_fit(ann)
    assert table.lines() == before
    spot = middle(ann.get_by_role("button", name="Declare"))
    ann.touchscreen.tap(*spot)
    ann.touchscreen.tap(*spot)
    expect(ann.locator("#latest")).to_contain_text("Ann attacks Ogre")
    settle(ann)
    assert table.lines()[len(before) :] == ["Ann: attack Ogre"]
    press(ann, "end")

    expect(gm.locator("#turn")).to_contain_text("Ogre to act")
    type_line(gm, "Ogre: move to=4,-3")
    expect(bob.locator("#turn")).to_have_text("Your reaction")
    expect(bob.get_by_role("button", name="attack Ogre")).to_be_in_viewport()
    press(bob, "attack Ogre using=Axe")
    expect(bob.locator("#form output")).to_contain_text("Bob hits Ogre")
    declare(bob)
    expect(ann.locator("#turn")).to_have_text("Your reaction")
    press(ann, "pass")
    expect(ann.locator("#latest")).to_contain_text("Ogre moves")
    press(gm, "end")
    expect(bob.locator("#turn")).to_have_text("Your turn")
    press(bob, "end")
    expect(gm.locator("#turn")).to_contain_text("Lurker to act")
    type_line(gm, "move to=6,6")
    type_line(gm, "end")
    expect(ann.locator("#turn")).to_have_text("Your turn")

    for phone in phones:
        assert "Lurker" not in phone.content()
        require_fit(phone)
    press(gm, "Revoke Sam")
    expect(bob.locator("#trouble")).to_contain_text("no seat")
    expect(bob.locator("#playing")).to_be_hidden()


def test_a_hidden_actor_is_in_nothing_that_a_players_page_is_sent(table):
    table.serve().api("start", script=YARD)
    ann, answers = table.player("Ann"), []
    ann.on("requestfinished", lambda request: "stream" in request.url or answers.append(request.response()))
    expect(ann.locator("#turn")).to_have_text("Your turn")
    ann.fill("#line", "attack ")
    expect(ann.locator("#completions")).to_contain_text("Ogre")
    table.api("act", line="Ann: end\nOgre: end\nBob: end\nLurker: move to=6,6")
    expect(ann.locator("#rulings")).to_contain_text("Bob: end")
    assert answers
    assert [answer.url for answer in [*answers] if "Lurker" in answer.text()] == []
    assert "Lurker" not in ann.content()
    table.api("act", line="unhide Lurker")
    expect(ann.locator("#map")).to_contain_text("Lurker")


def test_a_player_queues_withdraws_and_is_told_when_the_queue_stops(table):
    table.serve().api("start", script=YARD)
    bob = table.player("Bob")
    for then in ("Withdraw", None):
        expect(bob.locator("#hint")).to_contain_text("not Bob's turn")
        bob.touchscreen.tap(*token(bob, "Ogre"))
        declare(bob, "Queue for my turn")
        expect(bob.locator("#queued")).to_contain_text("attack target=Ogre")
        if then:
            press(bob, then)
            expect(bob.locator("#queued")).to_be_empty()
            settle(bob)
    table.api("act", line="Ann: end\nset Ogre at=9,1\nOgre: end")
    expect(bob.locator("#stopped")).to_contain_text("Bob's queue stops")
    bob.reload()
    expect(bob.locator("#stopped p")).to_be_in_viewport()
    bob.fill("#line", "dod")
    press(bob, "dodge", "#completions")
    press(bob, "Send")
    expect(bob.locator("#stopped")).to_be_empty()


def test_a_phone_catches_up_and_its_post_lands_once_after_the_server_is_killed(table):
    table.serve().api("start", script=YARD)
    ann, bob = table.player("Ann"), table.player("Bob")
    expect(ann.locator("#turn")).to_have_text("Your turn")
    expect(bob.locator("#turn")).to_contain_text("Ann to act")
    table.kill()
    expect(bob.locator("#trouble")).to_contain_text("cannot be reached")
    press(ann, "end")
    expect(ann.locator("#said")).to_contain_text("Still trying")
    table.serve()
    expect(bob.locator("#turn")).to_contain_text("Ogre to act")
    expect(bob.locator("#trouble")).to_be_hidden()
    table.api("act", line="Ogre: end")
    expect(bob.locator("#turn")).to_have_text("Your turn")
    expect(ann.locator("#rulings")).to_contain_text("Ogre: end")
    assert table.lines().count("Ann: end") == 1


def test_hostile_names_stay_text(table):
    name, foe, seat = "<img src=x onerror=alert(1)>", "</script><i>" + "W" * 40, "<u onclick=alert(2)>Pat</u>"
    script = f'use d616\nadd "{name}" side="<s>us" at=0,0\nadd "{foe}" side=them at=1,0 private=no\n'
    order = f'"{name}": initiative total=20\n"{foe}": initiative total=2\nstart\n'
    table.serve().api("start", script=script + order)
    phone, gm = table.player(name, seat), table.gm()
    expect(phone.locator("#seat")).to_have_text(seat)
    phone.touchscreen.tap(*token(phone, "WWW"))
    expect(phone.locator("#form output")).to_contain_text(f"{name} hits {foe}")
    require_fit(phone)
    declare(phone)
    type_line(phone, 'roll 1d6 note="<script>alert(3)</script>"')
    expect(gm.locator("#rulings")).to_contain_text("<script>alert(3)</script>")
    expect(gm.locator("#gm")).to_contain_text(f"{seat} plays {name}")
    for page in (phone, gm):
        assert page.locator("img, i, u, s, main script").count() == 0
        require_fit(page)


def test_a_request_is_approved_with_one_press(table):
    table.serve().api("start", script=YARD + "Ann: move to=3,1\n")
    gm, ann = table.gm(), table.player("Ann")
    type_line(ann, 'request "attack Ogre advantage=yes" reason="from the wall"')
    expect(gm.locator("#requests")).to_contain_text("Ann asks: attack Ogre advantage=yes (from the wall)")
    gm.get_by_role("button", name="Approve request").click()
    expect(ann.locator("#rulings")).to_contain_text("Ann attacks Ogre")
    expect(gm.locator("#requests")).to_be_empty()


def test_a_dispute_is_adopted_on_the_page(table):
    table.serve().api("start", script=YARD + "Ann: move to=3,1\nAnn: attack Ogre dice=2\n")
    gm, ann = table.gm(), table.player("Ann")
    gm.locator("#rulings summary", has_text="Ann: attack Ogre").click()
    press(gm, "What if…", "#rulings > details[open]")
    gm.get_by_label("The line for record").fill("Ann: attack Ogre dice=12 dice.damage=4")
    press(gm, "Try this line")
    expect(gm.locator("#dispute .beside")).to_contain_text(re.compile("a miss.*would be.*a hit"))
    assert table.api("state")["actors"]["Ogre"]["hp"] == 90
    gm.get_by_label("The reason").fill("the die was a 12")
    press(gm, "Adopt this ruling")
    expect(gm.locator("#dispute")).to_be_hidden()
    assert table.api("state")["actors"]["Ogre"]["hp"] == 83
    expect(gm.locator("#rulings")).to_contain_text("the die was a 12")
    expect(ann.locator("#rulings")).to_contain_text("Play goes back to before record 13")
    expect(ann.locator("#rulings .undone")).to_contain_text("dice=2")
    assert ann.get_by_text("What if…").count() == 0


def test_a_strangers_plugin_is_played_by_tapping(table):
    script = """use zones
    zone Yard
    zone Hall borders=Yard
    add Guard side=guards zone=Hall
    add Thief side=thieves zone=Yard
    Thief: initiative total=9
    start"""
    table.serve("--plugin", ROOT / "docs" / "examples" / "zones.py").api("start", script=script)
    thief = table.player("Thief")
    x, y = token(thief, "Guard")
    thief.touchscreen.tap(x, y + 28)
    expect(thief.locator("#form > b")).to_have_text("Thief: move to=Hall")
    declare(thief)
    table.api("act", line="Thief: hand-over Guard\nGuard: hand-over Thief")
    expect(thief.locator("#rulings")).to_contain_text("Guard hands over")
    thief.touchscreen.tap(*token(thief, "Guard"))
    expect(thief.locator("#form > b")).to_have_text("Thief: fight target=Guard")
    expect(thief.locator("#form output")).to_contain_text("on average")
    declare(thief)
    expect(thief.locator("#latest")).to_contain_text("Thief rolls")


def test_a_hexcrawl_player_chooses_a_duty_and_a_heading(table):
    gm = table.serve().gm()
    example = gm.locator("#starting option", has_text="hexcrawl/crossing")
    gm.get_by_label("A ruleset or an example").select_option(label=example.text_content())
    press(gm, "Start the game")
    expect(gm.locator("#playing")).to_be_visible()
    guide = table.player("Guide")
    press(guide, "duty…")
    guide.select_option("#form [name=duty]", "navigator")
    declare(guide)
    x, y = token(guide, "Party")
    guide.touchscreen.tap(x + 26, y - 15)
    expect(guide.locator("#form > b")).to_have_text(re.compile("Party: travel (direction=NE|to=0204)"))
    declare(guide)
    duty, travel = table.api("records")[-2:]
    assert (duty["line"], travel["action"], travel["refused"]) == ("Guide: duty navigator", "travel", None)
    require_fit(guide)
