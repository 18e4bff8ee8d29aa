"""Finds tables of contents, which name every subject and answer nothing."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from index.language.folding import fold
from ingest.structure.headings import ANNEX
from ingest.structure.layout import TextLine

_TITLE = regex.compile(
    r"(?:s[lr]?[. ]*no\.? )?(?:(?:table of )?contents?|(?:table )?index|structure|list of tables"
    r"|अनुक्रमणिका|अनुक्रम|विषय[ -]?सुचि|arrangement of sections)"
    r"(?: page(?: no)?)?\W*"
)
_LEADER = regex.compile(r"(?:[._] ?){5}\s*\d{1,3}$")
_PAGE = regex.compile(r"\s(\d{1,3})(?: ?[-&] ?\d{1,3})?$")
_SENTENCE = regex.compile(r"\b(?:shall|should|will|is|are|has|have)\b(?: \S+){4}|(?:आहे|है)[.।]")
_POINTER = regex.compile(r"[(:] ?page(?: no)?[ .:-]*\d+(?: ?(?:to|-) ?\d*)?[). ]*$")
_MIN_ENTRIES = 3
# An entry is matched with a heading by this many letters, and this share of the entries must match.
_SUBJECT_LETTERS = 16
_MIN_ECHOED_SHARE = 0.55
# An entry may wrap, or stand under a chapter's name, so this many lines may pass without a page number.
_MAX_ENTRY_LINES = 5


def is_contents_title(text: str) -> bool:
    return bool(_TITLE.fullmatch(fold(text)))


def contents_lines(ordered: Sequence[list[TextLine]]) -> Iterator[TextLine]:
    """The lines of any table of contents, given each page's lines in reading order."""
    folded = [[fold(line.text) for line in lines] for lines in ordered]
    last_seen = {_subject(text): page for page, texts in enumerate(folded) for text in texts}
    running = False
    for page, (lines, texts) in enumerate(zip(ordered, folded, strict=True)):
        title = next((index for index, text in enumerate(texts) if _TITLE.fullmatch(text)), None)
        entries = [index for index, text in enumerate(texts) if _LEADER.search(text)]
        start, min_entries = title or 0, 1 if running and entries else _MIN_ENTRIES
        if running and len(lines) <= _MAX_ENTRY_LINES and not any(map(_SENTENCE.search, texts)):
            entries, min_entries = [len(lines) - 1], 0
        elif title is not None or running:
            echoed = [last_seen[subject] > page if (subject := _subject(text)) else None for text in texts]
            entries = entries if _ascends([texts[index] for index in entries]) else []
            entries = entries or _numbered_entries(texts, start) or _echoed_entries(texts, echoed, start)
        elif entries and _ascends([texts[index] for index in entries]):
            start = entries[0]
        else:
            entries = []
        yield from _page_pointers(lines, texts)
        running = len(entries) >= min_entries
        if running:
            yield from lines[start : entries[-1] + 1]
            running = len(lines) - entries[-1] <= _MAX_ENTRY_LINES


def _page_pointers(lines: list[TextLine], texts: list[str]) -> list[TextLine]:
    """The lines in which a cover lists the document's parts, as "Fungicides (Page No. 2 to 40)"."""
    pointers = [index for index, text in enumerate(texts) if _POINTER.search(text)]
    if len(pointers) < 2 or any(map(_SENTENCE.search, texts[pointers[0] : pointers[-1] + 1])):
        return []
    return lines[pointers[0] : pointers[-1] + 1] if pointers[-1] - pointers[0] < 3 * len(pointers) else []


def _subject(text: str) -> str:
    return "".join(regex.findall(r"[\p{L}\p{M}]{4,}", text))[:_SUBJECT_LETTERS]


def _echoed_entries(texts: list[str], echoed: list[bool | None], start: int) -> list[int]:
    """Finds entries with no page numbers, which are known by coming again later as headings."""
    end = next((index for index in range(start, len(texts)) if _SENTENCE.search(texts[index])), len(texts))
    entries = [index for index in range(start, end) if echoed[index] or ANNEX.match(texts[index])]
    judged = [echo for echo in echoed[start:end] if echo is not None]
    enough = (len(entries) > _MAX_ENTRY_LINES or end == len(texts)) and len(
        entries
    ) > _MIN_ECHOED_SHARE * len(judged)
    return entries if enough else []


def _numbered_entries(texts: list[str], start: int) -> list[int]:
    entries: list[int] = []
    for index in range(start, len(texts)):
        if index - (entries[-1] if entries else start) > _MAX_ENTRY_LINES:
            break
        if _PAGE.search(texts[index]):
            entries.append(index)
    return entries if _ascends([texts[index] for index in entries]) else []


def _ascends(entries: list[str]) -> bool:
    """Whether the entries' page numbers go up, as a price list's figures do not."""
    numbers = [int(regex.findall(r"\d+", entry)[-1]) for entry in entries]
    return sum(one <= other for one, other in pairwise(numbers)) >= 0.8 * (len(numbers) - 1)
