import json

import pytest

from turnlog import Encounter, InputError
from turnlog_srd5.bestiary.monsters import MonsterArm, read_monsters

HIT = "Melee Weapon Attack: +3 to hit, reach 10 ft., one target. Hit: 8 (2d6 + 1) slashing damage"
HIT_VALUES = {"to-hit": 3, "reach": 10, "damage": "2d6+1", "type": "slashing"}
MUST = "must succeed on a DC 12 Wisdom saving throw"
SAVE = {"save": "wis", "dc": 12}
HALF = "taking 7 (2d6) cold damage on a failed save, or half as much damage on a successful one."
REPEAT = (
    "The target can repeat the saving throw at the end of each of its turns, ending the effect on itself on a success."
)
SLEET = f"The grib exhales sleet in a 25-foot cone. Each creature in that area {MUST}, {HALF}"
RECHARGE = {"type": "recharge on roll", "dice": "1d6", "min_value": 4}
GRIB = {
    "name": "Grib",
    "size": "Small",
    "armor_class": [{"type": "natural", "value": 12}],
    "hit_points": 9,
    "hit_dice": "2d6",
    "speed": {"walk": "25 ft."},
    "strength": 8,
    "dexterity": 9,
    "constitution": 14,
    "intelligence": 5,
    "wisdom": 11,
    "charisma": 6,
    "proficiencies": [],
    "damage_vulnerabilities": [],
    "damage_resistances": [],
    "damage_immunities": [],
    "condition_immunities": [],
    "senses": {},
}


def feature(name, desc, **more):
    return {"name": name, "desc": desc, **more}


@pytest.fixture
def grib(tmp_path):
    def read(*actions, **fields):
        path = tmp_path / "monsters.json"
        path.write_text(json.dumps([GRIB | {"actions": actions} | fields]))
        return read_monsters(path)[0]

    return read


def test_empty_stats_are_omitted(grib):
    scores = {"str": 8, "dex": 9, "con": 14, "int": 5, "wis": 11, "cha": 6}
    assert grib().stats == {"ac": 12, "hp": 9, "hit-dice": "2d6", "speed": 25, "size": "small"} | scores
    assert grib().manual == ()


def test_stats_name_what_they_cannot_hold(grib):
    silver = "piercing and slashing from nonmagical weapons that aren't silvered"
    monster = grib(
        armor_class=[{"type": "natural", "value": 12}, {"type": "armor", "value": 14}],
        speed={"walk": "0 ft.", "swim": "35 ft."},
        proficiencies=[
            {"value": 4, "proficiency": {"index": index}} for index in ("saving-throw-wis", "skill-sleight-of-hand")
        ],
        damage_resistances=["cold", silver],
        damage_vulnerabilities=["fire from candles"],
        damage_immunities=["acid"],
        condition_immunities=[{"index": "exhaustion"}],
        senses={"truesight": "10 ft."},
        reactions=[feature("Duck", "It ducks.")],
        legendary_actions=[feature("Hop", "It hops.")],
    )
    expected = {
        "ac": 14,
        "speed": 0,
        "saves": {"wis": 4},
        "skills": {"sleight-of-hand": 4},
        "resist": ("cold", "nonsilvered-piercing", "nonsilvered-slashing"),
        "swim": 35,
        "truesight": 10,
        "immune": ("acid", "exhaustion"),
        "vulnerable": None,
    }
    assert {key: monster.stats.get(key) for key in expected} == expected
    assert monster.manual == ("AC 12 (natural)", "vulnerable: fire from candles", "Duck", "legendary actions")


def test_traits_are_known_by_their_wording(grib):
    regrowth = (
        "The grib regains 3 hit points at the start of its turn if it is damp. If the grib takes cold or fire damage,"
        " this trait doesn't function at the start of the grib's next turn."
    )
    traits = [
        feature("Regeneration", regrowth),
        feature("Magic Weapons", "The grib's weapon attacks are magical."),
        feature("Magic Resistance", "The grib has advantage on saving throws against illusions."),
    ]
    monster = grib(feature("Hook", HIT), special_abilities=traits)
    assert (monster.stats["regeneration"], monster.stats["regeneration-stopped-by"]) == (3, ("cold", "fire"))
    assert monster.arms[0].values["magical"]
    assert monster.manual == ("part of Regeneration", "Magic Resistance")


