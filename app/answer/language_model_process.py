"""The language model's own process: a line of JSON in, a line of JSON out, until its input closes.

llama.cpp is not thread-safe and can abort, and search must outlive it. All that leaves this process is
a number for each finalist, so nothing the model writes can reach a reply.
"""

import json
import sys
from typing import Any

import llama_cpp
import numpy as np
from llama_cpp import Llama
from llama_cpp.llama_grammar import LlamaGrammar

_CONTEXT_TOKENS = 2048
_PASSAGE_TOKENS = 200
_QUESTION_TOKENS = 100
# Shared by all finalists, leaving room for their numbers, the question and a chat template.
_LISTED_TOKENS = 1400


class LlamaScorer:
    def __init__(self, file: str, threads: int) -> None:
        self._llama = Llama(
            file, n_ctx=_CONTEXT_TOKENS, n_threads=threads, n_threads_batch=threads, verbose=False
        )
        self._batch = llama_cpp.llama_batch_init(self._llama.n_batch, 0, 1)

    def count_tokens(self, texts: list[str]) -> list[float]:
        return [len(self._tokens(text)) for text in texts]

    def likelihood(self, question: str, finalists: list[str]) -> list[float]:
        """The mean log probability of the question's tokens after each finalist."""
        asked = self._tokens(f" {question}")[:_QUESTION_TOKENS]
        opening = self._llama.tokenize(b"Passage:", add_bos=True)
        prompts = (
            opening + self._tokens(f" {text}")[:_PASSAGE_TOKENS] + self._tokens("\nQuestion:")
            for text in finalists
        )
        return [self._mean_log_probability(prompt, asked) for prompt in prompts]

    def choice(self, question: str, finalists: list[str]) -> list[float]:
        """1 for the finalist that the model chooses, under a grammar of their numbers and "none"."""
        numbers = [str(number) for number in range(1, len(finalists) + 1)]
        share = min(_PASSAGE_TOKENS, _LISTED_TOKENS // len(finalists))
        listed = "\n".join(f"{n}. {self._cut(text, share)}" for n, text in enumerate(finalists, 1))
        prompt = (
            f"{listed}\n\nQuestion: {self._cut(question, _QUESTION_TOKENS)}\n"
            "Give the number of the passage that answers the question, or none."
        )
        grammar = LlamaGrammar.from_string(
            "root ::= " + " | ".join(f'"{word}"' for word in [*numbers, "none"])
        )
        self._llama.reset()  # type: ignore[no-untyped-call]
        reply: Any = self._llama.create_chat_completion(
            [{"role": "user", "content": prompt}], grammar=grammar, temperature=0, max_tokens=8
        )
        return [float(number == reply["choices"][0]["message"]["content"]) for number in numbers]

    def _tokens(self, text: str) -> list[int]:
        return self._llama.tokenize(text.encode(errors="replace"), add_bos=False)

    def _cut(self, text: str, most: int) -> str:
        return self._llama.detokenize(self._tokens(text)[:most]).decode(errors="ignore")

    def _mean_log_probability(self, prompt: list[int], asked: list[int]) -> float:
        # Llama.eval gives the logits of every token or of the last; only the question's are worth the time.
        tokens, batch, context = prompt + asked[:-1], self._batch, self._llama.ctx
        batch.n_tokens = len(tokens)
        for at, token in enumerate(tokens):
            batch.token[at], batch.pos[at], batch.logits[at] = token, at, at >= len(prompt) - 1
            batch.n_seq_id[at], batch.seq_id[at][0] = 1, 0
        llama_cpp.llama_memory_clear(llama_cpp.llama_get_memory(context), False)
        if status := llama_cpp.llama_decode(context, batch):
            raise RuntimeError(f"llama_decode returned {status}")
        logits = np.ctypeslib.as_array(
            llama_cpp.llama_get_logits(context), (len(asked), self._llama.n_vocab())
        )
        shifted = logits - logits.max(axis=1, keepdims=True)
        return float(np.mean(shifted[np.arange(len(asked)), asked] - np.log(np.exp(shifted).sum(axis=1))))


def main() -> None:
    try:
        model = LlamaScorer(sys.argv[1], int(sys.argv[2]))
    except ValueError as error:
        sys.exit(str(error))
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(model, method)(*arguments)), flush=True)


if __name__ == "__main__":
    main()
