"""Follows a run of lines down the page for as long as white space parts them into the same columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from ingest.tables import cues
from ingest.tables.unruled.phrases import LinePiece, SpacedLine

# In ems: the most white space between two lines of a table, and the least between two cells.
MAX_ROW_GAP = 4.5
_MIN_GUTTER = 0.45
# Rows are known by their spacing when it is this much more than that of a wrapped line.
ROW_SPACING = 0.2
_RECENT_LINES = 20
# How far the edges or middles of a column's cells may differ, in ems.
_ALIGNED = 0.7
# So many lines that fit no column, such as a product's name, may stand between two rows.
_MAX_LINES_ACROSS = 2
_MAX_WORDS_ACROSS = 12
# The lines above a table that may be its headings.
MAX_HEADING_LINES = 7


@dataclass(eq=False)
class Column:
    left: float
    right: float
    phrases: list[LinePiece] = field(default_factory=list)

    def meets(self, phrase: LinePiece) -> bool:
        return phrase.left < self.right and self.left < phrase.right

    @property
    def holds_values(self) -> bool:
        return 2 * sum(phrase.is_value for phrase in self.phrases) >= len(self.phrases) > 0

    def is_aligned(self, size: float) -> bool:
        lefts, rights = [p.left for p in self.phrases], [p.right for p in self.phrases]
        middles = [(left + right) / 2 for left, right in zip(lefts, rights, strict=True)]
        return len(lefts) > 1 and any(_mostly_agree(edges, size) for edges in (lefts, rights, middles))


@dataclass(frozen=True, slots=True)
class PlacedLine:
    source: SpacedLine
    # Empty for a line that lies across the columns.
    cells: dict[Column, LinePiece]


@dataclass(slots=True)
class AlignedRun:
    columns: list[Column]
    lines: list[PlacedLine]
    # The index of the line after its last.
    end: int


def follow_columns(lines: Sequence[SpacedLine | None], start: int) -> AlignedRun:
    """The run that begins with the row at `start`. None stands for a ruled table, which ends it."""
    run = AlignedRun([], [], start)
    headings = {line.line.text for line in lines[max(0, start - MAX_HEADING_LINES) : start] if line}
    waiting: list[PlacedLine] = []
    above = None
    for index in range(start, len(lines)):
        line = lines[index]
        if line is None or (above and not follows(above, line)):
            break
        above = line
        if run.lines and line.page != run.lines[-1].source.page and line.line.text in headings:
            continue
        apart = _opens_table(line, run, bool(waiting)) or _heads_rows(line, run)
        cells = None if apart else _place(line, run.columns)
        if cells and line.is_across and _is_another_table(line, cells, run, after_title=bool(waiting)):
            break
        if cells is not None and (line.is_across or not run.lines):
            run.lines += [*waiting, PlacedLine(line, _widen(run.columns, cells))]
            waiting, run.end = [], index + 1
        elif cells is not None and not waiting and _wraps(line, cells, run):
            run.lines.append(PlacedLine(line, _widen(run.columns, cells)))
            run.end = index + 1
        elif _may_wait(line, waiting, fits=cells is not None):
            known = cells and all(column in run.columns for column, _ in cells)
            waiting.append(PlacedLine(line, dict(cells) if cells and known else {}))
        else:
            break
    return run


def follows(above: SpacedLine, line: SpacedLine) -> bool:
    return line.page == above.page + 1 or (
        line.page == above.page and -1.1 < line.gap_below(above) < MAX_ROW_GAP
    )


def _opens_table(line: SpacedLine, run: AlignedRun, after_title: bool) -> bool:
    """Whether a line may head another table, whose figures must not go under this one's headings."""
    if not run.lines or not line.is_across or line.has_values or not line.opens_cells:
        return False
    valued = [column for column in run.columns[1:] if column.holds_values]
    above = run.lines[-1].source
    newly_bold = line.bold and not above.bold
    if line.names_columns and (valued or newly_bold):
        return True
    worded = bool(valued) and all(any(map(column.meets, line.phrases)) for column in valued)
    terse = all(len(phrase.words) <= 2 or cues.is_unit(phrase.words[-1].text) for phrase in line.phrases)
    apart = after_title or (line.page == above.page and line.gap_below(above) > _usual_gap(run) + 0.7)
    return worded and (newly_bold or (terse and apart))


def _heads_rows(line: SpacedLine, run: AlignedRun) -> bool:
    """Whether a line heads the rows below it. In a list of two columns it may be a label."""
    return (
        len(run.columns) > 2
        and line.is_sub_heading
        and any(column.meets(line.phrases[0]) for column in _label_columns(run))
    )


