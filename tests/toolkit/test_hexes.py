from itertools import pairwise
from math import dist

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnlog.toolkit.hexes import HexGrid, label, parse_label

LAYOUTS = ("even-q", "odd-q", "even-r", "odd-r")
# Steps in column and row, clockwise from north or northeast.
LOWER = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)]
HIGHER = [(0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1)]
RIGHT = [(1, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (0, -1)]
LEFT = [(0, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
FROM_EVEN_AND_ODD = {
    "even-q": (LOWER, HIGHER),
    "odd-q": (HIGHER, LOWER),
    "even-r": (RIGHT, LEFT),
    "odd-r": (LEFT, RIGHT),
}

hexes = st.tuples(st.integers(-30, 30), st.integers(-30, 30))
grids = st.sampled_from(LAYOUTS).map(HexGrid)
quick = settings(derandomize=True, deadline=None)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("at", [(4, 4), (5, 5), (4, 5), (5, 4), (0, 0), (-1, -1), (-2, -3), (-3, 2)])
def test_all_six_neighbours_from_both_parities(layout, at):
    steps = FROM_EVEN_AND_ODD[layout][at[layout.endswith("r")] % 2]
    assert HexGrid(layout).neighbours(at) == [(at[0] + across, at[1] + down) for across, down in steps]


def test_faces_are_named_clockwise():
    assert HexGrid("even-q").directions == ("north", "northeast", "southeast", "south", "southwest", "northwest")
    assert HexGrid("odd-r").directions == ("northeast", "east", "southeast", "southwest", "west", "northwest")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_distance_and_within_agree_with_walking(layout):
    grid, reached = HexGrid(layout), {(-1, 0): 0}
    for steps in range(1, 6):
        reached = {there: steps for at in reached for there in grid.neighbours(at)} | reached
    assert {at: grid.distance((-1, 0), at) for at in grid.within((-1, 0), 5)} == reached


@quick
@given(grids, hexes, hexes)
def test_a_line_is_a_shortest_unbroken_way(grid, start, end):
    line = list(grid.line(start, end))
    assert (line[0], line[-1], len(line)) == (start, end, grid.distance(start, end) + 1)
    assert all(there in grid.neighbours(here) for here, there in pairwise(line))
    assert list(grid.line(end, start)) == line[::-1]


@quick
@given(grids, hexes, hexes)
def test_the_face_toward_a_hex_shortens_the_way(grid, start, end):
    after = grid.neighbour(start, grid.face_toward(start, end))
    assert start == end or grid.distance(after, end) == grid.distance(start, end) - 1


@quick
@given(grids, hexes)
def test_drawn_neighbours_are_one_apart_and_share_two_corners(grid, at):
    for there in grid.neighbours(at):
        assert dist(grid.centre(at), grid.centre(there)) == pytest.approx(1)
        assert sum(dist(one, other) < 1e-9 for one in grid.corners(at) for other in grid.corners(there)) == 2


@quick
@given(st.tuples(st.integers(-200, 200), st.integers(-200, 200)))
def test_a_label_reads_back(at):
    assert parse_label(label(at)) == at


@pytest.mark.parametrize(
    ("text", "at"), [("0504", (5, 4)), ("120007", (120, 7)), ("3,4", (3, 4)), ("-01-02", (-1, -2))]
)
def test_the_ways_to_write_a_hex(text, at):
    assert parse_label(text) == at


@pytest.mark.parametrize("text", ["", "504", "05040", "north", "1.2.3"])
def test_anything_else_is_not_a_hex(text):
    with pytest.raises(ValueError, match="is not a hex"):
        parse_label(text)
