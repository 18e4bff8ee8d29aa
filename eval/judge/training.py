"""Tunes the reranker's upper layers on a CPU. The lower layers stay as published, so their output is kept."""

import logging
import math
import random
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from eval.judge.examples import Example
from eval.trainable_encoder import TrainableEncoder
from index.models.checkpoint import Floats, read_json
from index.models.encoder_graph import CUE_WEIGHTS
from index.models.encoders import MAX_RERANKER_TOKENS
from index.models.text_pair import CUES, TextPair, token_cues
from index.models.tokenizer import open_tokenizer

log = logging.getLogger(__name__)

TUNED_LAYERS = 6
_LEARNING_RATE = 1e-4
_QUESTIONS_A_STEP = 8
# Wrong passages for each question in an epoch: the likeliest two, and one drawn from the rest.
_HARDEST, _DRAWN = 2, 1
# A question's wrong passages must also lose to "no answer" when its right one is not there.
_WITHOUT_RIGHT_WEIGHT = 0.5
# A question with less loss than this has too little to teach to be worth the backward pass.
_LEARNT = 0.05


class CrossEncoder(TrainableEncoder):
    def __init__(self, source: Path, threads: int, start: Mapping[str, Floats] | None = None) -> None:
        config = read_json(source / "config.json")
        self._layers = config["num_hidden_layers"]
        upper = [f"encoder.layer.{n}." for n in range(self._layers - TUNED_LAYERS, self._layers)]
        no_cues = {
            layer + CUE_WEIGHTS: np.zeros((len(CUES), config["hidden_size"]), np.float32) for layer in upper
        }
        super().__init__(source, threads, (*upper, "classifier."), {**no_cues, **(start or {})})
        self._tokenizer = open_tokenizer(source / "tokenizer.json", MAX_RERANKER_TOKENS)
        self._lower: dict[int, tuple[Tensor, Tensor, Tensor]] = {}

    def logits(self, pairs: Sequence[TextPair]) -> Tensor:
        if new := [pair for pair in pairs if hash(pair) not in self._lower]:
            self._lower.update(zip(map(hash, new), self._run_lower(new), strict=True))
        texts, masks, cues = zip(*(self._lower[hash(pair)] for pair in pairs), strict=True)
        states, cued = torch.cat(texts), torch.cat(cues)
        for layer in range(self._layers - TUNED_LAYERS, self._layers):
            states = torch.addmm(states, cued, self._weights[f"encoder.layer.{layer}.{CUE_WEIGHTS}"])
            states = self._layer(states, masks, layer, first_only=layer == self._layers - 1)
        pooled = torch.tanh(self._linear(states.float(), "classifier.dense"))
        return self._linear(pooled, "classifier.out_proj")[:, 0]

    @torch.no_grad()
    def _run_lower(self, pairs: Sequence[TextPair]) -> list[tuple[Tensor, Tensor, Tensor]]:
        """Each pair's states under the tuned layers, the mask that hides its padding, and its cues."""
        encodings = [self._tokenizer.encode(pair.asked, pair.shown) for pair in pairs]
        states, masks = self._embedded([encoding.ids for encoding in encodings])
        for layer in range(self._layers - TUNED_LAYERS):
            states = self._layer(states, masks, layer)
        cues = (
            functional.pad(
                torch.tensor(token_cues(pair, tokens), dtype=self._kind), (0, 0, 0, len(mask) - len(tokens))
            )
            for pair, tokens, mask in zip(pairs, encodings, masks, strict=True)
        )
        return list(zip(states.split(list(map(len, masks))), masks, cues, strict=True))


def train(
    model: CrossEncoder, examples: Sequence[Example], epochs: int, checkpoint: Callable[[], None]
) -> None:
    """Seeded. `checkpoint` is called after each epoch."""
    chance = random.Random(0)
    schedule = model.schedule(_LEARNING_RATE, epochs * math.ceil(len(examples) / _QUESTIONS_A_STEP))
    for epoch in range(epochs):
        shuffled, losses = chance.sample(examples, len(examples)), []
        for start in range(0, len(shuffled), _QUESTIONS_A_STEP):
            for example in shuffled[start : start + _QUESTIONS_A_STEP]:
                loss = _loss(model, example, chance)
                # A step needs some gradient, so its first question always counts.
                if loss > _LEARNT or example is shuffled[start]:
                    (loss / _QUESTIONS_A_STEP).backward()
                losses.append(loss.item())
            model.step(schedule)
            if len(losses) % 400 == 0:
                log.info("Epoch %d, %d questions: loss %.3f.", epoch + 1, len(losses), fmean(losses[-400:]))
        checkpoint()


def _loss(model: CrossEncoder, example: Example, chance: random.Random) -> Tensor:
    """A softmax over the passages and a fixed score of 0, which stands for "no answer"."""
    rest = example.wrong[_HARDEST:]
    wrong = [*example.wrong[:_HARDEST], *chance.sample(rest, min(_DRAWN, len(rest)))]
    logits = model.logits([*wrong, *example.right[:1]])
    options = functional.pad(logits, (1, 0))
    without_right = torch.logsumexp(options[: len(wrong) + 1], 0)
    if not example.right:
        return without_right
    return torch.logsumexp(options, 0) - options[-1] + _WITHOUT_RIGHT_WEIGHT * without_right
