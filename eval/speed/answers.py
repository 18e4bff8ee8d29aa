"""Whole answers from a real server, beside a Haystack pipeline with the same encoders."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from app.answer.finder import Finder
from app.learning.calibrating.labels import Label
from app.services import Services
from app.settings import READER_OFF
from eval.answers import shelves
from eval.speed import peers
from eval.speed.copies import office_at, scratch_copy
from eval.speed.passages import passages_in_force
from eval.speed.questions import WARM_UP
from eval.speed.server import serving
from eval.speed.timing import Times, shown, table, time_each


@dataclass(frozen=True)
class AnswerTimes:
    passages: int
    # For each question, whether Sandarbh looks it up (a number or a dose) and does not search.
    looked_up: list[bool]
    ours: dict[str, Times]
    baseline: Times | None


def measure(services: Services, asked: Sequence[Label], *, with_baseline: bool) -> AnswerTimes:
    with scratch_copy(services) as copy:
        readers = {READER_OFF: "language model off"}
        readers.setdefault(copy.settings.reader, "language model on")
        ours = {name: _served(copy, reader, asked) for reader, name in readers.items()}
        texts, vectors = passages_in_force(copy)
        baseline = None
        if with_baseline:
            answer = peers.haystack_pipeline(texts, vectors, copy.settings)
            answer(WARM_UP.question)
            baseline = time_each(answer, [label.question for label in asked])
        return AnswerTimes(len(texts), _looked_up(copy, asked), ours, baseline)


def report(took: AnswerTimes) -> str:
    """Searches and look-ups are kept apart, since the look-ups would flatter the median."""
    tables = []
    for kind, wanted in (("searches", False), ("look-ups of a number or a dose", True)):
        if not any(kept := [looked_up == wanted for looked_up in took.looked_up]):
            continue
        baseline = took.baseline.where(kept) if took.baseline else None
        rows = {f"Sandarbh, {name}": times.where(kept) for name, times in took.ours.items()}
        rows |= {f"Haystack, reranking {peers.RERANKED}": baseline} if baseline else {}
        cells = {
            name: [
                shown(times.median),
                shown(times.p95),
                *([f"{baseline.median / times.median:.1f}"] if baseline else []),
            ]
            for name, times in rows.items()
        }
        headings = ["median", "p95", *(["times as fast"] if baseline else [])]
        tables.append(table(f"{sum(kept)} {kind}, in {took.passages} passages", headings, cells))
    return "\n\n".join(tables)


def _served(copy: Services, reader: str, asked: Sequence[Label]) -> Times:
    """In a new process each time, so that neither run gains from the other's caches."""
    services = office_at(copy.settings.data, copy.settings, reader=reader)
    with closing(services.catalogue), serving(services) as server:
        server.wait_for_reader()
        server.ask(WARM_UP)
        return time_each(server.ask, asked)


def _looked_up(copy: Services, asked: Sequence[Label]) -> list[bool]:
    copy.settings = copy.settings.model_copy(update={"reader": READER_OFF})
    shelf_on = shelves(copy)
    with closing(Finder(copy)) as finder:
        return [
            not isinstance(finder.look_up(finder.understand(label.question), shelf_on(label.as_of)), tuple)
            for label in asked
        ]
