"""Finds panels that stand side by side, as on a leaflet or at the foot of a form, by how they were drawn.

A table is drawn row by row. A panel is drawn to its end before the pen goes back up for the next.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from ingest.page import Box, Line
from ingest.structure.layout import TextLine
from ingest.tables.unruled.phrases import LinePiece

# Fewer lines may be the cells of one row.
_MIN_LINES = 8
_MIN_WORDS_A_LINE = 2.5
# In ems: a panel's heading is no further from its text.
_MAX_GAP = 2.5
# A table has so many rows whose cells begin level, to within these points.
_MIN_ROWS, _LEVEL = 3, 3


def find_panels(pieces: Sequence[Line], lines: Sequence[TextLine]) -> tuple[int, int, float] | None:
    """The run of `lines` that panels share, and the gutter after the leftmost. `pieces` are as drawn."""
    found = (_shared(one, other, lines) for one, other in pairwise(_descents(pieces)))
    return min(filter(None, found), key=lambda panels: panels[2], default=None)


def _descents(pieces: Sequence[Line]) -> Iterator[list[Line]]:
    """The runs of pieces between the pen's long leaps up the page."""
    run: list[Line] = []
    for piece in pieces:
        box = piece.words[0].box
        if run and run[-1].words[0].box.top - box.top > (_MIN_LINES - 1) * box.height:
            if len(run) >= _MIN_LINES:
                yield run
            run = []
        run.append(piece)
    yield run


def _shared(one: list[Line], other: list[Line], lines: Sequence[TextLine]) -> tuple[int, int, float] | None:
    top, bottom = max(_middle(one[0]), _middle(other[0])), min(_middle(one[-1]), _middle(other[-1]))
    sides = [[piece for piece in run if top - 1 <= _middle(piece) <= bottom + 1] for run in (one, other)]
    if not all(map(_is_panel, sides)):
        return None
    left, right = sorted(sides, key=_left)
    gutter = max(piece.box.right for piece in left) + 1
    run = [index for index, line in enumerate(lines) if top - 1 <= line.box.centre[1] <= bottom + 1]
    if not run or gutter >= _left(right) or _are_table_columns(left, right):
        return None
    start, end = run[0], run[-1] + 1
    if any(_crosses(line, gutter) for line in lines[start:end]):
        return None
    while start and _adjoins(lines[start - 1], lines[start]) and not _crosses(lines[start - 1], gutter):
        start -= 1
    while end < len(lines) and _adjoins(lines[end - 1], lines[end]) and not _crosses(lines[end], gutter):
        end += 1
    return start, end, gutter


def _is_panel(pieces: list[Line]) -> bool:
    count = len(_baselines(pieces))
    return count >= _MIN_LINES and sum(len(piece.words) for piece in pieces) >= _MIN_WORDS_A_LINE * count


def _are_table_columns(left: list[Line], right: list[Line]) -> bool:
    """Whether they are a table all the same, which some programs draw column by column."""
    wrapped = sum(piece.text[0].islower() for piece in left + right)
    line_for_line = _baselines(right) <= _baselines(left) and wrapped < 2
    valued = 3 * sum(LinePiece(piece.words).is_value for piece in right) > len(right)
    tops, beside = _after_gaps(right), _after_gaps(left)
    level = sum(any(abs(top - other) <= _LEVEL for other in beside) for top in tops)
    return line_for_line or valued or level >= max(_MIN_ROWS, len(tops) / 2)


def _after_gaps(pieces: list[Line]) -> list[int]:
    """The baselines that follow more space than a wrapped line does."""
    pairs = list(pairwise(sorted(_baselines(pieces))))
    pitch = min(pieces[0].words[0].size * 1.2, median(below - above for above, below in pairs))
    return [below for above, below in pairs if below - above > 1.4 * pitch]


def _baselines(pieces: list[Line]) -> set[int]:
    return {round(piece.words[0].box.bottom) for piece in pieces}


def _left(pieces: list[Line]) -> float:
    return min(piece.words[0].box.left for piece in pieces)


def _middle(piece: Line) -> float:
    return piece.words[0].box.centre[1]


def _crosses(line: TextLine, gutter: float) -> bool:
    boxes = (Box.around([word.box for word in words]) for words in line.segments(gap=0.5))
    return any(box.left < gutter < box.right for box in boxes)


def _adjoins(above: TextLine, line: TextLine) -> bool:
    return line.box.top - above.box.bottom < _MAX_GAP * line.size