@pytest.mark.parametrize(
    ("ending", "values", "gap"),
    [
        (".", {}, None),
        (" plus 2 (1d4) acid damage.", {"plus": {"acid": "1d4"}}, None),
        (" plus 2 (1d4) acid damage on Tuesdays.", {}, "part of"),
        (" plus 9 (1d4) acid damage.", {"plus": {"acid": "1d4"}}, "part of"),
        (", or 10 (2d8 + 1) slashing damage if used with two hands.", {}, "two-handed"),
        (f". If the target is a creature, it {MUST} or be knocked prone.", SAVE | {"effect": "prone"}, None),
        (f". If the target is Small or smaller, it {MUST} or be knocked prone.", SAVE | {"effect": "prone"}, "part of"),
        (f". If the moon is full, the target {MUST} or be stunned.", {}, "part of"),
        (f". The target {MUST} or sneeze.", {}, "part of"),
        (f". The target {MUST}, {HALF}", SAVE | {"save-damage": "2d6", "save-type": "cold", "half": True}, None),
        (
            f", and the target {MUST} or be deafened for 2 minutes. {REPEAT}",
            SAVE | {"effect": "deafened", "rounds": 20, "repeat-save": True},
            None,
        ),
        (", and the target is grappled (escape DC 9).", {"effect": "grappled", "escape": 9}, None),
    ],
)
def test_attacks(grib, ending, values, gap):
    monster = grib(feature("Hook", HIT + ending))
    assert monster.arms == (MonsterArm("Hook", HIT_VALUES | values),)
    assert monster.manual == ((f"{gap} Hook",) if gap else ())


def test_melee_damage_is_not_dealt_at_range(grib):
    thrown = HIT.replace("Melee", "Melee or Ranged").replace("ft.", "ft. or range 15/45 ft.")
    monster = grib(feature("Pin", thrown), feature("Peg", thrown + " in melee or 1 slashing damage at range."))
    assert [arm.values for arm in monster.arms] == [HIT_VALUES | {"range": 15, "long-range": 45}, HIT_VALUES]
    assert monster.manual == ("part of Peg",)


def test_breath_options_share_a_recharge(grib):
    fog = f"The grib spits fog in a 40-foot line that is 10 ft. wide. Each creature in that line {MUST} or be blinded."
    text = f"The grib uses one of the following breath weapons.\nOdd Breath. ?\nIcy Breath. {SLEET}\nFog Breath. {fog}"
    monster = grib(feature("Breath Weapons", text, usage=RECHARGE))
    both = SAVE | {"recharge": 4, "recharges-with": "Icy Breath"}
    assert monster.arms == (
        MonsterArm("Icy Breath", both | {"area": {"cone": 25}, "damage": "2d6", "type": "cold", "half": True}),
        MonsterArm("Fog Breath", both | {"area": {"line": 40}, "width": 10, "effect": "blinded"}),
    )
    assert monster.manual == ("Odd Breath",)


def test_limits_on_use(grib):
    monster = grib(
        feature("Daily", SLEET, usage={"type": "per day", "times": 2}),
        feature("Rested", SLEET, usage={"type": "recharge after rest", "rest_types": ["short", "long"]}),
        feature("Lunar", SLEET, usage={"type": "per moon"}),
        feature("Gust (Recharge 6)", SLEET),
    )
    assert [(arm.uses, arm.rest) for arm in monster.arms] == [(2, "long-rest"), (1, "short-rest")]
    assert monster.manual == ("Lunar", "Gust (Recharge 6)")


def test_arm_names_are_plain_and_unique(grib):
    monster = grib(feature("Grib's Hook (Wet Only)", HIT), feature("Gribs Hook", HIT))
    assert [arm.name for arm in monster.arms] == ["Gribs Hook"]
    assert monster.manual == ("part of Gribs Hook", "another Gribs Hook")


