"""The embedder and the reranker, as int8 in ONNX Runtime.

Each text is run alone, so its score never depends on what else was asked. Cores are used by running
texts side by side, which scales better than splitting one small model across them.
"""

import json
import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Encoding

from index.models import SHIPPED_DISTILLING, SHIPPED_TUNING
from index.models.checkpoint import Floats, read_json, read_optional_json
from index.models.mapped_graph import mapped_graph
from index.models.store import ModelError, PreparedModel, prepare, weights_fingerprint
from index.models.text_pair import TextPair, token_cues
from index.models.tokenizer import open_tokenizer
from index.models.tuning import read_tuning, tuning_fingerprint

# A passage of 900 characters with its title fits; attention over more costs more than it finds.
MAX_RERANKER_TOKENS = 320
# How many of the default embedder's 12 layers a passage goes through.
PASSAGE_LAYERS = 2
_WHOLE, _SHALLOW = "model.onnx", "passages.onnx"
_POOLING_FLAGS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}


class _Encoder:
    def __init__(self, prepared: PreparedModel, threads: int) -> None:
        self.fingerprint = prepared.fingerprint
        self._about = read_json(prepared.folder / "about.json")
        self._tokenizer = open_tokenizer(prepared.folder / "tokenizer.json", self._about["tokens"])
        self._pool = ThreadPoolExecutor(threads, "encoder")

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False))


class Embedder(_Encoder):
    """Turns questions and passages into vectors of unit length.

    Passages go through only the default model's lowest layers, which were taught to give what all of them do.
    So their vectors can stand beside those of the whole model, and the fingerprint is the same.
    """

    def __init__(self, name: str, cache: Path, threads: int) -> None:
        prepared = prepare_embedder(name, cache)
        super().__init__(prepared, threads)
        self._folder = prepared.folder
        self.dimensions: int = self._about["dimensions"]
        # The same weights give a passage another vector under another prefix.
        self.fingerprint = f"{self.fingerprint} {self._about['passage_prefix']}".strip()

    def embed_question(self, question: str) -> Floats:
        return _embed(self._whole, self._tokenizer.encode(self._about["question_prefix"] + question))

    def embed_passages(self, texts: Sequence[str]) -> Floats:
        # All are cut first: in turns, the model and the vocabulary would push each other out of the cache.
        encodings = [self._tokenizer.encode(self._about["passage_prefix"] + text) for text in texts]
        vectors = self._pool.map(partial(_embed, self._for_passages), encodings)
        return np.array(list(vectors), np.float32).reshape(len(texts), self.dimensions)

    @cached_property
    def _whole(self) -> Any:
        return _open_session(self._folder / _WHOLE)

    @cached_property
    def _for_passages(self) -> Any:
        return _open_session(self._folder / _SHALLOW) if self._about["distilled"] else self._whole


class Reranker(_Encoder):
    """A cross-encoder, which reads a question and a passage together and scores the match."""

    def __init__(self, name: str, cache: Path, threads: int, tuning: Path | None = None) -> None:
        prepared = prepare_reranker(name, cache, tuning)
        super().__init__(prepared, threads)
        self._session = _open_session(prepared.folder / _WHOLE)
        self._takes_cues = any(given.name == "cues" for given in self._session.get_inputs())
        self.fingerprint = f"{self.fingerprint} {self._about.get('tuning', '')}".strip()

    def score(self, pairs: Sequence[TextPair]) -> list[float]:
        """The logit that each pair's passage answers its question."""
        return list(self._pool.map(self._score, pairs))

    def _score(self, pair: TextPair) -> float:
        encoding = self._tokenizer.encode(pair.asked, pair.shown)
        cues = {"cues": token_cues(pair, encoding)[None]} if self._takes_cues else {}
        return float(_run(self._session, encoding, **cues)[0])


def prepare_embedder(name: str, cache: Path) -> PreparedModel:
    return prepare(name, "embedder", cache, _convert_embedder, tuning_fingerprint(SHIPPED_DISTILLING))


