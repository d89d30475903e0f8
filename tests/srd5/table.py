"""The table that the rulings are tested at. Each script's `expect` lines are its assertions."""

from turnlog import Encounter

TABLE = """
use srd5
seed 1
add A side=heroes hero=yes ac=15 hp=20 hit-dice=4d8 con=14 str=16 at=0,0 initiative=20
add B side=foes ac=12 hp=40 at=1,0 initiative=10
add C side=heroes hero=yes hp=20 at=0,9 initiative=5
arm A Sword to-hit=5 damage=1d8+3 type=slashing
arm A Bow to-hit=5 damage=1d6 type=piercing range=30 long-range=60
arm B Axe to-hit=4 damage=1d12 type=slashing
arm C Sling to-hit=0 damage=1d4 type=bludgeoning range=100
"""
# Two reported faces are accepted only with advantage or disadvantage, and one only with neither.
ADVANTAGE = "dice=3,14\nexpect attacked total=19"
DISADVANTAGE = "dice=3,14\nexpect attacked total=8"
NEITHER = "dice=14\nexpect attacked total=19"
FIRE = "arm A Fire save=dex dc=13 damage=2d6 type=fire half=yes"
WARD = "effect Ward on=C by=A concentration=yes"


def play(*parts):
    return Encounter.from_text(TABLE + "\n".join(line.strip() for part in parts for line in part.splitlines()))
