"""A page as its text layer gives it, before any font is trusted."""

from collections import Counter
from dataclasses import dataclass, replace

from PIL import Image

from ingest.devanagari.script import UNKNOWN
from ingest.page import Box, Line
from ingest.pdf.annotations import Annotations, read_annotations
from ingest.pdf.fonts import Fonts
from ingest.pdf.geometry import Matrix, compose, grown, inverse, transformed, turned
from ingest.pdf.interpreter import draw
from ingest.pdf.lines import DrawnLine, lines_of
from ingest.pdf.opening import POINTS_PER_INCH, PdfPage
from ingest.pdf.rendering import Rendering
from ingest.pdf.strokes import with_strokes

OCR_DPI = 300
# Text further than this from level or upright, in degrees, is a watermark or a stamp.
_MAX_SLANT_DEGREES = 10
# Vowel signs and descenders reach this far beyond a line's box, in points.
_OVERHANG = 3


@dataclass(frozen=True, slots=True)
class DraftPage:
    pdf_page: PdfPage
    # How far the view is turned back, in degrees, so that most of its text is upright.
    turn: int
    lines: list[DrawnLine]
    rules: list[Box]
    watermarks: tuple[str, ...]
    # Squares of print that no glyph accounts for.
    other_print: list[Box]
    blank: bool
    annotations: Annotations

    @property
    def box(self) -> Box:
        return transformed(self.pdf_page.view, _upright(self.pdf_page.view, self.turn))

    @property
    def to_view(self) -> Matrix:
        view = self.pdf_page.view
        return compose(inverse(_upright(view, self.turn)), (1 / view.width, 0, 0, 1 / view.height, 0, 0))

    def picture(self) -> tuple[Image.Image, float]:
        """The upright page for OCR, and its pixels to a point."""
        image, dpi = self.pdf_page.render(OCR_DPI)
        return image.rotate(self.turn, expand=True), dpi / POINTS_PER_INCH


def draft_of(pdf_page: PdfPage, fonts: Fonts) -> DraftPage:
    """Reads a page's visible text layer, rules and watermarks."""
    drawing = draw(pdf_page, fonts)
    rendering = Rendering(pdf_page)
    glyphs = rendering.uncovered(drawing)
    rules = [rule for rule, grey in drawing.rules.items() if rendering.shows_rule(rule, grey)]
    annotations = read_annotations(pdf_page)
    glyphs, rules = with_strokes(glyphs, rules + annotations.strokes, annotations.struck)
    slanted = {
        angle
        for angle in {glyph.angle for glyph in glyphs}
        if _MAX_SLANT_DEGREES < angle % 90 < 90 - _MAX_SLANT_DEGREES
    }
    text = [glyph for glyph in glyphs if not (glyph.watermark or glyph.angle in slanted)]
    marks = [glyph for glyph in glyphs if glyph.watermark or glyph.angle in slanted]
    lines = rendering.visible(lines_of(text, rules, pdf_page.number))
    watermarks = (line.text for line in rendering.visible(lines_of(marks, [], pdf_page.number)))
    printed: list[DrawnLine | Line] = [*lines, *annotations.lines]
    explained = [grown(box, _OVERHANG, _OVERHANG) for box in [line.box for line in printed] + rules]
    angles = Counter([glyph.angle for glyph in text])
    turn = round(max(angles, key=angles.__getitem__, default=0) / 90) * 90 % 360
    upright = _upright(pdf_page.view, turn)
    return DraftPage(
        pdf_page,
        turn,
        [_turned(line, turn, upright) for line in lines] if turn else lines,
        [transformed(rule, upright) for rule in rules],
        tuple(dict.fromkeys(mark for mark in watermarks if UNKNOWN not in mark)),
        [
            transformed(square, upright)
            for square in rendering.other_print(explained + annotations.signatures)
        ],
        blank=not rendering.shows(pdf_page.view),
        annotations=annotations,
    )


def _upright(view: Box, turn: int) -> Matrix:
    box = transformed(view, turned(-turn))
    return compose(turned(-turn), (1, 0, 0, 1, -box.left, -box.top))


def _turned(line: DrawnLine, turn: int, upright: Matrix) -> DrawnLine:
    angle = (line.angle - turn) % 360
    words = (
        replace(d, word=replace(d.word, box=transformed(d.word.box, upright), angle=angle))
        for d in line.words
    )
    return DrawnLine(tuple(words), angle)
