"""Recall and nDCG of each stage of search on a public set, in a temporary library."""

import logging
import math
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import TypeVar

from app.answer.finder import Finder
from app.library.reading import store_reading
from app.services import Services
from app.settings import READER_OFF, Settings
from eval.retrieval_sets import CorpusText, Query, load_set
from index.catalogue.collections import add_to_collection
from index.catalogue.documents import load_document, register
from index.catalogue.in_force import Scope, load_in_force
from index.language.languages import language_of
from index.reading import Facts, PageText, Reading
from ingest.blocks import Paragraph
from ingest.page import Word
from ingest.structure.outline import outline
from ingest.structure.passages import body_passages

log = logging.getLogger(__name__)

DEPTH = 10
_LOG_EVERY = 250
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class StageScore:
    recall_at_1: float
    recall_at_10: float
    ndcg_at_10: float


@dataclass(frozen=True)
class RetrievalResult:
    name: str
    texts: int
    passages: int
    questions: int
    stages: dict[str, StageScore]


def run(
    path: Path, questions_from: Path | None, max_questions: int | None, settings: Settings
) -> RetrievalResult:
    """Builds a library from the set and scores each stage of search on its questions.

    With `max_questions`, the same random sample is asked on every run.
    """
    loaded = load_set(path, questions_from)
    queries = loaded.queries
    if max_questions and max_questions < len(queries):
        queries = random.Random(0).sample(queries, max_questions)
    with TemporaryDirectory(prefix="sandarbh-") as folder:
        services = Services(settings.model_copy(update={"data": Path(folder), "reader": READER_OFF}))
        with closing(services.catalogue):
            owners = {
                passage_id: text.id
                for text in _logged(loaded.texts, "texts")
                for passage_id in _publish(services, text)
            }
            rankings = _rank(services, queries, owners)
    name = path.name + (f" with the questions of {questions_from.name}" if questions_from else "")
    stages = {stage: score(ranked, queries) for stage, ranked in rankings.items()}
    return RetrievalResult(name, len(loaded.texts), len(owners), len(queries), stages)


def score(rankings: Sequence[Sequence[str]], queries: Sequence[Query]) -> StageScore:
    """Averages recall and nDCG over the questions, as trec_eval does.

    Recall is the share of the relevant texts found, and a grade is its own gain.
    """
    pairs = [(ranking, query.relevant) for ranking, query in zip(rankings, queries, strict=True)]
    return StageScore(
        fmean(_recall(ranking[:1], relevant) for ranking, relevant in pairs),
        fmean(_recall(ranking[:DEPTH], relevant) for ranking, relevant in pairs),
        fmean(_ndcg(ranking, relevant) for ranking, relevant in pairs),
    )


def table(result: RetrievalResult) -> str:
    title = f"{result.name}: {result.questions} questions; {result.texts} texts in {result.passages} passages"
    rows = (
        f"{stage:<10}  {got.recall_at_1:8.3f}  {got.recall_at_10:9.3f}  {got.ndcg_at_10:7.3f}"
        for stage, got in result.stages.items()
    )
    return "\n".join([title, "stage       recall@1  recall@10  nDCG@10", *rows])


def _publish(services: Services, text: CorpusText) -> range:
    """Cuts the text as any document's body is cut. Returns its passages' ids."""
    words = tuple(map(Word, (text.body.strip() or text.title).split()))
    passages = tuple(body_passages(outline([Paragraph(words)], frozenset()), text.title, {})) if words else ()
    if not passages:
        return range(0)
    with services.catalogue.writing() as db:
        document = register(db, text.id, repr(text).encode(), services.now())
        add_to_collection(db, document.id, "main")
    facts = Facts(text.title, language=language_of(text.body))
    store_reading(services, document, Reading(facts, (PageText(1, "text", text.body),), passages))
    with services.catalogue.reading() as db:
        return load_document(db, document.id).passages


def _rank(
    services: Services, queries: Sequence[Query], owners: Mapping[int, str]
) -> dict[str, list[list[str]]]:
    """For each stage and question, the texts in the order of their best passages."""
    rankings = defaultdict(list)
    with services.catalogue.reading() as db:
        in_force = load_in_force(db, Scope(), services.today())
    with closing(Finder(services)) as finder:
        for query in _logged(queries, "questions"):
            for stage, ids in finder.stages(query.question, in_force).items():
                rankings[stage].append(list(dict.fromkeys(owners[passage_id] for passage_id in ids)))
    return rankings


def _logged(items: Sequence[_Item], kind: str) -> Iterator[_Item]:
    for done, item in enumerate(items, 1):
        yield item
        if done % _LOG_EVERY == 0:
            log.info("Done %d of %d %s.", done, len(items), kind)


def _recall(ranking: Sequence[str], relevant: Mapping[str, int]) -> float:
    return len(relevant.keys() & ranking) / len(relevant)


def _ndcg(ranking: Sequence[str], relevant: Mapping[str, int]) -> float:
    return _dcg([relevant.get(text, 0) for text in ranking]) / _dcg(sorted(relevant.values(), reverse=True))


def _dcg(gains: Sequence[int]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains[:DEPTH], 1))
