import json
import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support import COVER, SCRIPTS, script_id
from support.toy import toy
from turnlog import Add, Do, Encounter, Scenario, simulate


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("there is no chromium on the PATH")
    assert chromium, "CI must install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a page from a file, offline. Any script error or request fails the test."""
    contexts, trouble = [], []

    def open_page(html, address="", **device):
        (tmp_path / "page.html").write_text(html, "utf-8")
        contexts.append(browser.new_context(offline=True, **device))
        page = contexts[-1].new_page()
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
        page.goto((tmp_path / "page.html").as_uri() + address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


def data_of(html):
    return json.loads(re.search(r'<script id="data" type="application/json">(.*?)</script>', html, re.DOTALL)[1])


def test_a_link_opens_a_record_with_its_ruling_map_verdict_and_receipt(opened):
    game = Encounter.from_text(COVER)
    page = opened(game.page(), "#11")
    for text in ("two fifths of 65 yards", "65 × 2/5 = 26", "wod.head-start", "Raven"):
        expect(page.locator("#ruling")).to_contain_text(text)
    expect(page.locator("header")).to_contain_text("Audit: passed")
    assert page.locator("#receipt").inner_text() == game.receipt()
    assert (page.locator("#map .token").count(), page.locator("#map .mark.cross").count()) == (3, 1)


def test_keys_buttons_links_and_the_slider_all_step(opened):
    page = opened(Encounter.from_text(COVER).page(), "#5")
    position = page.locator("#position")
    for key, n in (("ArrowRight", 6), ("ArrowLeft", 5), ("End", 11), ("Home", 1)):
        page.keyboard.press(key)
        expect(position).to_have_text(f"{n} / 11")
    assert page.locator("#map .token").count() == 1
    page.click("#next")
    expect(page).to_have_url(re.compile("#2$"))
    page.click("#list a[href='#9']")
    expect(position).to_have_text("9 / 11")
    page.locator("#scrub").fill("8")
    page.click("#play")
    expect(position).to_have_text("11 / 11")
    expect(page.locator("#play")).to_have_text("Play")


def test_without_a_scene_there_is_still_a_timeline_with_marks_and_the_actors(opened):
    page = opened(toy("Ann: step 101\nexpect refused\nAnn: step 101 waive=toy.reach\nrewind 4\n").page())
    expect(page.locator("#stage")).to_be_hidden()
    expect(page.locator("#cast")).to_contain_text("Bob")
    assert [text.split()[1] for text in page.locator("#list .badge").all_inner_texts()] == [
        "refusal",
        "waiver",
        "undone",
        "rewind",
    ]
    assert page.locator("#ticks a").count() == 3


def test_names_and_notes_stay_text(opened):
    name = "</script><img src=x onerror=alert(1)><!--"
    game = Encounter("wod")
    game.declare(Add(name, side=name + "2"))
    game.declare(Do(name, name), note=name)
    page = opened(game.page(title=name), "#2")
    assert page.locator("img").count() == 0 and page.locator("h1").inner_text() == name
    expect(page.locator("#ruling")).to_contain_text(f"{name} does this")


def test_it_fits_a_phone_and_follows_dark_mode(opened):
    html = Encounter.from_text(COVER).page()
    page = opened(html, "#11", viewport={"width": 360, "height": 740}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    background = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(background) != opened(html).evaluate(background)
    assert (
        len(set(page.locator("#map .token").evaluate_all("tokens => tokens.map(token => token.getAttribute('d'))")))
        == 2
    )


def test_an_empty_log_has_a_page(opened):
    expect(opened(Encounter("wod").page()).locator("#ruling")).to_contain_text("no records")


@pytest.mark.parametrize("path", SCRIPTS, ids=script_id)
def test_every_bundled_script_steps_from_end_to_end(opened, path):
    game = Encounter.from_script(path)
    page = opened(game.page(), "#1")
    page.evaluate("for (let place = 0; place < records.length; place++) go(place)")
    assert not len(game) or page.locator("#position").inner_text() == f"{len(game)} / {len(game)}"


def test_ten_thousand_records_make_a_small_page_that_draws_only_what_is_near(opened):
    cast = "".join(f"add A{n} side=s{n % 2} at={n % 2 * 9},{n} resilience=100000\n" for n in range(8))
    game = simulate(Scenario(f"use d616\n{cast}"), 0, cap=10_000).keep(1)
    html = game.page()
    assert len(data_of(html)["records"]) > 10_000 and len(html.encode()) < 5_000_000
    page = opened(html, "#9000")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#ruling h2")).to_contain_text("#9001")
    assert page.locator("*").count() < 1500
