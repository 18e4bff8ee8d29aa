"""Chooses among the readings of a word, and decides whether its figures count as checked."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from index.language.folding import ascii_digits
from ingest.ocr.ink import Mask, runs
from ingest.ocr.shapes import has_flagged_stem, headline_share, word_shape

# Both of the readings that agree must be this confident.
_MIN_SURE_CONFIDENCE = 80
# A reading that gives another figure this confidently is a doubt that agreement does not settle.
_MIN_DISSENT_CONFIDENCE = 75
# A reading less confident than this is noise.
_MIN_CREDIBLE_CONFIDENCE = 40

_DIGIT = regex.compile(r"\d")
_FIGURE = regex.compile(r"(?:(?<![\w.])\.)?\d+(?:[.,:/-]\d+)*%?")
_ONLY_FIGURES = regex.compile(r"[\d.,:/()\[\]-]+")
_LARGE_GLYPH = regex.compile(r"[\d/()\[\]]")
_SEPARATOR = regex.compile(r"[.,]")
_SPLIT_NUMBER = regex.compile(r"\d\.? [.,]?\d")
_DEVANAGARI_WORD = regex.compile(r"\W*[\u0900-\u0963]+\W*")
_LETTER = regex.compile(r"\p{L}")
# What the Devanagari models make of Latin letters.
_DEBRIS = regex.compile(r"[॥$£€]|[।|].")
# Thousands end in three digits, so any other comma between digits may be a decimal point.
_MISGROUPED = regex.compile(r"\d,(?!(?:\d\d,)*\d{3}(?!\d))\d")
_COMMA_FOR_POINT = regex.compile(r"\D?\d+,\d\d?")
# What Devanagari digits are taken for, at times by every model at once.
_LIKE_DEVANAGARI = regex.compile(r"[023489\W]+")
_TWO_SCRIPTS = regex.compile(r"[0-9][.,]?[०-९]|[०-९][.,]?[0-9]")
# Letters and signs that a digit, or ₹, is taken for, where they touch a digit.
_LOOKALIKE_BY_DIGIT = regex.compile(
    r"(?<![A-Za-z])[OoIlSBZz][.,]?\d|\d[.,]?[OoIlSBZ](?![A-Za-z])|[|!।॥?$£€¥%®&*<>=~]\d|\d[|!॥?°*'\"’”]"
    r"|\d[.,]{2}\d|\d\p{M}|(?<![\p{L}\p{M}.])\p{Devanagari}(?<!\d)ु?\d|\d[.,]? [.,]?\d"
)
# A lone digit read as a rare sign, or the power in m³ read as a mark.
_STRAY_SIGN = regex.compile(r"\(?[¥$£€§¢®©][.,)]?|(?:\S*/)?c?m[?®*°][.,)]?")
_ONLY_LOOKALIKES = regex.compile(r"\(?[OoIlSB|!\]\[]+(?:[.,-][OoIlSB|]+)*[.,%)]?|\(?[पष]ु?[.,)]?|[रद]े?")


@dataclass(frozen=True, slots=True)
class Attempt:
    """One reading of a word."""

    text: str
    confidence: float
    model: str
    # Read from the glyph printed three times over.
    echoed: bool = False


@dataclass(frozen=True, slots=True)
class WordVerdict:
    text: str
    unchecked: bool
    # The reading that prevailed.
    attempt: Attempt

    @property
    def confidence(self) -> float:
        return self.attempt.confidence


def has_digit(text: str) -> bool:
    return _DIGIT.search(text) is not None


def usual_digits(words: Sequence[Sequence[Attempt]]) -> str:
    """The script of a page's figures, "latin" or "devanagari", or "" where neither prevails."""
    # The Devanagari models know both scripts of digits, so theirs is the reading that tells.
    telling = [next((a for a in attempts if a.model != "eng"), attempts[0]) for attempts in words]
    scripts = [
        _script(a.text)
        for a in telling
        if a.confidence >= _MIN_SURE_CONFIDENCE and len(_DIGIT.findall(a.text)) > 1
    ]
    latin, devanagari = scripts.count("latin"), scripts.count("devanagari")
    return "latin" if latin > 3 * devanagari else "devanagari" if devanagari > 2 * latin else ""


