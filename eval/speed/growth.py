"""What grows with the library: the same work in a corpus and in a larger one."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from app.learning.calibrating.labels import Label
from app.services import Services
from eval.speed.corpus import number_of
from eval.speed.questions import WARM_UP
from eval.speed.search import Searcher
from eval.speed.server import run_command, serving
from eval.speed.timing import Times, format_seconds, format_table, time_each, timed
from index.catalogue.passages import count_published, passages_by_id

REPEATS = 3
# Whole answers are slow, and are asked for only this many of the questions.
_MAX_ANSWERED = 40
# About four pages.
_PARAGRAPHS = 20
_LOOK_UP = Label(question=number_of(0), gold=())


@dataclass(frozen=True)
class Costs:
    passages: int
    seconds: dict[str, float]
    megabytes: float


def measure(corpora: Sequence[Services], asked: Sequence[Label]) -> list[Costs]:
    with TemporaryDirectory(prefix="sandarbh-") as folder:
        files = [_new_document(corpora[0], Path(folder) / f"added-{number}.txt") for number in range(REPEATS)]
        return [_costs(corpus, asked, files) for corpus in corpora]


def report(small: Costs, large: Costs) -> str:
    rows = {
        name: [format_seconds(took), format_seconds(large.seconds[name]), f"{large.seconds[name] / took:.1f}"]
        for name, took in small.seconds.items()
    }
    sizes = (f"{costs.megabytes:.0f} MB" for costs in (small, large))
    rows["the server's peak memory"] = [*sizes, f"{large.megabytes / small.megabytes:.1f}"]
    return format_table(
        "By the number of passages", (f"{small.passages:,}", f"{large.passages:,}", "ratio"), rows
    )


def _costs(corpus: Services, asked: Sequence[Label], files: Sequence[Path]) -> Costs:
    with corpus.catalogue.reading() as db:
        passages = count_published(db)
    searches = Searcher(corpus).measure(asked)
    starts = Times([_start(corpus) for _ in range(REPEATS)])
    adding, after = [], []
    with serving(corpus) as server:
        server.wait_for_language_model()
        server.ask(WARM_UP)
        answers = time_each(server.ask, asked[:_MAX_ANSWERED])
        look_ups = time_each(server.ask, [_LOOK_UP] * REPEATS)
        for file in files:
            adding.append(timed(partial(run_command, corpus, "add", file)))
            after.append(timed(lambda: server.ask(_LOOK_UP)))
        megabytes = server.peak_megabytes()
    seconds = {
        "search with embedding, median": searches.whole.median,
        "search with embedding, p95": searches.whole.p95,
        "search alone, p95": searches.searching.p95,
        "whole answer, median": answers.median,
        "whole answer, p95": answers.p95,
        "look-up of a number": look_ups.median,
        "the same, just after an add": Times(after).median,
        "`sandarbh add` of one document": Times(adding).median,
        "`sandarbh serve` to first reply": starts.median,
    }
    return Costs(passages, seconds, megabytes)


def _start(corpus: Services) -> float:
    started = time.perf_counter()
    with serving(corpus) as server:
        server.ask(_LOOK_UP)
        return time.perf_counter() - started


def _new_document(corpus: Services, file: Path) -> Path:
    """Writes a text file of random passages.

    It is unseeded, since a corpus that is kept would know a document from the last run and not read it.
    """
    with corpus.catalogue.reading() as db:
        drawn = passages_by_id(db, random.choices(range(1, count_published(db) + 1), k=_PARAGRAPHS))
    file.write_text("\n\n".join([*(s.passage.text for s in drawn.values()), str(time.time_ns())]), "utf-8")
    return file
