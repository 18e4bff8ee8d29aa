"""BM25, vectors and fusion in a large library, beside rank-bm25 and bm25s with exact float search."""

import time
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np

from app.answer.prose.retrieval import retrieve
from app.answer.question.question import understand
from app.answer.stacks import Stacks
from app.calibrating.labels import Label
from app.office import Office
from eval.speed import peers
from eval.speed.passages import in_force, quick_terms
from eval.speed.questions import WARM_UP
from eval.speed.timing import Times, shown, table, time_each, timed
from index.catalogue.kept import own_files
from index.catalogue.passages import Vectors
from index.catalogue.standing import Scope, load_shelf
from index.language.glossary import office_glossary
from index.language.tokens import terms
from index.models.encoders import Embedder
from index.search.fusion import Ranking, fuse
from index.search.lexicon import Lexicon

# The peers keep this many passages by words and by meaning.
_KEPT = 50


@dataclass(frozen=True)
class SearchTimes:
    # From the question as typed to the fused ranking.
    whole: Times
    # The same, less the time in the embedder.
    searching: Times


@dataclass
class _ClockedEmbedder:
    embedder: Embedder
    seconds: float = 0

    def embed_question(self, question: str) -> Vectors:
        started = time.perf_counter()
        vector = self.embedder.embed_question(question)
        self.seconds += time.perf_counter() - started
        return vector


class Searcher:
    """Searches as an answer does, and stops before the reranker."""

    def __init__(self, office: Office) -> None:
        self._indexes, self._embedder = office.indexes, _ClockedEmbedder(office.embedder)
        self._office = copy(office)
        self._office.embedder = cast(Embedder, self._embedder)
        with office.catalogue.reading() as db:
            self._glossary = office_glossary(own_files(db))
            self._allowed = load_shelf(db, Scope(), office.today()).answering

    def search(self, text: str) -> Ranking:
        stacks = Stacks(self._office, self._indexes.current(), self._allowed)
        question = understand(text, self._glossary, Lexicon(stacks.searchers.words))
        return retrieve(question, stacks).fused

    def measure(self, asked: Sequence[Label]) -> SearchTimes:
        self.search(WARM_UP.question)
        whole, searching = [], []
        for label in asked:
            self._embedder.seconds = 0
            whole.append(timed(partial(self.search, label.question)))
            searching.append(whole[-1] - self._embedder.seconds)
        return SearchTimes(Times(whole), Times(searching))


def measure_peers(office: Office, asked: Sequence[Label]) -> dict[str, Times]:
    """They are given our terms and the question's vector, and only the passages in force."""
    texts, vectors = in_force(office)
    corpus = [quick_terms(text) for text in texts]
    queries = [(terms(label.question), office.embedder.embed_question(label.question)) for label in asked]

    def measure(scores: Callable[[list[str]], Any]) -> Times:
        return time_each(
            lambda query: fuse([(1, best(scores(query[0]))), (1, best(vectors @ query[1]))]), queries
        )

    return {
        "rank-bm25, exact float search": measure(peers.rank_bm25_scorer(corpus)),
        "bm25s, exact float search": measure(peers.bm25s_scorer(corpus)),
    }


def best(scores: Vectors) -> Ranking:
    top = np.argpartition(-scores, min(_KEPT, len(scores) - 1))[:_KEPT]
    return sorted(zip(top.tolist(), scores[top].tolist(), strict=True), key=lambda hit: -hit[1])


def report(ours: SearchTimes, others: dict[str, Times]) -> str:
    first = next(iter(others.values()))
    rows = {**others, "Sandarbh": ours.searching, "Sandarbh, with the question's embedding": ours.whole}
    cells = {
        name: [shown(t.median), shown(t.p95), f"{t.a_second:.1f}", f"{t.a_second / first.a_second:.0f}"]
        for name, t in rows.items()
    }
    title = f"BM25, vectors and fusion for {len(first.seconds)} questions"
    return table(title, ("median", "p95", "a second", "times as many"), cells)
