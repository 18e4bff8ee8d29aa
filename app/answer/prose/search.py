"""Answers a question from prose: retrieve, shortlist, rerank, read, decide."""

from dataclasses import dataclass
from datetime import date
from functools import partial

from app.answer.language_model import LanguageModel
from app.answer.outcome import Answered, Outcome, Quote, Refused, wholes
from app.answer.prose.candidates import (
    SHORTLIST,
    Candidate,
    candidates_for,
    in_order,
    judged,
)
from app.answer.prose.conflicts import with_conflicts
from app.answer.prose.deciding import (
    UNCALIBRATED_THRESHOLD,
    RankedCandidates,
    confidence,
    is_only_on_the_topic,
    likely_candidates,
    rank,
)
from app.answer.prose.judged_pairs import judged_texts
from app.answer.prose.quoting import whole_answer, whole_answers
from app.answer.prose.retrieval import Retrieval, retrieve
from app.answer.prose.telling_words import TELLING, with_missing
from app.answer.question.question import Question
from app.answer.scoped_search import ScopedSearch
from index.language.glossary import Glossary
from index.search.calibration import Calibration, Features, Weights, shipped_calibration

FINALISTS = 3
# Few passages raise the log probability of a question's tokens by more than this on average.
_GREAT_GAIN = 3
# A language model that the calibration was not fitted on only settles near ties.
_UNCALIBRATED_LANGUAGE_MODEL = 0.25
# What the reranker counts for when there is no calibration to say.
_UNCALIBRATED_RERANKER = 2.0
_UNCALIBRATED_LIKELY = 0.5
MAX_LIKELY = 3


@dataclass(frozen=True)
class Gathered:
    retrieval: Retrieval
    candidates: list[Candidate]
    # The best of the candidates, with the reranker's scores.
    shortlist: list[Candidate]


@dataclass(frozen=True)
class ProseSearch:
    glossary: Glossary
    language_model: LanguageModel | None
    calibration: Calibration | None

    def answer(self, question: Question, scoped_search: ScopedSearch, day: date) -> Outcome:
        """An answer if the leader is sure enough; else the likely passages, if any are likely enough."""
        gathered = self.gather(question, scoped_search, day)
        if not gathered.shortlist:
            return Refused("not_found", ("not_found",))
        ranked = rank(gathered.shortlist, self.ranking)
        if self.language_model and self._language_model_could_matter(ranked):
            ranked = rank(self.read(question, ranked.candidates), self.ranking)
        leader, sure = ranked.candidates[0], self.confidence(ranked.features)
        telling = [concept for concept, weight in leader.wanted.weights.items() if weight > TELLING]
        marked = partial(with_missing, question=question, telling=telling)
        nearest = marked(candidate.quote for candidate in ranked.candidates)
        # Staff see at a glance that a passage is beside the point. A farmer may act on it.
        if sure >= self.threshold and not (
            scoped_search.in_force.for_farmers and is_only_on_the_topic(leader)
        ):
            leading = with_conflicts(question, leader, ranked.candidates, scoped_search, self.glossary)
            quotes = marked(whole_answers(leading, scoped_search))
            return Answered(quotes, sure, (*marked(Quote.whole(quote.source) for quote in leading), *nearest))
        likely = (
            likely_passages(ranked, scoped_search) if ranked.features["hope"] >= self.likely_threshold else []
        )
        return Refused("not_found", ("not_found",), confidence=sure, nearest=nearest, likely=marked(likely))

    def gather(self, question: Question, scoped_search: ScopedSearch, day: date) -> Gathered:
        found = retrieve(question, scoped_search)
        candidates = candidates_for(question, found, scoped_search, self.glossary, day)
        best = in_order(candidates, (self.calibration or shipped_calibration()).shortlist)[:SHORTLIST]
        # The words may have missed it altogether, so the nearest in meaning is always read.
        nearest = sorted(candidates, key=lambda candidate: -candidate.features["cosine"])[:1]
        shortlist = judged(question, list(dict.fromkeys([*best, *nearest])), scoped_search)
        return Gathered(found, candidates, shortlist)

    def read(self, question: Question, ordered: list[Candidate]) -> list[Candidate]:
        """Gives the finalists the language model's score, from -1 to 1, if it can read them in time."""
        finalists = ordered[:FINALISTS]
        texts = [judged_texts(question, candidate.quote.source)[1] for candidate in finalists]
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

    @property
    def likely_threshold(self) -> float:
        return self.calibration.likely_threshold if self.calibration else _UNCALIBRATED_LIKELY

    def confidence(self, features: Features) -> float:
        return confidence(
            features if self._language_model_is_calibrated else {**features, "reader": 0}, self.calibration
        )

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


def likely_passages(ranked: RankedCandidates, scoped_search: ScopedSearch) -> list[Quote]:
    """The best few candidates, each made whole."""
    quotes: list[Quote] = []
    for candidate in likely_candidates(ranked):
        if len(wholes(quotes)) < MAX_LIKELY and all(q.source.id != candidate.quote.source.id for q in quotes):
            quotes += whole_answer(candidate.quote, scoped_search, leaving_out={q.source.id for q in quotes})
    return quotes
