"""Reads files in other processes, under limits on time and memory, so that one file cannot stall a batch.

Each process has a pipe of its own. In a pool that shares one, a process killed at the wrong moment breaks or
hangs all the rest.
"""

import errno
import multiprocessing
import os
import resource
import signal
import threading
from concurrent.futures import Future
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue

import psutil
import pypdfium2

from index.garbage import collect_seldom
from index.reading import Reading
from ingest.errors import DamagedFileError, OverLimitError, ReadError

# Every file gets the time of this many more pages, which covers starting up.
_SPARE_PAGES = 4
# Where pages cannot be counted beforehand: a faxed page is the most work for its size.
_BYTES_A_PAGE = 20_000
# By library: expat's XML_ERROR_NO_MEMORY and libxml2's XML_ERR_NO_MEMORY, and two that only say so.
_NO_MEMORY_CODES = (("xml", 1), ("lxml", 2))
_NO_MEMORY_WORDS = {"zlib": "Error -4 ", "cv2": "Insufficient memory"}
_NO_MEMORY = "Reading it needs more memory than SANDARBH_READ_MEGABYTES allows."
# A process this near its limit may never fail: the C allocator can scrape by for hours, at a crawl.
_LAST_MEGABYTES = 4
_WATCH_SECONDS = 0.2
_SPAWN = multiprocessing.get_context("spawn")


class Workers:
    """A pool of processes that read files. Use it as a context manager."""

    def __init__(self, count: int, page_seconds: float, megabytes: int) -> None:
        self._limits = page_seconds, megabytes
        self._files: SimpleQueue[tuple[Future[Reading], str, bytes] | None] = SimpleQueue()
        # Closing our end ends every process at once. So does our death, by whatever cause.
        self._watched, self._lifeline = _SPAWN.Pipe(duplex=False)
        self._threads = [threading.Thread(target=self._run_worker, daemon=True) for _ in range(count)]

    def __enter__(self) -> "Workers":
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._lifeline.close()
        for _ in self._threads:
            self._files.put(None)
        for thread in self._threads:
            thread.join()
        self._watched.close()

    def start(self, name: str, data: bytes) -> "Future[Reading]":
        """Queues a file. The future gives its reading, or raises a ReadError."""
        work: Future[Reading] = Future()
        self._files.put((work, name, data))
        return work

    def _run_worker(self) -> None:
        """Keeps one process at work, and starts another when it has died."""
        worker = None
        while (file := self._files.get()) and not self._lifeline.closed:
            work, name, data = file
            if not work.set_running_or_notify_cancel():
                continue
            try:
                if not (worker and worker.process.is_alive()):
                    worker = _Worker(self._watched, *self._limits)
                work.set_result(worker.read(name, data))
            except Exception as error:  # noqa: BLE001  It is raised again for whoever waits for the file.
                work.set_exception(error)
        if worker:
            worker.end()


class _Worker:
    def __init__(self, lifeline: Connection, page_seconds: float, megabytes: int) -> None:
        self._lifeline = lifeline
        self._most_bytes = (megabytes - _LAST_MEGABYTES) * 2**20
        self._pipe, theirs = _SPAWN.Pipe()
        given = theirs, lifeline, page_seconds, megabytes
        self.process = _SPAWN.Process(target=_serve, args=given, daemon=True)
        with theirs:
            self.process.start()

    def read(self, name: str, data: bytes) -> Reading:
        try:
            self._pipe.send((name, data))
            outcome = self._outcome()
        except (EOFError, OSError):
            self.process.join()
            outcome = _error_for_exit(self.process.exitcode)
        if isinstance(outcome, OverLimitError):
            self.end()  # It may be stuck, or keep memory that would count against the next file.
        if isinstance(outcome, ReadError):
            raise outcome
        return outcome

    def end(self) -> None:
        self.process.kill()
        self.process.join()

    def _outcome(self) -> Reading | ReadError:
        while not (ready := wait([self._pipe, self._lifeline], _WATCH_SECONDS)):
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(self.process.pid).memory_info().data > self._most_bytes:
                    return OverLimitError(_NO_MEMORY)
        if self._lifeline in ready:
            self.process.kill()  # Native code can keep it from noticing for itself.
        outcome: Reading | ReadError = self._pipe.recv()
        return outcome


def _error_for_exit(status: int | None) -> ReadError:
    if status == -signal.SIGALRM:
        return OverLimitError("Reading it took longer than SANDARBH_PAGE_SECONDS allows.")
    return ReadError(
        f"The process reading it died (exit status {status}). "
        "The file may be damaged, or need more memory than SANDARBH_READ_MEGABYTES allows."
    )


def _serve(pipe: Connection, lifeline: Connection, page_seconds: float, megabytes: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the command, which then ends us.
    threading.Thread(target=_end_with, args=[lifeline], daemon=True).start()
    _limit_resources(megabytes)
    collect_seldom()
    with suppress(EOFError, ConnectionError):
        while True:
            name, data = pipe.recv()
            try:
                pipe.send(_read(name, data, page_seconds))
            except ReadError as error:
                pipe.send(error)


def _end_with(lifeline: Connection) -> None:
    wait([lifeline])
    os._exit(1)


def _limit_resources(megabytes: int) -> None:
    os.environ.update(OMP_THREAD_LIMIT="1", OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    os.nice(10)  # Someone at a counter comes before a batch.
    resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)


def _read(name: str, data: bytes, page_seconds: float) -> Reading:
    # An unhandled alarm ends the process even inside native code.
    signal.setitimer(signal.ITIMER_REAL, page_seconds * _SPARE_PAGES)
    try:
        from ingest.read import read_file

        signal.setitimer(signal.ITIMER_REAL, page_seconds * (_SPARE_PAGES + _count_pages(data)))
        return read_file(name, data)
    except Exception as error:
        if _ran_out_of_memory(error):
            raise OverLimitError(_NO_MEMORY) from None
        if isinstance(error, ReadError):
            raise
        # Parsers meet damage with any error at all, and the rest of the batch must go on.
        raise DamagedFileError(f"It could not be read ({type(error).__name__}: {error}).") from error
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _ran_out_of_memory(error: BaseException | None) -> bool:
    """Native libraries report it with the errors that they use for damage, which a format's reader wraps."""
    if error is None:
        return False
    library = type(error).__module__.partition(".")[0]
    return (
        isinstance(error, MemoryError)
        or (isinstance(error, OSError) and error.errno == errno.ENOMEM)
        or (library, getattr(error, "code", None)) in _NO_MEMORY_CODES
        or (library in _NO_MEMORY_WORDS and _NO_MEMORY_WORDS[library] in str(error))
        or _ran_out_of_memory(error.__cause__ or error.__context__)
    )


def _count_pages(data: bytes) -> int:
    with suppress(pypdfium2.PdfiumError), pypdfium2.PdfDocument(data) as pdf:
        return len(pdf)
    return len(data) // _BYTES_A_PAGE
