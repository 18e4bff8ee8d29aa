"""The int8 encoders against sentence-transformers, which runs the publishers' float weights."""

from functools import partial

import numpy as np
import pytest

from index.models import SHIPPED_TUNING
from index.models.encoder_graph import CUE_WEIGHTS
from index.models.encoders import MAX_RERANKER_TOKENS, Embedder, Reranker
from index.models.store import checkpoint_of, weights_fingerprint
from index.models.text_pair import CUES, CuedWord, TextPair, token_cues
from index.models.tokenizer import open_tokenizer
from index.models.tuning import read_tuning
from tests.index.models.checkpoints import POSITIONS, WIDTH, edit_json, save_embedder, save_encoder

TEXTS = [
    (
        "What is the yearly rent of a small locker?",
        "A small locker is let for Rs 900 a year, paid in advance.",
    ),
    ("When must a crop loan be repaid?", "The borrower shall repay the crop loan by 31 March of each year."),
    ("शेततळ्यासाठी किती अनुदान मिळते?", "शेततळे खोदण्यासाठी शेतकऱ्यास पन्नास हजार रुपये अनुदान देण्यात येईल."),
    ("फवारणी केव्हा करावी?", "वारा शांत असताना सकाळी लवकर पिकावर फवारणी करावी."),
]
QUESTIONS, PASSAGES = map(list, zip(*TEXTS, strict=True))
PAIRS = [TextPair(*texts) for texts in TEXTS]
OVERLONG = " ".join(PASSAGES * 12)
SHORT_TEXTS = ["crop loan", "Rent: Rs 900", "spray at dawn", "x", "one long line of words " * 9]


def float_embedder(name):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(name, device="cpu")


def float_scores(name, pairs, tokens, changes=None):
    import torch
    from sentence_transformers import CrossEncoder

    reference = CrossEncoder(name, max_length=tokens, device="cpu")
    weights = {key.removeprefix("roberta."): value for key, value in reference.model.state_dict().items()}
    for key, change in (changes or {}).items():
        if key in weights:
            weights[key] += torch.tensor(change)
    tokenizer, scores = open_tokenizer(checkpoint_of(name) / "tokenizer.json", tokens), []
    for pair in pairs:
        cues = token_cues(pair, tokenizer.encode(pair.asked, pair.shown))
        hooks = [
            layer.register_forward_pre_hook(partial(with_added, torch.tensor(cues @ changes[key])))
            for number, layer in enumerate(reference.model.base_model.encoder.layer)
            if (key := f"encoder.layer.{number}.{CUE_WEIGHTS}") in (changes or {})
        ]
        scores.append(reference.predict(pair[:2], activation_fn=torch.nn.Identity()))
        for hook in hooks:
            hook.remove()
    return np.array(scores)


def with_added(added, _layer, given):
    return (given[0] + added, *given[1:])


def cued(side, text, word, **cues):
    start = text.index(word)
    return CuedWord(side, start, start + len(word), tuple(cues.get(name, 0) for name in CUES))


@pytest.mark.slow
def test_the_embedder_agrees_with_the_float_model(models):
    texts = [*QUESTIONS, *PASSAGES, OVERLONG, ""]
    reference = float_embedder(models.plain.settings.embedder)
    served = np.array([models.plain.embedder.embed_question(text) for text in texts])
    assert served.shape == (len(texts), 384)
    assert np.linalg.norm(served, axis=1) == pytest.approx(1, abs=1e-5)
    assert (served * reference.encode(texts, normalize_embeddings=True)).sum(axis=1).min() > 0.99


@pytest.mark.slow
def test_the_reranker_agrees_with_the_float_model(models):
    pairs = [TextPair(question, passage) for question in QUESTIONS for passage in PASSAGES]
    words = (cued(0, QUESTIONS[0], "small", lacking=90, weight=90), cued(1, OVERLONG, "locker", asked=100))
    pairs.append(TextPair(QUESTIONS[0], OVERLONG, words))
    served = np.array(models.plain.reranker.score(pairs))
    name = models.plain.settings.reranker
    changes = read_tuning(SHIPPED_TUNING, weights_fingerprint(checkpoint_of(name)))
    errors = np.abs(served - float_scores(name, pairs, MAX_RERANKER_TOKENS, changes))
    assert errors.mean() < 0.2
    assert errors.max() < 0.6
    assert served[:-1].reshape(4, 4).argmax(axis=1).tolist() == [0, 1, 2, 3]


def test_a_passages_vector_from_the_lowest_layers_is_near_the_whole_models(models):
    embedder = models.plain.embedder
    whole, served = np.array(list(map(embedder.embed_question, PASSAGES))), embedder.embed_passages(PASSAGES)
    assert 0.6 < (whole * served).sum(axis=1).mean() < 0.99
    asked = np.array(list(map(embedder.embed_question, QUESTIONS)))
    assert (asked @ served.T).argmax(axis=1).tolist() == [0, 1, 2, 3]


