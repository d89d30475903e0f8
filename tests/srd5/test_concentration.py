import pytest

from srd5.table import WARD, play


@pytest.mark.parametrize("condition", ["incapacitated", "paralyzed", "petrified", "stunned", "unconscious"])
def test_the_incapacitated_neither_act_nor_react_nor_concentrate(condition):
    play(
        WARD,
        f"effect {condition} on=A",
        "expect effect-ended name=Ward",
        "start\nA: attack B\nexpect refused rule=srd5.condition",
    )
    play(f"effect {condition} on=B", "start\nA: move to=-3,0\nexpect no window-opened")


def test_concentration_is_against_half_the_damage():
    play(f"""
        set A max-hp=60 hp=60
        {WARD}
        hurt A 25 dice.concentration=10
        expect saved dc=12 success=yes
        hurt A 2 dice.concentration=7
        expect saved dc=10 success=no
        expect effect-ended name=Ward
    """)


def test_temporary_hit_points_do_not_spare_concentration():
    play(f"""
        set A temp-hp=9
        {WARD}
        hurt A 2
        expect saved dc=10
    """)


def test_a_second_spell_ends_the_first():
    play(f"""
        {WARD}
        effect Glow on=A by=A concentration=yes
        expect effect-ended name=Ward
    """)


def test_one_spell_can_hold_two_creatures():
    play(f"""
        {WARD}
        effect Ward on=A by=A concentration=yes
        expect no effect-ended
        hurt A 20
        expect effect-ended name=Ward on=C
        expect effect-ended name=Ward on=A
    """)


def test_no_damage_calls_for_no_concentration():
    play(f"""
        set A immune=fire
        {WARD}
        hurt A 9 type=fire
        expect no saved
    """)
