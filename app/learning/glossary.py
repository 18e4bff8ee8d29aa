"""Adds to and takes from the office's own glossary, which the catalogue keeps as CSV files."""

import csv
import io
from collections.abc import Sequence

from sqlalchemy import Connection

from app.translating import N_
from index.catalogue.named_values import OWN, load_value, save_value
from index.errors import SandarbhError
from index.language.glossary import COLUMNS, SUFFIX, Entry
from index.language.tokens import words


def entry_from(kind: str, cells: Sequence[str]) -> Entry:
    forms = ((" ".join(form.split()) for form in cell.split(";")) for cell in [*cells, ""][: len(COLUMNS)])
    return Entry(kind, *(tuple(filter(None, cell)) for cell in forms))


def cells_of(entry: Entry) -> list[str]:
    return ["; ".join(getattr(entry, column)) for column in COLUMNS]


def add_entry(db: Connection, entry: Entry) -> None:
    forms = (*entry.forms, *entry.romanised)
    # The first letter matters too, since these files are opened in spreadsheets.
    if len(forms) < 2 or not all(words(form) and form[0].isalnum() for form in forms):
        raise SandarbhError(N_("Give at least two terms, each beginning with a letter or a digit."))
    _rewrite(db, entry, present=True)


def remove_entry(db: Connection, entry: Entry) -> None:
    _rewrite(db, entry, present=False)


def _rewrite(db: Connection, entry: Entry, *, present: bool) -> None:
    """Other rows, and any further columns that the office has given them, stay as they are."""
    existing = load_value(db, name := f"{OWN}{entry.kind}{SUFFIX}")
    rows = list(csv.reader(existing.decode("utf-8-sig").splitlines())) if existing else [list(COLUMNS)]
    rows[1:] = [row for row in rows[1:] if cells_of(entry_from(entry.kind, row)) != cells_of(entry)]
    csv.writer(text := io.StringIO()).writerows([*rows, cells_of(entry)] if present else rows)
    save_value(db, name, text.getvalue().encode("utf-8-sig"))
