"""Rulings that are easy to get wrong, each with the value that the SRD gives."""

import pytest

from srd5.table import ADVANTAGE, FIRE, NEITHER, play
from turnlog import Encounter

LONG_ARMS = "arm B Tail to-hit=4 damage=1 reach=15"
DOWNED = "hurt A 20\nC: initiative total=30\n"
RULINGS = {
    "an area's cover is not the caster's": f"""
        {FIRE} area=sphere:20 range=150
        set C at=3,0
        set B at=8,0
        A: cast Fire on=B dice=12
        expect saved total=12""",
    "some spells ignore cover": f"""
        {FIRE} range=60 ignores-cover=yes
        set C at=3,0
        set B at=8,0
        A: cast Fire on=B dice=12
        expect saved total=12""",
    "a cube from the caster spares them": f"""
        {FIRE} area=cube:15 range=0
        add D side=foes at=3,1
        add E side=foes at=4,0
        A: cast Fire at=1,0
        expect cast targets=B,D""",
    "a cube with no range does not turn on its caster": f"""
        {FIRE} area=cube:15
        A: cast Fire at=1,0
        expect cast targets=B""",
    "a thrown weapon does not lengthen a grapple": """
        arm A Spear to-hit=5 damage=1d6 reach=5 range=20
        A: grapple B dice.check=20 dice.resist=1
        set A at=-3,0
        expect effect-ended name=grappled""",
    "a monster grapples at its reach": f"""
        {LONG_ARMS}
        set B at=3,0
        B: grapple A dice.check=20 dice.resist=1
        expect contested success=yes""",
    "a hero's polearm does not": """
        arm A Pike to-hit=5 damage=1d10 reach=10
        set B at=2,0
        A: grapple B
        expect refused rule=srd5.reach""",
    "a grapple can be released": """
        A: grapple B dice.check=20 dice.resist=1
        A: release B
        expect effect-ended name=grappled
        A: release B
        expect refused rule=srd5.grapple""",
    "a web is escaped by Strength": """
        arm B Web save=dex dc=13 effect=restrained escape=13 area=sphere:5 range=60
        B: cast Web at=-1,0 dice=1
        A: escape dice=10
        expect effect-ended name=restrained""",
    "help from afar gives no advantage": f"C: help A\nA: attack B using=Sword {NEITHER}",
    "help from beside the target does": f"set C at=2,0\nC: help A\nA: attack B using=Sword {ADVANTAGE}",
    "no dodge at speed 0": f"set B speed=0\nB: dodge\nA: attack B using=Sword {NEITHER}",
    "a dodge does not come back after a stun": f"""
        B: dodge
        effect stunned on=B
        end-effect stunned
        A: attack B using=Sword {NEITHER}""",
    "a sword does not go through a window": """
        window 1,-1 1,2
        A: attack B using=Sword
        expect refused rule=srd5.cover""",
    "each reach provokes, with its own arm": f"""
        {LONG_ARMS}
        start
        A: move to=-3,0
        expect window-opened window=opportunity
        B: attack A using=Tail
        expect refused rule=srd5.opportunity
        B: pass
        expect moved to=-2,0
        expect window-opened window=opportunity
        B: attack A dice=2
        expect attacked arm=Tail
        expect moved to=-3,0""",
    "a very long reach provokes": """
        arm B Tentacle to-hit=4 damage=1 reach=70
        set A at=-13,0
        start
        A: move to=-15,0
        expect window-opened window=opportunity""",
    "fear bars every step nearer": """
        set A at=-2,0
        effect frightened on=A by=B
        A: move to=-2,3 via=-1,1;-2,2
        expect refused rule=srd5.condition
        A: move to=-2,3
        expect moved to=-2,3""",
    "a reduction comes before resistance": """
        set B resist=slashing
        effect Aura on=B shift.damage-taken=-4
        A: attack B using=Sword dice=15 dice.damage=8
        expect damaged damage=3""",
    "tagged dice keep their type": """
        set B immune=slashing
        A: attack B using=Sword extra=1d6[fire] dice=15 dice.damage=8,5
        expect damaged damage=5""",
    "a critical hit does not double a penalty die": """
        A: attack B using=Sword extra=1d6-1d4 dice=20 dice.damage=1,1,2,2,4
        expect damaged damage=5""",
    "a save's damage can be nonmagical": """
        set B resist=nonmagical-bludgeoning
        arm A Rocks save=dex dc=13 damage=10 type=bludgeoning magical=no
        A: cast Rocks on=B dice=1
        expect damaged damage=5""",
    "each dart counts": """
        arm A Darts damage=1d4+1 type=force range=120 targets=3
        A: cast Darts on=B,B,C dice=3
        ask actor B
        expect actor hp=32""",
    "each ray is rolled, and may be parried": """
        arm A Rays to-hit=5 damage=3 type=fire range=120 targets=3
        arm B Shield ac=5
        set B at=5,0
        A: cast Rays on=B,B,B dice=8,8,15
        B: cast Shield
        ask actor B
        expect actor hp=37""",
    "Magic Resistance holds on a repeated save": """
        set B magic-resistance=yes
        arm A Hold save=wis dc=15 effect=paralyzed repeat-save=yes range=60
        start
        A: cast Hold on=B dice=2,3
        A: end
        B: end dice.save=3,19
        expect saved success=yes""",
    "a bonus to saves is one to death saves": f"""
        effect Ring on=A shift.save=+1
        {DOWNED}
        A: death-save dice=9
        expect death-saved successes=1""",
    "a 20 on an undeclared death save keeps the turn": """
        hurt A 20
        start
        A: end dice.death-save=20
        ask turn
        expect turn actor=A
        A: end
        expect turn-started actor=B""",
    "the stable wake after 1d4 hours": """
        hurt A 20
        set A stable=yes
        recover short dice.waking=2
        ask actor A
        expect actor hp=0
        recover short
        ask actor A
        expect actor hp=1""",
    "the most potent casting counts, and the other outlasts it": """
        effect Ward on=B by=A shift.ac=+5
        effect Ward on=B by=C shift.ac=+2
        effect Ward on=B by=A shift.ac=+1
        expect stronger-kept on=B
        A: attack B using=Sword dice=2
        expect attacked ac=17""",
}
ROAD = """use hexcrawl navigation=no encounters=no
use srd5
seed 1
region from=0101 to=0909 terrain=plains
add A side=heroes hero=yes hp=28 con=14 hit-dice=3d10
add B side=heroes hero=yes hp=20
expedition Party at=0505 members=A,B rations=20 water=20
"""


