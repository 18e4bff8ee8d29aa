"""Picks the leader among the candidates, and works out how likely it is to be right."""

import math
from dataclasses import dataclass

from app.answer.prose.candidates import Candidate, in_order
from app.answer.prose.coverage import terms_of
from index.language.figures import figures_in
from index.search.calibration import Calibration, Signals, Weights, sigmoid, weigh

# Two passages that share this much of the shorter one's terms say the same.
_ALIKE = 0.7
# How far behind, in the ranking's log odds, a passage in the asker's script may be and still lead.
_OWN_SCRIPT_LEEWAY = 1.5
# With no calibration, the reranker's own probability and the question's coverage must both reach this.
UNCALIBRATED_THRESHOLD = 0.9
# The leader's signals that its chance of being right is fitted on.
DECIDING = (
    "constant", "support", "reranker", "reranker_against", "reader", "covered_by_text", "term_missing",
    "name_missing", "evidence", "year_in_title", "scheme_in_title", "heading_unasked", "fused",
)  # fmt: skip


@dataclass(frozen=True)
class Standings:
    """The candidates, best first, and what is known of the leader."""

    candidates: list[Candidate]
    signals: Signals


def rank(candidates: list[Candidate], ranking: Weights) -> Standings:
    ordered = in_order(candidates, ranking)
    best = weigh(ranking, ordered[0].signals)
    behind = {candidate: best - weigh(ranking, candidate.signals) for candidate in ordered}
    agreeing = [candidate for candidate in ordered if agree(ordered[0], candidate)]
    own = (c for c in agreeing if c.signals["same_script"] and behind[c] <= _OWN_SCRIPT_LEEWAY)
    leader = next(own, ordered[0])
    odds = {candidate: math.exp(-gap) for candidate, gap in behind.items()}
    nearby = [candidate for candidate in ordered if candidate in agreeing or _beside(ordered[0], candidate)]
    signals = {
        **ordered[0].signals,
        "constant": 1,
        "support": sum(odds[candidate] for candidate in agreeing) / sum(odds.values()),
        "support_nearby": sum(odds[candidate] for candidate in nearby) / sum(odds.values()),
        "reranker_against": min(0, ordered[0].signals["reranker"]),
    }
    return Standings([leader, *(candidate for candidate in ordered if candidate is not leader)], signals)


def agree(one: Candidate, other: Candidate) -> bool:
    """Whether they give the same answer, so that the second is no reason to doubt the first."""
    if one is other:
        return True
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
    return not (ours and theirs) or (apart and not one.signals["seasonal"] and not one.wanted.years)


def _beside(one: Candidate, other: Candidate) -> bool:
    """Prose under the same heading. The next row of a table is another answer."""
    ours, theirs = one.quote.source, other.quote.source
    same_section = ours.document.id == theirs.document.id and ours.passage.context == theirs.passage.context
    return same_section and ours.passage.kind == theirs.passage.kind == "prose"


def confidence(signals: Signals, calibration: Calibration | None) -> float:
    if calibration is None:
        return min(sigmoid(5 * signals["reranker"]), signals["covered"])
    return (
        sigmoid(weigh(calibration.decision, signals)) if signals["cosine"] >= calibration.cosine_cutoff else 0
    )
