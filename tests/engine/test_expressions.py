from fractions import Fraction

import pytest
from icepool import d4, d6, d8, d10, d20

from support.toy import toy
from turnlog import InputError, typical_roll, with_dice_doubled


@pytest.mark.parametrize(
    ("expression", "die"),
    [
        ("2d6ro1", 2 @ d6.reroll([1], depth=1)),
        ("2d6ro<3", 2 @ d6.reroll([1, 2], depth=1)),
        ("2d6ro<=3", 2 @ d6.reroll([1, 2, 3], depth=1)),
        ("4d6ro1kh3", d6.reroll([1], depth=1).highest(4, 3)),
        ("2d6[fire] + 1d4 [cold]", 2 @ d6 + d4),
        ("(1d8+3)/2", (d8 + 3) // 2),
        ("2*(1d4+1)-1d6", 2 * (d4 + 1) - d6),
        ("1d4+2*3", d4 + 6),
        ("4d6dl1", d6.highest(4, 3)),
        ("2d20kl1", d20.lowest(2)),
        ("8d10>=7", 8 @ d10.map(lambda face: int(face >= 7))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_expression_falls_as_icepool_says(expression, die):
    odds = toy().odds(f'roll "{expression}"', of="rolled.total")
    assert odds.exact and not odds.left_out
    assert odds["rolled.total"] == {str(value): Fraction(ways, die.denominator()) for value, ways in die.items()}


@pytest.mark.parametrize(("expression", "rerolled"), [("2d6r2", [2]), ("2d6rr2", [2]), ("2d6r<2", [1, 2])])
def test_rerolling_without_end_is_within_what_is_left_out(expression, rerolled):
    odds, die = toy().odds(f"roll {expression}", of="rolled.total"), 2 @ d6.reroll(rerolled, depth="inf")
    gaps = [die.probability(value) - odds["rolled.total"].get(str(value), 0) for value in die]
    assert odds.exact and min(gaps) >= 0 and sum(gaps) == odds.left_out < 0.001


@pytest.mark.parametrize(
    ("expression", "dice", "total"),
    [("2d6r2", "2,5,2,3", 8), ("2d6ro2", "2,5,2", 7), ("(1d8+3)/2", "4", 3), ("2d6[fire]", "3,4", 7)],
)
def test_rerolls_take_reported_faces_after_the_first_throw(expression, dice, total):
    assert toy().declare(f"roll {expression} dice={dice}").event("rolled")["total"] == total


@pytest.mark.parametrize(
    ("expression", "differs"), [("2d6ro<3", True), ("2d6r<3", True), ("(1d1+2)/2", True), ("2d6ro<=2", False)]
)
def test_the_working_says_where_avrae_and_roll20_differ(expression, differs):
    told = toy(f"roll {expression}\n").explain(3)
    assert ("Avrae" in told and "Roll20" in told) == differs


@pytest.mark.parametrize(
    "expression",
    ["1d6r<7", "1d6/0", "6/(1d2-1)", "(1d6", "1d6)", "()", "2d6[fire", "1d6+", "(" * 200 + "1" + ")" * 200],
)
def test_a_senseless_expression_is_an_error(expression):
    with pytest.raises(InputError):
        toy().declare(f'roll "{expression}"')


def test_a_reported_total_stands_for_an_expression():
    assert toy().declare("roll 2d6+1 total=9").event("rolled")["total"] == 9


@pytest.mark.parametrize(("expression", "mean"), [("2d6+3", 10), ("1d8[fire]-1", 3.5), ("6d6x40", 840), ("5", 5)])
def test_a_typical_roll_of_plain_dice_is_their_mean(expression, mean):
    assert typical_roll(expression) == mean


@pytest.mark.parametrize(
    ("expression", "doubled"),
    [
        ("1d8+3", "2d8+3"),
        ("d6+2d4[fire]", "2d6+4d4"),
        ("2d6ro<3", "4d6ro<3"),
        ("7", "7"),
        ("2d6kh1", "(2d6kh1+2d6kh1)"),
        ("1d8-1d4+d6", "2d8-1d4+2d6"),
        ("1d8-(1d4+1d6)", "2d8-(1d4+1d6)"),
    ],
)
def test_doubling_doubles_the_dice_and_not_the_modifier(expression, doubled):
    assert with_dice_doubled(expression) == doubled
