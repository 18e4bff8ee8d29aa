"""Finds tables of contents, which name every subject and answer nothing."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from index.language.folding import fold
from ingest.structure.layout import TextLine

_TITLE = regex.compile(
    r"(?:(?:table of )?contents?|index|अनुक्रमणिका|अनुक्रम|विषय[ -]?सुचि|arrangement of sections)\W*"
)
_LEADER = regex.compile(r"(?:[._] ?){5}\s*\d{1,3}$")
_PAGE = regex.compile(r"\s(\d{1,3})(?: ?- ?\d{1,3})?$")
_FEWEST_ENTRIES = 3
# An entry may wrap, or stand under a chapter's name, so this many lines may pass without a page number.
_LONGEST_ENTRY = 5


def is_contents_title(text: str) -> bool:
    return bool(_TITLE.fullmatch(fold(text)))


def contents_lines(ordered: Sequence[list[TextLine]]) -> Iterator[TextLine]:
    running = False
    for lines in ordered:
        texts = [fold(line.text) for line in lines]
        title = next((at for at, text in enumerate(texts) if _TITLE.fullmatch(text)), None)
        entries = [at for at, text in enumerate(texts) if _LEADER.search(text)]
        if title is not None or running:
            start = title or 0
            entries = entries or _numbered_entries(texts, start)
        else:
            start = entries[0] if entries else 0
        if len(entries) < (
            1 if running and entries and _LEADER.search(texts[entries[0]]) else _FEWEST_ENTRIES
        ):
            running = False
            continue
        if title is None and not running and not _ascends([texts[at] for at in entries]):
            continue
        yield from lines[start : entries[-1] + 1]
        running = len(lines) - entries[-1] <= _LONGEST_ENTRY


def _numbered_entries(texts: list[str], start: int) -> list[int]:
    entries: list[int] = []
    for at in range(start, len(texts)):
        if at - (entries[-1] if entries else start) > _LONGEST_ENTRY:
            break
        if _PAGE.search(texts[at]):
            entries.append(at)
    return entries if _ascends([texts[at] for at in entries]) else []


def _ascends(entries: list[str]) -> bool:
    """Page numbers go up. A price list with dotted leaders does not."""
    numbers = [int(regex.findall(r"\d+", entry)[-1]) for entry in entries]
    return sum(one <= other for one, other in pairwise(numbers)) >= 0.8 * (len(numbers) - 1)
