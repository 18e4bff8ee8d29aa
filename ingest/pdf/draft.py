"""A page as its text layer gives it, before any font is trusted."""

from collections import Counter
from dataclasses import dataclass

from ingest.devanagari.script import UNKNOWN
from ingest.page import Box
from ingest.pdf.drawing import Glyph
from ingest.pdf.fonts import Fonts
from ingest.pdf.geometry import Matrix, grown, moved, then, turned
from ingest.pdf.ink import Ink
from ingest.pdf.interpreter import draw
from ingest.pdf.lines import DrawnLine, lines_of
from ingest.pdf.opening import Sheet

# Text further than this from level or upright, in degrees, is a watermark or a stamp.
_SLANT = 10
# Vowel signs and descenders reach this far beyond a line's box, in points.
_OVERHANG = 3


@dataclass(frozen=True, slots=True)
class Draft:
    """Boxes are in the view of the sheet."""

    sheet: Sheet
    lines: list[DrawnLine]
    rules: list[Box]
    watermarks: tuple[str, ...]
    # Squares of print that no glyph accounts for.
    other_print: list[Box]
    blank: bool
    # Turns the view so that most of its text is upright.
    upright: Matrix


def draft_of(sheet: Sheet, fonts: Fonts) -> Draft:
    drawing = draw(sheet, fonts)
    ink = Ink(sheet)
    glyphs = ink.uncovered(drawing)
    rules = [rule for rule in dict.fromkeys(drawing.rules) if ink.shows(_with_sides(rule))]
    slanted = {angle for angle in {glyph.angle for glyph in glyphs} if _SLANT < angle % 90 < 90 - _SLANT}
    text = [glyph for glyph in glyphs if not (glyph.watermark or glyph.angle in slanted)]
    marks = [glyph for glyph in glyphs if glyph.watermark or glyph.angle in slanted]
    lines = ink.visible(lines_of(text, rules, sheet.number))
    watermarks = (line.text for line in ink.visible(lines_of(marks, [], sheet.number)))
    explained = [grown(box, _OVERHANG, _OVERHANG) for box in [line.box for line in lines] + rules]
    return Draft(
        sheet,
        lines,
        rules,
        tuple(dict.fromkeys(mark for mark in watermarks if UNKNOWN not in mark)),
        ink.other_print(explained),
        blank=not ink.shows(sheet.view),
        upright=_upright(text, sheet.view),
    )


def _with_sides(rule: Box) -> Box:
    """The middle of a rule with the paper on each side. Its ends may touch other rules."""
    if rule.width > rule.height:
        return grown(rule, -rule.width / 4, 1)
    return grown(rule, 1, -rule.height / 4)


def _upright(glyphs: list[Glyph], view: Box) -> Matrix:
    angles = Counter(glyph.angle for glyph in glyphs)
    turn = turned(-90 * round(max(angles, key=angles.__getitem__, default=0) / 90))
    box = moved(view, turn)
    return then(turn, (1, 0, 0, 1, -box.left, -box.top))
