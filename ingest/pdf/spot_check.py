"""Compares what a font's text is said to be with what OCR sees in a few of its lines."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from PIL import ImageOps

from index.language.folding import ascii_digits
from ingest.ocr.tesseract import Grey, read_lines
from ingest.page import Box
from ingest.pdf.draft import DraftPage
from ingest.pdf.geometry import grown, transformed
from ingest.pdf.lines import DrawnWord

# OCR is unsure of punctuation, so only runs of letters and of digits are compared.
_TERM = re.compile(r"[A-Za-z\u00c0-\u024f]+|[\u0900-\u0963\u0971-\u097f]+|[0-9]+")
# Ems of paper around a line: enough for its vowel signs, too little for its neighbours' letters.
_SIDE, _ABOVE = 0.15, 0.17
_BORDER_PIXELS = 12


@dataclass(frozen=True, slots=True)
class FontRun:
    """Neighbouring words in one font."""

    draft: DraftPage
    words: tuple[DrawnWord, ...]
    angle: int


def terms(text: str) -> list[str]:
    return _TERM.findall(ascii_digits(text))


def missed_by_ocr(runs: list[FontRun], languages: tuple[str, ...]) -> list[tuple[DrawnWord, list[str]]]:
    """Each word that has terms, with those of them that OCR found in none of the languages."""
    runs = sorted(runs, key=lambda run: run.draft.pdf_page.number)
    pictures = _pictures(runs)
    read: list[Counter[str]] = [Counter() for _ in runs]
    wanted = [Counter(term for drawn in run.words for term in terms(drawn.word.text)) for run in runs]
    for language in languages:
        unsettled = [index for index in range(len(runs)) if wanted[index] - read[index]]
        readings = read_lines([pictures[index] for index in unsettled], [language] * len(unsettled))
        for index, tokens in zip(unsettled, readings, strict=True):
            read[index] |= Counter(terms(" ".join(token.text for token in tokens)))
    checked = []
    for run, said, found in zip(runs, wanted, read, strict=True):
        for drawn in run.words:
            if own := terms(drawn.word.text):
                missed = [term for term in own if said[term] > found[term]]
                checked.append((drawn, missed))
    return checked


def _pictures(runs: list[FontRun]) -> list[Grey]:
    pictures = []
    for _, group in groupby(runs, key=lambda run: run.draft.pdf_page.number):
        on_page = list(group)
        image, scale = on_page[0].draft.picture()
        for run in on_page:
            size = run.words[0].word.size
            box = grown(Box.around([drawn.word.box for drawn in run.words]), size * _SIDE, size * _ABOVE)
            box = transformed(box, (scale, 0, 0, scale, 0, 0))
            line = image.crop((max(0, box.left), max(0, box.top), box.right, box.bottom))
            line = line.rotate(run.angle, expand=True, fillcolor=255)
            pictures.append(np.asarray(ImageOps.expand(line, _BORDER_PIXELS, fill=255)))
    return pictures
