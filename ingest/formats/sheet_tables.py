"""Finds the tables on a sheet, which may stand under each other or side by side."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from openpyxl.worksheet.cell_range import CellRange

from ingest.formats.collector import Words, check_size, grid_cell
from ingest.tables import cues
from ingest.tables.grid_rows import GridCell, GridRow
from ingest.tables.headings import could_head, plainly_heads

# A table's first rows are enough to tell what it is.
_SAMPLE_ROWS = 50


@dataclass(frozen=True, slots=True)
class SheetArea:
    name: str
    # The lines of each filled cell that is shown, by row and then column.
    cells: Mapping[int, Mapping[int, Sequence[Words]]]
    merged: Sequence[CellRange]
    hidden_rows: set[int]
    rows: list[int]
    columns: list[int]

    def part(self, rows: Sequence[int], columns: Sequence[int]) -> "SheetArea":
        """The filled rows and columns among these."""
        wanted = set(columns)
        filled = [row for row in rows if not wanted.isdisjoint(self.cells[row])]
        used = {column for row in filled for column in self.cells[row]}
        return replace(self, rows=filled, columns=sorted(wanted & used))

    def grid_rows(self) -> Iterator[GridRow]:
        check_size(len(self.rows), len(self.rows) * len(self.columns))
        merged = self._merged_cells()
        for number in self.rows:
            row = self.cells[number]
            found = (
                merged.get((number, i)) or grid_cell(i, 1, row.get(c, ())) for i, c in enumerate(self.columns)
            )
            cells = _merged_if_repeated(tuple(dict.fromkeys(found)))
            place = f"{self.name}, row {number}" if self.name else f"row {number}"
            yield GridRow(cells, place=place)

    def _merged_cells(self) -> dict[tuple[int, int], GridCell]:
        merged = {}
        for area in self.merged:
            across = range(bisect_left(self.columns, area.min_col), bisect_right(self.columns, area.max_col))
            cell = grid_cell(
                across.start, len(across), self.cells.get(area.min_row, {}).get(area.min_col, ())
            )
            for number in self.rows[
                bisect_left(self.rows, area.min_row) : bisect_right(self.rows, area.max_row)
            ]:
                merged.update({(number, i): cell for i in across})
        return merged


def _merged_if_repeated(cells: tuple[GridCell, ...]) -> tuple[GridCell, ...]:
    """A bold heading that is typed into every column is one across the table."""
    first = cells[0]
    repeated = len(cells) > 2 and first.bold and all(cell.text == first.text for cell in cells)
    return (GridCell(first.left, cells[-1].right, first.lines),) if repeated else cells


def tables_in(area: SheetArea) -> Iterator[SheetArea]:
    for side in _side_by_side(area):
        for table in _one_under_another(side):
            yield from _side_by_side(table)


def _side_by_side(area: SheetArea) -> Iterator[SheetArea]:
    """Parts an area at each blank column that has a whole table on either side, and is not just a spacer."""
    gaps = [index for index, (a, b) in enumerate(pairwise(area.columns), 1) if b > a + 1]
    start = 0
    for gap, end in pairwise([*gaps, len(area.columns)]):
        left, right = (area.part(area.rows, area.columns[a:b]) for a, b in ((start, gap), (gap, end)))
        if _stand_apart(left, right):
            yield left
            start = gap
    yield area.part(area.rows, area.columns[start:])


def _stand_apart(left: SheetArea, right: SheetArea) -> bool:
    first, second = (_sample(area) for area in (left, right))
    if len(first) < 2 or len(second) < 2 or not could_head(second[0]):
        return False
    same_headings = first[0].filled[0].text == second[0].filled[0].text
    return same_headings or all(map(_is_whole, (first, second))) or first[0].place != second[0].place


def _sample(area: SheetArea) -> list[GridRow]:
    return [row for row in replace(area, rows=area.rows[:_SAMPLE_ROWS]).grid_rows() if len(row.filled) > 1]


def _is_whole(grid_rows: list[GridRow]) -> bool:
    """Whether a table has both something that its rows are about, and figures."""
    texts = [cell.text for cell in grid_rows[-1].filled]
    name = next((text for text in texts if not cues.is_serial(text)), "0")
    return not cues.opens_with_figure(name) and any(map(cues.opens_with_figure, texts[1:]))


def _one_under_another(area: SheetArea) -> Iterator[SheetArea]:
    """Parts an area where new column headings follow a blank row, or stand over other columns."""
    starts, gap, count = [0], None, 0
    used: set[float] = set()
    for index, grid_row in enumerate(area.grid_rows()):
        before = area.rows[index] - 1
        if gap is None and count and before != area.rows[index - 1] and before not in area.hidden_rows:
            gap = index
        if len(grid_row.filled) < 2:
            continue
        bold = could_head(grid_row) and all(cell.bold for cell in grid_row.filled)
        own = {cell.left for cell in grid_row.filled}
        moved = count > 1 and could_head(grid_row) and (min(own) > max(used) or max(own) < min(used))
        shifted = count > 1 and not own <= used and min(own) != min(used)
        if moved or ((gap is not None or shifted) and (bold or plainly_heads(grid_row))):
            starts.append(index if gap is None else gap)
            count, used = 0, set()
        gap, count, used = None, count + 1, used | own
    for start, end in pairwise([*starts, len(area.rows)]):
        yield area.part(area.rows[start:end], area.columns)
