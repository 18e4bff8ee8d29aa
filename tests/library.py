"""Puts small documents in a library, and asks it questions."""

from datetime import date
from pathlib import Path

from app.adding.reading import store_reading
from app.answer.desk import Desk
from app.answer.log import Asking
from app.answer.reply import Reply
from app.customising import put_own_file
from app.office import Office
from index.catalogue.audit import Act
from index.catalogue.collections import add_to_collection
from index.catalogue.documents import Document, load_document, register
from index.catalogue.standing import Scope
from index.reading import Facts, PageText, Passage, Reading

SAMPLE = Path(__file__).parent.parent / "docs" / "sample"


def shelve(
    office: Office, file: str, *passages: str | Passage, collection: str = "main", **facts: object
) -> Document:
    """Adds a document as if it had been read, which spares a test the reading processes."""
    read = tuple(Passage("prose", p, "", 1, 1) if isinstance(p, str) else p for p in passages)
    pages = tuple(
        PageText(page, "text", "\n".join(p.text for p in read if p.page == page))
        for page in range(1, max(p.last_page for p in read) + 1)
    )
    with office.catalogue.writing() as db:
        document = register(db, file, repr((file, read, facts)).encode(), office.now())
        add_to_collection(db, document.id, collection)
    store_reading(office, document, Reading(Facts(**{"title": file, **facts}), pages, read))
    with office.catalogue.reading() as db:
        return load_document(db, document.id)


def customise(office: Office, name: str, content: bytes) -> None:
    with office.catalogue.writing() as db:
        put_own_file(db, name, content, Act("tester", office.now()))


def ask(desk: Desk, question: str, as_of: date | None = None) -> Reply:
    return desk.ask(Asking(question, "tester", Scope(as_of=as_of)))
