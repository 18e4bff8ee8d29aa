"""Gives a row what it takes from the row above: by a ditto mark, or by leaving its first cells blank."""

import regex

from index.language.dates import is_date
from ingest.tables import cues
from ingest.tables.grid_rows import GridCell, GridRow


def with_ditto(grid_row: GridRow, above: GridRow | None) -> tuple[GridCell, ...]:
    """The row's cells, with each ditto mark replaced by the cell that it stands under."""
    if above is None:
        return grid_row.cells
    aligned = len(above.cells) == len(grid_row.cells)
    cells = tuple(
        (above.cells[index] if aligned else _over(cell, above)) if cues.is_ditto(cell.text) else cell
        for index, cell in enumerate(grid_row.cells)
    )
    blank = _count_inherited(grid_row, above) if aligned else 0
    return (*above.cells[:blank], *cells[blank:])


def _over(mark: GridCell, above: GridRow) -> GridCell:
    middle = (mark.left + mark.right) / 2
    return next((cell for cell in above.filled if cell.left <= middle <= cell.right), mark)


def _count_inherited(grid_row: GridRow, above: GridRow) -> int:
    """How many blank cells at the left of a row take the names above them, as merged cells would."""
    blank = grid_row.cells.index(grid_row.filled[0])
    first = grid_row.cells[blank].text
    # One cell by itself is a row only as one more line of the last column.
    last = 1 < blank == len(grid_row.cells) - 1 and grid_row.edges == above.edges
    lone = len(grid_row.filled) < 2 and not (last and above.cells[-1].lines)
    if not blank or lone or (cues.is_figure(first) and not is_date(first)):
        return 0
    if any(cues.names_total(text[:40]) for text in (grid_row.text, above.text)):
        return 0
    # Columns that say the same side by side are lists of their own, and none names the others' row.
    worded = [
        cell.text for cell in grid_row.filled if len(cell.words) > 1 and not regex.search(r"\d", cell.text)
    ]
    if len(worded) == len(grid_row.filled) > len(set(worded)):
        return 0
    figures = any(cues.is_figure(cell.text) and not cues.is_serial(cell.text) for cell in above.cells[:blank])
    return 0 if figures else blank
