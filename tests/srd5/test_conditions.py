import pytest

from srd5.table import ADVANTAGE, DISADVANTAGE, FIRE, NEITHER, play


@pytest.mark.parametrize(
    ("bearer", "condition", "roll"),
    [
        *(("A", each, DISADVANTAGE) for each in ("blinded", "poisoned", "prone", "restrained", "frightened by=B")),
        *(("B", each, ADVANTAGE) for each in ("blinded", "paralyzed", "petrified", "prone", "restrained")),
        *(("B", each, ADVANTAGE) for each in ("stunned", "unconscious")),
        *(("B", each, NEITHER) for each in ("deafened", "incapacitated", "poisoned", "grappled by=A")),
        ("A", "invisible", ADVANTAGE),
        ("B", "invisible", DISADVANTAGE),
    ],
)
def test_a_condition_sways_an_attack(bearer, condition, roll):
    play(f"effect {condition} on={bearer}", f"A: attack B using=Sword {roll}")


def test_the_prone_are_hard_to_hit_from_afar():
    play(f"""
        set B at=4,0
        effect prone on=B
        A: attack B using=Bow {DISADVANTAGE}
    """)


def test_the_unconscious_are_prone_to_a_distant_archer():
    play(f"""
        set B at=4,0
        effect unconscious on=B
        A: attack B using=Bow {NEITHER} critical=no
    """)


def test_the_unconscious_wake_prone():
    play(f"""
        effect unconscious on=B
        end-effect unconscious on=B
        A: attack B {ADVANTAGE}
    """)


def test_the_charmed_spare_their_charmer():
    play(f"""
        effect charmed on=A by=B
        A: attack B
        expect refused rule=srd5.condition
        {FIRE}
        A: cast Fire on=B
        expect refused rule=srd5.condition
    """)


def test_the_frightened_come_no_nearer():
    play("""
        set B at=5,0
        effect frightened on=A by=B
        start
        A: move to=1,0
        expect refused rule=srd5.condition
        A: move to=-1,0
    """)


def test_fear_out_of_sight_does_not_hinder_checks():
    play("""
        wall 1,-5 1,5
        effect frightened on=A by=B
        A: check str dice=10
        expect checked total=13
    """)


def test_the_poisoned_roll_initiative_badly():
    play("""
        effect poisoned on=A
        A: initiative dice=3,15
        expect initiative-rolled total=3
    """)


def test_two_blinded_fighters_roll_one_die():
    play(f"""
        effect blinded on=A
        effect blinded on=B
        A: attack B {NEITHER}
    """)


def test_a_second_fear_outlasts_the_first():
    play("""
        add D side=foes at=5,5 initiative=1
        effect frightened on=A by=D
        effect frightened on=A by=B rounds=1
        start
        A: end
        B: end
        C: end
        D: end
        A: end
        B: end
        C: end
        A: check str dice=2,15
        expect checked total=5
    """)
