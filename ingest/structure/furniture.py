"""Finds what is printed around a document's content: running heads, page numbers, letterheads and stamps."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import regex

from index.language.folding import fold
from ingest.page import Box, Page, Word
from ingest.structure.headings import ANNEX
from ingest.structure.layout import TextLine

# Running heads and feet lie within this share of the page's height from its edge, and this many lines.
_MARGIN = 0.13
_MARGIN_LINES = 3
# A running head keeps its place from page to page, to within this many points.
_DRIFT = 6
# It is on at least this share of the pages between its first and its last.
_REGULARITY = 0.4
_PAGE_NUMBER = regex.compile(
    r"[-\[( ]*(?:\d{1,4}|[ivx]{1,6})[-\]) ]*"
    r"|(?:p ?a ?g ?e|पृ\S{1,6}|पान)[ .:|]*(?:no|क्र)?[ .:]*\d+(?: ?(?:of|/|पैकि) ?\d+)?"
    r"|\d+ ?(?:of|पैकि) ?\d+|\d+ ?\| ?p ?a ?g ?e|(?:contd|continued|p\.t\.o)[ .…/\d-]*|\.{2,}\d+/?-?"
)
_COUNTED = "\0"
# A printed web page keeps its menu and its copyright line.
_WEB_FURNITURE = regex.compile(r"(?:[^|\d]{3,30} \| ){4}|©")
_RUNNING_NUMBER = regex.compile(r"शासन \S+(?: \S+)? ?क्र")
_CONTACT = regex.compile(
    r"\b(?:tel|telephone|phone|ph|fax|e-? ?mail)\b[^:\d]{0,12}[:\d]|फैक्स|दुरध्वनि|टेलिफोन|इ-?मेल|\w@\w"
    r"|\b(?:central|head|regd\.?|registered) office ?[,:]"
)
_NOTICE = regex.compile(r"never sends|\bचेतावनि|आसान है|प्रयोग बढा")
# A letterhead's foot starts no higher than this share of the page.
_FOOT = 0.78
_STAMP_START = regex.compile(r"Digitally(?: signed.*)?$|Digitally signed|Signature (?:Not Verified|valid)")
_STAMP_END = regex.compile(r"[+-]\d\d'\d\d'|\d\d:\d\d:\d\d")
# In points: the tallest stamp, and how far to the left of its small print the signer's name is set large.
_STAMP_HEIGHT = 110
_STAMP_NAME_WIDTH = 170


def page_furniture(pages: Sequence[Page], ordered: Sequence[list[TextLine]]) -> Iterator[TextLine]:
    yield from _running_lines(pages, ordered)
    for page, lines in zip(pages, ordered, strict=True):
        yield from _letterhead_foot(page, lines)
        yield from (line for line in (*lines[:2], *lines[-2:]) if _WEB_FURNITURE.match(line.text))
        for line in _in_margins(page, lines):
            text = fold(line.text)
            at_top = page.number > 1 and line is lines[0]
            outermost = line in (*lines[:2], *lines[-2:]) and not line.words[0].raised
            if (outermost and _PAGE_NUMBER.fullmatch(text)) or (at_top and _is_running_number(text)):
                yield line


def stamp_words(page: Page) -> Iterator[Word]:
    """The words of digital-signature stamps, which are often printed over other text."""
    for first in page.lines:
        if not (start := _STAMP_START.search(first.text)):
            continue
        opening = first.words[first.text[: start.start()].count(" ")]
        near = [line for line in page.lines if 0 <= line.box.top - first.box.top < _STAMP_HEIGHT]
        ends = [line.box.bottom for line in near if _STAMP_END.search(line.text)]
        area = Box(
            opening.box.left - _STAMP_NAME_WIDTH,
            opening.box.top - 8,
            page.width,
            max(ends, default=first.box.bottom) + 4,
        )
        for word in (word for line in page.lines for word in line.words if area.holds(*word.box.centre)):
            if word.box.left >= opening.box.left - 2:
                if abs(word.size - opening.size) <= 0.15 * opening.size:
                    yield word
            elif word.text.isascii() and word.text.isalpha() and word.size > 1.3 * opening.size:
                yield word


def _is_running_number(text: str) -> bool:
    return bool(_RUNNING_NUMBER.match(text)) and "/" in text and len(text.split()) <= 12


def _in_margins(page: Page, lines: list[TextLine]) -> list[TextLine]:
    by_height = sorted(lines, key=lambda line: line.box.top)
    top = [line for line in by_height[:_MARGIN_LINES] if line.box.top < _MARGIN * page.height]
    return top + [
        line for line in by_height[-_MARGIN_LINES:] if line.box.bottom > (1 - _MARGIN) * page.height
    ]


def _running_lines(pages: Sequence[Page], ordered: Sequence[list[TextLine]]) -> Iterator[TextLine]:
    running: set[int] = set()
    # Bold lines that head only some of the pages, with those pages: an annex repeats its title.
    titles: dict[int, set[int]] = {}
    for key, placed in _repeated(pages, ordered):
        running.update(map(id, placed))
        numbers = {line.page for line in placed}
        if _COUNTED not in key and len(numbers) < len(pages) / 2:
            titles |= {id(line): numbers for line in placed if line.bold or ANNEX.match(fold(line.text))}
    for page, lines in zip(pages, ordered, strict=True):
        own = next((line for line in lines if id(line) not in running), None)
        titled = own is not None and own.bold and not _in_table(page, own)
        for above, line in zip([None, *lines], lines, strict=False):
            if id(line) not in running or (above and id(above) not in running and _wraps(above, line)):
                continue
            heads = id(line) in titles and line.box.top < page.height / 2
            if not (heads and (titled or page.number - 1 not in titles[id(line)])):
                yield line


def _repeated(
    pages: Sequence[Page], ordered: Sequence[list[TextLine]]
) -> Iterator[tuple[str, list[TextLine]]]:
    alike: dict[str, list[TextLine]] = defaultdict(list)
    for page, lines in zip(pages, ordered, strict=True):
        for line in _in_margins(page, lines):
            if not line.words[0].raised and not _in_table(page, line):
                for key in _keys(line):
                    alike[key].append(line)
    for key, lines in alike.items():
        usual = sorted(line.box.top for line in lines)[len(lines) // 2]
        placed = [line for line in lines if abs(line.box.top - usual) <= _DRIFT]
        numbers = {line.page for line in placed}
        enough = len(numbers) >= (2 if len(pages) <= 3 else 3)
        if enough and len(numbers) >= _REGULARITY * (max(numbers) - min(numbers) + 1):
            yield key, placed


def _wraps(above: TextLine, line: TextLine) -> bool:
    """Footnotes that cite one circular end alike on page after page."""
    close = 0 <= line.box.top - above.box.top < 1.5 * line.size and abs(line.size - above.size) < 0.5
    return close and len(line.words) > 2 and len(above.words) > 8 and not above.text.endswith(".")


def _keys(line: TextLine) -> set[str]:
    """The line's text, and the same with a figure that could be its page number counted from the page."""
    text = fold(line.text).replace(" ", "")
    figures = list(regex.finditer(r"[0-9]{1,4}", text))
    return {text} | {
        f"{text[: f.start()]}{_COUNTED}{int(f[0]) - line.page}{_COUNTED}{text[f.end() :]}"
        for f in figures[:1] + figures[-2:]
    }


