"""Plain text, and the decoding that every text format shares."""

import codecs
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby

import regex

from ingest.blocks import Block, Paragraph
from ingest.errors import DamagedFileError
from ingest.page import Word

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Text wrapped by an editor has no longer lines, and a line much shorter than its neighbours ends a paragraph.
MAX_WRAP_CHARS = 140
MIN_WRAP_CHARS = 45

_UNPRINTED = regex.compile(r"[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_ITEM = regex.compile(r"\s*(?:[-*•]|\(?(?:\d{1,2}(?:\.\d+)*|[a-z]|[ivx]+)[.)]|\p{Lu}[\p{L} .]{1,15}:)\s")

# A stretch of text, and whether it is bold and whether raised.
TextRun = tuple[str, bool, bool]


def decode(data: bytes) -> str:
    """Decodes text as Notepad and Excel save it in India: UTF-8, UTF-16 with its mark, or Windows-1252.

    The first that fits is right. A detector that judges by looks turns ₹ into "â‚¹".
    """
    marked = data.startswith(UTF16_MARKS) and not data.startswith(codecs.BOM_UTF32_LE)
    for encoding in ("utf-16" if marked else "utf-8-sig", "cp1252"):
        with suppress(UnicodeDecodeError):
            return data.decode(encoding).removeprefix("\ufeff")
    raise DamagedFileError("The text is damaged or in an unknown encoding. Save it again as UTF-8.")


def words_of(text: str, bold: bool = False, raised: bool = False) -> tuple[Word, ...]:
    text = unicodedata.normalize("NFC", _UNPRINTED.sub("", text))
    return tuple(Word(word, bold=bold, raised=raised) for word in text.split())


def words_of_runs(runs: Iterable[TextRun]) -> tuple[Word, ...]:
    """Splits runs of text into words.

    A change of type inside a word does not divide it, unless the rest is raised.
    """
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
    wrapped = MIN_WRAP_CHARS <= width <= MAX_WRAP_CHARS
    paragraphs = [[lines[0]]]
    for line in lines[1:]:
        full = wrapped and len(paragraphs[-1][-1]) + len(line.split()[0]) >= 0.8 * width
        if (full or line.lstrip()[0].islower()) and not _ITEM.match(line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [" ".join(paragraph) for paragraph in paragraphs]
