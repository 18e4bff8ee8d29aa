"""Takes tasks from the reading queue and does them. Any number of processes may do so at once."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, suppress
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Row, true

from app.background import Job
from app.library import reading_queue
from app.library.reading import embed_again, embed_waiting, publish_checks, read_as_they_come
from app.library.reading_queue import (
    FAILED,
    MAX_ATTEMPTS,
    QUEUE,
    READING,
    READING_JOB,
    UNFINISHED,
    Task,
    TaskKind,
    count_tasks,
    due_tasks,
    load_tasks,
    tasks_of,
)
from app.services import Services
from index.catalogue.audit import record
from index.catalogue.documents import Document, UnknownDocumentError, documents_by_id, record_failure
from index.catalogue.leases import Lease, take_lease
from index.catalogue.stores.store import CatalogueError
from index.search.indexes import check_embedder

log = logging.getLogger(__name__)

# No node can wake another, so each looks this often.
LOOK_SECONDS = 2
_WAIT_SECONDS = 0.2
_GIVEN_UP = (
    f"Work on it was cut off {MAX_ATTEMPTS} times. It may need more memory than the machine has, "
    "or the catalogue may be unable to store it: see the log."
)
_EVERY_TASK = true()

# Is told of each task as it ends, with the cause if it failed.
OnFinish = Callable[[Task, str | None], None]


class _StoppingError(Exception):
    pass


def _log_outcome(task: Task, cause: str | None) -> None:
    log.info("Document %d: %s, %s.", task.document_id, task.work, "failed" if cause else "done")


def reading_job(services: Services) -> Job:
    return Job(READING_JOB, LOOK_SECONDS, partial(work_through, services))


def finish_tasks(
    services: Services,
    document_ids: Collection[int],
    work: TaskKind,
    on_finish: OnFinish = lambda _task, _cause: None,
) -> list[Task]:
    """Does these documents' tasks now, or waits for the process that has them. Returns the failed ones."""
    theirs = tasks_of(document_ids, work)
    while document_ids:
        work_through(services, threading.Event(), theirs, on_finish)
        with services.catalogue.reading() as db:
            unfinished, failed = count_tasks(db, theirs & UNFINISHED), load_tasks(db, theirs, FAILED)
        if not unfinished:
            services.indexes.current()
            return failed
        time.sleep(_WAIT_SECONDS)
    return []


def work_through(
    services: Services,
    stopping: threading.Event,
    among: ColumnElement[bool] = _EVERY_TASK,
    on_finish: OnFinish = _log_outcome,
) -> None:
    """Does tasks until none is left that another process does not have."""
    embed_waiting(services)  # Whoever published them may have been cut off.
    with closing(ClaimedTasks(services, among, on_finish)) as claimed:
        try:
            while not stopping.is_set() and (first := claimed.take(reading_only=False)):
                if first.work in READING:
                    _read(services, claimed, first, stopping)
                else:
                    _publish_again(services, claimed, first)
        except _StoppingError:
            claimed.give_back()
        except KeyboardInterrupt:
            claimed.give_back()
            raise
        except CatalogueError:
            raise  # An outage is not the file's fault, so its task is taken up again.
        except Exception as error:
            # Left in the queue, they would fail again ahead of everything else.
            for document_id in list(claimed.leases):
                claimed.finish(document_id, str(error) or type(error).__name__)
            raise


class ClaimedTasks:
    """The tasks that this process has taken, by document."""

    def __init__(self, services: Services, among: ColumnElement[bool], on_finish: OnFinish) -> None:
        self.leases: dict[int, Lease] = {}
        self._services, self._catalogue = services, services.catalogue
        self._among, self._on_finish = among, on_finish

    def take(self, *, reading_only: bool) -> Task | None:
        """The first task that nobody has, unless it cannot be done beside those that we have."""

        def suits(row: Row[Any]) -> bool:
            # One that was cut off is tried alone, so that no other file takes the blame for it.
            retrying = row.attempts or any(lease.row.attempts for lease in self.leases.values())
            return not (self.leases and retrying) and (row.work in READING or not reading_only)

        due = due_tasks(self._among, leaving_out=list(self.leases))
        with self._catalogue.reading() as db:
            if db.execute(due.limit(1)).first():
                # Before any is taken, so that a node with the wrong model leaves them to the others.
                check_embedder(db, self._services.embedder.fingerprint)
        while lease := take_lease(self._catalogue, QUEUE, due, self._services.now(), suits=suits):
            task = Task(**lease.row._mapping)
            if not lease.is_exhausted:
                self.leases[task.document_id] = lease
                return task
            with closing(lease), self._catalogue.writing() as db:
                reading_queue.finish(db, task, _GIVEN_UP)
                record_failure(db, task.document_id, _GIVEN_UP)
            log.error("Document %d: %s", task.document_id, _GIVEN_UP)
        return None

    def documents(self, task: Task) -> list[Document]:
        """The task's document, or nothing if it has been purged."""
        with self._catalogue.reading() as db:
            return list(documents_by_id(db, [task.document_id]).values())

    def finish(self, document_id: int, cause: str | None) -> None:
        task = Task(**self.leases[document_id].row._mapping)
        with self._services.acting(task.made_by) as (db, act):
            reading_queue.finish(db, task, cause)
            if task.work == "read again" and not cause:
                record(db, act, "read again", document_id=document_id)
        self.leases.pop(document_id).close()
        self._on_finish(task, cause)

    def give_back(self) -> None:
        """Returns them all to the queue, so that stopping a node in good order counts against no file."""
        with self._catalogue.writing() as db:
            for lease in self.leases.values():
                lease.give_back(db)

    def close(self) -> None:
        for lease in self.leases.values():
            lease.close()


def _read(services: Services, claimed: ClaimedTasks, first: Task, stopping: threading.Event) -> None:
    """Reads `first`, and further files for as long as the queue has them.

    Takes a file only when a process is free for it, so that the rest go to other machines.
    """
    unstarted = [first]

    def more(running: int) -> Iterator[Document]:
        for _ in range(services.settings.threads - running):
            if stopping.is_set():
                break
            task = unstarted.pop() if unstarted else claimed.take(reading_only=True)
            if not task:
                return
            found = claimed.documents(task)
            # Whoever was cut off may have got as far as publishing it.
            if not found or (task.work == "read" and found[0].passages):
                claimed.finish(task.document_id, None)
            else:
                yield found[0]
        if stopping.is_set():
            raise _StoppingError

    for document, cause in read_as_they_come(services, more, services.settings.threads):
        if cause and stopping.is_set():  # Its process was ended with this one.
            raise _StoppingError
        claimed.finish(document.id, cause)


def _publish_again(services: Services, claimed: ClaimedTasks, task: Task) -> None:
    with suppress(UnknownDocumentError):
        if task.work == "title":
            embed_again(services, claimed.documents(task))
        else:
            publish_checks(services, task.document_id)
    claimed.finish(task.document_id, None)
