from srd5.table import ADVANTAGE, play


def test_a_grapple_holds_until_it_is_escaped():
    play("""
        start
        A: grapple B dice=10 dice.resist=12
        expect contested success=yes
        A: end
        B: move to=1,1
        expect refused rule=srd5.condition
        B: escape dice=18 dice.resist=2
        B: move to=1,1
    """)


def test_a_tied_grapple_fails():
    play("""
        A: grapple B dice=10 dice.resist=13
        expect contested success=no
    """)


def test_a_tied_escape_fails():
    play("""
        A: grapple B dice=15 dice.resist=2
        B: escape dice=13 dice.resist=10
        expect contested success=no
    """)


def test_a_far_larger_creature_cannot_be_grappled():
    play("""
        set B size=huge
        A: grapple B
        expect refused rule=srd5.grapple
        A: shove B
        expect refused rule=srd5.grapple
    """)


def test_a_grapple_ends_with_the_grappler():
    play("""
        A: grapple B dice=15 dice.resist=2
        effect stunned on=A
        expect effect-ended name=grappled
    """)


def test_a_shove_pushes_five_feet_and_provokes_nothing():
    play("""
        start
        A: shove B to=away dice=15 dice.resist=2
        expect pushed to=2,0
        expect no window-opened
    """)


def test_the_grappled_cannot_stand():
    play("""
        effect prone on=A
        effect grappled on=A by=B
        start
        A: stand
        expect refused rule=srd5.condition
    """)


def test_a_shove_replaces_one_attack():
    play(f"""
        set A attacks=2
        start
        A: shove B dice=15 dice.resist=2
        A: attack B {ADVANTAGE}
        A: attack B
        expect refused rule=srd5.turn
    """)


def test_dodge_is_lost_when_grappled():
    play("""
        start
        A: dodge
        A: end
        B: grapple A dice=19 dice.resist=2
        A: save dex dc=10 dice=2
    """)


def test_a_wall_stops_a_sword_and_a_grapple():
    play("""
        wall 1,-5 1,5
        A: attack B using=Sword
        expect refused rule=srd5.cover
        A: grapple B
        expect refused rule=srd5.reach
    """)


def test_a_shove_does_not_pass_a_wall():
    play("""
        wall 2,-5 2,5
        A: shove B to=away dice=19 dice.resist=2
        ask actor B
        expect actor at=1,0
    """)


def test_a_grappled_creature_gains_nothing_by_dashing():
    play("""
        effect grappled on=A by=B
        start
        A: dash
        A: move to=0,1
        expect refused rule=srd5.condition
    """)


def test_a_grappler_who_walks_off_lets_go():
    play("""
        start
        A: grapple B dice=19 dice.resist=2
        A: move to=-2,0
        B: pass
        expect effect-ended name=grappled
    """)


def test_a_shove_away_breaks_a_grapple():
    play("""
        B: grapple A dice=19 dice.resist=2
        A: shove B to=away dice=19 dice.resist=2
        expect effect-ended name=grappled
    """)
