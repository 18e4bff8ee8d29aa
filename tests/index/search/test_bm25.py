"""Tantivy's BM25 against rank-bm25."""

import math
from collections import Counter

import numpy as np
import pytest
from rank_bm25 import BM25Okapi

from index.search import bm25
from index.search.bm25 import WordIndex

VOCABULARY = [f"{root}{number}" for number in range(150) for root in ("loan", "कर्ज")]
# Tantivy keeps a passage's length in one byte, which is exact up to this and then steps by up to an eighth.
EXACT_LENGTH = 40


class Reference(BM25Okapi):
    """With tantivy's parameters, and its idf, which unlike Okapi's never goes below zero."""

    def __init__(self, corpus):
        super().__init__(corpus, k1=1.2, b=0.75)

    def _calc_idf(self, frequencies):
        for term, holding in frequencies.items():
            self.idf[term] = math.log(1 + (self.corpus_size - holding + 0.5) / (holding + 0.5))


def draw(count: int, longest: int, seed: int) -> list[list[str]]:
    random, chances = np.random.default_rng(seed), 1 / np.arange(1, len(VOCABULARY) + 1)
    lengths = random.integers(1, longest + 1, count)
    return [random.choice(VOCABULARY, length, p=chances / chances.sum()).tolist() for length in lengths]


def put(index: WordIndex, corpus: list[list[str]], ids: range) -> WordIndex:
    """Each passage is a document of its own."""
    index.replace((passage_id, [(passage_id, corpus[passage_id])], ()) for passage_id in ids)
    return index


def search(index: WordIndex, query: list[str], count: int, allowed: np.ndarray):
    return index.search([{(term,): times} for term, times in Counter(query).items()], count, allowed)


def assert_agrees(index: WordIndex, corpus: list[list[str]], allowed: np.ndarray, tolerance: float = 1e-4):
    reference = Reference(corpus)
    for query in [corpus[0][:3], *draw(25, 6, seed=1)]:
        scores = reference.get_scores(query) * allowed
        best = sorted(scores[scores > 0], reverse=True)[:10]
        found = search(index, query, 10, allowed)
        assert [score for _, score in found] == pytest.approx(best, rel=tolerance)
        assert [scores[passage_id] for passage_id, _ in found] == pytest.approx(best, rel=tolerance)


@pytest.mark.parametrize("size", [1, 50, 3000])
def test_scores_and_order_are_the_references(tmp_path, size):
    corpus = draw(size, EXACT_LENGTH, seed=0)
    assert_agrees(put(WordIndex(tmp_path), corpus, range(size)), corpus, np.ones(size, bool))


def test_long_passages_differ_only_by_their_rounded_length(tmp_path):
    corpus = draw(300, 200, seed=0)
    assert_agrees(put(WordIndex(tmp_path), corpus, range(300)), corpus, np.ones(300, bool), tolerance=0.07)


def test_it_still_agrees_after_adds_and_with_most_passages_filtered_out(tmp_path):
    corpus, index = draw(1200, EXACT_LENGTH, seed=0), WordIndex(tmp_path)
    for start in range(0, 1200, 100):
        put(index, corpus, range(start, start + 100))
    assert_agrees(index, corpus, np.ones(1200, bool))
    assert_agrees(index, corpus, np.arange(1200) % 50 == 7)
    # Few enough to be named in the query.
    assert_agrees(index, corpus, np.arange(1200) // 10 == 71)
    assert_agrees(index, corpus, np.arange(1200) > 1190)


def test_nothing_is_found_in_nothing_or_by_nothing(tmp_path):
    index = WordIndex(tmp_path)
    assert (len(index), search(index, ["loan"], 10, np.ones(0, bool))) == (0, [])
    put(index, [["loan"]], range(1))
    assert search(index, [], 10, np.ones(1, bool)) == search(index, ["rent"], 10, np.ones(1, bool)) == []


def test_a_passage_newer_than_the_filter_is_left_out(tmp_path):
    index = put(WordIndex(tmp_path), [["loan", "rent"], ["loan"]], range(2))
    assert [passage_id for passage_id, _ in search(index, ["loan"], 10, np.ones(1, bool))] == [0]


def test_putting_a_document_in_again_replaces_it(tmp_path):
    index = put(WordIndex(tmp_path), [["loan"], ["loan"]], range(2))
    put(index, [["rent"]], range(1))
    assert len(index) == 2
    assert [passage_id for passage_id, _ in search(index, ["loan"], 10, np.ones(2, bool))] == [1]


def test_only_the_best_wording_of_a_clause_scores_and_all_its_terms_must_occur(tmp_path):
    corpus = [["loan", "credit", "crop"], ["loan", "farm"], ["farm", "advance"], ["advance"]]
    index, reference = put(WordIndex(tmp_path), corpus, range(4)), Reference(corpus)
    clause = {("loan",): 1, ("credit",): 0.9, ("farm", "advance"): 0.5}
    expected = np.max([reference.get_scores(phrase) * boost for phrase, boost in clause.items()], axis=0)
    assert dict(index.search([clause], 10, np.ones(4, bool))) == pytest.approx(dict(enumerate(expected[:3])))


def test_terms_are_counted_over_both_scripts(tmp_path):
    corpus = [["loan", "lock"], ["lock", "2025"], ["कर्ज", "भाडे", "loan"], ["कर्ज", "भाडे", "loan", "low"]]
    index = put(WordIndex(tmp_path), corpus, range(4))
    assert (index.frequency("loan"), index.terms_beginning("lo", 5)) == (3, ["loan", "lock", "low"])
    phrases = [("loan",), ("lock", "2025"), ("rent",)]
    assert (index.matching(phrases, "latin"), index.matching(phrases[1:], "devanagari")) == (2, 0)


def test_in_a_large_library_only_common_wordings_are_counted_in_a_sample(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    corpus = [
        ["crop", "loan" if draw < 0.6 else "rent" if draw < 0.99 else "pond"] for draw in random.random(4000)
    ]
    index = put(WordIndex(tmp_path), corpus, range(4000))
    common, rare = [("crop", "loan"), ("pond",)], [("crop", "pond")]
    exact = [sum(terms[1] in wanted for terms in corpus) for wanted in (("loan", "pond"), ("pond",))]
    assert [index.matching(phrases, "latin") for phrases in (common, rare)] == exact
    monkeypatch.setattr(bm25, "MAX_PASSAGES_COUNTED_EXACTLY", 1000)
    assert exact[0] != index.matching(common, "latin") == pytest.approx(exact[0], rel=0.1)
    assert index.matching(rare, "latin") == exact[1]


def test_keeping_to_one_script_changes_no_score(tmp_path):
    index = put(WordIndex(tmp_path), [["loan", "2025"], ["कर्ज", "2025"], ["भाडे"]], range(3))
    clauses, allowed = [{("2025",): 1}], np.ones(3, bool)
    latin, devanagari = index.search(clauses, 10, allowed)
    assert index.search(clauses, 10, allowed, "latin") == [latin]
    assert index.search(clauses, 10, allowed, "devanagari") == [devanagari]
