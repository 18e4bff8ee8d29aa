"""Adds files to the library: a batch from the command line, or one that was uploaded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from app.library.files import load, name_of
from app.library.reading import embed_waiting, read_documents
from app.library.reading_queue import READING_JOB, UNFINISHED, count_tasks, enqueue, note_sent_again, tasks_of
from app.library.reading_tasks import finish_tasks
from app.library.sheet import SheetRow, apply_row
from app.services import Services
from app.standing.on_publish import refresh_standing
from app.translating import N_
from index.catalogue.audit import AUTOMATIC, record
from index.catalogue.collections import DEFAULT_COLLECTION, add_to_collection, collections_of
from index.catalogue.documents import Document, digest_of, documents_by_id, register, store_original
from index.catalogue.purging import was_purged
from index.errors import InvalidRequestError, NotFoundError
from index.search.indexes import check_embedder
from ingest.errors import ReadError
from ingest.formats.enclosures import documents_in


class PurgedFileError(InvalidRequestError):
    pass


@dataclass(frozen=True)
class Placing:
    """Where files go. A folder is added again at every start, and that must undo no decision."""

    collection: str = DEFAULT_COLLECTION
    # Whether a file that the library has already is put in the collection too.
    widen: bool = False
    bring_back_purged: bool = False


@dataclass
class Summary:
    added: list[Document] = field(default_factory=list)
    # Files whose bytes the library already had.
    known: list[Path] = field(default_factory=list)
    # Those of them that were not in the collection, and now are.
    widened: list[Path] = field(default_factory=list)
    # What failed (a file, or a row of the sheet), and why.
    failed: list[tuple[str, str]] = field(default_factory=list)


def add_files(
    services: Services,
    files: Sequence[Path],
    placing: Placing,
    sheet: Sequence[SheetRow] = (),
    progress: Callable[[int], None] = lambda _files_done: None,
    by: str = AUTOMATIC,
) -> Summary:
    """Stores and reads files, and applies a sheet to them. Whatever goes wrong with one, the rest go on."""
    with services.catalogue.reading() as db:
        check_embedder(db, services.embedder.fingerprint)
    summary = Summary()
    documents, paths = _take_files(services, files, placing, summary, by)
    # Before reading, so that a replaced edition never answers, even for a moment.
    waiting = _apply_sheet(services, sheet, documents, by)

    unread = [document for document in documents.values() if document.id in paths]
    done = len(files) - sum(map(len, paths.values()))
    progress(max(done, 0))
    added = []
    for document, cause in read_documents(services, unread):
        if cause:
            summary.failed += [(str(path), cause) for path in paths[document.id]]
        else:
            added.append(document.id)
            summary.known += paths[document.id][1:]
        done += len(paths[document.id])
        progress(max(done, 0))
    embed_waiting(services)  # An earlier command may have been cut off.
    # A row may name a document by a number that was not known until now.
    refused = _apply_sheet(services, [row for row, _ in waiting], documents, by)
    summary.failed += [(f"Row {row.number} of the sheet", cause) for row, cause in refused]
    with services.catalogue.reading() as db:
        summary.added = list(documents_by_id(db, added).values())
    services.indexes.current()
    return summary


def upload_file(services: Services, name: str, data: bytes, placing: Placing, by: str) -> None:
    """Stores a file, or each that it holds, and queues it to be read in the background."""
    for file in documents_in(name, data):
        document, widened = take_file(services, file.name, file.data, placing, by)
        with services.acting(by) as (db, act):
            if document.passages or count_tasks(db, tasks_of([document.id], "read") & UNFINISHED):
                note_sent_again(db, document.id, file.name, "widened" if widened else "known", act)
            else:
                enqueue(db, document.id, "read", act)
    services.wake_job(READING_JOB)


def queue_file(services: Services, name: str, data: bytes, placing: Placing, by: str) -> list[int]:
    """Like `upload_file`, for a file that may be met many times: one that is known leaves no trace."""
    held = [take_file(services, file.name, file.data, placing, by)[0] for file in documents_in(name, data)]
    with services.acting(by) as (db, act):
        for document in held:
            if not (document.passages or count_tasks(db, tasks_of([document.id], "read") & UNFINISHED)):
                enqueue(db, document.id, "read", act)
    services.wake_job(READING_JOB)
    return [document.id for document in held]


def take_file(services: Services, name: str, data: bytes, placing: Placing, by: str) -> tuple[Document, bool]:
    """Stores a file, and says whether the library had it in other collections only.

    A document that comes back with no passages has still to be read.
    """
    with services.acting(by) as (db, act):
        document = register(db, name, data, act.time)
        known = bool(collections_of(db, [document.id]))
        if not (known or placing.bring_back_purged) and was_purged(db, digest_of(db, document.id)):
            raise PurgedFileError(
                N_("This file was deleted for good. It comes back only if you ask for that.")
            )
        placed = (placing.widen or not known) and add_to_collection(db, document.id, placing.collection)
        if placed:
            record(db, act, "added", f"to {placing.collection}", document_id=document.id)
            refresh_standing(db, document.id, act)
    if not document.passages:
        store_original(services.catalogue, document.id, data)
    return document, known and placed


def _take_files(
    services: Services, files: Sequence[Path], placing: Placing, summary: Summary, by: str
) -> tuple[dict[int, Document], dict[int, list[Path]]]:
    """Stores each file's bytes. Returns the batch's documents, and the paths of those still to be read."""
    documents: dict[int, Document] = {}
    unread: dict[int, list[Path]] = {}
    for path in files:
        try:
            held = documents_in(name_of(path), load(path))
        except ReadError as error:
            summary.failed.append((str(path), str(error)))
            continue
        for file in held:
            try:
                document, widened = take_file(services, file.name, file.data, placing, by)
            except PurgedFileError as error:
                summary.failed.append((str(path / file.path), str(error)))
                continue
            summary.widened += [path / file.path] if widened else []
            documents[document.id] = document
            if document.passages:
                summary.known.append(path / file.path)
            else:
                unread.setdefault(document.id, []).append(path / file.path)
    return documents, unread


def _apply_sheet(
    services: Services, sheet: Sequence[SheetRow], batch: dict[int, Document], by: str
) -> list[tuple[SheetRow, str]]:
    """Applies a sheet's rows. Returns those that could not be applied, each with the cause."""
    refused = []
    for row in sheet:
        try:
            with services.acting(by) as (db, act):
                retitled = apply_row(db, row, batch.keys(), act)
            finish_tasks(services, retitled, "title")
        except (InvalidRequestError, NotFoundError) as error:
            refused.append((row, str(error)))
    return refused
