"""Finds the stamps that signing and filing software prints on a page, often over other text."""

from collections.abc import Iterator
from itertools import islice

import regex

from ingest.page import Box, Page, Word

_STAMP_START = regex.compile(
    r"Digitally(?: signed)?$|Digitally signed by|^Signed by |Signature (?:Not Verified|valid)"
)
_STAMP_END = regex.compile(r"[+-]\d\d'\d\d'|\d\d:\d\d:\d\d")
# In points: the tallest stamp, and how far to the left of its small print the signer's name is set large.
_MAX_STAMP_HEIGHT = 110
_STAMP_NAME_WIDTH = 170
_MAX_STAMPS = 20
_ISSUE_NUMBER = regex.compile(r"[Il1]/\d{5,8}/20\d\d")
# As shares of the page: the corner that holds the issue number, and the edge that holds the file's.
_CORNER = 0.1
_EDGE = 0.025


def _filing_words(page: Page) -> list[Word]:
    """The issue number that electronic filing prints in the corner, and the file's along the top edge."""
    top = [word for line in page.lines for word in line.words if word.box.top < _CORNER * page.height]
    issued = [
        word for word in top if _ISSUE_NUMBER.fullmatch(word.text) and word.box.left < _CORNER * page.width
    ]
    return issued and issued + [word for word in top if word.box.top < _EDGE * page.height]


def stamp_words(page: Page) -> Iterator[Word]:
    yield from _filing_words(page)
    starts = ((line, start) for line in page.lines if (start := _STAMP_START.search(line.text)))
    for first, start in islice(starts, _MAX_STAMPS):
        opening = first.words[first.text[: start.start()].count(" ")]
        near = [line for line in page.lines if 0 <= line.box.top - first.box.top < _MAX_STAMP_HEIGHT]
        ends = [line.box.bottom for line in near if _STAMP_END.search(line.text)]
        if not ends:
            continue
        area = Box(
            opening.box.left - _STAMP_NAME_WIDTH,
            opening.box.top - 8,
            page.width,
            max(ends) + 4,
        )
        for word in (word for line in page.lines for word in line.words if area.holds(*word.box.centre)):
            if word.box.left >= opening.box.left - 2:
                if abs(word.size - opening.size) <= 0.15 * opening.size:
                    yield word
            elif word.text.isascii() and word.text.isalpha() and word.size > 1.3 * opening.size:
                yield word
