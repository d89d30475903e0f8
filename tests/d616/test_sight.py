import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnlog import Encounter
from turnlog.toolkit import squares


def game(*lines, options=""):
    return Encounter.from_text("\n".join([f"use d616 {options}", "seed 1", *lines]))


@pytest.mark.parametrize(
    ("conditions", "gap", "visible"),
    [("", 200, True), ("", 201, False), ("sight=3", 3, True), ("sight=3", 4, False), ("sight=250", 250, True)],
)
def test_sight_reaches_200_spaces_or_what_the_conditions_say(conditions, gap, visible):
    assert game("add A at=0,0", f"add B at=0,{-gap}", f"conditions {conditions}").ask("sight A B")["visible"] is visible
    stated = game("add A", "add B", f"distance A B spaces={gap}", f"conditions {conditions}")
    assert stated.ask("sight A B")["visible"] is visible


@pytest.mark.parametrize(
    ("wall", "visible"),
    [
        ("2,0 2,4", False),
        ("2,2 2,-5", False),
        ("2,1.999999 2,-5", True),
        ("2,2 2,2", False),
        ("1,1 3,3", False),
        ("5,5 9,9", True),
        ("4.5,4.5 9,9", False),
        ("-1000000000,3 1000000000,3", False),
        ("9,9 9,0 3,0 1/3,3", False),
    ],
)
def test_any_touch_of_a_wall_blocks_sight(wall, visible):
    fight = game("add A at=0,0", "add B at=4,4", f"wall {wall}")
    assert fight.ask("sight A B")["visible"] is fight.ask("sight B A")["visible"] is visible


def test_a_door_blocks_only_while_closed():
    fight = game("add A at=0,0", "add B at=4,0", "door Gate 2,0 2,1")
    assert fight.ask("sight A B")["blocked-by"] == "Gate"
    for line, visible in [("A: open gate", True), ("B: close Gate", False), ("set Gate open=yes", True)]:
        fight.declare(line)
        assert fight.ask("sight A B")["visible"] is visible


def test_a_wall_counts_as_soon_as_it_is_built_and_not_once_it_is_rewound():
    fight = game("add A at=0,0", "add B at=4,0", "wall 9,9 9,10", "ask sight A B", "wall 2,0 2,1")
    assert not fight.ask("sight A B")["visible"]
    fight.declare("rewind 4")
    fight.declare("wall 8,8 8,9")
    assert fight.ask("sight A B")["visible"]


def test_a_secret_wall_is_not_given_away_by_a_players_question():
    fight = game("add A at=0,0", "add B at=4,0", "wall 9,9 9,10", "wall 2,0 2,1 secret=yes")
    assert not fight.ask("sight A B")["visible"]
    assert fight.ask("sight A B", viewer="A").refused.text.startswith('there is no actor named "B"')
    fight.declare("set B side=A")
    assert fight.ask("sight A B", viewer="A")["visible"]


@pytest.mark.parametrize(
    ("viewer", "third", "target", "blocks"),
    [
        ("", "", "", True),
        ("", "health=0", "", False),
        ("flying=yes", "", "", False),
        ("", "flying=yes", "", False),
        ("", "", "flying=yes", False),
        ("", "size=small", "", False),
        ("size=big", "", "", False),
        ("size=small", "size=small", "", False),
        ("size=small", "size=small", "size=small", True),
        ("size=big", "size=big", "", True),
    ],
)
def test_who_blocks_sight_also_gives_cover_at_a_corner(viewer, third, target, blocks):
    fight = game(f"add A at=0,0 {viewer}", f"add C at=2,2 {third}", f"add B at=4,4 {target}")
    assert fight.ask("sight A B")["blocked-by"] == fight.ask("sight B A")["blocked-by"] == ("C" if blocks else None)
    fight.declare("push C to=3,4")
    assert (fight.ask("sight A B")["visible"], fight.ask("sight A B")["cover"]) == (True, blocks)
    assert not fight.ask("sight B A")["cover"]


def test_a_flight_that_ends_in_the_air_counts_as_flying():
    fight = game("add A at=0,0", "add C at=2,0", "add B at=4,0", "A: move to=0,0 height=2 mode=fly")
    assert fight.ask("sight A B")["visible"]
    fight.declare("A: move to=0,0 height=0 mode=fly")
    assert not fight.ask("sight A B")["visible"]


@pytest.mark.parametrize(
    ("place", "cover"),
    [("at=3,3", True), ("at=3,3 cover=no", False), ("at=2,2", False), ("at=3,4", False), ("at=5,5", False)],
)
def test_a_place_covers_when_it_adjoins_the_target_and_the_line_goes_inside_it(place, cover):
    fight = game("add A at=0,0", "add B at=4,4", f"place Car {place}")
    assert fight.ask("sight A B")["cover"] is cover
    assert fight.declare("A: attack B").event("attacked")["trouble"] == cover


def test_a_vast_sight_line_still_finds_walls_and_characters():
    fight = game("conditions sight=1000000000", "add A at=0,0", "add B at=900000000,0", "add C at=700,0")
    assert fight.ask("sight A B")["blocked-by"] == "C"
    fight.declare("wall 5000,0 5000,1")
    assert fight.ask("sight A B")["blocked-by"] == "wall"


def test_a_waiver_lifts_sight_or_cover():
    fight = game("add A at=0,0", "add B at=4,0 health=99", "place Car at=3,0")
    assert fight.declare("A: attack B waive=d616.cover").event("attacked")["trouble"] == 0
    fight.declare("wall 2,0 2,1")
    assert not fight.declare("A: attack B waive=d616.sight").refused


spaces = st.tuples(st.integers(-5, 5), st.integers(-5, 5))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(spaces, min_size=3, max_size=6, unique=True), st.lists(st.tuples(spaces, spaces), max_size=3))
def test_questions_and_attacks_agree_both_ways_with_testing_everything_on_the_map(crowd, walls):
    fight = game(
        *(f"add P{number} at={x},{y} health=999" for number, (x, y) in enumerate(crowd)),
        *(f"wall {x1},{y1} {x2},{y2}" for (x1, y1), (x2, y2) in walls),
    )
    start, end, *others = crowd
    blocked = any(squares.touches(start, end, squares.segment(*wall)) for wall in walls) or any(
        squares.contact(start, end, other) == "inside" for other in others
    )
    for first, second in [("P0", "P1"), ("P1", "P0")]:
        assert fight.ask(f"sight {first} {second}")["visible"] is not blocked
        assert bool(fight.declare(f"{first}: attack {second}").refused) is blocked
