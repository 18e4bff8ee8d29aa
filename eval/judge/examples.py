"""Turns labelled questions into training examples, with Sandarbh's own candidates as the hard negatives."""

import random
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from app.answer.finder import Finder
from app.answer.outcome import Quote
from app.answer.prose.candidates import SHORTLIST, candidates_for, in_order
from app.answer.prose.judged_pairs import judged_pair
from app.answer.prose.retrieval import retrieve
from app.answer.scoped_search import ScopedSearch
from app.learning.calibrating.labels import Label
from app.learning.calibrating.scoring import holds_any, on_gold_page
from index.catalogue.find_document import find_document
from index.catalogue.in_force import InForce
from index.catalogue.passages import StoredPassage
from index.errors import InvalidRequestError
from index.language.languages import script_of
from index.models.text_pair import TextPair
from index.search.calibration import shipped_calibration

# Of the shortlist's best, how many wrong ones are kept.
_MAX_WRONG = 8


class Example(BaseModel):
    """One question, as pairs of texts for the reranker."""

    # Empty when the library has no answer.
    right: list[TextPair]
    # The likeliest first.
    wrong: list[TextPair]


def read_examples(files: Iterable[Path], most: int | None) -> list[Example]:
    """All of them in a seeded order, or the first `most` of that order."""
    lines = [line for file in files for line in file.read_bytes().splitlines()]
    chosen = random.Random(0).sample(lines, len(lines))[:most]
    try:
        return list(map(Example.model_validate_json, chosen))
    except ValidationError as error:
        raise InvalidRequestError("These are not files from `sandarbh-eval judge examples`.") from error


def example_for(finder: Finder, in_force: InForce, label: Label) -> Example | None:
    """None when search finds nothing for the question, or no passage holds what its label asks for."""
    question, scoped_search = finder.understand(label.question), finder.scoped_search(in_force)
    if not question.concepts:
        return None
    found = retrieve(question, scoped_search)
    candidates = candidates_for(question, found, scoped_search, finder.glossary, in_force.day)
    best = [c.quote.source for c in in_order(candidates, shipped_calibration().shortlist)]
    right = [source for source in best if _answers(label, source)]
    if label.gold and not right:
        right = [source for source in _on_gold_files(label, scoped_search) if _answers(label, source)]
    wrong = [source for source in best if not _may_answer(label, source)]
    if not wrong or (label.gold and not right):
        return None

    def paired(source: StoredPassage) -> TextPair:
        weights = found.weights.get(script_of(source.passage.text), next(iter(found.weights.values())))
        return judged_pair(question, weights, source, best[:SHORTLIST])

    return Example(right=list(map(paired, right[:1])), wrong=list(map(paired, wrong[:_MAX_WRONG])))


def _held(label: Label, source: StoredPassage) -> list[bool]:
    shown = f"{source.passage.context}\n{source.passage.text}"
    return [holds_any(shown, wanted) for wanted in label.must]


def _answers(label: Label, source: StoredPassage) -> bool:
    """Any part of a list will do, since the rest is quoted with it."""
    enough = any if label.kind == "list" else all
    return on_gold_page(label, Quote.whole(source)) and enough(_held(label, source))


def _may_answer(label: Label, source: StoredPassage) -> bool:
    """Labels can miss a page, so a passage of the right file with the right words is not taught as wrong."""
    in_gold_file = any(gold.file == source.document.file for gold in label.gold)
    return _answers(label, source) or (in_gold_file and all(_held(label, source)))


def _on_gold_files(label: Label, scoped_search: ScopedSearch) -> list[StoredPassage]:
    with scoped_search.services.catalogue.reading() as db:
        documents = [find_document(db, file) for file in {gold.file for gold in label.gold}]
    return scoped_search.fetch(passage_id for document in documents for passage_id in document.passages)
