"""Chooses among the readings of a word, and decides whether its figures count as checked."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from index.language.folding import ascii_digits
from ingest.ocr.ink import Mask
from ingest.ocr.shapes import headline_share, outline

# Both of the readings that agree must be this confident.
_SURE = 80
# A reading that gives another figure this confidently is a doubt that agreement does not settle.
_DISSENT = 75

_DIGIT = regex.compile(r"\d")
_FIGURE = regex.compile(r"(?:(?<![\w.])\.)?\d+(?:[.,:/-]\d+)*%?")
_ONLY_FIGURES = regex.compile(r"[\d.,:/()\[\]-]+")
_LARGE_GLYPH = regex.compile(r"[\d/()\[\]]")
_SEPARATOR = regex.compile(r"[.,:]")
_TWO_SCRIPTS = regex.compile(r"[0-9][.,]?[०-९]|[०-९][.,]?[0-9]")
# Letters and signs that a digit, or ₹, is taken for, where they touch a digit.
_LOOKALIKE_BY_DIGIT = regex.compile(
    r"(?<![A-Za-z])[OoIlSBZz][.,]?\d|\d[.,]?[OoIlSBZ](?![A-Za-z])|[|!।॥?$£€¥%®&*<>=~]\d|\d[|!॥?°*'\"’”]"
    r"|\d[.,]{2}\d|\d\p{M}|\d[.,]? [.,]?\d"
)
_ONLY_LOOKALIKES = regex.compile(r"\(?[OoIlSB|!\]\[]+(?:[.,-][OoIlSB|]+)*[.,%)]?")


@dataclass(frozen=True, slots=True)
class Attempt:
    """One reading of a word."""

    text: str
    confidence: float
    model: str


@dataclass(frozen=True, slots=True)
class Verdict:
    text: str
    confidence: float
    unchecked: bool


def has_digit(text: str) -> bool:
    return _DIGIT.search(text) is not None


def usual_digits(words: Sequence[Sequence[Attempt]]) -> str:
    """The script of a page's figures, "latin" or "devanagari", or "" where neither prevails."""
    best = [max(attempts, key=lambda attempt: attempt.confidence) for attempts in words]
    scripts = [_script(attempt.text) for attempt in best if len(_DIGIT.findall(attempt.text)) > 1]
    latin, devanagari = scripts.count("latin"), scripts.count("devanagari")
    return "latin" if latin > 3 * devanagari else "devanagari" if devanagari > 2 * latin else ""


def is_settled(attempts: Sequence[Attempt], ink: Mask) -> bool:
    return not judge(attempts, ink, "").unchecked


def judge(attempts: Sequence[Attempt], ink: Mask, usual: str) -> Verdict:
    if len(attempts) == 1:
        (only,) = attempts
        return Verdict(only.text, only.confidence, has_digit(only.text))
    devanagari = headline_share(ink) > 0.5
    weights = [_weight(attempt, ink, usual, devanagari) for attempt in attempts]

    def support(n: int) -> float:
        allies = (w for m, w in enumerate(weights) if m != n and _agree(attempts[m].text, attempts[n].text))
        return weights[n] + sum(allies) / 3

    best = attempts[max(range(len(attempts)), key=support)]
    if has_digit(best.text):
        return Verdict(best.text, best.confidence, not _is_checked(best, attempts, ink, usual))
    return Verdict(best.text, best.confidence, not devanagari and _may_be_figure(best, attempts))


def _weight(attempt: Attempt, ink: Mask, usual: str, devanagari: bool) -> float:
    text, weight = attempt.text, attempt.confidence + 10
    if not text:
        return 0
    if devanagari and text.isascii():
        return weight / 4
    if not has_digit(text):
        return weight
    if _TWO_SCRIPTS.search(text) or not _fits_ink(text, ink):
        weight *= 0.6
    if usual and _script(text) != usual:
        weight *= 0.6 if len(text) <= 2 else 0.85
    # The Devanagari models know Latin digits only slightly.
    return weight * 0.8 if _script(text) == "latin" and attempt.model != "eng" else weight


def _is_checked(best: Attempt, attempts: Sequence[Attempt], ink: Mask, usual: str) -> bool:
    text = best.text
    if _TWO_SCRIPTS.search(text) or _LOOKALIKE_BY_DIGIT.search(text) or not _fits_ink(text, ink):
        return False
    # ७ and 9, or ४ and 8, can deceive every model at once.
    if usual and _script(text) != usual and len(_DIGIT.findall(text)) <= 2:
        return False
    agreeing = [attempt.confidence for attempt in attempts if _agree(attempt.text, text)]
    others = [
        a for a in attempts if has_digit(a.text) and not _agree(a.text, text) and _is_qualified(a, best)
    ]
    return (
        sum(confidence >= _SURE for confidence in agreeing) >= 2
        and best.confidence >= _SURE
        and all(attempt.confidence < _DISSENT for attempt in others)
    )


def _is_qualified(attempt: Attempt, best: Attempt) -> bool:
    """A Devanagari model's opinion of Latin digits does not count against the English model's."""
    return not (best.model == "eng" and attempt.model != "eng" and _script(attempt.text) == "latin")


def _may_be_figure(best: Attempt, attempts: Sequence[Attempt]) -> bool:
    """Whether a word read as letters may be digits."""
    rivals = [attempt.confidence for attempt in attempts if has_digit(attempt.text)]
    if rivals and max(rivals) > best.confidence - 25:
        return True
    return best.confidence < _SURE and _ONLY_LOOKALIKES.fullmatch(best.text) is not None


def _fits_ink(text: str, ink: Mask) -> bool:
    """Whether the print has the points, commas and number of digits that were read."""
    text = text.replace(" ", "")
    if not text.isascii() and not _ONLY_FIGURES.fullmatch(text):
        return True
    shape = outline(ink)
    read = _SEPARATOR.findall(text.strip(".,:-"))
    if not _ONLY_FIGURES.fullmatch(text):
        return len(shape.separators) <= len(read)
    return (
        shape.large == len(_LARGE_GLYPH.findall(text))
        and len(read) == len(shape.separators)
        and all(
            seen in (mark.replace(":", "."), "?") for mark, seen in zip(read, shape.separators, strict=True)
        )
        and shape.leading_point == (text[0] in ".,:")
        and not (shape.raised and text.isascii() and text.strip(".,").replace(".", "").isdigit())
    )


def _agree(one: str, other: str) -> bool:
    """The same figures or, where there are none, the same text."""
    return (_FIGURE.findall(ascii_digits(one)) or one) == (_FIGURE.findall(ascii_digits(other)) or other)


def _script(text: str) -> str:
    return "latin" if "".join(_DIGIT.findall(text)).isascii() else "devanagari"
