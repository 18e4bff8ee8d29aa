"""Gathers passages for a question by its words and by its meaning."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from statistics import fmean

import numpy as np

from app.answer.question.concepts import Concept
from app.answer.question.question import Question
from app.answer.scoped_search import ScopedSearch
from index.catalogue.passages import Vectors
from index.language.languages import SCRIPTS, Script
from index.language.tokens import stemmed_word_list
from index.search.fusion import Ranking, fuse

_BY_WORDS = 50
_BY_MEANING = 20
# The embedder was trained on paraphrases, not on questions and answers, and is much the weaker of the two.
_MEANING_WEIGHT = 0.25
# Below 1, so that one rare word does not outweigh the rest of a question.
_RARITY_POWER = 0.8
# A term of several words scores as a whole, and each of its words by itself as well.
_WHOLE, _PART = 0.8, 0.4
_DEFINING = Concept(("defined",), {(term,): 1 for term in stemmed_word_list("defining")}, "", "")


@dataclass(frozen=True)
class Retrieval:
    # How much each concept counts in the passages of each script, from 0 to 1.
    weights: Mapping[Script, Mapping[Concept, float]]
    # The question's vector for the passages of each script.
    vectors: Mapping[Script, Vectors]
    by_words: Ranking
    by_meaning: Ranking
    fused: Ranking


def retrieve(question: Question, scoped_search: ScopedSearch) -> Retrieval:
    weights, vectors, by_words = {}, {}, []
    by_meaning: dict[int, float] = {}
    written = scoped_search.services.embedder.embed_question(question.written)
    for script in SCRIPTS:
        if not scoped_search.searchers.words.in_script(script):
            continue
        weight = partial(_weight, scoped_search, script)
        weights[script] = weights_in(script, question, scoped_search)
        wholes = [(c, counts * (_WHOLE if c.parts else 1)) for c, counts in weights[script].items()]
        parts = [(part, weight(part) * _PART) for concept in question.concepts for part in concept.parts]
        defining = [(_DEFINING, weight(_DEFINING))] if question.asks_meaning else []
        by_words += scoped_search.by_words([*wholes, *parts, *defining], script, _BY_WORDS)
        vectors[script] = _vector_for(script, question, written, scoped_search)
        for passage_id, cosine in scoped_search.by_vector(vectors[script], _BY_MEANING):
            by_meaning[passage_id] = max(cosine, by_meaning.get(passage_id, -1))
    words, meaning = _best(by_words, _BY_WORDS), _best(list(by_meaning.items()), _BY_MEANING)
    return Retrieval(weights, vectors, words, meaning, fuse([(1, words), (_MEANING_WEIGHT, meaning)]))


def weights_in(script: Script, question: Question, scoped_search: ScopedSearch) -> dict[Concept, float]:
    return {concept: _weight(scoped_search, script, concept) for concept in question.concepts}


def _weight(scoped_search: ScopedSearch, script: Script, concept: Concept) -> float:
    return float(concept.importance * scoped_search.rarity(concept, script) ** _RARITY_POWER)


def _vector_for(script: Script, question: Question, written: Vectors, scoped_search: ScopedSearch) -> Vectors:
    """The glossary knows the office's terms better than the embedder does, and other words not at all."""
    if script == question.script or not (rendering := question.rendering(script)):
        return written
    known = fmean(bool(concept.entries) for concept in question.concepts) ** 2
    blend = known * scoped_search.services.embedder.embed_question(rendering) + (1 - known) * written
    unit: Vectors = blend / np.linalg.norm(blend)
    return unit


def _best(hits: Ranking, count: int) -> Ranking:
    return sorted(hits, key=lambda hit: (-hit[1], hit[0]))[:count]
