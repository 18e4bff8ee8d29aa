"""An administrator's sheet of facts and replacements, one row for each file."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any
from unicodedata import normalize

from sqlalchemy import Connection

from app.library.files import load, name_of
from app.standing.link_decisions import correct_facts, make_link
from index.catalogue.audit import Act
from index.catalogue.documents import Document
from index.catalogue.find_document import find_document
from index.catalogue.links import links_of
from index.errors import SandarbhError
from index.language.dates import find_dates
from ingest.errors import ReadError
from ingest.formats.sheets import read_grid

FACTS = ("title", "number", "cites", "date", "updated_on", "effective", "expires", "addressees", "language")
COLUMNS = ("file", *FACTS, "replaces")
_SHEET = "An administrator's sheet."
_LANGUAGES = {"english": "en", "marathi": "mr", "hindi": "hi", "मराठी": "mr", "हिंदी": "hi", "हिन्दी": "hi"}
# A spreadsheet set to American dates saves them with slashes, month first.
_EITHER_ORDER = re.compile(r"(0?[1-9]|1[0-2])/(0?[1-9]|1[0-2])/\d+")
_YEAR_FIRST = re.compile(r"^(\d{4})[/.](\d\d)[/.](\d\d)")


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
        except SheetError as error:
            raise SheetError(f"{path}, row {number}: {error}") from error
    return rows


def apply_row(db: Connection, row: SheetRow, batch: Collection[int], act: Act) -> list[Document]:
    """Returns the document if it is already embedded under another title."""
    document = find_document(db, row.file, prefer=batch)
    retitled = correct_facts(db, document.id, row.corrections, _SHEET, act)
    # Giving the same sheet again does not overrule an administrator who has since undone one of its links.
    undone = {
        link.ends for link in links_of(db, document.id) if (link.kind, link.state) == ("replaces", "undone")
    }
    for name in row.replaces:
        earlier = find_document(db, name, other_than=document.id)
        if (document.id, earlier.id) not in undone:
            make_link(db, document.id, "replaces", earlier.id, _SHEET, act)
    return retitled


def corrections_from(given: Mapping[str, str]) -> dict[str, Any]:
    """From values as people type them. An empty one takes a correction back."""
    readers: dict[str, Callable[[str], Any]] = {
        **dict.fromkeys(("title", "addressees"), str),
        **dict.fromkeys(("date", "updated_on", "effective", "expires"), typed_date),
        **dict.fromkeys(("number", "cites"), _items),
        "language": _language,
    }
    return {
        "numbers" if name == "number" else name: readers[name](value.strip()) if value.strip() else None
        for name, value in given.items()
        if name in readers
    }


def _by_heading(headings: list[str], cells: list[str]) -> dict[str, str]:
    given = {}
    for at, cell in enumerate(cells):
        if value := " ".join(
            normalize("NFC", cell).replace("\n", ";" if _is_list(headings, at) else " ").split()
        ):
            if at >= len(headings) or not headings[at]:
                raise SheetError(f"'{value}' is under no heading.")
            given[headings[at]] = value
    return given


def _is_list(headings: list[str], at: int) -> bool:
    return at < len(headings) and headings[at] in ("number", "cites", "replaces")


def _row(number: int, given: dict[str, str]) -> SheetRow:
    if "file" not in given:
        raise SheetError("it names no file.")
    replaces = tuple(_items(given.get("replaces", "")))
    return SheetRow(number, PureWindowsPath(given["file"]).name, corrections_from(given), replaces)


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(";") if item.strip()]


def _language(cell: str) -> str:
    if (code := _LANGUAGES.get(cell.lower(), cell.lower())) not in _LANGUAGES.values():
        raise SheetError(f"the language '{cell}' is not one of en, mr, hi.")
    return code


def typed_date(cell: str) -> str:
    if (match := _EITHER_ORDER.match(cell)) and int(match[1]) != int(match[2]):
        raise SheetError(f"'{cell}' could have the day or the month first. Write it as YYYY-MM-DD.")
    if len(dates := find_dates(_YEAR_FIRST.sub(r"\1-\2-\3", cell))) != 1:
        raise SheetError(f"'{cell}' is not a date. Write it as YYYY-MM-DD.")
    return dates[0].date.isoformat()
