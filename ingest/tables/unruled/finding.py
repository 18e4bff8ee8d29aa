"""Finds the tables that have no rules among lines in reading order, and reads them as ruled ones are."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from ingest.blocks import Block, Paragraph, Row, RowCell
from ingest.page import Box, Line, Word
from ingest.struck import OMITTED
from ingest.tables.grid import lines_of
from ingest.tables.grid_rows import GridCell, GridRow, GridTable
from ingest.tables.parser import TableParser
from ingest.tables.scope import MAX_LINES_BETWEEN
from ingest.tables.unruled.columns import ROW_SPACING, AlignedRun, Column, PlacedLine, follow_columns
from ingest.tables.unruled.heading_lines import HeadingLines, find_headings
from ingest.tables.unruled.phrases import SpacedLine
from ingest.tables.unruled.row_lines import RowLines, centres_cells, gather_rows, subject_column
from ingest.tables.wraps import Spelling, settle_marks

# A column of lines as long as this, most of which run on from the one above, is prose.
_MIN_PROSE_WORDS = 6
# A line with so many figures side by side is a row, even when no others are in line with it.
_MIN_LONE_VALUES = 2
_MAX_WORDED_LINES = 15


@dataclass(frozen=True, slots=True)
class UnruledTable:
    # The indexes of its first line and of the line after its last.
    start: int
    end: int
    blocks: list[Block]


def unruled_tables(
    lines: Sequence[Line | None], rules: Mapping[int, Sequence[Box]]
) -> Iterator[UnruledTable]:
    """The tables among lines. None stands for a ruled table's row, and `rules` are by page."""
    spaced = [SpacedLine(line) if line else None for line in lines]
    index = floor = 0
    while index < len(spaced):
        line, above = spaced[index], spaced[index - 1] if index > floor else None
        table = None
        if line and line.is_across and (line.has_values or (above and _follows_headings(above, line))):
            table = _table_at(spaced, index, floor, rules.get(line.page, ()))
            table = table or (_lone_row(line, index) if _near_columns(spaced, index) else None)
        if table:
            yield table
            floor = table.end
        index = max(index + 1, floor)


def _follows_headings(above: SpacedLine, line: SpacedLine) -> bool:
    """Whether a line with no figures may be the first row of a table of words."""
    return above.names_columns and not line.names_columns and not line.bold and line.gap_below(above) > 0


def _table_at(
    lines: Sequence[SpacedLine | None], start: int, floor: int, rules: Sequence[Box]
) -> UnruledTable | None:
    run = follow_columns(lines, start)
    first = run.lines[0].source
    if len(run.columns) < 2 or sum(map(_is_prose, run.columns)) > 1:
        return None
    headings = find_headings(lines, start, floor, run.columns)
    if headings and (top := _top_of_row(lines, start, headings.end)) < start:
        longer = follow_columns(lines, top)
        if longer.end >= run.end and (again := find_headings(lines, top, floor, longer.columns)):
            run, start, headings = longer, top, again
    count = sum(line.source.is_across for line in run.lines)
    aligned = any(column.is_aligned(first.size) for column in run.columns[1:])
    if headings is None or not (first.has_values or (aligned and count > 2)):
        valued = sum(line.source.has_values for line in run.lines)
        if not aligned or not first.has_values or 2 * valued < max(4, count):
            return None
        start, run = _with_worded_rows(lines, start, floor, run)
        return UnruledTable(start, run.end, _unheaded(run, gather_rows(run, rules)))
    if not aligned and (count > 1 or not all(headings.words.values())):
        return None
    between = [PlacedLine(line, {}) for line in lines[headings.end : start] if line]
    before = takewhile(bool, reversed(lines[floor : headings.start][-MAX_LINES_BETWEEN - 3 :]))
    lead = tuple(line.line for line in reversed(list(before)) if line)
    rows = [*([line] for line in between), *gather_rows(run, rules)]
    return UnruledTable(headings.start, run.end, _headed(run, rows, headings, lead))


def _with_worded_rows(
    lines: Sequence[SpacedLine | None], start: int, floor: int, run: AlignedRun
) -> tuple[int, AlignedRun]:
    """A list of labels and values may begin above its first figure, with values in words."""
    if len(run.columns) > 2:
        return start, run
    edges = [column.left for column in run.columns]
    for top in range(max(floor, start - _MAX_WORDED_LINES), start):
        line = lines[top]
        flush = (
            line
            and len(line.phrases) == 2
            and all(abs(p.left - edge) < 1 for p, edge in zip(line.phrases, edges, strict=True))
        )
        if flush and (longer := follow_columns(lines, top)).end >= run.end and len(longer.columns) == 2:
            return top, longer
    return start, run


