"""Many people asking a real server at once while files are uploaded to it, beside one person."""

import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Literal

import httpx
from sqlalchemy import func, select

from app.learning.calibrating.labels import Label
from app.services import Services
from eval.speed.copies import scratch_copy
from eval.speed.server import Server, form_of, serving
from eval.speed.timing import Times, format_seconds, format_table
from index.catalogue.schema import documents
from index.errors import InvalidRequestError, UnavailableError

# "busy" is a 503 with Retry-After. Anything else but a reply is an error.
RequestResult = Literal["replied", "busy", "error"]

# Files that are kept waiting to be read, so that the reading never pauses.
_MIN_UNREAD_FILES = 4
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Round:
    seconds: float
    outcomes: list[tuple[RequestResult, float]]

    def times(self, result: RequestResult) -> Times:
        return Times([took for got, took in self.outcomes if got == result])


def measure(
    services: Services, asked: Sequence[Label], files: Sequence[Path], people: int, flood: int
) -> dict[str, Round]:
    """Times rounds of the same questions, on a server that has been asked them once already."""
    with scratch_copy(services) as copy, serving(copy) as server:
        server.wait_for_language_model()
        ask_together(server, asked, copy.settings.threads)
        rounds = {"1 person": ask_together(server, asked, 1)}
        with _uploading(server, files):
            rounds["1 person, during the upload"] = ask_together(server, asked, 1)
            rounds[f"{people} people, during the upload"] = ask_together(server, asked, people)
            if flood:
                at_once = list(islice(cycle(asked), flood))
                rounds[f"{flood} at once, during the upload"] = ask_together(server, at_once, flood)
    return rounds


def ask_together(server: Server, asked: Sequence[Label], people: int) -> Round:
    """Shares the questions among people, each of whom asks the next as soon as the last is answered."""

    def ask(label: Label) -> tuple[RequestResult, float]:
        started = time.perf_counter()
        try:
            result = result_of(server.send(label))
        except httpx.TransportError:
            result = "error"
        return result, time.perf_counter() - started

    started = time.perf_counter()
    with ThreadPoolExecutor(people) as pool:
        outcomes = list(pool.map(ask, asked))
    return Round(time.perf_counter() - started, outcomes)


def result_of(response: httpx.Response) -> RequestResult:
    if response.status_code == httpx.codes.SERVICE_UNAVAILABLE and "Retry-After" in response.headers:
        return "busy"
    return "replied" if response.status_code == httpx.codes.OK else "error"


def report(rounds: dict[str, Round]) -> str:
    rates = {name: len(done.times("replied").seconds) / done.seconds for name, done in rounds.items()}
    alone, rows = next(iter(rates.values())), {}
    for name, done in rounds.items():
        replied, busy, failed = done.times("replied"), done.times("busy"), done.times("error")
        rows[name] = [
            *(str(len(times.seconds)) for times in (replied, busy, failed)),
            f"{rates[name]:.2f}",
            f"{rates[name] / alone:.2f}" if alone else "",
            *(format_seconds(times.p95) if times.seconds else "" for times in (replied, busy)),
        ]
    headings = ("replies", "503s", "errors", "replies a second", "ratio", "p95", "p95 of a 503")
    return format_table("Asking at once", headings, rows)


@contextmanager
def _uploading(server: Server, files: Sequence[Path]) -> Iterator[None]:
    """Keeps the server reading files for as long as the block runs, or fails."""
    done, waiting = threading.Event(), iter(files)
    unread = select(func.count()).select_from(documents).filter_by(passages=0, failure=None)

    def top_up(browser: httpx.Client, form: dict[str, str]) -> None:
        with server.services.catalogue.reading() as db:
            pending = db.execute(unread).scalar_one()
        more = list(islice(waiting, max(0, _MIN_UNREAD_FILES - pending)))
        if not (pending or more):
            raise InvalidRequestError(
                "The files were all read before the questions ended. Give more of them."
            )
        for file in more:
            sent = browser.post("/admin/upload", data=form, files={"files": (file.name, file.read_bytes())})
            if sent.status_code != httpx.codes.NO_CONTENT:
                raise UnavailableError(f"The upload of {file} was answered with {sent.status_code}.")

    def keep_up(browser: httpx.Client, form: dict[str, str]) -> None:
        while not done.wait(_POLL_SECONDS):
            top_up(browser, form)

    with server.administrator() as browser, ThreadPoolExecutor(1) as pool:
        form = form_of(browser, "/admin/upload") | {"scripted": "1"}
        top_up(browser, form)
        uploads = pool.submit(keep_up, browser, form)
        try:
            yield
        finally:
            done.set()
        uploads.result()
