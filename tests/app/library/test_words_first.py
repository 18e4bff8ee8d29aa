"""A long document answers by its words before it is embedded."""

import threading

import numpy as np
import pytest

from app.answer.service import AnswerService
from app.library import reading
from app.library.adding import Placing, add_files
from app.library.reading_tasks import work_through
from index.catalogue.passages import published_vectors
from index.catalogue.publishing import PASSAGES_AT_ONCE
from tests.library import add_document, ask

RULE = "The annual rent of a small locker is ₹ 850."
TEXTS = [*(f"Branch {n} opens at ten." for n in range(PASSAGES_AT_ONCE + 5)), RULE]


def vectors(services) -> np.ndarray:
    with services.catalogue.reading() as db:
        return np.concatenate([batch for _, batch in published_vectors(db)])


@pytest.mark.parametrize(
    "resume",
    [
        lambda services: work_through(services, threading.Event()),
        lambda services: add_files(services, [], Placing("main")),
    ],
    ids=["server", "add"],
)
def test_it_answers_though_embedding_is_cut_off_and_is_finished_later(services, monkeypatch, resume):
    embed = reading._vectors
    with monkeypatch.context() as patched:
        patched.setattr(reading, "_vectors", lambda *given: embed(*given) if len(given[2]) > 10 else 1 / 0)
        with pytest.raises(ZeroDivisionError):
            add_document(services, "lockers.pdf", *TEXTS, title="Lockers")
    answer_service = AnswerService(services)
    before = ask(answer_service, "annual rent of a small locker")
    assert (before.quotes[0].text, services.indexes.current().vectors) == (RULE, None)

    resume(services)
    assert len(services.indexes.current().vectors) == len(TEXTS)
    assert ask(answer_service, "annual rent of a small locker").quotes[0].text == RULE
    stored = vectors(services)
    reading.embed_again(services, [add_document(services, "lockers.pdf", *TEXTS, title="Lockers")])
    assert np.array_equal(stored, vectors(services))


def test_the_index_of_a_running_server_gets_all_the_vectors_once(services, monkeypatch):
    add_document(services, "hours.pdf", *(f"Counter {n} shuts at four." for n in range(PASSAGES_AT_ONCE)))
    add_document(services, "more.pdf", *(f"Counter {n} shuts at five." for n in range(PASSAGES_AT_ONCE)))
    embed, sizes = reading._vectors, []
    monkeypatch.setattr(
        reading,
        "_vectors",
        lambda *given: sizes.append(len(services.indexes.current().vectors)) or embed(*given),
    )
    add_document(services, "lockers.pdf", *TEXTS, title="Lockers")
    assert sizes == [2 * PASSAGES_AT_ONCE] * 2
    searchers = services.indexes.current()
    assert len(searchers.vectors) == len(searchers.words) == 2 * PASSAGES_AT_ONCE + len(TEXTS)
