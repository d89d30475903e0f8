"""A party's spreadsheet, as GMs write one."""

import openpyxl
import pytest

from turnlog import Encounter, InputError


def read(path, text=None):
    if text:
        path.write_text(text, encoding="utf-8")
    game = Encounter("srd5", seed=1)
    told = game.enter(f'roster "{path.as_posix()}"')
    return game, " ".join(getattr(each, "text", "") for each in told)


def test_the_usual_headings_make_one_armed_party_of_heroes(tmp_path):
    game, told = read(
        tmp_path / "party.csv",
        "Character,Class,Level,Armor Class,Hit Points,Speed,Strength,Initiative,Weapon,To Hit,Damage\n"
        "Archer,Ranger,3,15 (leather),20/28,25 ft,12 (+1),+4,Longbow,+7,1d8+3 piercing\n"
        "Brute,Warlord,2E+00,16,30,30 ft.,18,-1,Maul,6,2d6+4\n",
    )
    archer, brute = game.state()["actors"].values()
    assert [archer[each] for each in ("ac", "hp", "max-hp", "speed", "str")] == [15, 20, 28, 25, 12]
    assert {(each["side"], each["hero"]) for each in (archer, brute)} == {("heroes", True)} and brute["level"] == 2
    assert game.declare("Archer: initiative dice=10").event("initiative-rolled")["total"] == 14
    record = game.declare("Archer: attack Brute using=Longbow feet=100 dice=10 dice.damage=4")
    assert record.event("attacked", total=17) and record.event("damaged", damage=7, types=("piercing",))
    assert '"Armor Class" as ac' in told and '"Warlord" is not the SRD' in told


def test_a_programmers_headings_are_read_and_a_roll_of_initiative_stays_one(tmp_path):
    game, _ = read(tmp_path / "foes.csv", "name,health,armor_class,team,initiative\nA,9,13,red,17\nB,7,11,red,4\n")
    sheet = game.state()["actors"]["A"]
    assert [sheet[each] for each in ("hp", "ac", "side", "initiative")] == [9, 13, "red", 17]


def test_with_no_side_column_they_are_one_side(tmp_path):
    game, _ = read(tmp_path / "guards.csv", "Name,AC\nA,12\nB,13\n")
    assert {each["side"] for each in game.state()["actors"].values()} == {"guards"}


def test_weapons_and_spells_are_matched_to_the_library(tmp_path):
    game, _ = read(
        tmp_path / "p.csv",
        'Name,Class,Weapon,Spells\nA,Wizard 3,"Crossbow, light","Melf\'s Acid Arrow; Zap"\n'.replace(
            "Crossbow, light", "Dagger, Sling"
        ),
    )
    sheet = game.state()["actors"]["A"]
    assert (sheet["weapons"], sheet["spells"]) == (("Dagger", "Sling"), ("Acid Arrow",)) and "Zap" in sheet["manual"]


def test_every_faulty_cell_is_told_at_once_and_no_one_is_added(tmp_path):
    with pytest.raises(InputError) as raised:
        read(tmp_path / "party.csv", "Name,AC,HP\nA,high,9\nB,12,lots\nA,12,9\n")
    assert all(each in str(raised.value) for each in ("row 2, column B", "row 3, column C", "row 4, column A"))


def test_a_workbooks_layout_adds_no_one_and_splits_no_side(tmp_path):
    book = openpyxl.Workbook()
    rows = [
        ["Name", "Side", "Abilities", None],
        [None, None, "Str", "Dex"],
        ["Front Rank"],
        ["A", "red", 12, 10],
        ["B", None, 13, 10],
        ["Spy", None, 14, 10],
        ["* scores include racial bonuses"],
    ]
    for row in rows:
        book.active.append(row)
    for cells in ("A1:A2", "B1:B2", "C1:D1", "A3:D3", "B4:B6"):
        book.active.merge_cells(cells)
    book.active.row_dimensions[6].hidden = True
    book.save(tmp_path / "party.xlsx")
    game, told = read(tmp_path / "party.xlsx")
    assert {name: (each["side"], each["str"]) for name, each in game.state()["actors"].items()} == {
        "A": ("red", 12),
        "B": ("red", 13),
    }
    assert all(f"Skipped row {number}" in told for number in (3, 6, 7))
