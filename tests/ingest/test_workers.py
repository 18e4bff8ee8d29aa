import multiprocessing
import os
import signal
import time

import pytest

from ingest.errors import OverLimitError, ReadError
from ingest.workers import Workers, finish

SMALL = ("rules.txt", b"Lockers are let by the year.")
LONG = ("rules.txt", b"Lockers are let by the year.\n\n" * 1_000_000)


def test_the_time_limit():
    with Workers(1, 0.001, 4096) as workers, pytest.raises(OverLimitError, match="SANDARBH_PAGE_SECONDS"):
        finish(workers.start(*SMALL))


def test_the_memory_limit_stops_one_file_and_not_the_next():
    with Workers(1, 30, 400) as workers:
        with pytest.raises(ReadError, match="SANDARBH_READ_MEGABYTES"):
            finish(workers.start(*LONG))
        assert finish(workers.start(*SMALL)).passages


def test_a_killed_worker_fails_one_file_and_not_the_next():
    others = set(multiprocessing.active_children())
    with Workers(1, 30, 4096) as workers:
        finish(workers.start(*SMALL))
        (worker,) = set(multiprocessing.active_children()) - others
        work = workers.start(*LONG)
        while not work.running():
            time.sleep(0.01)
        os.kill(worker.pid, signal.SIGKILL)
        with pytest.raises(ReadError, match="died"):
            finish(work)
        assert finish(workers.start(*SMALL)).passages
