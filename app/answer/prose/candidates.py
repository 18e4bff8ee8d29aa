"""Turns retrieved passages into quotes with their features, and has the reranker read the best."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date

from app.answer.outcome import Quote
from app.answer.prose.conditions import rules_out, years_in
from app.answer.prose.feature_names import NO_PASSAGE
from app.answer.prose.features import Wanted, said_elsewhere, word_features
from app.answer.prose.judged_pairs import judged_pair
from app.answer.prose.quoting import whole_answer
from app.answer.prose.retrieval import Retrieval
from app.answer.prose.slabs import amounts_asked, is_row_for_other_slab, without_other_slabs
from app.answer.prose.telling_words import names_rival
from app.answer.question.question import Question
from app.answer.scoped_search import ScopedSearch
from index.language.figures import figure_asked
from index.language.glossary import Glossary
from index.language.languages import Script, script_of
from index.search.calibration import Features, Weights, weigh

# Each costs the reranker about 30 ms of one core.
SHORTLIST = 16
# Logits run from about -10 to 10, and other features from 0 to 1.
LOGIT_SCALE = 5


@dataclass(frozen=True, eq=False)
class Candidate:
    quote: Quote
    wanted: Wanted
    features: Features
    # The passages that would be quoted with it, once it is on the shortlist.
    joined: frozenset[int] = frozenset()

    def with_features(self, **features: float) -> "Candidate":
        return replace(self, features={**self.features, **features})


def candidates_for(
    question: Question, found: Retrieval, scoped_search: ScopedSearch, glossary: Glossary, day: date
) -> list[Candidate]:
    """The retrieved passages that nothing in the question rules out, with the features that need no model."""
    wanted = _wanted(question, found, scoped_search, day)
    if not wanted:
        return []
    usual = next(iter(wanted.values()))
    retrieved = scoped_search.fetch(passage_id for passage_id, _ in found.fused)
    sources = [source for source in retrieved if not rules_out(question, source, glossary, usual.years)]
    sources = without_other_slabs(usual.amounts, sources)
    vectors = scoped_search.vectors_of(sources)
    by_words = {passage_id: score / found.by_words[0][1] for passage_id, score in found.by_words}
    fused = {passage_id: score / found.fused[0][1] for passage_id, score in found.fused}
    in_document: dict[int, float] = defaultdict(float)
    for source in sources:
        in_document[source.document.id] += fused[source.id] ** 2
    in_best_document = max(in_document.values(), default=1)
    candidates = []
    for source in sources:
        quote, sought = Quote.whole(source), wanted.get(script_of(source.passage.text), usual)
        rival = names_rival(question, source, usual.years, glossary)
        features = word_features(sought, quote, glossary) | {
            "rival": float(rival or is_row_for_other_slab(usual.amounts, source)),
            "bm25": by_words.get(source.id, min(by_words.values(), default=0)),
            "fused": fused[source.id],
            "document_fused": in_document[source.document.id] / in_best_document,
            "cosine": float(found.vectors[sought.script] @ vectors[source.id]),
            # The language model has no opinion until it has read the quote.
            "reader": 0,
            NO_PASSAGE: 0,
        }
        candidates.append(Candidate(quote, sought, features))
    return candidates


def _wanted(
    question: Question, found: Retrieval, scoped_search: ScopedSearch, day: date
) -> dict[Script, Wanted]:
    # The year of the day asked about has been taken care of by standing.
    years = years_in(question.text) - (
        {(day.year, day.year)} if day != scoped_search.services.today() else set()
    )
    figure, amounts = figure_asked(question.written), amounts_asked(question.written)
    return {
        script: Wanted(script, weights, figure, years, amounts, question.script, day)
        for script, weights in found.weights.items()
    }


def in_order(candidates: list[Candidate], weights: Weights) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -weigh(weights, candidate.features))


def judged(question: Question, shortlist: list[Candidate], scoped_search: ScopedSearch) -> list[Candidate]:
    """The shortlist with the reranker's scores, and the feature that compares its passages."""
    sources = [candidate.quote.source for candidate in shortlist]
    pairs = [judged_pair(question, c.wanted.weights, c.quote.source, sources) for c in shortlist]
    logits = scoped_search.services.reranker.score(pairs)
    return [
        replace(candidate, joined=_joined(candidate.quote, scoped_search)).with_features(
            reranker=logit / LOGIT_SCALE, said_elsewhere=said_elsewhere(candidate.wanted, source, sources)
        )
        for candidate, source, logit in zip(shortlist, sources, logits, strict=True)
    ]


def _joined(quote: Quote, scoped_search: ScopedSearch) -> frozenset[int]:
    """None for a row: its table is shown too, but only the row is marked as the answer."""
    whole = [] if quote.source.passage.kind == "row" else whole_answer(quote, scoped_search)
    return frozenset(part.source.id for part in whole)
