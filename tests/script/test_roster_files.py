"""Character sheets as people save them."""

import datetime
import re
import zipfile

import openpyxl
import pytest

from turnlog.errors import InputError
from turnlog.script import tables
from turnlog.script.roster import Row, read_roster

FIELDS = ("side", "max-hp", "agility", "at", "hidden", "d616.speed")
PATTERNS = {"max-hp": r"\d+", "agility": r"-?\d+", "at": r"\d+,\d+", "hidden": "true|false"}
CLEAN = "Name;Max HP;At;Hidden;Hero Points;Player\nZoë;12;4,0;true;3;Ann\nOld Tom;9;;false;-1;\n"
PARTY = [
    ("Zoë", {"max-hp": "12", "at": "4,0", "hidden": "true"}, {"hero-points": 3}, {"player": "Ann"}),
    ("Old Tom", {"max-hp": "9", "hidden": "false"}, {"hero-points": -1}, {}),
]


def check(field, text):
    if not re.fullmatch(PATTERNS.get(field, ".*"), text):
        raise InputError(f'"{text}" is no {field}')


def read(path, sheet=None, **columns):
    return read_roster(path, sheet, columns, FIELDS, check)


def party(roster):
    return [(row.name, row.fields, row.counters, row.notes) for row in roster.rows]


def saved(folder, content, name="party.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def workbook(folder, **worksheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in worksheets.items():
        worksheet = book.create_sheet(title)
        for row in rows:
            worksheet.append(row)
    book.save(folder / "party.xlsx")
    return folder / "party.xlsx"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("4,0", '"4,0"').replace(";", ","),
        CLEAN.replace(";", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").rstrip(),
        "sep=;\n" + CLEAN,
        "Name;Tuesday, at Ann's\n\n" + CLEAN,
        ";" + CLEAN.replace("\n", ";;\n;;\n;"),
        CLEAN.replace("Ann", '"Ann"').replace(";", " ; ").replace("\n", "\xa0\n"),
        CLEAN.replace("Max HP", "MAX_hp").replace("true", "TRUE").replace("-1", "−1"),
        CLEAN.replace("Max HP", "MaxHP").replace("12", "12,0").replace("9", "9.0").replace("3", "3,00"),
        CLEAN + CLEAN.splitlines()[0],
        CLEAN + "---;---\nTotal;21;;;2;\n",
        f"```csv\n{CLEAN}```",
    ],
)
def test_each_way_of_saving_gives_the_same_party(tmp_path, content):
    assert party(read(saved(tmp_path, content))) == PARTY


def test_a_workbook_gives_the_same_party(tmp_path):
    rows = [CLEAN.splitlines()[0].split(";"), ["Zoë", 12.0, "4,0", True, 3, "Ann"], ["Old Tom", 9, None, False, -1]]
    roster = read(workbook(tmp_path, Loot=[["Gold"], ["=1+1"]], Party=[[datetime.date(2024, 3, 4)], [], *rows]))
    assert party(roster) == PARTY
    assert [row.number for row in roster.rows] == [4, 5]
    assert roster.remarks == (
        'Read the worksheet "Party", the only one with a name column.',
        "Skipped what is above the headers: row 1.",
        'The column "Hero Points" became the counter "hero-points".',
        'The column "Player" became the text "player".',
    )


def test_remarks_point_out_near_misses_and_mixed_columns(tmp_path):
    assert read(saved(tmp_path, "Name,Agilty,Speed,Gold\nA,1,5,2\nB,2,5,lots")).remarks == (
        'The column "Agilty" became the counter "agilty"; did you mean "agility"?',
        'The column "Speed" became the counter "speed"; did you mean "d616.speed"?',
        'The column "Gold" became the text "gold", as "lots" in row 3 is no whole number.',
    )


