"""Flight, light, hiding, two weapons, readied spells, and other shapes."""

from srd5.table import ADVANTAGE, DISADVANTAGE, NEITHER, play

CASTER = (
    "add W class=wizard level=9 int=18 spells=Polymorph,Fireball,Thunderwave,'Misty Step','Fire Bolt' at=0,4".replace(
        "'", '"'
    )
)


def test_a_flier_is_out_of_reach_and_falls_when_knocked_prone():
    play("""
        set B fly=60
        B: move 1,0 height=30
        A: pass
        A: attack B using=Sword
        expect refused rule=srd5.reach
        effect prone on=B dice.damage=1,2,3
        expect damaged damage=6 types=bludgeoning
    """)


def test_darkness_hides_both_unless_one_has_darkvision():
    play("light dark", f"A: attack B using=Sword {NEITHER}")
    play("light dark\nset A darkvision=60", f"A: attack B using=Sword {ADVANTAGE}")
    play("light dark\nset B darkvision=60", f"A: attack B using=Sword {DISADVANTAGE}")
    play("light dark\nset B darkvision=60\ngive A Torch", f"A: attack B using=Sword {NEITHER}")


def test_hiding_takes_cover_and_ends_with_an_attack():
    play(f"""
        A: hide dice=20
        expect refused rule=srd5.hide
        light dark
        set A darkvision=60
        A: hide dice=9
        expect hid success=no
        A: hide dice=11
        expect hid success=yes
        light bright
        A: attack B using=Sword {ADVANTAGE}
        A: attack B using=Sword {NEITHER}
    """)


def test_a_second_light_weapon_adds_no_modifier():
    play("""
        add R class=fighter level=1 dex=16 weapons=shortsword,dagger at=2,0 initiative=30
        start
        R: attack B using=Shortsword dice=15 dice.damage=4
        expect damaged damage=7
        R: attack B using=Dagger takes=bonus dice=15 dice.damage=4
        expect damaged damage=4
    """)


def test_a_readied_spell_takes_its_slot_at_once_and_the_reaction_later():
    play(f"""
        {CASTER} initiative=30
        set B at=9,9
        start
        W: ready "when B stirs" spell=Fireball
        W: end
        W: cast Fireball at=12,9 dice=2 dice.damage=1,1,1,1,1,1,1,1
        expect damaged target=B damage=8
        ask actor W
        expect actor slots3=2
    """)


def test_after_a_bonus_action_spell_only_a_cantrip_can_be_cast():
    play(f"""
        {CASTER} initiative=30
        start
        W: cast "Misty Step" at=4,4
        W: cast Fireball at=12,9
        expect refused rule=srd5.spells
        W: cast "Fire Bolt" on=B dice=2
        expect attacked total=10
    """)


def test_a_monster_in_another_shape_has_none_of_its_own_attacks_or_traits():
    play(f"""
        {CASTER}
        add T like=Troll at=1,4
        W: cast Polymorph on=T choice=Frog dice=1
        T: attack W using=Claw
        expect refused
        ask actor T
        expect actor hp=1 creature-type=beast
        hurt T 5
        T: attack W using=Claw dice=2
        expect attacked total=9
        ask actor T
        expect actor hp=80
    """)


def test_a_blast_pushes_the_farthest_first():
    play(f"""
        {CASTER}
        add Near side=foes hp=50 at=1,4
        add Far side=foes hp=50 at=2,4
        W: cast Thunderwave at=2,4 dice=1,1 dice.damage=1,1
        expect pushed actor=Far to=4,4
        expect pushed actor=Near to=3,4
    """)


def test_a_push_through_spikes_hurts_for_the_part_that_is_in_them():
    play(f"""
        {CASTER}
        give W "Spike Growth"
        add Foe side=foes hp=50 at=1,4
        W: cast "Spike Growth" at=7,4
        W: cast Thunderwave at=1,4 dice=1 dice.damage=1,1,3,4
        ask actor Foe
        expect actor hp=41 at=3,4
    """)


def test_a_grappler_drags_at_half_speed():
    play("""
        start
        A: grapple B dice.check=20 dice.resist=1
        A: move -4,0 drag=yes
        expect refused
        A: move -3,0 drag=yes
        expect pushed actor=B to=-2,0
    """)


def test_a_flier_can_stop_over_someone_but_not_land_on_them():
    play("""
        set C fly=90
        set B at=9,9
        C: move 0,0 height=20
        C: move 0,0 height=0
        expect refused rule=srd5.move
    """)


def test_a_shield_leaves_no_hand_for_a_greatsword_or_a_second_weapon():
    game = play(
        "add R class=fighter level=1 shield=yes weapons=greatsword,shortsword,dagger at=2,0 initiative=30\nstart"
    )
    assert "both hands" in game.declare("R: attack B using=Greatsword", seat="R").refused.text
    assert not game.declare("R: attack B using=Shortsword", seat="R").refused
    assert game.declare("R: attack B using=Dagger takes=bonus", seat="R").refused


def test_attacking_with_a_spiritual_weapon_does_not_cast_it_again():
    play("""
        add P class=cleric level=3 at=2,2
        P: cast "Spiritual Weapon" on=B
        P: attack B using="Spiritual Weapon"
        ask actor P
        expect actor slots2=1
    """)


def test_a_grapple_keeps_a_rage_going():
    play("""
        add R class=barbarian level=1 at=2,0 initiative=30
        start
        R: use Rage
        R: grapple B
        R: end
        expect no effect-ended
    """)


def test_a_square_in_fog_cannot_be_seen_to_step_to():
    play(f"""
        {CASTER}
        give W "Fog Cloud"
        W: cast "Fog Cloud" at=9,4
        W: cast "Misty Step" at=6,4
        expect refused rule=srd5.cast
        W: cast "Misty Step" at=3,4
        expect teleported to=3,4
    """)


def test_what_a_spell_gives_is_a_spell_to_someone_who_is_immune():
    play("""
        add P class=cleric level=3 at=2,2
        add R like=Rakshasa at=4,2
        P: cast "Spiritual Weapon" on=B
        P: use "Spiritual Weapon Strike" on=R
        expect untouched actor=R
    """)
