"""Finds what is printed around a document's content: running heads, page numbers and letterheads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import regex
from rapidfuzz import fuzz

from index.language.folding import fold
from ingest.page import Page
from ingest.structure.headings import ANNEX, is_statement
from ingest.structure.layout import TextLine

# Running heads and feet lie within this share of the page's height from its edge, and this many lines.
_MARGIN = 0.13
_MARGIN_LINES = 3
# A running head keeps its place from page to page, to within this many points.
_MAX_DRIFT_POINTS = 6
# It is on at least this share of the pages between its first and its last.
_MIN_PAGE_SHARE = 0.4
_PAGE_NUMBER = regex.compile(
    r"[-\[(: ]*(?:\d{1,4}|[ivx]{1,6})[-\]): ]*"
    r"|(?:p ?a ?g ?e|पृ\S{1,6}|पान)[ .:|]*(?:no|क्र)?[ .:(]*\d+(?: ?\)| ?(?:of|/|पैकि) ?\d+)?"
    r"|\d+ ?(?:of|पैकि) ?\d+|\d+ ?\| ?p ?a ?g ?e|(?:contd|continued|p\.t\.o)[ .…/\d-]*|\.{2,}\d+/?-?"
)
_COUNTED = "\0"
# A printed web page keeps its menu and its copyright line, and a scanning app signs its work.
_WEB_FURNITURE = regex.compile(r"(?:[^|\d]{3,30} \| ){4}|©|Scanned (?:with|by) \S+(?: \S+)?$")
_RUNNING_NUMBER = regex.compile(r"शासन \S+(?: \S+)? ?क्र")
_CONTACT = regex.compile(
    r"\b(?:tel|telephone|phone|ph|fax|e-? ?mail)\b[^:\d]{0,12}[:\d]|फैक्स|दुरध्वनि|टेलिफोन|इ-?मेल|\w@\w"
    r"|\b(?:central|head|regd\.?|registered) office ?[,:]"
)
_NOTICE = regex.compile(r"never sends|\bचेतावनि|आसान है|प्रयोग बढा")
# A letterhead's foot starts no higher than this share of the page, and has at most this many lines.
_FOOT = 0.7
_MAX_FOOT_LINES = 13
# After a short letter it may float up this far, and is then known by opening with the address.
_FOOT_ADDRESS = 0.6
# A page number is further than this many times its size from the lines above and below it.
_CLEARANCE = 1.4
_ALIKE_PERCENT = 88


def page_furniture(pages: Sequence[Page], ordered: Sequence[list[TextLine]]) -> Iterator[TextLine]:
    """Letterheads, menus and page numbers, given each page's lines in reading order."""
    for page, lines in zip(pages, ordered, strict=True):
        yield from _letterhead_foot(page, lines)
        yield from _web_furniture(page, lines)
        yield from (line for line in (*lines[:2], *lines[-2:]) if _is_page_number(page, lines, line))
        if (
            page.number > 1
            and lines
            and _is_running_number(fold(lines[0].text))
            and lines[0] in _in_margins(page, lines)
        ):
            yield lines[0]


def letter_paper(
    pages: Sequence[Page], ordered: Sequence[list[TextLine]], head: Iterable[TextLine]
) -> Iterator[TextLine]:
    """The first page's `head` and foot where later pages bear them too, a little out of place or misread."""
    foot = _letterhead_foot(pages[0], ordered[0])
    texts = [fold(line.text) for line in (*head, *foot)]
    for page, lines in zip(pages[1:], ordered[1:], strict=True) if texts else ():
        for line in _in_margins(page, lines):
            if any(fuzz.ratio(fold(line.text), text) >= _ALIKE_PERCENT for text in texts):
                yield line


