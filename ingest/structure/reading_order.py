"""Puts a page's words in reading order: line by line, and column by column where prose is set in columns."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from ingest.page import Box, Line, Word
from ingest.structure.layout import TextLine
from ingest.structure.panels import find_panels

# Pieces whose middles are closer than this share of their height are on one line.
_SAME_LINE = 0.5
# Columns of prose, unlike the cells of a table, have several long lines that fill their measure.
_MIN_COLUMN_LINES = 4
_MIN_COLUMN_WORDS = 4
_MIN_COLUMN_SHARE = 0.25
_FILLED = 0.85
_OTHER_TYPE = 0.18
_GUTTERS_TRIED = [step / 100 for step in range(30, 71)]


@dataclass(frozen=True, slots=True)
class _Segment:
    left: float
    right: float
    words: int
    size: float
    wordy: bool

    @staticmethod
    def of(words: list[Word]) -> "_Segment":
        middle = words[len(words) // 2]
        return _Segment(
            words[0].box.left, words[-1].box.right, len(words), middle.size, middle.text[0].isalpha()
        )

    def is_long(self, page_width: float) -> bool:
        return self.words >= _MIN_COLUMN_WORDS and self.right - self.left >= _MIN_COLUMN_SHARE * page_width


def reading_order(pieces: Iterable[Line]) -> list[TextLine]:
    pieces = [piece for piece in pieces if piece.words]
    lines = _join_pieces(pieces)
    columns = find_panels(pieces, lines) or _find_columns(lines)
    if columns is None:
        return lines
    start, end, gutter = columns
    part_of = {
        id(word): 0 if index < start else 3 if index >= end else 1 + (word.box.left >= gutter)
        for index, line in enumerate(lines)
        for word in line.words
    }
    parts = ([Line(tuple(w for w in p.words if part_of[id(w)] == n)) for p in pieces] for n in range(4))
    return [line for part in parts for line in reading_order(part)]


def _join_pieces(pieces: list[Line]) -> list[TextLine]:
    rows: list[tuple[float, float, list[Word]]] = []
    for middle, height, piece in sorted(map(_measured, pieces), key=lambda measured: measured[0]):
        if rows and middle - rows[-1][0] < _SAME_LINE * max(
            min(height, rows[-1][1]), 0.7 * max(height, rows[-1][1])
        ):
            rows[-1][2].extend(piece.words)
        else:
            rows.append((middle, height, list(piece.words)))
    return [TextLine.of(sorted(words, key=lambda word: word.box.left)) for _, _, words in rows]


def _measured(piece: Line) -> tuple[float, float, Line]:
    boxes = [word.box for word in piece.words if not word.raised]
    if not boxes:
        return piece.box.bottom, piece.box.height, piece
    return median(box.centre[1] for box in boxes), median(box.height for box in boxes), piece


def _find_columns(lines: list[TextLine]) -> tuple[int, int, float] | None:
    """The longest run of lines that a gutter parts into two columns, and where the gutter is."""
    if len(lines) < _MIN_COLUMN_LINES:
        return None
    extent = Box.around([line.box for line in lines])
    cut = [[_Segment.of(words) for words in line.segments()] for line in lines]
    if not _may_have_columns([segment for line in cut for segment in line], extent):
        return None
    best = None
    for share in _GUTTERS_TRIED:
        gutter = extent.left + share * extent.width
        crossing = [any(segment.left < gutter < segment.right for segment in line) for line in cut]
        for crosses, group in groupby(range(len(lines)), key=crossing.__getitem__):
            run = list(group)
            longer = len(run) >= _MIN_COLUMN_LINES and (best is None or len(run) > best[1] - best[0])
            if not crosses and longer and _are_columns([cut[index] for index in run], gutter, extent.width):
                best = (run[0], run[-1] + 1, gutter)
    return best


def _may_have_columns(segments: list[_Segment], extent: Box) -> bool:
    """Whether a page is worth searching for columns.

    One column must have long lines that keep to its side of the page.
    """
    margin = _GUTTERS_TRIED[0] * extent.width
    long = [segment for segment in segments if segment.is_long(extent.width)]
    rightward = sum(segment.left >= extent.left + margin for segment in long)
    leftward = sum(segment.right <= extent.right - margin for segment in long)
    return max(rightward, leftward) >= _MIN_COLUMN_LINES


def _are_columns(lines: list[list[_Segment]], gutter: float, width: float) -> bool:
    lefts, rights = [], []
    for line in lines:
        before = [segment for segment in line if segment.left < gutter]
        after = [segment for segment in line if segment.left >= gutter]
        lefts += before[-1:]
        rights += after[:1]
    if _fills_column(lefts, width):
        return _fills_column(rights, width) or _is_aside(rights, lefts)
    return _fills_column(rights, width) and _is_aside(lefts, rights)


def _is_aside(segments: list[_Segment], prose: list[_Segment]) -> bool:
    """Whether segments are the lettering of a picture beside the prose.

    That is in another type, as a table's cells are not.
    """
    size = median(segment.size for segment in prose)
    unlike = sum(segment.wordy and abs(segment.size - size) > _OTHER_TYPE * size for segment in segments)
    return unlike >= max(_MIN_COLUMN_LINES, 0.6 * len(segments))


def _fills_column(segments: list[_Segment], width: float) -> bool:
    if not segments:
        return False
    left, right = min(segment.left for segment in segments), max(segment.right for segment in segments)
    full = sum(
        segment.is_long(width) and segment.right >= left + _FILLED * (right - left) for segment in segments
    )
    return full >= max(_MIN_COLUMN_LINES, len(segments) / 2)
