from srd5.table import FIRE, play


def test_judged_cover():
    play("""
        A: attack B cover=half dice=8
        expect attacked ac=14 hit=no
        A: attack B cover=three-quarters
        expect attacked ac=17
        A: attack B cover=total
        expect refused rule=srd5.cover
    """)


def test_a_creature_gives_half_cover():
    play("""
        set B at=4,0
        set C at=2,0
        A: attack B using=Bow
        expect attacked ac=14
    """)


def test_a_wall_gives_total_cover():
    play("""
        set B at=4,0
        wall 2,-5 2,5
        A: attack B using=Bow
        expect refused rule=srd5.cover
    """)


def test_a_corner_gives_half_or_three_quarters_cover():
    play("""
        set B at=4,1
        wall 3,-5 3,1
        A: attack B using=Bow dice=2
        expect attacked ac=14
        set A at=0,-3
        set B at=4,2
        A: attack B using=Bow
        expect attacked ac=17
    """)


def test_a_long_wall_alongside_gives_no_cover():
    play("""
        set B at=4,0
        wall -2,0 9,0
        wall -2,1 9,1
        A: attack B using=Bow
        expect attacked ac=12
    """)


def test_cover_helps_a_dexterity_save():
    play(f"""
        {FIRE}
        set B at=4,0
        set C at=2,0
        A: cast Fire on=B dice.save=11
        expect saved total=13 success=yes
    """)


def test_a_wall_stops_a_cone():
    play(f"""
        {FIRE} area=cone:15
        set B at=3,0
        wall 2,-5 2,5
        A: cast Fire at=1,0
        expect no damaged
    """)
