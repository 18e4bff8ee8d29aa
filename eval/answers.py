"""Runs labelled questions through the library, and through each stage of its search alone."""

import time
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from app.answer.finder import Finder
from app.answer.language_model import SCRIPT_SAMPLES
from app.answer.outcome import Answered, Quote
from app.learning.calibrating.labels import Label
from app.learning.calibrating.scoring import Share, Verdict, judge, metrics
from app.services import Services
from index.catalogue.in_force import InForce, Scope, load_in_force
from index.errors import InvalidRequestError

MetricsTable = dict[str, dict[str, Share]]

_RECORDED_SETTINGS = {
    *("embedder", "reranker", "reader", "reader_mode", "reader_seconds"),
    *("threads", "vector_index", "probes"),
}


class QuestionResult(BaseModel):
    label: Label
    verdict: Verdict
    confidence: float
    seconds: float
    quoted: str
    # Each stage judged as if its first passage were always given, with no look-ups and no refusals.
    stages: dict[str, Verdict]


class AnswersRun(BaseModel):
    """The results of one run with its models and settings, as `--save` writes them."""

    basis: dict[str, str | None]
    settings: dict[str, Any]
    tokens_a_word: dict[str, dict[str, float]]
    results: list[QuestionResult]

    @classmethod
    def load(cls, file: Path) -> "AnswersRun":
        try:
            return cls.model_validate_json(file.read_bytes())
        except ValidationError as error:
            raise InvalidRequestError(
                f"{file} is not a run saved by `sandarbh-eval answers --save`."
            ) from error


def in_force_loader(services: Services) -> Callable[[date | None], InForce]:
    """A function that gives what is in force on a day, and loads each day only once."""

    @cache
    def in_force_on(as_of: date | None) -> InForce:
        with services.catalogue.reading() as db:
            return load_in_force(db, Scope(as_of=as_of), services.today())

    return in_force_on


def run(services: Services, finder: Finder, labels: Iterable[Label], *, stages: bool) -> AnswersRun:
    """Asks each labelled question and judges the outcome. No reply is logged, since nobody was told."""
    in_force_on = in_force_loader(services)
    tokens = {
        role: {
            script: model.count_tokens(text) / len(text.split()) for script, text in SCRIPT_SAMPLES.items()
        }
        for role, model in (("embedder", services.embedder), ("reranker", services.reranker))
    }
    if finder.language_model:
        tokens["reader"] = finder.language_model.tokens_a_word
    return AnswersRun(
        basis=finder.basis(),
        settings=services.settings.model_dump(mode="json", include=_RECORDED_SETTINGS),
        tokens_a_word=tokens,
        results=[_result(finder, in_force_on(label.as_of), label, stages) for label in labels],
    )


def _result(finder: Finder, in_force: InForce, label: Label, stages: bool) -> QuestionResult:
    started = time.perf_counter()
    outcome = finder.find(finder.understand(label.question), in_force)
    seconds = time.perf_counter() - started
    lead = outcome.quotes[0] if isinstance(outcome, Answered) else None
    return QuestionResult(
        label=label,
        verdict=judge(label, outcome),
        confidence=outcome.confidence,
        seconds=seconds,
        quoted=f"{lead.source.document.file}, page {lead.pages[0]}: {lead.text}" if lead else "",
        stages=dict(_stages(finder, in_force, label)) if stages and label.gold else {},
    )


def _stages(finder: Finder, in_force: InForce, label: Label) -> Iterator[tuple[str, Verdict]]:
    scoped_search = finder.scoped_search(in_force)
    for stage, ids in finder.stages(label.question, in_force).items():
        nearest = tuple(map(Quote.whole, scoped_search.fetch(ids[:10])))
        given = Answered(nearest[:1], 1, nearest) if nearest else None
        yield stage, judge(label, given) if given else Verdict(True, False, False)


def tables(results: list[QuestionResult]) -> dict[str, MetricsTable]:
    """The metrics by title: over all questions, and by language, kind and stage of search."""

    def by(name_of: Callable[[Label], str]) -> MetricsTable:
        names = sorted({name_of(result.label) for result in results} - {""})
        return {name: metrics([r.verdict for r in results if name_of(r.label) == name]) for name in names}

    stages = {stage: None for result in results for stage in result.stages}
    staged = {stage: metrics([r.stages[stage] for r in results if stage in r.stages]) for stage in stages}
    found = {
        "Questions": by(lambda _: "all") | by(lambda label: "set aside" if label.set_aside else "the rest"),
        "Language": by(lambda label: label.language),
        "Kind": by(lambda label: label.kind),
        "Stage alone": {
            stage: {name: row[name] for name in ("found@1", "found@10", "right")}
            for stage, row in staged.items()
        },
    }
    return {title: table for title, table in found.items() if table}


def as_text(title: str, table: MetricsTable) -> str:
    columns = next(iter(table.values()))
    rows = [[title, *columns], *([name, *map(str, row.values())] for name, row in table.items())]
    return "\n".join(f"{first:15}" + "".join(f"{cell:>22}" for cell in cells) for first, *cells in rows)
