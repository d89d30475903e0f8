"""A CSV file or a workbook as rows of text cells."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, cast

import attrs

from turnlog.errors import InputError
from turnlog.schema.literals import decode
from turnlog.schema.names import INVISIBLE, fold, unknown

MAX_ROWS = 10_000
MAX_COLUMNS = 200
MAX_MEGABYTES = 10
MAX_UNPACKED_MEGABYTES = 100

_MEGABYTE = 1_000_000
_LAST_EXCEL_ROW = 1_048_576
_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE_AS = "save it as .xlsx or CSV"


@attrs.frozen
class Unreadable:
    """A cell whose value is lost. It is a fault only if the cell turns out to matter."""

    reason: str


Cell = str | Unreadable


@attrs.frozen
class Table:
    rows: Mapping[int, Sequence[Cell]]
    """The rows that hold something, by their number from 1."""
    worksheet: str | None = None
    separator: str | None = None
    fault: str | None = None
    """Why the rows stop early. It is a fault only if this table is the one chosen."""
    hidden: frozenset[int] = frozenset()
    """The numbers of the rows that the worksheet hides."""
    banners: frozenset[int] = frozenset()
    """Those of the rows with a cell that is merged over several columns."""


def file_content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_MEGABYTES * _MEGABYTE + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(content) > MAX_MEGABYTES * _MEGABYTE:
        raise InputError(f"{path}: larger than the limit of {MAX_MEGABYTES} MB")
    return content


def read_tables(path: Path, sheet: str | None) -> list[Table]:
    """Each table that the file may mean: one for each worksheet, or one for each separator."""
    content = file_content(path)
    if content.startswith(_OLD_EXCEL):
        raise InputError(f"{path}: an .xls workbook, or one with a password, cannot be read; {_SAVE_AS}")
    if path.suffix.lower() in (".xls", ".xlsb", ".ods", ".fods", ".numbers"):
        raise InputError(f"{path}: {path.suffix} files cannot be read; {_SAVE_AS}")
    if content.startswith(_ZIP):
        return _workbook_tables(path, content, sheet)
    if sheet is not None:
        raise InputError(f'{path}: not a workbook, so it has no worksheet "{sheet}"')
    return _text_tables(path, content)


def _text_tables(path: Path, content: bytes) -> list[Table]:
    advice = 'is not UTF-8, or UTF-16 with a byte order mark; save it as "CSV UTF-8" or .xlsx'
    try:
        text = decode(content)
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        raise InputError(f"{path}: {f'line {line}' if error.encoding == 'utf-8' else 'the text'} {advice}") from None
    if "\0" in text:
        raise InputError(f"{path}: the text {advice}")
    separators = _SEPARATORS
    if declared := _SEPARATOR_LINE.match(text):
        separators, text = declared[1], text[declared.end() :]
    return [_table(_text_rows(text, separator), separator=separator) for separator in separators]


def _text_rows(text: str, separator: str) -> Iterator[list[Cell]]:
    # Strict mode refuses a space after a closing quote, so an open quote is found by its swallowing an end mark.
    lines = io.StringIO(text + "\n\0", newline="")
    for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        if cells == ["\0"]:
            return
        if cells and cells[-1].endswith("\0"):
            raise csv.Error(f"the quote that opens cell {len(cells)} is never closed")
        yield [_clean(cell) for cell in cells]


def _workbook_tables(path: Path, content: bytes, sheet: str | None) -> list[Table]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MEGABYTES * _MEGABYTE:
                raise InputError(f"{path}: unpacks to more than the limit of {MAX_UNPACKED_MEGABYTES} MB")
        # openpyxl gives a cell's saved value or its formula, never both. It warns of styling that it drops.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as values,
            closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True)) as formulas,
        ):
            titles = [each.title for each in values.worksheets if sheet or each.sheet_state == "visible"]
            chosen = [title for title in titles if sheet is None or fold(title) == fold(sheet)]
            if not chosen:
                raise InputError(f"{path}: {unknown('worksheet', sheet or '', titles)}")
            tables = (_table(_worksheet_rows(values[title], formulas[title]), worksheet=title) for title in chosen)
            return [_as_laid_out(table, values[table.worksheet or ""]) for table in tables]
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for damaged files
        raise InputError(f"{path}: damaged, or not an .xlsx workbook; {_SAVE_AS}") from error


def _as_laid_out(table: Table, worksheet: Any) -> Table:
    """A cell that is merged over several rows stands in each. openpyxl leaves both out when it only reads."""
    from defusedxml.ElementTree import iterparse
    from openpyxl.utils import range_boundaries

    rows = {number: list(cells) for number, cells in table.rows.items()}
    hidden, banners, number = set[int](), set[int](), 0
    with worksheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag.endswith("}row"):
                number = int(element.get("r") or number + 1)
                hidden |= {number} if element.get("hidden") in ("1", "true") else set()
                element.clear()
            elif element.tag.endswith("}mergeCell"):
                column, top, last, bottom = cast(tuple[int, ...], range_boundaries(element.get("ref")))
                banners |= {top} if last > column else set()
                value = rows.get(top, [])[column - 1 : column]
                for cells in (rows[each] for each in rows if top < each <= bottom) if value else ():
                    cells[column - 1 : column] = [*[""] * (column - 1 - len(cells)), *value]
    return attrs.evolve(table, rows=rows, hidden=frozenset(hidden), banners=frozenset(banners))


def _worksheet_rows(values: Any, formulas: Any) -> Iterator[list[Cell]]:
    # Some programs record a wrong size, which would cut rows off.
    values.reset_dimensions()
    formulas.reset_dimensions()
    for _, saved, written in zip(range(_LAST_EXCEL_ROW), values.rows, formulas.rows, strict=False):
        yield [_worksheet_cell(*pair) for pair in zip(saved, written, strict=True)]


def _worksheet_cell(saved: Any, written: Any) -> Cell:
    value = saved.value
    if value is None:
        if written.data_type == "f" and saved.data_type != "str":
            return Unreadable("a formula with no saved value; open the workbook in a spreadsheet program and save it")
        return ""
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        shown = str(value).removesuffix(" 00:00:00")
        return Unreadable(f"the value was turned into a date or time ({shown}); format the cell as text and retype it")
    # A spreadsheet shows 15 digits, and what lies beyond them is rounding noise.
    return _clean(f"{value:.15g}" if isinstance(value, float) else str(value))


def _clean(text: str) -> Cell:
    text = text.strip().strip(INVISIBLE).strip()
    if re.fullmatch(r"#(N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL)!|NAME\?)", text):
        return Unreadable(f"the spreadsheet error {text}; correct the formula")
    return text


def _table(source: Iterable[list[Cell]], worksheet: str | None = None, separator: str | None = None) -> Table:
    rows: dict[int, list[Cell]] = {}
    number, fault = 0, None
    try:
        for number, cells in enumerate(source, 1):
            if not any(cells):
                continue
            if len(rows) == MAX_ROWS:
                fault = f"row {number}: more than the limit of {MAX_ROWS:,} rows"
                break
            rows[number] = cells[:MAX_COLUMNS]
            if any(cells[MAX_COLUMNS:]):
                fault = f"row {number}: more than the limit of {MAX_COLUMNS} columns"
                break
    except csv.Error as error:
        fault = f"row {number + 1}: {error}"
    return Table(rows, worksheet, separator, fault)
