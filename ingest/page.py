"""A page as words and rules, the same whether it was born digital or scanned.

Lengths are in points, measured from the top left of the page turned so that its text is upright.
"""

from dataclasses import dataclass
from typing import NamedTuple

from index.reading import Method, ReadingWarning


class Box(NamedTuple):
    """A tuple, since a page has thousands and a frozen dataclass is slow to make."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    @staticmethod
    def around(boxes: "list[Box]") -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))


# The box of a word in a format with no pages.
NOWHERE = Box(0, 0, 0, 0)


@dataclass(frozen=True, slots=True)
class Word:
    """One word and its place on the page.

    Text in logical order and NFC, with no space in it. It never straddles a vertical rule.
    """

    text: str
    page: int = 1
    box: Box = NOWHERE
    size: float = 0
    bold: bool = False
    # A superscript, such as a footnote mark. It is always a word of its own.
    raised: bool = False
    # Holds a figure that OCR is unsure of.
    unchecked: bool = False
    # Struck out, and so never quoted.
    struck: bool = False
    # Clockwise, in degrees: 270 for a column heading that is printed from bottom to top.
    angle: int = 0


@dataclass(frozen=True, slots=True)
class Line:
    """Words on one baseline, left to right. It may span table cells or columns, or be part of a line."""

    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def box(self) -> Box:
        return Box.around([word.box for word in self.words])


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    width: float
    height: float
    method: Method
    # Visible text only, in the order drawn or recognised.
    lines: tuple[Line, ...]
    # Visible horizontal and vertical strokes, as thin boxes.
    rules: tuple[Box, ...]
    # (a, b, c, d, e, f) takes (x, y) to (ax + cy + e, bx + dy + f): fractions of the page as a
    # viewer shows it, which may be turned, cropped or skewed.
    to_view: tuple[float, float, float, float, float, float]
    watermarks: tuple[str, ...] = ()
    # What was stuck on the page, and opens on a click.
    notes: tuple[tuple[Word, ...], ...] = ()
    warnings: tuple[ReadingWarning, ...] = ()

    def in_view(self, box: Box) -> Box:
        """A box as fractions of the page that a viewer shows."""
        a, b, c, d, e, f = self.to_view
        corners = [(x, y) for x in (box.left, box.right) for y in (box.top, box.bottom)]
        xs = [min(1, max(0, a * x + c * y + e)) for x, y in corners]
        ys = [min(1, max(0, b * x + d * y + f)) for x, y in corners]
        return Box(min(xs), min(ys), max(xs), max(ys))