def _top_of_row(lines: Sequence[SpacedLine | None], start: int, floor: int) -> int:
    """Where the first row begins, if it has a cell of several lines with its figures beside the middle."""
    between = [line for line in lines[floor - 1 : start + 1] if line]
    gaps = [line.gap_below(above) for above, line in pairwise(between)]
    top = start
    while top > floor and gaps[top - floor] < max(gaps) - ROW_SPACING and not between[top - floor].bold:
        top -= 1
    return top


def _is_prose(column: Column) -> bool:
    running = sum(len(p.words) >= _MIN_PROSE_WORDS and not p.text[0].isupper() for p in column.phrases)
    return 2 * running > len(column.phrases)


def _near_columns(lines: Sequence[SpacedLine | None], index: int) -> bool:
    return any(line and len(line.content) > 2 for line in lines[max(0, index - 2) : index])


def _lone_row(line: SpacedLine, index: int) -> UnruledTable | None:
    """A row that is in line with nothing. As prose it would be quoted with any headings above it."""
    figures = sum(
        p.is_value and any(map(str.isdigit, p.text)) and not p.follows_colon for p in line.content[1:]
    )
    if figures < max(_MIN_LONE_VALUES, len(line.content) / 2):
        return None
    return UnruledTable(index, index + 1, [_bare_row([phrase.words for phrase in line.phrases], [line])])


def _bare_row(cells: Sequence[Sequence[Word]], lines: Sequence[SpacedLine]) -> Row:
    filled = tuple(RowCell("", settle_marks(words)) for words in cells if words)
    return Row(filled, lines[0].page, lines[-1].page, lines[0].line.box.top)


def _words_in(row: RowLines, column: Column) -> list[Word]:
    return [word for line in row if column in line.cells for word in line.cells[column].words]


def _unheaded(run: AlignedRun, rows: list[RowLines]) -> list[Block]:
    """A label and its value make a paragraph, which stays with its list. More cells make a row."""
    blocks: list[Block] = []
    subject = run.columns.index(subject_column(run))
    for row in rows:
        cells = [_words_in(row, column) for column in run.columns]
        label = [word for words in cells[: subject + 1] for word in words]
        values = [words for words in cells[subject + 1 :] if words]
        if not row[0].cells:
            blocks.append(Paragraph(row[0].source.line.words))
        elif len(values) > 1 and not any(words[0].text[0] in ":ः=" for words in values):
            blocks.append(_bare_row(cells, [line.source for line in row]))
        else:
            if not label and blocks and isinstance(last := blocks[-1], Paragraph):
                label = list(last.words)
                blocks.pop()
            for value in values:
                label += value if not label or _is_parted(label[-1], value[0]) else [_bar(label[-1]), *value]
            blocks.append(Paragraph(tuple(label)))
    return blocks


def _is_parted(label: Word, value: Word) -> bool:
    return label.text[-1] in ":ः" or value.text[0] in ":ः=" or value.text in "-–"


def _bar(after: Word) -> Word:
    """Keeps the last figure of a slab apart from its rate."""
    return replace(after, text="|", raised=False, unchecked=False)


def _headed(
    run: AlignedRun, rows: list[RowLines], headings: HeadingLines, lead: tuple[Line, ...]
) -> list[Block]:
    first = rows[0][0].source
    cells = tuple(GridCell(c.left, c.right, lines_of(headings.words[c])) for c in run.columns)
    grid_rows = [GridRow(cells, first.page, first.page), *(_grid_row(run, row) for row in rows)]
    parser = TableParser(Spelling())
    return parser.blocks(GridTable([row for row in grid_rows if row.filled], lead, headed=True))


def _grid_row(run: AlignedRun, row: RowLines) -> GridRow:
    first, last = row[0].source, row[-1].source
    subject = subject_column(run)
    alone = {column for line in row for column in line.cells} == {subject}
    if not row[0].cells or (alone and (first.bold or first.line.text.isupper())):
        cells = [GridCell(run.columns[0].left, run.columns[-1].right, [line.source.line for line in row])]
    else:
        cells = []
        for column in run.columns:
            lines = [Line(line.cells[column].words) for line in row if column in line.cells]
            if column is subject and not lines and centres_cells(run):
                lines = [Line((replace(first.line.words[0], text=OMITTED, raised=False, unchecked=False),))]
            # Wide, so that no number is thought to have wrapped for want of room.
            cells.append(GridCell(column.left, column.right + first.size * 2, lines))
    return GridRow(tuple(cells), first.page, last.page, first.line.box.top)
