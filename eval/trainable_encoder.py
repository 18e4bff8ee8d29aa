"""A BERT or XLM-R encoder in torch, some of whose weights are tuned on a CPU."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from index.models.checkpoint import Floats, read_json
from index.models.encoder_graph import encoder_weights, first_position

_WARM_UP = 0.05
# Weights that the publisher has none of start from nothing, and have further to go.
_NEW_WEIGHTS_PACE = 20
# The matrix library prepares itself anew for each size, so texts are padded to a few lengths.
_LENGTH_STEP = 16


class TrainableEncoder:
    """Runs texts end to end, in bfloat16 where the processor has it."""

    def __init__(
        self, source: Path, threads: int, tuning: tuple[str, ...], start: Mapping[str, Floats] | None = None
    ) -> None:
        """The names of the weights to tune begin with one of `tuning`. `start` is an earlier tuning."""
        torch.set_num_threads(threads)
        config = read_json(source / "config.json")
        self._heads, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self._first_position = first_position(config)
        self._kind = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
        self._published = encoder_weights(source)
        begun = self._published | {
            name: self._published.get(name, 0) + change for name, change in (start or {}).items()
        }
        # The optimiser steps these in full precision. The model runs on the copies in `_weights`.
        self.tuned = {name: torch.tensor(begun[name]) for name in begun if name.startswith(tuning)}
        self._weights = {
            name: torch.tensor(values, dtype=self._kind if _is_projection(name) else None)
            for name, values in begun.items()
        }
        for name in self.tuned:
            self._weights[name].requires_grad_()

    def schedule(self, learning_rate: float, steps: int) -> torch.optim.lr_scheduler.LambdaLR:
        """An optimiser whose rate rises briefly, and then falls to nothing."""
        groups = [
            {"params": [weight], "lr": learning_rate * (1 if name in self._published else _NEW_WEIGHTS_PACE)}
            for name, weight in self.tuned.items()
        ]
        optimiser = torch.optim.AdamW(groups, learning_rate, weight_decay=0, fused=True)
        return torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), (steps - step) / steps)
        )

    @torch.no_grad()
    def step(self, schedule: torch.optim.lr_scheduler.LambdaLR) -> None:
        """Applies the gradients gathered since the last step."""
        for name, weight in self.tuned.items():
            weight.grad, self._weights[name].grad = self._weights[name].grad.float(), None
        torch.nn.utils.clip_grad_norm_(self.tuned.values(), 1)
        schedule.optimizer.step()
        schedule.step()
        for name, weight in self.tuned.items():
            self._weights[name].copy_(weight)

    def changes(self) -> dict[str, Floats]:
        """What tuning has added to the publisher's weights."""
        return {name: weight.numpy() - self._published.get(name, 0) for name, weight in self.tuned.items()}

    def _embedded(self, texts: Sequence[list[int]]) -> tuple[Tensor, list[Tensor]]:
        """The states under the first layer, and for each text the mask that hides its padding."""
        words, places, segments = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        states, masks = [], []
        for tokens in texts:
            padding = -len(tokens) % _LENGTH_STEP
            embedded = words[tokens] + places[self._first_position :][: len(tokens)] + segments[0]
            states.append(functional.pad(embedded, (0, 0, 0, padding)))
            masks.append(functional.pad(torch.zeros(len(tokens), dtype=self._kind), (0, padding), value=-1e4))
        return self._norm(torch.cat(states), "embeddings").to(self._kind), masks

    def _layer(
        self, states: Tensor, masks: Sequence[Tensor], number: int, *, first_only: bool = False
    ) -> Tensor:
        name, lengths = f"encoder.layer.{number}", list(map(len, masks))
        keys = self._heads_of(states, f"{name}.attention.self.key", lengths)
        values = self._heads_of(states, f"{name}.attention.self.value", lengths)
        if first_only:
            states, lengths = states[[0, *accumulate(lengths[:-1])]], [1] * len(lengths)
        queries = self._heads_of(states, f"{name}.attention.self.query", lengths)
        attended = []
        for query, key, value, mask in zip(queries, keys, values, masks, strict=True):
            scores = (query * query.shape[-1] ** -0.5) @ key.transpose(1, 2)
            attended.append((torch.softmax(scores.add_(mask), -1) @ value).transpose(0, 1))
        mixed = self._linear(torch.cat(attended).flatten(1), f"{name}.attention.output.dense")
        states = self._norm(mixed + states, f"{name}.attention.output")
        wide = functional.gelu(self._linear(states, f"{name}.intermediate.dense"))
        return self._norm(self._linear(wide, f"{name}.output.dense") + states, f"{name}.output")

    def _heads_of(self, states: Tensor, name: str, lengths: list[int]) -> list[Tensor]:
        """A projection of each text's states, as (heads, tokens, width)."""
        projected = self._linear(states, name).unflatten(1, (self._heads, -1))
        return [text.transpose(0, 1).contiguous() for text in projected.split(lengths)]

    def _linear(self, states: Tensor, name: str) -> Tensor:
        return functional.linear(states, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def _norm(self, states: Tensor, name: str) -> Tensor:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, scale.shape, scale, shift, self._epsilon)


def _is_projection(name: str) -> bool:
    return name.startswith("encoder.") and "LayerNorm" not in name
