"""Characters from Foundry and D&D Beyond. The files are made up here, in those programs' shapes."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnlog import Encounter, InputError

SCORES = {"str": 14, "dex": 16, "con": 14, "int": 8, "wis": 16, "cha": 10}


def item(kind, name, effects=(), **system):
    return {"type": kind, "name": name, "system": system, "effects": list(effects)}


def foundry(level=3, hp=11):
    rolls = {"type": "HitPoints", "value": {str(n): "avg" if n > 1 else "max" for n in range(1, level + 1)}}
    ring = {
        "name": "Warding",
        "transfer": True,
        "changes": [{"key": "system.attributes.ac.bonus", "mode": 2, "value": "+1"}],
    }
    unprepared, prepared = ({"mode": "prepared", "prepared": each} for each in (False, True))
    return {
        "name": "Priest",
        "type": "character",
        "system": {
            "abilities": {name: {"value": n, "proficient": int(name in ("wis", "cha"))} for name, n in SCORES.items()},
            "attributes": {"ac": {"calc": "default"}, "hp": {"value": hp, "max": None, "temp": 3}},
            "skills": {"prc": {"value": 2}},
            "spells": {"spell1": {"value": 1}, "spell2": {"value": 2}},
        },
        "items": [
            item("class", "Cleric", levels=level, hitDice="d8", advancement=[rolls]),
            item("subclass", "Storm Domain"),
            item("equipment", "Old Scale Mail", equipped=True, armor={"value": 14}, type={"value": "medium"}),
            item("equipment", "Ring", [ring], equipped=True),
            item("weapon", "Skullcrusher", equipped=True, magicalBonus=1, type={"baseItem": "mace"}),
            item("spell", "Guiding Bolt", level=1, preparation=prepared),
            item("spell", "Bane", level=1, preparation=unprepared),
            item("spell", "Thunder Chime", level=0, description={"value": "Words that are not ours to copy."}),
        ],
    }


def beyond():
    def modifier(kind, what, value=None, **more):
        return {"type": kind, "subType": what, "value": value, "componentId": 1, **more}

    features = [
        {"definition": {"name": name, "requiredLevel": level}} for name, level in (("Ki", 2), ("Sway", 3), ("Late", 9))
    ]
    staff = {"id": 1, "name": "Quarterstaff, +2", "filterType": "Weapon", "type": "Quarterstaff"}
    return {
        "data": {
            "name": "Monk",
            "stats": [{"value": each} for each in SCORES.values()],
            **{key: [{"value": None}] * 6 for key in ("bonusStats", "overrideStats")},
            "baseHitPoints": 28,
            "removedHitPoints": 9,
            "race": {"fullName": "Clockwork", "weightSpeeds": {"normal": {"walk": 30}}, "racialTraits": []},
            "classes": [
                {
                    "id": 1,
                    "level": 5,
                    "isStartingClass": True,
                    "definition": {"name": "Monk"},
                    "classFeatures": features,
                }
                | {"subclassDefinition": {"name": "Way of the Reed"}}
            ],
            "modifiers": {
                "race": [modifier("bonus", "dexterity-score", 2), modifier("resistance", "poison")],
                "class": [modifier("set", "unarmored-armor-class", statId=5), modifier("proficiency", "stealth")],
                "item": [modifier("bonus", "armor-class", 5, componentId=2)],
            },
            "inventory": [{"equipped": True, "definition": staff}],
            "actions": {"class": [{"name": "Ki Points", "limitedUse": {"maxUses": 5, "numberUsed": 3}}]},
            **{key: [] for key in ("feats", "classSpells")},
            **{key: {} for key in ("options", "spells")},
        }
    }


def enrol(game, folder, data):
    (folder / "hero.json").write_text(json.dumps(data))
    game.enter(f'roster "{(folder / "hero.json").as_posix()}"')
    return next(iter(game.state()["actors"].values()))


def test_a_foundry_actor(tmp_path):
    game = Encounter("srd5", seed=1)
    sheet = enrol(game, tmp_path, foundry())
    wanted = {
        "ac": 14 + 2 + 1,
        "max-hp": 8 + 5 + 5 + 6,
        "hp": 11,
        "temp-hp": 3,
        "perception": 7,
        "slots1": 1,
        "slots2": 2,
    }
    assert {key: sheet[key] for key in wanted} == wanted
    assert sheet["weapons"] == ("+1 Mace",) and sheet["spells"] == ("Guiding Bolt",)
    assert {"Skullcrusher", "Thunder Chime"} <= set(sheet["manual"]) and "Disciple of Life" not in sheet["abilities"]
    assert "not ours" not in game.script()


def test_a_beyond_character(tmp_path):
    sheet = enrol(Encounter("srd5", seed=1), tmp_path, beyond())
    wanted = {
        "dex": 18,
        "ac": 10 + 4 + 3,
        "max-hp": 38,
        "hp": 29,
        "stealth": 7,
        "ki": 2,
        "speed": 40,
        "resist": ("poison",),
    }
    assert {key: sheet[key] for key in wanted} == wanted
    assert sheet["weapons"] == ("+2 Quarterstaff",) and "Open Hand Technique" not in sheet["abilities"]
    assert {"Clockwork", "Sway"} <= set(sheet["manual"]) and "Late" not in sheet["manual"]


def test_a_newer_export_keeps_their_place_wounds_and_spent_slots(tmp_path):
    game = Encounter("srd5", seed=1)
    enrol(game, tmp_path, foundry())
    for line in ("set Priest at=3,4 initiative=9", "effect poisoned on=Priest"):
        game.declare(line)
    sheet = enrol(game, tmp_path, foundry(level=5, hp=38))
    wanted = {"level": 5, "max-hp": 38, "hp": 11 + 14, "at": (3, 4), "slots1": 1, "slots3": 2, "effects": ("poisoned",)}
    assert {key: sheet[key] for key in wanted} == wanted and game.audit().ok


@pytest.mark.parametrize(
    ("data", "told"),
    [
        ([{"hit_points": 1}], "a JSON list"),
        ({"title": "x"}, "JSON with title"),
        (foundry() | {"type": "npc"}, "type npc"),
    ],
)
def test_other_json_is_named_for_what_it_is(tmp_path, data, told):
    with pytest.raises(InputError, match=told):
        enrol(Encounter("srd5"), tmp_path, data)


@given(
    st.sampled_from([foundry, beyond]),
    st.randoms(use_true_random=False),
    st.sampled_from([None, "x", -1, [], {}, 10**12]),
)
def test_a_damaged_export_is_read_or_adds_nothing(tmp_path_factory, make, random, wrong):
    data = place = make()
    while isinstance(
        inner := place[key := random.choice(list(place) if isinstance(place, dict) else range(len(place)))], dict | list
    ):
        if not inner or random.random() < 0.2:
            break
        place = inner
    place[key], game = wrong, Encounter("srd5", seed=1)
    try:
        assert enrol(game, tmp_path_factory.mktemp("export"), data)["hero"]
    except InputError as error:
        assert "hero.json" in str(error) and len(game) == 0


def read(tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    return Encounter.from_text(f'use srd5\nroster "{(tmp_path / "a.json").as_posix()}"').state()["actors"]["Priest"]


def test_numbers_may_have_a_point_and_may_not_be_infinite(tmp_path):
    text = json.dumps(foundry())
    assert read(tmp_path, json.dumps(json.loads(text, parse_int=float))) == read(tmp_path, text)
    assert read(tmp_path, text.replace('"proficient": 0', '"proficient": "0"')) == read(tmp_path, text)
    with pytest.raises(InputError, match="Infinity is not a number"):
        read(tmp_path, text.replace('"value": 14', '"value": Infinity'))


def test_a_bonus_that_is_not_applied_is_named_and_death_saves_are_kept(tmp_path):
    actor = foundry(hp=0)
    actor["system"]["bonuses"] = {"mwak": {"damage": "1d4"}}
    actor["system"]["attributes"]["death"] = {"failure": 2}
    sheet = read(tmp_path, json.dumps(actor))
    assert "a bonus of 1d4 to melee weapon damage" in sheet["manual"] and sheet["death-failures"] == 2
