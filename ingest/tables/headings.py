"""Finds column headings, and tells which of them each cell of a row stands under."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import regex

from index.language.folding import ascii_digits, fold
from ingest.tables import cues
from ingest.tables.grid_rows import GridCell, GridRow
from ingest.tables.wraps import Spelling

MAX_TIERS = 5
MAX_HEADING_WORDS = 40
# Headings in plain type, with no telling word, are believed only when they are this short.
MAX_PLAIN_HEADING_WORDS = 8
# How far apart two rules may be and still mark the same column's side, in points.
SAME_EDGE = 7.0
# A cell that spans more columns is a remark on the row, not a value under them.
MAX_SPANNED_COLUMNS = 3
# A form's field has at least so many boxes, of under this many points.
_MIN_LETTER_BOXES, _MAX_LETTER_BOX = 10, 22

_COLUMN_NUMBER = regex.compile(r"[(\[]?(\d{1,2}|[a-z]|[ivx]{2,4})[)\].]?(?:\s?[=(].*)?")
# The number or the date of a letter whose opening is laid out in a table.
_REFERENCE = regex.compile(r"(?i)(?:(?:ref[. ]*)?no|ref|dated?|दिनांक|क्रमांक)[ .:]+\S*\d[/.-]?\d")
_AMOUNT = regex.compile(r"\d,\d\d")


@dataclass(frozen=True, slots=True)
class Columns:
    headings: tuple[str, ...]
    edges: tuple[float, ...]
    unchecked: tuple[str, ...]


def numbers_columns(grid_row: GridRow) -> bool:
    """Whether this is the row "1, 2, 3" or "A, B, C" that official tables print under their headings."""
    found = [_COLUMN_NUMBER.fullmatch(ascii_digits(cell.text).lower()) for cell in grid_row.filled]
    marks = [match[1] for match in found if match]
    if len(marks) < max(2, len(found), len(grid_row.cells) - 1):
        return False
    if not all(map(str.isdigit, marks)):
        return marks[:3] in (["a", "b", "c"], ["i", "ii", "iii"])
    numbers = [int(mark) for mark in marks]
    # Typists skip and repeat numbers, but seldom among the first three.
    opening = numbers[:3]
    counts = numbers[0] <= 2 and opening == list(range(numbers[0], numbers[0] + len(opening)))
    return counts and numbers == sorted(numbers) and numbers[-1] <= 2 * len(numbers)


def could_head(grid_row: GridRow) -> bool:
    texts = [cell.text for cell in grid_row.filled if not cues.is_nil(cell.text)]
    return (
        len(texts) > 1
        and not any(cues.is_figure(text) or text == ":" or _REFERENCE.match(text) for text in texts)
        and all(len(text.split()) <= MAX_HEADING_WORDS for text in texts)
    )


def plainly_heads(grid_row: GridRow) -> bool:
    """Whether a grid row is so plainly column headings as to be believed in the middle of a table."""
    if not could_head(grid_row) or any(
        cues.names_product(c.text) or _AMOUNT.search(c.text) for c in grid_row.filled
    ):
        return False
    cells = [cell for cell in grid_row.filled if not cues.is_nil(cell.text)]
    named = sum(cues.names_column(cell.text) for cell in cells)
    if all(cell.bold for cell in cells):
        return named >= 2 and 2 * named >= len(cells)
    short = all(len(cell.words) <= MAX_PLAIN_HEADING_WORDS for cell in cells)
    return (
        short
        and named >= max(3, 0.75 * len(cells))
        and not any(cues.opens_with_figure(c.text) for c in cells)
    )


def interrupts_doses(grid_row: GridRow) -> bool:
    """Whether a row among doses is headings, in any type: it has no figure and several telling words."""
    named = sum(cues.names_column(cell.text) for cell in grid_row.filled)
    figures = any(cues.opens_with_figure(cell.text) for cell in grid_row.filled)
    return could_head(grid_row) and not figures and named >= max(3, len(grid_row.filled) / 2)


def heads_table(grid_row: GridRow, below: Sequence[GridRow]) -> bool:
    """Whether the first row of a new table holds its headings."""
    if below and numbers_columns(below[0]):
        return len(grid_row.filled) > 1
    if not below or not could_head(grid_row) or cues.is_serial(grid_row.filled[0].text):
        return False
    if any(map(_has_letter_boxes, below)) and not plainly_heads(grid_row):
        return False
    cells = grid_row.filled
    if all(cell.bold for cell in cells if any(char.isalnum() for char in cell.text)):
        return True
    if count_tiers([grid_row, *below]) > 1 and _over_figures(below[0], below[1:]):
        return True
    named = sum(cues.names_column(cell.text) and len(cell.words) <= MAX_PLAIN_HEADING_WORDS for cell in cells)
    if named >= 2 and 2 * named >= len(cells):
        return True
    if any(cues.opens_with_figure(cell.text) and not cues.is_year(cell.text) for cell in cells):
        return False
    blank_corner = not grid_row.cells[0].lines and bool(below[-1].cells[0].lines)
    return (blank_corner or named > 0 or len(cells) > 2) and _over_figures(grid_row, below)


def _has_letter_boxes(grid_row: GridRow) -> bool:
    """Whether a row is a form's field, with an empty box for each letter."""
    boxes = sum(not cell.lines and cell.right - cell.left < _MAX_LETTER_BOX for cell in grid_row.cells)
    return boxes >= _MIN_LETTER_BOXES and not grid_row.place


