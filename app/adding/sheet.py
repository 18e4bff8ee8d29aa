"""An administrator's sheet of facts and replacements, one row for each file."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from sqlalchemy import Connection

from app.adding.files import load, name_of
from index.catalogue.documents import Document, correct, load_document
from index.catalogue.links import record_replacement
from index.catalogue.naming import find_document
from index.errors import SandarbhError
from index.language.dates import find_dates
from ingest.errors import ReadError
from ingest.formats.sheets import read_grid

COLUMNS = ("file", "title", "number", "cites", "date", "updated_on", "addressees", "language", "replaces")
_LANGUAGES = {"english": "en", "marathi": "mr", "hindi": "hi", "मराठी": "mr", "हिंदी": "hi", "हिन्दी": "hi"}
# A spreadsheet set to American dates saves them with slashes, month first.
_EITHER_ORDER = re.compile(r"(0?[1-9]|1[0-2])/(0?[1-9]|1[0-2])/\d+")


class SheetError(SandarbhError):
    pass


@dataclass(frozen=True)
class SheetRow:
    number: int
    file: str
    corrections: dict[str, Any]
    replaces: tuple[str, ...]


def read_sheet(path: Path) -> list[SheetRow]:
    """Checks the whole sheet, so that a slip in it is found before anything is added."""
    try:
        grid = read_grid(name_of(path), load(path))
    except ReadError as error:
        raise SheetError(f"{path}: {error}") from error
    named = [[re.sub(r"[\s_-]+", "_", cell.strip().lower()) for cell in row] for row in grid]
    top = next((at for at, row in enumerate(named) if "file" in row), None)
    if top is None:
        raise SheetError(f"{path} has no column headed 'file'.")
    headings = [name for name in named[top] if name]
    if odd := [name for name in headings if name not in COLUMNS or headings.count(name) > 1]:
        raise SheetError(f"{path} has an unknown or repeated column, '{odd[0]}'. Use: {', '.join(COLUMNS)}.")
    rows = []
    for number, cells in enumerate(grid[top + 1 :], top + 2):
        try:
            if given := _by_heading(named[top], cells):
                rows.append(_row(number, given))
        except ValueError as error:
            raise SheetError(f"{path}, row {number}: {error}") from error
    return rows


def apply_row(db: Connection, row: SheetRow, batch: Collection[int]) -> list[Document]:
    """Returns the document if it is already embedded under another title."""
    before = find_document(db, row.file, prefer=batch)
    correct(db, before.id, row.corrections)
    for name in row.replaces:
        earlier = find_document(db, name, other_than=before.id)
        record_replacement(db, before.id, earlier.id, "An administrator's sheet")
    after = load_document(db, before.id)
    return [after] if after.passages and after.facts.title != before.facts.title else []


def _by_heading(headings: list[str], cells: list[str]) -> dict[str, str]:
    given = {}
    for at, cell in enumerate(cells):
        if value := " ".join(cell.replace("\n", ";" if _is_list(headings, at) else " ").split()):
            if at >= len(headings) or not headings[at]:
                raise ValueError(f"'{value}' is under no heading.")
            given[headings[at]] = value
    return given


def _is_list(headings: list[str], at: int) -> bool:
    return at < len(headings) and headings[at] in ("number", "cites", "replaces")


def _row(number: int, given: dict[str, str]) -> SheetRow:
    if "file" not in given:
        raise ValueError("it names no file.")
    corrections: dict[str, Any] = {name: given[name] for name in ("title", "addressees") if name in given}
    corrections |= {name: _date(given[name]) for name in ("date", "updated_on") if name in given}
    corrections |= {
        to: _items(given[name]) for name, to in (("number", "numbers"), ("cites", "cites")) if name in given
    }
    if "language" in given:
        corrections["language"] = _language(given["language"].lower())
    return SheetRow(
        number, PureWindowsPath(given["file"]).name, corrections, tuple(_items(given.get("replaces", "")))
    )


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(";") if item.strip()]


def _language(cell: str) -> str:
    if (code := _LANGUAGES.get(cell, cell)) not in _LANGUAGES.values():
        raise ValueError(f"the language '{cell}' is not one of en, mr, hi.")
    return code


def _date(cell: str) -> str:
    if (match := _EITHER_ORDER.match(cell)) and int(match[1]) != int(match[2]):
        raise ValueError(f"'{cell}' could have the day or the month first. Write it as YYYY-MM-DD.")
    if len(dates := find_dates(cell)) != 1:
        raise ValueError(f"'{cell}' is not a date. Write it as YYYY-MM-DD.")
    return dates[0].date.isoformat()
