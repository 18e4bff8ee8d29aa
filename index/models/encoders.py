"""The embedder and the reranker, as int8 in ONNX Runtime.

Each text is run alone, so its score never depends on what else was asked. Cores are used by running
texts side by side, which scales better than splitting one small model across them.
"""

import json
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from index.models.checkpoint import Floats, read_json
from index.models.store import ModelError, Prepared, prepare

# A passage of 900 characters with its title fits; attention over more costs more than it finds.
RERANKER_TOKENS = 320


class _Encoder:
    def __init__(self, prepared: Prepared, threads: int) -> None:
        self.fingerprint = prepared.fingerprint
        self._about = read_json(prepared.folder / "about.json")
        self._tokenizer = Tokenizer.from_file(str(prepared.folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self._about["tokens"])
        # Otherwise "</s>" in a document would be read as the end of it.
        self._tokenizer.encode_special_tokens = True
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(prepared.folder / "model.onnx", options)
        self._pool = ThreadPoolExecutor(threads, "encoder")

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False))

    def _run(self, encoding: Encoding) -> Floats:
        feed = {"tokens": np.array([encoding.ids]), "segments": np.array([encoding.type_ids])}
        result: Floats = self._session.run(None, feed)[0][0]
        return result


class Embedder(_Encoder):
    def __init__(self, name: str, cache: Path, threads: int) -> None:
        super().__init__(prepare_embedder(name, cache), threads)
        self.dimensions: int = self._about["dimensions"]

    def embed_question(self, question: str) -> Floats:
        return self._embed(self._about["question_prefix"] + question)

    def embed_passages(self, texts: Sequence[str]) -> Floats:
        vectors = self._pool.map(self._embed, (self._about["passage_prefix"] + text for text in texts))
        return np.array(list(vectors), np.float32).reshape(len(texts), self.dimensions)

    def _embed(self, text: str) -> Floats:
        vector = self._run(self._tokenizer.encode(text))
        return vector / np.linalg.norm(vector)


class Reranker(_Encoder):
    def __init__(self, name: str, cache: Path, threads: int) -> None:
        super().__init__(prepare_reranker(name, cache), threads)

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The logit that each (question, passage) pair is a match."""
        return list(self._pool.map(lambda pair: float(self._run(self._tokenizer.encode(*pair))[0]), pairs))


def prepare_embedder(name: str, cache: Path) -> Prepared:
    return prepare(name, "embedder", cache, _convert_embedder)


def prepare_reranker(name: str, cache: Path) -> Prepared:
    return prepare(name, "reranker", cache, _convert_reranker)


def _convert_embedder(source: Path, target: Path) -> None:
    from index.models.encoder_graph import write_graph

    steps = [module["type"].rpartition(".")[2] for module in read_json(source / "modules.json")]
    pooling = read_json(source / "1_Pooling" / "config.json")
    mean, first = pooling.get("pooling_mode_mean_tokens"), pooling.get("pooling_mode_cls_token")
    if set(steps) - {"Transformer", "Pooling", "Normalize"} or bool(mean) == bool(first):
        raise ModelError("An embedder must end in mean or first-token pooling.")
    write_graph(source, target / "model.onnx", "mean" if mean else "first")
    extras = source / "config_sentence_transformers.json"
    prompts = read_json(extras).get("prompts", {}) if extras.exists() else {}
    _describe(
        source,
        target,
        tokens=read_json(source / "sentence_bert_config.json")["max_seq_length"],
        dimensions=pooling["word_embedding_dimension"],
        question_prefix=prompts.get("query", ""),
        passage_prefix=prompts.get("document") or prompts.get("passage", ""),
    )


def _convert_reranker(source: Path, target: Path) -> None:
    from index.models.encoder_graph import write_graph

    write_graph(source, target / "model.onnx", "score")
    _describe(source, target, tokens=RERANKER_TOKENS)


def _describe(source: Path, target: Path, **about: int | str) -> None:
    if not (source / "tokenizer.json").exists():
        raise ModelError(f"The model in {source} has no tokenizer.json.")
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    (target / "about.json").write_text(json.dumps(about), "utf-8")
