"""Plain text, and the decoding that every text format shares."""

import unicodedata
from collections.abc import Iterable
from itertools import groupby
from math import inf

import regex
from charset_normalizer import from_bytes

from ingest.blocks import Block, Paragraph
from ingest.errors import DamagedFileError
from ingest.page import Word

# What Notepad and Excel save in India. The first that fits is right: judged by looks, ₹ becomes "â‚¹".
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Text wrapped by an editor has no longer lines, and a line much shorter than its neighbours ends a paragraph.
WIDEST_WRAP = 140
NARROWEST_WRAP = 45

_UNPRINTED = regex.compile(r"[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_ITEM = regex.compile(r"\s*(?:[-*•]|\(?(?:\d{1,2}(?:\.\d+)*|[a-z]|[ivx]+)[.)]|\p{Lu}[\p{L} .]{1,15}:)\s")

# A stretch of text, and whether it is bold and whether raised.
Run = tuple[str, bool, bool]


def decode(data: bytes) -> str:
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    if not matches:
        raise DamagedFileError("The text is damaged or in an unknown encoding. Save it again as UTF-8.")
    return str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding))).removeprefix("\ufeff")


def words_of(text: str, bold: bool = False, raised: bool = False) -> tuple[Word, ...]:
    text = unicodedata.normalize("NFC", _UNPRINTED.sub("", text))
    return tuple(Word(word, bold=bold, raised=raised) for word in text.split())


def words_of_runs(runs: Iterable[Run]) -> tuple[Word, ...]:
    """A change of type inside a word does not divide it, unless the rest is raised."""
    words: list[Word] = []
    for raised, group in groupby(runs, key=lambda run: run[2]):
        stretch = list(group)
        bold = [is_bold for text, is_bold, _ in stretch for _ in text]
        for match in regex.finditer(r"\S+", "".join(text for text, _, _ in stretch)):
            words += words_of(match[0], bold[match.start()], raised)
    return tuple(words)


def read_text(data: bytes) -> list[Block]:
    lines = [line.rstrip() for line in decode(data).splitlines()]
    paragraphs = [
        paragraph
        for filled, group in groupby(lines, key=bool)
        if filled
        for paragraph in _paragraphs(list(group))
    ]
    return [Paragraph(words) for paragraph in paragraphs if (words := words_of(paragraph))]


def _paragraphs(lines: list[str]) -> list[str]:
    width = max(map(len, lines))
    wrapped = NARROWEST_WRAP <= width <= WIDEST_WRAP
    paragraphs = [[lines[0]]]
    for line in lines[1:]:
        full = wrapped and len(paragraphs[-1][-1]) + len(line.split()[0]) >= 0.8 * width
        if (full or line.lstrip()[0].islower()) and not _ITEM.match(line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [" ".join(paragraph) for paragraph in paragraphs]
