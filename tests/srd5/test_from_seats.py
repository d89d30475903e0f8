"""A whole fight, with each hero's lines declared by their player."""

import re
from pathlib import Path

from turnlog import Encounter, Seat

FIGHT = (Path(__file__).parents[2] / "replays/srd5/five.turns").read_text("utf-8")
HEROES = re.findall(r"(?m)^add (\w+) class=", FIGHT)


def declare(game, line):
    actor = line.partition(":")[0]
    record = game.declare(line, seat=Seat(actor, (actor,), trust_dice=True) if actor in HEROES else None)
    assert not record.refused, (line, record.refused)


def test_a_party_of_five_needs_the_gm_only_for_the_monsters():
    game = Encounter("srd5", seed=1)
    for line in re.findall(r"(?m)^(?:add |wall |start|\w+: ).*", FIGHT):
        declare(game, line)
    by_the_gm = Encounter.from_text(FIGHT)
    assert game.state() == by_the_gm.state()
    played = len(by_the_gm)
    by_the_gm.enter("autoplay")
    for line in [each.line for each in by_the_gm.records(played + 1)]:
        declare(game, line)
    assert game.ended and game.state() == by_the_gm.state() and game.audit().ok
