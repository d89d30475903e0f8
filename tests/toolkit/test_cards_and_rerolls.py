"""The deck, rerolls, ladders, new rounds and held turns, in the example that has them all."""

from fractions import Fraction
from pathlib import Path

import pytest

import turnlog
from turnlog import Encounter, InputError
from turnlog.testing import check_ruleset
from turnlog.toolkit import Deck, ladders

PLUGINS = [Path(__file__).parents[2] / "docs/examples/showdown.py"]
CAST = "add Kid side=law shooting=8\nadd Doc side=law luck=0\nadd Bart side=gang luck=2\n"


def noon(lines="", cast=CAST, cards="KH QS 2C"):
    return Encounter.from_text(f"use showdown\nseed 1\n{cast}cards {cards}\nstart\n{lines}", plugins=PLUGINS)


def told(game, viewer, first=1):
    return [
        fact.text for record in game.records(viewer=viewer) if record.n >= first for fact in record.events if fact.text
    ]


def test_the_example_passes_the_kit():
    report = check_ruleset("showdown", plugins=PLUGINS, games=4)
    assert report.ok, str(report)


def test_each_round_is_dealt_afresh_and_a_reported_card_goes_to_whom_it_names():
    game = noon("Kid: end\nDoc: end\ncards joker for=Bart\ncards 3D 4D\nBart: end")
    assert game.state()["next"] == ("Bart",) and game.declare("Bart: end").event("turn-started", actor="Doc", round=2)
    assert game.audit().ok


@pytest.mark.parametrize(("cards", "why"), [("KZ", "unknown card"), ("2D 2D", "reported already")])
def test_a_card_that_the_deck_lacks_is_refused(cards, why):
    assert why in noon().declare(f"cards {cards}").refused.text


def poker():
    rules = turnlog.Ruleset("poker")
    deck = Deck(rules, rules.rule("draw", "Draw a card."), ["ace", "king", "queen"])

    @rules.action("draw")
    class Draw(turnlog.Action):
        down: bool = False

    rules.players_choose("down")

    @rules.decide
    def draw(turn, action: Draw):
        deck.draw(turn, action.actor, face_down=action.down)

    return Encounter.from_text("use poker\nseed 3\nadd A\nadd B", plugins=[rules])


def test_no_card_comes_twice_until_the_deck_runs_out():
    game = poker()
    assert {game.declare("A: draw").event("cards-drawn")["card"] for _ in range(3)} == {"ace", "king", "queen"}
    assert game.declare("A: draw").event("cards-shuffled") and game.audit().ok


def test_a_player_counts_only_the_cards_that_they_saw():
    game = poker()
    for line in ("cards ace king", "A: draw", "A: draw down=yes"):
        game.declare(line)
    assert "king" not in str(told(game, "B")) + str(game.state(viewer="B")) and "king" in str(told(game, "A"))

    def chances(viewer):
        return game.odds("B: draw", of=["cards-drawn.card"], viewer=viewer).spreads["cards-drawn.card"].chances

    assert chances(None) == {"queen": 1} and chances("B") == dict.fromkeys(("king", "queen"), Fraction(1, 2))


def test_a_reroll_keeps_the_better_total_and_is_offered_while_it_can_be_paid_for():
    game = noon("Kid: end\nDoc: end\nBart: shoot Kid dice=3\nBart: reroll dice=1")
    assert game.state()["awaiting"] == ("Bart",)
    last = game.declare("Bart: reroll dice=6,2")
    assert last.event("rerolled", was=3, kept=8, left=0) and last.event("shot", total=8, hit=True)
    assert game.declare("Bart: reroll").refused


def test_an_open_reroll_survives_saving(tmp_path):
    noon("Kid: end\nDoc: end\nBart: shoot Kid dice=1\nBart: reroll dice=5").save(tmp_path / "log")
    assert Encounter.load(tmp_path / "log", plugins=PLUGINS).declare("Bart: pass").event("shot", total=5)


def test_odds_play_through_two_windows():
    odds = noon("Kid: end\nDoc: end").odds("Bart: shoot Kid", "Bart: reroll", of=["shot.hit"])
    assert float(odds.spreads["shot.hit"].chances[True]) == pytest.approx(0.75, abs=0.01)
    assert not [note for note in odds.notes if "not played out" in note]


