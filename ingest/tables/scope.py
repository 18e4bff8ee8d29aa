"""What governs the next row of a document: its caption, its group heading and its column headings."""

from collections.abc import Sequence
from dataclasses import replace

from ingest.page import Word
from ingest.tables import cues, group_headings, headings
from ingest.tables.grid_rows import GridRow, GridTable
from ingest.tables.group_headings import join_words
from ingest.tables.headings import Columns

# More lines than this between two tables are a new part of the document.
MAX_LINES_BETWEEN = 3
# How many grid rows either way are searched for a whole row, to place a row's merged cells by.
NEARBY = 6


class TableScope:
    def __init__(self) -> None:
        # A list of products returns to its main headings after one that has headings of its own.
        self._main: Columns | None = None
        self._main_figures: int | None = None
        self._forget()

    def _forget(self) -> None:
        self.columns: Columns | None = None
        self.caption: tuple[Word, ...] = ()
        self.units: tuple[Word, ...] = ()
        self._columns_are_groups_own = False
        self._lists_products = self._titles_head_groups = self._has_rows = False
        self._new_section = self._columns_open_section = False
        self.set_group_heading(())

    def open_table(self, table: GridTable) -> None:
        """Decides from the text above a table how much of the one before it still holds."""
        lead = group_headings.read_text_above(table.lead)
        first = next(
            (grid_row for grid_row in table.grid_rows if len(grid_row.filled) > 1), table.grid_rows[0]
        )
        near = lead.others <= MAX_LINES_BETWEEN
        product = group_headings.is_product(join_words(lead.title))
        own_headings = table.headed or headings.heads_table(
            first, [s for s in table.grid_rows[:6] if s is not first]
        )
        same_columns = self._has_same_columns(first, titled=bool(lead.title))
        grouped_inside = group_headings.lies_across(table.grid_rows[0], None, plain=False) and not lead.title
        in_list = self._titles_head_groups and bool(lead.title) and not lead.others
        same_page = not lead.title or lead.title[0].page == table.grid_rows[0].page
        runs_on = (
            same_page
            and not (lead.others or own_headings)
            and bool(same_columns or (grouped_inside and self.group_heading))
        )
        if not (in_list or runs_on or (product and near)):
            self._forget()
            self._new_section = bool(lead.title) and not product
        self.units = lead.units or self.units
        if product or in_list or (runs_on and lead.title):
            self._titles_head_groups |= product
            self.set_group_heading(lead.title)
        elif lead.caption:
            self.caption = lead.caption

    def _has_same_columns(self, first: GridRow, titled: bool) -> bool:
        if self._last and self.under_product and not titled:
            return len(self._last[0].cells) == len(first.cells)
        # With no pages, columns have no width to be known by.
        return bool(self.columns and not first.place and headings.aligned(self.columns.edges, first.edges))

    def set_group_heading(self, words: Sequence[Word]) -> None:
        self.group_heading = tuple(words)
        self.group_has_rows = False
        self._group_has_columns = False
        self._last: tuple[GridRow, list[str]] | None = None

    def close_first_group(self) -> None:
        """A word like "Liabilities" heads a balance sheet's first column, but only as far as its total."""
        if self.columns and not cues.names_column(self.columns.headings[0]):
            self.columns = replace(self.columns, headings=("", *self.columns.headings[1:]))

    def open_section(self, words: tuple[Word, ...]) -> None:
        # Several lines of title may stand above a table's first headings.
        self.caption = (
            words
            if self.columns or self._has_rows
            else (*self.caption, *words)[-group_headings.MAX_BOLD_GROUP_HEADING_WORDS :]
        )
        self._new_section = True

    @property
    def under_product(self) -> bool:
        """Whether the group heading is a product. A name with no strength counts in a list of products."""
        return bool(self.group_heading) and (
            self._lists_products or group_headings.is_product(join_words(self.group_heading))
        )

    def set_columns(self, columns: Columns) -> None:
        if self.columns and headings.same_headings(columns, self.columns):
            return
        if (
            self.group_heading
            and not self.group_has_rows
            and not (self._titles_head_groups or self._group_is_product)
        ):
            self.open_section(self.group_heading)
            self.set_group_heading(())
        elif self.group_has_rows:
            self.set_group_heading(())
        self.columns, self._last, self._columns_open_section = columns, None, self._new_section
        self._columns_are_groups_own = self._group_has_columns = bool(self.group_heading)

    @property
    def _group_is_product(self) -> bool:
        return group_headings.is_product(join_words(self.group_heading))

    def headings_of(self, grid_rows: Sequence[GridRow], index: int) -> list[str]:
        """The column heading of each cell of the next row, blank where it is unsure which applies."""
        grid_row = grid_rows[index]
        if not self.group_has_rows and self.under_product:
            self._choose_columns(grid_row)
        names = self._names(grid_rows, index)
        if names is None and self._last and _columns_change(self._last[0], grid_row):
            self.set_group_heading(())
        names = names or [""] * len(grid_row.cells)
        self._last = (grid_row, names)
        self.group_has_rows = self._has_rows = True
        self._new_section = self._columns_open_section = False
        return names

    def _choose_columns(self, first: GridRow) -> None:
        self._lists_products = True
        if self.columns and (self._main is None or self._columns_open_section):
            self._main, self._main_figures = self.columns, _first_figures(first)
        if self._group_has_columns:
            return
        fits_main = self._main is not None and len(first.cells) == len(self._main.headings)
        fits = self.columns is not None and len(first.cells) == len(self.columns.headings)
        if self._columns_are_groups_own or (fits_main and not fits):
            self.columns, self._columns_are_groups_own = self._main, False

    def _names(self, grid_rows: Sequence[GridRow], index: int) -> list[str] | None:
        grid_row, columns = grid_rows[index], self.columns
        if columns is None:
            return None
        window = range(max(0, index - NEARBY), min(len(grid_rows), index + NEARBY))
        near = [grid_rows[i] for i in sorted(window, key=lambda i: abs(i - index))]
        # The columns of a list of products drift from page to page, so there only their order counts.
        if not self.under_product and (names := _by_printed_headings(grid_row, columns, near)):
            return names
        spare = len(grid_row.cells) - len(columns.headings)
        if not spare:
            return None if self._words_for_figures(grid_row) else list(columns.headings)
        if spare > 0 and grid_row.filled == list(grid_row.cells[:-spare]):
            return [*columns.headings, *[""] * spare]
        if self.under_product and len(grid_row.filled) > len(columns.headings):
            return None
        if self._last and _same_shape(self._last[0], grid_row):
            return self._last[1]
        # A product with a sentence or two in place of a row has nothing to do with the columns.
        if (
            2 * len(grid_row.cells) <= len(columns.headings)
            and not self.group_has_rows
            and self.under_product
        ):
            return None
        guides = [row.edges for row in near if len(row.cells) == len(columns.headings)][:2]
        if headings.shares_edges(grid_row.edges, columns.edges):
            guides.append(list(columns.edges))
        return next(
            filter(None, (headings.headings_by_position(grid_row, columns, edges) for edges in guides)), None
        )

    def _words_for_figures(self, grid_row: GridRow) -> bool:
        """Whether words stand where the dose should be, as in another table with as many columns."""
        if self.columns is not self._main or self._main_figures is None or self._group_has_columns:
            return False
        text = grid_row.cells[self._main_figures].text
        return len(text.split()) > 1 and not cues.is_nil(text) and not any(char.isdigit() for char in text)


def _by_printed_headings(grid_row: GridRow, columns: Columns, near: list[GridRow]) -> list[str] | None:
    """Matches cells with headings by position, in a table whose rows are cut up unevenly.

    There a row may have the right number of cells by chance.
    """
    edges = grid_row.edges
    uneven = any(len(row.cells) > len(columns.headings) for row in near)
    same_width = headings.aligned([edges[0], edges[-1]], [columns.edges[0], columns.edges[-1]])
    if not (uneven and same_width):
        return None
    shift = edges[0] - columns.edges[0]
    return headings.headings_by_position(grid_row, columns, [edge + shift for edge in columns.edges])


def _first_figures(grid_row: GridRow) -> int | None:
    return next((i for i, cell in enumerate(grid_row.cells) if i and cues.opens_with_figure(cell.text)), None)


def _same_shape(above: GridRow, grid_row: GridRow) -> bool:
    new_page = above.last_page < grid_row.page
    return headings.aligned(above.edges, grid_row.edges) or (
        new_page and len(above.cells) == len(grid_row.cells)
    )


def _columns_change(above: GridRow, grid_row: GridRow) -> bool:
    return above.last_page < grid_row.page and len(above.cells) != len(grid_row.cells)
