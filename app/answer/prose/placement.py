"""Signals of where a passage stands: in how old a document, and in which part of it."""

import math
from datetime import date

from app.answer.outcome import Quote
from app.answer.prose.conditions import years_in
from app.answer.prose.coverage import terms_of
from app.answer.prose.quoting import is_proviso
from index.language.tokens import stemmed_word_list

# An undated document is taken to be this many years old.
_UNDATED_AGE = 4
_USUAL_LENGTH = 300


def placement_features(quote: Quote, day: date) -> dict[str, float]:
    passage, facts = quote.source.passage, quote.source.document.facts
    headings = terms_of(passage.context).places.keys()
    return {
        "age": math.log1p(max(0, (day - facts.date).days / 365) if facts.date else _UNDATED_AGE),
        # A rule comes before its exceptions and procedures.
        "depth": math.log(passage.page),
        "annex": float(not headings.isdisjoint(stemmed_word_list("annexes"))),
        "aside": float(not headings.isdisjoint(stemmed_word_list("asides"))),
        "lead_in": float(quote.text.endswith((":", "-", "–"))),
        "proviso_alone": float(any(map(is_proviso, (quote.text, *(cell.text for cell in passage.cells))))),
        "length": math.log(max(len(quote.text), _USUAL_LENGTH / 10) / _USUAL_LENGTH),
        "row": float(passage.kind == "row"),
        **{part: float(passage.part == part) for part in ("heading", "preamble", "footnote")},
    }


def lapsed(quote: Quote, day: date) -> float:
    """How long ago the last financial year that a quote is about ended."""
    text = f"{quote.source.document.facts.title}\n{quote.source.passage.context}\n{quote.text}"
    ended = [last for first, last in years_in(text) if first != last]
    return math.log(max(1, day.year - max(ended))) if ended else 0