def judge_word(attempts: Sequence[Attempt], ink: Mask, usual: str) -> WordVerdict:
    """Chooses the best reading of a word. `usual` is the script of the page's digits."""
    if len(attempts) == 1:
        (only,) = attempts
        return WordVerdict(only.text, has_digit(only.text), only)
    headline = headline_share(ink)
    weights = [_weight(attempt, ink, usual, headline) for attempt in attempts]
    weights = [
        w / 2 if _is_misplaced(a, attempts, usual) else w for a, w in zip(attempts, weights, strict=True)
    ]

    def support(n: int) -> float:
        allies = (w for m, w in enumerate(weights) if m != n and _agree(attempts[m].text, attempts[n].text))
        return weights[n] + sum(allies) / 4

    best = attempts[max(range(len(attempts)), key=support)]
    if not has_digit(best.text):
        return WordVerdict(best.text, _may_be_figure(best, attempts, headline), best)
    if _COMMA_FOR_POINT.fullmatch(best.text) and word_shape(ink).separators != ",":
        return WordVerdict(best.text.replace(",", "."), True, best)
    return WordVerdict(
        best.text, not (_is_plain(best.text, ink, usual) and _is_agreed(best, attempts, ink, usual)), best
    )


def may_be_one_number(before: str, after: str) -> bool:
    """Whether a space between these words may have been read into a number."""
    before, after = ("0" if looks_like_digits(text) else text for text in (before, after))
    return _SPLIT_NUMBER.search(f"{before[-2:]} {after[:2]}") is not None


def looks_like_digits(text: str) -> bool:
    return _ONLY_LOOKALIKES.fullmatch(text) is not None


def _is_misplaced(attempt: Attempt, attempts: Sequence[Attempt], usual: str) -> bool:
    """Whether this is likely to be the English model's attempt at Devanagari."""
    if attempt.model != "eng":
        return False
    if usual != "latin" and any(map(_is_devanagari_figure, attempts)):
        return True
    weak = attempt.confidence < (_MIN_SURE_CONFIDENCE if len(attempt.text) > 2 else 90)
    return weak and _DEVANAGARI_WORD.fullmatch(attempts[0].text) is not None


def _is_devanagari_figure(attempt: Attempt) -> bool:
    """Whether this is a credible reading of a figure in Devanagari digits.

    The English model reads such a figure as some other, often with more confidence.
    """
    text = attempt.text
    return (
        attempt.confidence >= _MIN_CREDIBLE_CONFIDENCE
        and has_digit(text)
        and not regex.search(r"[0-9]", text)
        and not _DEBRIS.search(text)
    )


def _weight(attempt: Attempt, ink: Mask, usual: str, headline: float) -> float:
    """Confidence, less what the shape of the ink and the rest of the page say against the reading."""
    text = attempt.text
    weight = attempt.confidence + 10 if text else 0
    if attempt.model == "eng" and headline > 0.5:
        weight *= 0.5
    if _LOOKALIKE_BY_DIGIT.search(text):
        weight *= 0.7
    if attempt.model != "eng" and (_DEBRIS.search(text) or (not headline and len(_LETTER.findall(text)) > 2)):
        weight *= 0.6
    if len(runs(ink.any(axis=0))) > len(text) + 1:
        weight *= 0.6
    if not has_digit(text):
        return weight
    if attempt.echoed and not text.isascii():
        return 2 * weight
    if _TWO_SCRIPTS.search(text) or _MISGROUPED.search(text) or not _fits_ink(text, ink):
        weight *= 0.6
    if usual and _script(text) != usual:
        weight *= 0.6 if _LIKE_DEVANAGARI.fullmatch(text) or len(text) <= 2 else 0.85
    # The Devanagari models know Latin digits only slightly.
    return weight * 0.8 if _script(text) == "latin" and attempt.model != "eng" else weight


def _is_plain(text: str, ink: Mask, usual: str) -> bool:
    """Whether the figure is free of the forms in which readings tend to agree on a mistake."""
    if any(form.search(text) for form in (_TWO_SCRIPTS, _LOOKALIKE_BY_DIGIT, _MISGROUPED)):
        return False
    digits = "".join(_DIGIT.findall(text))
    if usual and _script(text) != usual and (len(digits) <= 2 or _LIKE_DEVANAGARI.fullmatch(text)):
        return False
    if digits in ("1", "11", "111") and not has_flagged_stem(ink):
        return False
    # File numbers such as I/2041 begin with a letter.
    if text.startswith(("1/", "11/")) and not has_flagged_stem(ink[:, : runs(ink.any(axis=0))[0][1]]):
        return False
    return _fits_ink(text, ink)


