"""The manual's second game, which shares nothing with the bundled ones."""

import pytest

from support import ROOT
from turnlog import Encounter
from turnlog.testing import check_ruleset

ZONES = [ROOT / "docs/examples/zones.py"]
HOUSE = """use zones
zone Yard
zone Hall borders=Yard trap=3
add A side=red zone=Yard initiative=4
add B side=red zone=Yard initiative=3
add C side=blue zone=Hall initiative=2
start
"""


def play(lines=""):
    return Encounter.from_text(HOUSE + lines, plugins=ZONES)


def test_it_passes_the_kit():
    report = check_ruleset("zones", games=2, plugins=ZONES)
    assert report.ok, str(report)


def test_the_last_actor_chooses_the_next_and_everyone_has_one_turn_a_round():
    game = play("A: hand-over C\nC: hand-over A\nexpect refused rule=zones.turns\nC: hand-over B\nB: hand-over B\n")
    turns = [fact for record in game.records() for fact in record.events if fact.name == "turn-started"]
    assert [(fact["actor"], fact["round"]) for fact in turns] == [("A", 1), ("C", 1), ("B", 1), ("B", 2)]


def test_without_a_choice_initiative_decides():
    assert play("A: hand-over C\nC: end\n").ask("turn").fields["actor"] == "B"


def test_a_newcomer_can_be_chosen_whatever_their_initiative():
    game = play("A: hand-over C\nadd D initiative=9\nC: hand-over B\nB: hand-over D\n")
    assert dict(game.ask("turn").fields) == {"actor": "D", "round": 1}


@pytest.mark.parametrize("second", ["A: move Yard", "A: do wave"])
def test_a_turn_has_the_actions_that_the_order_was_given(second):
    assert play("A: move Hall\n").declare(second).refused.text == "A has no action left in this turn"


def test_an_entity_cannot_take_a_name_that_is_in_use():
    game = play()
    assert game.declare("zone a").refused.text == "there is already an actor named A"
    assert game.world.names("zone") == ["Yard", "Hall"]


def test_the_trap_is_kept_from_players():
    game = play()
    assert "trap" in game.show() and "trap" not in game.show(viewer="A")
    assert game.ask("distance A C").fields["borders"] == 1


def test_healing_in_a_game_with_no_health_is_left_to_the_gm_and_the_turn_still_ends():
    abilities = (ROOT / "core/turnlog/testing/abilities.toml").as_posix()
    game = play(f'abilities "{abilities}"\ngive A Mend\nA: use Mend\nA: hand-over C\n')
    assert "left to the GM" in game.show(len(game))
