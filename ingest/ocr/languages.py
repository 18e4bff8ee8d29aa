"""Chooses a model for each strip, and finds which way up the sheet is.

Tesseract's mixed models are not used: `mar+eng` reads ७ as 9 and ४ as 8.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from index.language.languages import language_of
from ingest.ocr import tesseract
from ingest.ocr.shapes import headline_share
from ingest.ocr.strips import Strip
from ingest.ocr.tesseract import Token

ENGLISH, MARATHI, HINDI = "eng", "mar", "hin"

# Latin print has a headline share near 0, and Devanagari prose over 0.5.
_MIN_HEADLINE_SHARE = 0.2
# A strip longer than this many heights is more than a figure, so its own shape tells its script.
_MAX_FIGURE_ASPECT = 9
# In letters. A reference number or a date with its label has no spaces, and little headline.
_LONG_WORD = 14
_SAMPLE_STRIPS = 5
_SAMPLE_HEIGHTS = 14


@dataclass(frozen=True, slots=True)
class Sample:
    """A trial reading of a few strips."""

    confidence: float
    # The model for the page's Devanagari, or ENGLISH when it has next to none.
    language: str


def has_headline(strip: Strip) -> bool:
    return headline_share(strip.ink) >= _MIN_HEADLINE_SHARE


def sample(strips: Sequence[Strip]) -> Sample:
    """Reads a few of the longest strips, to learn the page's language and how well it reads."""
    longest = sorted(strips, key=lambda strip: -strip.box.width)[: 3 * _SAMPLE_STRIPS]
    spaced = longest[:: max(1, len(longest) // _SAMPLE_STRIPS)]
    chosen = [strip.between(0, _SAMPLE_HEIGHTS * len(strip.ink)) for strip in spaced]
    models = [MARATHI if has_headline(strip) else ENGLISH for strip in chosen]
    lines = tesseract.read_lines([strip.picture() for strip in chosen], models)
    tokens = [token for line in lines for token in line]
    devanagari = sum(strip.box.width for strip in strips if has_headline(strip) and _is_wordy(strip))
    if devanagari <= 0.03 * sum(strip.box.width for strip in strips):
        return Sample(confidence(tokens), ENGLISH)
    return Sample(confidence(tokens), HINDI if _is_hindi(tokens) else MARATHI)


def first_reading(strips: Sequence[Strip], page_language: str) -> list[tuple[str, list[Token]]]:
    """The model that suits each strip, and the words that it reads there."""
    models = [_likely_model(strip, page_language) for strip in strips]
    lines = tesseract.read_lines([strip.picture() for strip in strips], models)
    # The two Devanagari models read each other's language well enough to tell that it is not theirs.
    others = {n: other for n, model in enumerate(models) if (other := _better_model(model, lines[n]))}
    again = tesseract.read_lines([strips[n].picture() for n in others], list(others.values()))
    for (n, model), line in zip(others.items(), again, strict=True):
        if confidence(line) > confidence(lines[n]):
            models[n], lines[n] = model, line
    return list(zip(models, lines, strict=True))


def confidence(tokens: Sequence[Token]) -> float:
    letters = sum(len(token.text) for token in tokens)
    return sum(token.confidence * len(token.text) for token in tokens) / letters if letters else 0


def _likely_model(strip: Strip, page_language: str) -> str:
    if has_headline(strip):
        return MARATHI if page_language == ENGLISH else page_language
    return ENGLISH if strip.box.width > _MAX_FIGURE_ASPECT * strip.box.height else page_language


def _better_model(model: str, tokens: list[Token]) -> str | None:
    long = len(tokens) >= 3 or sum(len(token.text) for token in tokens) >= _LONG_WORD
    if long and confidence(tokens) < 50:
        return MARATHI if model == ENGLISH else ENGLISH
    if len(tokens) < 3 or model == ENGLISH or _is_hindi(tokens) == (model == HINDI):
        return None
    return MARATHI if model == HINDI else HINDI


def _is_hindi(tokens: Sequence[Token]) -> bool:
    return language_of(" ".join(token.text for token in tokens if not token.text.isascii())) == "hi"


def _is_wordy(strip: Strip) -> bool:
    """Whether a strip looks like words. Dashes and the shreds of rules are all headline."""
    return bool(strip.ink.mean() < 0.5 and strip.box.height > 12)
