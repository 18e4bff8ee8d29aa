"""Says what a reading left out or is unsure of. It is the net for faults that nobody has met yet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import get_args

import regex

from index.reading import Facts, Passage, ReadingWarning, WarningKind
from ingest.blocks import Row
from ingest.devanagari.script import UNKNOWN
from ingest.facts.opening import Opening
from ingest.facts.roles import gives_amount, is_prose
from ingest.page import Page
from ingest.structure.context import clipped
from ingest.structure.layout import TextLine

_TERM = regex.compile(r"[\p{L}\p{M}]{2,}|\d+")
_MAX_EXAMPLES = 3
_MAX_EXAMPLE_CHARS = 80
# Fewer lost words than this in a line are a label or a stray mark, unless they give an amount.
_MIN_LOST_WORDS = 4
# One word is enough if it is this long, and nowhere in the passages.
_MIN_LOST_LETTERS = 4
# In points.
_SAME_START = 2
# In ems: lines that share more of their height are level with each other.
_LEVEL = -0.3
_MAX_MARKER_CHARS = 8
# A line with more wide gaps is justified prose.
_MAX_GAPS = 3


def with_one_of_each(warnings: Iterable[ReadingWarning]) -> tuple[ReadingWarning, ...]:
    """Merges the warnings of each kind, and puts the gravest first."""
    kinds: dict[WarningKind, list[ReadingWarning]] = defaultdict(list)
    for warning in warnings:
        kinds[warning.kind].append(warning)
    return tuple(_merged(kind, kinds[kind]) for kind in get_args(WarningKind) if kind in kinds)


def _merged(kind: WarningKind, warnings: list[ReadingWarning]) -> ReadingWarning:
    pages = sorted({page for warning in warnings for page in warning.pages})
    examples = list(dict.fromkeys(text for warning in warnings for text in warning.examples if text))
    shown = (clipped(text, _MAX_EXAMPLE_CHARS) for text in examples[:_MAX_EXAMPLES])
    return ReadingWarning(kind, tuple(pages), tuple(shown))


def lost_lines(
    lines: Iterable[TextLine], passed_over: Iterable[TextLine], passages: Sequence[Passage], *, paged: bool
) -> Iterator[ReadingWarning]:
    """The printed lines that reached no passage.

    Those `passed_over` on purpose, such as a letterhead or a list of copies, count only if they state a rule.
    """
    inherited = {term for passage in passages for term in _TERM.findall(passage.context)}
    quoted: dict[int, set[str]] = defaultdict(set)
    for passage in passages:
        # A merged cell or a column heading is printed on one page and quoted on others.
        reach = range(passage.page - 1, passage.last_page + 2)
        for page in reach:
            quoted[page].update(_TERM.findall(passage.text))
    anywhere = " ".join(inherited.union(*quoted.values())).casefold()
    excused = {id(word) for line in passed_over for word in line.words}
    for line in lines:
        terms = _TERM.findall(line.text)
        if _numbers_columns(terms):
            continue
        lost = [term for term in terms if term not in quoted[line.page] and term not in inherited]
        if not lost:
            continue
        wanted = not all(id(word) in excused for word in line.words)
        if wanted and any(
            len(term) >= _MIN_LOST_LETTERS and term.casefold() not in anywhere for term in lost
        ):
            matters = True
        elif gives_amount(line.text):
            matters = len(lost) > 1 and any(map(str.isdigit, lost))
        else:
            matters = (wanted or is_prose(line)) and len(lost) >= max(_MIN_LOST_WORDS, len(terms) / 3)
        if matters:
            yield ReadingWarning("left_out", (line.page,) * paged, (line.text,))


def _numbers_columns(terms: list[str]) -> bool:
    return [int(term) if term.isdecimal() else 0 for term in terms] == list(range(1, len(terms) + 1))


def page_warnings(page: Page) -> Iterator[ReadingWarning]:
    yield from page.warnings
    if page.method == "ocr":
        yield ReadingWarning("ocr", (page.number,))
    for note in page.notes:
        yield ReadingWarning("note", (page.number,), (" ".join(word.text for word in note),))


def unreadable_lines(lines: Iterable[TextLine], opening: Opening, *, paged: bool) -> Iterator[ReadingWarning]:
    """The lines with a gap in them, and a number or date of issue that OCR is unsure of."""
    identifying = {id(word) for line, _ in opening.identities for word in line.words}
    for line in lines:
        if any(UNKNOWN in word.text or (word.unchecked and id(word) in identifying) for word in line.words):
            text = " ".join(word.text for word in line.words).replace(UNKNOWN, "…")
            yield ReadingWarning("unreadable", (line.page,) * paged, (text,) * any(map(str.isalnum, text)))


def passage_warnings(passages: Iterable[Passage], *, paged: bool) -> Iterator[ReadingWarning]:
    """Rows with several figures that stand under no heading."""
    for passage in passages:
        bare = [cell for cell in passage.cells[1:] if not cell.heading and cell.text[0].isdigit()]
        if len(bare) > 1:
            yield ReadingWarning("columns", (passage.page,) * paged, (passage.text,))


def mingled_lines(flow: Iterable[TextLine | Row]) -> Iterator[ReadingWarning]:
    """Lines of text that stand side by side, and were read as neither columns nor a table."""
    lines = [item if isinstance(item, TextLine) and not item.whole else None for item in flow]
    starts = [_column_starts(line) if line else [] for line in lines]
    for (above, line), (ours, theirs) in zip(pairwise(lines), pairwise(starts), strict=True):
        if not (above and line and line.size and above.page == line.page):
            continue
        if min(len(above.words), len(line.words)) < 2:
            continue
        gap = (line.box.top - above.box.bottom) / line.size
        aligned = gap < 1 and any(abs(one - other) < _SAME_START for one in ours for other in theirs)
        beside = gap < _LEVEL and (above.box.right < line.box.left or line.box.right < above.box.left)
        if aligned or beside:
            yield ReadingWarning("columns", (line.page,), (above.text,))


def _column_starts(line: TextLine) -> list[float]:
    """Where its text goes on after a wide gap, other than after its number or bullet."""
    first, *rest = line.segments(gap=1)
    numbered = len(first) == 1 and len(first[0].text) <= _MAX_MARKER_CHARS
    return [words[0].box.left for words in rest[numbered:]] if len(rest) <= _MAX_GAPS else []


def fact_warnings(facts: Facts, *, sure_of_title: bool) -> Iterator[ReadingWarning]:
    if not sure_of_title:
        yield ReadingWarning("title")
    if facts.date is None:
        yield ReadingWarning("no_date")
