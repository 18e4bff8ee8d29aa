"""Turns a scan or a photograph into a flat, level, evenly lit sheet."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ingest.ocr.ink import (
    WHITE,
    Blobs,
    Mask,
    dark_on_light,
    descreened,
    evenly_lit,
    ink_of,
    letter_height,
    resized,
    spread,
)
from ingest.ocr.tesseract import Grey

Homography = NDArray[np.float64]

# A3 at 300 dpi. More pixels cost time and read no better.
_MAX_WORKING_PIXELS = 18_000_000
# Letters are brought within these heights, in pixels: Tesseract reads a line 36 to 48 pixels high.
_LETTER_HEIGHTS = 24, 44
_MAX_SKEW_DEGREES = 45
# The outline of the paper is found on a picture of this many pixels a side.
_OUTLINE_SIDE = 500


@dataclass(frozen=True, slots=True)
class FlatSheet:
    grey: Grey
    # Takes a pixel of the sheet, as (x, y, 1), to a pixel of the picture that it was made from.
    to_picture: Homography
    letter: float


def flatten(picture: Grey) -> FlatSheet:
    """Crops, evens and levels a picture. Lines of print come out level, though perhaps upside down."""
    scale = min(1, math.sqrt(_MAX_WORKING_PIXELS / picture.size))
    grey, matrix = _without_surround(descreened(resized(picture, scale) if scale < 1 else picture))
    grey = evenly_lit(dark_on_light(grey))
    blobs = Blobs.of(ink_of(grey))
    sheet = FlatSheet(grey, np.diag([1 / scale, 1 / scale, 1]) @ matrix, letter_height(blobs))
    if not sheet.letter:
        return sheet
    text = _text(blobs, sheet.letter)
    return turned(sheet, 1) if _runs_down(text, sheet.letter) else _levelled(sheet, _skew(text, sheet.letter))


def turned(sheet: FlatSheet, quarters: int) -> FlatSheet:
    """The sheet turned anticlockwise by so many quarters, and levelled again."""
    grey, matrix = sheet.grey, sheet.to_picture
    for _ in range(quarters):
        matrix = matrix @ np.array([[0, -1, grey.shape[1]], [1, 0, 0], [0, 0, 1]])
        grey = np.ascontiguousarray(np.rot90(grey))
    if quarters == 2:
        return FlatSheet(grey, matrix, sheet.letter)
    blobs = Blobs.of(ink_of(grey))
    letter = letter_height(blobs) or sheet.letter
    return _levelled(FlatSheet(grey, matrix, letter), _skew(_text(blobs, letter), letter))


def _text(blobs: Blobs, letter: float) -> Mask:
    """The ink of the print alone. Frames, pictures and the scanner's edges need not be level with it."""
    return blobs.only(np.minimum(blobs.width, blobs.height) < 3 * letter)


