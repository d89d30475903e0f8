import pytest

from hexcrawl.trek import field, sheet, trek

GUIDE = "Ranger: duty navigator"


def finding(*lines, **more):
    return trek(GUIDE, *lines, on="navigation", **more)


def total(game, how):
    return field(game.declare(f"Party: travel north {how}"), "navigated", "total")


@pytest.mark.parametrize(
    ("terrain", "dc"),
    {
        "desert": 12,
        "sparse-forest": 14,
        "forest": 16,
        "dense-forest": 18,
        "hills": 14,
        "jungle": 16,
        "moor": 14,
        "mountains": 16,
        "plains": 12,
        "swamp": 15,
        "tundra": 12,
    }.items(),
)
def test_the_dc_is_the_terrains_and_two_more_when_trackless(terrain, dc):
    record = finding(terrain=terrain).declare(f"Party: travel north total={dc + 2}")
    assert field(record, "navigated", "dc", "success") == (dc + 2, True)


@pytest.mark.parametrize("kind", ["highway", "road", "trail", "trail repair=worn"])
def test_a_road_or_known_trail_needs_no_check(kind):
    assert not finding(f"route 0505 0501 kind={kind}").declare("Party: travel north").event("navigated")


@pytest.mark.parametrize(("trail", "dc"), [("repair=poor", 10), ("known=no", 12), ("hidden=15", 14)])
def test_other_trails_need_one(trail, dc):
    assert field(finding(f"route 0505 0501 kind=trail {trail}").declare("Party: travel n"), "navigated", "dc") == dc


@pytest.mark.parametrize(
    ("line", "how", "expected"),
    [
        ("weather clear", "pace=slow dice=3,15", 15),
        ("weather clear", "pace=exploration dice=3,15", 15),
        ("weather clear", "pace=fast dice=15", 10),
        ("weather poor-visibility", "dice=3,15", 3),
        ("weather poor-visibility", "pace=slow dice=9", 9),
        ("set Ranger exhaustion=1", "dice=3,15", 3),
    ],
)
def test_pace_weather_and_exhaustion_bear_on_the_check(line, how, expected):
    assert total(finding(line), how) == expected


def test_a_second_navigator_gives_advantage_to_the_better_one():
    game = finding("Druid: duty navigator", cast=("Ranger survival=1", "Druid survival=4"))
    assert total(game, "dice=3,15") == 19


def test_without_a_navigator_or_without_duties_the_check_is_at_nothing():
    assert total(trek(on="navigation", cast=("Ranger survival=5",)), "dice=9") == 9
    assert total(finding(options="duties=no", cast=("Ranger survival=5",)), "dice=9") == 9


@pytest.mark.parametrize(
    ("face", "at"), [(1, "0404"), (4, "0404"), (5, "0504"), (6, "0504"), (7, "0604"), (10, "0604")]
)
def test_the_veer_table(face, at):
    game = finding(f"Party: travel north dice=1 dice.veer={face}")
    assert sheet(game, "at", "believed", "lost") == (at, "0504", True)


@pytest.mark.parametrize(("second", "veer"), [(1, 1), (5, 1), (10, 2)])
def test_a_later_failure_can_widen_the_veer_but_not_lessen_it(second, veer):
    game = finding(f"Party: travel north watches=2 dice=1,1 dice.veer=8,{second}")
    assert sheet(game, "veer") == veer


LOST = "Party: travel north dice=1 dice.veer=8"


def test_a_later_success_reveals_that_they_are_lost_but_not_where():
    game = finding(LOST, "Party: travel north total=23")
    assert sheet(game, "lost", "knows-lost", "veer", "at", "believed") == (True, True, 0, "0603", "0503")


def test_ten_over_the_dc_finds_the_true_course():
    assert sheet(finding(LOST, "Party: travel north total=24"), "lost", "at", "believed") == (False, "0603", "0603")


@pytest.mark.parametrize(
    ("result", "expected"), [(9, (1, "0504")), (10, (0, "0504")), (23, (0, "0504")), (24, (0, "0604"))]
)
def test_orienting_finds_the_compass_and_then_the_course(result, expected):
    assert sheet(finding(LOST, f"Party: orient total={result} dice.veer=5"), "veer", "believed") == expected


def test_a_known_place_puts_them_right_and_a_strange_one_does_not():
    assert sheet(finding("location Mill at=0604 familiar=yes", LOST), "lost", "believed") == (False, "0604")
    assert sheet(finding("location Mill at=0604 visible=yes", LOST), "lost", "believed") == (True, "0504")


def test_a_lost_party_arrives_where_it_only_believes_its_destination_to_be():
    record = finding().declare("Party: travel to=0504 dice=1 dice.veer=8")
    assert field(record, "arrived", "really", "at") == (False, "0604")


def test_following_a_river_needs_no_check_and_stops_at_its_end():
    game = finding("route 0506 0505 0604 0704 kind=river")
    record = game.declare("Party: travel follow=river watches=6")
    assert (record.event("navigated"), sheet(game, "at")) == (None, "0704")
    assert field(record, "stopped", "cause") == "the end of the river"


@pytest.mark.parametrize("how", ["upstream=yes", "south", "to=0506"])
def test_a_river_can_be_followed_the_other_way(how):
    assert sheet(finding("route 0506 0505 0604 kind=river", f"Party: travel follow=river {how}"), "at") == "0506"


def test_a_visible_landmark_is_followed_without_a_check():
    record = finding("location Spire at=0501 visible=yes").declare("Party: travel follow=spire")
    assert (record.event("navigated"), field(record, "travelled", "at")) == (None, "0504")


@pytest.mark.parametrize(
    ("lines", "allowed"),
    [
        (["location Spire at=0501"], False),
        (["location Spire at=0510 visible=yes"], True),
        (["set Party at=0504", "location Spire at=0510 visible=yes"], False),
        (["set Party at=0504", "hex 0510 terrain=mountains", "location Spire at=0510 visible=yes"], True),
    ],
)
def test_a_landmark_must_be_visible_through_the_haze(lines, allowed):
    assert (finding(*lines).declare("Party: travel follow=Spire").refused is None) == allowed


def test_setting_the_hex_moves_the_belief_too_unless_the_party_is_lost():
    assert sheet(finding("set Party at=0202"), "believed", "lost") == ("0202", False)
    assert sheet(finding("set Party at=0202 lost=yes"), "believed", "lost") == ("0505", True)
    assert sheet(finding(LOST, "set Party lost=no"), "believed", "veer") == ("0604", 0)


def test_the_gm_can_waive_the_check():
    assert not finding().declare('Party: travel north waive=hexcrawl.navigation reason="a guide"').event("navigated")