def _is_page_number(page: Page, lines: list[TextLine], line: TextLine) -> bool:
    """Whether a line is the page's number.

    A figure alone on its line may be the top of a cell, so it must stand clear of other text.
    """
    if (
        line.words[0].raised
        or not _PAGE_NUMBER.fullmatch(fold(line.text))
        or line not in _in_margins(page, lines)
    ):
        return False
    near = (other for other in lines if other is not line and other.box.left < line.box.right + line.size)
    crowded = any(
        abs(other.box.top - line.box.top) < _CLEARANCE * line.size and other.box.right > line.box.left
        for other in near
    )
    return not _in_table(page, line) and not (crowded and line.text.isdigit())


def _web_furniture(page: Page, lines: list[TextLine]) -> Iterator[TextLine]:
    """A printed web page's menu and copyright line, and the banner above the menu."""
    for index, line in enumerate(lines):
        if _WEB_FURNITURE.match(line.text):
            if line.box.top < _MARGIN * page.height:
                yield from lines[: index + 1]
            elif index >= len(lines) - 2:
                yield line


def _is_running_number(text: str) -> bool:
    return bool(_RUNNING_NUMBER.match(text)) and "/" in text and len(text.split()) <= 12


def _in_margins(page: Page, lines: list[TextLine]) -> list[TextLine]:
    by_height = sorted(lines, key=lambda line: line.box.top)
    top = [line for line in by_height[:_MARGIN_LINES] if line.box.top < _MARGIN * page.height]
    return top + [
        line for line in by_height[-_MARGIN_LINES:] if line.box.bottom > (1 - _MARGIN) * page.height
    ]


def running_lines(pages: Sequence[Page], ordered: Sequence[list[TextLine]]) -> Iterator[TextLine]:
    """The heads and feet that are printed on page after page."""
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
        placed = [line for line in lines if abs(line.box.top - usual) <= _MAX_DRIFT_POINTS]
        numbers = {line.page for line in placed}
        enough = len(numbers) >= (2 if len(pages) <= 3 else 3)
        if enough and len(numbers) >= _MIN_PAGE_SHARE * (max(numbers) - min(numbers) + 1):
            yield key, placed


def _wraps(above: TextLine, line: TextLine) -> bool:
    """Whether a line finishes the one above it.

    Footnotes that cite one circular end alike on page after page.
    """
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
    """Whether a line stands in a ruled table.

    A table's headings repeat too. The sides of a border round the page do not make a table.
    """
    middle = line.box.centre[1]
    return sum(
        rule.height > rule.width and rule.top < middle < rule.bottom for rule in page.rules
    ) > 2 and any(
        rule.top < middle < rule.bottom and rule.height > rule.width and 0.15 < rule.left / page.width < 0.85
        for rule in page.rules
    )


def _letterhead_foot(page: Page, lines: list[TextLine]) -> list[TextLine]:
    """The block of addresses and warnings that stands apart at the foot of an office's letter paper."""
    for index in range(max(1, len(lines) - _MAX_FOOT_LINES), len(lines)):
        line = lines[index]
        if line.box.top < (_FOOT_ADDRESS if _is_address(fold(line.text)) else _FOOT) * page.height:
            continue
        above, foot = lines[index - 1], lines[index:]
        usual = sorted(other.size for other in lines[:index])[index // 2]
        apart = line.box.top - above.box.bottom > usual or line.size < 0.93 * above.size
        texts = [fold(other.text) for other in foot]
        notice = any(map(_NOTICE.search, texts))
        contact = any(map(_CONTACT.search, texts[:4]))
        small = all(other.size < 0.97 * usual for other in foot[:2])
        marked = any(other.words[0].raised for other in foot[:3])
        if (
            apart
            and not marked
            and (notice or not any(map(is_statement, texts)))
            and (small or _is_address(texts[0]))
            and (notice or (contact and page.number == 1 and line.box.top >= _FOOT * page.height))
        ):
            return foot
    return []


def _is_address(text: str) -> bool:
    if regex.search(r"\b(?:may|shall|should|can|is|are)\b", text):
        return False
    return bool(
        _CONTACT.search(text)
        or _NOTICE.search(text)
        or regex.search(r"कार्?या\S{1,4}य ?,|\b\d{3} ?\d{3}$", text)
    )
