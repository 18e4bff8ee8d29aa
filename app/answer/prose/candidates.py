"""Turns retrieved passages into quotes with their signals, and has the reranker read the best."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from app.answer.outcome import Quote
from app.answer.prose.conditions import rules_out, years_in
from app.answer.prose.coverage import terms_of
from app.answer.prose.feature_names import NO_PASSAGE
from app.answer.prose.features import Wanted, word_features
from app.answer.prose.quoting import choose_quote
from app.answer.prose.retrieval import Retrieval
from app.answer.prose.slabs import without_other_slabs
from app.answer.question.concepts import Concept
from app.answer.question.question import Question
from app.answer.scoped_search import ScopedSearch
from index.language.addressees import lenders_in
from index.language.figures import figure_asked
from index.language.glossary import Glossary
from index.language.languages import script_of
from index.models.encoders import Reranker
from index.search.calibration import Features, Weights, weigh
from index.search.searchable import for_reranker

# The right passage is among this many for nine questions in ten.
SHORTLIST = 12
# Logits run from about -10 to 10, and other signals from 0 to 1.
LOGIT_SCALE = 5


@dataclass(frozen=True, eq=False)
class Candidate:
    quote: Quote
    wanted: Wanted
    features: Features
    # How far the quote or its headings speak of each of the question's concepts, from 0 to 1.
    speaks: Mapping[Concept, float]

    def with_features(self, **features: float) -> "Candidate":
        return replace(self, features={**self.features, **features})


def candidates_for(
    question: Question, found: Retrieval, scoped_search: ScopedSearch, glossary: Glossary, day: date
) -> list[Candidate]:
    # The year of the day asked about has been taken care of by standing.
    years = years_in(question.text) - (
        {(day.year, day.year)} if day != scoped_search.services.today() else set()
    )
    figure = figure_asked(question.written)
    lenders = lenders_in(question.written)
    wanted = {
        s: Wanted(s, weights, figure, question.asks_meaning, years, lenders, question.script, day)
        for s, weights in found.weights.items()
    }
    sources = [
        s
        for s in scoped_search.fetch(at for at, _ in found.fused)
        if not rules_out(question, s, glossary, years)
    ]
    sources = without_other_slabs(question.written, sources)
    vectors = scoped_search.vectors_of(source.id for source in sources)
    by_words = {at: score / found.by_words[0][1] for at, score in found.by_words}
    fused = {at: score / found.fused[0][1] for at, score in found.fused}
    in_document: dict[int, float] = defaultdict(float)
    for source in sources:
        in_document[source.document.id] += fused[source.id] ** 2
    in_best_document = max(in_document.values(), default=1)
    candidates = []
    for source in sources:
        script = script if (script := script_of(source.passage.text)) in wanted else next(iter(wanted))
        quote = choose_quote(source, wanted[script].weights, figure)
        features = word_features(wanted[script], quote, glossary) | {
            "bm25": by_words.get(source.id, min(by_words.values(), default=0)),
            # The language model has no opinion until it has read the quote.
            "reader": 0,
            NO_PASSAGE: 0,
            "fused": fused[source.id],
            "document_fused": in_document[source.document.id] / in_best_document,
            "cosine": float(found.vectors[script] @ vectors[source.id]) if source.id in vectors else 0,
        }
        parts = terms_of(quote.text), terms_of(source.passage.context)
        speaks = {concept: max(part.match(concept) for part in parts) for concept in question.concepts}
        candidates.append(Candidate(quote, wanted[script], features, speaks))
    return candidates


def in_order(candidates: list[Candidate], weights: Weights) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -weigh(weights, candidate.features))


def reranked(question: Question, candidates: list[Candidate], reranker: Reranker) -> list[Candidate]:
    logits = reranker.score(
        [(question.written, shown_to_models(candidate.quote)) for candidate in candidates]
    )
    return [
        candidate.with_features(reranker=logit / LOGIT_SCALE)
        for candidate, logit in zip(candidates, logits, strict=True)
    ]


def shown_to_models(quote: Quote) -> str:
    return for_reranker(quote.source.document.facts, quote.source.passage, quote.text)
