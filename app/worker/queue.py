"""Documents that wait to be read or published again, kept in the catalogue so as to outlast a restart."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from app.adding.reading import embed_again, publish_checks, read_again, read_documents
from app.office import Office
from index.catalogue.accounts_schema import reading_queue as queue
from index.catalogue.audit import Act
from index.catalogue.documents import UnknownDocumentError, documents_by_id
from index.catalogue.schema import documents
from index.search.indexes import check_embedder

READING_JOB = "reading"

# A new title and a checked figure each need a new reading published, but not the file read.
Work = Literal["read", "read again", "title", "figures"]
# "known" is a file whose bytes the library already had.
State = Literal["waiting", "working", "done", "known", "failed"]

UNFINISHED = queue.c.state.in_(("waiting", "working"))
FAILED = queue.c.state == "failed"
# Enough to be worth starting the reading processes for, and few enough that other work gets its turn.
_FILES_AT_ONCE = 8


@dataclass(frozen=True)
class Task:
    id: int
    document_id: int
    file: str
    work: Work
    state: State
    cause: str
    made_by: str
    made_at: datetime


def enqueue(db: Connection, document_id: int, work: Work, act: Act, state: State = "waiting") -> None:
    """In place of the document's finished tasks, and of the same one if that has not begun."""
    superseded = ~UNFINISHED & (~FAILED | (queue.c.work == work))
    superseded |= (queue.c.state == "waiting") & (queue.c.work == work)
    db.execute(delete(queue).filter_by(document_id=document_id).where(superseded))
    task = {"document_id": document_id, "work": work, "state": state, "cause": ""}
    db.execute(insert(queue).values(made_by=act.by, made_at=act.at, **task))


def load_tasks(db: Connection, *conditions: ColumnElement[bool]) -> list[Task]:
    query = select(queue, documents.c.file).join(documents).where(*conditions).order_by(queue.c.id)
    return [Task(**row._mapping) for row in db.execute(query)]


def count_tasks(db: Connection, condition: ColumnElement[bool]) -> int:
    return db.scalar(select(func.count()).select_from(queue).where(condition)) or 0


def clear_finished(db: Connection) -> None:
    db.execute(delete(queue).where(~UNFINISHED))


def work_through(office: Office, stopping: threading.Event) -> None:
    while not stopping.is_set() and (tasks := _take(office)):
        try:
            for task, cause in _do(office, tasks):
                if (
                    cause and stopping.is_set()
                ):  # Its process was ended with the server, so it is taken up again.
                    return
                office.indexes.current()  # Here, so that the next person to ask does not wait for it.
                _finish(office, [task], cause)
        except Exception as error:
            # Left in the queue, they would fail again ahead of everything else.
            _finish(office, tasks, str(error) or type(error).__name__)
            raise


def _take(office: Office) -> list[Task]:
    """A correction goes ahead of new files, since a wrong figure is being quoted meanwhile."""
    with office.catalogue.reading() as db:
        waiting = load_tasks(db, UNFINISHED)
    tasks = [task for task in waiting if task.work != "read"][:1] or waiting[:_FILES_AT_ONCE]
    if tasks:
        with office.catalogue.writing() as db:
            db.execute(update(queue).where(queue.c.id.in_(t.id for t in tasks)).values(state="working"))
    return tasks


def _do(office: Office, tasks: Sequence[Task]) -> Iterator[tuple[Task, str | None]]:
    first = tasks[0]
    with office.catalogue.reading() as db:
        check_embedder(db, office.embedder.fingerprint)
        found = list(documents_by_id(db, (task.document_id for task in tasks)).values())
    if first.work in ("read", "read again"):
        reading = (
            read_documents(office, found)
            if first.work == "read"
            else read_again(office, found, first.made_by)
        )
        for document, cause in reading:
            yield from ((task, cause) for task in tasks if task.document_id == document.id)
        return
    with suppress(UnknownDocumentError):  # Purged meanwhile, and its task with it.
        if first.work == "title":
            embed_again(office, found)
        else:
            publish_checks(office, first.document_id)
    yield first, None


def _finish(office: Office, tasks: Sequence[Task], cause: str | None) -> None:
    ours = update(queue).where(UNFINISHED, queue.c.id.in_(task.id for task in tasks))
    with office.catalogue.writing() as db:
        db.execute(ours.values(state="failed" if cause else "done", cause=cause or ""))
