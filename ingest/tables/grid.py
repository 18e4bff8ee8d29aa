"""Cuts a page's frames into cells and puts each word in its cell."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from ingest.page import Box, Line, Page, Word
from ingest.struck import standing_lines
from ingest.tables import cues
from ingest.tables.grid_rows import GridCell, GridRow
from ingest.tables.rules import Frame, Rule, frames
from ingest.tables.wraps import blank_between

# No text fits between rules that are closer, so they are the two sides of a spaced border.
MIN_CELL_POINTS = 6.5
# Level rules that stick out this far past the last upright enclose a column with no outer border.
OPEN_COLUMN = 18.0
# The share of a cell's width that a rule must run along to close it.
CLOSING_SHARE = 0.6
_UPWARDS = 270
_SIDEWAYS = (90, _UPWARDS)


@dataclass(frozen=True, slots=True)
class TablePiece:
    """As much of a table as one frame on one page holds."""

    box: Box
    grid_rows: list[GridRow]


def pieces(page: Page) -> list[TablePiece]:
    """The ruled tables on a page, from the top down, with their words in their cells."""
    free = sorted((word for line in page.lines for word in line.words), key=_middle)
    found = []
    # Smallest first, so that a table inside a box or another table keeps its words.
    for frame in sorted(frames(page), key=lambda frame: frame.box.width * frame.box.height):
        grid_rows = _grid_rows(frame, page.number)
        if all(len(grid_row.cells) == 1 for grid_row in grid_rows):
            continue
        box = frame.box
        start, end = bisect_left(free, box.top, key=_middle), bisect_right(free, box.bottom, key=_middle)
        free[start:end] = _fill(grid_rows, free[start:end])
        grid_rows = [_figures_apart(grid_row, frame) for grid_row in grid_rows]
        if grid_rows := _without_empty_rows(_subjects_apart(grid_rows), scanned=page.method == "ocr"):
            found.append(TablePiece(box, grid_rows))
    return sorted(found, key=lambda piece: piece.box.top)


def lines_of(words: list[Word]) -> list[Line]:
    """Gathers words into lines, top to bottom. A raised word joins the nearest line."""
    if sideways := [word for word in words if word.angle in _SIDEWAYS]:
        return _sideways_lines(sideways) + lines_of([word for word in words if word.angle not in _SIDEWAYS])
    rows: list[list[Word]] = []
    for word in sorted((word for word in words if not word.raised), key=_middle):
        if rows and _same_line(rows[-1][0].box, word.box):
            rows[-1].append(word)
        else:
            rows.append([word])
    raised = [word for word in words if word.raised]
    if not rows:
        return [Line(tuple(raised))] if raised else []
    middles = [_middle(row[0]) for row in rows]
    for word in raised:
        below = min(bisect_left(middles, _middle(word)), len(rows) - 1)
        nearest = min(max(below - 1, 0), below, key=lambda i: abs(middles[i] - word.box.bottom))
        rows[nearest].append(word)
    return [Line(tuple(sorted(row, key=lambda word: word.box.left))) for row in rows]


def _sideways_lines(words: list[Word]) -> list[Line]:
    """Text that runs up the page has its lines from left to right, and text that runs down the reverse."""
    sign = 1 if words[0].angle == _UPWARDS else -1
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: sign * word.box.centre[0]):
        if rows and abs(word.box.centre[0] - rows[-1][0].box.centre[0]) <= 0.45 * word.box.width:
            rows[-1].append(word)
        else:
            rows.append([word])
    return [Line(tuple(sorted(row, key=lambda word: -sign * _middle(word)))) for row in rows]


def _middle(word: Word) -> float:
    return word.box.centre[1]


def _same_line(one: Box, other: Box) -> bool:
    return abs(one.centre[1] - other.centre[1]) <= 0.45 * max(one.height, other.height)


def _grid_rows(frame: Frame, page: int) -> list[GridRow]:
    box = frame.box
    heights = [rule.position for rule in frame.level]
    grid_rows: list[GridRow] = []
    above: dict[tuple[float, float], GridCell] = {}
    for (top_from, top), (bottom, _) in pairwise(_clusters([box.top, *heights, box.bottom])):
        roof = frame.level[bisect_left(heights, top_from) : bisect_right(heights, top)]
        cells = {}
        for sides in _sides(frame, box, (top + bottom) / 2):
            is_open = not _closes(roof, *sides)
            same = [cell for key, cell in above.items() if _close(key, sides)] if is_open else []
            cells[sides] = same[0] if same else GridCell(*sides, open_above=is_open)
        if cells:
            grid_rows.append(GridRow(tuple(cells.values()), page, page, top))
        above = cells
    return grid_rows


def _clusters(positions: list[float]) -> list[tuple[float, float]]:
    """The first and last of each run of positions with no room for text between them."""
    runs: list[tuple[float, float]] = []
    for position in sorted(positions):
        if runs and position - runs[-1][1] < MIN_CELL_POINTS:
            runs[-1] = (runs[-1][0], position)
        else:
            runs.append((position, position))
    return runs


def _sides(frame: Frame, box: Box, y: float) -> list[tuple[float, float]]:
    xs = [rule.position for rule in frame.upright if rule.reaches(y, 0)]
    # The frame may widen further down, and what stands beside it here is then none of its cells.
    above = [rule for rule in frame.level if rule.position < y] or frame.level
    if not xs or xs[0] - min(rule.start for rule in above) > OPEN_COLUMN:
        xs.insert(0, box.left)
    if len(xs) == 1 or max(rule.end for rule in above) - xs[-1] > OPEN_COLUMN:
        xs.append(box.right)
    return list(pairwise((first + last) / 2 for first, last in _clusters(xs)))


def _close(one: tuple[float, float], other: tuple[float, float]) -> bool:
    return abs(one[0] - other[0]) < MIN_CELL_POINTS and abs(one[1] - other[1]) < MIN_CELL_POINTS


def _closes(rules: list[Rule], left: float, right: float) -> bool:
    covered = sum(max(0, min(rule.end, right) - max(rule.start, left)) for rule in rules)
    return covered >= CLOSING_SHARE * (right - left)


def _fill(grid_rows: list[GridRow], words: list[Word]) -> list[Word]:
    """Puts each word in its cell, and returns the words that fall in none."""
    tops = [grid_row.top for grid_row in grid_rows]
    held: dict[GridCell, list[Word]] = defaultdict(list)
    outside = []
    for word in words:
        x, y = word.box.centre
        cells = grid_rows[max(bisect_right(tops, y) - 1, 0)].cells
        if cells[0].left <= x <= cells[-1].right:
            held[cells[bisect_right(cells, x, key=lambda cell: cell.left) - 1]].append(word)
        else:
            outside.append(word)
    for cell, inside in held.items():
        cell.lines = standing_lines(lines_of(inside))
    return outside


def _figures_apart(grid_row: GridRow, frame: Frame) -> GridRow:
    """Divides a cell whose figures stand far apart, with a column's rule missing between them."""
    return replace(grid_row, cells=tuple(part for cell in grid_row.cells for part in _parts(cell, frame)))


