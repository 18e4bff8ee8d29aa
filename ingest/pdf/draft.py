"""A page as its text layer gives it, before any font is trusted."""

from collections import Counter
from dataclasses import dataclass, replace

from PIL import Image

from ingest.devanagari.script import UNKNOWN
from ingest.page import Box
from ingest.pdf.fonts import Fonts
from ingest.pdf.geometry import Matrix, grown, inverse, moved, then, turned
from ingest.pdf.ink import Ink
from ingest.pdf.interpreter import draw
from ingest.pdf.lines import DrawnLine, lines_of
from ingest.pdf.opening import POINTS_PER_INCH, Sheet

OCR_DPI = 300
# Text further than this from level or upright, in degrees, is a watermark or a stamp.
_SLANT = 10
# Vowel signs and descenders reach this far beyond a line's box, in points.
_OVERHANG = 3


@dataclass(frozen=True, slots=True)
class Draft:
    sheet: Sheet
    # How far the view is turned back, in degrees, so that most of its text is upright.
    turn: int
    lines: list[DrawnLine]
    rules: list[Box]
    watermarks: tuple[str, ...]
    # Squares of print that no glyph accounts for.
    other_print: list[Box]
    blank: bool

    @property
    def box(self) -> Box:
        return moved(self.sheet.view, _upright(self.sheet.view, self.turn))

    @property
    def to_view(self) -> Matrix:
        view = self.sheet.view
        return then(inverse(_upright(view, self.turn)), (1 / view.width, 0, 0, 1 / view.height, 0, 0))

    def picture(self) -> tuple[Image.Image, float]:
        """The upright page for OCR, and its pixels to a point."""
        image, dpi = self.sheet.render(OCR_DPI)
        return image.rotate(self.turn, expand=True), dpi / POINTS_PER_INCH


def draft_of(sheet: Sheet, fonts: Fonts) -> Draft:
    drawing = draw(sheet, fonts)
    ink = Ink(sheet)
    glyphs = ink.uncovered(drawing)
    rules = [rule for rule, grey in drawing.rules.items() if ink.shows_rule(rule, grey)]
    slanted = {angle for angle in {glyph.angle for glyph in glyphs} if _SLANT < angle % 90 < 90 - _SLANT}
    text = [glyph for glyph in glyphs if not (glyph.watermark or glyph.angle in slanted)]
    marks = [glyph for glyph in glyphs if glyph.watermark or glyph.angle in slanted]
    lines = ink.visible(lines_of(text, rules, sheet.number))
    watermarks = (line.text for line in ink.visible(lines_of(marks, [], sheet.number)))
    explained = [grown(box, _OVERHANG, _OVERHANG) for box in [line.box for line in lines] + rules]
    angles = Counter(glyph.angle for glyph in text)
    turn = round(max(angles, key=angles.__getitem__, default=0) / 90) * 90 % 360
    upright = _upright(sheet.view, turn)
    return Draft(
        sheet,
        turn,
        [_turned(line, turn, upright) for line in lines] if turn else lines,
        [moved(rule, upright) for rule in rules],
        tuple(dict.fromkeys(mark for mark in watermarks if UNKNOWN not in mark)),
        [moved(square, upright) for square in ink.other_print(explained)],
        blank=not ink.shows(sheet.view),
    )


def _upright(view: Box, turn: int) -> Matrix:
    box = moved(view, turned(-turn))
    return then(turned(-turn), (1, 0, 0, 1, -box.left, -box.top))


def _turned(line: DrawnLine, turn: int, upright: Matrix) -> DrawnLine:
    words = (replace(d, word=replace(d.word, box=moved(d.word.box, upright))) for d in line.words)
    return DrawnLine(tuple(words), (line.angle - turn) % 360)
