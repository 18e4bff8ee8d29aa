"""Removes a document for good, leaving only the record that it was there."""

import shutil
from datetime import datetime

from filelock import FileLock
from pydantic import BaseModel
from sqlalchemy import Connection, select, update

from app.services import Services
from app.standing.linking import neighbours, relink
from app.standing.profiles import Profiles
from app.standing.recipients import Recipient, recipients_of_documents
from index.catalogue.audit import AUTOMATIC, Act, record
from index.catalogue.documents import digest_of, documents_by_id, load_document
from index.catalogue.in_force import Scope, load_in_force
from index.catalogue.links import copy_groups
from index.catalogue.purging import delete_document, note_purge
from index.catalogue.schema import passages, withdrawals, withheld
from index.catalogue.stores.store import CatalogueError
from index.catalogue.withdrawals import HOLDING, load_withdrawals
from index.errors import InvalidRequestError


class Purged(BaseModel):
    file: str
    # Its copies are documents of their own, and stay until they are purged too.
    copies: list[str]
    # What only it had replaced.
    back_in_force: list[str]
    # Given now, because the log will no longer show whose replies quoted it.
    told: list[Recipient]


def purge(services: Services, document_id: int, reason: str, by: str) -> Purged:
    """Deletes a document, the indexes that held it, and its traces on the disk."""
    if not reason.strip():
        raise InvalidRequestError("A purge needs a reason.")
    with services.catalogue.writing() as db:
        file, recipients = load_document(db, document_id).file, recipients_of_documents(db, [document_id])
        copies = _other_copies(db, document_id)
        before = _in_force(db, services)
        record(db, Act(by, services.now()), "purged", document_id=document_id, why=reason.strip())
        note_purge(db, digest_of(db, document_id), services.now())
        remove_document(db, document_id, services.now())
        back = _in_force(db, services) - before
        purged = Purged(
            file=file, copies=_files(db, set(copies)), back_in_force=_files(db, back), told=recipients
        )
    _delete_indexes(services)
    try:
        services.catalogue.erase_deleted()
    except CatalogueError as error:
        raise CatalogueError(
            f"{file} is purged, but traces may stay on disk until Sandarbh stops. {error}"
        ) from error
    return purged


def remove_document(db: Connection, document_id: int, now: datetime) -> None:
    """Deletes a document within a transaction, and finds its neighbours' links again."""
    linked = {other for profile in Profiles(db).of([document_id]) for other in neighbours(db, profile)}
    if copies := _other_copies(db, document_id):
        _hand_over_withdrawals(db, document_id, copies[0])
    delete_document(db, document_id)
    relink(db, linked - {document_id}, Act(AUTOMATIC, now), Profiles(db))


def _other_copies(db: Connection, document_id: int) -> list[int]:
    return [copy for copy in copy_groups(db).get(document_id, ()) if copy != document_id]


def _hand_over_withdrawals(db: Connection, document_id: int, copy_id: int) -> None:
    """Moves an administrator's withdrawals to a copy, so that the text does not come back in it."""
    ours = (withdrawals.c.document_id == document_id, withdrawals.c.source == "administrator")
    for withdrawal in load_withdrawals(db, HOLDING, *ours):
        affected = select(withheld.c.passage_id).filter_by(withdrawal_id=withdrawal.id).join(passages)
        same = db.scalar(affected.where(passages.c.document_id == copy_id)) if withdrawal.passage_id else None
        if same or not withdrawal.passage_id:
            db.execute(
                update(withdrawals).filter_by(id=withdrawal.id).values(document_id=copy_id, passage_id=same)
            )


def _delete_indexes(services: Services) -> None:
    """Deletes both indexes, since an index keeps what was deleted from it until it is merged."""
    home = services.settings.data / "index"
    with FileLock(home.with_suffix(".lock")):
        if home.exists():
            shutil.rmtree(home)


def _in_force(db: Connection, services: Services) -> set[int]:
    standings = load_in_force(db, Scope(), services.today()).standings
    return {document_id for document_id, standing in standings.items() if standing.state == "in_force"}


def _files(db: Connection, ids: set[int]) -> list[str]:
    return [document.file for document in documents_by_id(db, ids).values()]
