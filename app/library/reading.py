"""Reads the catalogue's originals and publishes them."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from itertools import islice

from sqlalchemy import ColumnElement

from app.library.figure_checks import load_checks, mark_published
from app.library.figure_edits import with_checks
from app.services import Services
from app.settings import Settings
from app.standing.on_publish import prepare_on_publish
from index.catalogue.documents import (
    Document,
    UnknownDocumentError,
    corrected,
    digest_of,
    load_document,
    load_documents,
    load_original,
    record_failure,
)
from index.catalogue.passages import EMBEDDED, Vectors, current_reading
from index.catalogue.publishing import PASSAGES_AT_ONCE, add_vectors, publish
from index.catalogue.schema import documents
from index.reading import Facts, Passage, Reading
from index.search.indexes import check_embedder
from index.search.searchable import for_embedder
from ingest.errors import ReadError
from ingest.workers import Workers

# Files waiting for each worker, so that none idles while a long document is embedded.
_MAX_FILES_PER_WORKER = 4
_PURGED = "It was purged while it was being read."


def open_workers(settings: Settings, files: int) -> Workers:
    return Workers(max(1, min(settings.threads, files)), settings.page_seconds, settings.read_megabytes)


def read_documents(services: Services, unread: list[Document]) -> Iterator[tuple[Document, str | None]]:
    """Reads and publishes documents. Yields each as it is done, with the cause if it could not be read."""
    waiting, max_running = iter(unread), _MAX_FILES_PER_WORKER * services.settings.threads
    return read_as_they_come(services, lambda running: islice(waiting, max_running - running), len(unread))


def read_as_they_come(
    services: Services, more: Callable[[int], Iterable[Document]], files: int
) -> Iterator[tuple[Document, str | None]]:
    """Like `read_documents`, for documents that are not known beforehand.

    `more` is told how many are being read, at least once a second, and gives those to begin.
    """
    running: dict[Future[Reading], Document] = {}
    with open_workers(services.settings, files) as workers:
        while True:
            for document in more(len(running)):
                running[_start(services, workers, document)] = document
            if not running:
                return
            for work in wait(running, 1, FIRST_COMPLETED).done:
                document = running.pop(work)
                yield document, _publish_result(services, document, work)


def embed_again(services: Services, stale: Iterable[Document]) -> None:
    """Publishes each document's present reading again, with new vectors."""
    for document in stale:
        store_reading(services, document, _current_reading(services, document))


def publish_checks(services: Services, document_id: int) -> None:
    """Publishes a new reading, with the figures that have been checked or corrected since the last."""
    while True:
        with services.catalogue.reading() as db:
            document, checks = load_document(db, document_id), load_checks(db, document_id, published=False)
        if not checks:
            return
        checked = with_checks(_current_reading(services, document), checks.values())
        if store_reading(services, document, checked):
            with services.catalogue.writing() as db:
                mark_published(db, checks)


def store_reading(services: Services, document: Document, reading: Reading) -> bool:
    """Publishes a reading and embeds it. False if another was published first.

    A long new document answers by its words first. One that is read again answers meanwhile anyway.
    """
    with services.catalogue.reading() as db:
        facts = corrected(reading.facts, load_document(db, document.id).corrections)
        on_publish = prepare_on_publish(db, document.id, reading, services.act())
    words_first = not document.passages and len(reading.passages) > PASSAGES_AT_ONCE
    embed = None if words_first else partial(_vectors, services, facts)
    published = publish(
        services.catalogue, document, reading, services.embedder.fingerprint, embed, on_publish
    )
    if words_first:
        embed_waiting(services, documents.c.id == document.id)
    return published


def embed_waiting(services: Services, *among: ColumnElement[bool]) -> None:
    """Embeds the documents that answer by their words alone, but for those that another process is at."""
    with services.catalogue.reading() as db:
        waiting = load_documents(db, ~EMBEDDED, documents.c.passages > 0, *among)
        if waiting:
            check_embedder(db, services.embedder.fingerprint)
    for document in waiting:
        with services.catalogue.claiming("embedding", document.id) as claimed:
            if claimed:
                embed = partial(_vectors, services, document.facts)
                add_vectors(services.catalogue, document, services.embedder.fingerprint, embed)


def _vectors(services: Services, facts: Facts, passages: Sequence[Passage]) -> Vectors:
    return services.embedder.embed_passages([for_embedder(facts, passage) for passage in passages])


def _current_reading(services: Services, document: Document) -> Reading:
    with services.catalogue.reading() as db:
        return current_reading(db, document)


def _start(services: Services, workers: Workers, document: Document) -> "Future[Reading]":
    with services.catalogue.reading() as db:
        data, digest = load_original(db, document.id), digest_of(db, document.id)
    if hashlib.sha256(data).hexdigest() == digest:
        return workers.start(document.file, data)
    # An add was cut off between two parts. The first half of a text file would read like a whole one.
    refused: Future[Reading] = Future()
    refused.set_exception(ReadError("Only part of its file was stored. Add it again." if digest else _PURGED))
    return refused


def _publish_result(services: Services, document: Document, work: "Future[Reading]") -> str | None:
    """Publishes a finished reading with its checked figures, or returns why it failed."""
    try:
        reading = work.result()
    except ReadError as error:
        with services.catalogue.writing() as db:
            record_failure(db, document.id, str(error))
        return str(error)
    with services.catalogue.reading() as db:
        checks = load_checks(db, document.id, published=True)
    try:
        store_reading(services, document, with_checks(reading, checks.values()))
    except UnknownDocumentError:
        return _PURGED
    return None
