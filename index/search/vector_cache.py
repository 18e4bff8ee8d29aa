"""Keeps the FAISS index in step with the catalogue, starting from a snapshot on disk."""

import json
import logging
import math
import zlib
from dataclasses import asdict
from pathlib import Path

import faiss
import numpy as np
from filelock import FileLock
from sqlalchemy import Connection

from index.catalogue.changes import BEGINNING, Change, changed_since, has_happened, latest_change
from index.catalogue.passages import count_published, published_vectors
from index.catalogue.schema import documents
from index.search.vectors import VectorIndex, VectorSettings

log = logging.getLogger(__name__)

# Training again each time the library doubles keeps the total cost in proportion to its size.
_GROWTH = 2
# Fewer unsaved vectors than this are read from the catalogue faster than a snapshot is written.
_WORTH_SAVING = 5_000
_MOST_TRAINING_VECTORS = 100_000


class VectorCache:
    def __init__(self, home: Path, embedder: str, settings: VectorSettings) -> None:
        self._file = home / "vectors.faiss"
        self._embedder = embedder
        self._settings = settings
        self._index: VectorIndex | None = None
        self._reached = BEGINNING
        self._trained_on = self._saved = 0

    def current(self, db: Connection, *, rebuild: bool = False) -> VectorIndex | None:
        """None while the library is empty."""
        size = count_published(db)
        if not rebuild and not self._suits(db, size):
            self._load()  # Whoever added the documents has usually done the training too.
        suits = not rebuild and self._suits(db, size)
        # Let go meanwhile, so that an update which fails halfway is not repeated on top of itself.
        index, self._index = self._index, None
        if suits and index is not None:
            for document_id in changed_since(db, self._reached):
                for ids, vectors in published_vectors(db, documents.c.id == document_id):
                    index.add(ids, vectors)
        else:
            index = build_vectors(db, self._settings.clusters_for(size)) if size else None
            self._trained_on, self._saved = size, -_WORTH_SAVING
        self._index, self._reached = index, latest_change(db)
        if index is not None and len(index) - self._saved >= _WORTH_SAVING:
            self._save(index)
        return index

    def _suits(self, db: Connection, size: int) -> bool:
        return (
            self._index is not None
            and has_happened(db, self._reached)
            and bool(self._index.clusters) == bool(self._settings.clusters_for(size))
            and max(size, len(self._index)) <= _GROWTH * self._trained_on
        )

    def _load(self) -> None:
        if not self._file.exists():
            return
        content = self._file.read_bytes()
        if content[:4] != zlib.crc32(memoryview(content)[4:]).to_bytes(4) or len(content) <= 4:
            log.warning("The vector index is damaged, and will be built again.")
            return
        head, _, body = content[4:].partition(b"\n")
        stamp = json.loads(head)
        if stamp.get("made_by") != self._maker():
            return
        self._index = VectorIndex.from_bytes(body)
        self._reached, self._trained_on = Change(**stamp["change"]), stamp["trained_on"]
        self._saved = len(self._index)

    def _maker(self) -> str:
        """Another embedder's vectors lie elsewhere, and another FAISS may not read the file."""
        return f"{self._embedder} {faiss.__version__}"

    def _save(self, index: VectorIndex) -> None:
        stamp = json.dumps(
            {"made_by": self._maker(), "change": asdict(self._reached), "trained_on": self._trained_on}
        )
        content = stamp.encode() + b"\n" + index.to_bytes()
        unfinished = self._file.with_suffix(".part")
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._file.with_suffix(".lock")):
            unfinished.write_bytes(zlib.crc32(content).to_bytes(4) + content)
            unfinished.replace(self._file)
        self._saved = len(index)


def build_vectors(db: Connection, clusters: int) -> VectorIndex:
    """From the vectors in the catalogue, so nothing is embedded again."""
    step = math.ceil(count_published(db) / _MOST_TRAINING_VECTORS)
    sample = np.concatenate([vectors[::step].copy() for _, vectors in published_vectors(db)])
    index = VectorIndex.trained_on(sample, clusters)
    for ids, vectors in published_vectors(db):
        index.add(ids, vectors)
    index.choose_probes(sample)
    return index
