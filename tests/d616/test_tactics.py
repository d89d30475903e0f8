import pytest

from turnlog import Encounter, Scenario, simulate

ROOM = ["wall 4,0 4,-3 9,-3 9,3 4,3 4,1", "door Gate 4,0 4,1"]


def study(*lines, runs=5):
    return simulate(Scenario("\n".join(["use d616", "seed 1", *lines])), runs, workers=1)


@pytest.mark.parametrize(
    "lines",
    [
        ["add A side=x", "add B side=y"],
        ["add A side=x at=0,0", "add B side=y"],
        ["add A melee=1 range=0", "add B melee=1 range=0", "distance A B spaces=60"],
        ["add A at=0,0", "add B at=250,-90"],
        ["add A at=0,0", "add B at=9,0", "conditions sight=1"],
        ["add A at=0,0 melee=1 range=0", "add B at=8,2 speed=0", *ROOM],
        ["add A at=0,0 flying=yes height=30 range=2", "add B at=3,0 range=2"],
        ["add A side=x at=0,0", "add Statue side=x at=1,0 speed=0 range=0", "add B side=y at=9,0 speed=0 range=0"],
    ],
)
def test_the_bot_finds_its_opponent_and_the_fight_ends(lines):
    result = study(*lines)
    assert (result.stalemates, result.errors, sum(result.wins.values())) == (0, 0, 5)


def test_a_shooter_fires_and_then_ducks_behind_cover():
    cast = ("add A at=0,3 health=99 initiative=20", "add B at=12,0 health=99 initiative=1", "place Car at=3,0")
    fight = study(*cast, runs=1).keep(1)
    assert [fight.record(n).line for n in (5, 6)] == ["A: attack B", "A: move to=2,0"]


def test_the_offers_are_accepted_and_leave_out_what_cannot_be_seen():
    fight = Encounter.from_text("\n".join(["use d616", "add A at=3,0", "add B at=6,0", "add C at=2,0", *ROOM]))
    records = [fight.fork().declare(action) for action in fight.legal("A")]
    assert not any(record.refused for record in records)
    lines = {record.line for record in records}
    assert {"A: attack C", "A: attack C weapon=melee", "A: open Gate", "A: move to=3,1"} <= lines
    assert "A: attack B" not in lines
