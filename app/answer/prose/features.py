"""What can be told of a candidate without a model. Calibration decides how much each signal counts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import regex

from app.answer.outcome import Quote
from app.answer.prose.conditions import Years, is_seasonal, years_in
from app.answer.prose.coverage import Terms, share, terms_of
from app.answer.prose.slabs import words_in_slab
from app.answer.question.concepts import Concept
from index.catalogue.passages import StoredPassage
from index.language.figures import Figure, holds_figure
from index.language.glossary import Glossary
from index.language.languages import Script
from index.language.ranges import Amount
from index.language.tokens import stemmed_word_list, words
from index.search.searchable import name_words

_NAMES = ("schemes", "products", "places", "pests", "crops")
_NUMBER = regex.compile(r"\d(?:[\d.,]*\d)?")


@dataclass(frozen=True)
class Wanted:
    """What a question looks for in the passages of one script."""

    script: Script
    # In the question's order.
    weights: Mapping[Concept, float]
    figure: Figure | None
    years: set[Years]
    amounts: Sequence[Amount]
    asked_in: Script
    day: date


def word_features(wanted: Wanted, quote: Quote, glossary: Glossary) -> dict[str, float]:
    passage, facts = quote.source.passage, quote.source.document.facts
    weights, script = wanted.weights, wanted.script
    text, headings, title = terms_of(quote.text), terms_of(passage.context), title_terms(quote.source)
    missing = _missing(wanted, quote.source)
    evidence = sum(weight * (1 - missing[concept]) for concept, weight in weights.items())
    # What is left to find once the title has named the subject.
    focus = {concept: weight * (1 - title.match(concept)) for concept, weight in weights.items()}
    label = next((cell.text for cell in passage.cells if any(map(str.isalpha, cell.text))), "")
    unmatched_number = any(concept.label[0].isdigit() and missing[concept] == 1 for concept in weights)

    def worst(concepts: Iterable[Concept]) -> float:
        return max((weights[concept] * missing[concept] for concept in concepts), default=0)

    return {
        "covered": evidence / sum(weights.values()),
        "covered_by_heading": share(focus, headings),
        "covered_by_text": share(focus, text),
        # A row whose name has further words may be for a narrower case.
        "label_asked": 1 - _unasked(weights, terms_of(label)),
        "title_unasked": _unasked(weights, title),
        "heading_unasked": _unasked(weights, headings),
        "term_missing": worst(concept for concept in weights if is_trade_term(concept, script)),
        "name_missing": worst(filter(is_name, weights)),
        "number_missing": float(unmatched_number),
        "figure_missing": float(not _has_figure(quote, wanted)),
        "seasonal": float(not wanted.years and is_seasonal(facts.title, glossary)),
        "lapsed": 0 if wanted.years else _lapsed(quote, wanted.day),
        "same_script": float(script == wanted.asked_in),
        "aside": float(not headings.places.keys().isdisjoint(stemmed_word_list("asides"))),
        "heading": float(passage.part == "heading"),
    }


def said_elsewhere(wanted: Wanted, source: StoredPassage, others: Sequence[StoredPassage]) -> float:
    """The weightiest word that a passage lacks and its document has elsewhere, so may go without saying."""
    texts = [own_terms(other) for other in others if other.document.id == source.document.id]
    lacking = _missing(wanted, source)
    return max(
        wanted.weights[c] * missing * text.match(c) for c, missing in lacking.items() for text in texts
    )


def lacks_subject(wanted: Wanted, source: StoredPassage) -> bool:
    """Whether it lacks a weighty trade term. Advice seldom calls itself a "treatment", so that is none."""
    lacking = (c for c, missing in _missing(wanted, source).items() if wanted.weights[c] * missing > 1 / 2)
    return any(is_trade_term(c, wanted.script) and not c.is_among("remedy-talk") for c in lacking)


def is_name(concept: Concept) -> bool:
    return any(map(concept.named, _NAMES))


def is_trade_term(concept: Concept, script: Script) -> bool:
    """Whether the glossary would find it in a passage of that script, and it is no everyday word."""
    return bool(concept.entries) and concept.can_be_said_in(script) and not concept.named("everyday")


def _missing(wanted: Wanted, source: StoredPassage) -> dict[Concept, float]:
    """For each concept, 1 if neither the passage nor its surroundings speak of it, nor its slab holds it."""
    held = words_in_slab(wanted.amounts, source)
    texts = (source.passage.text, source.passage.context, source.document.facts.addressees)
    shown = (*map(terms_of, texts), title_terms(source))
    return {c: 1 - max(held.issuperset(c.said), *(part.match(c) for part in shown)) for c in wanted.weights}


def title_terms(source: StoredPassage) -> Terms:
    title = source.document.facts.title
    return terms_of(f"{title}\n{name_words(source.document.file, title)}")


def own_terms(source: StoredPassage) -> Terms:
    return terms_of(f"{source.passage.context}\n{source.passage.text}")


def _lapsed(quote: Quote, day: date) -> float:
    """How long ago the last financial year that a quote is about ended."""
    text = f"{quote.source.document.facts.title}\n{quote.source.passage.context}\n{quote.text}"
    ended = [last for first, last in years_in(text) if first != last]
    return math.log(max(1, day.year - max(ended))) if ended else 0


def _has_figure(quote: Quote, wanted: Wanted) -> bool:
    """Of the kind asked for, and not one that the question itself gave."""
    if not wanted.figure:
        return True
    text = quote.text
    if quote.source.passage.part == "heading" and wanted.figure != "date":
        text = quote.source.document.facts.title  # Its number is not the figure that anyone asks for.
    given = {word for concept in wanted.weights for word in concept.said}
    rest = _NUMBER.sub(lambda number: "" if given.issuperset(words(number[0])) else number[0], text)
    # A row's unit is often in its heading or above the table.
    kind = "number" if quote.source.passage.kind == "row" else wanted.figure
    return holds_figure(text if kind == "date" else rest, kind)


def _unasked(concepts: Iterable[Concept], text: Terms) -> float:
    """The share of a title's words that the question lacks: a narrower subject than was asked about."""
    asked = {at for concept in concepts for at in text.where(concept)}
    return 1 - len(asked) / max(1, sum(map(len, text.places.values())))
