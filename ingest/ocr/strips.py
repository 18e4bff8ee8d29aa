"""Cuts a sheet into strips: one line of print each, within one cell or column.

Tesseract's own layout analysis drops lone figures and joins cells. Lengths are in letter heights.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from ingest.ocr.ink import WHITE, Blobs, Mask, ink_level, resized, runs, spread
from ingest.ocr.rules import Ruling
from ingest.ocr.tesseract import Grey
from ingest.page import Box

Labels = NDArray[np.int32]

# Lower blobs are dots, commas and vowel signs, which belong to the line nearest them.
_MIN_LETTER_HEIGHT = 0.36
# A higher blob may be words of two lines that touch.
_MAX_LETTER_HEIGHT = 1.75
# A higher blob is a picture, a stamp or a signature.
_MAX_HEADING_HEIGHT = 5
_MAX_STAMP_SIDE = 25
# Half the widest gap within a strip.
_REACH = 0.9
# A mark further than this from the middle of every line is dirt.
_MAX_MARK_DISTANCE = 0.85
# In an evenly lit sheet, the grain of paper is lighter than this.
_MIN_PAPER_GREY = 220


@dataclass(frozen=True, slots=True)
class Strip:
    """The picture of one line of print, within one cell or column."""

    left: int
    top: int
    # Only this line's ink: what reaches in from its neighbours is left out.
    grey: Grey
    ink: Mask
    # The ruled cell that it stands in.
    cell: Box | None
    # The share of the paper around its ink that is not white. It is high within a photograph.
    clutter: float
    # The columns that a stamp or a signature comes close to. It may have swallowed a digit there.
    stamped: Mask

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.left + self.ink.shape[1], self.top + self.ink.shape[0])

    def between(self, start: int, stop: int) -> "Strip":
        """These columns, at the full height of the line."""
        grey, ink, stamped = self.grey[:, start:stop], self.ink[:, start:stop], self.stamped[start:stop]
        return replace(self, left=self.left + start, grey=grey, ink=ink, stamped=stamped)

    def picture(self, scale: float = 1, margin: float = 0.3) -> Grey:
        """The strip padded for Tesseract. The margin, above and below, is a share of the height."""
        above = max(2, round(margin * len(self.grey)))
        return resized(np.pad(self.grey, ((above, above), (self.indent,) * 2), constant_values=WHITE), scale)

    @property
    def indent(self) -> int:
        """Where the first column lies in an unscaled picture."""
        return len(self.grey) // 3


def find_strips(grey: Grey, letter: float, ruling: Ruling) -> list[Strip]:
    """Finds the lines of print in a sheet whose rules have been rubbed out."""
    blobs = Blobs.of(grey <= ink_level(grey))
    wanted = (blobs.height < _MAX_HEADING_HEIGHT * letter) & (blobs.area >= 0.004 * letter**2)
    wanted &= ~_shreds(blobs, ruling, letter)
    cores = _cores(blobs, wanted, letter, spread(ruling.upright, 1, 0.3 * letter))
    owners = _owners(blobs, wanted, cores, letter)
    strips, stamps = [], _stamps(blobs, letter)
    ys, xs = np.nonzero(owners)
    order = np.argsort(owners[ys, xs], kind="stable")
    numbers, starts = np.unique(owners[ys, xs][order], return_index=True)
    for number, pixels in zip(numbers, np.split(order, starts[1:]), strict=False):
        top, left = max(0, int(ys[pixels].min()) - 1), max(0, int(xs[pixels].min()) - 1)
        window = slice(top, ys[pixels].max() + 2), slice(left, xs[pixels].max() + 2)
        ink = owners[window] == number
        own = np.where(spread(ink, 2, 2), grey[window], np.uint8(WHITE))
        cell = ruling.cell_at(left + ink.shape[1] // 2, top + len(ink) // 2)
        stamped = np.asarray(stamps[window].any(axis=0))
        strips.append(Strip(left, top, own, ink, cell, _clutter(grey, window, ink, letter), stamped))
    return strips


def _stamps(blobs: Blobs, letter: float) -> Mask:
    """The paper just beside stamps and signatures. A frame is larger, and what is left of a rule thinner."""
    sized = (blobs.height >= _MAX_HEADING_HEIGHT * letter) & (blobs.width >= 3 * letter)
    sized &= np.maximum(blobs.height, blobs.width) < _MAX_STAMP_SIDE * letter
    return (
        spread(blobs.only(sized), 0.5 * letter, 0) if sized.any() else np.zeros(blobs.labels.shape, np.bool_)
    )


def _clutter(grey: Grey, window: tuple[slice, slice], ink: Mask, letter: float) -> float:
    """The share of the paper around a strip's ink that is not white.

    Looks to each side too, but not above and below, where other lines stand.
    """
    rows, columns = window
    start = max(0, columns.start - round(letter))
    around = grey[rows, start : columns.stop + round(letter)]
    own = np.zeros(around.shape, np.bool_)
    own[:, columns.start - start :][:, : ink.shape[1]] = ink
    paper = around[~spread(own, 0.12 * letter, 0.12 * letter)]
    return float((paper < _MIN_PAPER_GREY).mean()) if paper.size else 0


def _shreds(blobs: Blobs, ruling: Ruling, letter: float) -> Mask:
    """What is left of a ragged rule after rubbing it out."""
    near = spread(ruling.upright, 0.1 * letter + 2, letter) | spread(ruling.level, letter, 0.1 * letter + 2)
    inside = np.bincount(blobs.labels[near], minlength=len(blobs) + 1)[1:]
    return np.asarray(inside > 0.85 * blobs.area)


def _cores(blobs: Blobs, wanted: Mask, letter: float, walls: Mask) -> Labels:
    """Numbered bands along the middle of each line."""
    letters = wanted & (blobs.height >= _MIN_LETTER_HEIGHT * letter)
    usual = letters & (blobs.height <= _MAX_LETTER_HEIGHT * letter)
    bands = np.zeros(walls.shape, np.bool_)
    # The largest go first. A small blob beside a line is then seen to be a part of it.
    main = usual & (blobs.height >= 0.7 * letter)
    _draw(bands, blobs, main, letter)
    for n in np.flatnonzero(letters & ~usual):
        crossed = runs(bands[blobs.window(int(n))].any(axis=1))
        main[n] = not crossed or (
            len(crossed) == 1 and blobs.height[n] > 2.6 * letter and _is_print(blobs, n)
        )
    _draw(bands, blobs, main & ~usual, letter)
    _prolong(bands, blobs, wanted & ~main, letter)
    dashes = wanted & ~letters & (blobs.width >= 2 * blobs.height) & (blobs.width >= 0.25 * letter)
    hanging = (
        np.bincount(blobs.labels[spread(blobs.only(main), 0, 0.25 * letter)], minlength=len(blobs) + 1)[1:]
        > 0
    )
    for lesser, reach in ((usual & ~main & ~hanging, 0.6), (dashes, _MAX_MARK_DISTANCE)):
        near = spread(bands, 0, reach * letter)
        centres = blobs.middle.round().astype(int), blobs.left + blobs.width // 2
        _draw(bands, blobs, lesser & (bands[centres] | ~near[centres]), letter)
    # The b and the y of "by" lie on one line, though their middles differ.
    seam = np.ones((round(0.35 * letter) | 1, 1), np.uint8)
    bands = cv2.morphologyEx(bands.astype(np.uint8), cv2.MORPH_CLOSE, seam) > 0
    return np.asarray(cv2.connectedComponents((bands & ~walls).astype(np.uint8), connectivity=4)[1], np.int32)


def _is_print(blobs: Blobs, n: np.intp) -> bool:
    """Whether a blob is print. A pen stroke fills little of its box."""
    return bool(blobs.area[n] > 0.3 * blobs.width[n] * blobs.height[n])


def _draw(bands: Mask, blobs: Blobs, chosen: Mask, letter: float) -> None:
    for n in np.flatnonzero(chosen):
        size = blobs.height[n] if blobs.height[n] > _MAX_LETTER_HEIGHT * letter else letter
        reach, half = round(_REACH * size), 0.17 * size
        # Between the centre of gravity, which a headline pulls up, and the middle of the box.
        middle = (blobs.middle[n] + blobs.top[n] + blobs.height[n] / 2) / 2
        rows = slice(max(0, round(middle - half)), round(middle + half))
        bands[rows, max(0, blobs.left[n] - reach) : blobs.left[n] + blobs.width[n] + reach] = True


def _prolong(bands: Mask, blobs: Blobs, small: Mask, letter: float) -> None:
    """Carries each band on through the small blobs in its way, such as the zeros of १०,०००.००."""
    reach = round(_REACH * letter)
    rightwards = sorted(
        np.flatnonzero(small & (blobs.height >= 0.2 * letter)).tolist(), key=lambda n: blobs.left[n]
    )
    for n in [*rightwards, *reversed(rightwards)]:
        rows, columns = blobs.window(n)
        band = bands[rows, columns].any(axis=1, keepdims=True)
        bands[rows, max(0, columns.start - reach) : columns.stop + reach] |= band


def _owners(blobs: Blobs, wanted: Mask, cores: Labels, letter: float) -> Labels:
    """The number of the line that each pixel of ink belongs to."""
    owners = np.zeros_like(cores)
    if not cores.any():
        return owners
    # Every second pixel is precise enough, at a quarter of the cost.
    coarse = cores[::2, ::2]
    distances, zones = cv2.distanceTransformWithLabels((coarse == 0).astype(np.uint8), cv2.DIST_L2, 3)
    core_of_zone = np.zeros(zones.max() + 1, np.int32)
    core_of_zone[zones[coarse > 0]] = coarse[coarse > 0]
    for n in np.flatnonzero(wanted):
        ys, xs = np.nonzero(blobs.shape(int(n)))
        ys, xs = ys + blobs.top[n], xs + blobs.left[n]
        distance, nearest = distances[ys // 2, xs // 2] * 2, core_of_zone[zones[ys // 2, xs // 2]]
        if distance.min() > _MAX_MARK_DISTANCE * letter:
            continue
        shared = len(set(nearest[distance == 0].tolist())) > 1
        owners[ys, xs] = nearest if shared else nearest[distance.argmin()]
    return owners
