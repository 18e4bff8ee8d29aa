"""Takes tasks from the reading queue and does them. Any number of processes may do so at once."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress

from app.library import reading_queue
from app.library.reading import embed_again, publish_checks, read_as_they_come
from app.library.reading_queue import Task
from app.services import Services
from index.catalogue.audit import Act, record
from index.catalogue.documents import Document, UnknownDocumentError, documents_by_id, record_failure
from index.catalogue.stores.store import CatalogueError
from index.search.indexes import check_embedder

log = logging.getLogger(__name__)

# No node can wake another, so each looks this often.
LOOK_SECONDS = 2
MAX_ATTEMPTS = 3
_GIVEN_UP = (
    f"Work on it was cut off {MAX_ATTEMPTS} times. It may need more memory than the machine has, "
    "or the catalogue may be unable to store it: see the log."
)


class _StoppingError(Exception):
    pass


def work_through(services: Services, stopping: threading.Event) -> None:
    """Returns when no task is left that is not in another process's hands."""
    with closing(ClaimedTasks(services)) as claimed:
        try:
            while not stopping.is_set() and (first := claimed.take(reading_only=False)):
                if first.work in reading_queue.READING:
                    _read(services, claimed, first, stopping)
                else:
                    _publish_again(services, claimed, first)
        except _StoppingError:
            claimed.give_back()
        except CatalogueError:
            raise  # An outage is not the file's fault, so its task is taken up again.
        except Exception as error:
            # Left in the queue, they would fail again ahead of everything else.
            for document_id in list(claimed.tasks):
                claimed.finish(document_id, str(error) or type(error).__name__)
            raise


class ClaimedTasks:
    """The tasks that this process has taken, by document. It has a claim on each, which dies with it."""

    def __init__(self, services: Services) -> None:
        self.tasks: dict[int, Task] = {}
        self._services, self._catalogue = services, services.catalogue
        self._claims: dict[int, ExitStack] = {}

    def take(self, *, reading_only: bool) -> Task | None:
        """The first task in nobody's hands, unless it cannot be done beside those that are in ours."""
        with self._catalogue.reading() as db:
            if offered := [
                task for task in reading_queue.next_tasks(db) if task.document_id not in self.tasks
            ]:
                # Before any is taken, so that a node with the wrong model leaves them to the others.
                check_embedder(db, self._services.embedder.fingerprint)
        for seen in offered:
            with ExitStack() as claim:
                if not claim.enter_context(self._catalogue.claiming("reading", seen.document_id)):
                    continue
                # One that was cut off is tried alone, so that no other file takes the blame for it.
                retrying = any(task.attempts for task in (seen, *self.tasks.values()))
                if (self.tasks and retrying) or (reading_only and seen.work not in reading_queue.READING):
                    return None
                if task := self._begin(seen):
                    self.tasks[task.document_id], self._claims[task.document_id] = task, claim.pop_all()
                    return task
        return None

    def documents(self, task: Task) -> list[Document]:
        """Empty if it has been purged, and its task with it."""
        with self._catalogue.reading() as db:
            return list(documents_by_id(db, [task.document_id]).values())

    def finish(self, document_id: int, cause: str | None) -> None:
        task = self.tasks[document_id]
        with self._catalogue.writing() as db:
            reading_queue.finish(db, task, cause)
            if task.work == "read again" and not cause:
                record(db, Act(task.made_by, self._services.now()), "read again", document_id=document_id)
        log.info("Document %d: %s, %s.", document_id, task.work, "failed" if cause else "done")
        del self.tasks[document_id]
        self._claims.pop(document_id).close()

    def give_back(self) -> None:
        with self._catalogue.writing() as db:
            for task in self.tasks.values():
                reading_queue.put_back(db, task)

    def close(self) -> None:
        for claim in self._claims.values():
            claim.close()

    def _begin(self, task: Task) -> Task | None:
        with self._catalogue.writing() as db:
            if not reading_queue.begin(db, task):
                return None
            if task.attempts < MAX_ATTEMPTS:
                return task
            reading_queue.finish(db, task, _GIVEN_UP)
            record_failure(db, task.document_id, _GIVEN_UP)
        log.error("Document %d: %s", task.document_id, _GIVEN_UP)
        return None


def _read(services: Services, claimed: ClaimedTasks, first: Task, stopping: threading.Event) -> None:
    """Takes a file only when a process is free for it, so that the rest go to other machines."""
    unstarted = [first]

    def more(running: int) -> Iterator[Document]:
        for _ in range(services.settings.threads - running):
            if stopping.is_set():
                break
            if not (task := unstarted.pop() if unstarted else claimed.take(reading_only=True)):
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
