import pytest

from srd5.table import FIRE, play


def test_a_critical_doubles_the_weapons_dice_then_the_extra():
    play("""
        A: attack B extra=1d4 dice=20 dice.damage=8,7,4,3
        expect damaged damage=25
        A: attack B extra=1d4 dice=20 dice.damage=4,3,8,7
        expect refused rule=core.dice
    """)


def test_each_damage_type_is_resisted_apart():
    play("""
        arm A Brand to-hit=5 damage=1d8 type=slashing plus=fire:1d6
        set B resist=fire vulnerable=slashing
        A: attack B using=Brand dice=15 dice.damage=4,5
        expect damaged damage=10
    """)


def test_resistance_comes_before_vulnerability():
    play("""
        set B resist=fire vulnerable=fire immune=cold
        hurt B 7 type=fire
        expect damaged damage=6
        hurt B 7 type=cold
        ask actor B
        expect actor hp=34
    """)


def test_magic_passes_resistance_to_the_nonmagical():
    play("""
        set B resist=nonmagical-slashing
        A: attack B dice=15 dice.damage=4
        expect damaged damage=3
        arm A Rune to-hit=5 damage=7 type=slashing magical=yes
        A: attack B using=Rune dice=15
        expect damaged damage=7
    """)


def test_the_petrified_resist_everything_once():
    play("""
        set B resist=fire
        effect petrified on=B
        hurt B 8 type=fire
        expect damaged damage=4
        effect poisoned on=B
        expect refused rule=srd5.condition
    """)


def test_temporary_hit_points_go_first_and_do_not_stack():
    play("""
        set A temp-hp=5
        arm A Vigour temp-hp=3
        A: cast Vigour
        hurt A 7
        expect damaged hp=18 temp-hp=0
    """)


def test_an_area_rolls_damage_once_and_catches_friends():
    play(f"""
        {FIRE} area=sphere:10 range=60
        set B at=6,0
        set C at=6,2
        A: cast Fire at=6,0 dice.damage=3,4 dice.save.B=13 dice.save.C=2
        expect damaged target=B damage=3
        expect damaged target=C damage=7
        expect no damaged target=A
    """)


def test_a_save_halves_before_resistance():
    play(f"""
        {FIRE}
        set B resist=fire
        A: cast Fire on=B dice.save=19 dice.damage=6,5
        expect damaged damage=2
    """)


def test_a_damage_penalty_never_heals():
    play("""
        arm A Twig to-hit=5 damage=1d4-3 type=piercing
        A: attack B using=Twig dice=15 dice.damage=1
        ask actor B
        expect actor hp=40
    """)


def test_a_critical_does_not_double_a_riders_poison():
    play("""
        arm A Sting to-hit=5 damage=1d4 type=piercing save=con dc=30 save-damage=1d6 save-type=poison
        A: attack B using=Sting dice=20 dice.damage=1,1,6
        ask actor B
        expect actor hp=32
    """)


@pytest.mark.parametrize(("line", "save"), [("cast Sting on=B", "2,15"), ("attack B using=Sting", "15")])
def test_magic_resistance_helps_against_a_spell_that_hits_and_not_a_magic_weapon(line, save):
    play(f"""
        set B magic-resistance=yes
        arm A Sting to-hit=5 damage=1 type=poison range=120 save=con dc=10 magical=yes
        A: {line} dice.attack=19,19 dice.save={save}
        expect saved total=15
    """)


def test_magic_resistance():
    play(f"""
        set B magic-resistance=yes
        {FIRE}
        A: cast Fire on=B dice.save=2,15
        expect saved total=15
        B: save con dc=10 dice=2
    """)


def test_regeneration_is_stopped_for_one_turn():
    play("""
        set B regeneration=5 regeneration-stopped-by=fire
        start
        hurt B 20 type=fire
        A: end
        ask actor B
        expect actor hp=20
        B: end
        C: end
        A: end
        ask actor B
        expect actor hp=25
    """)
