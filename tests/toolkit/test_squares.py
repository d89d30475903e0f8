from fractions import Fraction
from itertools import pairwise, product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from turnlog import InputError
from turnlog.toolkit import squares

quick = settings(derandomize=True, deadline=None, max_examples=200)
HALF = Fraction(1, 2)

spaces = st.tuples(st.integers(-7, 7), st.integers(-7, 7))
wide_spaces = st.tuples(st.integers(-90, 90), st.integers(-90, 90))
# Halves put walls through centres and in line with them; whole numbers put them on corners.
near = st.builds(Fraction, st.integers(-16, 16), st.sampled_from([1, 2, 2, 3, 10]))
anywhere = near | st.integers(-100, 100).map(Fraction) | st.integers(-(10**9), 10**9).map(Fraction)
corners = st.tuples(near, near) | st.tuples(anywhere, anywhere)
walls = st.tuples(corners, corners) | corners.map(lambda corner: (corner, corner))


def centre(square):
    return square[0] + HALF, square[1] + HALF


def lies_on(point, start, end):
    if start == end:
        return point == start
    axis = 0 if start[0] != end[0] else 1
    share = (point[axis] - start[axis]) / (end[axis] - start[axis])
    return 0 <= share <= 1 and point == tuple(a + share * (b - a) for a, b in zip(start, end, strict=True))


def meet(a, b, c, d):
    """Solves for the crossing point, where the code under test compares signs."""
    determinant = (b[0] - a[0]) * (d[1] - c[1]) - (b[1] - a[1]) * (d[0] - c[0])
    if not determinant:
        return lies_on(a, c, d) or lies_on(b, c, d) or lies_on(c, a, b) or lies_on(d, a, b)
    share = ((c[0] - a[0]) * (d[1] - c[1]) - (c[1] - a[1]) * (d[0] - c[0])) / determinant
    return 0 <= share <= 1 and lies_on((a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])), c, d)


def clipped(start, end, square):
    """The first and last share of the line that lie in a closed square, or None."""
    first, last = Fraction(0), Fraction(1)
    for a, b, low in zip(centre(start), centre(end), square, strict=True):
        if a == b and not low < a < low + 1:
            return None
        if a != b:
            enters, leaves = sorted(((low - a) / (b - a), (low + 1 - a) / (b - a)))
            first, last = max(first, enters), min(last, leaves)
    return (first, last) if first <= last else None


@quick
@given(spaces, spaces, walls)
@example((0, 0), (2, 2), ((1, 1), (1, 1)))
@example((0, 0), (4, 0), ((5, HALF), (9, HALF)))
@example((0, 0), (4, 0), ((4 + HALF, HALF), (9, HALF)))
@example((0, 0), (0, 0), ((0, 0), (1, 1)))
@example((-1, -1), (-3, -3), ((-1, -1), (-1, 5)))
def test_a_line_touches_a_wall_when_they_share_a_point_whichever_way_either_runs(start, end, wall):
    expected = meet(centre(start), centre(end), *(tuple(map(Fraction, corner)) for corner in wall))
    for line, ends in product([(start, end), (end, start)], [wall, wall[::-1]]):
        assert squares.touches(*line, squares.segment(*ends)) == expected


@quick
@given(spaces | wide_spaces, spaces | wide_spaces, st.lists(walls, min_size=5, max_size=10))
def test_the_cells_along_a_line_hold_every_wall_that_it_touches(start, end, drawn):
    segments = [squares.segment(*wall) for wall in drawn]
    touched = [wall for wall in segments if squares.touches(start, end, wall)]
    found = [
        wall
        for wall in touched
        if set(squares.cells_of(wall)) & set(squares.cells_along(start, end, squares.scale_of(wall)))
    ]
    assert found == touched


@quick
@given(wide_spaces, wide_spaces, st.integers(0, 12), corners)
def test_a_wall_that_only_ends_on_a_line_is_touched_and_found(start, end, twelfths, other_end):
    point = tuple(a + (b - a) * twelfths / 12 for a, b in zip(centre(start), centre(end), strict=True))
    for wall in (squares.segment(point, other_end), squares.segment(point, point)):
        assert squares.touches(start, end, wall)
        assert set(squares.cells_of(wall)) & set(squares.cells_along(start, end, squares.scale_of(wall)))


@quick
@given(walls)
def test_even_a_vast_wall_is_filed_in_few_cells(wall):
    assert 1 <= len(squares.cells_of(squares.segment(*wall))) <= 40


@settings(quick, max_examples=60)
@given(spaces, spaces)
@example((0, 0), (3, 1))
@example((2, 2), (-2, -2))
@example((1, 1), (1, 1))
def test_crossed_and_grazed_squares_match_clipping_the_line_to_each_square(start, end):
    xs, ys = (range(min(pair) - 1, max(pair) + 2) for pair in zip(start, end, strict=True))
    inside = {}
    for square in product(xs, ys):
        shares = clipped(start, end, square)
        expected = None if shares is None else "corner" if shares[0] == shares[1] else "inside"
        assert squares.contact(start, end, square) == squares.contact(end, start, square) == expected
        if expected == "inside" and square not in (start, end):
            inside[square] = shares
    assert squares.crossed(start, end) == sorted(inside, key=inside.get)


@quick
@given(wide_spaces, wide_spaces)
def test_a_line_crosses_the_same_squares_from_either_end(start, end):
    assert squares.crossed(start, end) == squares.crossed(end, start)[::-1]


@quick
@given(wide_spaces, wide_spaces)
def test_a_straight_path_arrives_in_the_fewest_steps_and_diagonals(start, end):
    path = [start, *squares.straight_path(start, end)]
    assert path[-1] == end
    assert [squares.gap(*step) for step in pairwise(path)] == [1] * squares.gap(start, end)
    diagonals = sum(a[0] != b[0] and a[1] != b[1] for a, b in pairwise(path))
    assert diagonals == min(abs(end[0] - start[0]), abs(end[1] - start[1]))


@settings(quick, max_examples=60)
@given(st.sets(spaces, min_size=30, max_size=90), spaces, st.sampled_from([(1, 1), (2, 3)]), st.integers(0, 12))
def test_paths_cost_what_relaxing_every_step_finds(blocked, goal, costs, limit):
    def can_step(here, there):
        return there not in blocked

    def cost(here, there):
        return costs[here[0] != there[0] and here[1] != there[1]]

    best, changed = {(0, 0): 0}, [(0, 0)]
    while changed:
        here = changed.pop(0)
        for there in squares.around(here):
            if can_step(here, there) and best[here] + cost(here, there) < best.get(there, limit + 1):
                best[there] = best[here] + cost(here, there)
                changed.append(there)
    path = squares.shortest_path((0, 0), goal, can_step, limit, costs)
    steps = list(pairwise([(0, 0), *(path or [])]))
    assert (None if path is None else sum(cost(*step) for step in steps)) == best.get(goal)
    assert all(can_step(*step) and squares.gap(*step) == 1 for step in steps)


def test_a_hopeless_search_stops_with_a_message_that_names_its_limit(monkeypatch):
    monkeypatch.setattr(squares, "SEARCH_LIMIT", 1000)
    with pytest.raises(InputError, match="limit of 1,000 squares"):
        squares.shortest_path((0, 0), (5, 5), lambda here, there: there != (5, 5), 10**9)
