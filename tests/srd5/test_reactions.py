from srd5.table import play


def test_disengage_provokes_nothing():
    play("""
        start
        A: disengage
        A: move to=-3,0
        expect no window-opened
    """)


def test_an_opportunity_attack_takes_the_one_reaction():
    play("""
        set C at=2,0
        start
        A: move to=1,1
        expect no window-opened
        A: move to=1,4
        expect window-opened window=opportunity
        B: attack A dice=2
        A: end
        B: end
        C: move to=5,0
        expect window-opened awaiting=B
    """)


def test_one_reaction_a_round():
    play("""
        add D side=heroes at=2,0 initiative=15
        start
        A: move to=-3,0
        B: attack A dice=2
        A: end
        D: move to=5,0
        expect no window-opened
    """)


def test_an_opportunity_attack_that_drops_stops_the_move():
    play("""
        set A hp=1
        start
        A: move to=-3,0
        B: attack A dice=15 dice.damage=3
        ask actor A
        expect actor at=0,0
    """)


def test_the_invisible_provoke_nothing():
    play("""
        effect invisible on=A
        start
        A: move to=-3,0
        expect no window-opened
    """)


def test_shield_lasts_until_the_next_turn():
    play("""
        arm A Shield ac=5
        set B attacks=2
        start
        A: end
        B: attack A dice=12
        A: cast Shield
        expect attacked ac=20 hit=no
        B: attack A dice=12
        expect attacked ac=20
        B: end
        C: end
        A: end
        B: attack A dice=2
        expect attacked ac=15
    """)


def test_shield_cannot_stop_a_critical():
    play("""
        arm A Shield ac=5
        set A ac=22
        start
        A: end
        B: attack A dice=20
        expect attacked hit=yes
    """)


def test_an_opportunity_attack_is_melee():
    play("""
        arm B Dart to-hit=1 damage=1 type=piercing range=20
        start
        A: move to=-3,0
        B: attack A using=Dart
        expect refused rule=srd5.opportunity
    """)


def test_the_blinded_make_no_opportunity_attack():
    play("""
        effect blinded on=B
        start
        A: move to=-3,0
        expect no window-opened
    """)


def test_shield_can_answer_a_spell_attack():
    play("""
        arm B Shield ac=5
        arm A Bolt to-hit=5 damage=1d10 type=fire range=120
        set B at=4,0
        start
        A: cast Bolt on=B dice.attack=8
        B: cast Shield
        expect attacked hit=no
    """)
