"""The graphics state, and where it puts the glyphs of a string."""

import math
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any

from ingest.page import Box
from ingest.pdf.drawing import Glyph
from ingest.pdf.fonts import Font
from ingest.pdf.geometry import Matrix, compose, turned

# Text modes that paint nothing, and those that fill and stroke, which is how Word fakes bold.
_UNPAINTED = (3, 7)
_THICKENED = (2, 6)
_MIN_ALPHA = 0.05
# In points. Smaller text cannot be read on paper.
_MIN_TEXT_SIZE = 2
# The middle of a letter above its baseline, in ems.
_MIDDLE = 0.3
# Text this large that can be seen through is a watermark, even when it is level.
_WATERMARK_SIZE = 30
_WATERMARK_ALPHA = 0.7


@dataclass(slots=True)
class GraphicsState:
    matrix: Matrix
    # The box around the clipping path, and whether it is all of that path.
    clip: Box
    plain_clip: bool = True
    line_width: float = 1
    fill_alpha: float = 1
    stroke_alpha: float = 1
    blended: bool = False
    masked: bool = False
    patterned: bool = False
    fill_grey: float | None = 0
    stroke_grey: float | None = 0
    font: Font | None = None
    size: float = 0
    letter_spacing: float = 0
    word_spacing: float = 0
    stretch: float = 1
    leading: float = 0
    rise: float = 0
    mode: float = 0

    def copy(self) -> "GraphicsState":
        """Word saves the state for every run of text, and `copy.copy` is slow."""
        return GraphicsState(*_STATE_VALUES(self))

    @property
    def opaque(self) -> bool:
        return self.fill_alpha == 1 and self.plain_clip and not (self.blended or self.masked)

    @property
    def fills(self) -> bool:
        return self.fill_alpha >= _MIN_ALPHA

    @property
    def strokes(self) -> bool:
        return self.stroke_alpha >= _MIN_ALPHA


_STATE_VALUES = attrgetter(*(field.name for field in fields(GraphicsState)))


def grey_of(colour: tuple[Any, ...]) -> float | None:
    """From 0 to 255, for RGB and CMYK. One number alone may be a grey or the tint of an ink."""
    if len(colour) not in (3, 4) or isinstance(colour[-1], str):
        return None
    mean = sum(map(float, colour[:3])) / 3
    return 255 * (mean if len(colour) == 3 else max(0, 1 - mean - float(colour[3])))


def show(
    state: GraphicsState, text_matrix: Matrix, items: list[Any], watermark: bool
) -> tuple[list[Glyph], Matrix]:
    """The painted glyphs of a TJ array, and the text matrix after it."""
    if state.font is None:
        return [], text_matrix
    font, em = state.font, state.size * state.stretch
    letter_spacing, word_spacing = state.letter_spacing * state.stretch, state.word_spacing * state.stretch
    pen = 0.0
    run = []
    for item in items:
        if isinstance(item, float):
            pen -= item / 1000 * em
            continue
        for code, text, width, is_byte_32 in font.decode(item):
            run.append((code, text, pen, width * em))
            pen += width * em + letter_spacing + word_spacing * is_byte_32
    return _placed(run, state, font, text_matrix, watermark), compose((1, 0, 0, 1, pen, 0), text_matrix)


def _placed(
    run: list[tuple[int, str, float, float]],
    state: GraphicsState,
    font: Font,
    text_matrix: Matrix,
    watermark: bool,
) -> list[Glyph]:
    a, b, c, d, e, f = compose((1, 0, 0, 1, 0, state.rise), compose(text_matrix, state.matrix))
    scale = math.copysign(math.hypot(a, b), state.size * state.stretch)
    size = abs((a * d - b * c) / scale * state.size * font.em) if scale else 0
    painted = state.strokes if state.mode in (1, 5) else state.fills
    if size < _MIN_TEXT_SIZE or state.mode in _UNPAINTED or not painted:
        return []
    angle = round(math.degrees(math.atan2(b / scale, a / scale))) % 360
    cos, sin, *_ = turned(angle)
    x, y = e * cos + f * sin, f * cos - e * sin
    e, f = e + sin * size * _MIDDLE, f - cos * size * _MIDDLE
    bold = font.bold or state.mode in _THICKENED
    watermark = watermark or (size >= _WATERMARK_SIZE and state.fill_alpha <= _WATERMARK_ALPHA)
    left, top, right, bottom = state.clip.left, state.clip.top, state.clip.right, state.clip.bottom
    return [
        Glyph(text, x + pen * scale, y, width * scale, size, angle, font, code, bold, mid_x, mid_y, watermark)
        for code, text, pen, width in run
        if left <= (mid_x := e + a * (pen + width / 2)) <= right
        and top <= (mid_y := f + b * (pen + width / 2)) <= bottom
    ]
