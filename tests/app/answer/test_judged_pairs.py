"""The cues that the reranker is given on each word."""

import pytest

from app.answer.finder import Finder
from app.answer.prose.judged_pairs import judged_pair
from app.answer.prose.retrieval import weights_in
from eval.answers import in_force_loader
from index.models.text_pair import CUES
from tests.library import add_document

TEXTS = ("The rent of a small locker is ₹ 850.", "The rent of a large locker is ₹ 2,400.")


@pytest.fixture(scope="module")
def cues_of(module_services):
    """For a question and the first of `TEXTS`: the cues of each side's words that are not 0."""
    document = add_document(module_services, "lockers.pdf", *TEXTS, title="Branch charges")
    finder = Finder(module_services)
    scoped_search = finder.scoped_search(in_force_loader(module_services)(None))
    found = scoped_search.fetch(document.passages)

    def cues(text):
        question = finder.understand(text)
        pair = judged_pair(question, weights_in("latin", question, scoped_search), found[0], found)
        sides = {}, {}
        for side, start, end, values in pair.words:
            sides[side][pair[side][start:end]] = {n: v for n, v in zip(CUES, values, strict=True) if v}
        return sides

    return cues


def test_a_word_of_the_question_says_where_the_passage_has_it(cues_of):
    asked, _ = cues_of("branch rent of a large locker for gold")
    assert (asked["branch"]["in_title"], asked["rent"]["in_text"]) == (100, 100)
    assert "lacking" not in asked["rent"]
    assert asked["large"].keys() & {"lacking_but_beside", "lacking_everywhere"} == {"lacking_but_beside"}
    assert asked["gold"].keys() & {"lacking_but_beside", "lacking_everywhere"} == {"lacking_everywhere"}


def test_a_word_of_the_passage_says_whether_it_was_asked_and_sets_the_passage_apart(cues_of):
    _, shown = cues_of("rent of a large locker")
    assert shown["rent"]["asked"] == 100
    assert shown["small"]["own_unasked"] == 100 > shown["locker"]["own"]
    assert shown["Branch"] == {"title": 100}


def test_the_glossary_joins_a_marathi_word_with_its_english_one(cues_of):
    asked, shown = cues_of("लॉकरचे भाडे किती?")
    assert asked["भाडे"]["in_text"] > 50
    assert shown["rent"]["asked"] == 100
