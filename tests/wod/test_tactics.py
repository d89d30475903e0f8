import pytest

from support.errands import errands
from turnlog import Encounter
from wod.scripts import play

CAST = (
    "add Red side=a initiative=9 rage=1",
    "add Ally side=a initiative=5",
    "add Blue at=9,0 initiative=7 status=held",
)


@pytest.mark.parametrize("order", ["any", "strict"])
@pytest.mark.parametrize(
    "lines", [[], ["Ally: attack Blue"], ["Ally: attack Blue", "Blue: end"], ["Ally: attack Blue", "lock"]]
)
def test_every_action_offered_is_accepted(order, lines):
    game = play(*CAST, *lines, options=f"declare-order={order}")
    offered = [action for actor in ("Red", "Ally", "Blue") for action in game.legal(actor)]
    assert offered
    assert all(map(game.look().allows, offered))


@pytest.mark.parametrize(
    ("check", "successes"),
    [("Athletics dice=6,6,5", 2), ("wits difficulty=8 dice=8,7,7,7", 1), ("sabotage dice=5,5", 0)],
)
def test_an_add_on_can_make_a_check(check, successes):
    game = Encounter("wod", errands)
    game.declare("add Red athletics=1 wits=4")
    assert game.declare(f"Red: try {check}").event("checked")["successes"] == successes