@pytest.mark.parametrize(
    ("text", "count", "routine", "manual"),
    [
        ("makes three attacks: one with its horn and two with its hooks.", 3, ("Horn", "Hook", "Hook"), None),
        ("makes two hook attacks or two horn attacks.", 2, ("Hook", "Hook"), "other Multiattack choices"),
        ("can use its Wail. It then makes two horn attacks.", 2, ("Horn", "Horn"), "Wail in Multiattack"),
        ("makes two hook attacks. If both hit, it sings.", 2, ("Hook", "Hook"), "part of Multiattack"),
        ("makes two melee attacks.", 2, None, "which attacks Multiattack allows"),
        ("makes two attacks: one with its horn and one with its fin.", 2, None, "which attacks Multiattack allows"),
        ("makes 1d6 hook attacks.", None, None, "Multiattack"),
    ],
)
def test_multiattack(grib, text, count, routine, manual):
    monster = grib(feature("Multiattack", f"The grib {text}"), feature("Hook", HIT), feature("Horn", HIT))
    assert (monster.stats.get("attacks"), monster.stats.get("multiattack")) == (count, routine)
    assert monster.manual == ((manual,) if manual else ())


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"hit_points": True}, "hit_points: expected a whole number"),
        ({"armor_class": []}, "armor_class: expected at least one"),
        ({"speed": {"walk": 30}}, "speed, walk: expected a distance"),
        ({"actions": [{"name": "Hook"}]}, 'actions 1: expected the field "desc"'),
        ({"reactions": None}, "reactions: expected a list"),
    ],
)
def test_bad_fields(grib, fields, message):
    with pytest.raises(InputError, match=rf"monsters.json: entry 1 \(Grib\), {message}"):
        grib(**fields)


@pytest.mark.parametrize(
    ("content", "times", "message"),
    [
        (b"grib", 1, "expected JSON"),
        (b"\xff", 1, "expected UTF-8"),
        (b"{}", 1, "expected a list of monsters"),
        (b"[1]", 1, "entry 1: expected an object"),
        (b'[{"name": "Zap", "level": 1}]', 1, r'entry 1 \(Zap\): expected the field "armor_class"'),
        (b"[", 200_000, "nested too deeply"),
        (b"1", 9000, "too long"),
        (b" ", 21 * 2**20, "at most 20 MB"),
    ],
)
def test_bad_files(tmp_path, content, times, message):
    path = tmp_path / "monsters.json"
    path.write_bytes(content * times)
    with pytest.raises(InputError, match=f"monsters.json: .*{message}"):
        read_monsters(path)


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_monsters(tmp_path / "absent.json")


def test_the_2024_wording_and_an_older_armor_class_are_read(grib):
    rend = "Melee Attack Roll: +3, reach 10 ft. Hit: 8 (2d6 + 1) Slashing damage"
    breath = "Wisdom Saving Throw: DC 12, each creature in a 25-foot Cone."
    breath += " Failure: 7 (2d6) Cold damage. Success: Half damage."
    monster = grib(feature("Rend", rend), feature("Sleet.", breath), armor_class=13)
    cone = {"area": {"cone": 25}, "damage": "2d6", "type": "cold", "half": True}
    assert monster.arms == (MonsterArm("Rend", HIT_VALUES), MonsterArm("Sleet", SAVE | cone))
    assert (monster.stats["ac"], monster.manual) == (13, ())


def test_an_attack_in_a_homebrews_own_words_is_read_from_its_fields(grib):
    damage = [{"damage_dice": "1d6+2", "damage_type": {"index": "acid"}}]
    monster = grib(feature("Lick", "It licks you.", attack_bonus=4, damage=damage))
    assert monster.arms == (MonsterArm("Lick", {"to-hit": 4, "damage": "1d6+2", "type": "acid"}),)
    assert monster.manual == ("reach and any effect of Lick",)


def test_a_homebrew_casts_its_spells_and_has_the_librarys_traits(grib, tmp_path):
    spells = [{"name": "Magic Missile", "level": 1}, {"name": "Zap", "level": 1}]
    casting = {"ability": {"index": "int"}, "dc": 12, "slots": {"1": 2}, "spells": spells}
    grib(
        special_abilities=[
            feature("Spellcasting", "", spellcasting=casting),
            *(feature(each, "") for each in ("Flyby", "Keen Smell")),
        ]
    )
    game = Encounter.from_text(
        f'use srd5\nbestiary "{(tmp_path / "monsters.json").as_posix()}"\nadd G like=Grib\nadd A hp=30'
    )
    assert game.declare('G: cast "Magic Missile" on=A').event("damaged")
    sheet = game.state()["actors"]["G"]
    assert (sheet["slots1"], sheet["manual"]) == (1, ("Zap",)) and "Flyby" in sheet["abilities"]


def test_another_format_is_named(tmp_path):
    (tmp_path / "table.json").write_text('[{"model": "api_v2.creature", "fields": {}}]')
    with pytest.raises(InputError, match="Open5e"):
        read_monsters(tmp_path / "table.json")
