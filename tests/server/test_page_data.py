"""What the page is sent: pictures, cards, previews and trials."""

import base64
import io
import sys
from urllib.parse import urlsplit

import httpx
import pytest
from PIL import Image

from support.serving import Client, ok
from turnlog.script import examples
from turnlog.server import network

ROOMS = """map rooms.png across=10 picture=yes
wall 5,0 5,2
door Gate 5,2 5,3
wall 5,3 5,4
add Ann side=party class=wizard level=3 spells="Burning Hands",Shield at=1,2 initiative=20
add Orc like=Orc at=8,2 initiative=1
start"""


@pytest.fixture
def rooms(empty):
    picture = io.BytesIO()
    Image.new("RGB", (500, 200), "white").save(picture, "PNG")
    ok(empty.put("files/rooms.png", content=picture.getvalue()))
    ok(empty.post("start", json={"script": f"use srd5\n{ROOMS}"}))
    return empty


def brightness(client, *squares):
    address = ok(client.get("view"))["picture"]["address"]
    picture = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("L")
    step = picture.width / 10
    return [round(picture.getpixel(((x + 0.5) * step, (y + 0.5) * step)) / 255) for x, y in squares]


def test_a_room_that_the_party_cannot_see_is_not_in_their_picture(rooms):
    ann = rooms.seat("Kim", "Ann")
    assert brightness(rooms, (1, 1), (8, 2)) == [1, 1]
    assert brightness(ann, (1, 1), (8, 2), (6, 0)) == [1, 0, 0]
    assert "rooms.png" not in ann.get("view").text
    ok(rooms.act("set Gate open=yes"))
    assert brightness(ann, (8, 2), (6, 0)) == [1, 0]
    version = ok(ann.get("view"))["picture"]["version"]
    assert ok(ann.get("view", params={"have": version}))["picture"] == {"version": version, "address": None}


def test_a_map_takes_the_place_of_the_last(rooms):
    ok(rooms.act("map rooms.png across=20 replace=yes"))
    assert ok(rooms.get("view"))["picture"] is None
    assert rooms.act("Ann: open Gate").status_code == 200 and rooms.records()[-1]["refused"]
    assert not ok(rooms.act("Ann: move to=6,2"))["refused"]
    assert "across=N" in rooms.act("map rooms.png").json()["error"]


def test_a_map_with_no_picture_is_shown_by_its_walls(rooms):
    wall = [{"x": 0, "y": 0}, {"x": 4, "y": 0}]
    plan = {"resolution": {"map_size": {"x": 10, "y": 4}}, "line_of_sight": [wall], "image": ""}
    ok(rooms.put("files/bare.dd2vtt", json=plan))
    ok(rooms.act("map bare.dd2vtt picture=yes replace=yes"))
    assert ok(rooms.get("view"))["picture"] is None


def test_only_cards_that_fit_are_offered(rooms):
    def fitting():
        return {each["title"]: each for each in ok(rooms.get("view"))["actor"]["cards"] if each["fits"]}

    assert fitting()["Burning Hands"]["detail"] == "DC 10 Dex, 3d6 fire, 15 ft cone"
    assert not {"Shield", "Unarmed", "Death save"} & fitting().keys()
    ok(rooms.act("Ann: dodge"))
    assert "Burning Hands" not in fitting()


def test_a_preview_and_a_trial_record_nothing(rooms):
    before, ann = rooms.records(), rooms.seat("Kim", "Ann")
    assert ok(ann.post("preview", json={"line": "Ann: move to=3,2"}))["notes"] == [["10 feet", ""]]
    assert ok(ann.post("preview", json={"line": "Orc: end"}))["isTheGms"]
    added = ok(rooms.post("trial", json={"like": "Dire Wolf", "count": 2}))["added"]
    assert [(each["name"], each["gauges"][0]["value"]) for each in added] == [("Dire Wolf 1", 37), ("Dire Wolf 2", 37)]
    assert rooms.records() == before


@pytest.mark.parametrize("example", examples.bundled())
def test_every_example_has_a_page_for_the_gm_and_for_a_player(empty, example):
    ok(empty.post("start", json={"example": example}))
    for actor in ok(empty.get("view"))["actors"][:2]:
        assert ok(empty.get("view", params={"actor": actor}))["actor"]["cards"]
        assert ok(empty.get("view", params={"as": actor}))["actor"]["cards"]


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_phones_are_let_in_only_when_the_gm_asks(gm, ann, monkeypatch):
    monkeypatch.setattr(network, "own_address", lambda: "127.0.0.2")
    url = f"http://127.0.0.2:{urlsplit(gm.url).port}"
    with Client(url, ann.token) as phone:
        with pytest.raises(httpx.ConnectError):
            phone.get("view")
        assert ok(gm.post("network")) == {"isOpen": True, "url": url}
        assert ok(phone.get("view"))["seat"] == "Kim"
    assert ok(gm.post("invitations", json={"tokens": [ann.token, "lost"]}))["Kim"]["link"] == f"{url}/#{ann.token}"
