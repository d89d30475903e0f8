import re
from pathlib import Path

from playwright.sync_api import expect

from support import COVER
from support.forgery import forge
from support.toy import toy
from turnlog import Add, Do, Encounter, Scenario, simulate

DUEL = """use d616
seed 1
add A side=a at=0,0
add B side=b at=1,0
A: initiative total=20
B: initiative total=5
start
A: end
B: end
A: attack B dice=6,5,6 damage=99
"""


def test_a_link_opens_a_record_with_its_ruling_map_verdict_and_receipt(opened):
    game = Encounter.from_text(COVER)
    page = opened(game.page(), "#11")
    for text in ("two fifths of 65 yards", "65 × 2/5 = 26", "wod.head-start", "Raven"):
        expect(page.locator("#ruling")).to_contain_text(text)
    expect(page.locator("header")).to_contain_text("Audit: passed")
    assert page.locator("#receipt").text_content() == game.receipt()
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
        "undone",
        "waiver",
        "rewind",
    ]
    assert [each.get_attribute("title") for each in page.locator("#ticks a").all()] == ["rewind", "refusal"]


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


def test_a_long_page_reads_and_draws_only_what_is_near(opened):
    cast = "".join(f"add A{n} side=s{n % 2} at={n % 2 * 9},{n} resilience=100000\n" for n in range(8))
    html = simulate(Scenario(f"use d616\n{cast}"), 0, cap=2000).keep(1).page()
    assert len(html.encode()) < 1_000_000
    page = opened(html, "#1700")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#ruling h2")).to_contain_text("#1701")
    assert page.locator("*").count() < 1500
    assert page.evaluate("[...blocks.keys()].filter(name => name.startsWith('main')).length") <= 2


def test_a_forged_ruling_is_explained_on_its_record_and_the_command_warns(opened, turnlog, played):
    log = played(COVER)
    forge(log, 11, lambda record: record[4][0][3].__setitem__(6, False))
    assert "fails its audit" in turnlog("view", log, "-o", "a.html").err
    page = opened(Path("a.html").read_text("utf-8"), "#1")
    expect(page.locator("#audit summary")).to_contain_text("FAILED")
    page.click("#problems a")
    expect(page.locator("#ruling .notice")).to_contain_text(re.compile("Record 11: .*recorded no, should be yes"))


def test_a_changed_byte_is_reported_with_its_place(opened, turnlog, played):
    log = played(COVER)
    content = bytearray(log.read_bytes())
    content[-60] ^= 1
    log.write_bytes(content)
    assert turnlog("view", log, "-o", "a.html").status != 0
    page = opened(Path("a.html").read_text("utf-8"))
    expect(page.locator("#problems")).to_contain_text(re.compile(r"ecord 1[01]"))
    assert "no record was changed" not in page.locator("header").text_content()


def test_an_undone_record_says_so_over_its_ruling(opened):
    page = opened(Encounter.from_text(f"{COVER}\nrewind 11").page(), "#11")
    expect(page.locator("#ruling > :first-child")).to_have_text("Undone by #12")


def test_a_fall_the_end_and_a_round_can_be_found(opened):
    page = opened(Encounter.from_text(DUEL).page(), "#1")
    assert page.locator("#sections option").all_inner_texts() == ["Setting up", "Round 1", "Round 2"]
    expect(page.locator("#ticks a")).to_have_count(1)
    page.keyboard.press("/")
    page.keyboard.type("fall")
    expect(page.locator("#found")).to_have_text("1 found")
    page.keyboard.press("Enter")
    expect(page.locator("#ruling h2 .badge")).to_have_text(["† fall", "■ end"])
    page.select_option("#sections", label="Round 1")
    expect(page.locator("#position")).to_have_text("5 / 8")


def test_a_page_opens_on_a_ruling_unless_a_record_is_chosen(opened):
    game = Encounter.from_text(COVER)
    expect(opened(game.page()).locator("#position")).to_have_text("11 / 11")
    expect(opened(game.page(at=6)).locator("#position")).to_have_text("6 / 11")


def test_the_keyboard_keeps_its_place(opened):
    page = opened(Encounter.from_text(COVER).page(), "#11")
    page.evaluate("byId('ruling').scrollTop = 50")
    page.locator("#list a[href='#9']").press("Enter")
    expect(page.locator("#list a[aria-current][href='#9']")).to_be_focused()
    assert page.evaluate("byId('ruling').scrollTop") == 0
    page.click("#previous")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")


def test_a_what_if_stands_beside_the_original_with_its_changes_marked(opened, turnlog, played):
    turnlog("whatif", played(COVER), "--replace", 6, "Gunner: initiative total=27", "--html", "w.html")
    page = opened(Path("w.html").read_text("utf-8"), "#11")
    expect(page.locator("#ruling .differs").first).to_contain_text("Runner is safe")
    expect(page.locator("#original-ruling .differs").first).to_contain_text("4 short of wall")
    assert page.locator("#list .mark-changed").count() == 2 and page.locator("#original-map .token").count() == 3
