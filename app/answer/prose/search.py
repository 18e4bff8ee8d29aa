"""Answers a question from prose: retrieve, shortlist, rerank, read, decide."""

from dataclasses import dataclass, replace
from datetime import date

from app.answer.language_model import LanguageModel
from app.answer.outcome import Answered, Outcome, Quote, Refused
from app.answer.prose.candidates import (
    SHORTLIST,
    Candidate,
    candidates_for,
    in_order,
    reranked,
    shown_to_models,
)
from app.answer.prose.conflicts import with_conflicts
from app.answer.prose.deciding import UNCALIBRATED_THRESHOLD, RankedCandidates, confidence, rank
from app.answer.prose.quoting import is_proviso
from app.answer.prose.retrieval import Retrieval, retrieve
from app.answer.question.question import Question
from app.answer.scoped_search import ScopedSearch
from index.language.glossary import Glossary
from index.search.calibration import Calibration, Features, Weights, shipped_calibration, weigh

_RERANKED_FIRST = 4
# In the ranking's log odds.
_OUT_OF_REACH = 2.5
FINALISTS = 3
# Few passages raise the log probability of a question's tokens by more than this on average.
_GREAT_GAIN = 3
# A reader that the calibration was not fitted on only settles near ties.
_UNCALIBRATED_LANGUAGE_MODEL = 0.25
# What the reranker counts for when there is no calibration to say.
_UNCALIBRATED_RERANKER = 2.0


@dataclass(frozen=True)
class Gathered:
    retrieval: Retrieval
    candidates: list[Candidate]
    # The best of the candidates, with the reranker's scores.
    shortlist: list[Candidate]
    # The next best, which were too far behind to be worth the reranker's time.
    passed_over: list[Candidate]


@dataclass(frozen=True)
class ProseSearch:
    glossary: Glossary
    language_model: LanguageModel | None
    calibration: Calibration | None

    def answer(self, question: Question, scoped_search: ScopedSearch, day: date) -> Outcome:
        gathered = self.gather(question, scoped_search, day)
        if not (shortlist := gathered.shortlist):
            return Refused("not_found", ("not_found",))
        ranked = rank(shortlist, self.ranking)
        if self._language_model_could_matter(ranked):
            ranked = rank(self.read(question, ranked.candidates), self.ranking)
        sure = self.confidence(ranked.features)
        nearest = tuple(
            Quote.whole(candidate.quote.source) for candidate in (*ranked.candidates, *gathered.passed_over)
        )
        if sure < self.threshold:
            return Refused("not_found", ("not_found",), confidence=sure, nearest=nearest)
        quotes = tuple(with_conflicts(question, ranked.candidates[0], scoped_search, self.glossary))
        quotes = tuple(shown for quote in quotes for shown in (quote, *_proviso_after(quote, scoped_search)))
        return Answered(quotes, sure, (*(Quote.whole(quote.source) for quote in quotes), *nearest))

    def gather(self, question: Question, scoped_search: ScopedSearch, day: date) -> Gathered:
        found = retrieve(question, scoped_search)
        candidates = candidates_for(question, found, scoped_search, self.glossary, day)
        best = in_order(candidates, (self.calibration or shipped_calibration()).shortlist)[:SHORTLIST]
        # The words may have missed it altogether, so the nearest in meaning is always read.
        nearest = sorted(candidates, key=lambda candidate: -candidate.features["cosine"])[:1]
        surest = list(dict.fromkeys([*best[:_RERANKED_FIRST], *nearest]))
        first = reranked(question, surest, scoped_search.services.reranker)
        rest = [candidate for candidate in best if candidate not in surest]
        hopeful = [candidate for candidate in rest if self._could_catch_up(candidate, first)]
        shortlist = [*first, *reranked(question, hopeful, scoped_search.services.reranker)]
        return Gathered(found, candidates, shortlist, [c for c in rest if c not in hopeful])

    def read(self, question: Question, ordered: list[Candidate]) -> list[Candidate]:
        """Gives the finalists the language model's signal, from -1 to 1, if it can read them in time."""
        finalists = ordered[:FINALISTS]
        texts = [shown_to_models(candidate.quote) for candidate in finalists]
        if not (self.language_model and self.language_model.can_read(question.written, *texts)):
            return ordered
        # A choice of "none" counts against them all. A likelihood is set beside that with no passage.
        chosen = self.language_model.fingerprint.endswith("choice")
        if not (scores := self.language_model.score(question.written, texts if chosen else [*texts, ""])):
            return ordered
        gains = (max(-1, min(1, (score - scores[-1]) / _GREAT_GAIN)) for score in scores[:-1])
        features = [2 * score - 1 for score in scores] if chosen else list(gains)
        return [
            *(c.with_features(reader=s) for c, s in zip(finalists, features, strict=True)),
            *ordered[FINALISTS:],
        ]

    @property
    def ranking(self) -> Weights:
        if self.calibration is None:
            weights = shipped_calibration().shortlist | {"reranker": _UNCALIBRATED_RERANKER}
        else:
            weights = self.calibration.ranking
        return (
            weights
            if self._language_model_is_calibrated
            else weights | {"reader": _UNCALIBRATED_LANGUAGE_MODEL}
        )

    @property
    def _language_model_is_calibrated(self) -> bool:
        return bool(
            self.language_model
            and self.calibration
            and self.calibration.models["reader"] == self.language_model.fingerprint
        )

    @property
    def threshold(self) -> float:
        return self.calibration.threshold if self.calibration else UNCALIBRATED_THRESHOLD

    def confidence(self, features: Features) -> float:
        return confidence(
            features if self._language_model_is_calibrated else {**features, "reader": 0}, self.calibration
        )

    def _could_catch_up(self, candidate: Candidate, scored: list[Candidate]) -> bool:
        """Whether it would come near the leader, if the reranker liked it as well as any so far."""
        hoped = candidate.with_features(reranker=max(other.features["reranker"] for other in scored))
        lead = max(weigh(self.ranking, other.features) for other in scored)
        return lead - weigh(self.ranking, hoped.features) < _OUT_OF_REACH

    def _language_model_could_matter(self, ranked: RankedCandidates) -> bool:
        """Whether its strongest verdict for any one finalist would change the reply."""
        finalists, rest = ranked.candidates[:FINALISTS], ranked.candidates[FINALISTS:]
        replies = set()
        for favoured in (*finalists, None):
            read = [c.with_features(reader=1 if c is favoured else -1) for c in finalists]
            then = rank([*read, *rest], self.ranking)
            replies.add(
                then.candidates[0].quote.source.id
                if self.confidence(then.features) >= self.threshold
                else None
            )
        return len(replies) > 1


def _proviso_after(quote: Quote, scoped_search: ScopedSearch) -> list[Quote]:
    """The next passage, if it opens with a proviso that did not fit in the quote's own."""
    source = quote.source
    if quote.end < len(source.passage.text) or source.id + 1 not in source.document.passages:
        return []
    provisos = (after for after in scoped_search.fetch([source.id + 1]) if is_proviso(after.passage.text))
    return [replace(Quote.whole(proviso), role="continues") for proviso in provisos]
