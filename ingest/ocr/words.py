"""Turns the strips of a sheet into lines of words, leaving out what is not print."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import regex

from ingest.ocr.figures import WordVerdict, has_digit, judge_word, may_be_one_number, usual_digits
from ingest.ocr.languages import first_reading
from ingest.ocr.order import in_reading_order
from ingest.ocr.pieces import InkPiece, cut, read_again
from ingest.ocr.shapes import is_dash, trimmed
from ingest.ocr.strips import Strip
from ingest.ocr.typeface import Typeface, typefaces
from ingest.page import Box, Line, Word

# Stands for ink that could not be read, so that a cell or a sentence does not seem whole without it.
UNREAD = "\ufffd"
# Signatures, stamps and photographs read with less confidence than this; a mark or two, with more.
_LEGIBLE = 45
_LEGIBLE_ALONE = 75
_FEW_LETTERS = 4
# In heights. No piece of a signature or a photograph is so long and thin.
_MIN_LINE_ASPECT = 6
# As a share of the font size: figures further apart than this are two figures.
_NUMBER_GAP = 0.6
_MIN_POOR_FIGURES, _POOR_SHARE = 6, 0.6
# Signs that no circular prints, and runs that spell nothing, as "2nd" with a raised ending may read.
_GARBLED = regex.compile(r"[{}®©™^~«»¢£¥¬\\]|§\d|#\W|[%+#$&=@'\"]{3}|^[^\WaeiAEI\d]nd\b")
_AWAITS_SERIAL = regex.compile(r"/\S*\d/$")

JudgedStrip = list[tuple[InkPiece, WordVerdict]]


def read_strips(strips: Sequence[Strip], page_language: str, letter: float) -> list[Line]:
    """Reads strips into lines in reading order. Boxes and sizes are in the sheet's pixels."""
    dashes = [strip for strip in strips if strip.cell and is_dash(strip.ink, letter)]
    strips = [strip for strip in strips if not is_dash(strip.ink, letter)]
    readings = first_reading(strips, page_language)
    rows = [cut(strip, *reading) for strip, reading in zip(strips, readings, strict=True)]
    pieces = read_again([piece for row in rows for piece in row], page_language)
    usual = usual_digits([piece.attempts for piece in pieces])
    judged = ((piece, judge_word(piece.attempts, piece.strip.ink, usual)) for piece in pieces)
    read = [(strip, list(islice(judged, len(row)))) for strip, row in zip(strips, rows, strict=True)]
    if not any(_is_legible(row) for _, row in read):
        return []
    legible = sorted((strip.box for strip, row in read if _is_legible(row)), key=_middle)
    read = [(s, row) for s, row in read if _is_legible(row) or _is_print(s, row, legible)]
    inks = [[(verdict.text, piece.strip.ink) for piece, verdict in row] for _, row in read]
    faces = typefaces([strip for strip, _ in read], inks)
    lines = [(strip.cell, _line(row, face)) for (strip, row), face in zip(read, faces, strict=True)]
    size = float(np.median([face.size for face in faces])) if faces else letter
    lines += [(strip.cell, Line((Word("-", box=_dash_box(strip, size), size=size),))) for strip in dashes]
    ordered = in_reading_order([(cell, line) for cell, line in lines if line.words], letter)
    return with_poor_print_unchecked(
        [with_broken_numbers_unchecked(without_rule_pieces(line)) for line in ordered]
    )


def with_poor_print_unchecked(lines: list[Line]) -> list[Line]:
    """Where most figures are in doubt, readings that agree prove little: all may have lost the same point."""
    doubts = [word.unchecked for line in lines for word in line.words if has_digit(word.text)]
    if sum(doubts) < max(_MIN_POOR_FIGURES, _POOR_SHARE * len(doubts)):
        return lines
    return [
        Line(tuple(replace(word, unchecked=word.unchecked or has_digit(word.text)) for word in line.words))
        for line in lines
    ]


def is_garbled(word: str) -> bool:
    return bool(_GARBLED.search(word))


def without_rule_pieces(line: Line) -> Line:
    """Drops each bar that stands clear of a line's words. One close to them may be an I or a danda."""
    others = [word.box for word in line.words if word.text != "|"]
    kept = (
        word
        for word in line.words
        if any(max(box.left - word.box.right, word.box.left - box.right) < word.size for box in others)
    )
    return Line(tuple(kept)) if others else line