@pytest.mark.parametrize("ruling", RULINGS)
def test_the_ruling_is_the_srds(ruling):
    assert play(RULINGS[ruling]).audit().ok


def test_narration_says_why_a_roll_had_two_dice_and_that_cover_counted():
    game = play("effect prone on=A", f"{FIRE} range=60", "set C at=3,0", "set B at=8,0")
    assert (
        "with disadvantage from long range and being prone"
        in game.declare("A: attack B using=Bow").event("attacked").text
    )
    assert "+2 for cover" in game.declare("A: cast Fire on=B").event("saved").text


def test_hit_dice_are_spent_on_the_road():
    game = Encounter.from_text(ROAD + "hurt A 19\nrecover short")
    game.declare("A: spend-hit-dice 1 dice=6", seat=None)
    assert game.ask("actor A")["hp"] == 17 and game.audit().ok


def test_the_stable_wake_on_the_road():
    game = Encounter.from_text(ROAD + "hurt A 28\nset A stable=yes\nParty: travel north")
    assert game.ask("actor A")["hp"] == 1


@pytest.mark.parametrize(
    ("sheet", "stats"),
    [
        (
            "Name,Strength,Constitution,Armor Class,Hit Points\nA,16,15,17,30",
            {"str": 16, "con": 15, "ac": 17, "hp": 30},
        ),
        ("Name,Constitution,Survival\nA,2,4", {"con": 10, "constitution": 2}),
        ("Name,Strength,Con,Constitution\nA,16,15,4", {"str": 16, "con": 15, "constitution": 4}),
    ],
)
def test_a_roster_may_spell_the_abilities_out(tmp_path, sheet, stats):
    (tmp_path / "party.csv").write_text(sheet)
    (tmp_path / "game.turns").write_text("use srd5\nroster party.csv")
    actor = Encounter.from_script(tmp_path / "game.turns").ask("actor A")
    assert {name: actor[name] for name in stats} == stats


def test_first_aid_is_given_on_the_road():
    game = Encounter.from_text(ROAD + "hurt A 28\nB: stabilize A dice=15\nB: check medicine\nParty: travel north")
    assert game.ask("actor A")["hp"] == 1
