"""Writes a BERT or RoBERTa checkpoint as an int8 ONNX graph that reads one text at a time.

Exporting through torch would put gigabytes on every office PC, and its quantiser gives a whole
activation matrix one scale. A scale for each token halves the reranker's error.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from index.models.checkpoint import Floats, read_json, read_weights
from index.models.store import ModelError

GraphOutput = Literal["mean", "first", "score"]

# In a layer that has these, each token's cues are added to its state.
CUE_WEIGHTS = "cues.weight"
_SUPPORTED = {
    "model_type": ("bert", "roberta", "xlm-roberta"),
    "hidden_act": ("gelu",),
    "position_embedding_type": ("absolute",),
}
# Processors without VNNI add pairs of 8-bit products in 16 bits, which full-range weights overflow.
_MAX_WEIGHT_CODE = 63
_MICROSOFT = "com.microsoft"


def write_graph(
    source: Path,
    target: Path,
    output: GraphOutput,
    changes: Mapping[str, Floats] | None = None,
    layers: int = 0,
) -> None:
    """Converts the checkpoint in `source` into the ONNX file `target`.

    `output` is the mean of the tokens' states, the first token's state, or a cross-encoder's score.
    `changes` are added to the weights of those names. With `layers`, only so many of the lowest are run.
    """
    config = read_json(source / "config.json")
    for setting, supported in _SUPPORTED.items():
        if (value := config.get(setting, supported[0])) not in supported:
            raise ModelError(f"An encoder's {setting} must be {' or '.join(supported)}, not {value}.")
    weights = encoder_weights(source)
    for name, change in (changes or {}).items():
        # The weights of the cues are a tuning's own.
        weights[name] = weights.get(name, 0) + change
    graph = _Graph(config, weights)
    states = graph.embeddings()
    layers = layers or config["num_hidden_layers"]
    for layer in range(layers):
        states = graph.layer(states, layer, first_only=output != "mean" and layer == layers - 1)
    pooled = graph.node("ReduceMean", states, axes=[1], keepdims=0)
    onnx.save(graph.model(graph.score(pooled) if output == "score" else pooled), target)


def encoder_weights(source: Path) -> dict[str, Floats]:
    """A checkpoint's weights, under names that are the same for BERT and RoBERTa."""
    return {k.removeprefix("bert.").removeprefix("roberta."): v for k, v in read_weights(source).items()}


def first_position(config: dict[str, Any]) -> int:
    """The position id of a text's first token. RoBERTa counts from after its padding token."""
    return 0 if config["model_type"] == "bert" else int(config["pad_token_id"]) + 1


def _quantised(rows: Floats, max_code: int) -> tuple[NDArray[np.int8], Floats]:
    """Rounds each row to integers within ±`max_code`, and returns them with each row's scale."""
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-12) / np.float32(max_code)
    return np.round(rows / scales[:, None]).astype(np.int8), scales


class _Graph:
    def __init__(self, config: dict[str, Any], weights: dict[str, Floats]) -> None:
        self._config = config
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a node and returns its name. An input is the name of an earlier node, or a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        name = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [name], **attributes))
        return name

    def embeddings(self) -> str:
        codes, scales = _quantised(self._weights["embeddings.word_embeddings.weight"], 127)
        words = self.node("Cast", self.node("Gather", codes, "tokens"), to=TensorProto.FLOAT)
        words = self.node("Mul", words, self.node("Gather", scales[:, None], "tokens"))
        table = self._weights["embeddings.position_embeddings.weight"][None, first_position(self._config) :]
        positions = self.node("Slice", table, [0], self.node("Shape", "tokens", start=1), [1])
        # RoBERTa has one segment.
        table = self._weights["embeddings.token_type_embeddings.weight"]
        segments = self.node("Gather", table, self.node("Min", "segments", [len(table) - 1]))
        return self._add_and_norm(words, self.node("Add", positions, segments), "embeddings")

    def layer(self, states: str, number: int, *, first_only: bool) -> str:
        """Adds one transformer layer. With `first_only`, it computes only the first token's state."""
        name = f"encoder.layer.{number}"
        if (cues := self._weights.get(f"{name}.{CUE_WEIGHTS}")) is not None:
            states = self.node("Add", states, self.node("MatMul", "cues", cues))
        keys_and_values = queries = self._as_bytes(states)
        if first_only:
            states = self.node("Slice", states, [0], [1], [1])
            queries = self._as_bytes(states)
        attended = self.node(
            "MultiHeadAttention",
            self._linear(queries, f"{name}.attention.self.query"),
            self._linear(keys_and_values, f"{name}.attention.self.key"),
            self._linear(keys_and_values, f"{name}.attention.self.value"),
            num_heads=self._config["num_attention_heads"],
            domain=_MICROSOFT,
        )
        mixed = self._linear(self._as_bytes(attended), f"{name}.attention.output.dense")
        states = self._add_and_norm(mixed, states, f"{name}.attention.output")
        wide = self._linear(self._as_bytes(states), f"{name}.intermediate.dense")
        narrow = self._linear(
            self._as_bytes(self.node("Gelu", wide, domain=_MICROSOFT)), f"{name}.output.dense"
        )
        return self._add_and_norm(narrow, states, f"{name}.output")

    def score(self, first: str) -> str:
        bert = self._config["model_type"] == "bert"
        hidden, last = ("pooler.dense", "classifier") if bert else ("classifier.dense", "classifier.out_proj")
        if len(self._weights.get(f"{last}.bias", ())) != 1:
            raise ModelError("A reranker must be a cross-encoder that gives one score.")
        pooled = self.node("Tanh", self.node("Gemm", first, *self._affine(hidden), transB=1))
        return self.node("Gemm", pooled, *self._affine(last), transB=1)

    def model(self, output: str) -> onnx.ModelProto:
        inputs = [
            helper.make_tensor_value_info(n, TensorProto.INT64, [1, "n"]) for n in ("tokens", "segments")
        ]
        if any(name.endswith(CUE_WEIGHTS) for name in self._weights):
            inputs.append(helper.make_tensor_value_info("cues", TensorProto.FLOAT, [1, "n", "cues"]))
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            inputs,
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, [1, "width"])],
            self._constants,
        )
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9)

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def _affine(self, name: str) -> tuple[Floats, Floats]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _as_bytes(self, states: str) -> tuple[str, str]:
        """Each token's state as bytes, and the largest magnitude that they stand for."""
        magnitude = self.node("ReduceMax", self.node("Abs", states), axes=[-1])
        unit = self.node("Div", states, magnitude)
        return self.node("QuantizeLinear", unit, np.float32(1 / 127), np.uint8(128)), magnitude

    def _linear(self, states: tuple[str, str], name: str) -> str:
        weight, bias = self._affine(name)
        codes, scales = _quantised(weight, _MAX_WEIGHT_CODE)
        operands = (states[0], codes.T, np.float32(1 / 127), scales, np.uint8(128))
        product = self.node("MatMulIntegerToFloat", *operands, domain=_MICROSOFT)
        return self.node("Add", self.node("Mul", product, states[1]), bias)

    def _add_and_norm(self, left: str, right: str, name: str) -> str:
        added, epsilon = self.node("Add", left, right), self._config["layer_norm_eps"]
        return self.node("LayerNormalization", added, *self._affine(f"{name}.LayerNorm"), epsilon=epsilon)
