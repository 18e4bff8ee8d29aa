"""Answers a question from prose: retrieve, shortlist, rerank, read, decide."""

from dataclasses import dataclass
from datetime import date

from app.answer.outcome import Answered, Outcome, Quote, Refused
from app.answer.prose.candidates import (
    SHORTLIST,
    Candidate,
    candidates_for,
    in_order,
    reranked,
    shown_to_models,
)
from app.answer.prose.deciding import UNCALIBRATED_THRESHOLD, Standings, confidence, rank
from app.answer.prose.quoting import is_proviso
from app.answer.prose.retrieval import Retrieval, retrieve
from app.answer.prose.rivals import with_rivals
from app.answer.question.question import Question
from app.answer.reader import Reader
from app.answer.stacks import Stacks
from index.language.glossary import Glossary
from index.search.calibration import Calibration, Signals, Weights, shipped_calibration, weigh

_RERANKED_FIRST = 4
# In the ranking's log odds.
_OUT_OF_REACH = 2.5
FINALISTS = 3
# Few passages raise the log probability of a question's tokens by more than this on average.
_GREAT_GAIN = 3
# A reader that the calibration was not fitted on only settles near ties.
_UNCALIBRATED_READER = 0.25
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
    reader: Reader | None
    calibration: Calibration | None

    def answer(self, question: Question, stacks: Stacks, day: date) -> Outcome:
        gathered = self.gather(question, stacks, day)
        if not (shortlist := gathered.shortlist):
            return Refused("not_found", ("not_found",))
        standings = rank(shortlist, self.ranking)
        if self._reader_could_matter(standings):
            standings = rank(self.read(question, standings.candidates), self.ranking)
        sure = self.confidence(standings.signals)
        nearest = tuple(
            candidate.quote.source for candidate in (*standings.candidates, *gathered.passed_over)
        )
        if sure < self.threshold:
            return Refused("not_found", ("not_found",), confidence=sure, nearest=nearest)
        quotes = tuple(with_rivals(question, standings.candidates[0], stacks, self.glossary))
        quotes = tuple(shown for quote in quotes for shown in (quote, *_proviso_after(quote, stacks)))
        return Answered(quotes, sure, (*(quote.source for quote in quotes), *nearest))

    def gather(self, question: Question, stacks: Stacks, day: date) -> Gathered:
        found = retrieve(question, stacks)
        candidates = candidates_for(question, found, stacks, self.glossary, day)
        best = in_order(candidates, (self.calibration or shipped_calibration()).shortlist)[:SHORTLIST]
        # The words may have missed it altogether, so the nearest in meaning is always read.
        nearest = sorted(candidates, key=lambda candidate: -candidate.signals["cosine"])[:1]
        surest = list(dict.fromkeys([*best[:_RERANKED_FIRST], *nearest]))
        first = reranked(question, surest, stacks.office.reranker)
        rest = [candidate for candidate in best if candidate not in surest]
        hopeful = [candidate for candidate in rest if self._could_catch_up(candidate, first)]
        shortlist = [*first, *reranked(question, hopeful, stacks.office.reranker)]
        return Gathered(found, candidates, shortlist, [c for c in rest if c not in hopeful])

    def read(self, question: Question, ordered: list[Candidate]) -> list[Candidate]:
        """Gives the finalists the language model's signal, from -1 to 1, if it can read them in time."""
        finalists = ordered[:FINALISTS]
        texts = [shown_to_models(candidate.quote) for candidate in finalists]
        if not (self.reader and self.reader.can_read(question.written, *texts)):
            return ordered
        # A choice of "none" counts against them all. A likelihood is set beside that with no passage.
        chosen = self.reader.fingerprint.endswith("choice")
        if not (scores := self.reader.score(question.written, texts if chosen else [*texts, ""])):
            return ordered
        gains = (max(-1, min(1, (score - scores[-1]) / _GREAT_GAIN)) for score in scores[:-1])
        signals = [2 * score - 1 for score in scores] if chosen else list(gains)
        return [
            *(c.with_signals(reader=s) for c, s in zip(finalists, signals, strict=True)),
            *ordered[FINALISTS:],
        ]

    @property
    def ranking(self) -> Weights:
        if self.calibration is None:
            weights = shipped_calibration().shortlist | {"reranker": _UNCALIBRATED_RERANKER}
        else:
            weights = self.calibration.ranking
        return weights if self._reader_is_calibrated else weights | {"reader": _UNCALIBRATED_READER}

    @property
    def _reader_is_calibrated(self) -> bool:
        return bool(
            self.reader and self.calibration and self.calibration.models["reader"] == self.reader.fingerprint
        )

    @property
    def threshold(self) -> float:
        return self.calibration.threshold if self.calibration else UNCALIBRATED_THRESHOLD

    def confidence(self, signals: Signals) -> float:
        return confidence(
            signals if self._reader_is_calibrated else {**signals, "reader": 0}, self.calibration
        )

    def _could_catch_up(self, candidate: Candidate, scored: list[Candidate]) -> bool:
        """Whether it would come near the leader, if the reranker liked it as well as any so far."""
        hoped = candidate.with_signals(reranker=max(other.signals["reranker"] for other in scored))
        lead = max(weigh(self.ranking, other.signals) for other in scored)
        return lead - weigh(self.ranking, hoped.signals) < _OUT_OF_REACH

    def _reader_could_matter(self, standings: Standings) -> bool:
        """Whether its strongest verdict for any one finalist would change the reply."""
        finalists, rest = standings.candidates[:FINALISTS], standings.candidates[FINALISTS:]
        replies = set()
        for favoured in (*finalists, None):
            read = [c.with_signals(reader=1 if c is favoured else -1) for c in finalists]
            then = rank([*read, *rest], self.ranking)
            replies.add(
                then.candidates[0].quote.source.id
                if self.confidence(then.signals) >= self.threshold
                else None
            )
        return len(replies) > 1


def _proviso_after(quote: Quote, stacks: Stacks) -> list[Quote]:
    """A proviso that did not fit in its rule's passage opens the next one."""
    source = quote.source
    if quote.end < len(source.passage.text) or source.id + 1 not in source.document.passages:
        return []
    return [Quote.whole(after) for after in stacks.fetch([source.id + 1]) if is_proviso(after.passage.text)]
