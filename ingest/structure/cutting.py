"""Chooses where a run of paragraphs is cut into passages.

Every possible cut has a cost, and so has a passage that is very short or very long. The cheapest set of cuts
is found by dynamic programming, in time linear in the text since a passage has a greatest length.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from index.language.sentences import sentence_spans
from index.reading import MAX_TEXT
from ingest.page import Word
from ingest.structure.entry import OutlineEntry, qualifies

# What it costs to cut before each kind of piece. A numbered paragraph is better off alone, unless a crumb.
_NUMBERED = -2.2
_PARAGRAPH = -0.4
_LIST_ITEM = 0.7
_SENTENCE = 1.6
_SHORT_ITEM = 2.4
_PROVISO = 5.0
_AFTER_LEAD_IN = 5.0
_CLAUSE = 8.0
_WORD = 20.0
# A passage that starts inside a list and runs on past its end would be shown under the wrong lead-in.
_LEAVING_LIST = 2.5
# Lengths between these cost nothing, and the costs at no length and at the greatest length.
_SHORT, _LONG = 300, 650
_EMPTY, _FULL = 4.5, 2.2

_CLAUSE_ENDS = (
    (_CLAUSE / 2, regex.compile(r"(?<=[;:]) ")),
    (_CLAUSE, regex.compile(r"(?<=\D,|असून|असल्याने|असल्यास) ")),
    (_WORD, regex.compile(r" ")),
    (_WORD, regex.compile(r".{300}\K")),
)


@dataclass(frozen=True, slots=True)
class TextPiece:
    """A stretch of a paragraph that is never cut: a sentence, or a clause of an overlong one."""

    entry: OutlineEntry
    start: int
    end: int
    spans: Sequence[tuple[int, int, Word]]
    cost: float


def cut(entries: Sequence[OutlineEntry]) -> list[list[TextPiece]]:
    """Cuts paragraphs into passages, each given as its pieces."""
    pieces = [
        piece for before, entry in pairwise([None, *entries]) if entry for piece in _pieces(before, entry)
    ]
    depths = [len(piece.entry.ancestors) for piece in pieces]
    best: list[tuple[float, int]] = [(0, 0)]
    for end in range(1, len(pieces) + 1):
        options: list[tuple[float, int]] = []
        length, shallowest = -1, depths[end - 1]
        for start in range(end - 1, -1, -1):
            piece = pieces[start]
            length += piece.end - piece.start + 1
            shallowest = min(shallowest, depths[start])
            if options and (
                length > MAX_TEXT or pieces[end - 1].spans[-1][2].page > piece.spans[0][2].page + 1
            ):
                break
            leaving = _LEAVING_LIST if shallowest < depths[start] else 0
            options.append((best[start][0] + piece.cost + leaving + _length_cost(length), start))
        best.append(min(options))
    passages = []
    end = len(pieces)
    while end:
        passages.append(pieces[best[end][1] : end])
        end = best[end][1]
    return passages[::-1]


def _length_cost(length: int) -> float:
    if length < _SHORT:
        return _EMPTY * (1 - length / _SHORT) ** 2
    return _FULL * (max(0, length - _LONG) / (MAX_TEXT - _LONG)) ** 2


def _opening_cost(before: OutlineEntry | None, entry: OutlineEntry) -> float:
    if qualifies(entry.text):
        return _PROVISO
    if before and before is entry.parent and (before.leads_in or not before.text.endswith((".", "।"))):
        return _AFTER_LEAD_IN
    if entry.part == "footnote":
        return 2 * _NUMBERED
    if not entry.marker:
        return _AFTER_LEAD_IN if before and before.text.endswith((":", ":-")) else _PARAGRAPH
    parent = entry.parent
    listed = parent is not None and (parent.lists_references if parent.is_heading else parent.leads_in)
    clause = not entry.text.endswith((".", "।", ":", "-")) or len(entry.text) < _SHORT / 4
    if len(entry.marker.path) > 1 or (
        entry.marker.path and not listed and (entry.has_children or not clause)
    ):
        return _NUMBERED
    if len(entry.text) < _SHORT / 2 and not entry.has_children:
        return _SHORT_ITEM
    return _LIST_ITEM if listed or entry.marker.is_bullet else _PARAGRAPH


def _pieces(before: OutlineEntry | None, entry: OutlineEntry) -> Iterator[TextPiece]:
    starts = [start for start, _, _ in entry.spans]
    for start, end in sentence_spans(entry.text):
        if start:
            cost = _PROVISO if qualifies(entry.text[start:end]) else _SENTENCE
        else:
            cost = _opening_cost(before, entry)
        yield from _clauses(entry, starts, (start, end), cost, 0)


def _clauses(
    entry: OutlineEntry, starts: list[int], span: tuple[int, int], cost: float, tried: int
) -> Iterator[TextPiece]:
    start, end = span
    spans = entry.spans[bisect_right(starts, start) - 1 : bisect_left(starts, end)]
    if tried == len(_CLAUSE_ENDS) or (end - start <= MAX_TEXT and spans[-1][2].page <= spans[0][2].page + 1):
        yield TextPiece(entry, start, end, spans, cost)
        return
    inner_cost, pattern = _CLAUSE_ENDS[tried]
    for gap in pattern.finditer(entry.text, start, end - 1):
        yield from _clauses(entry, starts, (start, gap.start()), cost, tried + 1)
        start, cost = gap.end(), inner_cost
    yield from _clauses(entry, starts, (start, end), cost, tried + 1)
