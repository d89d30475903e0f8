"""A served table with pages open at it, and the taps that work them."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from support import ROOT

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
DESK = {"viewport": {"width": 1440, "height": 900}}
PATIENCE = 30_000
WATCH_THE_POLICY = "addEventListener('securitypolicyviolation', (e) => console.error('CSP', e.violatedDirective))"
ON_SCREEN = """([x, y]) => {
    const { a, d, e, f } = document.querySelector("#map .ground").getScreenCTM();
    return [a * x + e, d * y + f];
}"""
# Pieces are drawn afresh at all news, so one is found and measured in one step.
WHERE_IS = """(name) => {
    const title = [...document.querySelectorAll("#map .piece title")].find((each) => each.textContent.includes(name));
    const box = title?.closest(".piece").querySelector(".token").getBoundingClientRect();
    return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""
SMALL_TARGETS = """() => [...document.querySelectorAll("button, select, summary, input:not([type=checkbox]), .check")]
    .filter((node) => node.checkVisibility() && Math.min(node.offsetWidth, node.offsetHeight) < 44)
    .map((node) => node.outerHTML)"""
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


@contextmanager
def launched_chromium():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("there is no chromium on the PATH")
    assert chromium, "CI must install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with launched_chromium() as launched:
        yield launched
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
        self.contexts.append(self.browser.new_context(**device, ignore_https_errors=True))
        page = self.contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.add_init_script(WATCH_THE_POLICY)
        page.on("pageerror", self.trouble.append)
        page.on("dialog", self.trouble.append)
        page.on("console", self._note)
        page.on(
            "request",
            lambda request: request.url.startswith((link.partition("#")[0], "data:")) or self.trouble.append(request),
        )
        page.goto(link)
        return page

    def gm(self):
        return self.open(f"{self.url}/#{self.token}", DESK)

    def player(self, actor, name=None):
        return self.open(self.api("seats", name=name or f"{actor}'s player", plays=[actor])["link"])

    def _note(self, message):
        """A request fails when the server is killed or the seat revoked, and the page is meant to cope."""
        if message.type == "error" and not re.search(r"net::ERR_|status of 4", message.text):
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


def settle(page):
    expect(page.locator("#playing")).not_to_have_attribute("aria-busy", "true")


def press(page, name, within="body"):
    """A card's name is its title, and then its numbers."""
    settle(page)
    page.locator(within).get_by_role("button", name=re.compile(f"^{re.escape(name)}( |$)")).first.click()


def go(page):
    settle(page)
    page.locator("#form .go .main").click()
    expect(page.locator("#form")).to_be_hidden()
    settle(page)


def main_button(page, label):
    expect(page.locator("#next")).to_have_text(label)
    settle(page)
    page.click("#next")
    settle(page)


def unfold(page, title):
    page.locator("summary:visible", has_text=title).click()


def square(page, x, y):
    return page.evaluate(ON_SCREEN, [x + 0.5, y + 0.5])


def token(page, name):
    expect(page.locator("#map .piece", has_text=name).first).to_be_attached()
    return page.evaluate(WHERE_IS, name)


def drag(page, start, end):
    settle(page)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def require_usable(page):
    """It fits, can be read and tapped, and passes axe's checks of accessibility in both themes."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert page.evaluate(SMALL_TEXT) == []
    assert page.evaluate(SMALL_TARGETS) == []
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        found = Axe().run(page).response["violations"]
        serious = (each for each in found if each["impact"] in ("serious", "critical"))
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
