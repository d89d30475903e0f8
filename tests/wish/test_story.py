import pytest

from turnlog import Encounter

ATHLETICS = "mishap mishap close medium medium long long extreme extreme"
TRAVEL = (
    "mishap mishap delayed long extreme blocks district metropolis region province time-zone time-zones hemisphere "
    "planet planet"
)
ROWS = [
    (skill, successes, outcome)
    for skill, outcomes in (("athletics", ATHLETICS), ("travel", TRAVEL))
    for successes, outcome in enumerate(outcomes.split(), -2)
]


def hero(stats="travel=flight", option="yes"):
    return Encounter.from_text(f"use wish movement-factor={option}\nadd Hero {stats}")


@pytest.mark.parametrize(("skill", "successes", "outcome"), ROWS)
def test_each_count_of_successes_has_its_outcome(skill, successes, outcome):
    assert hero().declare(f"Hero: journey skill={skill} successes={successes}").event("journeyed")["outcome"] == outcome


@pytest.mark.parametrize(("stats", "skill"), [("encumbered=yes", "athletics"), ("travel=none", "travel")])
def test_a_journey_needs_a_light_load_and_the_skill(stats, skill):
    assert hero(stats).declare(f"Hero: journey skill={skill}").refused.rule == "wish.journey"


@pytest.mark.parametrize(("pool", "factor"), list(enumerate([1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6])))
def test_the_factor_is_half_the_pool_rounded_up(pool, factor):
    assert hero(f"travel=running pool={pool}").ask("factor Hero")["factor"] == factor


@pytest.mark.parametrize(
    ("stats", "situation", "factor"),
    [
        ("expertise=2", "", 6),
        ("fortune=1", "", 5),
        ("", "challenge=1", 3),
        ("", "misfortune=2", 2),
        ("training=acquired", "", 3),
        ("training=acquired", "challenge=9", 1),
    ],
)
def test_each_modification_moves_the_factor_and_a_journey_takes_it_without_dice(stats, situation, factor):
    game = hero(f"travel=flight pool=8 {stats}")
    record = game.declare(f"Hero: journey skill=travel factor=yes {situation}")
    assert game.ask(f"factor Hero {situation}")["factor"] == record.event("journeyed")["successes"] == factor
    assert not record.rolls


def test_without_a_travel_skill_the_factor_is_zero():
    game = hero("pool=9 expertise=3")
    assert game.declare("Hero: journey skill=travel factor=yes").event("journeyed")["successes"] == 0


def test_the_factor_is_an_optional_rule():
    assert hero(option="no").declare("Hero: journey skill=travel factor=yes").refused.rule == "wish.factor"
