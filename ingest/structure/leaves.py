"""Cuts a sheet that holds several pages side by side, as a leaflet or a booklet's spread does."""

from dataclasses import replace
from itertools import chain, pairwise, takewhile
from math import inf

from ingest.page import Box, Line, Page

_MAX_LEAVES = 6
# In points.
_MIN_LEAF_WIDTH = 150
_HALF_GUTTER, _REACH = 4, 20
# A leaf has so many lines whose words cover this share of its width. A table's column has not.
_MIN_FULL_LINES = 5
_FULL = 0.55


def leaves_of(page: Page) -> list[Page]:
    """The equal parts between gutters that nothing crosses, from the left. Most pages are one leaf."""
    # Printers leave a margin for trimming, so the folds are reckoned from the print.
    firsts, lasts = ([line.words[end].box for line in page.lines] for end in (0, -1))
    left = min((box.left for box in firsts), default=0)
    width = max((box.right for box in lasts), default=0) - left
    for count in range(min(_MAX_LEAVES, int(width // _MIN_LEAF_WIDTH)), 1, -1):
        found = (_fold_near(page, left + width * n / count) for n in range(1, count))
        folds = list(takewhile(bool, found))
        if len(folds) == count - 1:
            leaves = [_between(page, *sides) for sides in pairwise([-inf, *folds, inf])]
            if all(_is_filled(leaf, width / count) for leaf in leaves):
                return leaves
    return [page]


def _fold_near(page: Page, middle: float) -> float:
    """A place near this one that no word or rule crosses, or 0."""
    boxes = chain((word.box for line in page.lines for word in line.words), page.rules)
    near = [box for box in boxes if box.left < middle + _REACH and middle - _REACH < box.right]
    folds = sorted(range(-_REACH + _HALF_GUTTER, _REACH - _HALF_GUTTER), key=abs)
    return next((middle + by for by in folds if not any(_crosses(box, middle + by) for box in near)), 0)


def _crosses(box: Box, fold: float) -> bool:
    # A fold may be marked by a rule of its own.
    return box.width > 1 and box.left < fold + _HALF_GUTTER and fold - _HALF_GUTTER < box.right


def _between(page: Page, left: float, right: float) -> Page:
    lines = (Line(tuple(w for w in line.words if left <= w.box.centre[0] < right)) for line in page.lines)
    rules = tuple(rule for rule in page.rules if left <= rule.centre[0] < right)
    return replace(page, lines=tuple(line for line in lines if line.words), rules=rules)


def _is_filled(leaf: Page, width: float) -> bool:
    full = sum(sum(word.box.width for word in line.words) > _FULL * width for line in leaf.lines)
    return full >= _MIN_FULL_LINES
