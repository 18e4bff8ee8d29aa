import multiprocessing
import os
import select
import signal
import subprocess
import sys
import time

import pytest

from ingest.errors import OverLimitError, ReadError
from ingest.workers import Workers

pytestmark = pytest.mark.slow

SMALL = ("rules.txt", b"Lockers are let by the year.")
LONG = ("rules.txt", b"Lockers are let by the year.\n\n" * 1_000_000)
# Only a fault should ever run into this.
PATIENCE = 60


@pytest.fixture
def processes():
    others = set(multiprocessing.active_children())
    return lambda: set(multiprocessing.active_children()) - others


def test_the_time_limit():
    with Workers(1, 0.001, 4096) as workers, pytest.raises(OverLimitError, match="SANDARBH_PAGE_SECONDS"):
        workers.start(*SMALL).result()


def test_the_memory_limit_stops_one_file_and_not_the_next():
    with Workers(1, 30, 400) as workers:
        with pytest.raises(ReadError, match="SANDARBH_READ_MEGABYTES"):
            workers.start(*LONG).result()
        assert workers.start(*SMALL).result().passages


def test_a_killed_worker_fails_only_the_file_that_it_was_reading(processes):
    with Workers(1, 30, 4096) as workers:
        workers.start(*SMALL).result()
        (idle,) = processes()
        idle.kill()
        idle.join()
        assert workers.start(*SMALL).result().passages

        (busy,) = processes()
        work, waiting = workers.start(*LONG), workers.start(*SMALL)
        time.sleep(0.2)  # For it to take the file in.
        os.kill(busy.pid, signal.SIGKILL)
        with pytest.raises(ReadError, match=r"died \(exit status -9\)"):
            work.result()
        assert waiting.result().passages
        workers.start(*LONG)
    assert not processes()


def test_a_worker_ends_with_a_parent_that_is_killed():
    code = """
from ingest.workers import Workers

class Endless:
    def __reduce__(self):
        return exec, ("import time; print('reading', flush=True); time.sleep(100)",)

with Workers(1, 1000, 4096) as workers:
    workers.start("rules.txt", Endless())
    input()
"""
    # The worker inherits the parent's output, so that ends only when both have.
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        assert parent.stdout.readline() == b"reading\n"
        parent.kill()
        assert select.select([parent.stdout], [], [], PATIENCE)[0]
        assert parent.stdout.read() == b""
