"""Win rates against exact sums made by other means."""

from fractions import Fraction
from functools import cache

import pytest
from icepool import d, d20

from turnlog import Scenario, simulate

RUNS = 600
WIDER = 1.5
"""Of the 95% interval, which makes it three standard errors."""


def blow(to_hit, ac, dice, plus):
    return d20.map(
        lambda face: dice + dice + plus if face == 20 else dice + plus if face > 1 and face + to_hit >= ac else 0
    )


def chance_to_win(first, second, first_hp, second_hp):
    """For whoever strikes first."""

    def outcomes(die):
        return [(harm, Fraction(die.quantity(harm), die.denominator())) for harm in die.outcomes()]

    @cache
    def wins(own, other):
        total = standstill = Fraction(0)
        for dealt, chance in outcomes(first):
            if dealt >= other:
                total += chance
                continue
            for taken, then in outcomes(second):
                if not dealt and not taken:
                    standstill = chance * then
                elif taken < own:
                    total += chance * then * wins(own - taken, other - dealt)
        return total / (1 - standstill)

    return wins(first_hp, second_hp)


@pytest.mark.parametrize(
    ("ann", "bob"),
    [
        ((5, 14, 8, 3, 15), (4, 13, 6, 2, 20)),
        ((2, 18, 4, 1, 12), (7, 10, 12, 0, 9)),
        ((9, 8, 6, 0, 6), (0, 16, 10, 4, 14)),
    ],
)
def test_a_duel_with_rolled_initiative_is_won_as_often_as_icepool_says(ann, bob):
    text = "use srd5\n"
    for name, at, (to_hit, ac, sides, plus, hp) in (("Ann", "0,0", ann), ("Bob", "1,0", bob)):
        text += f"add {name} side={name}s ac={ac} hp={hp} at={at}\n"
        text += f"arm {name} Blade to-hit={to_hit} damage=1d{sides}+{plus}\n"
    hers, his = blow(ann[0], bob[1], d(ann[2]), ann[3]), blow(bob[0], ann[1], d(bob[2]), bob[3])
    leads = (d20 >= d20).probability(True)
    exact = leads * chance_to_win(hers, his, ann[4], bob[4]) + (1 - leads) * (
        1 - chance_to_win(his, hers, bob[4], ann[4])
    )
    value, low, high = simulate(Scenario(text), RUNS, workers=1).win_rate("Anns")
    assert abs(value - exact) < WIDER * (high - low) / 2
