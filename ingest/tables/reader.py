"""Walks down a document's tables and turns their strips into rows."""

from collections.abc import Sequence
from dataclasses import replace

from ingest.blocks import Row, RowCell
from ingest.page import Word
from ingest.tables import bands, headings, signs
from ingest.tables.bands import text_of
from ingest.tables.scope import Scope
from ingest.tables.strips import GridCell, Strip, Table
from ingest.tables.subrows import divide
from ingest.tables.wraps import Spelling, mend_numbers, settle_marks


class TableReader:
    """One for each document, given its tables in order."""

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self._scope = Scope()
        # By identity, because in a format with no pages equal words are common.
        self._taken: dict[int, Word] = {}
        # Headings and bands are taken only once a row has used them, so that nothing printed is lost.
        self._pending: list[Word] = []
        self._rows: list[tuple[Strip, Row]] = []
        self._above: Strip | None = None
        # The number of a band whose rows are indented under it. The next number in its column ends it.
        self._band_label: GridCell | None = None

    def took(self, word: Word) -> bool:
        """Whether the word went into a row, or into the headings or band of one."""
        return id(word) in self._taken

    def read(self, table: Table) -> list[tuple[Strip, Row]]:
        scope, strips = self._scope, table.strips
        scope.open_table(table)
        self._rows, self._pending, self._above, self._band_label = [], [], None, None
        is_grid = sum(len(strip.filled) > 1 for strip in strips) > 1
        opening, i = True, 0
        while i < len(strips):
            strip, below = strips[i], strips[i + 1 : i + 1 + headings.MAX_TIERS]
            if bands.lies_across(strip, below[0] if below else None, table.headed):
                self._read_across(strip, below)
            elif self._heads(strip) or (opening and self._opens(table, strip, below)):
                tiers = strips[i : i + headings.count_tiers([strip, *below])]
                scope.set_columns(headings.read_columns(tiers, self._spelling))
                self._pending += (word for tier in tiers for word in tier.words)
                i, opening, self._above = i + len(tiers) - 1, False, None
            elif (
                scope.columns and len(strip.cells) > 2 and headings.numbers_columns(strip) and not self._above
            ):
                self._pending += strip.words
            elif scope.columns or scope.band or is_grid:
                opening = False
                self._read_row(strips, i)
            i += 1
        if self._rows:
            self._take([word for cell in strips[0].repeats for word in cell.words])
        return self._rows

    def _heads(self, strip: Strip) -> bool:
        return headings.plainly_heads(strip) or (
            self._scope.under_product and headings.interrupts_doses(strip)
        )

    def _opens(self, table: Table, strip: Strip, below: Sequence[Strip]) -> bool:
        if table.headed and below and headings.could_head(strip):
            return True
        # Bold alone does not make headings of a row under a product.
        inherits = self._scope.under_product and not any(
            signs.names_column(cell.text) for cell in strip.filled
        )
        return not inherits and headings.heads_table(strip, below)

    def _take(self, words: Sequence[Word]) -> None:
        self._taken.update((id(word), word) for word in words)

    def _read_across(self, strip: Strip, below: Sequence[Strip]) -> None:
        scope = self._scope
        label = strip.filled[0] if len(strip.filled) > 1 and signs.is_serial(strip.filled[0].text) else None
        words = tuple(word for cell in strip.filled if cell is not label for word in cell.words)
        unused = () if scope.band_has_rows else scope.band
        if bands.gives_units(strip.text):
            scope.units = words
            self._pending += words
        elif not bands.is_band(strip):
            self._read_remark(strip)
        elif unused and bands.wraps(text_of(unused), text_of(words)):
            scope.set_band(unused + words)
        else:
            if unused and scope.under_product and not bands.could_be_section(unused):
                self._add_prose(strip, unused, under=())
            elif unused:
                scope.open_section(unused)
            scope.set_band(words)
            self._pending += label.words if label else ()
            hangs = label and below and (below[0].cells[0] is label or not below[0].cells[0].lines)
            self._band_label = label if hangs else None
            self._above = None

    def _read_remark(self, strip: Strip) -> None:
        scope = self._scope
        if scope.under_product:
            # Left on the page, it would be read under whichever heading came last.
            other_product = bands.is_product(text_of(strip.words[:6]))
            self._add_prose(strip, tuple(strip.words), under=() if other_product else scope.band)
        if scope.band_has_rows and not bands.is_remark(strip):
            scope.set_band(())
            self._above = None

    def _add_prose(self, strip: Strip, words: tuple[Word, ...], under: tuple[Word, ...]) -> None:
        row = self._row(strip, (RowCell("", settle_marks(words)),))
        self._rows.append((strip, replace(row, band=settle_marks(under), sure=False)))
        self._take([*words, *under])

    def _read_row(self, strips: Sequence[Strip], index: int) -> None:
        strip = strips[index]
        next_label = self._band_label and strip.cells[0].lines and strip.cells[0] is not self._band_label
        if next_label or (strip.after_gap and self._scope.band_has_rows):
            self._band_label = self._above = None
            self._scope.set_band(())
        if self._is_remark_on_row_above(strip):
            above, row = self._rows[-1]
            remark = RowCell("", self._spelling.words(strip.cells[1]))
            self._rows[-1] = (above, replace(row, cells=(*row.cells, remark), last_page=strip.last_page))
        else:
            names = self._scope.headings_of(strips, index)
            cells = _with_ditto(strip, self._above)
            parts = divide(mend_numbers(cells))
            for part in parts or [cells]:
                named = zip(names, part, strict=True)
                row = self._row(
                    strip, tuple(RowCell(name, self._spelling.words(cell)) for name, cell in named)
                )
                self._rows.append((strip, replace(row, sure=bool(parts))))
            self._above = replace(strip, cells=cells)
        self._take([*self._pending, *self._scope.band, *strip.words])
        self._pending = []

    def _is_remark_on_row_above(self, strip: Strip) -> bool:
        """One text across the rest of the table, beside a cell merged with the row above."""
        above = self._above
        return bool(
            above
            and len(strip.cells) == 2
            and strip.cells[0] is above.cells[0]
            and len(above.cells) > headings.MAX_SPANNED
        )

    def _row(self, strip: Strip, cells: tuple[RowCell, ...]) -> Row:
        scope = self._scope
        caption = settle_marks((*scope.caption, *scope.units))
        unchecked = [word.text for word in caption if word.unchecked]
        if scope.columns and any(cell.heading for cell in cells):
            unchecked += scope.columns.unchecked
        return Row(
            tuple(cell for cell in cells if cell.heading or cell.words),
            strip.page,
            strip.last_page,
            strip.top,
            settle_marks(scope.band),
            text_of(caption),
            strip.place,
            tuple(unchecked),
        )


def _with_ditto(strip: Strip, above: Strip | None) -> tuple[GridCell, ...]:
    """Blank cells at the left of a row stand for the names above them, as merged cells would."""
    cells = strip.cells
    blank = cells.index(strip.filled[0])
    if above is None or not blank or len(above.cells) != len(cells) or len(strip.filled) < 2:
        return cells
    inherited = above.cells[:blank]
    if any(signs.names_total(text[:40]) for text in (strip.text, above.text)) or signs.is_figure(
        cells[blank].text
    ):
        return cells
    if any(signs.is_figure(cell.text) and not signs.is_serial(cell.text) for cell in inherited):
        return cells
    return (*inherited, *cells[blank:])
