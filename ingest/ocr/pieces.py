"""Cuts a strip into words, and reads the doubtful ones again in other ways."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ingest.ocr import tesseract
from ingest.ocr.figures import Attempt, has_digit, is_settled
from ingest.ocr.ink import WHITE, runs
from ingest.ocr.languages import ENGLISH, MARATHI, has_headline
from ingest.ocr.shapes import rupee_sign, trimmed
from ingest.ocr.strips import Strip
from ingest.ocr.tesseract import Grey, Layout, Token

# A word with no digit that is read this confidently is not read again.
_PLAIN_CONFIDENCE = 80
# The narrowest space, and how far from Tesseract's guess it is sought, in line heights.
_NARROWEST_SPACE = 0.1
_SPACE_REACH = 0.7
_ECHOES = 3


@dataclass(frozen=True, slots=True)
class Piece:
    """The ink of one word, or of a few with no clear gap between them, and its readings so far."""

    strip: Strip
    attempts: tuple[Attempt, ...]
    # What stands before the strip and was told by its shape: "₹" or "(₹".
    sign: str = ""
    sign_width: int = 0

    @property
    def model(self) -> str:
        return self.attempts[0].model


def cut(strip: Strip, model: str, tokens: Sequence[Token]) -> list[Piece]:
    inked = runs(strip.ink.any(axis=0))
    gaps = [(before[1], after[0]) for before, after in zip(inked, inked[1:], strict=False)]
    gaps = [gap for gap in gaps if gap[1] - gap[0] >= _NARROWEST_SPACE * len(strip.ink)]
    starts, stops, groups = [inked[0][0]], [], [list(tokens[:1])]
    for token in tokens[1:]:
        gap = _space_before(token.left - strip.indent, [g for g in gaps if g[0] > starts[-1]], len(strip.ink))
        if gap:
            stops.append(gap[0])
            starts.append(gap[1])
            groups.append([])
        groups[-1].append(token)
    spans = zip(starts, [*stops, inked[-1][1]], groups, strict=True)
    return [_piece(strip.between(max(0, start - 1), stop + 1), model, group) for start, stop, group in spans]


def read_again(pieces: Sequence[Piece], page_language: str) -> list[Piece]:
    """Each round is spent only on the words that the rounds before left in doubt."""

    def rival(piece: Piece) -> str | None:
        if piece.model != ENGLISH:
            return ENGLISH
        return MARATHI if page_language != ENGLISH or has_headline(piece.strip) else None

    def second(piece: Piece) -> str | None:
        # The Hindi model drops and mistakes digits that the Marathi one reads.
        return MARATHI if piece.model != ENGLISH and _has_figure(piece) else piece.model

    def unsettled(piece: Piece) -> str | None:
        if not _has_figure(piece) or is_settled(piece.attempts, piece.strip.ink):
            return None
        return max(piece.attempts, key=lambda attempt: attempt.confidence).model

    def lone(piece: Piece) -> str | None:
        if not _is_one_glyph(piece) or (not _has_figure(piece) and piece.attempts[0].confidence >= 90):
            return None
        return ENGLISH if page_language == ENGLISH else MARATHI

    doubtful = {n: piece for n, piece in enumerate(pieces) if _is_doubtful(piece)}
    doubtful = _round(doubtful, second, lambda strip: strip.picture(0.7, 0.25), Layout.RAW_LINE)
    doubtful = _round(doubtful, rival, lambda strip: strip.picture(), Layout.RAW_LINE)
    doubtful = _round(doubtful, lone, _echoed, Layout.RAW_LINE, _ECHOES)
    doubtful = _round(doubtful, unsettled, lambda strip: strip.picture(1.3), Layout.LINE)
    doubtful = _round(doubtful, unsettled, lambda strip: strip.picture(1, 0.45), Layout.RAW_LINE)
    return [doubtful.get(n, piece) for n, piece in enumerate(pieces)]


def _space_before(left: int, gaps: list[tuple[int, int]], height: int) -> tuple[int, int] | None:
    def distance(gap: tuple[int, int]) -> int:
        return max(0, gap[0] - left, left - gap[1])

    near = [gap for gap in gaps if distance(gap) <= _SPACE_REACH * height]
    return max(near, key=lambda gap: gap[1] - gap[0] - distance(gap) / 3, default=None)


def _piece(strip: Strip, model: str, tokens: Sequence[Token]) -> Piece:
    sign = rupee_sign(strip.ink)
    if sign is None:
        return Piece(strip, (_attempt(model, tokens),))
    start, stop = sign
    if not strip.ink[:, stop:].any():
        return Piece(strip, (Attempt("₹", 100, model),))
    # The first reading took the sign for something else, so it counts for nothing.
    text = "(₹" if strip.ink[:, :start].any() else "₹"
    return Piece(strip.between(stop + 1, strip.ink.shape[1]), (Attempt("", 0, model),), text, stop + 1)


def _attempt(model: str, tokens: Sequence[Token], echoes: int = 1) -> Attempt:
    text = " ".join(token.text for token in tokens)
    if echoes > 1:
        digits = text.replace(" ", "")
        text = digits[0] if digits.isdigit() and len(digits) > 1 and len(set(digits)) == 1 else ""
    return Attempt(text, min(token.confidence for token in tokens) if text else 0, model)


def _is_doubtful(piece: Piece) -> bool:
    first = piece.attempts[0]
    if has_digit(first.text) or first.confidence < _PLAIN_CONFIDENCE:
        return True
    return _is_one_glyph(piece) and first.confidence < 90


def _has_figure(piece: Piece) -> bool:
    return any(has_digit(attempt.text) for attempt in piece.attempts)


def _is_one_glyph(piece: Piece) -> bool:
    height, width = trimmed(piece.strip.ink).shape
    return bool(width < 1.2 * height and len(runs(piece.strip.ink.any(axis=0))) == 1)


def _echoed(strip: Strip) -> Grey:
    """Tesseract takes a lone ५ for पु, but knows ५५५ for a number."""
    spaced = np.pad(strip.grey, ((0, 0), (1, 1)), constant_values=WHITE)
    return replace(strip, grey=np.tile(spaced, _ECHOES)).picture()


def _round(
    pieces: dict[int, Piece],
    model_for: Callable[[Piece], str | None],
    picture_of: Callable[[Strip], Grey],
    layout: Layout,
    echoes: int = 1,
) -> dict[int, Piece]:
    models = {n: model for n, piece in pieces.items() if (model := model_for(piece))}
    lines = tesseract.read_each([picture_of(pieces[n].strip) for n in models], list(models.values()), layout)
    return pieces | {
        n: replace(pieces[n], attempts=(*pieces[n].attempts, _attempt(model, tokens, echoes)))
        for (n, model), tokens in zip(models.items(), lines, strict=True)
    }
