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
    "constant", "support", "reranker", "reader", "covered", "covered_by_text", "term_missing", "word_missing",
    "name_missing", "figure_missing", "same_script",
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
    support = sum(math.exp(-behind[c]) for c in agreeing) / sum(math.exp(-gap) for gap in behind.values())
    rest = [candidate for candidate in ordered if candidate is not leader]
    return Standings([leader, *rest], {**ordered[0].signals, "support": support, "constant": 1})


def agree(one: Candidate, other: Candidate) -> bool:
    """Whether they give the same answer, so that the second is no reason to doubt the first."""
    if one is other:
        return True
    figures = [figures_in(candidate.quote.text) for candidate in (one, other)]
    if all(figures):
        return figures[0] <= figures[1] or figures[1] <= figures[0]
    first, second = (terms_of(candidate.quote.text).places.keys() for candidate in (one, other))
    numbers = [{term for term in side if term[0].isdigit()} for side in (first, second)]
    rows = "row" in (one.quote.source.passage.kind, other.quote.source.passage.kind)
    return len(first & second) >= _ALIKE * max(1, min(len(first), len(second))) and not (
        rows and numbers[0] != numbers[1]
    )


def confidence(signals: Signals, calibration: Calibration | None) -> float:
    if calibration is None:
        return min(sigmoid(5 * signals["reranker"]), signals["covered"])
    return (
        sigmoid(weigh(calibration.decision, signals)) if signals["cosine"] >= calibration.cosine_cutoff else 0
    )
