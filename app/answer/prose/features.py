"""What can be told of a candidate without a model. Calibration decides how much each signal counts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

import regex

from app.answer.outcome import Quote
from app.answer.prose.conditions import Years, is_seasonal, names_another, years_in
from app.answer.prose.coverage import Terms, share, terms_of
from app.answer.prose.placement import lapsed, placement_features
from app.answer.question.concepts import Concept
from index.language.addressees import lenders_in
from index.language.figures import Figure, holds_figure
from index.language.glossary import Glossary
from index.language.languages import Script
from index.language.sentences import sentence_spans
from index.language.tokens import stemmed_word_list, words
from index.language.word_lists import folded_word_list
from index.reading import Cell

# Terms this far apart, or closer, are taken to belong together.
_NEAR = 3
_NAMES = ("schemes", "products", "places", "pests", "crops")
_TERM_WORDS = 7
# The weight from which a concept is more than an everyday word.
_TELLING = 0.3
_NUMBER = regex.compile(r"\d(?:[\d.,]*\d)?")
# A question that names no kind of lender is taken to be about these.
_USUAL_LENDER = "commercial"


@dataclass(frozen=True)
class Wanted:
    """What a question looks for in the passages of one script."""

    script: Script
    # In the question's order.
    weights: Mapping[Concept, float]
    figure: Figure | None
    definition: bool
    years: set[Years]
    lenders: frozenset[str]
    asked_in: Script
    day: date


def word_features(wanted: Wanted, quote: Quote, glossary: Glossary) -> dict[str, float]:
    passage, facts = quote.source.passage, quote.source.document.facts
    weights, script = wanted.weights, wanted.script
    text, headings, title = terms_of(quote.text), terms_of(passage.context), terms_of(facts.title)
    everything = (text, headings, title, terms_of(facts.addressees))
    missing = {concept: 1 - max(part.match(concept) for part in everything) for concept in weights}
    evidence = sum(weight * (1 - missing[concept]) for concept, weight in weights.items())
    # What is left to find once the title has named the subject.
    focus = {concept: weight * (1 - title.match(concept)) for concept, weight in weights.items()}
    sentences = [quote.text[start:end] for start, end in sentence_spans(quote.text)]
    by_sentence = {sentence: share(focus, terms_of(sentence), headings) for sentence in sentences}
    best = max(by_sentence.values(), default=0)
    figured = [covered for sentence, covered in by_sentence.items() if _has_figure(sentence, quote, wanted)]
    lenders = lenders_in(facts.title)
    sayable = [concept for concept in weights if concept.can_be_said_in(script)]
    technical = [concept for concept in sayable if not concept.named("everyday")]

    def worst(concepts: Iterable[Concept]) -> float:
        return max((weights[concept] * missing[concept] for concept in concepts), default=0)

    return {
        "covered": evidence / sum(weights.values()),
        "covered_by_title": share(weights, title),
        "covered_by_heading": share(focus, headings),
        "covered_by_text": share(focus, text),
        "covered_by_sentence": best,
        "left_over": sum(weight * missing[concept] for concept, weight in focus.items()),
        "words_missing": sum(weight > _TELLING and missing[c] > 1 / 2 for c, weight in weights.items()),
        "evidence": math.log1p(evidence),
        "together": _together(weights, terms_of(f"{passage.context}\n{quote.text}")),
        "title_unasked": _unasked(weights, title),
        "heading_unasked": _unasked(weights, headings),
        "term_missing": worst(concept for concept in technical if concept.entries),
        "word_missing": worst(concept for concept in technical if not concept.entries),
        "name_missing": worst(concept for concept in weights if any(map(concept.named, _NAMES))),
        "number_missing": worst(concept for concept in weights if concept.said[0][0].isdigit()),
        "figure_missing": float(not figured),
        "figure_elsewhere": best - max(figured, default=0),
        "untranslated": 1 - len(sayable) / len(weights),
        "scheme_in_title": max(
            (max(title.match(c), headings.match(c)) for c in weights if c.named("schemes")), default=0
        ),
        "year_in_title": float(not wanted.years.isdisjoint(years_in(facts.title))),
        "other_scheme": float(names_another(weights, "schemes", quote.source, glossary)),
        "seasonal": float(not wanted.years and is_seasonal(facts.title, glossary)),
        "lapsed": 0 if wanted.years else lapsed(quote, wanted.day),
        "lender_unasked": float(bool(lenders and not wanted.lenders and _USUAL_LENDER not in lenders)),
        "defines": _defines(weights, quote.text) if wanted.definition else 0,
        "same_script": float(script == wanted.asked_in),
        **_row_features(focus, passage.cells),
        **placement_features(quote, wanted.day),
    }


def _row_features(focus: Mapping[Concept, float], cells: Sequence[Cell]) -> dict[str, float]:
    """The rows of a table share their headings, so only their own words tell which one is meant."""
    names = [terms_of(cell.text) for cell in cells if any(map(str.isalpha, cell.text))]
    totals = stemmed_word_list("table-totals")
    return {
        "covered_by_cells": share(focus, *names) if names else 0,
        "cell_asked": max((1 - _unasked(focus, name) for name in names), default=0),
        "total": float(any(not totals.isdisjoint(name.places) for name in names)),
    }


def _defines(weights: Mapping[Concept, float], text: str) -> float:
    """How much of the question stands just before a word such as "means"."""
    said = words(text)
    before = (
        said[max(0, at - _TERM_WORDS) : at]
        for at, word in enumerate(said)
        if word in folded_word_list("defining")
    )
    return max((share(weights, Terms(" ".join(term))) for term in before), default=0)


def _has_figure(text: str, quote: Quote, wanted: Wanted) -> bool:
    """Of the kind asked for, and not one that the question itself gave."""
    if not wanted.figure:
        return True
    if quote.source.passage.part == "heading":  # Its number and date are not what anyone asks for.
        text = quote.source.document.facts.title if wanted.figure != "date" else text
    given = {word for concept in wanted.weights for word in concept.said}
    rest = _NUMBER.sub(lambda number: "" if given.issuperset(words(number[0])) else number[0], text)
    # A row's unit is often in its heading or above the table.
    kind = "number" if quote.source.passage.kind == "row" else wanted.figure
    return holds_figure(text if kind == "date" else rest, kind)


def _together(concepts: Iterable[Concept], text: Terms) -> float:
    """The share of the question's neighbouring concepts that are neighbours in the text too."""
    places = [text.where(concept) for concept in concepts]
    close = [any(0 < abs(a - b) <= _NEAR for a in left for b in right) for left, right in pairwise(places)]
    return sum(close) / len(close) if close else 0


def _unasked(concepts: Iterable[Concept], text: Terms) -> float:
    """The share of a title's words that the question lacks: a narrower subject than was asked about."""
    asked = {at for concept in concepts for at in text.where(concept)}
    return 1 - len(asked) / max(1, sum(map(len, text.places.values())))
