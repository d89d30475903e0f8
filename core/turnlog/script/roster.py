"""A party's character sheet: a row for each character, a column for each field."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from itertools import zip_longest
from pathlib import Path
from typing import Any

import attrs

from turnlog.errors import InputError
from turnlog.registry.readers import Character, Headings
from turnlog.schema.names import fold, keyword, nearest, shorten, unknown
from turnlog.script.tables import Cell, Table, Unreadable, read_tables

Check = Callable[[str, str], None]

_WHOLE = re.compile(r"([+-]?[0-9]{1,18})(?:[.,]0+)?")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:[.,' ][0-9]{3})+(?:[.,]0+)?")
_RULE = re.compile(r"[-=_*~` ]*")
_TOTALS = ("total", "totals", "grandtotal", "sum")
_NEAR_MISS = 0.75
_MOST_FAULTS = 30
_NAMES = ("character", "charactername", "pc", "creature", "monster", "npc", "hero", "actor")
_IN_ANY_GAME = {"Team": "side", "Faction": "side"}
_FOOTNOTE = re.compile(r"[*†‡#(].*|notes?\b.*|.*[:.!]|\S+(?: \S+){4,}", re.IGNORECASE)


@attrs.frozen
class Row:
    number: int
    name: str
    fields: Mapping[str, str]
    counters: Mapping[str, int]
    notes: Mapping[str, str]
    arms: Mapping[str, Mapping[str, str]] = attrs.Factory(dict)


@attrs.frozen
class Roster:
    rows: tuple[Row, ...]
    remarks: tuple[str, ...]


@attrs.frozen
class _Column:
    index: int
    header: str
    field: str | None

    @property
    def key(self) -> str:
        return self.field or keyword(self.header).replace(" ", "-")

    def __str__(self) -> str:
        return f'column {_letters(self.index)} ("{shorten(self.header)}")'


def read_roster(
    path: Path,
    sheet: str | None,
    columns: Mapping[str, str],
    fields: Collection[str],
    check: Check,
    headings: Sequence[Headings] = (),
    tidiers: Sequence[Callable[[Character], Character]] = (),
    side: str | None = None,
) -> Roster:
    """`columns` maps headers to fields. `check(field, text)` raises InputError for what is no value of the field."""
    known = {"name", *fields}
    tables = read_tables(path, sheet)
    with _located(str(path)):
        meanings = _meanings(columns, known)
        meanings = _with_usual_names(meanings, tables, columns)
        table, header_row = _choose(tables, meanings, columns)
        table, header_row = _with_one_row_of_headers(table, header_row, meanings, headings)
    remarks = []
    if table.worksheet and len(tables) > 1:
        remarks.append(f'Read the worksheet "{table.worksheet}", the only one with a name column.')
    if titles := [str(number) for number in table.rows if number < header_row]:
        remarks.append(f"Skipped what is above the headers: row{'s' * (len(titles) > 1)} {shorten(', '.join(titles))}.")
    with _located(f'{path}, worksheet "{table.worksheet}"' if table.worksheet else str(path)):
        if table.fault:
            raise InputError(table.fault)
        usual = _by_usual_headings(table, header_row, meanings, [_IN_ANY_GAME, *headings])
        layout = _layout(table, header_row, meanings | usual | _meanings(columns, known, only_chosen=True), columns)
        records = _records(table, header_row, layout, remarks)
        if read := [
            f'"{shorten(each.header)}" as {each.field}'
            for each in layout
            if each.field and _bare(each.header) != _bare(each.field)
        ]:
            remarks.append(f"Read {', '.join(read)}.")
        characters = _characters(records, layout, known, remarks)
        for tidy in tidiers:
            characters = {number: (tidy(row), counters) for number, (row, counters) in characters.items()}
        remarks += [remark for row, _ in characters.values() for remark in row.remarks]
        rows = _rows(characters, layout, check)
    return Roster(rows if side is None else _on_one_side(rows, layout, side, remarks), tuple(remarks))


@contextmanager
def _located(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError("\n".join(f"{place}: {line}" for line in str(error).split("\n"))) from None


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _bare(header: Cell) -> str:
    return re.sub(r"[ .:-]", "", keyword(header)) if isinstance(header, str) else ""


def _with_usual_names(meanings: dict[str, str], tables: Sequence[Table], columns: Mapping[str, str]) -> dict[str, str]:
    """Where no column is headed Name, one such as Character is."""
    if "name" in map(_bare, columns.values()) or any(_header_row(table, meanings) for table in tables):
        return meanings
    usual = (meanings | {heading: "name"} for heading in _NAMES)
    return next((each for each in usual if any(_header_row(table, each) for table in tables)), meanings)


def _with_one_row_of_headers(
    table: Table, number: int, meanings: Mapping[str, str], headings: Sequence[Headings]
) -> tuple[Table, int]:
    """A second row, such as Str and Dex under Abilities, stands in place of what is over it."""
    upper, lower = table.rows[number], table.rows.get(number + 1, ())
    known = {*meanings, *(_bare(heading) for together in headings for heading in together)}
    name = next(index for index, cell in enumerate(upper) if meanings.get(_bare(cell)) == "name")
    is_nameless = name >= len(lower) or lower[name] in ("", upper[name])
    if not is_nameless or sum(_bare(cell) in known for cell in lower if cell and cell not in upper) < 2:
        return table, number
    both = [low or high for high, low in zip_longest(upper, lower, fillvalue="")]
    rows = {each: both if each == number + 1 else cells for each, cells in table.rows.items() if each != number}
    return attrs.evolve(table, rows=rows), number + 1


def _by_usual_headings(
    table: Table, number: int, meanings: Mapping[str, str], headings: Sequence[Headings]
) -> dict[str, str]:
    headers, usual = [*map(_bare, table.rows[number])], dict[str, str]()
    taken = {meanings.get(header) for header in headers}

    def field_of(header: str, meant: Any) -> str:
        below = (row[headers.index(header) :][:1] for each, row in table.rows.items() if each > number)
        return (
            meant
            if isinstance(meant, str)
            else meant([cell for row in below for cell in row if cell and isinstance(cell, str)])
        )

    for together in headings:
        meant = {_bare(heading): field for heading, field in together.items() if _bare(heading) in headers}
        found = {header: field for header, each in meant.items() if (field := field_of(header, each)) not in taken}
        if found.keys() - meanings.keys() or any(map(callable, meant.values())):
            usual |= found
            taken |= set(found.values())
    return usual


def _meanings(columns: Mapping[str, str], known: Collection[str], only_chosen: bool = False) -> dict[str, str]:
    """The field that each header stands for, by its bare spelling."""
    fields = {_bare(field): field for field in sorted(known)}
    chosen: dict[str, str] = {}
    for header, field in columns.items():
        if _bare(field) not in fields:
            raise InputError(unknown("field", field, known))
        if not _bare(header):
            raise InputError(f'no header is given for the field "{field}"')
        if chosen.setdefault(_bare(header), fields[_bare(field)]) != fields[_bare(field)]:
            raise InputError(f'the column "{shorten(header)}" is mapped to two fields')
    return chosen if only_chosen else fields | chosen


def _header_row(table: Table, meanings: Mapping[str, str]) -> int | None:
    """A title may hold the word "name" too, so a row that also has another field comes first."""
    fallback = None
    for number, cells in table.rows.items():
        found = {meanings.get(_bare(cell)) for cell in cells if cell} - {None}
        if "name" in found:
            if len(found) > 1:
                return number
            fallback = fallback or number
    return fallback


def _choose(tables: Sequence[Table], meanings: Mapping[str, str], columns: Mapping[str, str]) -> tuple[Table, int]:
    candidates = [(table, number) for table in tables if (number := _header_row(table, meanings))]
    if not candidates:
        raise InputError(_why_no_names(tables, meanings, columns))
    if len(candidates) > 1 and tables[0].worksheet:
        titles = ", ".join(f'"{table.worksheet}"' for table, _ in candidates)
        raise InputError(f"several worksheets could be the roster: {titles}; say which sheet to read")
    return max(candidates, key=lambda candidate: _likeness(candidate[0].rows[candidate[1]], meanings))


def _likeness(cells: Sequence[Cell], meanings: Mapping[str, str]) -> tuple[int, int]:
    """How much a row looks like the headers."""
    return sum(_bare(cell) in meanings for cell in cells), sum(map(bool, cells))


def _why_no_names(tables: Sequence[Table], meanings: Mapping[str, str], columns: Mapping[str, str]) -> str:
    rows = [(number, cells) for table in tables for number, cells in table.rows.items()]
    fault = next((table.fault for table in tables if table.fault), None)
    if not rows:
        return fault or "no rows"
    number, cells = max(rows, key=lambda row: _likeness(row[1], meanings))
    headers = [shorten(cell) for cell in cells if cell and isinstance(cell, str)]
    for header, field in columns.items():
        if _bare(field) == "name":
            return f"row {number}: {unknown('column', header, headers)}"
    return fault or (
        f'no name column: row {number} has {", ".join(headers[:20])}; head one column "Name", or map one to "name"'
    )


def _layout(table: Table, number: int, meanings: Mapping[str, str], columns: Mapping[str, str]) -> list[_Column]:
    layout: dict[str, _Column] = {}
    for index, cell in enumerate(table.rows[number]):
        if isinstance(cell, Unreadable):
            raise InputError(f"row {number}, column {_letters(index)}: {cell.reason}")
        if cell:
            column = _Column(index, " ".join(cell.split()), meanings.get(_bare(cell)))
            if (first := layout.setdefault(column.key, column)) is not column:
                raise InputError(f'row {number}: {first} and {column} both give "{column.key}"; keep one')
    headers = [column.header for column in layout.values()]
    for header in columns:
        if _bare(header) not in map(_bare, headers):
            raise InputError(f"row {number}: {unknown('column', header, headers)}")
    return list(layout.values())


def _records(table: Table, header_row: int, layout: Sequence[_Column], remarks: list[str]) -> dict[int, dict[str, str]]:
    """The filled cells of each row below the headers, by their column's key."""
    headers = table.rows[header_row]
    by_index = {column.index: column for column in layout}
    body = {number: cells for number, cells in table.rows.items() if number > header_row}
    # A comma too many in only some rows is a split value that pushed an empty last cell out.
    commas_must_match = table.separator == "," and any(len(cells) == len(headers) for cells in body.values())
    records: dict[int, dict[str, str]] = {}
    for number, cells in body.items():
        if all(index < len(cells) and _bare(cells[index]) == _bare(headers[index]) for index in by_index):
            remarks.append(f"Skipped row {number}, which repeats the headers.")
            continue
        if number in table.hidden:
            remarks.append(f"Skipped row {number}, which is hidden.")
            continue
        filled = [cell for cell in cells if cell]
        if len(filled) == 1 and len(layout) > 2 and isinstance(filled[0], str) and not _RULE.fullmatch(filled[0]):
            is_a_name = cells.index(filled[0]) == next(each.index for each in layout if each.field == "name")
            if is_a_name and (number in table.banners or _FOOTNOTE.fullmatch(filled[0])):
                remarks.append(f'Skipped row {number}, "{shorten(filled[0])}", as a banner or a note.')
                continue
            remarks += [
                f'Row {number} has only the name "{shorten(filled[0])}", so all else is the default.'
            ] * is_a_name
        if all(isinstance(cell, str) and _RULE.fullmatch(cell) for cell in cells):
            remarks.append(f"Skipped row {number}, which only draws a line.")
            continue
        surplus = cells[len(headers) :]
        if table.separator and (any(surplus) or (surplus and commas_must_match)):
            raise InputError(
                f"row {number}, column {_letters(len(headers))}: more cells than headers; "
                f'put quotes round a value that holds the separator, as in "0{table.separator}0"'
            )
        records[number] = {}
        for index, cell in enumerate(cells):
            if not cell:
                continue
            if (column := by_index.get(index)) is None:
                raise InputError(f"row {number}, column {_letters(index)}: a value with no header in row {header_row}")
            if isinstance(cell, Unreadable):
                raise InputError(f"row {number}, {column}: {cell.reason}")
            if column.field and len(cell.splitlines()) > 1:
                raise InputError(f"row {number}, {column}: a line break in the cell; remove it, or a stray quote")
            records[number][column.key] = unicodedata.normalize("NFC", " ".join(cell.split()))
    if len(records) > 1 and _bare(label := records[max(records)].get("name", "")) in _TOTALS:
        remarks.append(f'Skipped row {records.popitem()[0]}, "{label}", as a row of totals.')
    if not records:
        raise InputError(f"no rows below the headers in row {header_row}")
    return records


