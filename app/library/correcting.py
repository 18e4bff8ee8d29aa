"""Correcting a document's facts: its title, numbers, dates, addressees and language."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection

from app.library.reading_queue import READING_JOB, enqueue
from app.services import Services
from app.standing.on_publish import refresh_standing
from index.catalogue.audit import Act, record
from index.catalogue.documents import load_document, save_corrections


def correct_document(
    services: Services, document_id: int, corrections: Mapping[str, Any], why: str, by: str
) -> list[int]:
    """Corrects the facts at once. Returns the document's id if it is queued to be embedded under a new title.

    `corrections` comes from `corrections_from`. A caller may wait for the embedding with `finish_tasks`.
    """
    with services.acting(by) as (db, act):
        retitled = correct_facts(db, document_id, corrections, why, act)
    services.wake_job(READING_JOB)
    return retitled


def correct_facts(
    db: Connection, document_id: int, corrections: Mapping[str, Any], why: str, act: Act
) -> list[int]:
    """`correct_document` within a larger transaction, such as that of a sheet's row."""
    before = load_document(db, document_id)
    if not save_corrections(db, document_id, corrections):
        return []
    changes = "; ".join(f"{name} = {_shown(value)}" for name, value in corrections.items())
    record(db, act, "corrected", changes, document_id=document_id, why=why)
    refresh_standing(db, document_id, act.time)
    after = load_document(db, document_id)
    if not after.passages or after.facts.title == before.facts.title:
        return []
    enqueue(db, document_id, "title", act)
    return [document_id]


def _shown(value: Any) -> str:
    return "(taken back)" if value is None else ", ".join(value) if isinstance(value, list) else str(value)
