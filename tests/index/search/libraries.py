"""Real catalogues of made-up passages. Their vectors are drawn, not embedded, so thousands are cheap."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from index.catalogue.audit import Act
from index.catalogue.database import Catalogue
from index.catalogue.documents import Document, load_document, register
from index.catalogue.in_force import Scope, load_in_force
from index.catalogue.publishing import publish
from index.catalogue.withdrawals import add_withdrawal
from index.reading import Facts, PageText, Passage, Reading
from index.search.indexes import Indexes, Searchers
from index.search.vectors import VectorSettings

NOW = datetime(2025, 6, 1, tzinfo=UTC)
_TOPICS = np.random.default_rng(0).normal(size=(40, 384))


def draw_vectors(count: int, seed: int) -> np.ndarray:
    """Loosely grouped about a few topics, as passages are."""
    random = np.random.default_rng(seed)
    topics = _TOPICS[random.integers(len(_TOPICS), size=(2, count))]
    vectors = topics[0] + random.random((count, 1)) * topics[1] + 0.7 * random.normal(size=(count, 384))
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


@dataclass
class Library:
    folder: Path
    embedder: str = "drawn"
    # What was published, by passage id, before any rounding to bytes.
    vectors: dict[int, np.ndarray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.catalogue = Catalogue(self.folder / "catalogue.sqlite")
        self.home = self.folder / "index"

    def open(self, kind: str = "auto") -> Indexes:
        """As a process that has just started."""
        return Indexes(self.catalogue, self.home, self.embedder, VectorSettings(kind))

    def add(self, word: str, size: int = 1) -> Document:
        """Each passage holds the word, and its own number."""
        with self.catalogue.writing() as db:
            document = register(db, word, word.encode(), NOW)
        return self.read_again(document, word, size)

    def read_again(self, document: Document, word: str, size: int, width: int = 384) -> Document:
        passages = tuple(Passage("prose", f"{word} {number}", "", 1, 1) for number in range(size))
        vectors = draw_vectors(size, seed=len(self.vectors) + 1)[:, :width]
        reading = Reading(Facts("Circular"), (PageText(1, "text", word),), passages)

        def embed(batch):
            return vectors[[int(passage.text.split()[-1]) for passage in batch]]

        assert publish(self.catalogue, document, reading, self.embedder, embed)
        with self.catalogue.reading() as db:
            document = load_document(db, document.id)
        self.vectors.update(zip(document.passages, vectors, strict=True))
        return document

    def withdraw(self, document: Document) -> None:
        with self.catalogue.writing() as db:
            add_withdrawal(db, "document", "Issued in error", Act("tester", NOW), document_id=document.id)

    def allowed(self) -> np.ndarray:
        with self.catalogue.reading() as db:
            return load_in_force(db, Scope(), NOW.date()).answering

    def holding(self, searchers: Searchers, term: str) -> list[int]:
        return sorted(
            passage_id for passage_id, _ in searchers.words.search([{(term,): 1}], 10_000, self.allowed())
        )

    def recall(self, searchers: Searchers) -> float:
        """The share of the exact ten nearest that the index finds."""
        allowed, queries = self.allowed(), draw_vectors(40, seed=0)
        ids = np.flatnonzero(allowed)
        exact = ids[
            np.argsort(-queries @ np.array([self.vectors[passage_id] for passage_id in ids]).T)[:, :10]
        ]
        found = [
            [passage_id for passage_id, _ in searchers.vectors.search(query, 10, allowed)]
            for query in queries
        ]
        assert all(len(set(row)) == len(row) == exact.shape[1] and allowed[row].all() for row in found)
        return np.mean([np.isin(row, best) for row, best in zip(found, exact, strict=True)])
