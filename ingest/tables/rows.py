"""Takes the rows of ruled tables out of a document's pages, born digital or scanned."""

from collections.abc import Iterator
from dataclasses import replace

from ingest.blocks import Row
from ingest.page import Line, Page, Word
from ingest.struck import standing
from ingest.tables.breaks import tables
from ingest.tables.grid import pieces
from ingest.tables.parser import TableParser
from ingest.tables.rules import with_bars_as_rules
from ingest.tables.wraps import Spelling

_MIN_DATA_SIDE = 3


def take_rows(pages: list[Page]) -> tuple[list[Page], list[Row]]:
    """The pages without the words that were struck out or went into rows, and the rows in order."""
    pages = [with_bars_as_rules(page) for page in pages]
    found = tables(pages)
    words = (word for page in pages for line in page.lines for word in line.words)
    parser = TableParser(Spelling(words if found else ()))
    rows = [row for table in found for _, row in parser.read(table)]
    return [_without_taken(page, parser) for page in pages], rows


def words_in_data(page: Page) -> Iterator[Word]:
    """The words in the columns of a page's ruled tables, unless those are as small as a letterhead's."""
    for piece in pieces(page):
        wide = [grid_row for grid_row in piece.grid_rows if len(grid_row.filled) >= _MIN_DATA_SIDE]
        if len(wide) >= _MIN_DATA_SIDE:
            yield from (word for grid_row in wide for word in grid_row.words)


def _without_taken(page: Page, parser: TableParser) -> Page:
    kept = (standing(word for word in line.words if not parser.took(word)) for line in page.lines)
    return replace(page, lines=tuple(Line(words) for words in kept if words))