def _parts(cell: GridCell, frame: Frame) -> list[GridCell]:
    if len(cell.lines) != 1 or len(words := cell.words) < 2 or not cues.is_figure(words[-1].text):
        return [cell]
    before, last = words[-2].box.right, words[-1]
    between = [rule.position for rule in frame.upright if before < rule.position < last.box.left]
    if not between or last.box.left - before < 2 * last.size:
        return [cell]
    rest = GridCell(cell.left, between[-1], [Line(tuple(words[:-1]))])
    return [*_parts(rest, frame), GridCell(between[-1], cell.right, [Line((last,))])]


def _subjects_apart(grid_rows: list[GridRow]) -> list[GridRow]:
    """Divides a first cell that holds one name for each of its rows.

    The rule between two rows may stop short of the first column.
    """
    apart: list[GridRow] = []
    for cell, group in groupby(grid_rows, key=lambda grid_row: grid_row.cells[0]):
        rows = list(group)
        tops = [row.top for row in rows]
        names: list[list[Line]] = [[] for _ in rows]
        for line in cell.lines:
            names[max(bisect_right(tops, line.box.centre[1]) - 1, 0)].append(line)
        if (
            all(names)
            and len({len(row.cells) for row in rows}) == 1
            and all(blank_between(a[-1], b[0]) and b[0].text[0].isupper() for a, b in pairwise(names))
            and len(rows) > 1
        ):
            rows = [
                replace(row, cells=(GridCell(cell.left, cell.right, name), *row.cells[1:]))
                for row, name in zip(rows, names, strict=True)
            ]
        apart += rows
    return apart


def _without_empty_rows(grid_rows: list[GridRow], scanned: bool) -> list[GridRow]:
    """Leaves out the grid rows that add no text to the one above."""
    seen: set[GridCell] = set()
    kept = []
    gap = False
    for grid_row in grid_rows:
        if seen.issuperset(grid_row.filled):
            gap = gap or (scanned and len(grid_row.cells) == 1 and not grid_row.filled)
        else:
            kept.append(replace(grid_row, after_gap=gap))
            gap = False
        seen.update(grid_row.cells)
    return kept
