"""Walks down a document's tables and turns their grid rows into rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ingest.blocks import Block, Paragraph, Row, RowCell
from ingest.page import NOWHERE, Word
from ingest.tables import cues, group_headings, headings
from ingest.tables.ditto import with_ditto
from ingest.tables.grid_rows import GridCell, GridRow, GridTable
from ingest.tables.group_headings import join_words
from ingest.tables.scope import TableScope
from ingest.tables.subrows import divide
from ingest.tables.wraps import Spelling, mend_numbers, settle_marks


class _GroupLabel(NamedTuple):
    """The number of a group, whose items are indented or numbered another way."""

    cell: GridCell
    indented: bool

    def is_ended_by(self, first: GridCell) -> bool:
        own = bool(first.lines) and first is not self.cell
        return own and (self.indented or cues.serial_style(first.text) == cues.serial_style(self.cell.text))


def _group_label(label: GridCell | None, below: Sequence[GridRow]) -> _GroupLabel | None:
    """None where the items are numbered as the group is, since no number then tells where it ends."""
    if not (label and below):
        return None
    first = below[0].cells[0]
    found = _GroupLabel(label, indented=first is label or not first.lines)
    return None if found.is_ended_by(first) else found


class TableParser:
    """Turns grid rows into rows with headings. Make one for each document, and give it tables in order."""

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self._scope = TableScope()
        # By identity, because in a format with no pages equal words are common.
        self._taken: dict[int, Word] = {}
        # Column and group headings are taken only once a row has used them, so that nothing printed is lost.
        self._pending: list[Word] = []
        self._rows: list[tuple[GridRow, Row]] = []
        self._above: GridRow | None = None
        self._group_label: _GroupLabel | None = None

    def took(self, word: Word) -> bool:
        """Whether the word went into a row, or into the headings or group heading of one."""
        return id(word) in self._taken

    def read(self, table: GridTable) -> list[tuple[GridRow, Row]]:
        scope, grid_rows = self._scope, table.grid_rows
        scope.open_table(table)
        self._rows, self._pending, self._above, self._group_label = [], [], None, None
        is_grid = sum(len(grid_row.filled) > 1 for grid_row in grid_rows) > 1
        plain = table.headed and grid_rows[0].words[0].box == NOWHERE
        opening, i = True, 0
        while i < len(grid_rows):
            grid_row, below = grid_rows[i], grid_rows[i + 1 : i + 1 + headings.MAX_TIERS]
            if group_headings.lies_across(grid_row, below[0] if below else None, plain):
                self._read_across(grid_row, below)
            elif self._heads(grid_row) or (opening and self._opens(table, grid_row, below)):
                tiers = grid_rows[i : i + headings.count_tiers([grid_row, *below])]
                scope.set_columns(headings.read_columns(tiers, self._spelling))
                self._pending += (word for tier in tiers for word in tier.words)
                i, opening, self._above = i + len(tiers) - 1, False, None
            elif (
                scope.columns
                and len(grid_row.cells) > 2
                and headings.numbers_columns(grid_row)
                and not self._above
            ):
                self._pending += grid_row.words
            elif scope.columns or scope.group_heading or is_grid:
                opening = False
                self._read_row(grid_rows, i)
            i += 1
        if self._rows:
            self._take([word for cell in grid_rows[0].repeats for word in cell.words])
        return self._rows

    def blocks(self, table: GridTable) -> list[Block]:
        """A table's rows, and as paragraphs in their places whatever went into none."""
        rows: dict[int, list[Row]] = defaultdict(list)
        if any(len(grid_row.filled) > 1 for grid_row in table.grid_rows):
            for grid_row, row in self.read(table):
                rows[id(grid_row)].append(row)
        blocks: list[Block] = []
        shown: set[GridCell] = set()
        for grid_row in table.grid_rows:
            left = [cell for cell in grid_row.filled if cell not in shown and not self.took(cell.words[-1])]
            shown.update(left)
            blocks += rows[id(grid_row)] or _as_prose(left)
        return blocks

    def _heads(self, grid_row: GridRow) -> bool:
        return headings.plainly_heads(grid_row) or (
            self._scope.under_product and headings.interrupts_doses(grid_row)
        )

    def _opens(self, table: GridTable, grid_row: GridRow, below: Sequence[GridRow]) -> bool:
        if table.headed and below and headings.could_head(grid_row):
            return True
        # Bold alone does not make headings of a row under a product.
        inherits = self._scope.under_product and not any(
            cues.names_column(cell.text) for cell in grid_row.filled
        )
        return not inherits and headings.heads_table(grid_row, below)

    def _take(self, words: Sequence[Word]) -> None:
        self._taken.update((id(word), word) for word in words)

    def _read_across(self, grid_row: GridRow, below: Sequence[GridRow]) -> None:
        scope = self._scope
        label = (
            grid_row.filled[0]
            if len(grid_row.filled) > 1 and cues.is_serial(grid_row.filled[0].text)
            else None
        )
        words = tuple(word for cell in grid_row.filled if cell is not label for word in cell.words)
        unused = () if scope.group_has_rows else scope.group_heading
        if group_headings.gives_units(grid_row.text):
            scope.units = words
            self._pending += words
        elif not group_headings.is_group_heading(grid_row):
            self._read_remark(grid_row)
        elif unused and group_headings.wraps(join_words(unused), join_words(words)):
            scope.set_group_heading(unused + words)
        else:
            if unused and scope.under_product and not group_headings.could_be_section(unused):
                self._add_prose(grid_row, unused, under=())
            elif unused:
                scope.open_section(unused)
            if self._above and cues.is_total(self._above.text) and not scope.group_heading:
                scope.close_first_group()
            scope.set_group_heading(words)
            self._pending += label.words if label else ()
            self._group_label = _group_label(label, below)
            self._above = None

    def _read_remark(self, grid_row: GridRow) -> None:
        scope = self._scope
        if scope.under_product:
            # Left on the page, it would be read under whichever heading came last.
            other_product = group_headings.is_product(join_words(grid_row.words[:6]))
            self._add_prose(
                grid_row, tuple(grid_row.words), under=() if other_product else scope.group_heading
            )
        if scope.group_has_rows and not group_headings.is_remark(grid_row):
            scope.set_group_heading(())
            self._above = None

    def _add_prose(self, grid_row: GridRow, words: tuple[Word, ...], under: tuple[Word, ...]) -> None:
        row = self._row(grid_row, (RowCell("", settle_marks(words)),))
        self._rows.append((grid_row, replace(row, group_heading=settle_marks(under), sure=False)))
        self._take([*words, *under])

    def _read_row(self, grid_rows: Sequence[GridRow], index: int) -> None:
        grid_row = grid_rows[index]
        next_label = self._group_label and self._group_label.is_ended_by(grid_row.cells[0])
        summed = self._above and cues.is_total(self._above.text)
        if next_label or ((summed or grid_row.after_gap) and self._scope.group_has_rows):
            self._group_label = self._above = None
            self._scope.set_group_heading(())
        if self._is_remark_on_row_above(grid_row):
            above, row = self._rows[-1]
            remark = RowCell("", self._spelling.words(grid_row.cells[1]))
            self._rows[-1] = (above, replace(row, cells=(*row.cells, remark), last_page=grid_row.last_page))
        else:
            names = self._scope.headings_of(grid_rows, index)
            cells = with_ditto(grid_row, self._above)
            parts = divide(mend_numbers(cells))
            width = headings.repeated_width(names)
            for part in parts or [cells]:
                named = [RowCell(n, self._spelling.words(c)) for n, c in zip(names, part, strict=True)]
                for start in range(0, len(named), width):
                    row = self._row(grid_row, tuple(named[start : start + width]))
                    self._rows.append((grid_row, replace(row, sure=bool(parts))))
            self._above = replace(grid_row, cells=cells)
        self._take([*self._pending, *self._scope.group_heading, *grid_row.words])
        self._pending = []

    def _is_remark_on_row_above(self, grid_row: GridRow) -> bool:
        """Whether this is one text across the table, beside a cell merged with the row above."""
        above = self._above
        return bool(
            above
            and len(grid_row.cells) == 2
            and grid_row.cells[0] is above.cells[0]
            and len(above.cells) > headings.MAX_SPANNED_COLUMNS
        )

    def _row(self, grid_row: GridRow, cells: tuple[RowCell, ...]) -> Row:
        scope = self._scope
        caption = settle_marks((*scope.caption, *scope.units))
        unchecked = [word.text for word in caption if word.unchecked]
        if scope.columns and any(cell.heading for cell in cells):
            unchecked += scope.columns.unchecked
        return Row(
            tuple(cell for cell in cells if cell.heading or cell.words),
            grid_row.page,
            grid_row.last_page,
            grid_row.top,
            settle_marks(scope.group_heading),
            join_words(caption),
            grid_row.place,
            tuple(unchecked),
        )


def _as_prose(cells: list[GridCell]) -> list[Block]:
    if len(cells) > 1 and all(len(cell.lines) == 1 for cell in cells):
        return [Paragraph(tuple(word for cell in cells for word in cell.words))]
    return [Paragraph(line.words) for cell in cells for line in cell.lines]
