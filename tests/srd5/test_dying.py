from srd5.table import DISADVANTAGE, FIRE, play


def test_three_failed_death_saves_kill():
    play("""
        hurt A 20
        A: death-save dice=9
        A: death-save dice=1
        expect death-saved failures=3
        expect actor-out actor=A
    """)


def test_three_successes_stabilize():
    play("""
        hurt A 20
        A: death-save dice=10
        A: death-save dice=10
        A: death-save dice=19
        expect stabilized
        hurt A 1
        ask actor A
        expect actor stable=no death-failures=1 death-successes=0
    """)


def test_a_20_on_a_death_save_revives():
    play("""
        hurt A 20
        A: death-save dice=2
        A: death-save dice=20
        ask actor A
        expect actor hp=1 death-failures=0
    """)


def test_one_death_save_a_turn():
    play("""
        hurt A 20
        start
        A: death-save dice=12
        A: death-save dice=12
        expect refused rule=srd5.dying
    """)


def test_a_near_hit_on_the_dying_is_two_failures():
    play("""
        hurt A 20
        B: attack A dice=15,15 dice.damage=1,1
        expect nearer-death failures=2
    """)


def test_massive_damage():
    play("""
        hurt A 39
        expect no killed-outright
        hurt C 40
        expect killed-outright
        hurt A 20
        expect actor-out actor=A
    """)


def test_first_aid():
    play("""
        set C at=0,1
        hurt A 20
        C: stabilize A dice=9
        expect no stabilized
        C: stabilize A dice=10
        expect stabilized
    """)


def test_the_healed_are_still_prone():
    play(f"""
        hurt A 20
        heal A 3
        A: attack B {DISADVANTAGE}
    """)


def test_knocking_out():
    play("""
        set B hp=2
        A: attack B knock-out=yes dice=15
        ask actor B
        expect actor hp=0 stable=yes
    """)


def test_a_ranged_hit_cannot_knock_out():
    play("""
        set B hp=1 at=4,0
        A: attack B using=Bow knock-out=yes dice=15
        ask actor B
        expect actor stable=no
    """)


def test_temporary_hit_points_do_not_wake_the_dying():
    play("""
        arm C Vigour temp-hp=3 range=60
        hurt A 20
        C: cast Vigour on=A
        A: attack B
        expect refused rule=core.down
    """)


def test_an_area_hurts_the_dying_once():
    play(f"""
        {FIRE} area=sphere:5 range=60
        hurt C 20
        A: cast Fire at=0,9 dice.damage=3,3
        expect nearer-death failures=1
    """)


def test_a_death_save_suffers_from_exhaustion():
    play("""
        set A exhaustion=3
        hurt A 20
        A: death-save dice=15,2
        expect death-saved failures=1
    """)


def test_the_dead_cannot_be_healed():
    play("""
        hurt A 40
        heal A 5
        expect refused rule=core.health
    """)


def test_the_dying_roll_out_their_saves_at_a_rest():
    play("""
        hurt A 20
        recover short
        expect death-saved actor=A
    """)
