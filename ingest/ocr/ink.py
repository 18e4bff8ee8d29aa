"""Tells ink from paper, and measures the print."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from ingest.ocr.tesseract import Grey

Mask = NDArray[np.bool_]

WHITE = 255
# Anything lighter is the grain of the paper or print showing through from its back.
_MAX_INK_GREY = 205
# Paper is looked for within this many pixels: wider than the strokes of a heading at 300 dpi.
_PAPER_REACH = 36
# Shadows are smooth enough to be measured on a picture this many times smaller.
_SHADOW_STEP = 3
# Nothing under this many pixels high is a legible letter.
_MIN_LETTER_PIXELS = 5
# Dithering leaves a speck in every 20 pixels or so; even thin, broken print only one in 200.
_PIXELS_PER_SPECK = 80


@dataclass(frozen=True, slots=True)
class Blobs:
    """Connected patches of ink. Blob `n` is the pixels where `labels` is `n + 1`."""

    labels: NDArray[np.int32]
    left: NDArray[np.int32]
    top: NDArray[np.int32]
    width: NDArray[np.int32]
    height: NDArray[np.int32]
    area: NDArray[np.int32]
    # The row of each blob's centre of gravity.
    middle: NDArray[np.float64]

    @staticmethod
    def of(ink: Mask) -> "Blobs":
        # OpenCV's own statistics visit the blank paper too, and take three times as long.
        count, found = cv2.connectedComponents(ink.astype(np.uint8))
        labels, inked = np.asarray(found, np.int32), np.flatnonzero(ink)
        owners, (rows, columns) = labels.ravel()[inked] - 1, np.divmod(inked, ink.shape[1])
        (left, width), (top, height) = (_extents(owners, along, count - 1) for along in (columns, rows))
        area = np.bincount(owners).astype(np.int32)
        return Blobs(labels, left, top, width, height, area, np.bincount(owners, rows) / area)

    def __len__(self) -> int:
        return len(self.area)

    def window(self, n: int) -> tuple[slice, slice]:
        return slice(self.top[n], self.top[n] + self.height[n]), slice(
            self.left[n], self.left[n] + self.width[n]
        )

    def shape(self, n: int) -> Mask:
        return np.asarray(self.labels[self.window(n)] == n + 1)

    def only(self, chosen: Mask) -> Mask:
        return np.asarray(np.concatenate([[False], chosen])[self.labels])


def _extents(
    owners: NDArray[np.int32], places: NDArray[np.intp], count: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Where each blob begins along one axis, and how far it reaches."""
    first, last = np.full(count, places.max(initial=0)), np.zeros(count, places.dtype)
    np.minimum.at(first, owners, places)
    np.maximum.at(last, owners, places)
    return first.astype(np.int32), (last - first + 1).astype(np.int32)


def to_grey(image: Image.Image) -> Grey:
    """The picture in greys, as it looks on white paper."""
    if image.mode.startswith("I") or image.mode == "F":
        # Pillow would clip 16-bit samples at 255 rather than scale them.
        samples = np.nan_to_num(np.asarray(image, np.float32)).clip(0)
        return np.asarray(samples * (WHITE / (samples.max() or 1)), np.uint8)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image.getchannel("L") if image.mode == "LAB" else image.convert("L"))


def resized(grey: Grey, scale: float) -> Grey:
    size = max(1, round(grey.shape[1] * scale)), max(1, round(grey.shape[0] * scale))
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC))


def descreened(grey: Grey) -> Grey:
    """Melts the dots with which a black-and-white scanner or a fax renders shades."""
    specks = (Blobs.of(grey < WHITE / 2).area <= 4).sum()
    if specks < grey.size / _PIXELS_PER_SPECK:
        return grey
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), 1.5), np.uint8)


def evenly_lit(grey: Grey) -> Grey:
    """Makes the paper white everywhere: under shadows, in shaded cells and around the sheet."""
    reach = _PAPER_REACH // _SHADOW_STEP + 1
    small = cv2.morphologyEx(
        resized(grey, 1 / _SHADOW_STEP), cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8)
    )
    paper = cv2.resize(small, grey.shape[::-1], interpolation=cv2.INTER_LINEAR)
    # The offset keeps the noise in a black surround from being magnified into ink.
    return np.asarray(cv2.divide(np.maximum(grey, 24), np.maximum(paper, 24), scale=WHITE), np.uint8)


def dark_on_light(grey: Grey) -> Grey:
    """Reverses the dark bands, such as a table's heading row, that hold white print."""
    dark = (grey < 0.6 * np.median(grey[::8, ::8])).astype(np.uint8)
    # Parts a band from the rules of its table.
    blobs = Blobs.of(cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)) > 0)
    # A long band that slopes a little fills only part of its box.
    solid = (blobs.area > 0.3 * blobs.width * blobs.height) & (blobs.width > 2 * blobs.height)
    grey = grey.copy()
    for n in np.flatnonzero(
        solid & (blobs.height > 4 * _MIN_LETTER_PIXELS) & (blobs.height < 0.25 * max(grey.shape))
    ):
        shape = blobs.shape(int(n))
        outlines, _ = cv2.findContours(shape.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        band = cv2.drawContours(np.zeros(shape.shape, np.uint8), outlines, 0, (1,), cv2.FILLED)
        square = cv2.contourArea(outlines[0]) > 0.9 * np.prod(cv2.minAreaRect(outlines[0])[1])
        # A shadow is dark too, but has nothing lighter within it.
        if square and band.sum() > 1.01 * blobs.area[n]:
            # Its edge stays dark, as a rule.
            inside = cv2.erode(band, np.ones((7, 7), np.uint8), borderValue=(0,)) > 0
            window = grey[blobs.window(int(n))]
            window[inside] = WHITE - window[inside]
    return grey


def ink_level(grey: Grey) -> float:
    """The shade that parts ink from paper in an evenly lit picture."""
    level, _ = cv2.threshold(grey, 0, WHITE, cv2.THRESH_OTSU)
    return float(np.clip(level, WHITE / 2, _MAX_INK_GREY))


def ink_of(grey: Grey) -> Mask:
    return grey <= ink_level(grey)


def letter_height(blobs: Blobs) -> float:
    """The usual height of a Latin letter or a Devanagari word, in pixels; 0 when there is none.

    Lengths on a page are reckoned in this unit, since a picture's dpi is often missing or wrong.
    """
    thickness = np.minimum(blobs.height, blobs.width)
    letters = (blobs.height >= _MIN_LETTER_PIXELS) & (np.maximum(blobs.height, blobs.width) < 15 * thickness)
    if not letters.any():
        return 0
    heights = blobs.height[letters]
    # Weighted by width, so that specks count for little; capped, so that frames and pictures do too.
    weights = np.minimum(blobs.width[letters], min(np.percentile(blobs.width[letters], 90), 100))
    return float(np.quantile(heights, 0.5, weights=weights, method="inverted_cdf"))


def spread(mask: Mask, across: float, down: float) -> Mask:
    """Grows the mask by so many pixels each way."""
    kernel = np.ones((2 * round(down) + 1, 2 * round(across) + 1), np.uint8)
    return np.asarray(cv2.dilate(mask.astype(np.uint8), kernel), np.bool_)


def runs(flags: ArrayLike) -> list[tuple[int, int]]:
    """Where each stretch of true values starts and stops."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