def _over_figures(grid_row: GridRow, below: Sequence[GridRow]) -> bool:
    rows = [row for row in below if len(row.cells) >= len(grid_row.cells)][-2:]
    return bool(rows) and any(
        cell.text
        and not cues.opens_with_figure(cell.text)
        and all(cues.opens_with_figure(row.cells[i].text) for row in rows)
        for i, cell in enumerate(grid_row.cells)
    )


def count_tiers(grid_rows: Sequence[GridRow]) -> int:
    """How many of these grid rows, the first of which is a heading row, make up the headings."""
    count = 1
    for above, grid_row in pairwise(grid_rows[:MAX_TIERS]):
        if numbers_columns(grid_row):
            return count + 1
        if _names_parts(above, grid_row, grid_rows[count + 1 :]):
            count += 1
            continue
        own = [cell for cell in grid_row.filled if cell not in above.cells]
        hangs = grid_row.cells[0] is above.cells[0] or not grid_row.cells[0].lines
        divides = len(grid_row.cells) > len(above.cells)
        figures = any(cues.is_figure(cell.text) for cell in own)
        # A row of units has a dash under a column with none.
        named = [cell for cell in own if not cues.is_nil(cell.text)] or own
        styled = all(cell.bold or cues.names_column(cell.text) or cues.is_unit(cell.text) for cell in named)
        if not (
            (hangs and divides) or (not figures and (hangs or divides) and styled and len(grid_row.cells) > 1)
        ):
            break
        if (figures and grid_row.cells[0] is not above.cells[0]) or (
            len(own) == 1 and len(grid_row.cells) < len(above.cells)
        ):
            break
        count += 1
    return count


def _names_parts(above: GridRow, grid_row: GridRow, below: Sequence[GridRow]) -> bool:
    """Whether a row in plain type names the columns that the headings above it only group."""
    own = [cell for cell in grid_row.filled if cell not in above.cells]
    if len(own) < 2 or any(cues.is_nil(cell.text) or _is_value(cell.text) for cell in own):
        return False
    grouped = len(grid_row.cells) > len(above.cells) or len(above.filled) < len(above.cells)
    rows = [row for row in below if len(row.cells) == len(grid_row.cells)]
    valued = [
        cell
        for index, cell in enumerate(grid_row.cells)
        if index and any(_is_value(row.cells[index].text) for row in rows)
    ]
    # A row of data may have words where the others have figures, but not under a gap in the headings.
    return (
        grouped and len(valued) > 1 and all(cell.lines for cell in valued) and _over_figures(grid_row, rows)
    )


def _is_value(text: str) -> bool:
    return cues.opens_with_figure(text) and not cues.is_year(text)


