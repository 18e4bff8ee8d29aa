"""Puts small documents in a library, and asks it questions."""

from datetime import date
from pathlib import Path

from app.answer.log import AskedQuestion
from app.answer.reply import Reply
from app.answer.service import AnswerService
from app.library.reading import store_reading
from app.services import Services
from app.upkeep.office_files import change_office_files
from index.catalogue.collections import add_to_collection
from index.catalogue.documents import Document, load_document, register
from index.catalogue.in_force import Scope
from index.reading import Facts, PageText, Passage, Reading

SAMPLE = Path(__file__).parent.parent / "docs" / "sample"
SMALL_LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def add_document(
    services: Services, file: str, *passages: str | Passage, collection: str = "main", **facts: object
) -> Document:
    """Adds a document as if it had been read, which spares a test the reading processes."""
    read = tuple(Passage("prose", p, "", 1, 1) if isinstance(p, str) else p for p in passages)
    pages = tuple(
        PageText(page, "text", "\n".join(p.text for p in read if p.page == page))
        for page in range(1, max(p.last_page for p in read) + 1)
    )
    with services.catalogue.writing() as db:
        document = register(db, file, repr((file, read, facts)).encode(), services.now())
        add_to_collection(db, document.id, collection)
    store_reading(services, document, Reading(Facts(**{"title": file, **facts}), pages, read))
    with services.catalogue.reading() as db:
        return load_document(db, document.id)


def customise(services: Services, name: str, content: bytes) -> None:
    change_office_files(services, {name: content}, (), "tester")


def ask(answer_service: AnswerService, question: str, as_of: date | None = None) -> Reply:
    return answer_service.ask(AskedQuestion(question, "tester", Scope(as_of=as_of))).reply
