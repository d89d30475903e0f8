from srd5.table import play


def test_the_surprised_neither_move_nor_act():
    play("""
        set A surprised=yes
        start
        A: attack B
        expect refused rule=srd5.surprise
        A: move to=0,1
        expect refused rule=srd5.surprise
    """)


def test_the_surprised_cannot_react_before_their_turn():
    play("""
        set B surprised=yes
        start
        A: move to=-3,0
        expect no window-opened
    """)


def test_the_surprised_can_react_after_their_turn():
    play("""
        set B surprised=yes
        set C at=2,0
        start
        A: end
        B: end
        C: move to=5,0
        expect window-opened awaiting=B
    """)


def test_the_surprised_raise_no_shield():
    play("""
        arm B Shield ac=5
        set B surprised=yes
        start
        A: attack B dice=8
        expect attacked hit=yes
    """)
