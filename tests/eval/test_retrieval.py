import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import ndcg_score

from app.settings import Settings
from eval import retrieval
from eval.retrieval import StageScore, run, score, table
from eval.retrieval_sets import Query, load_set
from index.errors import InvalidRequestError

STAGES = ["bm25", "vectors", "fusion", "reranking"]
LONG = " ".join(
    f"The lighthouse keeper trims lamp {number} at dusk and polishes its lens." for number in range(30)
)
ENGLISH = {
    "Bees make honey from the nectar of flowers.": "What do bees make honey from?",
    "The river floods the valley after heavy rain.": "When does the river flood?",
    "The train to the capital leaves at six in the morning.": "When does the train leave?",
}
HINDI = ["मधुमक्खियाँ शहद किससे बनाती हैं?", "नदी में बाढ़ कब आती है?", "रेलगाड़ी कब निकलती है?"]


@pytest.fixture
def settings(tmp_path, make_services, monkeypatch):
    """The temporary library borrows the models that are already loaded."""
    monkeypatch.setattr(
        retrieval, "Services", lambda given: make_services(data=given.data, reader=given.reader)
    )
    return Settings(data=tmp_path / "own library")


@pytest.fixture
def beir(tmp_path):
    corpus = [{"_id": f"d{index}", "title": "", "text": text} for index, text in enumerate(ENGLISH)]
    corpus += [{"_id": "long", "title": "Lighthouses", "text": LONG}, {"_id": "blank", "text": " "}]
    questions = [*ENGLISH.values(), "Who trims the lighthouse lamp?", "A question that nobody judged"]
    queries = [{"_id": index, "text": question} for index, question in enumerate(questions)]
    (tmp_path / "tiny" / "qrels").mkdir(parents=True)
    for name, rows in {"corpus": corpus, "queries": queries}.items():
        (tmp_path / "tiny" / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)) + "\n\n")
    judged = "query-id corpus-id score\n0 d0 1\n0 d1 0\n1 d1 2\n2 d2 1\n3 long 1\n"
    (tmp_path / "tiny" / "qrels" / "test.tsv").write_text(judged.replace(" ", "\t"))
    return tmp_path / "tiny"


def squad(file, *paragraphs):
    written = [{"context": text, "qas": list(questions)} for text, *questions in paragraphs]
    file.write_text(json.dumps({"data": [{"title": "Article", "paragraphs": written}]}))
    return file


@pytest.fixture
def english(tmp_path):
    asked = [(text, {"id": f"q{index}", "question": ENGLISH[text]}) for index, text in enumerate(ENGLISH)]
    impossible = (
        next(iter(ENGLISH)),
        {"id": "none", "question": "Who owns the bees?", "is_impossible": True},
    )
    return squad(tmp_path / "en.json", *asked, impossible, ("Nobody asks about this paragraph.",))


def test_a_beir_set_is_scored_by_text_at_every_stage(beir, settings):
    result = run(beir, None, None, settings)
    assert (result.texts, result.questions) == (5, 4)
    assert result.passages >= 6
    assert result.stages == dict.fromkeys(STAGES, StageScore(1, 1, 1))
    assert table(result).splitlines()[2].split() == ["bm25", "1.000", "1.000", "1.000"]
    assert not settings.data.exists()


def test_a_squad_set_takes_translated_questions_by_id(english, tmp_path, settings):
    translated = [("अनुवाद", {"id": f"q{index}", "question": HINDI[index]}) for index in (2, 0, 1)]
    result = run(english, squad(tmp_path / "hi.json", *translated), 2, settings)
    assert (result.name, result.texts, result.questions) == ("en.json with the questions of hi.json", 4, 2)
    assert result.stages["vectors"] == result.stages["reranking"] == StageScore(1, 1, 1)


def test_a_repeated_paragraph_is_one_text_and_an_impossible_question_is_not_asked(english):
    loaded = load_set(english)
    bodies = {text.id: text.body for text in loaded.texts}
    assert len(bodies) == 4
    assert {
        bodies[text_id]: query.question for query in loaded.queries for text_id in query.relevant
    } == ENGLISH


def test_recall_is_the_share_of_relevant_texts_and_a_miss_counts_as_nothing():
    queries = [Query("", {"a": 1, "b": 1}), Query("", {"c": 1})]
    got = score([["a", *"qrstuvwxy", "b"], []], queries)
    assert (got.recall_at_1, got.recall_at_10) == (0.25, 0.25)


@given(st.lists(st.integers(0, 3), min_size=2, max_size=20).filter(any))
def test_ndcg_is_that_of_scikit_learn(grades):
    query = Query("", {str(index): grade for index, grade in enumerate(grades) if grade})
    got = score([[str(index) for index in range(len(grades))]], [query])
    assert got.ndcg_at_10 == pytest.approx(ndcg_score([grades], [list(range(len(grades), 0, -1))], k=10))


def test_a_set_of_another_shape_is_refused_with_the_cause(beir, english, tmp_path):
    with pytest.raises(InvalidRequestError, match="Only a SQuAD file"):
        load_set(beir, english)
    with pytest.raises(
        InvalidRequestError, match=r"other\.json has no question that a text of en\.json answers"
    ):
        load_set(english, squad(tmp_path / "other.json", ("Text.", {"id": "x", "question": "Why?"})))
    with pytest.raises(InvalidRequestError, match="cannot be read as a SQuAD file: 'qas' is missing"):
        load_set(english, _written(tmp_path / "bad.json", '{"data": [{"paragraphs": [{"context": "a"}]}]}'))
    with pytest.raises(InvalidRequestError, match="cannot be read as a SQuAD file"):
        load_set(beir / "corpus.jsonl")
    (beir / "qrels" / "test.tsv").unlink()
    with pytest.raises(InvalidRequestError, match=r"as a BEIR set.*No such file.*test\.tsv"):
        load_set(beir)


def _written(file, text):
    file.write_text(text)
    return file
