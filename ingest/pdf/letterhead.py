"""Finds the lines that an English page can do without, should they be unreadable."""

from collections.abc import Callable
from statistics import median

from ingest.page import Box
from ingest.pdf.draft import DraftPage
from ingest.pdf.legacy import looks_english
from ingest.pdf.lines import DrawnWord

# Shares of the page's height. A first page has the tall letterhead; later ones a running head.
_FIRST_HEAD, _FIRST_FOOT = 0.22, 0.2
_MARGIN = 0.14
# Of a page's words. A short letter under a bilingual letterhead is still over half English.
_ENGLISH_SHARE = 0.5
# Of the size of the text above it.
_SMALL_PRINT = 0.85


def body_of(draft: DraftPage) -> Box:
    """The page without its head and foot."""
    head, foot = (_FIRST_HEAD, _FIRST_FOOT) if draft.pdf_page.number == 1 else (_MARGIN, _MARGIN)
    page = draft.box
    return Box(0, page.height * head, page.width, page.height * (1 - foot))


def letterhead_lines(draft: DraftPage, believes: Callable[[DrawnWord], bool]) -> set[int]:
    """The places in the draft of the lines at the head and foot of an English page."""
    body = body_of(draft)
    outside = {
        index for index, line in enumerate(draft.lines) if not body.holds(*line.words[0].word.box.centre)
    }
    if draft.pdf_page.number == 1:
        outside |= _small_print_below(draft, body)
    inside = [drawn for index, line in enumerate(draft.lines) if index not in outside for drawn in line.words]
    words = [drawn for drawn in inside if not believes(drawn) or any(map(str.isalpha, drawn.word.text))]
    english = sum(believes(drawn) and looks_english(drawn.word.text) for drawn in words)
    return outside if english > len(words) * _ENGLISH_SHARE else set()


def _small_print_below(draft: DraftPage, body: Box) -> set[int]:
    """The indexes of the lines of small print below the page's text.

    The foot of a short letter may stand just under its signature.
    """
    words = [drawn.word for line in draft.lines for drawn in line.words]
    upper = [word.size for word in words if body.top < word.box.top < draft.box.height / 2]
    if not upper:
        return set()
    usual = median(upper) * _SMALL_PRINT
    end = max(word.box.bottom for word in words if word.size > usual and word.box.top < body.bottom)
    return {index for index, line in enumerate(draft.lines) if line.box.top > end}
