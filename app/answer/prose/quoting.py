"""Chooses the shortest run of whole sentences that answers, with whatever qualifies it."""

import math
from collections.abc import Mapping

import regex

from app.answer.outcome import Quote
from app.answer.prose.coverage import terms_of
from app.answer.question.concepts import Concept
from index.catalogue.passages import StoredPassage
from index.language.figures import Figure, holds_figure
from index.language.sentences import sentence_spans
from index.language.tokens import words
from index.language.word_lists import folded_word_list

# The share of what the whole passage says of the question that the quote must keep.
_KEPT = 0.9
# A concept that the title or headings already name says little about which sentence answers.
_INHERITED = 0.3
# A quote shorter than this takes in more of its paragraph: the answer is often beside the topic's words.
_SHORT = 300
_MARKER = regex.compile(r"\s*(?:[•▪*-]|\(?(?:[\d.]+|[ivx]+|\p{L}\p{M}?)[.)]|\d+(?:\.\d+)+)\s")
_OPEN_ENDED = regex.compile(
    r"(?:[:;,–—-]|\b(?:and|or|under|follows|below|खालीलप्रमाणे\b.{0,30}|पुढीलप्रमाणे\b.{0,30})\.?)\s*$"
)


def choose_quote(source: StoredPassage, weights: Mapping[Concept, float], figure: Figure | None) -> Quote:
    passage = source.passage
    text = passage.text
    spans = sentence_spans(text)
    if passage.kind == "row" or passage.part == "heading" or len(spans) < 2:
        return Quote.whole(source)
    inherited = terms_of(f"{source.document.facts.title}\n{passage.context}")
    weights = {c: weight * (_INHERITED if inherited.match(c) else 1) for c, weight in weights.items()}
    sentences = [text[start:end] for start, end in spans]
    gains = [[weight * terms_of(s).match(c) for c, weight in weights.items()] for s in sentences]
    figured = [bool(figure and holds_figure(sentence, figure)) for sentence in sentences]

    def gain(first: int, last: int) -> float:
        return math.fsum(map(max, zip(*gains[first : last + 1], strict=True)))

    enough = _KEPT * gain(0, len(spans) - 1)
    if not enough:
        return Quote.whole(source)
    runs = [
        (first, last)
        for first in range(len(spans))
        for last in range(first, len(spans))
        if gain(first, last) >= enough and any(figured[first : last + 1]) == any(figured)
    ]
    # Where separate runs answer alike, nothing here can choose between them, so the quote holds them all.
    least = [run for run in runs if not any(run != (a, b) and run[0] <= a and b <= run[1] for a, b in runs)]
    first, last = _completed(text, spans, least[0][0], least[-1][1])
    return Quote(source, spans[first][0], spans[last][1])


def _completed(text: str, spans: list[tuple[int, int]], first: int, last: int) -> tuple[int, int]:
    def sentence(at: int) -> str:
        return text[spans[at][0] : spans[at][1]]

    def same_paragraph(at: int) -> bool:
        return "\n" not in text[spans[at - 1][1] : spans[at][0]]

    def short() -> bool:
        return spans[last][1] - spans[first][0] < _SHORT

    while first and (
        _runs_on(sentence(first))
        or _OPEN_ENDED.search(sentence(first - 1))
        or (same_paragraph(first) and short())
    ):
        first -= 1
    item = None
    while last + 1 < len(spans):
        following = sentence(last + 1)
        opened = bool(_OPEN_ENDED.search(sentence(last)))
        listing = opened or (item is not None and item == _marker_style(following))
        item = (item or _marker_style(following)) if listing else item
        if not (listing or _runs_on(following) or (same_paragraph(last + 1) and short())):
            break
        last += 1
    return first, last


def _marker_style(sentence: str) -> str | None:
    """The same for "(a)" and "(b)", and another for "3."."""
    marker = _MARKER.match(sentence)
    return regex.sub(r"\d+", "1", regex.sub(r"[\p{L}\p{M}]+", "a", marker[0].strip())) if marker else None


def is_proviso(sentence: str) -> bool:
    return _opens_with(sentence, "provisos")


def _runs_on(sentence: str) -> bool:
    return is_proviso(sentence) or _opens_with(sentence, "runs-on")


def _opens_with(sentence: str, word_list: str) -> bool:
    opening = sentence[marker.end() :] if (marker := _MARKER.match(sentence)) else sentence
    return not folded_word_list(word_list).isdisjoint(words(opening[:40])[:1])
