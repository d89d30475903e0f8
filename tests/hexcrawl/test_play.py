import pytest

from hexcrawl.trek import trek
from turnlog import Encounter, Scenario, simulate


def wins(text):
    return simulate(Scenario(text), runs=3, workers=1).to_json()["wins"]


@pytest.mark.parametrize(
    "setup",
    [
        "add A side=x\nadd B side=y",
        "region from=0101 to=0505 terrain=plains\nregion from=0301 to=0304 terrain=water\n"
        "add A\nexpedition Party at=0101 members=A goal=0501",
        "region from=0101 to=0505 terrain=hills\nadd A\nexpedition Party at=0101 members=A\nParty: travel to=0505",
        "region from=0101 to=0505 terrain=hills\nlocation Cave at=0404\nadd A\nexpedition Party at=0101 members=A",
    ],
    ids=["nothing", "round a lake", "last destination", "keyed location"],
)
def test_the_bot_leads_a_party_to_its_goal(setup):
    assert wins(f"use hexcrawl navigation=no supplies=no\n{setup}") == {"Party": 3}


@pytest.mark.parametrize("state", ["set Party mounted=yes", "set Party animals=3", "set Ranger exhaustion=5"])
def test_whatever_is_offered_is_accepted(state):
    game = trek("location Spire at=0502 visible=yes", "Ranger: duty trailblazer", state, party="goal=0502")
    offers = game.legal("Party") + game.legal("Ranger")
    assert [action for action in offers if not game.look().allows(action)] == []


def test_the_page_of_a_huge_map_is_no_larger_than_a_small_ones():
    def size(corner):
        lines = f"use hexcrawl\nseed 1\nregion from=0101 to={corner} terrain=plains\nexpedition Party at=1515"
        return len(Encounter.from_text(f"{lines}\nParty: travel north").page())

    assert size("1000.1000") < size("3030")