def _without_surround(grey: Grey) -> tuple[Grey, Homography]:
    corners = _paper_corners(grey)
    if corners is None:
        return grey, np.eye(3)
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    width, height = round(max(top, bottom)), round(max(left, right))
    flat = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    matrix = np.asarray(cv2.getPerspectiveTransform(flat, corners), np.float64)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    paper = cv2.warpPerspective(grey, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(paper, np.uint8), matrix


def _paper_corners(grey: Grey) -> NDArray[np.float32] | None:
    """The corners, clockwise from the top left, of a four-sided sheet that lies on something darker."""
    scale = min(1, _OUTLINE_SIDE / max(grey.shape))
    small = cv2.morphologyEx(resized(grey, scale), cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    _, bright = cv2.threshold(small, 0, WHITE, cv2.THRESH_OTSU)
    outlines, _ = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return None
    outline = max(outlines, key=cv2.contourArea)
    hull = cv2.convexHull(outline)
    corners = cv2.approxPolyDP(hull, 0.02 * cv2.arcLength(hull, True), True).reshape(-1, 2).astype(np.float32)
    area = cv2.contourArea(corners)
    if len(corners) != 4 or area < 0.15 * small.size or abs(cv2.contourArea(outline) / area - 1) > 0.05:
        return None
    # The lit part of a sheet half in shadow has four sides too, but they lie along the frame.
    middles = (corners + np.roll(corners, -1, axis=0)) / 2
    along_frame = ((middles < 2) | (middles > np.array(small.shape[::-1]) - 3)).any(axis=1)
    if along_frame.sum() > 1 or np.median(small[bright == 0]) > 0.75 * np.median(small[bright > 0]):
        return None
    x, y = (corners - corners.mean(axis=0)).T
    return np.asarray((corners[np.argsort(np.arctan2(y, x))] + 0.5) / scale, np.float32)


def _runs_down(text: Mask, letter: float) -> bool:
    """Whether lines run down the picture: letters lie closer along a line than lines do to each other."""
    scale = min(1, 12 / letter)
    small = resized(text.astype(np.uint8) * WHITE, scale) > WHITE / 4
    reach = 0.25 * letter * scale
    across, down = Blobs.of(spread(small, reach, 0)), Blobs.of(spread(small, 0, reach))
    rows, columns = across.width > 2.5 * across.height, down.height > 2.5 * down.width
    # A few tall marks may as well be the digit 1.
    many = columns.sum() > 4 or (down.height > 8 * down.width).any()
    return bool(many and down.area[columns].sum() > 1.5 * across.area[rows].sum())


def _skew(text: Mask, letter: float) -> float:
    """The slope, in degrees, along which the ink gathers into the sharpest rows."""
    ys, xs = np.nonzero(text)
    if not len(xs) or np.ptp(xs) < 8 * letter:
        return 0
    # Sampled at random, since a regular sample would have rows of its own.
    sample = np.random.default_rng(0).integers(len(xs), size=30_000)
    ys, xs = ys[sample], xs[sample]

    def sharpness(degrees: float, row_height: float) -> float:
        angle = math.radians(degrees)
        rows = (ys * math.cos(angle) - xs * math.sin(angle)) / row_height
        counts = np.bincount((rows - rows.min()).astype(int))
        return float(np.square(np.diff(counts, prepend=0, append=0)).sum())

    rough = max(np.arange(-_MAX_SKEW_DEGREES, _MAX_SKEW_DEGREES, 0.5), key=lambda d: sharpness(d, letter / 2))
    return float(max(rough + np.arange(-12, 13) / 20, key=lambda d: sharpness(d, letter / 8)))


def _levelled(sheet: FlatSheet, degrees: float) -> FlatSheet:
    scale = float(np.clip(sheet.letter, *_LETTER_HEIGHTS)) / sheet.letter
    scale = min(scale, math.sqrt(_MAX_WORKING_PIXELS / sheet.grey.size))
    grey, matrix = sheet.grey, sheet.to_picture
    if scale != 1:
        grey, matrix = resized(grey, scale), matrix @ np.diag([1 / scale, 1 / scale, 1])
    if abs(degrees) < 0.1:
        return FlatSheet(grey, matrix, sheet.letter * scale)
    height, width = grey.shape
    turn = np.vstack([cv2.getRotationMatrix2D((0, 0), degrees, 1), [0, 0, 1]])
    corners = turn[:2] @ np.array([[0, width, width, 0], [0, 0, height, height], [1, 1, 1, 1]])
    turn[:2, 2] -= corners.min(axis=1)
    size = np.ceil(np.ptp(corners, axis=1)).astype(int).tolist()
    grey = np.asarray(
        cv2.warpAffine(grey, turn[:2], size, flags=cv2.INTER_CUBIC, borderValue=(WHITE,)), np.uint8
    )
    return FlatSheet(
        grey, matrix @ np.linalg.inv(turn), letter_height(Blobs.of(ink_of(grey))) or sheet.letter * scale
    )
