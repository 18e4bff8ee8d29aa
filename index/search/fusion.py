"""Weighted reciprocal rank fusion."""

from collections import defaultdict
from collections.abc import Iterable

# Passage ids with their scores, best first.
Ranking = list[tuple[int, float]]

# The usual 60 flattens the top ranks, so that a passage middling in both lists beats BM25's clear winner.
K = 10


def fuse(weighted: Iterable[tuple[float, Ranking]]) -> Ranking:
    """Merges rankings into one by their ranks and weights. Their own scores are ignored."""
    scores: dict[int, float] = defaultdict(float)
    for weight, ranking in weighted:
        for rank, (passage_id, _) in enumerate(ranking, 1):
            scores[passage_id] += weight / (K + rank)
    return sorted(scores.items(), key=lambda hit: (-hit[1], hit[0]))
