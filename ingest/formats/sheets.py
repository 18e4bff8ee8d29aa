"""Spreadsheets: XLSX and CSV."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace

from ingest.blocks import Block
from ingest.errors import EmptyFileError, WrongFormatError
from ingest.formats.collector import BlockCollector, check_size, grid_cell
from ingest.formats.delimited import csv_rows
from ingest.formats.identify import identify
from ingest.formats.text import words_of
from ingest.formats.workbook import CellValue, Worksheet, visible_sheets
from ingest.tables.grid_rows import GridCell, GridRow
from ingest.tables.headings import could_head, plainly_heads


def read_xlsx(data: bytes) -> list[Block]:
    return [block for sheet in visible_sheets(data) for block in _blocks(sheet)]


def read_csv(data: bytes) -> list[Block]:
    rows = {
        number: {column: CellValue(text) for column, text in enumerate(row, 1) if text}
        for number, row in enumerate(csv_rows(data), 1)
        if any(row)
    }
    return _blocks(Worksheet("", rows))


def read_grid(name: str, data: bytes) -> list[list[str]]:
    """A CSV, or a workbook's first sheet, as rows of equal length. Row n of the sheet is at index n - 1."""
    kind = identify(name, data)
    if kind not in {"csv", "xlsx"}:
        raise WrongFormatError("The file is not a spreadsheet. Save it as .csv or .xlsx.")
    rows = csv_rows(data) if kind == "csv" else _first_sheet(data)
    while rows and not any(rows[-1]):
        rows.pop()
    if not rows:
        raise EmptyFileError("The sheet is empty.")
    width = max(map(len, rows))
    check_size(len(rows), len(rows) * width)
    return [row + [""] * (width - len(row)) for row in rows]


def _first_sheet(data: bytes) -> list[list[str]]:
    sheet = next((sheet for sheet in visible_sheets(data) if sheet.rows), None)
    if sheet is None:
        return []
    height, width = max(sheet.rows), max(map(max, sheet.rows.values()))
    check_size(height, height * width)
    grid = [[""] * width for _ in range(height)]
    for number, row in sheet.rows.items():
        for column, value in row.items():
            grid[number - 1][column - 1] = value.date.isoformat() if value.date else value.text.strip()
    for area in sheet.merged:
        if area.min_col <= width:
            for cells in grid[area.min_row : area.max_row]:
                cells[area.min_col - 1] = grid[area.min_row - 1][area.min_col - 1]
    return grid


def _blocks(sheet: Worksheet) -> list[Block]:
    blocks: list[Block] = []
    for numbers in _tables(sheet):
        collector = BlockCollector()
        grid_rows = list(_grid_rows(sheet, numbers))
        start = _headings_start(grid_rows, numbers)
        collector.add_table([*map(_as_title, grid_rows[:start]), *grid_rows[start:]], headed=True)
        blocks += collector.blocks
    return blocks


def _headings_start(grid_rows: list[GridRow], numbers: list[int]) -> int:
    """The index of the column headings. Rows such as "Office: | Akola" may stand above them."""
    start = next((i for i, grid_row in enumerate(grid_rows) if len(grid_row.filled) > 2), 0)
    if not start or not could_head(grid_rows[start]) or not grid_rows[start].cells[0].lines:
        return 0
    above = grid_rows[start - 1]
    apart = numbers[start] - numbers[start - 1] > 1 or above.cells[0].text.endswith(":")
    return start if apart else 0


def _as_title(grid_row: GridRow) -> GridRow:
    return replace(grid_row, cells=(grid_cell(0, len(grid_row.cells), [tuple(grid_row.words)]),))


def _tables(sheet: Worksheet) -> list[list[int]]:
    """The row numbers of each table. A blank row ends one only if new column headings follow."""
    numbers = [number for number in sheet.rows if number not in sheet.hidden_rows]
    starts, gap, has_rows = [0], None, False
    for i, grid_row in enumerate(_grid_rows(sheet, numbers)):
        if gap is None and has_rows and numbers[i] - 1 not in sheet.rows:
            gap = i
        if len(grid_row.filled) > 1:
            bold = could_head(grid_row) and all(cell.bold for cell in grid_row.filled)
            if gap is not None and (bold or plainly_heads(grid_row)):
                starts.append(gap)
            gap, has_rows = None, True
    return [numbers[start:end] for start, end in zip(starts, [*starts[1:], len(numbers)], strict=True)]


def _grid_rows(sheet: Worksheet, numbers: list[int]) -> Iterator[GridRow]:
    columns = sorted({column for number in numbers for column in sheet.rows[number]} - sheet.hidden_columns)
    check_size(len(numbers), len(numbers) * len(columns))
    merged = _merged_cells(sheet, numbers, columns)
    for number in numbers:
        row = sheet.rows[number]
        cells = (merged.get((number, i)) or _cell(row.get(column), i, 1) for i, column in enumerate(columns))
        place = f"{sheet.name}, row {number}" if sheet.name else f"row {number}"
        yield GridRow(tuple(dict.fromkeys(cells)), place=place)


def _merged_cells(
    sheet: Worksheet, numbers: list[int], columns: list[int]
) -> dict[tuple[int, int], GridCell]:
    merged = {}
    for area in sheet.merged:
        across = range(bisect_left(columns, area.min_col), bisect_right(columns, area.max_col))
        cell = _cell(sheet.rows.get(area.min_row, {}).get(area.min_col), across.start, len(across))
        for number in numbers[bisect_left(numbers, area.min_row) : bisect_right(numbers, area.max_row)]:
            merged.update({(number, i): cell for i in across})
    return merged


def _cell(value: CellValue | None, column: int, span: int) -> GridCell:
    lines = [words_of(line, value.bold) for line in value.text.splitlines()] if value else []
    return grid_cell(column, span, lines)