def repeated_width(names: Sequence[str]) -> int:
    """How many columns make one table, where a long narrow one is printed in halves side by side."""
    widths = (width for width in range(2, len(names) // 2 + 1) if len(names) % width == 0)
    repeats = (w for w in widths if all(names) and list(names) == list(names[:w]) * (len(names) // w))
    return next(repeats, len(names))


def _spread(upper: GridRow, lower: GridRow) -> GridRow:
    """Widens each group's heading over the blank cells after it, which a CSV cannot merge."""
    if len(upper.cells) != len(lower.cells):
        return upper
    cells: list[GridCell] = []
    open_group = False
    for cell, under in zip(upper.cells, lower.cells, strict=True):
        if open_group and under.lines and not cell.lines:
            cells[-1] = GridCell(cells[-1].left, cell.right, cells[-1].lines)
        else:
            cells.append(cell)
            open_group = (
                bool(cell.lines and under.lines) and cell is not under and not cues.is_unit(under.text)
            )
    return replace(upper, cells=tuple(cells))


def read_columns(tiers: Sequence[GridRow], spelling: Spelling) -> Columns:
    tiers = [tier for tier in tiers if not numbers_columns(tier)] or tiers
    finest = max(reversed(tiers), key=lambda tier: len(tier.cells))
    tiers = [*(_spread(upper, lower) for upper, lower in pairwise(tiers)), tiers[-1]]
    headings = []
    for column in finest.cells:
        middle = (column.left + column.right) / 2
        over = dict.fromkeys(
            cell for tier in tiers for cell in tier.filled if cell.left <= middle <= cell.right
        )
        named = [cell for cell in over if not cues.is_nil(cell.text)] or over
        headings.append(" ".join(word.text for cell in named for word in spelling.words(cell)).rstrip(" :"))
    unchecked = tuple(word.text for tier in tiers for word in tier.words if word.unchecked)
    return Columns(tuple(headings), tuple(finest.edges), unchecked)


def same_headings(one: Columns, other: Columns) -> bool:
    return fold("".join(one.headings)).replace(" ", "") == fold("".join(other.headings)).replace(" ", "")


def aligned(edges: Sequence[float], others: Sequence[float]) -> bool:
    """Whether two sets of edges are the same columns, allowing for the wider margin of a facing page."""
    shift = others[0] - edges[0]
    return len(edges) == len(others) and all(
        abs(edge + shift - other) <= SAME_EDGE for edge, other in zip(edges, others, strict=True)
    )


def shares_edges(edges: Sequence[float], others: Sequence[float]) -> bool:
    """Whether one row's columns are the other's, with some of them merged."""
    fewer, more = sorted((edges, others), key=len)
    shift = more[0] - fewer[0]
    found = (bisect_left(more, edge + shift - SAME_EDGE) for edge in fewer)
    return all(
        i < len(more) and more[i] <= edge + shift + SAME_EDGE for i, edge in zip(found, fewer, strict=True)
    )


def headings_by_position(grid_row: GridRow, columns: Columns, edges: Sequence[float]) -> list[str] | None:
    """The heading over each cell of a row with merged or divided cells. None if unsure.

    `edges` are the sides of a whole row near it.
    """
    headings = []
    for cell in grid_row.cells:
        under = _columns_under(cell, edges)
        if under is None and cell.lines:
            return None
        names = list(dict.fromkeys(columns.headings[i] for i in under or ()))
        headings.append(" / ".join(filter(None, names)) if len(names) <= MAX_SPANNED_COLUMNS else "")
    # Two figures under one heading are under headings that were never printed.
    valued = [
        name
        for name, cell in zip(headings, grid_row.cells, strict=True)
        if name and cues.opens_with_figure(cell.text) and not cues.is_serial(cell.text)
    ]
    if len(set(valued)) < len(valued):
        return None
    # The numbers of an indented item need no heading of their own.
    following = [*headings[1:], ""]
    return [
        "" if name == after and cues.is_serial(cell.text) else name
        for name, after, cell in zip(headings, following, grid_row.cells, strict=True)
    ]


def _columns_under(cell: GridCell, edges: Sequence[float]) -> list[int] | None:
    under = []
    for i, (left, right) in enumerate(pairwise(edges)):
        shared = min(right, cell.right) - max(left, cell.left)
        narrower = min(right - left, cell.right - cell.left)
        if shared >= 0.75 * narrower:
            under.append(i)
        elif shared > max(SAME_EDGE, 0.3 * narrower):
            return None
    return under or None
