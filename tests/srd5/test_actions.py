from srd5.table import NEITHER, play


def test_a_turn_has_one_action_and_one_bonus_action():
    play("""
        start
        A: attack B dice=2
        A: dash
        expect refused rule=srd5.turn
        A: dash takes=bonus
        A: disengage takes=bonus
        expect refused rule=srd5.turn
    """)


def test_dash_doubles_the_move():
    play("""
        set B at=20,0
        start
        A: move to=7,0
        expect refused rule=srd5.move
        A: dash
        A: move to=12,0
        expect moved feet=60
        A: move to=13,0
        expect refused rule=srd5.move
    """)


def test_dodge_lasts_until_the_next_turn():
    play("""
        start
        A: dodge
        A: end
        B: attack A dice=18,2
        expect attacked total=6
        A: save dex dc=10 dice=2,15
        expect saved total=15
        B: end
        C: end
        A: end
        B: attack A dice=2
    """)


def test_dodge_is_no_use_against_the_unseen():
    play("""
        effect invisible on=B
        start
        A: dodge
        A: end
        B: attack A dice=18,2
        expect attacked total=22
    """)


def test_help_gives_advantage_once():
    play("""
        set C attacks=2
        start
        A: help B
        A: end
        B: end
        C: attack B cover=none dice=2,9
        expect attacked total=9
        C: attack B dice=2
    """)


def test_a_readied_attack_takes_the_reaction():
    play("""
        start
        A: ready "it moves"
        A: end
        A: attack B dice=2
        A: attack B dice=2
        expect refused rule=srd5.turn
        B: move to=4,0
        expect no window-opened
    """)


def test_several_attacks_may_have_a_move_between():
    play("""
        set A attacks=2
        start
        A: attack B dice=2
        A: move to=1,1
        A: attack B dice=2
        A: attack B
        expect refused rule=srd5.turn
    """)


def test_multiattack_names_its_arms():
    play("""
        set A attacks=2 multiattack=Sword,Bow
        start
        A: attack B using=Sword
        A: attack B using=Sword
        expect refused rule=srd5.turn
        A: attack B using=Bow
    """)


def test_a_readied_shot_can_come_in_anothers_turn():
    play(f"""
        set B at=4,0
        start
        A: ready
        A: end
        B: move to=3,0
        A: attack B using=Bow {NEITHER}
    """)


def test_a_ready_lapses():
    play("""
        start
        A: ready
        A: end
        B: end
        C: end
        A: end
        A: attack B
        expect refused rule=srd5.turn
    """)


def test_a_readied_attack_cannot_follow_a_spent_reaction():
    play("""
        start
        A: ready
        A: end
        B: move to=4,0
        A: attack B dice=2
        A: attack B using=Bow
        expect refused rule=srd5.turn
    """)


def test_help_gives_advantage_on_a_check():
    play("""
        set C at=0,1
        start
        A: help C
        A: end
        B: end
        C: check str dice=2,15
        expect checked total=15
    """)


def test_help_against_a_foe_needs_five_feet():
    play("""
        set B at=3,0
        A: help B
        expect refused rule=srd5.reach
    """)


def test_a_bonus_attack_does_not_use_the_action():
    play("""
        start
        A: attack B takes=bonus dice=2
        A: attack B dice=2
        A: attack B
        expect refused rule=srd5.turn
    """)


def test_a_second_action_holds_all_its_attacks():
    play("""
        set A attacks=2
        arm A Surge extra-action=yes
        start
        A: attack B dice=2
        A: attack B dice=2
        A: cast Surge
        A: attack B dice=2
        A: attack B dice=2
        A: attack B
        expect refused rule=srd5.turn
    """)


def test_an_extra_action_taken_first_is_not_lost():
    play("""
        arm A Surge extra-action=yes
        start
        A: cast Surge
        A: attack B dice=2
        A: attack B dice=2
    """)


def test_an_extra_action_between_attacks_loses_none():
    play("""
        set A attacks=2
        arm A Surge extra-action=yes
        start
        A: attack B dice=2
        A: cast Surge
        A: attack B dice=2
        A: attack B dice=2
        A: attack B dice=2
    """)


def test_dash_with_a_halved_speed():
    play("""
        set B at=20,0
        set A speed=25 exhaustion=2
        start
        A: dash
        A: move to=4,0
        A: move to=6,0
        expect refused rule=srd5.move
    """)
