from srd5.table import play


def test_the_bot_finishes_the_wounded():
    play("""
        add D side=foes ac=12 max-hp=40 hp=3 at=0,1 initiative=1
        start
        autoplay A
        expect attacked attacker=A target=D
    """)


def test_the_bot_heals_the_dying():
    play("""
        arm A Cure heals=1d8+3 range=60 targets=1
        hurt C 20
        start
        autoplay A
        expect cast name=Cure targets=C
    """)


def test_the_bot_spares_its_friends():
    play("""
        arm A Blast save=dex dc=15 damage=8d6 type=fire area=sphere:20 range=5
        set C at=1,1
        start
        autoplay A
        expect no damaged target=C
    """)


def test_the_bot_does_not_provoke_for_nothing():
    play("""
        add D side=foes max-hp=40 hp=30 at=-4,0 initiative=1
        start
        autoplay A
        expect no window-opened window=opportunity
    """)
