"""Adds to and takes from the office's own glossary, which stays a folder of CSV files."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from app.translating import N_
from index.errors import SandarbhError
from index.language.glossary import COLUMNS, Entry
from index.language.tokens import words


def entry_from(kind: str, cells: Sequence[str]) -> Entry:
    forms = ((" ".join(form.split()) for form in cell.split(";")) for cell in [*cells, ""][: len(COLUMNS)])
    return Entry(kind, *(tuple(filter(None, cell)) for cell in forms))


def cells_of(entry: Entry) -> list[str]:
    return ["; ".join(getattr(entry, column)) for column in COLUMNS]


def add_entry(folder: Path, entry: Entry) -> None:
    forms = (*entry.forms, *entry.romanised)
    # The first letter matters too, since these files are opened in spreadsheets.
    if len(forms) < 2 or not all(words(form) and form[0].isalnum() for form in forms):
        raise SandarbhError(N_("Give at least two terms, each beginning with a letter or a digit."))
    _rewrite(folder, entry, keep=True)


def remove_entry(folder: Path, entry: Entry) -> None:
    _rewrite(folder, entry, keep=False)


def _rewrite(folder: Path, entry: Entry, *, keep: bool) -> None:
    """Other rows, and any further columns that the office has given them, stay as they are."""
    folder.mkdir(exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        existing = next((file for file in folder.glob("*.csv") if file.stem.lower() == entry.kind), None)
        rows = list(csv.reader(existing.read_text("utf-8-sig").splitlines())) if existing else [list(COLUMNS)]
        rows = [row for row in rows if cells_of(entry_from(entry.kind, row)) != cells_of(entry)]
        csv.writer(text := io.StringIO()).writerows([*rows, cells_of(entry)] if keep else rows)
        file = existing or folder / f"{entry.kind}.csv"
        file.with_suffix(".part").write_bytes(text.getvalue().encode("utf-8-sig"))
        file.with_suffix(".part").replace(file)
