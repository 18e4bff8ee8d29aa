"""Reading documents again from their stored originals."""

from collections.abc import Iterable

from app.library.reading_queue import READING_JOB, enqueue
from app.services import Services
from index.catalogue.documents import load_document


def reread_documents(services: Services, document_ids: Iterable[int], by: str) -> None:
    """Queues them to be read. Each answers from its last reading until the new one is published.

    A caller that must report the outcome then waits for it with `finish_tasks`.
    """
    with services.acting(by) as (db, act):
        for document_id in document_ids:
            enqueue(db, load_document(db, document_id).id, "read again", act)
    services.wake_job(READING_JOB)
