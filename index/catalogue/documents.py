"""Documents: their rows, facts, original bytes and pages."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, insert, select, update

from index.catalogue.database import Catalogue
from index.catalogue.revisions import new_revision
from index.catalogue.schema import documents, originals, pages
from index.errors import InvalidRequestError, NotFoundError
from index.reading import Facts, PageText

FACTS = TypeAdapter(Facts)
_PART_BYTES = 4 * 2**20


class UnknownDocumentError(NotFoundError):
    pass


@dataclass(frozen=True)
class Document:
    id: int
    file: str
    as_read: Facts
    # An administrator's values for some fields of Facts, in JSON form. They outlast any re-reading.
    corrections: Mapping[str, Any]
    # `as_read` with the corrections made.
    facts: Facts
    pages: int
    # Empty until the document has been read and published.
    passages: range
    embedder: str | None
    failure: str | None
    effective: date | None = None
    expires: date | None = None
    scanned: bool = False

    @property
    def number(self) -> str | None:
        return self.facts.numbers[0] if self.facts.numbers else None


def register(db: Connection, file: str, data: bytes, now: datetime) -> Document:
    """The document that has these bytes, made if there is none."""
    digest = hashlib.sha256(data).hexdigest()
    same = documents.c.sha256 == digest
    if not load_documents(db, same):
        facts = FACTS.dump_python(Facts(file), mode="json")
        db.execute(
            insert(documents).values(sha256=digest, file=file, added_at=now, facts=facts, corrections={})
        )
    # A file that failed for its name alone may come again under the right one.
    db.execute(
        update(documents).where(same, documents.c.failure.is_not(None)).values(file=file, failure=None)
    )
    return load_documents(db, same)[0]


def record_failure(db: Connection, document_id: int, cause: str) -> None:
    """Notes why a document could not be read, unless it has a reading to answer from."""
    unread = (documents.c.id == document_id) & (documents.c.passages == 0)
    db.execute(update(documents).where(unread).values(failure=cause))


def corrected(as_read: Facts, corrections: Mapping[str, Any]) -> Facts:
    return FACTS.validate_python({**FACTS.dump_python(as_read), **corrections})


def save_corrections(db: Connection, document_id: int, given: Mapping[str, Any]) -> bool:
    """Stores an administrator's corrections, and says whether anything changed.

    Takes fields of Facts, `effective` and `expires`, in JSON form. None takes a correction back.
    """
    document = load_document(db, document_id)
    days = {"effective": document.effective, "expires": document.expires}
    changed = {
        name: date.fromisoformat(given[name]) if given[name] else None for name in days.keys() & given.keys()
    }
    merged = {**document.corrections, **given}
    merged = {name: value for name, value in merged.items() if value is not None and name not in days}
    if merged == document.corrections and days == days | changed:
        return False
    days |= changed
    if days["effective"] and days["expires"] and days["expires"] < days["effective"]:
        raise InvalidRequestError(
            f"It would expire on {days['expires']}, before it takes effect on {days['effective']}."
        )
    issued = corrected(document.as_read, merged).date
    db.execute(update(documents).filter_by(id=document_id).values(corrections=merged, date=issued, **days))
    # The word index holds its title, numbers and signatory.
    new_revision(db, passages_of=document_id if merged != document.corrections else None)
    return True


def load_documents(db: Connection, *conditions: ColumnElement[bool]) -> list[Document]:
    return [
        Document(
            id=row.id,
            file=row.file,
            as_read=FACTS.validate_python(row.facts),
            corrections=row.corrections,
            facts=FACTS.validate_python({**row.facts, **row.corrections}),
            pages=row.pages,
            passages=range(row.first_passage, row.first_passage + row.passages),
            embedder=row.embedder,
            failure=row.failure,
            effective=row.effective,
            expires=row.expires,
            scanned=row.scanned,
        )
        for row in db.execute(select(documents).where(*conditions).order_by(documents.c.id))
    ]


def embedded_by_another(db: Connection, embedder: str) -> list[Document]:
    """The documents whose vectors were made by any model but this one."""
    return load_documents(db, documents.c.embedder != embedder)


def load_document(db: Connection, document_id: int) -> Document:
    for document in documents_by_id(db, [document_id]).values():
        return document
    raise _unknown(document_id)


def check_documents_exist(db: Connection, ids: Collection[int]) -> None:
    known = db.scalars(select(documents.c.id).where(documents.c.id.in_(ids)))
    if missing := set(ids).difference(known):
        raise _unknown(min(missing))


def _unknown(document_id: int) -> UnknownDocumentError:
    return UnknownDocumentError(f"There is no document {document_id}. It may have been purged.")


def documents_by_id(db: Connection, ids: Iterable[int]) -> dict[int, Document]:
    return {document.id: document for document in load_documents(db, documents.c.id.in_(set(ids)))}


def store_original(catalogue: Catalogue, document_id: int, data: bytes) -> None:
    """Stores a file's bytes, a part in each transaction. Parts that are there already are skipped."""
    for part, start in enumerate(range(0, len(data), _PART_BYTES)):
        with catalogue.writing() as db:
            load_document(db, document_id)  # It may have been purged meanwhile.
            if not db.execute(select(originals.c.part).filter_by(document_id=document_id, part=part)).first():
                piece = data[start : start + _PART_BYTES]
                db.execute(insert(originals).values(document_id=document_id, part=part, data=piece))


def digest_of(db: Connection, document_id: int) -> str:
    """The SHA-256 of its file, or nothing if it has been purged."""
    return db.scalar(select(documents.c.sha256).filter_by(id=document_id)) or ""


def load_original(db: Connection, document_id: int) -> bytes:
    parts = select(originals.c.data).filter_by(document_id=document_id).order_by(originals.c.part)
    return b"".join(db.scalars(parts))


def load_pages(db: Connection, document_id: int, number: int | None = None) -> list[PageText]:
    query = select(pages).filter_by(document_id=document_id).order_by(pages.c.page)
    rows = db.execute(query if number is None else query.filter_by(page=number))
    return [PageText(row.page, row.method, row.text, tuple(row.unchecked)) for row in rows]
