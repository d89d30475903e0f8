from srd5.table import DISADVANTAGE, FIRE, play


def test_a_large_creature_is_measured_from_its_nearest_square():
    play("""
        set B size=large at=-2,-2
        ask distance A B
        expect distance feet=5
    """)


def test_hit_dice_heal_after_a_short_rest():
    play("""
        hurt A 15
        recover short
        A: spend-hit-dice 2 dice=3,4
        ask actor A
        expect actor hp=16
        A: spend-hit-dice 3
        expect refused rule=srd5.rest
    """)


def test_a_rest_can_say_how_many_hit_dice():
    play("""
        hurt A 19
        recover short with=A hit-dice=2
        expect hit-dice-spent left=2
    """)


def test_a_long_rest():
    play("""
        set A hp=3 hit-dice-spent=4 temp-hp=4 exhaustion=2
        recover long
        ask actor A
        expect actor hp=20 hit-dice-spent=2 temp-hp=0 exhaustion=1
    """)


def test_exhaustion_adds_up():
    play(f"""
        set B at=5,0
        set A exhaustion=3
        A: check str dice=2,15
        expect checked total=5
        A: save wis dc=9 dice=2,15
        expect saved total=2
        start
        A: attack B using=Bow {DISADVANTAGE}
        A: move to=-4,0
        expect refused rule=srd5.move
        set A exhaustion=4
        ask actor A
        expect actor hp=10
        set A exhaustion=6
        expect actor-out
    """)


def test_recharge():
    play(f"""
        {FIRE} recharge=5
        start
        A: cast Fire on=B
        A: end
        B: end
        C: end dice.recharge=4
        A: cast Fire on=B
        expect refused rule=srd5.arm
        A: end
        B: end
        C: end dice.recharge=5
        A: cast Fire on=B
    """)
