"""Walks down a document's tables, carrying the headings, caption and band that govern each row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ingest.blocks import Row, RowCell
from ingest.page import NOWHERE, Word
from ingest.tables import bands, headings, signs
from ingest.tables.bands import text_of
from ingest.tables.headings import Columns
from ingest.tables.strips import GridCell, Strip, Table
from ingest.tables.subrows import divide
from ingest.tables.wraps import Spelling, mend_numbers, settle_marks

# How many strips either way are searched for a whole row, to place a row's merged cells by.
NEARBY = 6
# More lines than this between two tables are a new part of the document.
MOST_LINES_BETWEEN = 3


class TableReader:
    """One for each document, given its tables in order."""

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self._taken: set[int] = set()
        self._forget()

    def took(self, word: Word) -> bool:
        """Whether the word went into a row, or into the headings or band of one."""
        return id(word) in self._taken

    def _forget(self) -> None:
        # A long table returns to its main headings after a few rows with headings of their own.
        self._main: Columns | None = None
        self._columns: Columns | None = None
        self._columns_belong_to_band = False
        self._caption: tuple[Word, ...] = ()
        self._units: tuple[Word, ...] = ()
        self._band: tuple[Word, ...] = ()
        self._band_has_rows = False
        self._titles_are_bands = False
        self._new_section = False
        # Taken only once a row has used them, so that nothing printed is lost.
        self._pending: list[Word] = []

    def read(self, table: Table) -> list[tuple[Strip, Row]]:
        strips = table.strips
        self._read_lead(table)
        rows: list[tuple[Strip, Row]] = []
        opening = self._columns is None
        i = 0
        while i < len(strips):
            strip, below = strips[i], strips[i + 1 : i + 1 + headings.MOST_TIERS]
            if bands.lies_across(strip, below[0] if below else None, table.headed):
                self._read_across(strip)
            elif headings.plainly_heads(strip) or (opening and self._opens(table, strip, below)):
                count = headings.count_tiers([strip, *below])
                self._read_headings(strips[i : i + count], opening)
                i += count - 1
                opening = False
            elif self._columns and headings.numbers_columns(strip) and len(strip.cells) > 2:
                self._pending += strip.words
            elif self._columns or self._band or len(strips) > 1:
                opening = False
                if not self._adds_remark(strip, rows):
                    rows += ((strip, row) for row in self._rows(strips, i, rows[-1] if rows else None))
            i += 1
        if rows:
            self._taken.update(id(word) for strip in strips for cell in strip.repeats for word in cell.words)
        return rows

    def _opens(self, table: Table, strip: Strip, below: Sequence[Strip]) -> bool:
        return (table.headed and bool(below) and headings.could_head(strip)) or headings.heads_table(
            strip, below
        )

    def _read_lead(self, table: Table) -> None:
        lead = bands.read_lead(table.lead)
        first = next((strip for strip in table.strips if len(strip.filled) > 1), table.strips[0])
        title = text_of(lead.title)
        is_band = signs.names_product(title) or (self._titles_are_bands and bool(title) and not lead.others)
        same_columns = self._columns is not None and headings.aligned(self._columns.edges, first.edges)
        own_headings = headings.heads_table(first, [s for s in table.strips[:6] if s is not first])
        banded_inside = bands.lies_across(table.strips[0], None, plain=False) and self._band_has_rows
        if is_band and lead.others <= MOST_LINES_BETWEEN:
            self._new_section = lead.others > 0
        elif not lead.others and not own_headings and (same_columns or (banded_inside and not title)):
            is_band = bool(title)
        else:
            self._forget()
        self._units = lead.units or self._units
        if is_band:
            self._titles_are_bands = signs.names_product(title) or self._titles_are_bands
            self._set_band(lead.title)
        elif lead.title:
            self._caption = lead.title

    def _set_band(self, words: Sequence[Word]) -> None:
        self._pending = [word for word in self._pending if word not in self._band] + list(words)
        self._band, self._band_has_rows = tuple(words), False
        if self._columns_belong_to_band and self._main and self._columns:
            if len(self._main.headings) == len(self._columns.headings):
                self._columns = self._main
            self._columns_belong_to_band = False

    def _read_across(self, strip: Strip) -> None:
        words = tuple(word for cell in strip.filled if not _labels(cell, strip) for word in cell.words)
        unused = self._band if not self._band_has_rows else ()
        if bands.gives_units(strip.text):
            self._units = words
            self._pending += words
        elif unused and bands.is_band(strip) and bands.wraps(text_of(unused), strip.text):
            self._set_band(unused + words)
        elif bands.is_band(strip):
            if unused and not signs.names_product(text_of(unused)):
                self._caption, self._new_section = unused, True
            self._set_band(words)
        elif not bands.is_remark(strip) and not unused:
            self._set_band(())

    def _read_headings(self, tiers: Sequence[Strip], opening: bool) -> None:
        columns = headings.read_columns(tiers, self._spelling)
        self._pending += (word for tier in tiers for word in tier.words)
        if self._columns and headings.same_headings(columns, self._columns):
            return
        band = text_of(self._band)
        if self._band_has_rows:
            self._set_band(())
        elif band and not (signs.names_product(band) or self._titles_are_bands):
            self._caption = (*self._caption, *self._band) if opening else self._band
            self._new_section = True
            self._set_band(())
        if self._main is None or self._new_section:
            self._main = columns
        self._columns, self._columns_belong_to_band = columns, bool(self._band)

    def _adds_remark(self, strip: Strip, rows: list[tuple[Strip, Row]]) -> bool:
        """A remark across the rest of the table, beside a merged cell, belongs to the row above it."""
        if not rows or len(strip.cells) != 2:
            return False
        above, row = rows[-1]
        if strip.cells[0] is not above.cells[0] or len(above.cells) <= headings.MOST_SPANNED:
            return False
        remark = RowCell("", self._spelling.words(strip.cells[1]))
        rows[-1] = (above, replace(row, cells=(*row.cells, remark), last_page=strip.last_page))
        self._taken.update(map(id, strip.words))
        return True

    def _rows(self, strips: list[Strip], index: int, last: tuple[Strip, Row] | None) -> Iterator[Row]:
        strip = strips[index]
        names = self._headings_of(strips, index)
        if (
            names is None
            and self._columns
            and last
            and last[0].last_page < strip.page
            and self._band_has_rows
        ):
            self._set_band(())
        parts = divide(mend_numbers(strip.cells))
        if parts:
            self._taken.update(map(id, [*self._pending, *strip.words]))
            self._pending = []
        self._band_has_rows, self._new_section = True, False
        caption = settle_marks((*self._caption, *self._units))
        unchecked = tuple(word.text for word in caption if word.unchecked)
        for cells in parts:
            named = zip(names or [""] * len(cells), cells, strict=True)
            yield Row(
                tuple(
                    RowCell(name, self._spelling.words(cell)) for name, cell in named if name or cell.lines
                ),
                strip.page,
                strip.last_page,
                strip.top,
                settle_marks(self._band),
                text_of(caption),
                strip.place,
                unchecked + (self._columns.unchecked if self._columns and names else ()),
            )

    def _headings_of(self, strips: list[Strip], index: int) -> list[str] | None:
        strip = strips[index]
        count = len(strip.cells)
        if self._columns is None or self._main is None:
            return None
        if (
            count != len(self._columns.headings)
            and count == len(self._main.headings)
            and not self._band_has_rows
        ):
            self._columns = self._main
        columns = self._columns
        if count == len(columns.headings):
            return list(columns.headings)
        near = sorted(
            range(max(0, index - NEARBY), min(len(strips), index + NEARBY)), key=lambda i: abs(i - index)
        )
        whole = [strips[i] for i in near if len(strips[i].cells) == len(columns.headings)]
        guides = [row.edges for row in whole if row.page == strip.page or _no_pages(row)]
        for edges in [*guides[:2], columns.edges]:
            if names := headings.headings_by_position(strip, columns, edges):
                return names
        return None


def _no_pages(strip: Strip) -> bool:
    return strip.words[0].box == NOWHERE


def _labels(cell: GridCell, strip: Strip) -> bool:
    return len(strip.filled) > 1 and cell is strip.filled[0] and signs.is_serial(cell.text)
