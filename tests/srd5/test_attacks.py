from srd5.table import ADVANTAGE, DISADVANTAGE, NEITHER, play


def test_reach():
    play(f"""
        set B at=2,0
        A: attack B using=Sword
        expect refused rule=srd5.reach
        arm A Pike to-hit=5 damage=1d10 type=piercing reach=10
        A: attack B using=Pike {NEITHER}
    """)


def test_long_range():
    play(f"""
        set B at=6,0
        A: attack B using=Bow {NEITHER}
        set B at=12,0
        A: attack B using=Bow {DISADVANTAGE}
        set B at=13,0
        A: attack B using=Bow
        expect refused rule=srd5.reach
    """)


def test_shooting_beside_a_foe():
    play(f"""
        A: attack B using=Bow {DISADVANTAGE}
        effect incapacitated on=B
        A: attack B using=Bow {NEITHER}
    """)


def test_a_hidden_attacker_has_advantage_once():
    play(f"""
        add D side=heroes hidden=yes at=2,0
        arm D Knife to-hit=5 damage=1 type=piercing
        D: attack B {ADVANTAGE}
        D: attack B {NEITHER}
    """)


def test_no_map():
    play(f"""
        set A at=none
        set B at=none
        A: attack B using=Sword {NEITHER}
        A: attack B using=Bow feet=50 {DISADVANTAGE}
        A: attack B using=Sword feet=10
        expect refused rule=srd5.reach
    """)


def test_advantage_and_disadvantage_cancel():
    play(f"""
        effect prone on=B
        effect restrained on=B
        A: attack B disadvantage=yes {NEITHER}
    """)


def test_a_1_misses_and_a_20_hits():
    play("""
        A: attack B bonus=30 dice=1
        expect attacked hit=no
        set B ac=30
        A: attack B dice=20
        expect attacked hit=yes critical=yes
    """)


def test_a_near_hit_on_the_paralyzed_is_critical():
    play("""
        effect paralyzed on=B
        A: attack B dice=10,10 dice.damage=1,2
        expect damaged damage=6
    """)


def test_a_dagger_in_hand_is_not_a_ranged_attack():
    play(f"""
        arm A Dagger to-hit=5 damage=1d4 type=piercing reach=5 range=20
        A: attack B using=Dagger {NEITHER}
    """)


def test_a_spell_attack_beside_a_foe_has_disadvantage():
    play("""
        arm A Bolt to-hit=5 damage=1d10 type=fire range=120
        A: cast Bolt on=B dice.attack=3,14
        expect attacked total=8
    """)


def test_a_spell_attack_uses_the_reported_d20():
    play("""
        arm A Bolt to-hit=5 damage=1d10 type=fire range=120
        set B at=4,0
        A: cast Bolt on=B dice=20
        expect attacked total=25 critical=yes
    """)


def test_an_unseen_archer_is_not_hindered_by_a_foe_beside_them():
    play(f"""
        effect invisible on=A
        A: attack B using=Bow {ADVANTAGE}
    """)


def test_a_widened_critical_range_always_hits():
    play("""
        arm A Keen to-hit=5 damage=1d8 type=slashing critical=19
        set B ac=30
        A: attack B using=Keen dice=19
        expect attacked hit=yes critical=yes
    """)


def test_a_pike_at_ten_feet_is_not_critical_on_the_paralyzed():
    play(f"""
        set B at=2,0
        effect paralyzed on=B
        arm A Pike to-hit=5 damage=1d10 type=piercing reach=10
        A: attack B using=Pike {ADVANTAGE} critical=no
    """)


def test_a_creature_immune_to_grappling_stays_free():
    play("""
        set B immune=grappled
        start
        A: grapple B dice=19 dice.resist=2
        A: end
        B: move to=1,1
    """)


def test_pack_tactics_needs_an_able_ally():
    play(f"""
        set A pack-tactics=yes
        A: attack B {NEITHER}
        set C at=2,0
        A: attack B {ADVANTAGE}
        effect stunned on=C
        A: attack B {NEITHER}
    """)
