"""Makes a passage a whole answer: with the rest of its list or small table, and a rule with its exceptions.

A passage is never trimmed, since that can part a value from its label or from its alternatives.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

import regex

from app.answer.outcome import Quote
from app.answer.scoped_search import ScopedSearch
from index.catalogue.passages import StoredPassage
from index.language.tokens import words
from index.language.word_lists import folded_word_list
from index.reading import Passage
from index.search.dose_rows import dose_row

# In characters: what someone can take in at a counter, and what fits on a slip.
MAX_ANSWER = 2400
# A longer table is a schedule of unrelated charges, which the asked row does not need.
_MAX_TABLE_ROWS = 10
# Nothing shows where a list without markers ends, so it is followed through this many short passages.
_UNMARKED_PASSAGES = 3
_SHORT_PASSAGE = 450
# How many passages either side are looked at.
_REACH = 12

_MARKER = regex.compile(
    r"\s*(?:(?P<bullet>[•▪●○◦➢✓*-])|(?P<open>\(?)(?P<count>\d+(?:\.\d+)*|[ivx]+|[IVX]+|\p{L}\p{M}?)(?P<close>[.)]))\s"
)
_FIRST_COUNTS = frozenset(("1", "१", "a", "A", "i", "I", "अ", "क"))
_OPEN_ENDED = regex.compile(
    r"(?:[:ः;,?–—-]|\b(?:and|or|under|follows|below|(?:खालीलप्रमाणे|पुढीलप्रमाणे|निम्न\w*)\b.{0,30})[.।]?)\s*$"
)
_UNMARKED_LEAD_IN = regex.compile(rf"[:ः]-?\n(?!{_MARKER.pattern})")


def whole_answers(quotes: Iterable[Quote], scoped_search: ScopedSearch) -> list[Quote]:
    return [part for quote in quotes for part in whole_answer(quote, scoped_search)]


def whole_answer(quote: Quote, scoped_search: ScopedSearch, leaving_out: Collection[int] = ()) -> list[Quote]:
    """The quote's passage with those that belong to it. The first takes its role, and the rest continue it.

    Prose comes in printed order. A row comes first, and then the rest of its table.
    """
    source = quote.source
    if source.passage.part in ("heading", "footnote") or dose_row(source.passage):
        return [quote]
    around = range(source.id - _REACH, source.id + _REACH + 1)
    fetched = scoped_search.fetch(n for n in around if n in source.document.passages and n not in leaving_out)
    # A dose is only ever given by the look-up.
    near = {stored.id: stored for stored in fetched if not dose_row(stored.passage)}
    first, *rest = _table(source, near) if source.passage.kind == "row" else _prose(source, near)
    opening = replace(Quote.whole(first), role=quote.role, caution=quote.caution)
    return [opening, *(replace(Quote.whole(stored), role="continues") for stored in rest)]


def _table(row: StoredPassage, near: Mapping[int, StoredPassage]) -> list[StoredPassage]:
    """The row and the others of its table, if that is small."""
    before, after = (list(_run(row, near, step, _in_one_table)) for step in (-1, 1))
    rows = [row, *reversed(before), *after]
    return rows if len(rows) <= _MAX_TABLE_ROWS and _length(rows) <= MAX_ANSWER else [row]


def _prose(source: StoredPassage, near: Mapping[int, StoredPassage]) -> list[StoredPassage]:
    """As much as fits of what it leans on and what follows from it, the nearest first."""
    listed = _unmarked_list(source, near) or [source]
    before = [*(s for s in listed if s.id < source.id), *_run(listed[0], near, -1, _belong_together)]
    after = [*(s for s in listed if s.id > source.id), *_run(listed[-1], near, 1, _belong_together)]
    taken = [source]
    for pair in zip_longest(before, after):
        for stored in filter(None, pair):
            adjacent = any(abs(stored.id - other.id) == 1 for other in taken)
            if adjacent and _length([*taken, stored]) <= MAX_ANSWER:
                taken.append(stored)
    return sorted(taken, key=lambda stored: stored.id)


def _unmarked_list(source: StoredPassage, near: Mapping[int, StoredPassage]) -> list[StoredPassage]:
    """The passages of a list whose bullets were pictures, if it opens in `source` or just before."""
    for opening in filter(None, (source, near.get(source.id - 1))):
        if _UNMARKED_LEAD_IN.search(opening.passage.text):
            items = list(islice(_run(opening, near, 1, _may_be_more_items), _UNMARKED_PASSAGES))
            return [opening, *items] if opening is source or items else []
    return []


def _may_be_more_items(earlier: Passage, later: Passage) -> bool:
    opening = later.text.partition("\n")[0]
    return (
        (later.kind, later.part, later.context) == ("prose", earlier.part, earlier.context)
        and len(later.text) <= _SHORT_PASSAGE
        and not (_MARKER.match(opening) or opening.endswith(":"))
    )


def _run(
    start: StoredPassage,
    near: Mapping[int, StoredPassage],
    step: int,
    joined: Callable[[Passage, Passage], bool],
) -> Iterator[StoredPassage]:
    """The passages from `start` in one direction, for as long as each is joined to the last."""
    last = start
    while stored := near.get(last.id + step):
        earlier, later = (last, stored) if step > 0 else (stored, last)
        if not joined(earlier.passage, later.passage):
            return
        yield stored
        last = stored


def _length(passages: Sequence[StoredPassage]) -> int:
    return sum(len(stored.passage.text) + 1 for stored in passages)


def _in_one_table(earlier: Passage, later: Passage) -> bool:
    if earlier.kind != "row" or later.kind != "row" or earlier.context != later.context:
        return False
    # An empty cell is left out of its row, so one row's columns may be only some of the other's.
    ours, theirs = ({cell.heading for cell in row.cells} for row in (earlier, later))
    return ours <= theirs or theirs <= ours


def _belong_together(earlier: Passage, later: Passage) -> bool:
    """Whether the later passage cannot be read without the earlier, or the earlier without it."""
    if earlier.part != later.part:
        return False
    if earlier.kind == "row":
        return _in_one_table(earlier, later)
    if _OPEN_ENDED.search(earlier.text) or _is_proviso(later.text):
        return True
    same_section = later.context.startswith(earlier.context) or earlier.context.startswith(later.context)
    return (
        later.kind == "prose" and same_section and (_runs_on(later.text) or _continues_list(earlier, later))
    )


def _continues_list(earlier: Passage, later: Passage) -> bool:
    """Whether the later passage opens with a further item of a list that the earlier has begun."""
    marker = _MARKER.match(later.text)
    if not marker or marker["count"] in _FIRST_COUNTS:
        return False
    # Numbered paragraphs are rules of their own, unless a sentence or a heading introduces them.
    introduced = later.context and "." not in (marker["count"] or "")
    if not introduced and marker["close"] == "." and marker["count"][0].isdigit():
        return False
    return _style(marker) in {_style(m) for line in earlier.text.split("\n") if (m := _MARKER.match(line))}


def _style(marker: regex.Match[str]) -> tuple[object, ...]:
    """The same for "(a)" and "(b)", and another for "3."."""
    return marker["bullet"], marker["open"], marker["close"], (marker["count"] or " ")[0].isdigit()


def _is_proviso(text: str) -> bool:
    """Whether it opens as an exception to what stands before it."""
    return _opens_with(text, "provisos")


def _runs_on(text: str) -> bool:
    """Whether it opens with a word such as "these" or "otherwise", and is no new numbered paragraph."""
    return not _MARKER.match(text) and _opens_with(text, "runs-on")


def _opens_with(text: str, word_list: str) -> bool:
    marker = _MARKER.match(text)
    opening = text[marker.end() if marker else 0 :][:40]
    return not folded_word_list(word_list).isdisjoint(words(opening)[:1])
