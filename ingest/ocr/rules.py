"""Finds the ruled lines of a sheet and rubs them out. Lengths are in letter heights."""

from dataclasses import dataclass

import cv2
import numpy as np

from ingest.ocr.ink import WHITE, Blobs, Mask, ink_level, spread
from ingest.ocr.tesseract import Grey
from ingest.page import Box

# The side of the smallest cell.
_MIN_RULE_LENGTH = 1.3
# A shorter stroke may be a dash or the stem of a large letter, unless it joins two rules.
_MIN_LONE_RULE_LENGTH = 3.5
_MAX_RULE_THICKNESS = 0.4
# Headlines and blurred serifs are long strokes too, but letters touch more of them than this.
_MAX_TOUCHED_SHARE = 0.08
# No word is this long, so print may crowd a longer stroke more.
_MAX_TOUCHED_SHARE_LONG = 0.3
_LONGER_THAN_A_WORD = 16
# Rules print fainter than letters, so they are sought this much of the way from ink to white.
_FAINTNESS = 0.45
# A space that takes more of the sheet than this is the margin, or the inside of a frame around the page.
_MAX_CELL_SHARE = 0.5
_CELL_STEP = 4


@dataclass(frozen=True, slots=True)
class Ruling:
    boxes: list[Box]
    # The pixels of the upright rules, which no line of text may cross, and of the level ones.
    upright: Mask
    level: Mask
    # The spaces between the rules, on a picture `_CELL_STEP` times smaller.
    spaces: Blobs

    def cell_at(self, x: int, y: int) -> Box | None:
        labels = self.spaces.labels
        n = labels[y // _CELL_STEP, x // _CELL_STEP] - 1
        if n < 0 or self.spaces.width[n] * self.spaces.height[n] > _MAX_CELL_SHARE * labels.size:
            return None
        rows, columns = self.spaces.window(n)
        return Box(
            *(float(_CELL_STEP * edge) for edge in (columns.start, rows.start, columns.stop, rows.stop))
        )


@dataclass(frozen=True, slots=True)
class _Strokes:
    """Straight strokes along the rows of a picture. Upright ones are found in its transpose."""

    blobs: Blobs
    thin: Mask
    sure: Mask


def find_rules(grey: Grey, letter: float) -> Ruling:
    level = ink_level(grey)
    ink = grey <= level + _FAINTNESS * (WHITE - level)
    across, down = _strokes(ink, letter), _strokes(np.ascontiguousarray(ink.T), letter)
    # In a tight row, the digit 1 comes very near to joining two rules.
    uprights = down.sure | _joining(down, across.blobs.only(across.sure).T, 0)
    upright = np.ascontiguousarray(down.blobs.only(uprights).T)
    levels = across.sure | _joining(across, upright, round(0.2 * letter))
    boxes = _boxes(across.blobs, levels)
    boxes += [Box(box.top, box.left, box.bottom, box.right) for box in _boxes(down.blobs, uprights)]
    flat = across.blobs.only(levels)
    walls = spread(upright | flat, 0.2 * letter + 2, 0.2 * letter + 2)[::_CELL_STEP, ::_CELL_STEP]
    return Ruling(boxes, upright, flat, Blobs.of(~walls))


def rubbed_out(grey: Grey, ruling: Ruling) -> Grey:
    return np.where(spread(ruling.upright, 2, 1) | spread(ruling.level, 1, 2), np.uint8(WHITE), grey)


def _strokes(ink: Mask, letter: float) -> _Strokes:
    kernel = np.ones((1, round(_MIN_RULE_LENGTH * letter) | 1), np.uint8)
    straight = cv2.morphologyEx(ink.astype(np.uint8), cv2.MORPH_OPEN, kernel, borderValue=(0,))
    # A poor scan breaks a rule into pieces.
    blobs = Blobs.of(cv2.morphologyEx(straight, cv2.MORPH_CLOSE, np.ones((3, 5), np.uint8)) > 0)
    thin = blobs.area <= _MAX_RULE_THICKNESS * letter * blobs.width
    sure = thin & (blobs.width >= _MIN_LONE_RULE_LENGTH * letter)
    for n in np.flatnonzero(sure):
        long = blobs.width[n] > _LONGER_THAN_A_WORD * letter
        sure[n] = _touched(ink, blobs, int(n), letter) < (
            _MAX_TOUCHED_SHARE_LONG if long else _MAX_TOUCHED_SHARE
        )
    return _Strokes(blobs, thin, sure)


def _touched(ink: Mask, blobs: Blobs, n: int, letter: float) -> float:
    """The share of a stroke's length from which ink hangs, or on which it stands."""
    shape = blobs.shape(n)
    columns = blobs.left[n] + np.arange(blobs.width[n])
    steps = np.arange(1, max(3, round(0.15 * letter)))[:, None]
    above = blobs.top[n] + shape.argmax(axis=0) - 1 - steps
    below = blobs.top[n] + blobs.height[n] - shape[::-1].argmax(axis=0) + steps
    return max(
        float((ink[rows.clip(0, len(ink) - 1), columns] & (rows >= 0) & (rows < len(ink))).all(axis=0).mean())
        for rows in (above, below)
    )


def _joining(strokes: _Strokes, crossing: Mask, reach: int) -> Mask:
    """The strokes that run from one crossing rule to another, to within `reach` pixels."""
    blobs = strokes.blobs
    joins = np.zeros(len(blobs), np.bool_)
    for n in np.flatnonzero(strokes.thin & ~strokes.sure):
        row = crossing[round(blobs.middle[n])]
        ends = blobs.left[n], blobs.left[n] + blobs.width[n] - 1
        joins[n] = all(row[max(0, end - reach) : end + reach + 1].any() for end in ends)
    return joins


def _boxes(blobs: Blobs, chosen: Mask) -> list[Box]:
    """The boxes of the chosen rules. One that still slopes a little is given where its middle lies."""
    return [
        Box(float(left), float(middle), float(left + width), float(middle) + 1)
        for left, width, middle in zip(
            blobs.left[chosen], blobs.width[chosen], blobs.middle[chosen], strict=True
        )
    ]