def _is_legible(row: JudgedStrip) -> bool:
    verdicts = [verdict for _, verdict in row]
    letters = [sum(map(str.isalnum, verdict.text)) for verdict in verdicts]
    # A lone letter is what any blob reads as.
    if sum(letters) < 2 and not any(has_digit(verdict.text) for verdict in verdicts):
        return False
    confidence = np.average([verdict.confidence for verdict in verdicts], weights=letters)
    sure = sum(count for count, v in zip(letters, verdicts, strict=True) if v.confidence >= _LEGIBLE_ALONE)
    return bool(
        sure >= 2 * _FEW_LETTERS
        or confidence >= (_LEGIBLE_ALONE if sum(letters) <= _FEW_LETTERS else _LEGIBLE)
    )


def _is_print(strip: Strip, row: JudgedStrip, legible: list[Box]) -> bool:
    """Whether ink that reads badly is print all the same, and must leave a mark."""
    # A reference number is one long word.
    digits = sum(char.isdigit() for _, verdict in row for char in verdict.text)
    long = max(len(row), digits) >= 4 and strip.box.width > _MIN_LINE_ASPECT * strip.box.height
    return long or strip.cell is not None or _is_in_line(strip.box, legible)


def _is_in_line(box: Box, legible: list[Box]) -> bool:
    """Whether ink stands in line with legible print of its own size.

    Such ink is print too: a paragraph's number, or a cell with no rules.
    """
    start, stop = (bisect(legible, _middle(box) + side * box.height / 3, key=_middle) for side in (-1, 1))
    return any(0.5 < box.height / other.height < 1.3 for other in legible[start:stop])


def _middle(box: Box) -> float:
    return box.centre[1]


def _line(row: JudgedStrip, face: Typeface) -> Line:
    if not _is_legible(row):
        row = [(piece, _doubted(verdict)) for piece, verdict in row]
    return Line(tuple(word for piece, verdict in row for word in _words(piece, verdict, face)))


def with_broken_numbers_unchecked(line: Line) -> Line:
    """Doubts two figures that may be the halves of one number, and a serial that was added by hand."""
    words = list(line.words)
    for n, (before, after) in enumerate(pairwise(words)):
        if _AWAITS_SERIAL.search(before.text) and len(after.text) <= _FEW_LETTERS:
            words[n + 1] = replace(after, unchecked=after.unchecked or not has_digit(after.text))
        if after.box.left - before.box.right < _NUMBER_GAP * before.size and may_be_one_number(
            before.text, after.text
        ):
            words[n : n + 2] = [
                replace(w, unchecked=w.unchecked or has_digit(w.text)) for w in words[n : n + 2]
            ]
    return Line(tuple(words))


def _doubted(verdict: WordVerdict) -> WordVerdict:
    if verdict.confidence >= _LEGIBLE_ALONE:
        return verdict
    keep = (
        has_digit(verdict.text) or verdict.confidence >= _LEGIBLE or sum(map(str.isalpha, verdict.text)) > 5
    )
    return replace(verdict, text=verdict.text if keep else "", unchecked=True)


def _words(piece: InkPiece, verdict: WordVerdict, face: Typeface) -> Iterator[Word]:
    box = piece.strip.box
    if not verdict.text:
        if len(trimmed(piece.strip.ink)) < 0.3 * face.size:
            return
        verdict = replace(verdict, text=UNREAD, unchecked=True)
    texts = (piece.sign + verdict.text).split()
    left = box.left - piece.sign_width
    step = (box.right - left) / sum(map(len, texts))
    for text in texts:
        unchecked = verdict.unchecked and (has_digit(text) or not has_digit(verdict.text))
        unchecked = unchecked or is_garbled(text) or (has_digit(text) and bool(piece.strip.stamped.any()))
        place = Box(left, box.top, left + step * len(text), box.bottom)
        yield Word(text, box=place, size=face.size, bold=face.bold, unchecked=unchecked)
        left = place.right


def _dash_box(strip: Strip, size: float) -> Box:
    """The box of a dash, as high as its line would be."""
    middle = strip.box.centre[1]
    return strip.box._replace(top=middle - 0.35 * size, bottom=middle + 0.35 * size)
