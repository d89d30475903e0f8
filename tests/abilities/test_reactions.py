"""Reactions together with saving, what-ifs, odds, audits and secrets."""

from fractions import Fraction

import pytest

from turnlog import Encounter, NotAllowedError

DUEL = """use srd5
seed 1
add Wizard class=wizard level=5 dex=14 con=14 int=16 spells=Counterspell,Shield,Bless,"Fire Bolt" at=0,0 initiative=10
add Mage like=Mage at=8,0 initiative=20
add Orc like=Orc at=1,0 initiative=15
start
"""
QUIET = "Mage: auto Counterspell never\n"
SWING = QUIET + "Mage: end\nOrc: attack Wizard dice=10 dice.damage=6\n"


def hp(game, actor):
    return game.state()["actors"][actor]["hp"]


def test_a_counterspell_on_a_counterspell_survives_a_restart_at_each_step(tmp_path):
    path = tmp_path / "duel.turnlog"
    Encounter.from_text(DUEL).save(path)
    fireball = "Mage: cast Fireball at=-4,0 dice.save=2 dice.damage=1,1,1,1,2,2,2,2"
    for line, awaited in [
        (fireball, "Wizard"),
        ("Wizard: cast Counterspell", "Mage"),
        ("Mage: cast Counterspell", "Mage"),
    ]:
        assert not Encounter.open(path).declare(line).refused
        assert list(Encounter.load(path).next().actors) == [awaited]
    game = Encounter.load(path)
    assert (hp(game, "Wizard"), game.state()["actors"]["Mage"]["slots3"], game.audit().ok) == (32 - 12, 1, True)


@pytest.mark.parametrize("declined", [SWING + "Wizard: pass\n", "Wizard: auto Shield never\n" + SWING])
def test_a_what_if_can_insert_the_shield_that_was_not_cast(declined):
    game = Encounter.from_text(DUEL + declined + "Orc: end\n")
    swing = next(each.n for each in game.records() if each.action == "attack")
    branch = game.whatif(insert={swing + 1: "Wizard: cast Shield"}).branch
    assert (hp(game, "Wizard"), hp(branch, "Wizard")) == (32 - 9, 32)
    assert branch.state()["actors"]["Wizard"]["slots1"] == 3 and not any(each.refused for each in branch.records())


def test_a_standing_answer_spares_the_wait():
    game = Encounter.from_text(DUEL + "Wizard: auto Shield always\n" + SWING)
    assert (hp(game, "Wizard"), list(game.next().actors)) == (32, ["Orc"])


def test_odds_count_a_die_that_an_effect_adds():
    game = Encounter.from_text(
        DUEL + QUIET + "Mage: end\nOrc: end\nWizard: cast Bless\nWizard: end\nMage: end\nOrc: end\n"
    )
    game.declare("set Orc at=4,0")
    odds = game.odds('Wizard: cast "Fire Bolt" on=Orc', of=["attacked.hit"])
    hits = sum(face > 1 and face + 6 + die >= 13 for face in range(1, 21) for die in range(1, 5))
    assert odds.exact and odds["attacked.hit"]["yes"] == Fraction(hits, 80)


def test_explain_cites_an_ability_by_name():
    game = Encounter.from_text(
        DUEL.replace("start", QUIET + "Wizard: cast Bless\nWizard: save wis dc=15 dice=9 dice.bless=3")
    )
    assert "Bless 1d4" in game.explain(len(game))


def test_a_player_does_not_learn_of_abilities_that_a_foe_has_not_used():
    def seen(given):
        game = Encounter.from_text(DUEL.replace("start", f"give Orc {given}\nstart") + SWING)
        return game.show(viewer="Wizard"), game.state(viewer="Wizard")

    assert seen("Evasion") == seen('"Danger Sense"')


def test_a_player_answers_only_for_themselves_and_only_with_what_they_have():
    game = Encounter.from_text(DUEL + "Mage: cast Fireball at=0,0\n")
    for line in ("Mage: pass", "give Wizard Evasion"):
        with pytest.raises(NotAllowedError):
            game.declare(line, seat="Wizard")
    for line in ("cast Shield", "cast Counterspell level=4", 'use "Uncanny Dodge"'):
        assert game.declare(f"Wizard: {line}", seat="Wizard").refused
    assert not game.declare("Wizard: cast Counterspell", seat="Wizard").refused


def test_a_rewind_opens_the_window_again():
    game = Encounter.from_text(DUEL + SWING + "Wizard: pass\n")
    game.declare(f"rewind {len(game)}")
    assert not game.declare("Wizard: cast Shield").event("attacked")["hit"]


def test_a_what_if_takes_someone_who_is_newly_asked_to_pass():
    game = Encounter.from_text(DUEL + SWING.removeprefix(QUIET) + "Wizard: pass\nOrc: end\n")
    branch = game.whatif(insert={len(game) - 1: "Wizard: cast Shield"}).branch
    assert [each.line for each in branch.records()][-3:] == ["Wizard: cast Shield", "Mage: pass", "Orc: end"]
    assert hp(branch, "Wizard") == 32 and branch.audit().ok


def test_a_player_is_not_told_what_a_foe_could_have_used_or_has_spent():
    game = Encounter.from_text(
        DUEL + "Mage: cast 'Magic Missile' on=Orc level=2\nWizard: pass\nMage: end\nOrc: end\n".replace("'", '"')
    )
    game.declare('Wizard: cast "Fire Bolt" on=Orc', seat="Wizard")
    seen = game.state(viewer="Wizard")
    assert (list(game.next().actors), seen["status"], list(seen["awaiting"])) == (["Mage"], "waiting for the GM", [])
    assert game.declare("Wizard: end", seat="Wizard").refused.text == "waiting for the GM"
    game.declare("Mage: pass")
    told = game.show(viewer="Wizard")
    assert "Wizard attacks Orc" in told
    assert not any(each in told for each in ("for Mage", "Mage: pass", "Mage passes", "Mage spends", "Mage may"))


def test_a_hero_who_is_struck_while_dying_is_told_of_it_and_can_be_healed():
    cleric = 'add Cleric class=cleric level=1 spells="Healing Word" at=0,3 initiative=1\nstart'
    blows = "Mage: end\nhurt Wizard 32\nOrc: attack Wizard dice=19,19 dice.damage=1,1\nOrc: end\nWizard: end dice=15\n"
    game = Encounter.from_text(
        DUEL.replace("start", cleric + "\n" + QUIET) + blows.replace("dice=15", "dice.death-save=15")
    )
    assert "2 failures" in game.show(viewer="Wizard")
    assert game.declare('Cleric: cast "Healing Word" on=Wizard', seat="Cleric").event("healed")
