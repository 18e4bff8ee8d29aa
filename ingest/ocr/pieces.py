"""Cuts a strip into words, and reads the doubtful ones again in other ways."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np
import regex

from ingest.ocr import tesseract
from ingest.ocr.figures import (
    Attempt,
    has_digit,
    judge_word,
    looks_like_digits,
    may_be_one_number,
    usual_digits,
)
from ingest.ocr.ink import WHITE, resized, runs
from ingest.ocr.languages import ENGLISH, MARATHI, has_headline
from ingest.ocr.shapes import rupee_sign, trimmed, widest_gap
from ingest.ocr.strips import Strip
from ingest.ocr.tesseract import Grey, Token

# A word with no digit that is read this confidently is not read again.
_PLAIN_CONFIDENCE = 80
# The same for a word too short to show its script, or to be told from a digit.
_SHORT_CONFIDENCE = 92
# The narrowest space, and how far from Tesseract's guess it is sought, in line heights.
_MIN_SPACE_WIDTH = 0.1
_SPACE_REACH = 0.85
# No gap within a word is this wide.
_PLAIN_SPACE = 0.27
_HEADLINE_BREAK = 0.15
# Digits stand further apart than letters, the narrow 1 most of all.
_DIGIT_GAP = 0.38
_ECHOES = 3
# The second reading sees a 300 dpi scan as if at about 200.
_SMALLER = 0.7

_DEVANAGARI_WORD = regex.compile(r"[\u0900-\u0963]+")
_SPACED_DIGITS = regex.compile(r"[\d., ]+")


@dataclass(frozen=True, slots=True)
class InkPiece:
    """The ink of one word, or of a few with no clear gap between them, and its readings so far."""

    strip: Strip
    attempts: tuple[Attempt, ...]
    # What stands before the strip and was told by its shape: "₹" or "(₹".
    sign: str = ""
    sign_width: int = 0

    @property
    def model(self) -> str:
        return self.attempts[0].model


def cut(strip: Strip, model: str, tokens: Sequence[Token]) -> list[InkPiece]:
    """Cuts a strip into words, at the gaps nearest to where Tesseract began each."""
    inked = runs(strip.ink.any(axis=0))
    gaps = [(before[1], after[0]) for before, after in pairwise(inked)]
    gaps = [gap for gap in gaps if gap[1] - gap[0] >= _MIN_SPACE_WIDTH * len(strip.ink)]
    starts, stops, groups = [inked[0][0]], [], [list(tokens[:1])]
    for token in tokens[1:]:
        gap = _space_before(token.left - strip.indent, [g for g in gaps if g[0] > starts[-1]], len(strip.ink))
        narrow = gap and gap[1] - gap[0] < _DIGIT_GAP * len(strip.ink)
        if gap and not (narrow and may_be_one_number(groups[-1][-1].text, token.text)):
            stops.append(gap[0])
            starts.append(gap[1])
            groups.append([])
        groups[-1].append(token)
    spans = zip(starts, [*stops, inked[-1][1]], groups, strict=True)
    return [_piece(strip.between(max(0, start - 1), stop + 1), model, group) for start, stop, group in spans]


def read_again(pieces: Sequence[InkPiece], page_language: str) -> list[InkPiece]:
    """Adds further readings to the doubtful words.

    Each round is spent only on the words that the rounds before left in doubt.
    """

    def rival(piece: InkPiece) -> str | None:
        if piece.model != ENGLISH:
            return ENGLISH
        if page_language == ENGLISH:
            return MARATHI if has_headline(piece.strip) else None
        return MARATHI

    def second(piece: InkPiece) -> str | None:
        best = judge_word(piece.attempts, piece.strip.ink, usual).attempt
        # The Hindi model drops and mistakes digits that the Marathi one reads.
        return MARATHI if best.model != ENGLISH and has_digit(best.text) else best.model

    def lone(piece: InkPiece) -> str | None:
        if not _is_one_glyph(piece):
            return None
        return ENGLISH if page_language == ENGLISH else MARATHI

    def unsettled(piece: InkPiece) -> str | None:
        verdict = judge_word(piece.attempts, piece.strip.ink, usual)
        return second(piece) if verdict.unchecked or not verdict.text else None

    def lone_and_unsettled(piece: InkPiece) -> str | None:
        verdict = judge_word(piece.attempts, piece.strip.ink, usual)
        return lone(piece) if verdict.unchecked or verdict.confidence < _PLAIN_CONFIDENCE else None

    doubtful = {n: piece for n, piece in enumerate(pieces) if _is_doubtful(piece)}
    doubtful = _round(doubtful, rival, Strip.picture)
    usual = usual_digits([piece.attempts for piece in doubtful.values()])
    doubtful = _round(doubtful, second, lambda strip: strip.picture(_SMALLER))
    doubtful = _round(doubtful, lone, _echoed, echoed=True)
    doubtful = _round(doubtful, lone_and_unsettled, _echoed_apart, echoed=True)
    doubtful = _round(doubtful, unsettled, _softened)
    doubtful = _round(doubtful, unsettled, _narrowed)
    return [doubtful.get(n, piece) for n, piece in enumerate(pieces)]


def _space_before(left: int, gaps: list[tuple[int, int]], height: int) -> tuple[int, int] | None:
    def merit(gap: tuple[int, int]) -> float:
        # Tesseract places the start of a word late more often than early.
        return gap[1] - gap[0] - max(0, left - gap[1]) / 8 - max(0, gap[0] - left) / 2

    reach = _SPACE_REACH * height
    return max((gap for gap in gaps if gap[0] - reach <= left <= gap[1] + reach), key=merit, default=None)


def _piece(strip: Strip, model: str, tokens: Sequence[Token]) -> InkPiece:
    first, sign = _attempt(strip, model, tokens), rupee_sign(strip.ink)
    if sign is None or (_DEVANAGARI_WORD.fullmatch(first.text) and len(first.text) > 1):
        return InkPiece(strip, (first,))
    start, stop = sign
    text = "(₹" if strip.ink[:, :start].any() else "₹"
    if not strip.ink[:, stop + 1 :].any():
        return InkPiece(strip, (Attempt(text, 100, model),))
    # The first reading took the sign for something else, so it counts for nothing.
    return InkPiece(strip.between(stop + 1, strip.ink.shape[1]), (Attempt("", 0, model),), text, stop + 1)


def _attempt(strip: Strip, model: str, tokens: Sequence[Token], echoed: bool = False) -> Attempt:
    text = " ".join(token.text for token in tokens)
    if _SPACED_DIGITS.fullmatch(text) and widest_gap(strip.ink) < _DIGIT_GAP * len(trimmed(strip.ink)):
        text = text.replace(" ", "")
    if echoed:
        glyphs = text.replace(" ", "")
        text = next((g for g in glyphs if g.isdigit() and glyphs.count(g) > max(1, 0.7 * len(glyphs))), "")
    return Attempt(text, min(token.confidence for token in tokens) if text else 0, model, echoed)


def _is_doubtful(piece: InkPiece) -> bool:
    first, ink = piece.attempts[0], piece.strip.ink
    if has_digit(first.text) or looks_like_digits(first.text) or first.confidence < _PLAIN_CONFIDENCE:
        return True
    if len(runs(ink.any(axis=0))) > len(first.text) + 1:
        return True
    # Tesseract can pass over a lone digit beside a word, with no loss of confidence.
    joined = _DEVANAGARI_WORD.fullmatch(first.text)
    if " " not in first.text and widest_gap(ink) > (_HEADLINE_BREAK if joined else _PLAIN_SPACE) * len(ink):
        return True
    if first.model != ENGLISH and not has_headline(piece.strip):
        return first.confidence < _SHORT_CONFIDENCE or _is_one_glyph(piece)
    return len(first.text) <= 2 and first.confidence < _SHORT_CONFIDENCE


def _is_one_glyph(piece: InkPiece) -> bool:
    height, width = trimmed(piece.strip.ink).shape
    return bool(width < 1.2 * height and len(runs(piece.strip.ink.any(axis=0))) == 1)


def _echoed(strip: Strip, space: int = 1) -> Grey:
    """The glyph three times over: Tesseract takes a lone ५ for पु, but knows ५५५ for a number."""
    spaced = np.pad(strip.grey, ((0, 0), (space, space)), constant_values=WHITE)
    return replace(strip, grey=np.tile(spaced, _ECHOES)).picture()


def _echoed_apart(strip: Strip) -> Grey:
    return resized(_echoed(strip, len(strip.grey) // 8), 1 / _SMALLER)


def _softened(strip: Strip) -> Grey:
    return np.asarray(cv2.GaussianBlur(strip.picture(), (0, 0), 1.2), np.uint8)


def _narrowed(strip: Strip) -> Grey:
    return np.asarray(
        cv2.resize(strip.picture(), None, fx=0.85, fy=1, interpolation=cv2.INTER_CUBIC), np.uint8
    )


def _round(
    pieces: dict[int, InkPiece],
    model_for: Callable[[InkPiece], str | None],
    picture_of: Callable[[Strip], Grey],
    echoed: bool = False,
) -> dict[int, InkPiece]:
    models = {n: model for n, piece in pieces.items() if (model := model_for(piece))}
    lines = tesseract.read_lines([picture_of(pieces[n].strip) for n in models], list(models.values()))
    return pieces | {
        n: replace(
            pieces[n], attempts=(*pieces[n].attempts, _attempt(pieces[n].strip, model, tokens, echoed))
        )
        for (n, model), tokens in zip(models.items(), lines, strict=True)
    }
