"""Picks the leader among the candidates, and works out how likely it is to be right."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from app.answer.prose.candidates import LOGIT_SCALE, Candidate, in_order
from app.answer.prose.coverage import terms_of
from app.answer.prose.feature_names import NO_PASSAGE
from app.answer.prose.features import lacks_subject
from app.answer.prose.telling_words import has_word_swapped
from index.language.figures import figures_in
from index.language.tokens import terms
from index.reading import Passage
from index.search.calibration import Calibration, Features, Weights, sigmoid, weigh

# Two passages that share this much of the shorter one's terms say the same.
_ALIKE = 0.7
# The share of a question that a passage must cover to stand against the reranker, or against a missing term.
_MOSTLY = 0.6
# The reranker's log odds under which it speaks against a passage.
_UNLIKELY = -3
# And from which it is sure of one.
SURE = 3
# With less of the probability, another answer is nearly as likely, however well this one fits.
_CONTESTED = 0.6
# A question of so few concepts has none to spare.
_TERSE = 4
# The probability under which a passage is not offered even beside likelier ones.
_WORTH_A_LOOK = 0.01
# How far behind, in the ranking's log odds, a passage in the asker's script may be and still lead.
_OWN_SCRIPT_LEEWAY = 1.5
# A lead of more log odds than this says no more.
_CLEAR_LEAD = 8
# With no calibration, the reranker's own probability and the question's coverage must both reach this.
UNCALIBRATED_THRESHOLD = 0.9


@dataclass(frozen=True)
class RankedCandidates:
    """The candidates, best first, and what is known of the leader."""

    candidates: list[Candidate]
    features: Features
    # Each one's probability of being the answer.
    chances: Mapping[Candidate, float]


def rank(candidates: list[Candidate], ranking: Weights) -> RankedCandidates:
    ordered = in_order(candidates, ranking)
    best = weigh(ranking, ordered[0].features)
    behind = {candidate: best - weigh(ranking, candidate.features) for candidate in ordered}
    agreeing = [candidate for candidate in ordered if agree(ordered[0], candidate)]
    own = (c for c in agreeing if c.features["same_script"] and behind[c] <= _OWN_SCRIPT_LEEWAY)
    leader = next(own, ordered[0])
    backing = [c for c in ordered if c in agreeing or c.quote.source.id in ordered[0].joined]
    lead = min([_CLEAR_LEAD, *(gap for candidate, gap in behind.items() if candidate not in backing)])
    odds = {candidate: math.exp(-gap) for candidate, gap in behind.items()}
    # That nothing answers is an option too. In a small library it may be the only one.
    over_nothing = best - ranking.get(NO_PASSAGE, 0)
    all_odds = sum(odds.values()) + math.exp(-over_nothing)
    features = {
        **ordered[0].features,
        "constant": 1,
        "score": over_nothing / LOGIT_SCALE,
        "hope": sum(odds[c] for c in ordered if not c.features["rival"]) / all_odds,
        "support": sum(odds[candidate] for candidate in backing) / all_odds,
        "margin": lead / LOGIT_SCALE,
        # A terse question fits many passages by chance.
        "concepts": math.log(len(leader.wanted.weights)),
        "lacks_term": float(_lacks_term(leader)),
        "swapped": float(has_word_swapped(list(leader.wanted.weights), leader.quote)),
    }
    chances = {candidate: odds[candidate] / all_odds for candidate in ordered}
    return RankedCandidates([leader, *(c for c in ordered if c is not leader)], features, chances)


def _lacks_term(leader: Candidate) -> bool:
    """Whether a terse question has a trade term that the passage lacks, as one on ponds lacks "lining"."""
    terse = len(leader.wanted.weights) <= _TERSE and leader.features["same_script"]
    return bool(terse) and lacks_subject(leader.wanted, leader.quote.source)


def is_only_on_the_topic(leader: Candidate) -> bool:
    """Whether a terse question's passage may merely have its few words, as many passages do."""
    return len(leader.wanted.weights) <= _TERSE and leader.features["reranker"] * LOGIT_SCALE < SURE


def likely_candidates(ranked: RankedCandidates) -> list[Candidate]:
    """Those worth an officer's look. One that names a rival to what was asked is not."""
    return [c for c in ranked.candidates if not c.features["rival"] and ranked.chances[c] >= _WORTH_A_LOOK]


def agree(one: Candidate, other: Candidate) -> bool:
    """Whether they give the same answer, so that the second is no reason to doubt the first."""
    if one is other:
        return True
    if _differ_in_a_column(one.quote.source.passage, other.quote.source.passage):
        return False
    ours, theirs = (figures_in(candidate.quote.text) for candidate in (one, other))
    if ours and theirs and (ours <= theirs or theirs <= ours):
        return True
    first, second = (terms_of(candidate.quote.text).places.keys() for candidate in (one, other))
    if len(first & second) < _ALIKE * max(1, min(len(first), len(second))):
        return False
    if "row" in (one.quote.source.passage.kind, other.quote.source.passage.kind):
        return all(term in first and term in second for term in first | second if term[0].isdigit())
    # One rule with other figures in another document is no doubt either: the reply will show both.
    apart = one.quote.source.document.id != other.quote.source.document.id
    return not (ours and theirs) or (apart and not one.features["seasonal"] and not one.wanted.years)


def _differ_in_a_column(one: Passage, other: Passage) -> bool:
    """Whether two rows have other figures under one heading. A first cell may be a serial number."""
    ours, theirs = (
        {cell.heading: terms(cell.text) for cell in row.cells[1:] if cell.heading and cell.text[:1].isdigit()}
        for row in (one, other)
    )
    return any(ours[heading] != theirs[heading] for heading in ours.keys() & theirs.keys())


def confidence(features: Features, calibration: Calibration | None) -> float:
    # When the words and the reranker both speak against it, no lead over worse passages makes it an answer.
    doubted = (features["reranker"] * LOGIT_SCALE < _UNLIKELY or features["lacks_term"]) and features[
        "covered"
    ] < _MOSTLY
    if doubted or features["rival"] or features["swapped"] or features["support"] < _CONTESTED:
        return 0
    if calibration is None:
        return min(sigmoid(LOGIT_SCALE * features["reranker"]), features["covered"])
    return (
        sigmoid(weigh(calibration.decision, features))
        if features["cosine"] >= calibration.cosine_cutoff
        else 0
    )
