"""How well the reranker judges by itself, on examples from libraries that it was not tuned on."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.stats import mannwhitneyu

from eval.judge.examples import Example
from index.errors import InvalidRequestError
from index.models.encoders import Reranker

# Beside the right passage, if there is one.
_WRONG_SHOWN = 5
_PRECISION = 0.9


@dataclass(frozen=True)
class JudgeScore:
    answerable: int
    # Questions whose right passage scored highest.
    right_first: int
    # The chance that a right leader scores above a wrong one.
    auc: float
    # The most right answers that one threshold gives while 90% of all answers are right.
    right_when_precise: int

    def __str__(self) -> str:
        first, precise = self.right_first / self.answerable, self.right_when_precise / self.answerable
        return (
            f"Of {self.answerable} answerable questions: right first {first:.0%}, "
            f"right at {_PRECISION:.0%} precision {precise:.0%}. AUC {self.auc:.2f}."
        )


def score_judge(reranker: Reranker, examples: Iterable[Example]) -> JudgeScore:
    leaders, answerable = [], 0
    for example in examples:
        logits = reranker.score([*example.right[:1], *example.wrong[:_WRONG_SHOWN]])
        answerable += bool(example.right)
        leaders.append((max(logits), bool(example.right) and logits[0] == max(logits)))
    right, wrong = ([logit for logit, is_right in leaders if is_right == wanted] for wanted in (True, False))
    if not (right and wrong):
        raise InvalidRequestError("Too few examples: the reranker is right on all of them, or on none.")
    so_far = np.cumsum([is_right for _, is_right in sorted(leaders, reverse=True)])
    precise = so_far[so_far >= _PRECISION * np.arange(1, len(leaders) + 1)]
    auc = float(mannwhitneyu(right, wrong).statistic) / (len(right) * len(wrong))
    return JudgeScore(answerable, len(right), auc, int(precise.max(initial=0)))
