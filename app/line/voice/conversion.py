"""Writes a publisher's Whisper checkpoint in CTranslate2's format. Its own converter would need torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Tensors = dict[str, NDArray[Any]]


def convert(source: Path, folder: Path) -> None:
    config = json.loads((source / "config.json").read_text("utf-8"))
    if config.get("model_type") != "whisper":
        raise SystemExit("it is not a Whisper model.")
    weights = {
        name.removeprefix("model."): values.astype(np.float32)
        for file in source.glob("*.safetensors")
        for name, values in load_file(file).items()
    }
    sizes = (f"{side}_{size}" for side in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    spec = WhisperSpec(*(config[size] for size in sizes))
    for name in ("conv1", "conv2"):
        _linear(getattr(spec.encoder, name), weights, f"encoder.{name}")
    _stack(spec.encoder, weights, "encoder")
    _stack(spec.decoder, weights, "decoder")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    tokens = [tokenizer.id_to_token(index) for index in range(tokenizer.get_vocab_size())]
    # Some checkpoints leave out the tokens for times, which step by a fiftieth of a second.
    tokens += [f"<|{index * 0.02:.2f}|>" for index in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens)
    generation = json.loads((source / "generation_config.json").read_text("utf-8"))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / name, folder / name)


def _stack(spec: Any, weights: Tensors, side: str) -> None:
    spec.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
    _norm(spec.layer_norm, weights, f"{side}.layer_norm")
    for index, layer in enumerate(spec.layer):
        name = f"{side}.layers.{index}"
        _attention(layer.self_attention, weights, f"{name}.self_attn", ("qkv", "o"))
        if side == "decoder":
            _attention(layer.attention, weights, f"{name}.encoder_attn", ("q", "kv", "o"))
        _norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")
        _linear(layer.ffn.linear_0, weights, f"{name}.fc1")
        _linear(layer.ffn.linear_1, weights, f"{name}.fc2")


def _attention(spec: Any, weights: Tensors, name: str, fused: tuple[str, ...]) -> None:
    _norm(spec.layer_norm, weights, f"{name}_layer_norm")
    for linear, letters in zip(spec.linear, fused, strict=True):
        _linear(linear, weights, *(f"{name}.{'out' if letter == 'o' else letter}_proj" for letter in letters))


def _linear(spec: Any, weights: Tensors, *names: str) -> None:
    """Sets a linear layer, stacking several projections into one. Whisper's keys have no bias."""
    matrices = [weights[f"{name}.weight"] for name in names]
    spec.weight = np.concatenate(matrices)
    zeros = np.zeros(len(matrices[0]), np.float32)
    spec.bias = np.concatenate([weights.get(f"{name}.bias", zeros) for name in names])


def _norm(spec: Any, weights: Tensors, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
