"""Leaves out the strips that are bits of a photograph, before any time is spent on reading them."""

import numpy as np

from ingest.ocr.strips import Strip

# Around print the clutter is nearly always under 0.05; within a photograph it is typically 0.5.
_CLUTTERED = 0.15
# A line or a cell may be under a stamp, so it is given up only for more.
_VERY_CLUTTERED = 0.35
# In heights.
_MIN_LINE_ASPECT = 5
# In letter heights: a short strip this near to two cluttered ones is in the same photograph.
_NEAR = 3
_SAME_ROW = 0.6


def without_photographs(strips: list[Strip], shape: tuple[int, ...], letter: float) -> list[Strip]:
    nearby = np.zeros([int(side / letter) + 1 for side in shape], np.int32)
    for box in (strip.box for strip in strips if strip.clutter > _CLUTTERED):
        top, left = (max(0, int(edge / letter) - _NEAR) for edge in (box.top, box.left))
        nearby[top : int(box.bottom / letter) + _NEAR + 1, left : int(box.right / letter) + _NEAR + 1] += 1

    def is_clear(strip: Strip) -> bool:
        if strip.cell or strip.box.width > _MIN_LINE_ASPECT * strip.box.height:
            return strip.clutter < _VERY_CLUTTERED
        x, y = strip.box.centre
        return strip.clutter <= _CLUTTERED and bool(nearby[int(y / letter), int(x / letter)] < 2)

    # A figure near a stamp is known by the rest of its row.
    rows = np.array([strip.box.centre[1] for strip in strips if is_clear(strip)])
    return [
        strip
        for strip in strips
        if is_clear(strip)
        or (strip.clutter <= _CLUTTERED and (abs(rows - strip.box.centre[1]) < _SAME_ROW * letter).any())
    ]
