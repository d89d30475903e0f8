from collections import Counter
from hashlib import blake2b

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.toy import toy
from turnlog import InputError
from turnlog.dice.expressions import parse_expression
from turnlog.dice.sources import KeyedDice, PairedDice, seed_key

VECTORS = [
    (1, (1, 1, "attack", "Archer", 0, 6), (5, 1, 1, 6, 6, 5)),
    (1, (2, 2, "attack", "Archer", 0, 6), (3, 2, 5, 3, 5, 6)),
    (1, (11, 9, "damage", "Gunner", 1, 10), (10, 10, 5, 4, 4, 8)),
    (42, (7, 7, "roll", "", 0, 100), (100, 93, 6, 11)),
    (42, (7, 7, "roll", "", 0, 1000), (295, 751, 596, 642)),
]


@pytest.mark.parametrize(("seed", "address", "faces"), VECTORS)
def test_the_algorithm_gives_its_published_vectors(seed, address, faces):
    assert KeyedDice(seed_key(seed)).throw(address, len(faces))[0] == faces


@pytest.mark.parametrize("sides", [2, 6, 10, 100, 255])
def test_the_documented_recipe_gives_the_same_faces(sides):
    key = blake2b(b"turnlog seed 7", digest_size=32).digest()
    stream = b"".join(
        blake2b(f"3\x003\0attack\0Ann\0{0}\0{sides}\0{block}".encode(), key=key).digest() for block in range(9)
    )
    faces = tuple(byte % sides + 1 for byte in stream if byte < 256 - 256 % sides)[:200]
    assert KeyedDice(seed_key(7)).throw((3, 3, "attack", "Ann", 0, sides), 200)[0] == faces


@given(st.integers(1, 10**9), st.integers(1, 200), st.integers(0, 200))
def test_a_larger_pool_keeps_its_first_faces(sides, count, more):
    dice, address = KeyedDice(bytes(32)), (1, 1, "attack", "Ann", 0, sides)
    larger = dice.throw(address, count + more)[0]
    assert larger[:count] == dice.throw(address, count)[0]
    assert len(larger) == count + more and all(1 <= face <= sides for face in larger)


def test_paired_dice_follow_the_roller_and_not_the_action():
    first, second = PairedDice(1, 5), PairedDice(1, 5)
    second.throw((1, 1, "attack", "Bob", 0, 100), 4)
    assert first.throw((7, 7, "attack", "Ann", 0, 100), 4) == second.throw((9, 9, "attack", "Ann", 0, 100), 4)


EXACT = {
    "3d6+2": 3 @ icepool.d6 + 2,
    "4d6kh3": icepool.d6.highest(4, 3),
    "2d20kl1": icepool.d20.lowest(2, 1),
    "1d6!": icepool.d6.explode(depth=12),
    "8d10>=7": 8 @ (icepool.d10 >= 7),
    "6d6x40": (6 @ icepool.d6) * 40,
    "d%": icepool.d100,
    "4dF": 4 @ icepool.Die([-1, 0, 1]),
    "d300-2d4": icepool.d(300) - 2 @ icepool.d4,
}


@pytest.mark.parametrize("text", EXACT)
def test_expressions_are_distributed_as_icepool_says(text):
    dice, trials = PairedDice(0, 0), 6000
    expression = parse_expression(text)
    totals = Counter(
        expression.roll(lambda count, sides, _: dice.throw((0, 0, "roll", "", 0, sides), count)[0])[0]
        for _ in range(trials)
    )
    exact = EXACT[text]
    assert set(totals) <= {int(outcome) for outcome in exact}
    seen = worst = 0
    for outcome in exact:
        seen += totals[outcome]
        worst = max(worst, abs(seen / trials - exact.probability("<=", outcome)))
    assert worst < 1.95 / trials**0.5  # Kolmogorov-Smirnov, at one in a thousand


@pytest.mark.parametrize(
    ("line", "total"),
    [
        ("3d6 + 2 dice=1,2,3", 8),
        ("4D6KH3 dice=1,6,3,4", 13),
        ("2d20kl1 dice=17,4", 4),
        ("1d6! dice=6,6,2", 14),
        ("8d10 >= 7 dice=7,6,10,1,2,3,9,8", 4),
        ("6d6×40 dice=1,1,1,1,1,2", 280),
        ("d% dice=100", 100),
        ("4dF dice=1,2,3,3", 1),
        ("1d6−1d4 dice=6,4", 2),
        ("3d6 total=11", 11),
    ],
)
def test_the_gm_rolls_expressions_on_reported_faces(line, total):
    assert toy().declare(f"roll {line}").event("rolled")["total"] == total


@pytest.mark.parametrize("text", ["", "d", "3d0", "3d6 2", "1d1!", "1001d6", "3d6+*2", "d6x", "d9999999999"])
def test_a_faulty_expression_is_an_input_error(text):
    with pytest.raises(InputError):
        parse_expression(text)


def test_explosions_count_toward_the_limit():
    refused = toy().declare("roll 900d2!").refused
    assert refused.rule == "core.limit" and "1,000" in refused.text


@given(st.text("0123456789dDfFkhl!%x*+-<>= ", max_size=14) | st.text(max_size=10))
def test_any_text_is_an_expression_or_a_clear_error(text):
    try:
        assert parse_expression(text).root.terms
    except InputError as error:
        assert str(error)


@pytest.mark.parametrize(
    "line", ["1d6+1d8 dice=3", "2d6 total=13", "2d6-1d4 total=-3", "4dF dice=0,1,2,3", "d% dice=0"]
)
def test_a_report_that_the_dice_could_not_give_is_refused(line):
    assert toy().declare(f"roll {line}").refused.rule == "core.dice"