def prepare_reranker(name: str, cache: Path, tuning: Path | None = None) -> PreparedModel:
    """The shipped tuning is left out for a model that it was not made for. Any other must fit."""
    variant = tuning_fingerprint(tuning) if tuning else ""
    return prepare(name, "reranker", cache, partial(_convert_reranker, tuning), variant)


def _embed(session: Any, encoding: Encoding) -> Floats:
    vector = _run(session, encoding)
    return vector / np.linalg.norm(vector)


def _run(session: Any, encoding: Encoding, **more: Floats) -> Floats:
    feed = {"tokens": np.array([encoding.ids]), "segments": np.array([encoding.type_ids]), **more}
    result: Floats = session.run(None, feed)[0][0]
    return result


def _open_session(file: Path) -> Any:
    # ONNX Runtime reports to Microsoft unless this is set before it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(file.parent))
    try:
        graph = mapped_graph(file)
    except (ValueError, KeyError) as error:
        raise ModelError(f"{file} is damaged. Delete its folder, and run `sandarbh models`.") from error
    # That fused step is slower than its two parts, by a fifth of the whole model's time.
    return onnxruntime.InferenceSession(graph, options, disabled_optimizers=["SkipLayerNormFusion"])


def _convert_embedder(source: Path, target: Path) -> None:
    from index.models.encoder_graph import write_graph

    write_graph(source, target / _WHOLE, "mean" if _pooling(source) == "mean" else "first")
    if distilled := read_tuning(SHIPPED_DISTILLING, weights_fingerprint(source)):
        write_graph(source, target / _SHALLOW, "mean", distilled, PASSAGE_LAYERS)
    prompts = read_optional_json(source / "config_sentence_transformers.json").get("prompts", {})
    _write_tokenizer_and_about(
        source,
        target,
        read_optional_json(source / "sentence_bert_config.json").get("max_seq_length"),
        distilled=bool(distilled),
        dimensions=read_json(source / "config.json")["hidden_size"],
        question_prefix=prompts.get("query", ""),
        passage_prefix=prompts.get("document") or prompts.get("passage", ""),
    )


def _pooling(source: Path) -> str:
    if not (source / "modules.json").exists():
        raise ModelError("An embedder must be a sentence-transformers model, with its modules.json.")
    steps = {module["type"].rpartition(".")[2] for module in read_json(source / "modules.json")}
    pooling = read_optional_json(source / "1_Pooling" / "config.json")
    # Older releases of sentence-transformers write a flag for each mode.
    flags = [key for key, on in pooling.items() if key.startswith("pooling_mode_") and on]
    mode = pooling.get("pooling_mode") or _POOLING_FLAGS.get(" ".join(flags))
    plain = steps <= {"Transformer", "Pooling", "Normalize"} and pooling.get("include_prompt", True)
    if not plain or mode not in ("mean", "cls"):
        raise ModelError("An embedder must end in plain mean or first-token pooling.")
    return str(mode)


def _convert_reranker(tuning: Path | None, source: Path, target: Path) -> None:
    from index.models.encoder_graph import write_graph

    changes = read_tuning(tuning, weights_fingerprint(source)) if tuning else None
    if changes is None and tuning not in (None, SHIPPED_TUNING):
        raise ModelError(f"The tuning {tuning} was made for another model.")
    write_graph(source, target / _WHOLE, "score", changes)
    applied = tuning_fingerprint(tuning) if tuning and changes else ""
    _write_tokenizer_and_about(source, target, MAX_RERANKER_TOKENS, tuning=applied)


def _write_tokenizer_and_about(source: Path, target: Path, tokens: int | None, **about: int | str) -> None:
    from index.models.encoder_graph import first_position

    read_json(source / "tokenizer.json")  # A missing or broken one is named now, not at the first question.
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    config = read_json(source / "config.json")
    positions = config["max_position_embeddings"] - first_position(config)
    tokens = tokens or read_optional_json(source / "tokenizer_config.json").get("model_max_length", positions)
    (target / "about.json").write_text(json.dumps({"tokens": min(tokens, positions), **about}), "utf-8")