def _characters(
    records: Mapping[int, Mapping[str, str]], layout: Sequence[_Column], known: Collection[str], remarks: list[str]
) -> dict[int, tuple[Character, dict[str, str]]]:
    """Each row as it was typed, with its counters."""
    counting = set()
    for column in (each for each in layout if each.field is None):
        texts = {number: record[column.key] for number, record in records.items() if column.key in record}
        wordy = [number for number, text in texts.items() if not _is_number(text)]
        counting |= set() if wordy else {column.key}
        remarks.append(_remark(column, texts, wordy, known))
    fields, found = {column.key for column in layout if column.field} - {"name", "arm"}, {}
    for number, record in records.items():
        arm = {key.removeprefix("arm."): text for key, text in record.items() if key.startswith("arm.")}
        arms = {record.get("arm", "Attack"): arm} if arm or "arm" in record else {}
        own = {key: text for key, text in record.items() if key in fields and not key.startswith("arm.")}
        rest = {key: text for key, text in record.items() if key not in (*fields, "name", "arm")}
        notes = {key: _truth(text) for key, text in rest.items() if key not in counting}
        found[number] = Character(record.get("name", ""), own, arms, notes), {k: rest[k] for k in rest if k in counting}
    return found


def _rows(
    characters: Mapping[int, tuple[Character, Mapping[str, str]]], layout: Sequence[_Column], check: Check
) -> tuple[Row, ...]:
    """Every fault is told at once."""
    columns, rows, faults = {column.key: column for column in layout}, dict[str, Row](), list[str]()

    def read(number: int, key: str, work: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return work(*arguments)
        except InputError as error:
            faults.append(f"row {number}, {columns.get(key, key)}: {error}")
            return ""

    def cells(number: int, texts: Mapping[str, str], prefix: str = "") -> dict[str, str]:
        return {key: read(number, prefix + key, _field_text, prefix + key, text, check) for key, text in texts.items()}

    for number, (row, counted) in characters.items():
        if not row.name:
            faults.append(f"row {number}, {columns['name']}: the row has values but no name")
        elif twin := rows.get(fold(row.name)):
            faults.append(
                f'row {number}, {columns["name"]}: "{shorten(row.name)}" is already the name in row {twin.number}'
            )
        counters = {key: int(read(number, key, _plain, text) or 0) for key, text in counted.items()}
        arms = {name: cells(number, values, "arm.") for name, values in row.arms.items()}
        rows.setdefault(fold(row.name), Row(number, row.name, cells(number, row.fields), counters, row.notes, arms))
    if faults:
        more = [f"and {len(faults) - _MOST_FAULTS} more"] * (len(faults) > _MOST_FAULTS)
        raise InputError("\n".join([*faults[:_MOST_FAULTS], *more]))
    return tuple(rows.values())


def _on_one_side(rows: Sequence[Row], layout: Sequence[_Column], side: str, remarks: list[str]) -> tuple[Row, ...]:
    """With no column for it, that is the side that a ruleset gave to any, or else the file's name."""
    sideless = [row for row in rows if not {"side", "like"} & row.fields.keys()]
    if any(column.field == "side" for column in layout):
        names = shorten(", ".join(row.name for row in sideless))
        remarks += [f"With no side given, these each fight for themselves: {names}."] * bool(sideless)
        return tuple(rows)
    side = next((row.fields["side"] for row in rows if "side" in row.fields), side)
    remarks += [f'With no Side column, they are one side: "{side}".'] * bool(sideless)
    return tuple(attrs.evolve(row, fields={"side": side, **row.fields}) if row in sideless else row for row in rows)


def _remark(column: _Column, texts: Mapping[int, str], wordy: Sequence[int], known: Collection[str]) -> str:
    if not texts:
        outcome = "is empty and was skipped"
    elif not wordy:
        outcome = f'became the counter "{column.key}"'
    else:
        outcome = f'became the text "{column.key}"'
        if len(wordy) < len(texts):
            outcome += f', as "{shorten(texts[wordy[0]])}" in row {wordy[0]} is no whole number'
    spellings = {field.rpartition(".")[2]: field for field in sorted(known)} | {field: field for field in known}
    guess = nearest(column.key, spellings, _NEAR_MISS)
    ending = f'; did you mean "{spellings[guess]}"?' if guess else "."
    return f'The column "{shorten(column.header)}" {outcome}{ending}'


def _field_text(field: str, text: str, check: Check) -> str:
    if isinstance(text, tuple):
        check(field, text)
        return text
    if "," in text:
        # "4,0" is a square where the field takes one, and otherwise the number four.
        with suppress(InputError):
            check(field, text)
            return text
    text = _plain(text)
    check(field, text)
    return text


def _is_number(text: str) -> bool:
    return bool(_WHOLE.fullmatch(fold(text)) or _GROUPED.fullmatch(fold(text)))


def _plain(text: str) -> str:
    folded = fold(text)
    if re.fullmatch(r"[+-]?[0-9](?:\.[0-9]+)?e\+0?[0-9]", folded):
        folded = format(Decimal(folded), "f")
    if _GROUPED.fullmatch(folded):
        if re.search("[.,]", folded):
            raise InputError(f'"{shorten(text)}" may hold a thousands mark or a decimal mark; write only the digits')
        folded = re.sub("[' ]", "", folded)
        if len(folded) > 18:
            raise InputError(f'"{shorten(text)}" is too large')
    whole = _WHOLE.fullmatch(folded)
    return whole[1].removeprefix("+") if whole else _truth(text)


def _truth(text: str) -> str:
    return text.lower() if text.lower() in ("true", "false") else text
