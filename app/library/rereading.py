"""Reading documents again from their stored originals."""

from collections.abc import Collection

from app.library.reading_queue import READING_JOB, enqueue_all
from app.services import Services
from index.catalogue.documents import check_documents_exist


def reread_documents(services: Services, document_ids: Collection[int], by: str) -> None:
    """Queues them to be read. Each answers from its last reading until the new one is published.

    A caller that must report the outcome then waits for it with `finish_tasks`.
    """
    with services.acting(by) as (db, act):
        check_documents_exist(db, document_ids)
        enqueue_all(db, sorted(set(document_ids)), "read again", act)
    services.wake_job(READING_JOB)
