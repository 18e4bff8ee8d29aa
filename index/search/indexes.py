"""The two indexes, as caches that follow the catalogue."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, select

from index.catalogue.database import Catalogue
from index.catalogue.revisions import BEGINNING, Revision, changed_since, has_happened, latest_revision
from index.catalogue.schema import documents
from index.errors import UnavailableError
from index.search.bm25 import WordIndex
from index.search.vector_cache import VectorCache
from index.search.vectors import VectorIndex, VectorSettings
from index.search.word_cache import WordCache


class EmbedderChangedError(UnavailableError):
    def __init__(self) -> None:
        super().__init__(
            "The library was embedded by another model than SANDARBH_EMBEDDER names. "
            "Set it back, or run `sandarbh reindex` to embed the library again."
        )


@dataclass(frozen=True)
class Searchers:
    """The open indexes. `vectors` is None while the library is empty."""

    words: WordIndex
    vectors: VectorIndex | None


@contextmanager
def _faults_as_unavailable() -> Iterator[None]:
    """Reports a failed update plainly. A full disk is a ValueError in tantivy, a RuntimeError in FAISS."""
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:
        raise UnavailableError(f"The search index cannot be updated. Is the disk full? {error}") from error


class Indexes:
    def __init__(self, catalogue: Catalogue, home: Path, embedder: str, settings: VectorSettings) -> None:
        self.settings = settings
        self._catalogue = catalogue
        self._home = home
        self._embedder = embedder
        self._words = WordCache(home)
        self._vectors = VectorCache(home, embedder, settings)
        self._lock = threading.Lock()
        self._searchers: Searchers | None = None
        self._reached: Revision = BEGINNING

    @_faults_as_unavailable()
    def current(self, *, rebuild: bool = False) -> Searchers:
        """Brings the indexes up to date and returns them, with every passage published before the call."""
        with self._lock:
            if self._searchers and not (
                rebuild or self._words.folder.in_doubt() or self._vectors.folder.in_doubt()
            ):
                with self._catalogue.reading() as db:
                    if not self._is_behind(db):
                        self._reached = latest_revision(db)
                        return self._searchers
            # Processes share the folder, so the first does the work and the others only reopen it.
            # The lock comes before the view of the catalogue, so that no file is newer than the view.
            with FileLock(self._home.with_suffix(".lock")), self._catalogue.reading() as db:
                check_embedder(db, self._embedder)
                self._searchers = None
                searchers = Searchers(
                    self._words.current(db, rebuild=rebuild), self._vectors.current(db, rebuild=rebuild)
                )
                self._searchers, self._reached = searchers, latest_revision(db)
                return searchers

    def _is_behind(self, db: Connection) -> bool:
        if latest_revision(db) == self._reached:
            return False
        return not has_happened(db, self._reached) or bool(changed_since(db, self._reached))


def check_embedder(db: Connection, fingerprint: str) -> None:
    """Raises if any document was embedded by a model with another fingerprint."""
    if db.execute(select(documents.c.id).where(documents.c.embedder != fingerprint).limit(1)).first():
        raise EmbedderChangedError