def _in_table(page: Page, line: TextLine) -> bool:
    """A table's headings repeat too. The sides of a border round the page do not make a table."""
    middle = line.box.centre[1]
    return sum(
        rule.height > rule.width and rule.top < middle < rule.bottom for rule in page.rules
    ) > 2 and any(
        rule.top < middle < rule.bottom and rule.height > rule.width and 0.15 < rule.left / page.width < 0.85
        for rule in page.rules
    )


def _letterhead_foot(page: Page, lines: list[TextLine]) -> list[TextLine]:
    """The block of addresses and warnings that stands apart at the foot of an office's letter paper."""
    for at, line in enumerate(lines):
        if line.box.top < _FOOT * page.height or at == 0:
            continue
        above, foot = lines[at - 1], lines[at:]
        usual = sorted(other.size for other in lines[:at])[at // 2]
        apart = line.box.top - above.box.bottom > usual or line.size < 0.93 * above.size
        texts = [fold(other.text) for other in foot]
        notice = any(map(_NOTICE.search, texts))
        contact = any(map(_CONTACT.search, texts[:4]))
        small = all(other.size < 0.97 * usual for other in foot[:2])
        marked = any(other.words[0].raised for other in foot[:3])
        if (
            apart
            and not marked
            and (small or _is_address(texts[0]))
            and (notice or (contact and page.number == 1))
        ):
            return foot
    return []


def _is_address(text: str) -> bool:
    if regex.search(r"\b(?:may|shall|should|can|is|are)\b", text):
        return False
    return bool(
        _CONTACT.search(text) or _NOTICE.search(text) or regex.search(r"कार्यालय ?,|\b\d{3} ?\d{3}$", text)
    )
