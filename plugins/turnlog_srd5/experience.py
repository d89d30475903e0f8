"""What the books make of a fight, to set beside a simulation of it.

Experience by challenge is the SRD's. The thresholds and multipliers are those of the Basic Rules (2014), by Wizards
of the Coast.
"""

from bisect import bisect_right
from fractions import Fraction

from turnlog import Look
from turnlog_srd5.book import Build, creature, rules

_BY_WHOLE_CHALLENGE = (
    *(200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900, 7200, 8400, 10000, 11500, 13000, 15000, 18000),
    *(20000, 22000, 25000, 33000, 41000, 50000, 62000, 75000, 90000, 105000, 120000, 135000, 155000),
)
XP = {Fraction(0): 10, Fraction(1, 8): 25, Fraction(1, 4): 50, Fraction(1, 2): 100}
XP |= {Fraction(challenge): points for challenge, points in enumerate(_BY_WHOLE_CHALLENGE, 1)}

GRADES = ("trivial", "easy", "medium", "hard", "deadly")
THRESHOLDS = (
    (25, 50, 75, 100),
    (50, 100, 150, 200),
    (75, 150, 225, 400),
    (125, 250, 375, 500),
    (250, 500, 750, 1100),
    (300, 600, 900, 1400),
    (350, 750, 1100, 1700),
    (450, 900, 1400, 2100),
    (550, 1100, 1600, 2400),
    (600, 1200, 1900, 2800),
    (800, 1600, 2400, 3600),
    (1000, 2000, 3000, 4500),
    (1100, 2200, 3400, 5100),
    (1250, 2500, 3800, 5700),
    (1400, 2800, 4300, 6400),
    (1600, 3200, 4800, 7200),
    (2000, 3900, 5900, 8800),
    (2100, 4200, 6300, 9500),
    (2400, 4900, 7300, 10900),
    (2800, 5700, 8500, 12700),
)
"""For one character of each level, from which a fight is easy, medium, hard and deadly."""
_MULTIPLIERS = (0.5, 1, 1.5, 2, 2.5, 3, 4, 5)
_FEWEST_FOES = (1, 2, 3, 7, 11, 15)


@rules.rates
def by_the_book(look: Look) -> dict[str, int | str]:
    """A grade is given only if every foe has a challenge, and everyone on the heroes' side a level."""
    heroes = [each for each in look.actors() if creature(look, each).hero]
    if len(set(map(look.side, heroes))) != 1 or not (foes := look.opponents(heroes[0])):
        return {}
    challenges = {each: creature(look, each).challenge for each in foes}
    if unrated := [each for each, challenge in challenges.items() if challenge not in XP]:
        return {"XP": f"unknown, as {unrated[0]} has no challenge="}
    total = sum(XP[challenge] for challenge in challenges.values() if challenge is not None)
    party = [each for each in look.actors() if each not in foes]
    levels = [look.world.get(Build, each).level for each in party]
    if not all(levels):
        return {"XP": total, "grade": f"unknown, as {party[levels.index(0)]} has no level="}
    place = bisect_right(_FEWEST_FOES, len(foes)) + (len(party) < 3) - (len(party) > 5)
    adjusted = int(total * _MULTIPLIERS[place])
    thresholds = [sum(each) for each in zip(*(THRESHOLDS[level - 1] for level in levels), strict=True)]
    grade = GRADES[bisect_right(thresholds, adjusted)]
    return {"XP": total, "XP adjusted for numbers": adjusted, "deadly from": thresholds[-1], "grade": grade}
