"""Several processes at one reading queue."""

import os
import signal
import threading
from contextlib import suppress

import pytest

from app.adding import reading
from app.adding.batch import take_file
from app.worker import queue
from app.worker.reading import MOST_ATTEMPTS, work_through
from index.catalogue.audit import Act
from index.catalogue.database import CatalogueError
from tests.app.line.phones import eventually
from tests.app.standing.shelves import states
from tests.postgres import on_both_databases, on_postgresql

# The real command, which says when it has a file in hand and then takes for ever over it.
STALLING = """
import os, time
from app.adding import reading
from app.cli.main import main
os.setsid()
reading.store_reading = lambda _, document, __: print(document.file, flush=True) or time.sleep(600)
main()
"""


class Death(BaseException):
    """Nothing handles it, so it leaves the catalogue as a killed process would."""


def upload(office, *names):
    for name in names:
        document = take_file(office, name, f"The rent in {name} is 850 rupees.".encode(), "main", "asha")
        with office.catalogue.writing() as db:
            queue.enqueue(db, document.id, "read", Act("asha", office.now()))


def tasks(office):
    with office.catalogue.reading() as db:
        return [(task.state, task.attempts) for task in queue.load_tasks(db)]


def work(office):
    work_through(office, threading.Event())


@on_both_databases
def test_workers_share_the_files_and_a_killed_ones_is_taken_up(make_office, start, tmp_path):
    office = make_office(threads=1)
    upload(office, "a.txt", "b.txt")
    worker = start("worker", "--heartbeat", tmp_path / "alive", code=STALLING)
    try:
        assert worker.stdout.readline() == "a.txt\n"
        work(office)
        assert states(office) == ["pending", "in_force"]
        assert (tmp_path / "alive").exists()
        worker.kill()
        eventually(lambda: work(office) or states(office) == ["in_force"] * 2)
        assert tasks(office) == [("done", 2), ("done", 1)]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(worker.pid, signal.SIGKILL)


@pytest.fixture
def storing(monkeypatch):
    """By file, what to do instead of publishing it."""
    instead, store = {}, reading.store_reading

    def store_reading(office, document, read):
        return instead[document.file]() if document.file in instead else store(office, document, read)

    monkeypatch.setattr(reading, "store_reading", store_reading)
    return instead


def raising(error):
    def fail():
        raise error

    return fail


@on_postgresql
def test_a_file_that_kills_every_worker_is_given_up_and_its_neighbours_are_not(make_office, storing):
    office = make_office(threads=1)
    upload(office, "a.txt", "fatal.txt", "b.txt")
    with office.catalogue.writing() as db:  # A worker has died once already, with two in hand.
        assert all(queue.begin(db, task) for task in queue.load_tasks(db)[:2])
    storing["fatal.txt"] = raising(Death())
    for _ in range(MOST_ATTEMPTS - 1):
        with pytest.raises(Death):
            work(make_office(threads=2))
    assert tasks(office) == [("done", 2), ("working", 3), ("waiting", 0)]
    work(office)
    assert states(office) == ["in_force", "failed", "in_force"]
    with office.catalogue.reading() as db:
        assert "cut off 3 times" in queue.load_tasks(db, queue.FAILED)[0].cause


def test_an_outage_fails_no_file_and_a_stop_costs_no_attempt(make_office, storing, monkeypatch):
    office, stopping = make_office(threads=1), threading.Event()
    upload(office, "a.txt")
    storing["a.txt"] = raising(CatalogueError("Down."))
    with pytest.raises(CatalogueError):
        work(office)
    assert tasks(office) == [("working", 1)]
    monkeypatch.setattr(reading, "load_original", lambda *_: stopping.set() or b"")
    work_through(office, stopping)
    assert tasks(office) == [("waiting", 1)]
