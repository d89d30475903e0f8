from itertools import product

import icepool
import pytest

from turnlog import Encounter
from turnlog_d616 import Attack


def game(*lines, options=""):
    return Encounter.from_text("\n".join([f"use d616 {options}", "seed 1", *lines]))


def duel():
    return game("add A at=0,0 agility=1", "add B at=5,0 agility=3 health=1000000")


@pytest.mark.parametrize(
    ("fields", "total", "fantastic"),
    [
        ("dice=1,2,1", 5, False),
        ("dice=2,1,3", 12, True),
        ("trouble=1 dice=6,1,5 dice.trouble=6", 18, False),
        ("trouble=1 dice=6,1,5 dice.trouble=1", 18, True),
        ("trouble=1 dice=2,5,3 dice.trouble=1", 11, False),
        ("trouble=1 dice=2,3,5 dice.trouble=6", 11, False),
        ("trouble=2 dice=6,2,5 dice.trouble=1,1", 5, False),
        ("trouble=3 dice=6,1,6", 19, True),
        ("edge=1 dice=2,1,3 dice.edge=6", 16, True),
        ("edge=1 dice=4,2,3 dice.edge=1", 14, True),
        ("edge=1 dice=2,4,3 dice.edge=1", 10, False),
        ("edge=1 edge-die=3 dice=1,2,3 dice.edge=6", 10, False),
        ("edge=1 edge-die=2 dice=2,1,3 dice.edge=6", 12, True),
        ("edge=2 edge-die=1 dice=2,2,2 dice.edge=3,5", 10, False),
        ("edge=2 edge-die=3,2 dice=1,2,2 dice.edge=3,1", 11, True),
        ("edge=2 trouble=2 dice=2,3,4", 10, False),
        ("edge=1 trouble=2 dice=2,3,4 dice.trouble=1", 7, False),
        ("edge=2 trouble=1 dice=2,3,4 dice.edge=5", 13, False),
        ("total=14", 14, False),
        ("total=14 fantastic=yes trouble=2", 14, True),
        ("dice=2,1,3 fantastic=yes", 12, True),
    ],
)
def test_the_total_after_edges_and_troubles(fields, total, fantastic):
    attacked = duel().declare(f"A: attack B {fields}").event("attacked")
    assert (attacked["total"], attacked["fantastic"]) == (total, fantastic)


@pytest.mark.parametrize(
    ("fields", "hit"),
    [("dice=6,1,6", True), ("dice=6,6,6", False), ("total=18 fantastic=yes", True), ("total=18", False)],
)
def test_only_six_one_six_beats_an_impossible_target(fields, hit):
    fight = game("add A at=0,0", "add B at=1,0 agility=50")
    assert fight.declare(f"A: attack B {fields}").event("attacked")["hit"] is hit


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ("dice=1,2", "core.dice"),
        ("dice=1,2,7", "core.dice"),
        ("edge=1000000000", "core.limit"),
        ("fantastic=yes", "d616.roll"),
        ("fantastic=yes dice=2,2,2", "d616.roll"),
    ],
)
def test_rolls_that_cannot_be_are_refused(fields, rule):
    assert duel().declare(f"A: attack B {fields}").refused.rule == rule


def exact_hit_rate(needed, reroll):
    """On the middle die, 7 stands for the 1 that is worth 6 and outranks it."""
    dice = (icepool.d6, icepool.Die([2, 3, 4, 5, 6, 7]), icepool.d6)

    def rerolled(*faces):
        if not reroll or faces == (6, 7, 6):
            return faces
        keep, pick = (max, min) if reroll == "edge" else (min, max)
        which = faces.index(pick(faces))
        return dice[which].map(lambda new: (*faces[:which], keep(faces[which], new), *faces[which + 1 :]))

    hits = icepool.map(rerolled, *dice).map(lambda a, m, b: a + min(m, 6) + b >= needed, star=True)
    return hits.probability(True)


@pytest.mark.parametrize("reroll", ["", "edge", "trouble"])
def test_a_duels_hit_rate_over_every_throw_is_what_icepool_works_out(reroll):
    fight, throws = duel(), list(product(range(1, 7), repeat=4 if reroll else 3))
    attack = Attack("A", "B", edge=int(reroll == "edge"), trouble=int(reroll == "trouble"))
    hits = 0
    for throw in throws:
        dice = {"attack": throw[:3]} | ({reroll: throw[3:]} if reroll else {})
        hits += fight.declare(attack, dice=dice).event("attacked")["hit"]
    assert hits == exact_hit_rate(12, reroll) * len(throws)


def test_rolled_dice_hit_about_as_often_as_icepool_says():
    fight = duel()
    hits = sum(fight.declare(Attack("A", "B", trouble=1)).event("attacked")["hit"] for _ in range(2000))
    assert hits / 2000 == pytest.approx(float(exact_hit_rate(12, "trouble")), abs=0.04)


@pytest.mark.parametrize("roll", ["trouble", "edge"])
def test_too_few_reroll_faces_are_refused_and_spare_ones_are_noted(roll):
    fight = duel()
    assert fight.declare(f"A: attack B {roll}=2 dice=3,3,3 dice.{roll}=3").refused.rule == "core.dice"
    record = fight.declare(f"A: attack B {roll}=1 dice=3,3,3 dice.{roll}=3,2")
    assert record.event("attacked")["total"] == 10
    assert record.event("dice-unused")


@pytest.mark.parametrize(("edges", "troubles", "left"), [(1, 1, "neither"), (3, 1, "2 Edges"), (1, 2, "1 Trouble")])
def test_the_account_says_what_edges_and_trouble_cancel_to(edges, troubles, left):
    fight = duel()
    record = fight.declare(f"A: attack B edge={edges} trouble={troubles}")
    assert (record.event("cancelled")["edges"], record.event("cancelled")["troubles"]) == (edges, troubles)
    assert f"leaving {left}." in fight.explain(record.n)
