"""Whole evenings at the table, by taps alone: a GM at a laptop, and players on phones."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from support import ROOT
from support.browsing import drag, go, main_button, press, require_usable, settle, square, token, unfold


def add_monsters(gm, name, count, hidden=False):
    press(gm, "+ Monsters")
    gm.get_by_label("Search").fill(name.lower())
    gm.locator(".found").get_by_role("button", name=name, exact=True).click()
    gm.get_by_label("How many").fill(str(count))
    gm.get_by_label("Hidden from the players").set_checked(hidden)
    expect(gm.locator("#dialog .gauges")).to_contain_text("HP")
    press(gm, "Add", "#dialog")


def place(gm, name, x, y):
    expect(gm.locator("#hint")).to_contain_text(f"place {name},")
    settle(gm)
    gm.mouse.click(*square(gm, x, y))
    expect(gm.locator("#story")).to_contain_text(f"{name}'s at from none to {x},{y}")


def test_a_fight_is_prepared_and_played(table, tmp_path):
    gm = table.serve().gm()
    expect(gm.get_by_role("button", name="World of Darkness")).to_be_visible()
    require_usable(gm)
    press(gm, "Fifth edition")

    Image.new("RGB", (700, 560), "green").save(tmp_path / "crypt.png")
    press(gm, "+ Map or file")
    gm.get_by_label("A file", exact=True).set_input_files(tmp_path / "crypt.png")
    gm.get_by_label("Squares across").fill("14")
    press(gm, "Use this map")
    expect(gm.locator("#map image")).to_have_attribute("width", "14")
    press(gm, "Wall")
    for corner in ((8.5, -0.5), (8.5, 10.5)):
        gm.mouse.click(*square(gm, *corner))
    expect(gm.locator("#story")).to_contain_text("A wall runs through (9,0) and (9,11)")
    gm.keyboard.press("Escape")

    press(gm, "+ Character")
    gm.get_by_label("Name", exact=True).fill("Old Meg")
    for label, choice in (("Class", "Wizard"), ("Level", "5"), ("Spells", "Fire Bolt"), ("Spells", "Burning Hands")):
        gm.get_by_label(label, exact=True).select_option(label=choice)
    gm.get_by_label("Intelligence", exact=True).fill("18")
    expect(gm.locator("#dialog")).to_contain_text("+7 to hit, 2d10 fire")
    require_usable(gm)
    press(gm, "Add", "#dialog")
    place(gm, "Old Meg", 1, 2)

    (tmp_path / "party.csv").write_text("Name,Side,Armor Class,Hit Points\nBob,party,15,90\n")
    press(gm, "+ Map or file")
    gm.get_by_label("A file", exact=True).set_input_files(tmp_path / "party.csv")
    expect(gm.locator("#dialog .gauges")).to_contain_text("90/90")
    press(gm, "Bring it in")
    place(gm, "Bob", 3, 2)
    add_monsters(gm, "Dire Wolf", 1)
    place(gm, "Dire Wolf 1", 6, 6)
    add_monsters(gm, "Dire Wolf", 1, hidden=True)
    place(gm, "Dire Wolf 2", 11, 2)
    expect(gm.locator("#map .piece.hidden")).to_have_count(1)
    drag(gm, token(gm, "Dire Wolf 1"), square(gm, 4.5, 2.5))
    expect(gm.locator("#story")).to_contain_text("from 6,6 to 4,2")

    press(gm, "Players")
    gm.get_by_label("Player", exact=True).fill("Pat")
    gm.get_by_role("checkbox", name="Old Meg").check()
    press(gm, "Make a seat")
    expect(gm.get_by_alt_text("Pat's link as a QR code")).to_be_visible()
    meg = table.open(gm.get_by_label("Pat's link", exact=True).input_value())
    press(gm, "Close", "#dialog")
    main_button(gm, "Start the fight")
    while table.api("view")["up"] != ["Old Meg"]:
        main_button(gm, "Next turn")

    expect(meg.locator("#turn")).to_have_text("Your turn")
    expect(meg.locator("#gauges")).to_contain_text("30 ft")
    assert "Dire Wolf 2" not in meg.content()
    require_usable(meg)
    press(meg, "Burning Hands")
    meg.touchscreen.tap(*square(meg, 4, 2))
    expect(meg.locator("#form output")).to_contain_text("Catches your own: Bob")
    expect(meg.locator("#map .marked")).to_have_count(1)
    require_usable(meg)
    press(meg, "Cancel")
    meg.touchscreen.tap(*square(meg, 1, 4))
    expect(meg.locator("#form output")).to_contain_text("10 feet")
    go(meg)
    expect(meg.locator("#gauges")).to_contain_text("20 ft")
    meg.touchscreen.tap(*token(meg, "Dire Wolf 1"))
    expect(meg.locator("#form")).to_contain_text("Fire Bolt")
    go(meg)
    expect(meg.locator("#latest .die").first).to_be_visible()
    unfold(meg, "Saves, skills and dice")
    press(meg, "Arcana")
    expect(gm.locator("#story")).to_contain_text(re.compile("arcana", re.IGNORECASE))
    main_button(meg, "End turn")

    gm.locator("#order button", has_text="Bob").click()
    expect(gm.locator("#who")).to_have_text("Bob")
    gm.get_by_label("Amount").fill("7")
    press(gm, "Hurt")
    expect(gm.locator("#gauges")).to_contain_text("83/90")
    settle(gm)
    gm.get_by_label("Add a condition").select_option("poisoned")
    expect(gm.locator("#gauges .effect")).to_have_text("poisoned")
    require_usable(gm)
    settle(gm)
    gm.locator("#who").click()
    gm.keyboard.press("Control+z")
    expect(meg.locator("#notices")).to_contain_text("The GM has amended the game")
    assert table.api("state")["actors"]["Bob"]["hp"] == 83
    assert not table.api("state")["actors"]["Bob"].get("effects")

    table.api("act", line='hurt "Dire Wolf 1" 99\nhurt "Dire Wolf 2" 99')
    main_button(gm, "Another fight")
    add_monsters(gm, "Goblin", 2)
    place(gm, "Goblin 1", 5, 5)
    place(gm, "Goblin 2", 6, 5)
    main_button(gm, "Start the fight")
    expect(meg.locator("#order")).to_contain_text("Goblin 2")
    assert [each["line"] for each in table.api("records") if each["refused"]] == []


def test_the_road_leads_to_a_fight_and_back(table):
    script = """use hexcrawl
    use srd5
    region from=0101 to=1010 terrain=plains
    add Ann side=party class=fighter level=5 weapons=longsword
    wandering Wolves like=Wolf number=1"""
    table.serve().api("start", script=script)
    gm = table.gm()
    main_button(gm, "Set out")
    main_button(gm, "Travel")
    expect(gm.locator("#form")).to_be_visible()
    x, y = token(gm, "Party")
    gm.mouse.click(x + 60, y + 35)
    go(gm)
    assert table.api("records")[-1]["action"] == "travel"
    if table.api("view")["gm"]["next"]["label"] != "Fight":
        table.api("act", line="Party: travel north dice.encounter=1")
    main_button(gm, "Fight")
    wolf = next(name for name in table.api("view")["actors"] if name != "Ann")
    table.api("act", line=f'hurt "{wolf}" 99')
    main_button(gm, "Back to the road")
    expect(gm.locator("#next")).to_have_text("Travel")
    gm.locator("#order button", has_text="Ann").click()
    expect(gm.locator("#gauges")).to_contain_text("HP")


@pytest.mark.parametrize(
    "example", ["d616/skirmish", "wod/ambush", "woa/skirmish", "wish/ambush", "fengshui/dodge", "objectives/ritual"]
)
def test_each_game_has_cards_for_whoever_is_up(table, example):
    table.serve().api("start", example=example)
    gm = table.gm()
    while not table.api("view")["up"]:
        main_button(gm, table.api("view")["gm"]["next"]["label"])
    player, before = table.player(table.api("view")["up"][0]), len(table.lines())
    expect(player.locator("#turn")).to_contain_text("Your")
    player.locator("#cards .cards button:visible").first.click()
    for chips in player.locator("#form .chips:visible").all():
        if not chips.locator("[aria-pressed=true]").count():
            chips.locator("button").first.click()
    if player.locator("#form .go .main").is_disabled():
        x, y = token(player, table.api("view")["up"][0])
        player.touchscreen.tap(x + 24, y)
    require_usable(player)
    go(player)
    assert len(table.lines()) > before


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
    go(thief)
    assert table.lines()[-1] == "Thief: move Hall"
    table.api("act", line="Thief: hand-over Guard\nGuard: hand-over Thief")
    expect(thief.locator("#story")).to_contain_text("Guard hands over")
    thief.touchscreen.tap(*token(thief, "Guard"))
    go(thief)
    expect(thief.locator("#latest")).to_contain_text("Thief rolls")


def test_a_hexcrawl_player_chooses_a_duty_and_a_heading(table):
    gm = table.serve().gm()
    press(gm, "Crossing")
    expect(gm.locator("#playing")).to_be_visible()
    guide = table.player("Guide")
    press(guide, "Guide", "#who")
    press(guide, "Duty", "#cards")
    press(guide, "navigator", "#form")
    go(guide)
    x, y = token(guide, "Party")
    guide.touchscreen.tap(x + 26, y - 15)
    go(guide)
    duty, travel = table.api("records")[-2:]
    assert (duty["line"], travel["action"], travel["refused"]) == ("Guide: duty navigator", "travel", None)
    require_usable(guide)
