"""The bot uses what a creature has, from its data."""

from pathlib import Path

import pytest

import turnlog
from turnlog import Encounter, Scenario, simulate
from turnlog.bots import sparring
from turnlog_srd5.bot import field, threats

DEADLY = Path(__file__).parents[2] / "replays/srd5/deadly.turns"
FIGHTER = "add Ally class=fighter level=5 str=18 con=16 armor=chain-mail weapons=greatsword at=2,1"
OGRES = "add Foe like=Ogre count=3 at=7,0"


def used(hero, foes=OGRES, ally=FIGHTER, runs=4, who="Hero", **how):
    text = f"use srd5\nadd Hero str=16 dex=16 con=14 int=18 wis=18 cha=18 at=1,1 {hero}\n{ally}\n{foes}"
    study = simulate(Scenario(text), runs, workers=1, cap=300, **how)
    assert study.tallies[0].first_errors == []
    return {name for name, runs in study.uses().get(who, {}).items() if runs}


@pytest.mark.parametrize(
    ("hero", "expected"),
    [
        ("class=barbarian level=5 weapons=greataxe", {"Rage", "Reckless Attack"}),
        ("class=paladin level=5 weapons=longsword", {"Divine Smite", "Lay on Hands"}),
        ("class=monk level=5", {"Flurry of Blows", "Stunning Strike"}),
        ("class=rogue level=5 weapons=rapier", {"Uncanny Dodge"}),
        ("class=fighter level=5 weapons=longsword", {"Action Surge", "Second Wind"}),
        ("class=bard level=5 weapons=rapier", {"Bardic Inspiration"}),
        ("class=druid level=8", {"Wild Shape"}),
    ],
)
def test_a_class_uses_its_features(hero, expected):
    assert expected <= used(hero, runs=8)


@pytest.mark.parametrize(
    "spell",
    [
        *("Bless", "Haste", "Hunter's Mark", "Mirror Image", "Greater Invisibility"),
        *("Web", "Bane", "Slow", "Hypnotic Pattern", "Faerie Fire", "Hold Monster", "Polymorph"),
        *("Spirit Guardians", "Moonbeam", "Fireball", "Lightning Bolt", "Spiritual Weapon", "Conjure Animals"),
        *("Shield", "Hellish Rebuke", "Healing Word"),
    ],
)
def test_a_caster_uses_a_spell_that_helps(spell):
    assert spell in used(f'class=wizard level=9 weapons=dagger hp=70 spells="{spell}"', runs=6)


def test_a_homebrew_spell_is_weighed_as_the_librarys_are(tmp_path):
    spell = 'kind = "spell"\nlevel = 1\nrange = 30\ndo.effect = "{0}"\ndo.modify = {{ of = "damage", add = {1} }}\n'
    (tmp_path / "own.toml").write_text("[Edge]\n" + spell.format("Edge", 9) + "[Blunt]\n" + spell.format("Blunt", -9))
    text = (
        f"use srd5\nabilities own.toml\nadd Hero class=wizard level=1 at=1,1\ngive Hero Edge,Blunt\n{FIGHTER}\n{OGRES}"
    )
    study = simulate(Scenario(text, folder=tmp_path), 0)
    casts = [
        each
        for run in (1, 2, 3)
        for record in study.keep(run).records()
        for each in record.events
        if each.name == "cast"
    ]
    aimed = {(each.fields["name"], each.fields["targets"][0][:3]) for each in casts if each.fields["actor"] == "Hero"}
    assert aimed and aimed <= {("Edge", "All"), ("Edge", "Her"), ("Blunt", "Foe")}


def test_a_dragon_breathes_and_takes_legendary_actions():
    foes = 'add Dragon like="Adult Red Dragon" at=6,0'
    found = used("class=fighter level=18 weapons=longsword", foes, FIGHTER.replace("level=5", "level=18"), who="Dragon")
    assert {"Fire Breath", "Frightful Presence", "Tail Attack", "Bite", "Claw"} <= found


def first_lines(text, count):
    kept = simulate(Scenario(f"use srd5\n{text}"), 0, cap=count).keep(1)
    return [record.line.removesuffix(" bot=default") for record in kept.records() if record.extras.bot]


def test_a_friend_near_death_is_steadied():
    text = "add Ann class=rogue level=1 weapons=dagger at=0,0 initiative=20"
    text += "\nadd Bob class=rogue level=1 at=1,0 initiative=1"
    text += "\nadd Foe like=Ogre at=30,0 initiative=2\nset Bob hp=0\nset Bob death-failures=2\nstart"
    assert first_lines(text, 1) == ["Ann: stabilize Bob"]