def _is_another_table(
    line: SpacedLine, cells: list[tuple[Column, LinePiece]], run: AlignedRun, *, after_title: bool
) -> bool:
    """Whether a row on a new page or under a title keeps to the columns only by chance."""
    if len(run.lines) < 3 or not (after_title or line.page != run.lines[-1].source.page):
        return False
    added = sum(column not in run.columns and not phrase.is_label for column, phrase in cells)
    first, phrase = cells[0]
    worded = first is run.columns[0] and first.holds_values and phrase.text[0].isalpha()
    return worded or added > (1 if line.page == run.lines[-1].source.page else 0)


def _usual_gap(run: AlignedRun) -> float:
    """The white space above a row, in ems."""
    pairs = pairwise(placed.source for placed in run.lines[-_RECENT_LINES:])
    return median([line.gap_below(above) for above, line in pairs if line.has_values] or [0])


def _may_wait(line: SpacedLine, waiting: list[PlacedLine], *, fits: bool) -> bool:
    """Whether a line with one phrase is still the table's, should another row follow it."""
    if line.is_across:
        return False
    if fits:
        return len(waiting) < MAX_HEADING_LINES
    across = sum(not placed.cells for placed in waiting)
    short = len(line.line.words) <= _MAX_WORDS_ACROSS and not line.line.text.endswith((".", "।"))
    return short and across < _MAX_LINES_ACROSS


def _wraps(line: SpacedLine, cells: list[tuple[Column, LinePiece]], run: AlignedRun) -> bool:
    """Whether a line with one phrase is plainly the rest of a cell, and not what follows the table."""
    above = run.lines[-1].source
    if len(line.phrases) > 1 or cells[0][0] not in run.columns or line.page != above.page:
        return False
    column, phrase = cells[0]
    begun = phrase.text[0].islower() or phrase.text[0] in "(&" or line.gap_below(above) < 0
    closer = line.gap_below(above) < _usual_gap(run) - ROW_SPACING
    return line.gap_below(above) < 0.7 and (begun or closer or column not in _label_columns(run))


def _label_columns(run: AlignedRun) -> list[Column]:
    numbered = all(phrase.is_label for phrase in run.columns[0].phrases)
    return run.columns[: 1 + numbered]


def _place(line: SpacedLine, columns: list[Column]) -> list[tuple[Column, LinePiece]] | None:
    """Each phrase with its column, which may be a new one. None if the line does not keep to them."""
    placed: list[tuple[Column, LinePiece]] = []
    for phrase in (part for whole in line.phrases for part in _parted(whole, columns, line.size)):
        met = [column for column in columns if column.meets(phrase)]
        if len(met) > 1:
            return None
        if placed and met and met[0] is placed[-1][0]:
            before = placed.pop()[1]
            if phrase.is_value and not before.is_label:
                return None
            phrase = LinePiece(before.words + phrase.words)
        placed.append((met[0] if met else Column(phrase.left, phrase.right), phrase))
    return placed


def _parted(phrase: LinePiece, columns: list[Column], size: float) -> list[LinePiece]:
    """Parts a phrase where a long cell has come close to the next."""
    met = [column for column in columns if column.meets(phrase)]
    if len(met) < 2:
        return [phrase]
    spaces = [word.box.left - before.box.right for before, word in pairwise(phrase.words)]
    # Justified prose has wide spaces too, but all alike.
    gutter = max(_MIN_GUTTER * size, 1.3 * median(spaces) if len(spaces) > 4 else 0)
    for index, (before, word) in enumerate(pairwise(phrase.words), 1):
        rest = LinePiece(phrase.words[index:])
        in_gutter = before.box.right <= met[1].left and word.box.left >= met[0].right
        flush = abs(word.box.left - met[1].left) < 0.1 * size and rest.is_value
        if in_gutter and (flush or spaces[index - 1] > gutter):
            return [LinePiece(phrase.words[:index]), *_parted(rest, columns, size)]
    return [phrase]


def _widen(columns: list[Column], cells: list[tuple[Column, LinePiece]]) -> dict[Column, LinePiece]:
    for column, phrase in cells:
        column.left, column.right = min(column.left, phrase.left), max(column.right, phrase.right)
        column.phrases.append(phrase)
        if column not in columns:
            columns.append(column)
    columns.sort(key=lambda column: column.left)
    return dict(cells)


def _mostly_agree(edges: list[float], size: float) -> bool:
    usual = sorted(edges)[len(edges) // 2]
    return sum(abs(edge - usual) <= _ALIGNED * size for edge in edges) >= max(2, 0.6 * len(edges))
