"""An administrator's sheet of facts and replacements, one row for each file."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from itertools import zip_longest
from pathlib import Path, PureWindowsPath
from typing import Any
from unicodedata import normalize

from sqlalchemy import Connection

from app.library.correcting import correct_facts
from app.library.files import load, name_of
from app.library.typed_facts import (
    DATE_NAMES,
    FACT_NAMES,
    corrections_from,
    has_two_readings,
    listed_in,
    typed_date,
)
from app.standing.link_decisions import add_link
from index.catalogue.audit import Act
from index.catalogue.find_document import find_document
from index.catalogue.links import links_of
from index.errors import InvalidRequestError
from ingest.errors import ReadError

COLUMNS = ("file", *FACT_NAMES, "replaces")
_LIST_COLUMNS = ("number", "cites", "replaces")
# Columns for the clerk's own use.
_IGNORED = re.compile(r"remarks?|notes?|comments?|s[rl]?\.?_?no\.?|शेरा|टिप्पणी|अ\._?क्र\.?")
_SHEET = "An administrator's sheet."


class SheetError(InvalidRequestError):
    pass


@dataclass(frozen=True)
class SheetRow:
    number: int
    file: str
    corrections: dict[str, Any]
    replaces: tuple[str, ...]
    # How each date that could be read two ways was taken.
    notes: tuple[str, ...] = ()


def read_sheet(path: Path) -> list[SheetRow]:
    """Parses and checks the whole sheet, so that a slip in it is found before anything is added."""
    from ingest.formats.sheets import read_grid  # It brings in OCR, and most commands have no sheet.

    try:
        grid = read_grid(name_of(path), load(path))
    except ReadError as error:
        raise SheetError(f"{path}: {error}") from error
    named = [[re.sub(r"[\s_-]+", "_", cell.strip().lower()) for cell in row] for row in grid]
    top = next((index for index, row in enumerate(named) if "file" in row), None)
    if top is None:
        raise SheetError(f"{path} has no column headed 'file'.")
    headings = [name for name in named[top] if name and not _IGNORED.fullmatch(name)]
    if odd := [name for name in headings if name not in COLUMNS or headings.count(name) > 1]:
        raise SheetError(f"{path} has an unknown or repeated column, '{odd[0]}'. Use: {', '.join(COLUMNS)}.")
    rows = []
    for number, cells in enumerate(grid[top + 1 :], top + 2):
        try:
            if given := _by_heading(named[top], cells):
                rows.append(_row(number, given))
        except InvalidRequestError as error:
            raise SheetError(f"{path}, row {number}: {error}") from error
    return rows


def apply_row(db: Connection, row: SheetRow, batch: Collection[int], act: Act) -> list[int]:
    """Makes a row's corrections and links. Returns its document's id if that must be embedded again."""
    document = find_document(db, row.file, prefer=batch)
    retitled = correct_facts(db, document.id, row.corrections, _SHEET, act)
    # Giving the same sheet again does not overrule an administrator who has since undone one of its links.
    undone = {
        link.ends for link in links_of(db, document.id) if (link.kind, link.state) == ("replaces", "undone")
    }
    for name in row.replaces:
        earlier = find_document(db, name, other_than=document.id)
        if (document.id, earlier.id) not in undone:
            add_link(db, document.id, "replaces", earlier.id, _SHEET, act)
    return retitled


def _by_heading(headings: list[str], cells: list[str]) -> dict[str, str]:
    """The cells of a row that are not empty, each on one line."""
    given = {}
    for heading, cell in zip_longest(headings, cells, fillvalue=""):
        line_break = ";" if heading in _LIST_COLUMNS else " "
        value = " ".join(normalize("NFC", cell).replace("\n", line_break).split())
        if not value or _IGNORED.fullmatch(heading):
            continue
        if not heading:
            raise SheetError(f"'{value}' is under no heading.")
        given[heading] = value
    return given


def _row(number: int, given: dict[str, str]) -> SheetRow:
    if "file" not in given:
        raise SheetError("it names no file.")
    replaces = tuple(listed_in(given.get("replaces", "")))
    unsure = {name: given[name] for name in DATE_NAMES if has_two_readings(given.get(name, ""))}
    days = {name: typed_date(typed, day_first=True) for name, typed in unsure.items()}
    notes = tuple(
        f"'{unsure[name]}' was read day first, as {date.fromisoformat(day):%-d %B %Y}."
        for name, day in days.items()
    )
    return SheetRow(
        number, PureWindowsPath(given["file"]).name, corrections_from(given | days), replaces, notes
    )
