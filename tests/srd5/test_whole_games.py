"""Exact odds, a bestiary in play, the shared sheet, and the conformance kit."""

import json
from collections import Counter
from itertools import product

import icepool
import pytest

from turnlog import Encounter

DUEL = """
use srd5
add A at=0,0
add B ac=15 hp=100000 at=1,0
arm A Knife to-hit=4 damage=1d4+1 type=piercing
"""
CLAW = "Melee Weapon Attack: +4 to hit, reach 10 ft., one target. Hit: 5 (1d6 + 2) slashing damage."
BREATH = (
    "The snarl exhales sleet in a 15-foot cone. Each creature in that area must make a DC 12 Dexterity saving throw, "
    "taking 7 (2d6) cold damage on a failed save, or half as much damage on a successful one."
)
SNARL = {
    "name": "Snarl",
    "size": "Large",
    "armor_class": [{"type": "natural", "value": 13}],
    "hit_points": 30,
    "hit_dice": "4d10",
    "speed": {"walk": "40 ft."},
    **dict.fromkeys(["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"], 12),
    "proficiencies": [],
    "damage_vulnerabilities": ["fire"],
    "damage_resistances": [],
    "damage_immunities": ["cold"],
    "condition_immunities": [],
    "senses": {},
    "special_abilities": [{"name": "Eerie Hum", "desc": "Milk curdles near the snarl."}],
    "actions": [
        {"name": "Multiattack", "desc": "The snarl makes two claw attacks."},
        {"name": "Claw", "desc": CLAW},
        {"name": "Sleet", "desc": BREATH, "usage": {"type": "recharge on roll", "dice": "1d6", "min_value": 5}},
    ],
}
LAIR = """
use srd5
seed 1
bestiary monsters.json
add Hero hero=yes hp=30 at=0,0 initiative=1
add S like=Snarl at=2,0 initiative=20
"""


@pytest.mark.parametrize(
    ("field", "dice", "kept"),
    [
        ("", 1, icepool.d20),
        ("advantage=yes", 2, icepool.d20.highest(2)),
        ("disadvantage=yes", 2, icepool.d20.lowest(2)),
    ],
    ids=["plain", "advantage", "disadvantage"],
)
def test_hit_critical_and_damage_odds_match_icepool(field, dice, kept):
    fight, rulings, damage = Encounter.from_text(DUEL), Counter(), Counter()
    for faces in product(range(1, 21), repeat=dice):
        line = f"A: attack B {field}"
        attacked = fight.declare(line, dice=list(faces)).event("attacked")
        count = attacked["hit"] + attacked["critical"]
        rulings[count] += 1
        if not count:
            damage[0] += 16
            continue
        for rolled in product(range(1, 5), repeat=count):
            record = fight.declare(f"{line} dice.damage={','.join(map(str, rolled))}", dice=list(faces))
            damage[record.event("damaged")["damage"]] += 16 // 4**count
    expected = kept.map(lambda face: 2 if face == 20 else int(face + 4 >= 15))
    assert icepool.Die(rulings).equals(expected, simplify=True)
    assert icepool.Die(damage).equals(expected.map(lambda n: n @ icepool.d4 + 1 if n else 0), simplify=True)


@pytest.fixture
def monsters(tmp_path):
    path = tmp_path / "monsters.json"
    path.write_text(json.dumps([SNARL, SNARL | {"name": "Unmet"}]))
    return path


def test_a_monster_fights_with_its_reach_and_multiattack(monsters, played):
    claw = "S: attack Hero dice=10 dice.damage=3\nexpect damaged damage=5\n"
    played(f"{LAIR}start\n{claw * 2}S: attack Hero\nexpect refused\nhurt S 4 type=fire\nexpect damaged damage=8")


def test_a_breath_is_spent(monsters, played):
    breathe = "S: cast Sleet at=0,0"
    played(f"{LAIR}{breathe} dice.save=12 dice.damage=3,4\nexpect damaged damage=3\n{breathe}\nexpect refused")


def test_what_is_not_automated_is_named(monsters, played, turnlog):
    played(f"{LAIR}expect not-automated actor=S\nS: attack Hero")
    last = len(Encounter.load("game.turnlog"))
    assert "Eerie Hum" in turnlog("explain", "game.turnlog", last).out
    assert "Eerie Hum" in turnlog("simulate", "game.turns", "--runs", 2).out
    assert turnlog("simulate", "game.turns", "--runs", 2, "--json").json[0]["not_automated"] == {"Snarl": ["Eerie Hum"]}


def test_a_log_needs_no_bestiary_and_keeps_only_the_monsters_used(monsters, played, turnlog):
    log = played(f"{LAIR}autoplay")
    monsters.unlink()
    assert Encounter.load(log).audit().ok
    assert "Unmet" not in turnlog("show", log, "--json").out
    assert turnlog("view", log, "-o", "game.html").status == 0


def test_a_hexcrawl_shares_the_sheet():
    Encounter.from_text("""
use hexcrawl navigation=no supplies=no
use srd5
seed 1
add Scout side=heroes hero=yes max-hp=20 hp=5 exhaustion=3
template Wolf ac=13 hp=11
region from=0101 to=0606 terrain=forest
wandering Wolves like=Wolf number=1
expedition Party at=0305 members=Scout
Party: travel north dice.encounter=1
Party: fight
Scout: save wis dc=10 dice=2,18
expect saved total=2
end-scene
Party: rest watches=2 dice.encounter=5,5
ask actor Scout
expect actor hp=20 exhaustion=2
""")


def test_the_conformance_kit_passes(turnlog):
    ran = turnlog("check-ruleset", "srd5", "--games", 3)
    assert ran.status == 0, ran.out + ran.err


def test_the_reference_lists_what_an_arm_holds(turnlog):
    assert {"to-hit", "save-damage", "recharge"} <= {
        each["name"] for each in turnlog("rules", "srd5", "--json").json[0]["arms"]
    }
