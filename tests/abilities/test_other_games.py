"""The worked abilities of the games that are not fifth edition. Each script's `expect` lines are its assertions."""

from turnlog import Encounter

D616 = """use d616
seed 1
add A side=heroes at=0,0 rank=2 melee=4 agility=2 resilience=2 initiative=5
add B side=villains at=1,0 rank=3 melee=2 resilience=3 initiative=20
"""
FENGSHUI = """use fengshui
seed 1
add A side=heroes kind=hero dodge=never
add B side=villains
A: initiative total=12
B: initiative total=10
"""
WOD = """use wod
seed 1
add A side=one at=0,0
add B side=two at=1,0
A: initiative total=12
B: initiative total=10
"""


def play(table, lines):
    game = Encounter.from_text(table + "\n".join(map(str.strip, lines.splitlines())))
    assert game.audit().ok
    return game


def test_reduction_comes_off_the_multiplier_and_a_healing_factor_works_each_turn():
    play(
        D616,
        """
        give A Sturdy,"Healing Factor"
        start
        B: attack A dice=6,5,6
        expect attacked damage=10
        B: end
        A: end
        expect healed amount=2 after=52
    """,
    )


def test_a_reaction_is_used_only_at_its_moment():
    play(
        D616,
        """
        give A Retort
        start
        A: use Retort
        expect refused
        B: attack A weapon=melee dice=2,2,2
        A: use Retort
        ask actor B
        expect actor health=88
    """,
    )


def test_cover_gives_trouble_only_from_afar():
    play(
        D616,
        """
        give B "Take Cover"
        set B at=4,0
        start
        B: use "Take Cover"
        B: end
        A: attack B
        expect attacked trouble=1
    """,
    )


def test_schticks_cost_shots_and_change_them():
    play(
        FENGSHUI,
        """
        give A "Lightning Strike","Iron Skin","Counter Blow"
        start
        A: attack B dice=3,3
        A: use "Iron Skin"
        B: attack A dice=1,5
        A: use "Counter Blow"
        ask actor A
        expect actor shot=8
        ask actor B
        expect actor wounds=5
    """,
    )


def test_armour_and_fortitude_add_dice_to_soak_and_potence_to_damage():
    def dice(given):
        *_, last = play(WOD, f"{given}\nA: attack B dice=9,9\nresolve").records()
        return {roll.name: len(roll.faces) for roll in last.rolls}

    plain, helped = dice(""), dice("give A Potence\ngive B Fortitude,Armour")
    assert (helped["damage"] - plain["damage"], helped["soak"] - plain["soak"]) == (1, 3)
