"""Loads public retrieval sets in the layouts of BEIR and SQuAD."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from index.errors import InvalidRequestError


@dataclass(frozen=True)
class CorpusText:
    id: str
    title: str
    body: str


@dataclass(frozen=True)
class Query:
    question: str
    # The relevant texts' ids, each with its grade.
    relevant: Mapping[str, int]


@dataclass(frozen=True)
class RetrievalSet:
    texts: list[CorpusText]
    queries: list[Query]


def load_set(path: Path, questions_from: Path | None = None) -> RetrievalSet:
    """Loads a BEIR folder, or a SQuAD file, which may take its questions from a translation."""
    if path.is_dir() and questions_from:
        raise InvalidRequestError("Only a SQuAD file can take its questions from another file.")
    loaded = _load_beir(path) if path.is_dir() else _load_squad(path, questions_from)
    if not loaded.queries:
        raise InvalidRequestError(
            f"{questions_from or path} has no question that a text of {path.name} answers."
        )
    return loaded


def _load_beir(folder: Path) -> RetrievalSet:
    with _parsing(folder, "a BEIR set (corpus.jsonl, queries.jsonl, qrels/test.tsv)"):
        texts = [
            CorpusText(str(row["_id"]), row.get("title") or "", row["text"])
            for row in _rows(folder / "corpus.jsonl")
        ]
        questions = {str(row["_id"]): row["text"] for row in _rows(folder / "queries.jsonl")}
        relevant: dict[str, dict[str, int]] = defaultdict(dict)
        with (folder / "qrels" / "test.tsv").open(encoding="utf-8-sig", newline="") as lines:
            for row in csv.DictReader(lines, delimiter="\t"):
                if (grade := int(row["score"])) > 0:
                    relevant[row["query-id"]][row["corpus-id"]] = grade
        return RetrievalSet(texts, [Query(questions[query], grades) for query, grades in relevant.items()])


def _load_squad(file: Path, questions_from: Path | None) -> RetrievalSet:
    """Makes a text of each paragraph. Titles are left out, since translations keep them in English."""
    paragraphs = _paragraphs(file)
    translations = _paragraphs(questions_from) if questions_from else paragraphs
    wording = {key: question for _, asked in translations for key, question in asked.items()}
    ids = {body: str(index) for index, (body, _) in enumerate(paragraphs)}
    queries = [
        Query(wording[key], {ids[body]: 1}) for body, asked in paragraphs for key in asked if key in wording
    ]
    return RetrievalSet([CorpusText(text_id, "", body) for body, text_id in ids.items()], queries)


def _paragraphs(file: Path) -> list[tuple[str, dict[str, str]]]:
    """Each paragraph, with the questions that it answers by their ids."""
    with _parsing(file, "a SQuAD file"):
        return [
            (
                paragraph["context"],
                {q["id"]: q["question"] for q in paragraph["qas"] if not q.get("is_impossible")},
            )
            for article in json.loads(file.read_bytes())["data"]
            for paragraph in article["paragraphs"]
        ]


def _rows(file: Path) -> list[Any]:
    return [json.loads(line) for line in file.read_bytes().splitlines() if line.strip()]


@contextmanager
def _parsing(path: Path, shape: str) -> Iterator[None]:
    try:
        yield
    except (KeyError, OSError, TypeError, ValueError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InvalidRequestError(f"{path} cannot be read as {shape}: {cause}.") from error