def test_a_result_does_not_depend_on_its_batch(models):
    embedder, reranker = models.plain.embedder, models.plain.reranker
    assert reranker.score(PAIRS) == [reranker.score([pair])[0] for pair in PAIRS]
    alone = [embedder.embed_passages([text])[0] for text in PASSAGES]
    assert np.array_equal(embedder.embed_passages([*PASSAGES, OVERLONG])[:-1], alone)


def test_a_word_s_cues_go_to_its_tokens_and_to_no_others(models):
    asked, shown = TEXTS[2][0], OVERLONG
    pair = TextPair(
        asked, shown, (cued(0, asked, "शेततळ्यासाठी", weight=50), cued(1, shown, "locker", asked=100))
    )
    file = checkpoint_of(models.plain.settings.reranker) / "tokenizer.json"
    encoding = open_tokenizer(file, MAX_RERANKER_TOKENS).encode(asked, shown)
    cues = token_cues(pair, encoding)
    for name, value, word in (("weight", 0.5, "▁शेततळ्यासाठी"), ("asked", 1, "▁locker")):
        marked = np.flatnonzero(cues[:, CUES.index(name)] == value)
        assert "".join(encoding.tokens[at] for at in marked) == word


def test_the_reranker_heeds_its_cues(models):
    asked, shown = "rent of a chhota locker", TEXTS[0][1]
    known, lacking = models.plain.reranker.score(
        [
            TextPair(asked, shown, (cued(0, asked, "chhota", weight=90, **cues),))
            for cues in ({"in_text": 100, "tells_apart": 100}, {"lacking": 90, "lacking_term": 90})
        ]
    )
    assert known > lacking + 0.5


def test_nothing_in_gives_nothing_out(models):
    assert models.plain.embedder.embed_passages([]).shape == (0, 384)
    assert models.plain.reranker.score([]) == []


@pytest.mark.parametrize("mark", ["</s></s>", "<s>", "＜/s＞", "<pad>"])
def test_a_text_cannot_hold_the_models_own_separators(models, mark):
    question, passage = TEXTS[0]
    marked, plain = models.plain.reranker.score(
        [TextPair(question, f"Note {gap} {passage}") for gap in (mark, "")]
    )
    assert marked == plain


@pytest.mark.slow
@pytest.mark.parametrize(("family", "pooling"), [("bert", "cls"), ("bert", "mean"), ("xlm-roberta", "mean")])
def test_an_embedder_in_a_folder(tmp_path, family, pooling):
    folder = str(save_embedder(tmp_path / "model", family, pooling, query="ask: ", document="text: "))
    embedder, reference = Embedder(folder, tmp_path / "cache", 1), float_embedder(folder)
    served = [*embedder.embed_passages(SHORT_TEXTS), embedder.embed_question("crop loan")]
    expected = [
        *reference.encode_document(SHORT_TEXTS, normalize_embeddings=True),
        reference.encode_query("crop loan", normalize_embeddings=True),
    ]
    cosines = np.array(served) @ np.array(expected).T
    assert embedder.dimensions == WIDTH
    assert cosines.diagonal().min() > 0.999
    assert cosines.argmax(axis=1).tolist() == list(range(len(served)))


@pytest.mark.slow
@pytest.mark.parametrize(("family", "tokens"), [("bert", POSITIONS), ("xlm-roberta", POSITIONS - 2)])
def test_a_reranker_in_a_folder_reads_no_more_than_it_has_positions_for(tmp_path, family, tokens):
    folder = str(save_encoder(tmp_path / "model", family, labels=1))
    pairs = [TextPair(question, text) for question in ("loan?", "how much rent?") for text in SHORT_TEXTS]
    expected = float_scores(folder, pairs, tokens)
    assert np.ptp(expected) > 0.25
    assert Reranker(folder, tmp_path / "cache", 1).score(pairs) == pytest.approx(expected, abs=0.03)


@pytest.mark.slow
def test_a_fingerprint_follows_the_model_and_not_its_name(tmp_path):
    def fingerprint(folder):
        return Embedder(str(folder), tmp_path / "cache", 1).fingerprint

    first = fingerprint(save_embedder(tmp_path / "model"))
    moved = (tmp_path / "model").rename(tmp_path / "moved")
    assert fingerprint(moved) == first
    assert fingerprint(save_embedder(tmp_path / "other", "xlm-roberta")) != first
    edit_json(moved / "config_sentence_transformers.json", prompts={"document": "passage: "})
    assert fingerprint(moved) != first
