"""Finds the document that an administrator means by an id, a file name or a number."""

import unicodedata
from collections.abc import Collection

from sqlalchemy import Connection

from index.catalogue.documents import Document, UnknownDocumentError, load_documents
from index.catalogue.schema import documents
from index.errors import InvalidRequestError
from index.language.references import same_number


class AmbiguousDocumentError(InvalidRequestError):
    pass


def find_document(
    db: Connection, name: str, *, prefer: Collection[int] = (), other_than: int | None = None
) -> Document:
    """The one document with this id, file name or number. Of several, those in `prefer` win."""
    name = unicodedata.normalize("NFC", name.strip())
    others = documents.c.id != other_than
    fitting = load_documents(db, others, documents.c.file == name) or [
        document for document in load_documents(db, others) if _fits(document, name)
    ]
    # A file that could not be read does not stand in the way of its repaired namesake.
    fitting = [document for document in fitting if not document.failure] or fitting
    fitting = [document for document in fitting if document.id in prefer] or fitting
    if not fitting:
        raise UnknownDocumentError(f"No document has the id, file name or number '{name}'.")
    if len(fitting) > 1:
        rows = "".join(
            f"\n  {d.id}  {d.file}  {d.number or '-'}  {d.facts.date or 'undated'}" for d in fitting
        )
        raise AmbiguousDocumentError(f"'{name}' fits several documents. Give one of these ids:{rows}")
    return fitting[0]


def _fits(document: Document, name: str) -> bool:
    # An id comes alone: it must keep working when some circular is "No. 12".
    if name.isdecimal() and len(name) < 10:
        return int(name) == document.id
    return name.casefold() == document.file.casefold() or any(
        same_number(name, number) for number in document.facts.numbers
    )
