"""Documents that wait to be read or published again, kept in the catalogue so as to outlast a restart."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from index.catalogue.audit import Act
from index.catalogue.schema import documents
from index.catalogue.schema import reading_queue as queue

# A new title and a checked figure each need a new reading published, but not the file read.
TaskKind = Literal["read", "read again", "title", "figures"]
# "known" is a file whose bytes the library already had.
TaskState = Literal["waiting", "working", "done", "known", "failed"]

UNFINISHED = queue.c.state.in_(("waiting", "working"))
FAILED = queue.c.state == "failed"
READING_JOB = "reading"
READING = ("read", "read again")
_TASKS = select(queue, documents.c.file).join(documents)
# More than all the nodes have in hand.
_OFFERED_AT_ONCE = 1_000


@dataclass(frozen=True)
class Task:
    id: int
    document_id: int
    file: str
    work: TaskKind
    state: TaskState
    cause: str
    made_by: str
    made_at: datetime
    attempts: int


def enqueue(db: Connection, document_id: int, work: TaskKind, act: Act, state: TaskState = "waiting") -> None:
    """In place of the document's finished tasks, and of the same one if that has not begun."""
    superseded = ~UNFINISHED & (~FAILED | (queue.c.work == work))
    superseded |= (queue.c.state == "waiting") & (queue.c.work == work)
    db.execute(delete(queue).filter_by(document_id=document_id).where(superseded))
    task = {"document_id": document_id, "work": work, "state": state, "cause": ""}
    db.execute(insert(queue).values(made_by=act.by, made_at=act.time, **task))


def load_tasks(db: Connection, *conditions: ColumnElement[bool]) -> list[Task]:
    query = _TASKS.where(*conditions).order_by(queue.c.id)
    return [Task(**row._mapping) for row in db.execute(query)]


def count_tasks(db: Connection, condition: ColumnElement[bool]) -> int:
    return db.scalar(select(func.count()).select_from(queue).where(condition)) or 0


def clear_finished(db: Connection) -> None:
    db.execute(delete(queue).where(~UNFINISHED))


def next_tasks(db: Connection) -> list[Task]:
    """A correction goes ahead of new files, since a wrong figure is being quoted meanwhile."""
    query = _TASKS.where(UNFINISHED).order_by(queue.c.work == "read", queue.c.id).limit(_OFFERED_AT_ONCE)
    return [Task(**row._mapping) for row in db.execute(query)]


def begin(db: Connection, task: Task) -> bool:
    """False if it is no longer as it was seen."""
    as_seen = update(queue).filter_by(id=task.id, state=task.state, attempts=task.attempts)
    return bool(db.execute(as_seen.values(state="working", attempts=task.attempts + 1)).rowcount)


def put_back(db: Connection, task: Task) -> None:
    """As it was before `begin`, so that stopping a node in good order counts against no file."""
    ours = update(queue).filter_by(id=task.id).where(UNFINISHED)
    db.execute(ours.values(state="waiting", attempts=task.attempts))


def finish(db: Connection, task: Task, cause: str | None) -> None:
    """A restart of the database ends every claim, so two nodes may have had it. Then success stands."""
    ours = update(queue).filter_by(id=task.id).where(queue.c.state != "done")
    db.execute(ours.values(state="failed" if cause else "done", cause=cause or ""))
