from itertools import combinations, pairwise, permutations
from math import dist, isfinite

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnlog.toolkit import graph

SPOTS = "abcde"
QUICK = settings(derandomize=True, deadline=None, max_examples=60)
ONE_WAY = st.dictionaries(st.sampled_from(list(permutations(SPOTS, 2))), st.integers(0, 9))
TWO_WAY = st.dictionaries(st.sampled_from(list(combinations(SPOTS, 2))), st.integers(1, 9))


def exits_of(links):
    return lambda spot: [(end, cost) for (start, end), cost in links.items() if start == spot]


def both_ways(links):
    return exits_of(links | {(end, start): cost for (start, end), cost in links.items()})


def by_brute_force(links, start):
    costs = {}
    for length in range(len(SPOTS)):
        for rest in permutations(SPOTS.replace(start, ""), length):
            way = (start, *rest)
            if all(step in links for step in pairwise(way)):
                cost = sum(links[step] for step in pairwise(way))
                costs[way[-1]] = min(cost, costs.get(way[-1], cost))
    return costs


@QUICK
@given(ONE_WAY)
def test_costs_are_those_of_the_cheapest_of_all_ways_and_come_nearest_first(links):
    assert graph.costs_from(exits_of(links), "a") == by_brute_force(links, "a")
    costs = [cost for _, cost, _ in graph.spread(exits_of(links), "a")]
    assert costs == sorted(costs)


@QUICK
@given(ONE_WAY, st.sampled_from(SPOTS))
def test_the_shortest_way_follows_links_and_costs_what_brute_force_finds(links, goal):
    way, least = graph.shortest_way(exits_of(links), "a", goal), by_brute_force(links, "a").get(goal)
    if least is None:
        assert way is None
    else:
        assert (way.spots[0], way.spots[-1]) == ("a", goal)
        assert way.cost == sum(links[step] for step in pairwise(way.spots)) == least


@QUICK
@given(ONE_WAY)
def test_the_way_does_not_depend_on_the_order_of_the_exits(links):
    backward = dict(reversed(links.items()))
    assert graph.shortest_way(exits_of(links), "a", "e") == graph.shortest_way(exits_of(backward), "a", "e")


def test_a_search_stops_at_its_goal_in_a_graph_without_end():
    assert graph.shortest_way(lambda spot: [(str(int(spot) + 1), 2)], "0", "3") == (6, ("0", "1", "2", "3"))


@pytest.mark.parametrize(
    "links",
    [
        {("a", "b"): 3, ("b", "c"): 4, ("a", "c"): 5},
        {("a", "b"): 1, ("b", "c"): 6, ("c", "d"): 2},
        {("a", "b"): 3, ("b", "c"): 4, ("c", "d"): 3, ("a", "d"): 4, ("a", "c"): 5, ("b", "d"): 5},
    ],
)
def test_what_fits_on_a_flat_page_is_drawn_to_scale(links):
    drawn = graph.layout(both_ways(links), "abcd")
    assert [dist(drawn[start], drawn[end]) for start, end in links] == pytest.approx(list(links.values()), abs=0.05)


@QUICK
@given(TWO_WAY)
def test_every_spot_is_drawn_somewhere_of_its_own(links):
    drawn = graph.layout(both_ways(links), SPOTS)
    assert sorted(drawn) == list(SPOTS)
    assert all(isfinite(number) for at in drawn.values() for number in at)
    assert all(dist(drawn[one], drawn[other]) > 0.4 for one, other in combinations(SPOTS, 2))


def test_the_spokes_of_a_hub_are_spread_out():
    drawn = graph.layout(both_ways({("hub", spoke): 3 for spoke in "abcdef"}), ["hub"])
    assert min(dist(drawn[one], drawn[other]) for one, other in combinations(drawn, 2)) > 2
