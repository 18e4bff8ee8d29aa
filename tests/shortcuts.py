"""Spares the tests work that they would only repeat. What is computed is still the product's own result."""

import copy
from concurrent.futures import Future
from contextlib import nullcontext
from functools import cached_property
from types import SimpleNamespace

from app.services import Services
from app.settings import Settings
from index.reading import Reading
from ingest.errors import ReadError


class Models:
    """The real encoders, on one thread. Each loads when first used, and runs a text only once."""

    def __init__(self) -> None:
        # For tests of the encoders themselves, which must not be given a remembered result.
        self.plain = Services(Settings(threads=1))

    @cached_property
    def embedder(self):
        return _remembering(self.plain.embedder)

    @cached_property
    def reranker(self):
        return _remembering(self.plain.reranker)


def _remembering(encoder):
    results = {}

    def run(encoding):
        key = tuple(encoding.ids), tuple(encoding.type_ids)
        if key not in results:
            results[key] = encoder._run(encoding)
        return results[key].copy()

    twin = copy.copy(encoder)
    twin._run = run
    return twin


def no_workers(*_arguments: object) -> nullcontext:
    """Stands in for `open_workers`, and reads each file in this process."""
    return nullcontext(SimpleNamespace(start=_read_here))


def _read_here(name: str, data: bytes) -> "Future[Reading]":
    from ingest.read import read_file

    work: Future[Reading] = Future()
    try:
        work.set_result(read_file(name, data))
    except ReadError as error:
        work.set_exception(error)
    return work
