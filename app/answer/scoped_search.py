"""The library as one question sees it: only the passages that may answer can be reached from here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from app.answer.question.concepts import Concept, Phrase
from app.services import Services
from index.catalogue.documents import Document
from index.catalogue.in_force import InForce
from index.catalogue.passages import StoredPassage, Vectors, passages_by_id, published_vectors
from index.catalogue.schema import passages
from index.language.languages import Script
from index.search.bm25 import Clause, idf
from index.search.fusion import Ranking
from index.search.indexes import Searchers
from index.search.nearest import nearest
from index.search.searchable import for_embedder


@dataclass(frozen=True, eq=False)
class ScopedSearch:
    services: Services
    searchers: Searchers
    in_force: InForce
    allowed: NDArray[np.bool_]

    def within(self, documents: Iterable[Document]) -> "ScopedSearch":
        inside = np.zeros_like(self.allowed)
        for document in documents:
            inside[document.passages.start : document.passages.stop] = True
        return replace(self, allowed=self.allowed & inside)

    def fetch(self, ids: Iterable[int]) -> list[StoredPassage]:
        wanted = [at for at in ids if at < len(self.allowed) and self.allowed[at]]
        if not wanted:
            return []
        with self.services.catalogue.reading() as db:
            found = passages_by_id(db, wanted)
        return [self.in_force.as_shown(found[at]) for at in wanted if at in found]

    def vectors_of(self, sources: Sequence[StoredPassage]) -> dict[int, Vectors]:
        """Those of a document that is still being embedded are worked out here, so it answers as it will."""
        with self.services.catalogue.reading() as db:
            batches = list(published_vectors(db, passages.c.id.in_([source.id for source in sources])))
        stored = {
            int(at): vector for found, vectors in batches for at, vector in zip(found, vectors, strict=True)
        }
        waiting = {s.id: for_embedder(s.document.facts, s.passage) for s in sources if s.id not in stored}
        return stored | dict(
            zip(waiting, self.services.embedder.embed_passages([*waiting.values()]), strict=True)
        )

    def naming(self, concepts: Sequence[Concept], most: int) -> list[StoredPassage]:
        return self.fetch(self.ids_naming(concepts, most))

    def ids_naming(self, concepts: Sequence[Concept], most: int) -> list[int]:
        clauses = [dict.fromkeys(concept.wordings, 1.0) for concept in concepts]
        return [at for at, _ in self.searchers.words.search(clauses, most, self.allowed)]

    def rarity(self, concept: Concept, script: Script) -> float:
        """From 0 to 1 in a library of any size. All wordings count, so a rare synonym gains nothing."""
        index = self.searchers.words
        total = index.in_script(script)
        return idf(index.matching(concept.wordings, script), total) / idf(0, total)

    def by_words(self, weighted: Iterable[tuple[Concept, float]], script: Script, count: int) -> Ranking:
        clauses = [self._clause(concept, weight) for concept, weight in weighted]
        return self.searchers.words.search(clauses, count, self.allowed, script)

    def by_vector(self, vector: Vectors, count: int) -> Ranking:
        if (index := self.searchers.vectors) is None:
            return []
        return nearest(
            self.services.catalogue, index, vector, count, self.allowed, self.services.settings.probes
        )

    def _clause(self, concept: Concept, weight: float) -> Clause:
        # BM25 multiplies in each term's own idf, which `weight` is there to replace.
        return {
            phrase: belief * weight / self._own_idf(phrase) for phrase, belief in concept.wordings.items()
        }

    def _own_idf(self, phrase: Phrase) -> float:
        index = self.searchers.words
        return sum(idf(index.frequency(term), len(index)) for term in phrase)