@pytest.mark.parametrize(
    ("lines", "size"),
    [
        ("set Kid shooting+=1", 10),
        ("set Kid shooting-=5", 4),
        ("effect Calm on=Kid shooting+=3", 12),
        ("effect Calm on=Kid shooting+=3\nend-effect Calm", 8),
        ("effect Calm on=Kid shooting+=3\neffect Dust on=Kid shooting-=2", 10),
        ("effect Calm on=Kid shooting+=1\nset Kid shooting-=1\nend-effect Calm", 6),
    ],
)
def test_a_die_size_moves_by_rungs(lines, size):
    assert noon(lines).state()["actors"]["Kid"]["shooting"] == size


def test_half_a_rung_is_an_error():
    with pytest.raises(InputError, match="whole number"):
        noon().declare("set Kid shooting+=1/2")
    assert (ladders.step(6, 2), ladders.step(6, -2), ladders.step(2, 1, (2, 20))) == (10, 4, 20)


def test_rank_raises_a_die_size(turnlog, tmp_path):
    (tmp_path / "noon.turns").write_text(f"use showdown\n{CAST}")
    assert "shooting" in turnlog("simulate", "noon.turns", "--runs", 4, "--rank", "Kid", "--plugin", *PLUGINS).out


WINS, LOSES = "dice.interrupt.Kid=5 dice.interrupt.Bart=2", "dice.interrupt.Kid=1 dice.interrupt.Bart=2"


def test_an_interrupted_turn_goes_on_with_what_it_had_left():
    game = noon(f"Kid: hold\nDoc: end\nBart: shoot Doc dice=1\nBart: pass\nKid: interrupt {WINS}")
    assert game.declare("Bart: end").refused and game.declare("Kid: hold").refused
    assert not game.declare("Kid: end").refused and game.state()["next"] == ("Bart",)
    assert "no action" in game.declare("Bart: shoot Doc").refused.text


def test_a_lost_contest_cannot_be_tried_again_in_that_turn():
    game = noon(f"Kid: hold\nDoc: end\nKid: interrupt {LOSES}")
    assert "already tried" in game.declare(f"Kid: interrupt {WINS}").refused.text


def test_a_held_turn_ends_when_the_next_one_comes():
    game = noon("effect Aim on=Kid until=end\nKid: hold\nDoc: end\ncards AS 3C 2D")
    last = game.declare("Bart: end")
    assert last.event("turn-ended", actor="Kid", round=1) and last.event("turn-started", actor="Kid", round=2)
    assert game.declare("Kid: interrupt").refused


@pytest.mark.parametrize("how", ["set Bart wounds=2", "remove Bart"])
def test_play_goes_on_if_the_interrupted_are_gone(how):
    game = noon(f"Kid: hold\nDoc: end\nKid: interrupt {WINS}\n{how}", CAST + "add Cur side=gang\n", "KH QS 3C 2C")
    assert game.declare("Kid: end").event("turn-started", actor="Cur", round=1)


def test_a_hidden_turn_at_the_end_of_a_round_does_not_show():
    lines = "cards 5C for=Kid\ncards 9C for=Doc\ncards 7C for=Bart\nKid: end\nDoc: end\nBart: end"
    plain = noon(lines)
    lurking = noon(lines, CAST + "add Cur side=gang hidden=yes\n", "KH QS 3C 2C")
    assert lurking.state()["next"] == ("Cur",) and lurking.state(viewer="Kid")["next"] == ("Doc",)
    assert told(lurking, "Kid", len(lurking)) == told(plain, "Kid", len(plain))


def test_a_player_whose_turn_only_seems_to_have_come_is_offered_what_they_would_be():
    game = noon("Kid: end", CAST + "add Cur side=gang hidden=yes\n", "KH 9S 2C QS")
    assert game.state()["next"] == ("Cur",)
    offered = {type(each).__name__ for each in turnlog.Legal(game.look(viewer="Doc"), "Doc")}
    assert offered == {"Shoot", "Hold", "End"}
