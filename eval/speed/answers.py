"""Whole answers from a real server, beside a Haystack pipeline with the same encoders."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from app.answer.finder import Finder, SearchNeeded
from app.learning.calibrating.labels import Label
from app.services import Services
from app.settings import READER_OFF
from eval.answers import in_force_loader
from eval.speed import peers
from eval.speed.copies import scratch_copy, services_in
from eval.speed.passages import passages_in_force
from eval.speed.questions import WARM_UP
from eval.speed.server import serving
from eval.speed.timing import Times, format_seconds, format_table, time_each


@dataclass(frozen=True)
class AnswerTimes:
    passages: int
    # For each question, whether Sandarbh looks it up (a number or a dose) and does not search.
    looked_up: list[bool]
    ours: dict[str, Times]
    baseline: Times | None


def measure(services: Services, asked: Sequence[Label], *, with_baseline: bool) -> AnswerTimes:
    with scratch_copy(services) as copy:
        language_models = {READER_OFF: "language model off"}
        language_models.setdefault(copy.settings.reader, "language model on")
        ours = {name: _served(copy, model, asked) for model, name in language_models.items()}
        texts, vectors = passages_in_force(copy)
        baseline = None
        if with_baseline:
            answer = peers.haystack_pipeline(texts, vectors, copy.settings)
            answer(WARM_UP.question)
            baseline = time_each(answer, [label.question for label in asked])
        return AnswerTimes(len(texts), _looked_up(copy, asked), ours, baseline)


def report(took: AnswerTimes) -> str:
    """One table for searches and one for look-ups, which would flatter a common median."""
    tables = []
    for kind, wanted in (("searches", False), ("look-ups of a number or a dose", True)):
        kept = [looked_up == wanted for looked_up in took.looked_up]
        if not any(kept):
            continue
        baseline = took.baseline.where(kept) if took.baseline else None
        rows = {f"Sandarbh, {name}": times.where(kept) for name, times in took.ours.items()}
        rows |= {f"Haystack, reranking {peers.RERANKED}": baseline} if baseline else {}
        cells = {
            name: [
                format_seconds(times.median),
                format_seconds(times.p95),
                *([f"{baseline.median / times.median:.1f}"] if baseline else []),
            ]
            for name, times in rows.items()
        }
        headings = ["median", "p95", *(["times as fast"] if baseline else [])]
        tables.append(format_table(f"{sum(kept)} {kind}, in {took.passages} passages", headings, cells))
    return "\n\n".join(tables)


def _served(copy: Services, language_model: str, asked: Sequence[Label]) -> Times:
    """Times the questions on a new server, so that no run gains from another's caches."""
    services = services_in(copy.settings.data, copy.settings, reader=language_model)
    with closing(services.catalogue), serving(services) as server:
        server.wait_for_language_model()
        server.ask(WARM_UP)
        return time_each(server.ask, asked)


def _looked_up(copy: Services, asked: Sequence[Label]) -> list[bool]:
    copy.settings = copy.settings.model_copy(update={"reader": READER_OFF})
    in_force_on = in_force_loader(copy)
    with closing(Finder(copy)) as finder:
        return [
            not isinstance(
                finder.look_up(finder.understand(label.question), in_force_on(label.as_of)), SearchNeeded
            )
            for label in asked
        ]
