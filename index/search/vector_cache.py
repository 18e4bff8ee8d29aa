"""Keeps the FAISS index in step with the catalogue.

The vectors that it was trained with are in one file, which is never written again. Later ones are in a few
smaller files, and the very latest are read from the catalogue.
"""

import math
from pathlib import Path

import faiss
import numpy as np
from sqlalchemy import Connection

from index.catalogue.documents import load_document
from index.catalogue.passages import EMBEDDED, count_published, published_vectors
from index.catalogue.revisions import BEGINNING, changed_since, has_happened, latest_revision
from index.catalogue.schema import documents
from index.search.stamps import Stamp, StampedFolder
from index.search.vectors import VectorIndex, VectorSettings

# Training again each time the library doubles keeps the total cost in proportion to its size.
_MAX_GROWTH_FACTOR = 2
# Fewer unsaved vectors than this are read from the catalogue faster than a file is worth writing.
MIN_VECTORS_TO_SAVE = 2_000
_MAX_TRAINING_VECTORS = 100_000


class VectorCache:
    def __init__(self, home: Path, embedder: str, settings: VectorSettings) -> None:
        # Another embedder's vectors lie elsewhere, and another FAISS may not read the files.
        self.folder = StampedFolder(home / "vectors", f"{embedder} {faiss.__version__}")
        self._training = self.folder.path / "training.faiss"
        self._first = self.folder.path / "vectors.faiss"
        self._settings = settings
        # The files that are open, and the change that the index has reached beyond them.
        self._opened: Stamp | None = None
        self._index: VectorIndex | None = None
        self._reached = BEGINNING

    def current(self, db: Connection, *, rebuild: bool = False) -> VectorIndex | None:
        """Brings the index up to date and returns it, or None while the library is empty."""
        stamp = None if rebuild else self.folder.stamp()
        if not (stamp and has_happened(db, stamp.change)):
            return self._build(db)
        index = self._index
        if index is None or stamp != self._opened or not has_happened(db, self._reached):
            index = self._open(stamp)
        changed = changed_since(db, self._reached)
        added = sum(len(load_document(db, document_id).passages) for document_id in changed)
        if not self._suits(index, len(index) + added):
            return self._build(db)
        batches = (
            batch for document_id in changed for batch in published_vectors(db, documents.c.id == document_id)
        )
        # A document whose facts were corrected has the vectors that it had.
        grown = index.extended((ids, new) for ids, new in batches if not index.holds(int(ids[0]), new[0]))
        if grown.unsaved >= MIN_VECTORS_TO_SAVE:
            return self._save(db, grown)
        self._index, self._reached = grown, latest_revision(db)
        return grown

    def _suits(self, index: VectorIndex, size: int) -> bool:
        """Whether the index can grow to this size without being trained again."""
        clustered = bool(self._settings.clusters_for(size))
        return bool(index.clusters) == clustered and size <= _MAX_GROWTH_FACTOR * index.saved[0]

    def _open(self, stamp: Stamp) -> VectorIndex:
        self._index = VectorIndex.mapped(self._training, [self._first, *self._later_parts()])
        self._opened, self._reached = stamp, stamp.change
        return self._index

    def _later_parts(self) -> list[Path]:
        return sorted(self.folder.path.glob("added-*.faiss"))

    def _build(self, db: Connection) -> VectorIndex | None:
        self.folder.clear()
        if not (size := count_published(db, EMBEDDED)):
            return None
        index = build_vectors(db, self._settings.clusters_for(size))
        index.write_training(self._training)
        index.write_unsaved(self._first)
        return self._open(self.folder.write_stamp(latest_revision(db)))

    def _save(self, db: Connection, index: VectorIndex) -> VectorIndex:
        """Writes the unsaved vectors to a file, merged with the latest parts if those are small.

        Each part stays over twice the next, so there are few, and no vector is written often.
        """
        parts, sizes, size, joined = self._later_parts(), index.saved, index.unsaved, []
        while parts and sizes[-1] <= 2 * size:
            size += sizes.pop()
            joined.append(parts.pop())
        change = latest_revision(db)
        index.write_unsaved(self.folder.path / f"added-{change.number:012}.faiss", joined)
        for part in joined:
            part.unlink()
        return self._open(self.folder.write_stamp(change))


def build_vectors(db: Connection, clusters: int) -> VectorIndex:
    """Trains and fills an index from the vectors in the catalogue, so nothing is embedded again."""
    step = math.ceil(count_published(db, EMBEDDED) / _MAX_TRAINING_VECTORS)
    sample = np.concatenate([vectors[::step].copy() for _, vectors in published_vectors(db)])
    index = VectorIndex.trained_on(sample, clusters).extended(published_vectors(db))
    index.choose_probes(sample)
    return index
