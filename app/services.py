"""One office's catalogue, models and indexes, each opened when it is first needed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from app.settings import Settings
from index.catalogue.audit import Act
from index.catalogue.database import Catalogue

if TYPE_CHECKING:
    from index.models.encoders import Embedder, Reranker
    from index.search.indexes import Indexes


class Services:
    """What every part of Sandarbh works with.

    The imports are late so that a withdrawal does not wait for ONNX Runtime and FAISS to load.
    """

    def __init__(self, settings: Settings, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.settings = settings
        self.now = clock
        # Tells a background job, by its name, that there is work. Only a server has any.
        self.wake_job: Callable[[str], None] = lambda _name: None

    @contextmanager
    def acting(self, by: str) -> Iterator[tuple[Connection, Act]]:
        """A write transaction, with who acts and when. The time is taken once nobody else can write."""
        with self.catalogue.writing() as db:
            yield db, Act(by, self.now())

    def today(self) -> date:
        return self.now().astimezone(self.settings.time_zone).date()

    @cached_property
    def catalogue(self) -> Catalogue:
        # Even beside PostgreSQL the folder holds the documents' words, in the indexes.
        self.settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        address = self.settings.database_url
        return Catalogue(address.get_secret_value() if address else self.settings.data / "catalogue.sqlite")

    @cached_property
    def embedder(self) -> "Embedder":
        from index.models.encoders import Embedder

        return Embedder(self.settings.embedder, self.settings.models, self.settings.threads)

    @cached_property
    def reranker(self) -> "Reranker":
        from index.models.encoders import Reranker
        from index.models.tuning import SHIPPED_TUNING

        settings = self.settings
        return Reranker(
            settings.reranker, settings.models, settings.threads, settings.reranker_tuning or SHIPPED_TUNING
        )

    @cached_property
    def indexes(self) -> "Indexes":
        from index.search.indexes import Indexes
        from index.search.vectors import VectorSettings

        vectors = VectorSettings(self.settings.vector_index, self.settings.probes)
        return Indexes(self.catalogue, self.settings.data / "index", self.embedder.fingerprint, vectors)