@pytest.mark.parametrize(("die", "answer"), [(9, "Ann: cast Shield level=1"), (19, "Ann: pass")])
def test_shield_is_cast_only_if_it_turns_the_blow(die, answer):
    text = "add Ann class=wizard level=3 dex=14 spells=Shield initiative=1\nadd Orc like=Orc initiative=9\nstart"
    assert first_lines(f"{text}\nOrc: attack Ann dice={die}", 1) == [answer]


def test_a_blast_is_not_thrown_at_a_friend_for_one_goblin():
    text = "add Ann class=sorcerer level=5 spells=Fireball at=0,0 initiative=20"
    text += "\nadd Bob class=fighter level=5 at=9,0 initiative=1"
    text += "".join(
        f"\nadd Friend{n} like=Guard side=heroes at={at} initiative=1" for n, at in enumerate(["11,0", "10,1", "10,-1"])
    )
    assert "Fireball" not in first_lines(f"{text}\nadd Foe like=Goblin at=10,0 initiative=2\nstart", 1)[0]


def test_hiding_out_of_the_fight_for_good_is_no_plan():
    study = simulate(Scenario(f'use srd5\n{FIGHTER}\nadd Foe like="Phase Spider" at=6,0'), 4, workers=1, cap=200)
    assert study.stalemates == 0


def test_a_party_that_may_use_its_abilities_beats_one_that_may_not():
    study = simulate(DEADLY, 40, vary={"heroes.bot": ["default", "hold-back", "spend-nothing"]}, workers=1)
    assert study.difference("heroes", 2).high < 0
    spent = [
        sum(each.total for key, each in tally.costs.items() if key[0] == "heroes" and "slots" in key[1])
        for tally in study.tallies
    ]
    assert spent[0] > spent[1] > spent[2] == 0


def test_holding_back_keeps_the_slots_in_an_easy_fight():
    hero, foes = 'class=wizard level=5 spells="Fire Bolt",Fireball', "add Foe like=Zombie count=3 at=12,0"
    assert "Fireball" in used(hero, foes)
    assert used(hero, foes, bots="hold-back") == {"Fire Bolt"}


def test_a_run_does_not_depend_on_what_earlier_runs_left_in_memory():
    study = simulate(DEADLY, 6, workers=1)
    warm = [study.run(number) for number in (5, 6)]
    for run in warm:
        field._outlook.cache_clear(), threats.threat.cache_clear(), sparring._forms.clear()
        assert simulate(DEADLY, 0).run(run.number) == run
        kept = study.keep(run.number)
        assert (kept.winner, sum(bool(each.extras.bot) for each in kept.records())) == (run.winner, run.actions)


def test_the_report_opens_with_the_stakes_and_the_books_grade():
    study = simulate(DEADLY, 2, workers=1)
    assert study.to_json()["rating"] == {
        "XP": 5000,
        "XP adjusted for numbers": 10000,
        "deadly from": 4400,
        "grade": "deadly",
    }
    order = [
        "someone drops",
        "rounds",
        "health lost",
        "slots3 spent",
        "XP",
        "damage dealt",
        "Fireball",
        "Never used",
        "Length",
    ]
    assert sorted(order, key=str(study).index) == order


@pytest.mark.parametrize(
    ("cast", "rating"),
    [
        ("add A class=rogue level=1\nadd B like=Goblin", {"XP adjusted for numbers": 75, "grade": "hard"}),
        (
            "add A class=rogue level=3 count=6\nadd B like=Orc count=4",
            {"XP adjusted for numbers": 600, "grade": "easy"},
        ),
        ("add A class=rogue level=1\nadd B side=x", {"XP": "unknown, as B has no challenge="}),
        ("add A hero=yes\nadd B like=Orc", {"XP": 100, "grade": "unknown, as A has no level="}),
    ],
)
def test_the_books_grade(cast, rating):
    assert rating.items() <= simulate(Scenario(f"use srd5\n{cast}"), 0).rating().items()


def test_a_polymorphed_ogre_finds_room_to_change_back():
    text = "use srd5\nadd Ann class=wizard level=9 spells=Polymorph at=0,0\nadd Ogre like=Ogre at=2,0"
    text += "\nAnn: cast Polymorph on=Ogre choice=Frog dice=1\nadd Bob side=heroes at=3,0\nhurt Ogre 3\nask actor Ogre"
    Encounter.from_text(f"{text}\nexpect actor size=large hp=57 at=1,0")


def test_a_caster_with_no_attack_still_protects_themselves():
    cast = "add Mage class=wizard level=5 int=16 str=6 spells=Blur initiative=20\nadd Orc like=Orc count=3 initiative=1"
    game = turnlog.Encounter.from_text(f"use srd5\nseed 1\n{cast}\nstart\nautoplay cap=1")
    assert "Blur" in game.state()["actors"]["Mage"]["effects"]
