import pytest

from turnlog import Encounter

ROAD = "use wish\nplace Gate\nplace Tower\nlink Gate Tower maneuvers=6\nadd Hero at=Gate\n"


def gap(game, one, other):
    return game.ask(f"range {one} {other}")["maneuvers"]


def test_actors_with_no_position_start_together():
    assert gap(Encounter.from_text("use wish\nadd A\nadd B"), "A", "B") == 0


def test_they_start_at_the_first_place_on_the_ground_if_there_is_one():
    game = Encounter.from_text("use wish\nplace Roof access=air\nplace Street\nadd A")
    assert game.ask("actor A")["at"] == "Street"


def test_each_actor_added_near_another_stands_in_a_direction_of_their_own():
    game = Encounter.from_text(ROAD + "add A near=Hero maneuvers=2\nadd B near=Hero maneuvers=3\nadd C near=Hero")
    assert [gap(game, "A", other) for other in ("Hero", "B", "C", "Tower")] == [2, 5, 3, 8]


def test_those_added_with_one_line_stand_together():
    game = Encounter.from_text(ROAD + "add Mook count=3 near=Hero maneuvers=2")
    assert (gap(game, "Mook1", "Mook3"), gap(game, "Hero", "Mook3")) == (0, 2)


def test_set_can_put_someone_part_of_the_way_along_a_link_and_in_the_air():
    game = Encounter.from_text(ROAD + "set Hero near=Gate toward=Tower maneuvers=2 aloft=1")
    assert (gap(game, "Hero", "Gate"), gap(game, "Hero", "Tower")) == (3, 5)
    assert [game.ask("actor Hero")[field] for field in ("near", "toward", "maneuvers", "aloft")] == [
        "Gate",
        "Tower",
        2,
        1,
    ]
    game.declare("set Hero aloft=0")
    assert gap(game, "Hero", "Gate") == 2
    game.declare("set Hero at=Tower")
    assert gap(game, "Hero", "Gate") == 6


def test_a_spot_outlasts_the_actor_that_it_was_counted_from():
    game = Encounter.from_text(ROAD + "add A near=Hero maneuvers=2\nadd B near=A maneuvers=2\nremove A")
    assert gap(game, "Hero", "B") == 4


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("add A at=Gate near=Hero", "wish.range"),
        ("add A maneuvers=2", "wish.range"),
        ("add A at=3,4", "wish.tape"),
        ("place Well at=3,4", "wish.tape"),
        ("set Gate at=3,4", "wish.tape"),
        ("add A near=Gate toward=Tower maneuvers=7", "wish.route"),
        ("add A at=Gaet", "core.name"),
        ("place Hero", "core.name"),
    ],
)
def test_a_position_that_makes_no_sense_is_refused(line, rule):
    assert Encounter.from_text(ROAD).declare(line).refused.rule == rule
