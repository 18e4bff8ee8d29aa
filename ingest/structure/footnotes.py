"""Parts a page's footnotes from its text."""

from dataclasses import dataclass

import regex

from ingest.page import Page, Word
from ingest.structure.layout import TextLine
from ingest.structure.wording import footnote_mark

# Footnotes are set in type at most this share of the text's.
_MAX_SIZE_SHARE = 0.95
# The short rule above them, as shares of the page's width.
_SEPARATOR_WIDTH = (0.12, 0.4)


@dataclass(frozen=True, slots=True)
class Footnote:
    # Empty for the rest of a note that began on the page before.
    mark: str
    words: tuple[Word, ...]


def take_footnotes(
    page: Page, lines: list[TextLine], marks: set[str], size: float
) -> tuple[list[TextLine], list[Footnote]]:
    """Divides a page's lines into its text and its footnotes.

    `marks` are those raised anywhere on the page, and `size` is that of the document's text.
    """
    start = len(lines)
    for index in reversed(range(len(lines))):
        ruled = _under_separator(page, lines[index - 1].box.bottom if index else 0, lines[index])
        opens = bool(_opening_mark(lines[index], marks))
        if ruled and (opens or (start < len(lines) and lines[index].size <= lines[start].size + 0.5)):
            start = index
            break
        if opens and all(line.size < _MAX_SIZE_SHARE * size for line in lines[index:]):
            start = index
    notes: list[tuple[str, list[Word]]] = []
    for line in lines[start:]:
        mark = _opening_mark(line, marks)
        if mark or not notes:
            notes.append((mark, []))
        notes[-1][1].extend(line.words[1:] if mark else line.words)
    return lines[:start], [Footnote(mark, tuple(words)) for mark, words in notes if words]


def raised_marks(page: Page) -> set[str]:
    pairs = (pair for line in page.lines for pair in zip([None, *line.words], line.words, strict=False))
    return {footnote_mark(before, word) for before, word in pairs} - {""}


def _opening_mark(line: TextLine, marks: set[str]) -> str:
    first = line.words[0]
    return footnote_mark(None, first) or (
        first.text if first.text in marks and regex.match(r"\S+ [^a-z]", line.text) else ""
    )


def _under_separator(page: Page, text_bottom: float, line: TextLine) -> bool:
    least, most = _SEPARATOR_WIDTH
    return any(
        least < rule.width / page.width < most
        and text_bottom + 1 < rule.top < line.box.top + 2
        and line.box.top - rule.top < 2 * line.size
        and abs(rule.left - line.box.left) < 2 * line.size
        for rule in page.rules
    )
