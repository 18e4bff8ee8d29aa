"""Checks what a page draws against how it looks."""

from dataclasses import replace

import cv2
import numpy as np

from ingest.page import Box
from ingest.pdf.drawing import Drawing, Glyph
from ingest.pdf.geometry import grown, pixels
from ingest.pdf.lines import DrawnLine
from ingest.pdf.opening import POINTS_PER_INCH, PdfPage

# Enough to tell ink from paper on an A2 sheet at one pixel a point.
_MAX_PIXELS = 2_000_000
# Grey levels. A full stop in small print, at one pixel a point, differs from its paper by about 40.
_MIN_CONTRAST = 12
# The paper beside a rule is looked at this many points away.
_BESIDE = 1.5
# Print is looked for in squares of this many pixels, about the height of a line.
_SQUARE = 12
# A square of print is mostly paper, and this share of its pixels lie on the side of a stroke.
_PAPER = 150
_EDGE = 35
_EDGE_SHARE = 0.1
# Print runs across the page for at least this many squares. Emblems and signatures do not.
_MIN_RUN_SQUARES = 3


class Rendering:
    """A page rendered at low resolution, to check its text layer against."""

    def __init__(self, pdf_page: PdfPage) -> None:
        image, dpi = pdf_page.render(POINTS_PER_INCH, _MAX_PIXELS)
        self._grey = np.asarray(image)
        self._scale = dpi / POINTS_PER_INCH

    def shows(self, box: Box) -> bool:
        """Whether anything can be seen in the box."""
        patch = self._grey[pixels(box, self._scale)]
        darkest, lightest, *_ = cv2.minMaxLoc(patch) if patch.size else (0, 0)
        return lightest - darkest >= _MIN_CONTRAST

    def shows_rule(self, rule: Box, grey: float | None) -> bool:
        """Whether a rule can be seen.

        It is judged by its paint where that is known: at this scale the next cell's fill may wipe it out.
        Pale paint must differ from both sides, or it is only the margin of a shaded cell.
        """
        # Its ends may touch other rules.
        level = rule.width > rule.height
        around = grown(rule, -rule.width / 4, _BESIDE) if level else grown(rule, _BESIDE, -rule.height / 4)
        patch = self._grey[pixels(around, self._scale)]
        if grey is None or not patch.size:
            return self.shows(around)
        sides = patch[[0, -1]] if level else patch[:, [0, -1]].T
        unlike = (np.abs(sides.astype(np.int16) - grey) >= _MIN_CONTRAST).mean(axis=1) > 0.5
        return bool(unlike.any() if grey < _PAPER else unlike.all())

    def uncovered(self, drawing: Drawing) -> list[Glyph]:
        """Leaves out what was painted over: a correction pasted on a figure, a scan on its old OCR."""
        if not drawing.covers:
            return drawing.glyphs
        hidden_before = np.zeros(np.add(self._grey.shape, 1), np.int32)
        for cover in drawing.covers:
            hidden_before[pixels(grown(cover.box, -1, -1), self._scale)] = cover.glyphs_before
        rows = (np.array([glyph.view_y for glyph in drawing.glyphs]) * self._scale).astype(int)
        columns = (np.array([glyph.view_x for glyph in drawing.glyphs]) * self._scale).astype(int)
        limits = hidden_before[rows, columns].tolist()
        return [glyph for index, glyph in enumerate(drawing.glyphs) if index >= limits[index]]

    def visible(self, lines: list[DrawnLine]) -> list[DrawnLine]:
        """Leaves out words in the colour of their background, and those in a layer that is turned off."""
        shown = (
            replace(line, words=tuple(drawn for drawn in line.words if self.shows(drawn.word.box)))
            for line in lines
        )
        return [line for line in shown if line.words]

    def other_print(self, explained: list[Box]) -> list[Box]:
        """Squares that look like print outside the given boxes: scans, pictures of tables, outlined text."""
        grey = self._grey
        edges = cv2.absdiff(grey, np.hstack([grey[:, 1:], grey[:, -1:]])) >= _EDGE
        for box in explained:
            edges[pixels(box, self._scale)] = False
        printed = (_by_square(edges) >= _EDGE_SHARE) & (_by_square(grey >= _PAPER) >= 0.5)
        starts = printed.copy()
        for step in range(1, _MIN_RUN_SQUARES):
            starts[:, :-step] &= printed[:, step:]
            starts[:, -step:] = False
        side = _SQUARE / self._scale
        squares = {
            (row, column + step)
            for row, column in np.argwhere(starts).tolist()
            for step in range(_MIN_RUN_SQUARES)
        }
        return [Box(x * side, y * side, (x + 1) * side, (y + 1) * side) for y, x in sorted(squares)]


def _by_square(flags: np.ndarray) -> np.ndarray:
    sums = cv2.integral(flags.view(np.uint8))[::_SQUARE, ::_SQUARE]
    return np.diff(np.diff(sums, axis=0), axis=1) / _SQUARE**2
