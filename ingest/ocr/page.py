"""Reads the picture of one page."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image

from ingest.ocr.clutter import without_photographs
from ingest.ocr.ink import to_grey
from ingest.ocr.languages import Sample, sample
from ingest.ocr.rules import find_rules, rubbed_out
from ingest.ocr.sheet import FlatSheet, flatten, turned
from ingest.ocr.strips import Strip, find_strips
from ingest.ocr.words import read_strips
from ingest.page import Box, Line, Page

POINTS_PER_INCH = 72
# Print that is the right way up is read with more confidence than this, and other print with under 55.
_UPRIGHT_CONFIDENCE = 70
# Another way up must be read this much better: poor print reads badly every way.
_CLEARLY_BETTER = 10
# In letter heights. Less print than this can read well the wrong way up: 906 is one such.
_MIN_LENGTH_TO_TURN = 8


@dataclass(frozen=True, slots=True)
class _Layout:
    sheet: FlatSheet
    rules: list[Box]
    strips: list[Strip]
    sample: Sample


def recognise(image: Image.Image, number: int, dpi: float, *, upright: bool = False) -> Page:
    """Reads a page's words and rules by OCR.

    `image` is the page, or a part of it, as a viewer shows it. `dpi` only sets the length of a point.
    `upright` says that no other way up need be tried.
    """
    # Files are already read side by side.
    cv2.setNumThreads(1)
    sheet = flatten(to_grey(image))
    lines: list[Line] = []
    rules: list[Box] = []
    if sheet.letter:
        layout = _layout(sheet) if upright else _upright(sheet)
        sheet, rules = layout.sheet, layout.rules
        lines = read_strips(layout.strips, layout.sample.language, sheet.letter)
    fit = _affine_fit(sheet, lines)
    point = float(np.sqrt(abs(np.linalg.det(fit[:2])))) * POINTS_PER_INCH / dpi
    a, b, c, d, e, f = (fit / image.size / [[point], [point], [1]]).ravel().tolist()
    return Page(
        number=number,
        width=sheet.grey.shape[1] * point,
        height=sheet.grey.shape[0] * point,
        method="ocr",
        lines=tuple(_in_points(line, number, point) for line in lines),
        rules=tuple(_scaled(rule, point) for rule in rules) if lines else (),
        to_view=(a, b, c, d, e, f),
    )


def _upright(sheet: FlatSheet) -> _Layout:
    best = _layout(sheet)
    for quarters in (2, 1, 3):
        if (
            best.sample.confidence >= _UPRIGHT_CONFIDENCE
            or sum(s.box.width for s in best.strips) < _MIN_LENGTH_TO_TURN * sheet.letter
        ):
            break
        other = _layout(turned(sheet, quarters))
        if other.sample.confidence > best.sample.confidence + _CLEARLY_BETTER:
            best = other
    return best


def _layout(sheet: FlatSheet) -> _Layout:
    ruling = find_rules(sheet.grey, sheet.letter)
    strips = find_strips(rubbed_out(sheet.grey, ruling), sheet.letter, ruling)
    strips = without_photographs(strips, sheet.grey.shape, sheet.letter)
    return _Layout(sheet, ruling.boxes, strips, sample(strips))


def _affine_fit(sheet: FlatSheet, lines: list[Line]) -> np.ndarray:
    """The affine matrix that takes the sheet's row (x, y, 1) to the picture.

    For a photograph in perspective it is only a close fit.
    """
    height, width = sheet.grey.shape
    area = Box.around([line.box for line in lines]) if lines else Box(0, 0, width, height)
    xs, ys = np.meshgrid(np.linspace(area.left, area.right, 5), np.linspace(area.top, area.bottom, 5))
    points = np.column_stack([xs.ravel(), ys.ravel(), np.ones(xs.size)])
    seen = points @ sheet.to_picture.T
    return np.linalg.lstsq(points, seen[:, :2] / seen[:, 2:])[0]


def _in_points(line: Line, number: int, point: float) -> Line:
    return Line(
        tuple(
            replace(word, page=number, box=_scaled(word.box, point), size=round(word.size * point, 1))
            for word in line.words
        )
    )


def _scaled(box: Box, scale: float) -> Box:
    return Box(box.left * scale, box.top * scale, box.right * scale, box.bottom * scale)
