import errno
import multiprocessing
import os
import select
import signal
import subprocess
import sys
import time
import zlib
from io import BytesIO
from xml.etree.ElementTree import ParseError
from zipfile import ZIP_DEFLATED, ZipFile

import cv2
import pytest
from docx import Document

from ingest.errors import DamagedFileError, OverLimitError, ReadError
from ingest.formats.package import refused_if_damaged
from ingest.workers import Workers, _read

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


class Clinging:
    """Takes all the memory allowed and never fails, as the C allocator can when it scrapes for scraps."""

    def __reduce__(self):
        code = """
import time
held = []
try:
    while True:
        held.append(bytearray(2**20))
except MemoryError:
    time.sleep(1000)
"""
        return exec, (code, {})


def test_a_worker_that_stalls_at_the_memory_limit_is_stopped():
    with Workers(1, 30, 400) as workers:
        with pytest.raises(OverLimitError, match="SANDARBH_READ_MEGABYTES"):
            workers.start("rules.txt", Clinging()).result(PATIENCE)
        assert workers.start(*SMALL).result().passages


def test_a_sound_docx_at_the_memory_limit_is_not_called_damaged():
    empty, long = BytesIO(), BytesIO()
    Document().save(empty)
    body = b"<w:body>" + b"<w:p><w:r><w:t>Rent</w:t></w:r></w:p>" * 1_000_000
    with ZipFile(empty) as source, ZipFile(long, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<w:body>", body))
    with Workers(1, 30, 400) as workers, pytest.raises(OverLimitError, match="SANDARBH_READ_MEGABYTES"):
        workers.start("rules.docx", long.getvalue()).result()


def with_code(error, code):
    error.code = code
    return error


@pytest.mark.parametrize(
    ("fault", "refusal"),
    [
        (with_code(ParseError("out of memory"), 1), OverLimitError),
        (with_code(ParseError("syntax error"), 2), DamagedFileError),
        (zlib.error("Error -4 while decompressing data"), OverLimitError),
        (zlib.error("Error -3 while decompressing data"), DamagedFileError),
        (OSError(errno.ENOMEM, "Cannot allocate memory"), OverLimitError),
        (cv2.error("error: (-4:Insufficient memory) Failed to allocate 9 bytes"), OverLimitError),
    ],
)
def test_each_librarys_want_of_memory_is_told_from_damage(monkeypatch, fault, refusal):
    def read_file(_name, _data):
        with refused_if_damaged("document", "Word", ".docx"):
            raise fault

    monkeypatch.setattr("ingest.read.read_file", read_file)
    with pytest.raises(refusal):
        _read(*SMALL, PATIENCE)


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
