"""Gathers the blocks of a format with no pages, and reads its tables as a PDF's are read."""

from collections import defaultdict
from collections.abc import Sequence

from ingest import limits
from ingest.blocks import Block, Heading, Paragraph, Row
from ingest.errors import OverLimitError
from ingest.page import Line, Word
from ingest.tables.grid_rows import GridCell, GridRow, GridTable
from ingest.tables.parser import TableParser
from ingest.tables.scope import MAX_LINES_BETWEEN
from ingest.tables.wraps import Spelling

# Columns have no width here, so each is given the same, as if in points.
COLUMN_WIDTH = 100


def grid_cell(column: int, span: int, lines: Sequence[tuple[Word, ...]] = ()) -> GridCell:
    return GridCell(
        column * COLUMN_WIDTH, (column + span) * COLUMN_WIDTH, [Line(words) for words in lines if words]
    )


def check_size(rows: int, cells: int) -> None:
    """Raises OverLimitError for too many rows or cells."""
    if rows > limits.MAX_ROWS or cells > limits.MAX_CELLS:
        raise OverLimitError(
            f"The file has more than the limit of {limits.MAX_ROWS:,} rows or {limits.MAX_CELLS:,} cells. "
            "Split it into parts."
        )


class BlockCollector:
    """Collects a document's headings, paragraphs and table rows in order."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._table_parser = TableParser(Spelling())
        self._lead: list[Line] = []
        self._tables = 0

    def add(self, block: Heading | Paragraph) -> None:
        if block.words:
            self.blocks.append(block)
            self._lead.append(Line(block.words))

    def next_table(self) -> str:
        """Counts a new table, and gives the name by which its rows are cited."""
        self._tables += 1
        return f"table {self._tables}"

    def add_table(self, grid_rows: Sequence[GridRow], headed: bool) -> None:
        grid_rows = [grid_row for grid_row in grid_rows if grid_row.filled]
        if not grid_rows:
            return
        if max(len(grid_row.cells) for grid_row in grid_rows) > limits.MAX_COLUMNS:
            raise OverLimitError(f"A table has more than the limit of {limits.MAX_COLUMNS} columns.")
        table = GridTable(grid_rows, tuple(self._lead[-MAX_LINES_BETWEEN - 3 :]), headed)
        self._lead = []
        rows: dict[int, list[Row]] = defaultdict(list)
        if any(len(grid_row.filled) > 1 for grid_row in grid_rows):
            for grid_row, row in self._table_parser.read(table):
                rows[id(grid_row)].append(row)
        shown: set[GridCell] = set()
        for grid_row in grid_rows:
            left = [
                cell
                for cell in grid_row.filled
                if cell not in shown and not self._table_parser.took(cell.words[-1])
            ]
            shown.update(left)
            self.blocks += rows[id(grid_row)] or _as_prose(left)


def _as_prose(cells: list[GridCell]) -> list[Block]:
    if len(cells) > 1 and all(len(cell.lines) == 1 for cell in cells):
        return [Paragraph(tuple(word for cell in cells for word in cell.words))]
    return [Paragraph(line.words) for cell in cells for line in cell.lines]
