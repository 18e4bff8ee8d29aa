"""Estimates the size and weight of each strip's type, from which headings are told."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import regex

from ingest.ocr.ink import Mask
from ingest.ocr.shapes import trimmed
from ingest.ocr.strips import Strip

# Shares of the font size: from a headline to the baseline, and of a capital, an ascender or a digit.
_HEADLINE_HEIGHT = 0.63
_CAPITAL_HEIGHT = 0.7
# Sizes this close to the page's usual one differ by the measurement, not in print.
_SAME_SIZE = 0.14
# Bold strokes are about half as wide again as regular ones.
_BOLD_STROKE = 1.25

_STANDING_DEVANAGARI = regex.compile(r"(?:[[अ-ह]--[इईएऐह]]|[ािीेैोौं]){2,}", regex.V1)
_STANDING_LATIN = regex.compile(r"[[A-Za-z0-9.:-]--[gjpqyJQ]]{2,}", regex.V1)
_TALL_LATIN = regex.compile(r"[A-Z0-9bdfhkl]")


@dataclass(frozen=True, slots=True)
class Typeface:
    # In pixels.
    size: float
    bold: bool


def typefaces(strips: Sequence[Strip], words: Sequence[Sequence[tuple[str, Mask]]]) -> list[Typeface]:
    """The size and weight of each strip. `words` holds the text and the ink of each strip's words."""
    if not strips:
        return []
    widths = np.array([strip.box.width for strip in strips])
    measures = [_sizes(row) for row in words]
    every = [size for row in measures for size in row]
    usual = float(np.median(every or [strip.box.height for strip in strips]))
    sizes = np.array([_steadied(row, usual) for row in measures])
    strokes = np.array([_stroke(strip) for strip in strips]) / np.maximum(sizes, usual)
    bold = strokes > _BOLD_STROKE * np.quantile(strokes, 0.4, weights=widths, method="inverted_cdf")
    return [Typeface(float(size), bool(heavy)) for size, heavy in zip(sizes, bold, strict=True)]


def _steadied(measures: list[float], usual: float) -> float:
    size = float(np.median(measures or [usual]))
    return usual if abs(size / usual - 1) < _SAME_SIZE * (1 if len(measures) > 1 else 2) else size


def _sizes(words: Sequence[tuple[str, Mask]]) -> list[float]:
    sizes = (_size(text, ink) for text, ink in words)
    return [size for size in sizes if size]


def _size(text: str, ink: Mask) -> float | None:
    """The font size of a word. Only one with nothing below the baseline shows it plainly."""
    rows = trimmed(ink).sum(axis=1)
    if _STANDING_DEVANAGARI.fullmatch(text):
        return (len(rows) - int((rows > 0.8 * rows.max()).argmax())) / _HEADLINE_HEIGHT
    if _STANDING_LATIN.fullmatch(text) and _TALL_LATIN.search(text):
        return len(rows) / _CAPITAL_HEIGHT
    return None


def _stroke(strip: Strip) -> float:
    """The width of a strip's strokes: twice their area over their perimeter."""
    outlines, _ = cv2.findContours(strip.ink.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return 2 * float(strip.ink.sum()) / max(1, sum(cv2.arcLength(line, True) for line in outlines))
