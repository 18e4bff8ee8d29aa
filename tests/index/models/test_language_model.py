"""A wrongly converted GGUF loads without complaint, so its likelihoods are held against transformers."""

import pytest

from app.answer.language_model_process import LlamaScorer
from index.models.language_model import GGUF, prepare_language_model
from tests.library import SMALL_LANGUAGE_MODEL

QUESTION = "What is the rent of a locker in 2025-26?"
FINALISTS = [
    "From 1 April 2025 a small locker is let for Rs 1,250.50 a year, paid in advance.",
    "Spray early in the morning, when the wind is still, and wear gloves.",
    "शेततळ्यासाठी अनुदान मिळते.",
]


@pytest.mark.slow
def test_a_fresh_conversion_gives_the_float_models_likelihoods(tmp_path):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    name = SMALL_LANGUAGE_MODEL
    served = LlamaScorer(str(prepare_language_model(name, tmp_path).folder / GGUF), threads=1)
    tokenizer = AutoTokenizer.from_pretrained(name)
    reference = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)

    def likelihood(finalist: str) -> float:
        prompt, asked = tokenizer.encode(f"Passage: {finalist}\nQuestion:"), tokenizer.encode(f" {QUESTION}")
        with torch.no_grad():
            tokens, labels = torch.tensor([prompt + asked]), torch.tensor([[-100] * len(prompt) + asked])
            return -float(reference(tokens, labels=labels).loss)

    assert served.count_tokens(FINALISTS) == [len(tokenizer.encode(text)) for text in FINALISTS]
    assert served.likelihood(QUESTION, FINALISTS) == pytest.approx(list(map(likelihood, FINALISTS)), abs=0.1)
