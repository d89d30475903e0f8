from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from turnlog import Encounter

PLACES = ["A", "B", "C", "D"]
QUICK = settings(derandomize=True, deadline=None, max_examples=40)
COST = st.integers(1, 6)
LINK = st.fixed_dictionaries(
    {"maneuvers": COST}, optional={"back": COST, "ground": COST, "air": COST, "obscured": COST}
)
LINKS = st.dictionaries(st.sampled_from(list(combinations(PLACES, 2))), LINK, min_size=3)
SPOT = st.builds("near={} maneuvers={}".format, st.sampled_from(PLACES), st.integers(0, 2))
FEET = st.builds("at={},{}".format, st.integers(-3000, 3000), st.integers(-40, 40))
TRAVEL = st.sampled_from(["running", "flight"])
WANDERING = st.lists(
    st.builds(
        "{}: {}={}".format,
        st.sampled_from(["Hero", "Ally"]),
        st.sampled_from(["move toward", "move away"]),
        st.sampled_from([*PLACES, "Hero", "Ally"]),
    ),
    max_size=6,
)


def scene(links, hero, ally, travel, wandering=()):
    lines = [f"place {place}" for place in PLACES]
    lines += [f"link {a} {b} " + " ".join(f"{k}={n}" for k, n in costs.items()) for (a, b), costs in links.items()]
    game = Encounter.from_text("\n".join(["use wish", *lines, *cast(hero, ally, travel)]))
    for line in wandering:
        game.declare(line)
    return game


def cast(hero, ally, travel):
    return f"add Hero side=x travel={travel} {hero}", f"add Ally side=x {ally}"


def route(game):
    return game.ask("route Hero Ally")["maneuvers"]


def assert_each_move_shortens_the_way_by_one(game):
    for left in reversed(range(route(game) or 0)):
        game.declare("Hero: move toward=Ally")
        assert route(game) == left


@QUICK
@given(LINKS, SPOT, SPOT, TRAVEL, WANDERING)
def test_a_maneuver_toward_someone_never_lengthens_the_way_to_them(links, hero, ally, travel, wandering):
    assert_each_move_shortens_the_way_by_one(scene(links, hero, ally, travel, wandering))


@QUICK
@given(FEET, FEET, TRAVEL)
def test_nor_does_it_under_the_tape(hero, ally, travel):
    assert_each_move_shortens_the_way_by_one(
        Encounter.from_text("\n".join(["use wish tracking=tape", *cast(hero, ally, travel)]))
    )


@QUICK
@given(LINKS, SPOT, SPOT, TRAVEL, WANDERING, st.integers(1, 9))
def test_a_retreat_is_always_possible_and_never_closes_the_range(links, hero, ally, travel, wandering, successes):
    clear = {pair: costs | {"obscured": 0} for pair, costs in links.items()}
    game = scene(clear, hero, ally, travel, wandering)
    before = game.ask("range Hero Ally")["maneuvers"]
    assert before == game.ask("range Ally Hero")["maneuvers"]
    assert game.declare(f"Hero: reposition away=Ally successes={successes}").event("moved")["maneuvers"] == successes
    assert (game.ask("range Hero Ally")["maneuvers"] or 0) >= (before or 0)


@QUICK
@given(LINKS, SPOT, SPOT, TRAVEL, st.data())
def test_harder_going_never_shortens_a_route(links, hero, ally, travel, data):
    pair = data.draw(st.sampled_from(sorted(links)))
    cost = data.draw(st.sampled_from(["maneuvers", "back", "ground", "air"]))
    harder = links | {pair: links[pair] | {cost: links[pair].get(cost, links[pair]["maneuvers"]) + data.draw(COST)}}
    assert (route(scene(harder, hero, ally, travel)) or 0) >= (route(scene(links, hero, ally, travel)) or 0)


@QUICK
@given(st.integers(0, 999), st.integers(1, 9), st.integers(0, 3), st.sampled_from(["challenge", "misfortune"]))
def test_one_more_bad_die_never_makes_anyone_faster(seed, pool, count, die):
    def speeds(dice):
        setup = f"use wish\nseed {seed}\nplace Gate\nadd Hero travel=running pool={pool} expertise=1"
        game = Encounter.from_text(setup)
        moved = game.declare(f"Hero: reposition away=Gate {die}={dice}").event("moved")["maneuvers"]
        journeyed = game.declare(f"Hero: journey {die}={dice}").event("journeyed")["successes"]
        return moved, journeyed, game.ask(f"factor Hero {die}={dice}")["factor"]

    assert all(worse <= better for worse, better in zip(speeds(count + 1), speeds(count), strict=True))
