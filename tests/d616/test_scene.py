import json

from turnlog import Backdrop, Encounter, Line, Token
from turnlog_d616.movement import Moved
from turnlog_d616.scene import scene


def shapes(fight, events=()):
    drawn = scene(fight.look(), events)
    return [shape for each in drawn for shape in (each.shapes if isinstance(each, Backdrop) else [each])]


def lines(fight, style, events=()):
    return [shape.points for shape in shapes(fight, events) if isinstance(shape, Line) and shape.style == style]


def test_walls_run_between_corners_and_moves_between_centres():
    fight = Encounter.from_text("use d616\nadd A at=0,0\nwall 2,0 2,1.5\ndoor Gate 2,2 2,3 open=yes")
    assert (lines(fight, "wall"), lines(fight, "open-door")) == ([((2, 0), (2, 1.5))], [((2, 2), (2, 3))])
    moved = Moved("A", (0, 0), 2, (1, 1), ((0, 1),), 0, "run", 5, 0, False)
    assert lines(fight, "path", [moved]) == [((1.5, 1.5), (0.5, 1.5), (0.5, 0.5))]


def test_characters_without_a_space_still_get_one_token_each():
    fight = Encounter.from_text("use d616\nadd A at=0,0\nadd Mook count=3\ndistance A Mook1 spaces=4")
    assert len({shape.at for shape in shapes(fight) if isinstance(shape, Token)}) == 4
    assert len(lines(fight, "link")) == 1


def test_walls_outside_a_maps_picture_are_drawn_only_when_someone_is_outside_it(tmp_path):
    walls = [[{"x": x, "y": 0}, {"x": x, "y": 2}] for x in (1, 50)]
    (tmp_path / "m.uvtt").write_text(json.dumps({"resolution": {"map_size": {"x": 5, "y": 5}}, "line_of_sight": walls}))
    (tmp_path / "m.turns").write_text("use d616\nmap m.uvtt\nadd A at=2,2")
    fight = Encounter.from_script(tmp_path / "m.turns")
    assert len(lines(fight, "wall")) == 1
    fight.declare("push A to=49,1")
    assert len(lines(fight, "wall")) == 2