def test_columns_are_mapped_to_fields(tmp_path):
    path = saved(tmp_path, "Character,HP\nA,4")
    assert read(path, character="name", HP="Max HP").rows == (Row(2, "A", {"max-hp": "4"}, {}, {}),)
    with pytest.raises(InputError, match='unknown column "Charcter"; did you mean "Character"'):
        read(path, Charcter="name")
    with pytest.raises(InputError, match='unknown column "Team"'):
        read(path, Character="name", Team="side")
    with pytest.raises(InputError, match='unknown field "nme"'):
        read(path, Character="nme")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode("cp1252"), "line 2 is not UTF-8"),
        ("Name\nA".encode("utf-16-le"), "the text is not UTF-8"),
        ("Name;Gold\nA;1.000", 'row 2, column B ("Gold"): "1.000" may hold a thousands mark'),
        ("Name;Max HP\nA;1,000", 'row 2, column B ("Max HP"): "1,000" may hold a thousands mark'),
        ("Name;Max HP\nA;x", 'row 2, column B ("Max HP"): "x" is no max-hp'),
        ("Name,Max HP,max_hp\nA,1,2", 'row 1: column B ("Max HP") and column C ("max_hp") both give "max-hp"'),
        ("Name\nAnn\nANN", 'row 3, column A ("Name"): "ANN" is already the name in row 2'),
        ("Name,Side\n,heroes", 'row 2, column A ("Name"): the row has values but no name'),
        ("Name,At\nA,0,0", "row 2, column C: more cells than headers"),
        ("Name,Gold,Karma\nA,1,000,\nB,2,1", "row 2, column D: more cells than headers"),
        ("Name,,Side\nA,3,x", "row 2, column B: a value with no header"),
        ('Name,Side\nA,"x\nB,y', "row 2: the quote that opens cell 2 is never closed"),
        ("Name,Gold\nA,#REF!", 'row 2, column B ("Gold"): the spreadsheet error #REF!'),
        ("Who,Side\nA,x", "no name column: row 1 has Who, Side"),
        ("Name,Side\n", "no rows below the headers"),
        ("", "no rows"),
        (b"PK\x03\x04torn", "damaged, or not an .xlsx workbook"),
        pytest.param("Name\n" + "A\n" * 10_000, "row 10001: more than the limit of 10,000 rows", id="rows"),
        pytest.param("Name" + ",x" * 200, "row 1: more than the limit of 200 columns", id="columns"),
        pytest.param(b" " * 10_000_001, "larger than the limit of 10 MB", id="size"),
    ],
)
def test_an_unsure_file_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=re.escape(f"party.csv: {message}")):
        read(saved(tmp_path, content))


@pytest.mark.parametrize("name", ["party.xls", "party.ods"])
def test_other_workbook_formats_are_refused(tmp_path, name):
    with pytest.raises(InputError, match=r"save it as \.xlsx or CSV"):
        read(saved(tmp_path, CLEAN, name))


@pytest.mark.parametrize(("value", "message"), [(datetime.date(2024, 3, 4), "2024-03-04"), ("=1+1", "no saved value")])
def test_a_lost_value_is_refused(tmp_path, value, message):
    with pytest.raises(InputError, match=f'worksheet "Party": row 2, column B.*{message}'):
        read(workbook(tmp_path, Party=[["Name", "Gold"], ["A", value]]))


@pytest.mark.parametrize(
    ("cell", "counters"), [(b"><f>1+1</f><v>2</v>", {"gold": 2}), (b' t="str"><f>""</f><v></v>', {})]
)
def test_a_formula_gives_its_saved_value(tmp_path, cell, counters):
    source = workbook(tmp_path, Party=[["Name", "Gold"], ["A", "=1+1"]])
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"><f>.*?(?=</c>)", cell, old.read(name)))
    assert read(tmp_path / "saved.xlsx").rows[0].counters == counters


def test_one_of_several_rosters_must_be_chosen(tmp_path):
    path = workbook(tmp_path, Heroes=[["Name"], ["A"]], Foes=[["Name"], ["B"]])
    assert read(path, "foes").rows[0].name == "B"
    with pytest.raises(InputError, match='several worksheets could be the roster: "Heroes", "Foes"'):
        read(path)
    with pytest.raises(InputError, match='unknown worksheet "Fos"; did you mean "Foes"'):
        read(path, "Fos")


def test_the_unpacked_size_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_UNPACKED_MEGABYTES", 0)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read(workbook(tmp_path, Party=[["Name"], ["A"]]))
