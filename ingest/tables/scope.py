"""What governs the next row of a document: its caption, its band and its column headings."""

from collections.abc import Sequence

from ingest.page import Word
from ingest.tables import bands, headings, signs
from ingest.tables.bands import text_of
from ingest.tables.headings import Columns
from ingest.tables.strips import Strip, Table

# More lines than this between two tables are a new part of the document.
MAX_LINES_BETWEEN = 3
# How many strips either way are searched for a whole row, to place a row's merged cells by.
NEARBY = 6


class Scope:
    def __init__(self) -> None:
        # A list of products returns to its main headings after one that has headings of its own.
        self._main: Columns | None = None
        self._main_figures: int | None = None
        self._forget()

    def _forget(self) -> None:
        self.columns: Columns | None = None
        self.caption: tuple[Word, ...] = ()
        self.units: tuple[Word, ...] = ()
        self._columns_are_bands_own = False
        self._lists_products = self._titles_are_bands = self._has_rows = False
        self._new_section = self._columns_open_section = False
        self.set_band(())

    def open_table(self, table: Table) -> None:
        """Decides from the text above a table how much of the one before it still holds."""
        lead = bands.read_lead(table.lead)
        first = next((strip for strip in table.strips if len(strip.filled) > 1), table.strips[0])
        near = lead.others <= MAX_LINES_BETWEEN
        product = bands.is_product(text_of(lead.title))
        own_headings = table.headed or headings.heads_table(
            first, [s for s in table.strips[:6] if s is not first]
        )
        same_columns = self._has_same_columns(first, titled=bool(lead.title))
        banded_inside = bands.lies_across(table.strips[0], None, plain=False) and not lead.title
        in_list = self._titles_are_bands and bool(lead.title) and not lead.others
        same_page = not lead.title or lead.title[0].page == table.strips[0].page
        runs_on = (
            same_page
            and not (lead.others or own_headings)
            and bool(same_columns or (banded_inside and self.band))
        )
        if not (in_list or runs_on or (product and near)):
            self._forget()
            self._new_section = bool(lead.title) and not product
        self.units = lead.units or self.units
        if product or in_list or (runs_on and lead.title):
            self._titles_are_bands |= product
            self.set_band(lead.title)
        elif lead.caption:
            self.caption = lead.caption

    def _has_same_columns(self, first: Strip, titled: bool) -> bool:
        if self._last and self.under_product and not titled:
            return len(self._last[0].cells) == len(first.cells)
        # With no pages, columns have no width to be known by.
        return bool(self.columns and not first.place and headings.aligned(self.columns.edges, first.edges))

    def set_band(self, words: Sequence[Word]) -> None:
        self.band = tuple(words)
        self.band_has_rows = False
        self._band_has_columns = False
        self._last: tuple[Strip, list[str]] | None = None

    def open_section(self, words: tuple[Word, ...]) -> None:
        # Several lines of title may stand above a table's first headings.
        self.caption = (
            words if self.columns or self._has_rows else (*self.caption, *words)[-bands.MAX_BOLD_BAND_WORDS :]
        )
        self._new_section = True

    @property
    def under_product(self) -> bool:
        """A name with no strength counts in a list of products."""
        return bool(self.band) and (self._lists_products or bands.is_product(text_of(self.band)))

    def set_columns(self, columns: Columns) -> None:
        if self.columns and headings.same_headings(columns, self.columns):
            return
        if self.band and not self.band_has_rows and not (self._titles_are_bands or self._band_is_product):
            self.open_section(self.band)
            self.set_band(())
        elif self.band_has_rows:
            self.set_band(())
        self.columns, self._last, self._columns_open_section = columns, None, self._new_section
        self._columns_are_bands_own = self._band_has_columns = bool(self.band)

    @property
    def _band_is_product(self) -> bool:
        return bands.is_product(text_of(self.band))

    def headings_of(self, strips: Sequence[Strip], index: int) -> list[str]:
        """One for each cell of the next row. They are blank where it is unsure which apply."""
        strip = strips[index]
        if not self.band_has_rows and self.under_product:
            self._choose_columns(strip)
        names = self._names(strips, index)
        if names is None and self._last and _columns_change(self._last[0], strip):
            self.set_band(())
        names = names or [""] * len(strip.cells)
        self._last = (strip, names)
        self.band_has_rows = self._has_rows = True
        self._new_section = self._columns_open_section = False
        return names

    def _choose_columns(self, first: Strip) -> None:
        self._lists_products = True
        if self.columns and (self._main is None or self._columns_open_section):
            self._main, self._main_figures = self.columns, _first_figures(first)
        if self._band_has_columns:
            return
        fits_main = self._main is not None and len(first.cells) == len(self._main.headings)
        fits = self.columns is not None and len(first.cells) == len(self.columns.headings)
        if self._columns_are_bands_own or (fits_main and not fits):
            self.columns, self._columns_are_bands_own = self._main, False

    def _names(self, strips: Sequence[Strip], index: int) -> list[str] | None:
        strip, columns = strips[index], self.columns
        if columns is None:
            return None
        near = [
            strips[i]
            for i in sorted(
                range(max(0, index - NEARBY), min(len(strips), index + NEARBY)), key=lambda i: abs(i - index)
            )
        ]
        # The columns of a list of products drift from page to page, so there only their order counts.
        if not self.under_product and (names := _by_printed_headings(strip, columns, near)):
            return names
        spare = len(strip.cells) - len(columns.headings)
        if not spare:
            return None if self._words_for_figures(strip) else list(columns.headings)
        if spare > 0 and strip.filled == list(strip.cells[:-spare]):
            return [*columns.headings, *[""] * spare]
        if self.under_product and len(strip.filled) > len(columns.headings):
            return None
        if self._last and _same_shape(self._last[0], strip):
            return self._last[1]
        # A product with a sentence or two in place of a row has nothing to do with the columns.
        if 2 * len(strip.cells) <= len(columns.headings) and not self.band_has_rows and self.under_product:
            return None
        guides = [row.edges for row in near if len(row.cells) == len(columns.headings)][:2]
        if headings.shares_edges(strip.edges, columns.edges):
            guides.append(list(columns.edges))
        return next(
            filter(None, (headings.headings_by_position(strip, columns, edges) for edges in guides)), None
        )

    def _words_for_figures(self, strip: Strip) -> bool:
        """Words where the dose should be: another table that happens to have as many columns."""
        if self.columns is not self._main or self._main_figures is None or self._band_has_columns:
            return False
        text = strip.cells[self._main_figures].text
        return len(text.split()) > 1 and not signs.is_nil(text) and not any(char.isdigit() for char in text)


def _by_printed_headings(strip: Strip, columns: Columns, near: list[Strip]) -> list[str] | None:
    """Where rows are cut up unevenly, a row may have the right number of cells by chance."""
    edges = strip.edges
    uneven = any(len(row.cells) > len(columns.headings) for row in near)
    same_width = headings.aligned([edges[0], edges[-1]], [columns.edges[0], columns.edges[-1]])
    if not (uneven and same_width):
        return None
    shift = edges[0] - columns.edges[0]
    return headings.headings_by_position(strip, columns, [edge + shift for edge in columns.edges])


def _first_figures(strip: Strip) -> int | None:
    return next((i for i, cell in enumerate(strip.cells) if i and signs.opens_with_figure(cell.text)), None)


def _same_shape(above: Strip, strip: Strip) -> bool:
    new_page = above.last_page < strip.page
    return headings.aligned(above.edges, strip.edges) or (new_page and len(above.cells) == len(strip.cells))


def _columns_change(above: Strip, strip: Strip) -> bool:
    return above.last_page < strip.page and len(above.cells) != len(strip.cells)
