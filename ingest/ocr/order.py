"""Puts lines in the order of a born-digital page: downwards, and a table cell by cell."""

from collections import defaultdict

from ingest.page import Box, Line


def in_reading_order(lines: list[tuple[Box | None, Line]], letter: float) -> list[Line]:
    """Sorts lines into reading order. Each comes with its ruled cell, if any."""
    by_cell: dict[Box | None, list[Line]] = defaultdict(list)
    for cell, line in lines:
        by_cell[cell].append(line)
    blocks = [(line.box, [line]) for line in _joined(by_cell.pop(None, []))]
    blocks += [(cell, _joined(within)) for cell, within in by_cell.items() if cell]
    # The cells of a row begin at much the same height, even where its rule slopes.
    rows: list[list[tuple[Box, list[Line]]]] = []
    for block in sorted(blocks, key=lambda block: block[0].top):
        if not rows or block[0].top - rows[-1][-1][0].top > letter / 2:
            rows.append([])
        rows[-1].append(block)
    return [line for row in rows for _, within in sorted(row, key=lambda b: b[0].left) for line in within]


def _joined(lines: list[Line]) -> list[Line]:
    """Joins the lines that share a baseline."""
    rows: list[list[tuple[Box, Line]]] = []
    for box, line in sorted(((line.box, line) for line in lines), key=lambda pair: pair[0].centre[1]):
        first = rows[-1][0][0] if rows else None
        if not first or box.centre[1] - first.centre[1] > 0.45 * min(first.height, box.height):
            rows.append([])
        rows[-1].append((box, line))
    return [
        Line(tuple(w for _, line in sorted(row, key=lambda p: p[0].left) for w in line.words)) for row in rows
    ]
