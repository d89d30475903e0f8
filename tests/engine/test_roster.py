import pytest

from support.toy import toy
from turnlog import Encounter, InputError


def test_add_needs_only_a_name():
    sheet = toy(cast="add Ann\n").ask("actor ann")
    assert (sheet["side"], sheet["skill"], sheet["out"]) == ("Ann", 0, False)


def test_count_numbers_the_actors_and_puts_them_on_one_side():
    actors = toy(cast="add Mook count=16\n").state()["actors"]
    assert list(actors) == [f"Mook{n}" for n in range(1, 17)]
    assert {sheet["side"] for sheet in actors.values()} == {"Mook"}


def test_like_copies_stats_as_they_are_now_but_not_state():
    game = toy("set Ann skill=3 health=1\nadd Twin like=Ann parries=ask\n")
    twin = game.ask("actor Twin")
    assert (twin["side"], twin["skill"], twin["parries"], twin["health"]) == ("red", 3, "ask", 6)


def test_a_derived_stat_follows_the_copy():
    game = Encounter.from_text("use wod\nadd A stamina=4\nadd B like=A stamina=1\nadd C soak=7\nadd D like=C\n")
    assert [game.ask(f"actor {name}")["soak"] for name in "ABD"] == [4, 1, 7]


def test_a_name_is_taken_whatever_its_case_and_a_clash_adds_no_one():
    game = toy(cast="add mook2\n")
    assert game.declare("add Mook count=3").refused.rule == "core.name"
    assert list(game.state()["actors"]) == ["mook2"]


def test_a_removed_name_can_be_used_again():
    assert toy("set Bob health=1\nremove Bob\nadd Bob\n").ask("actor Bob")["health"] == 6


def test_set_records_what_changed_and_why():
    fact = toy().declare('set Ann health=2 reason="miscounted"').event("corrected")
    assert fact.text == "The GM sets Ann's health from 6 to 2: miscounted."


def test_set_needs_a_field():
    with pytest.raises(InputError, match="at least one"):
        toy().declare("set Ann")


def test_set_refuses_a_field_of_another_kind_of_thing():
    game = Encounter.from_text("use wod\nplace wall at=1,1\n")
    assert "unknown field" in game.declare("set wall dexterity=3").refused.text


def test_do_spends_the_action():
    toy(
        'Ann: initiative total=9\nBob: initiative total=1\nstart\nAnn: do "reload"\nexpect did what=reload\n'
        "Bob: do sing\nexpect refused rule=toy.turn\n"
    )


@pytest.mark.parametrize("slip", ["Xenophom", "Zenophon"])
def test_the_nearest_name_is_found_in_a_crowd(slip):
    game = toy("add Mook count=900\nadd Xenophon\nadd Yak count=900\n")
    assert 'did you mean "Xenophon"' in game.declare(f"Ann: strike {slip}").refused.text
