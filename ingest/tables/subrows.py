"""Divides a ruled row in which several rows were typed, one under another, with no rule between them."""

from bisect import bisect_right
from itertools import pairwise

from ingest.page import NOWHERE, Line
from ingest.tables import cues
from ingest.tables.grid_rows import GridCell
from ingest.tables.wraps import (
    CELL_MARGINS,
    blank_between,
    continues,
    line_height,
    lists_several,
    stacked_values,
)

Cells = tuple[GridCell, ...]
# A page and a height on it.
Level = tuple[int, float]


def divide(cells: Cells) -> list[Cells]:
    """The row as it is, or its sub-rows, or nothing if it is unsure which subject each value belongs to."""
    stacks = {cell: values for cell in cells[1:] if len(values := stacked_values(cell)) > 1}
    if not stacks:
        return [cells]
    starts = [value[0] for value in max(stacks.values(), key=len)]
    subject = next((cell for cell in cells if cell.lines and not cues.is_serial(cell.text)), cells[0])
    several = subject not in stacks and lists_several(subject)
    if starts[0].box == NOWHERE:
        return [] if several else [cells]
    # A name typed below the last value belongs to rows that follow.
    if subject.lines and _position(subject.lines[0]) > _position(starts[-1]) and len(stacks) > 1:
        return []
    parts = [_parts(cell, starts, stacks.get(cell), cell is subject, several) for cell in cells]
    whole = [part for part in parts if part is not None]
    named = any(
        part and part[0] is not cell for cell, part in zip(cells, parts, strict=True) if cell not in stacks
    )
    if len(whole) == len(cells) and named:
        return list(zip(*whole, strict=True))
    return [] if several and (len(stacks) > 1 or len(starts) > 2) else [cells]


def _parts(
    cell: GridCell, starts: list[Line], values: list[list[Line]] | None, is_subject: bool, several: bool
) -> list[GridCell] | None:
    """What the cell gives to each sub-row, or None if that is unsure."""
    if not cell.lines:
        return [cell] * len(starts)
    groups = _grouped(cell.lines, starts)
    parts = [GridCell(cell.left, cell.right, group) for group in groups]
    if values:
        level = len(values) == len(starts) and all(
            _level(v[0], s) for v, s in zip(values, starts, strict=True)
        )
        return parts if level else None
    if is_subject:
        if not several:
            return [cell] * len(starts)
        # Names lined up by blank lines slip when the file is converted, so each sub-row must have its own.
        return parts if _each_has_subject(parts, starts) else None
    if len(stacked_values(cell)) == 1 or len(cell.lines) == 1:
        return None if several else [cell] * len(starts)
    return parts if _each_named(cell, groups, starts) else None


def _each_has_subject(parts: list[GridCell], starts: list[Line]) -> bool:
    pairs = zip(parts, starts, strict=True)
    if not all(
        part.lines and _level(part.lines[0], start) and not lists_several(part) for part, start in pairs
    ):
        return False
    return all(_begins_anew(above.lines[-1], below.lines[0], above) for above, below in pairwise(parts))


def _each_named(cell: GridCell, groups: list[list[Line]], starts: list[Line]) -> bool:
    if not all(group and _level(group[0], start) for group, start in zip(groups, starts, strict=True)):
        return False
    if any(continues(above[-1], below[0]) for above, below in pairwise(groups)):
        return False
    if len(cell.lines) == len(starts):
        return True
    # Values typed on consecutive lines say nothing of where a longer list of names divides.
    spaced = any(len(group) > 1 for group in groups[:-1]) or all(blank_between(*p) for p in pairwise(starts))
    tidy_end = all(continues(*pair) for pair in pairwise(groups[-1]))
    return spaced or tidy_end


def _begins_anew(above: Line, below: Line, cell: GridCell) -> bool:
    """Whether the typist broke the line: there is a blank, or the next word would have fitted."""
    room = cell.right - cell.left - CELL_MARGINS - above.box.width
    fitted = below.words[0].box.width + line_height(above) / 2 < room
    return blank_between(above, below) or (fitted and not continues(above, below))


def _grouped(lines: list[Line], starts: list[Line]) -> list[list[Line]]:
    cuts = []
    for start in starts[1:]:
        page, y = _position(start)
        cuts.append((page, y - line_height(start) / 2))
    groups: list[list[Line]] = [[] for _ in starts]
    for line in lines:
        groups[bisect_right(cuts, _position(line))].append(line)
    return groups


def _position(line: Line) -> Level:
    return line.words[0].page, line.words[0].box.centre[1]


def _level(one: Line, other: Line) -> bool:
    (page, y), (other_page, other_y) = _position(one), _position(other)
    return page == other_page and abs(y - other_y) < line_height(one) / 2