def _is_agreed(best: Attempt, attempts: Sequence[Attempt], ink: Mask, usual: str) -> bool:
    sure = [
        attempt
        for attempt in attempts
        if attempt.confidence >= _MIN_SURE_CONFIDENCE and _agree(attempt.text, best.text)
    ]
    # Latin digits need the English model's word: the others give 8 for A, and 44 for 11.
    if len(sure) < 2 or (_script(best.text) == "latin" and all(attempt.model != "eng" for attempt in sure)):
        return False
    if _script(best.text) == "latin" and usual != "latin" and not _is_surely_latin(best.text, attempts):
        return False
    # The readings after the first share one cut. If that cut lost a digit, only the first shows it.
    first, digits = attempts[0], "".join(_DIGIT.findall(best.text))
    whole = "".join(_DIGIT.findall(first.text))
    if whole != digits and (whole.startswith(digits) or whole.endswith(digits)):
        return False
    return not any(_dissents(attempt, best, ink, usual) for attempt in attempts)


def _is_surely_latin(text: str, attempts: Sequence[Attempt]) -> bool:
    """Whether a figure's digits are Latin beyond doubt.

    Among Devanagari print, a model that knows both scripts must have seen Latin digits too.
    """
    seen = [attempt.text for attempt in attempts if attempt.model != "eng"]
    return not seen or (
        len(_DIGIT.findall(text)) > 1 and any(regex.search("[0-9]{2}|[0-9].[0-9]", s) for s in seen)
    )


def _dissents(attempt: Attempt, best: Attempt, ink: Mask, usual: str) -> bool:
    if _agree(attempt.text, best.text):
        return False
    if _script(best.text) == "latin" and attempt.model != "eng":
        return _is_devanagari_figure(attempt) and (usual != "latin" or attempt.confidence > best.confidence)
    if attempt.confidence < _MIN_DISSENT_CONFIDENCE:
        return False
    if _script(best.text) == "devanagari" and attempt.model == "eng":
        # The English model has to make something of every Devanagari digit.
        return usual != "devanagari" or attempt.confidence > best.confidence
    return not has_digit(attempt.text) or _fits_ink(attempt.text, ink)


def _may_be_figure(best: Attempt, attempts: Sequence[Attempt], headline: float) -> bool:
    """Whether a word read as letters may be digits, or may have lost one."""
    for attempt in attempts:
        credible = attempt.confidence > max(_MIN_CREDIBLE_CONFIDENCE, best.confidence - 25) and (
            attempt.model != "eng" or headline < 0.5
        )
        if credible and has_digit(attempt.text) and not _DEBRIS.search(attempt.text):
            return True
    if _STRAY_SIGN.fullmatch(best.text):
        return True
    return looks_like_digits(best.text) and (best.confidence < _MIN_SURE_CONFIDENCE or best.model != "eng")


def _fits_ink(text: str, ink: Mask) -> bool:
    """Whether the print has the points, commas and number of digits that were read."""
    text = text.replace(" ", "")
    if not text.isascii() and not _ONLY_FIGURES.fullmatch(text):
        return True
    shape = word_shape(ink)
    read = _SEPARATOR.findall(text.strip(".,:-"))
    if ":" in text.strip(":-"):
        return True
    if not _ONLY_FIGURES.fullmatch(text):
        return len(shape.separators) <= len(read)
    return (
        shape.large == len(_LARGE_GLYPH.findall(text))
        and len(read) == len(shape.separators)
        and all(seen in (mark, "?") for mark, seen in zip(read, shape.separators, strict=True))
        and shape.leading_point == (text[0] in ".,:")
        and not (shape.raised and text.isascii() and text.strip(".,").replace(".", "").isdigit())
    )


def _agree(one: str, other: str) -> bool:
    """Whether two readings have the same figures or, where there are none, the same text."""
    return (_FIGURE.findall(ascii_digits(one)) or one) == (_FIGURE.findall(ascii_digits(other)) or other)


def _script(text: str) -> str:
    return "latin" if "".join(_DIGIT.findall(text)).isascii() else "devanagari"
