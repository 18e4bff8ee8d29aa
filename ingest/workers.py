"""Reads files in other processes, under limits on time and memory, so that one file cannot stall a batch."""

import multiprocessing
import os
import resource
import signal
from concurrent.futures import Future
from contextlib import suppress
from types import TracebackType

import pypdfium2
from pebble import ProcessExpired, ProcessPool

from index.reading import Reading
from ingest.errors import DamagedFileError, OverLimitError, ReadError

# Every file gets the time of this many more pages, which covers starting up.
_SPARE_PAGES = 4
# Where pages cannot be counted beforehand: a faxed page is the most work for its size.
_BYTES_A_PAGE = 20_000


class Workers:
    def __init__(self, count: int, page_seconds: float, megabytes: int) -> None:
        self._page_seconds = page_seconds
        self._pool = ProcessPool(
            count, initializer=_restrain, initargs=[megabytes], context=multiprocessing.get_context("spawn")
        )

    def __enter__(self) -> "Workers":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()

    def start(self, name: str, data: bytes) -> "Future[Reading]":
        return self._pool.schedule(_read, [name, data, self._page_seconds])


def finish(work: "Future[Reading]") -> Reading:
    try:
        return work.result()
    except ProcessExpired as death:
        if death.exitcode == -signal.SIGALRM:
            raise OverLimitError("Reading it took longer than SANDARBH_PAGE_SECONDS allows.") from death
        raise ReadError(
            f"The process reading it died (exit status {death.exitcode}). "
            "The file may be damaged, or need more memory than SANDARBH_READ_MEGABYTES allows."
        ) from death


def _restrain(megabytes: int) -> None:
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
    except ReadError:
        raise
    except MemoryError:
        raise OverLimitError("Reading it needs more memory than SANDARBH_READ_MEGABYTES allows.") from None
    except Exception as error:
        # Parsers meet damage with any error at all, and the rest of the batch must go on.
        raise DamagedFileError(f"It could not be read ({type(error).__name__}: {error}).") from error
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _count_pages(data: bytes) -> int:
    with suppress(pypdfium2.PdfiumError), pypdfium2.PdfDocument(data) as pdf:
        return len(pdf)
    return len(data) // _BYTES_A_PAGE
