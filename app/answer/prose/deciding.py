"""Picks the leader among the candidates, and works out how likely it is to be right."""

import math
from dataclasses import dataclass

from app.answer.prose.candidates import LOGIT_SCALE, Candidate, in_order
from app.answer.prose.coverage import terms_of
from app.answer.prose.feature_names import NO_PASSAGE
from index.language.figures import figures_in, holds_figure
from index.search.calibration import Calibration, Features, Weights, sigmoid, weigh

# Two passages that share this much of the shorter one's terms say the same.
_ALIKE = 0.7
# A concept of less weight than this tells no two passages apart.
_TRIFLE = 0.1
# The share of a question that a passage must cover to stand against the reranker.
_MOSTLY = 0.6
# How far behind, in the ranking's log odds, a passage in the asker's script may be and still lead.
_OWN_SCRIPT_LEEWAY = 1.5
# With no calibration, the reranker's own probability and the question's coverage must both reach this.
UNCALIBRATED_THRESHOLD = 0.9


@dataclass(frozen=True)
class RankedCandidates:
    """The candidates, best first, and what is known of the leader."""

    candidates: list[Candidate]
    features: Features


def rank(candidates: list[Candidate], ranking: Weights) -> RankedCandidates:
    ordered = in_order(candidates, ranking)
    best = weigh(ranking, ordered[0].features)
    behind = {candidate: best - weigh(ranking, candidate.features) for candidate in ordered}
    agreeing = [candidate for candidate in ordered if agree(ordered[0], candidate)]
    others = [candidate for candidate in ordered if candidate not in agreeing]
    own = (c for c in agreeing if c.features["same_script"] and behind[c] <= _OWN_SCRIPT_LEEWAY)
    leader = next(own, ordered[0])
    odds = {candidate: math.exp(-gap) for candidate, gap in behind.items()}
    runners_up = [0, *(candidate.features["reranker"] for candidate in others)]
    # That nothing answers is a rival too. In a small library it may be the only one.
    over_nothing = best - ranking.get(NO_PASSAGE, 0)
    all_odds = sum(odds.values()) + math.exp(-over_nothing)
    features = {
        **ordered[0].features,
        "constant": 1,
        # The reranker is freer with its high scores in English.
        "asked_in_english": float(leader.wanted.asked_in == "latin"),
        "score": over_nothing / LOGIT_SCALE,
        "alone": 1 / all_odds,
        "outdone": max((_outdoes(other, ordered[0]) for other in others), default=0),
        "reranker_lead": min(1, ordered[0].features["reranker"] - max(runners_up)),
        "support": sum(odds[candidate] for candidate in agreeing) / all_odds,
        # Whatever the models think, a question for a figure is not answered by a text that has none.
        "no_number": float(_lacks_number(leader)),
    }
    return RankedCandidates(
        [leader, *(candidate for candidate in ordered if candidate is not leader)], features
    )


def _lacks_number(leader: Candidate) -> bool:
    asked = leader.wanted.figure
    return bool(asked) and not holds_figure(leader.quote.text, "phone" if asked == "phone" else "number")


def _outdoes(other: Candidate, leader: Candidate) -> float:
    """How much more of the question it speaks of, if it lacks nothing that the leader has."""
    gaps = [w * (other.speaks[c] - leader.speaks[c]) for c, w in leader.wanted.weights.items()]
    lacks = -sum(gap for gap in gaps if gap < 0)
    return min(1, sum(gap for gap in gaps if gap > 0)) if lacks < _TRIFLE else 0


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
    return not (ours and theirs) or (apart and not one.features["seasonal"] and not one.wanted.years)


def confidence(features: Features, calibration: Calibration | None) -> float:
    # When the words and the reranker both speak against it, no lead over worse passages makes it an answer.
    doubted = features["reranker"] < 0 and features["covered"] < _MOSTLY
    if doubted or features["no_number"] or features["other_scheme"]:
        return 0
    if calibration is None:
        return min(sigmoid(LOGIT_SCALE * features["reranker"]), features["covered"])
    return (
        sigmoid(weigh(calibration.decision, features))
        if features["cosine"] >= calibration.cosine_cutoff
        else 0
    )
