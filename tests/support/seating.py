"""Small games for the tests of seats, queues and the server. In each, the player is Ann's."""

from turnlog import Encounter

PARTY = """use hexcrawl navigation=no encounters=no
seed 1
region from=0101 to=0909 terrain=forest
add Ann
add Cat
add Bob
expedition Party at=0505 members=Ann,Cat rations=20 water=20
expedition Rivals at=0808 members=Bob rations=20 water=20
"""
_FIGHTS = {
    "d616": "add Ann side=red at=0,0 resilience=99\nadd Bob side=blue at=1,0 resilience=99",
    "fengshui": "add Ann side=red kind=hero\nadd Bob side=blue kind=foe",
    "srd5": "add Ann side=red at=0,0 hp=999\nadd Bob side=blue at=1,0 hp=999\n"
    "arm Ann Axe to-hit=5 damage=1d8 type=slashing",
    "wish": "place Alley\nadd Ann side=red at=Alley\nadd Bob side=blue near=Ann",
    "woa": "add Ann side=red at=0 magnitude=3\nadd Bob side=blue at=4 magnitude=3",
    "wod": "add Ann side=red at=0,0\nadd Bob side=blue at=1,0",
}
DUELS = {name: f"use {name}\nseed 1\n{cast}\n" for name, cast in _FIGHTS.items()} | {"hexcrawl": PARTY}
DUELS["objectives"] = DUELS["d616"].replace("seed 1", "use objectives\nseed 1")
GHOSTS = {name: f"{DUELS[name]}add Ghost side=blue at=0,1 hidden=yes\n" for name in ("d616", "srd5", "wod")}


def game(script):
    return Encounter.from_text(script)


ANNS_TURN = "Ann: initiative total=30\nBob: initiative total=2\nstart\n"
"""A player cannot attack until the fight has started."""
