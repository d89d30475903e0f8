from math import dist

import pytest

from turnlog import Backdrop, Encounter, Mark, Token
from turnlog_wish.scene import scene


def shapes(script, viewer=None):
    drawn = scene(Encounter.from_text(script).look(viewer=viewer), [])
    return [shape for each in drawn for shape in (each.shapes if isinstance(each, Backdrop) else [each])]


def tokens(script):
    return {shape.name: shape.at for shape in shapes(script) if isinstance(shape, Token)}


def test_an_actor_is_drawn_on_their_marker_along_a_link():
    at = tokens("use wish\nplace A\nplace B\nlink A B maneuvers=5\nadd X at=A\nadd Y near=A toward=B maneuvers=2")
    assert dist(at["X"], at["Y"]) == pytest.approx(2, abs=0.05)


def test_those_added_near_one_actor_are_drawn_apart():
    at = tokens("use wish\nadd Hub\n" + "".join(f"add Spoke{n} near=Hub maneuvers=2\n" for n in range(6)))
    assert min(dist(at[one], at[other]) for one in at for other in at if one != other) > 1


def test_a_way_of_a_million_maneuvers_is_a_few_shapes():
    assert len(shapes("use wish\nplace A\nplace B\nlink A B maneuvers=1000000\nadd X near=A maneuvers=1000000")) < 20


def test_no_markers_lead_to_a_hidden_actor():
    script = "use wish\nadd Hero\nadd Lurker near=Hero maneuvers=3 hidden=yes"
    assert any(isinstance(shape, Mark) for shape in shapes(script))
    assert [type(shape) for shape in shapes(script, "Hero")] == [Token]


def test_under_the_tape_the_units_are_feet():
    assert tokens("use wish tracking=tape\nadd Hero at=30,-12.5") == {"Hero": (30, -12.5)}
