"""What the ink itself shows, as a witness that does not share Tesseract's mistakes."""

from dataclasses import dataclass

import cv2
import numpy as np

from ingest.ocr.ink import Blobs, Mask, runs

# A digit is at least this share of the tallest glyph beside it. The Devanagari zero is small.
_MIN_DIGIT_HEIGHT_SHARE = 0.42


@dataclass(frozen=True, slots=True)
class WordShape:
    """A word as a row of glyphs."""

    # How many are as large as a digit.
    large: int
    # The points and commas between the first large glyph and the last; "?" is one or the other.
    separators: str
    # Whether a point stands before the first large glyph, as in ".5".
    leading_point: bool
    # Whether a glyph stands clear above the baseline, as a footnote mark does.
    raised: bool


def trimmed(ink: Mask) -> Mask:
    ys, xs = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    return ink[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1]


def headline_share(ink: Mask) -> float:
    """How much of the print hangs from the headline of Devanagari words. Digits have none."""
    ink = trimmed(ink)
    thick = cv2.dilate(ink.astype(np.uint8), np.ones((2, 1), np.uint8))
    kernel = np.ones((1, round(0.9 * len(ink)) | 1), np.uint8)
    lines = cv2.morphologyEx(thick, cv2.MORPH_OPEN, kernel, borderValue=(0,))
    # Blurred Latin letters run together too, but at their feet as much as at their heads.
    upper, lower = (int(part.any(axis=0).sum()) for part in np.split(lines, [round(0.55 * len(ink))]))
    return max(0, upper - lower) / int(ink.any(axis=0).sum())


def widest_gap(ink: Mask) -> int:
    return max((stop - start for start, stop in runs(~trimmed(ink).any(axis=0))), default=0)


def has_flagged_stem(ink: Mask) -> bool:
    """Whether a glyph has the stroke at its top left that tells 1 from a Roman I."""
    blobs = Blobs.of(ink)
    bottom, tall = blobs.top + blobs.height, blobs.height > 0.65 * blobs.height.max()
    # Brackets hang below the baseline, and a t is lower than a digit.
    standing = tall & (bottom < bottom[tall].min() + 0.1 * blobs.height.max())
    stems = (
        standing & (blobs.height > 0.91 * blobs.height[standing].max()) & (blobs.width < 0.75 * blobs.height)
    )
    for n in np.flatnonzero(stems).tolist():
        shape = blobs.shape(n)
        if _overhang(shape) - _overhang(shape[:, ::-1]) >= 0.07 * len(shape):
            return True
    return False


def _overhang(glyph: Mask) -> int:
    """How far the top of a glyph reaches to the left of its stem."""
    edge, height = glyph.argmax(axis=1), len(glyph)
    return int(edge[height // 2 : height * 5 // 6 + 1].min() - edge[: round(0.4 * height) + 1].min())


def is_dash(ink: Mask, letter: float) -> bool:
    height, width = trimmed(ink).shape
    return bool(height < 0.3 * letter and width >= 2 * height)


def word_shape(ink: Mask) -> WordShape:
    blobs = Blobs.of(ink)
    bottom, right = blobs.top + blobs.height, blobs.left + blobs.width
    large = blobs.height >= _MIN_DIGIT_HEIGHT_SHARE * blobs.height.max()
    height, baseline = np.median(blobs.height[large]), np.median(bottom[large])
    centre = blobs.left + blobs.width / 2
    low = ~large & (blobs.top > baseline - 0.4 * height) & (blobs.width < 1.7 * blobs.height)
    low &= blobs.area >= 0.005 * height**2
    # A comma's tail can make it as tall as a small digit.
    low |= large & (blobs.top > baseline - 0.35 * height)
    large &= ~low
    inner = np.flatnonzero(low & (centre > centre[large].min()) & (centre < centre[large].max()))
    slenderness = blobs.height / blobs.width
    sunk = (bottom - baseline) / height
    commas, points = (slenderness > 1.45) & (sunk > 0.08), (slenderness < 1.3) & (sunk < 0.12)
    marks = ["," if commas[n] else "." if points[n] else "?" for n in inner[np.argsort(centre[inner])]]
    # The pieces of a broken digit lie above one another, and count once.
    columns = np.zeros(ink.shape[1], np.bool_)
    for left, stop in zip(blobs.left[large], right[large], strict=True):
        columns[left + (stop - left) // 3 : stop - (stop - left) // 3] = True
    return WordShape(
        large=len(runs(columns)),
        separators="".join(marks),
        leading_point=bool((low & (centre < centre[large].min())).any()),
        raised=bool((bottom[large] < bottom[large].max() - 0.38 * blobs.height.max()).any()),
    )


def rupee_sign(ink: Mask) -> tuple[int, int] | None:
    """The columns of a ₹ that begins the word, or follows its bracket. The English model has no ₹."""
    for start, stop in runs(ink.any(axis=0))[:2]:
        glyph = trimmed(ink[:, start:stop])
        if _is_rupee(glyph):
            return start, stop
        if glyph.shape[1] > 0.4 * len(glyph):
            break
    return None


def _is_rupee(glyph: Mask) -> bool:
    """Two bars across the top half, open at the left between them, over a leg that slopes to the right."""
    height, width = glyph.shape
    if height < 14 or not 0.45 < width / height < 0.95:
        return False
    bars = runs(glyph.mean(axis=1) > 0.8)
    if len(bars) != 2 or bars[0][0] > 0.1 * height or bars[1][1] > 0.45 * height:
        return False
    knee, foot = glyph[round(0.62 * height)], glyph[round(0.92 * height)]
    if len(runs(foot)) != 1 or not knee.any() or foot.mean() > 0.55:
        return False
    between = glyph[(bars[0][1] + bars[1][0]) // 2, : width // 4]
    return bool(
        not between.any() and np.flatnonzero(foot).mean() > np.flatnonzero(knee).mean() + 0.15 * width
    )
